//! What a heading says of its column. Words are in lower case, without accents or spaces.

use super::{
    column::{ColumnKind as Kind, RatingScale as Scale},
    names::words,
};
use crate::{Speed, words::is_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Sure(Kind),
    /// True only if the cells bear it out: `Prov` may be a province, and `Grade` a school year.
    Likely(Kind),
    /// `FIDE` alone: a rating or an ID.
    Fide,
    /// Known to be of no use, whatever the cells look like.
    Other,
    Unknown,
}

const SURE: [(Kind, &str); 10] = [
    (
        Kind::Name,
        "name names fullname player players playername participant surnamename lastnamefirstname \
        lastfirst memname membername spieler spielername teilnehmer namevorname nom nomprenom \
        nometprenom joueur nombre jugador apellidosnombre apellidosynombre nombreyapellidos naam \
        speler nome nominativo cognomenome giocatore jogador navn namn nimi nama nev jmeno \
        nazwiskoimie nazwiskoiimie zawodnik adsoyad adısoyadı имя фио игрок участник",
    ),
    (
        Kind::Surname,
        "surname lastname last familyname nachname familienname apellido apellidos cognome \
        sobrenome achternaam efternavn etternavn efternamn sukunimi nazwisko prijmeni soyad фамилия",
    ),
    (
        Kind::GivenName,
        "firstname first givenname forename vorname prenom voornaam fornavn fornamn etunimi imie",
    ),
    (
        Kind::Username,
        "username user handle account nickname lichess chesscom lichessusername chesscomusername \
        lichessid chesscomid",
    ),
    (Kind::FideId, "idnumber fin"),
    (Kind::Birth, "born bday bdate byear dob yob jahrgang geb gebjahr gebdat gebdatum nele"),
    (Kind::Age, "age alter edad eta idade leeftijd alder возраст"),
    (Kind::Junior, "junior juniors isjunior jun youth jugend u18 u20"),
    (Kind::Provisional, "provisional isprovisional provisionalrating"),
    (
        Kind::Remarks,
        "typ type category cat categorie categoria kategorie group gr agegroup agecategory \
        altersklasse ak ageclass class section division gruppe grupo groupe gruppo groep grupa \
        kat kategoria группа категория status flag flags note notes remarks comment",
    ),
];
const BIRTH_STEMS: &str = "birth geburt gebor naissance nacim nasci fodt fodsel fodd syntym \
    urodz naroz szulet dogum lahir рожд";
const ID_WORDS: &str = "id no nr n num number nummer numero code codigo kod ид код";
const RATING_WORDS: &str =
    "ratings rating rtng rtg elozahl elo wertung classement grade рейтинг реитинг";
const FIDE_WORDS: &str = "fide international int фиде";
const NATIONAL_WORDS: &str = "national nacional nazionale nat local club dwz nwz ecf uscf cfc \
    knsb ffe feda fsi acf selo active bcf cbx dsb dsu fqe frbe fsr iccf icu kbsb lask nsf nzcf pzszach \
    rcf ssf ukd";
const ONLINE_WORDS: &str = "lichess chesscom online";
const NEUTRAL_WORDS: &str = "current revised start player";
const SPEED_WORDS: [(Speed, &str); 4] = [
    (Speed::Bullet, "bullet"),
    (Speed::Blitz, "blitz blz lampo snelschaak kilat блиц"),
    (
        Speed::Rapid,
        "rapidplay rapide rapido rapidas rapid rpd quick active schnellschach schnell semilampo \
        cepat рапид",
    ),
    (Speed::Classical, "standard standar std classical classic regular klassiek"),
];
/// Words, and then stems, that make a column no player's present rating, birth or name.
const OTHER_WORDS: &str = "k g gm gms sgm rgm bgm av avg max min rp tpr ra rc pts fed sex pin";
const OTHER_STEMS: &str = "perf change chg diff gain aver opp date dev games partie peak high \
    best categ titl tite tito expir since join member letzte ultim tesser rank sum club \
    verein team school city land countr fee zip post";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";

pub(super) fn meaning(heading: &str) -> Meaning {
    let words = words(heading);
    let joined = words.concat();
    let has_word = |list| words.iter().any(|word| is_in(list, word));
    let has_stem =
        |list: &str| list.split(' ').any(|stem| words.iter().any(|word| word.starts_with(stem)));
    let beside_fide = joined.strip_prefix("fide").or(joined.strip_suffix("fide"));
    if heading.contains(['+', '±']) {
        Meaning::Other
    } else if let Some(&(kind, _)) = SURE.iter().find(|(_, list)| is_in(list, &joined)) {
        Meaning::Sure(kind)
    } else if beside_fide.is_some_and(|rest| is_in(ID_WORDS, rest) || heading.contains('#')) {
        Meaning::Sure(Kind::FideId)
    } else if BIRTH_STEMS.split(' ').any(|stem| joined.contains(stem)) {
        Meaning::Likely(Kind::Birth)
    } else if let Some(meaning) = abbreviation(&joined) {
        meaning
    } else if heading.contains('#') || has_word(ID_WORDS) {
        Meaning::Other
    } else if let Some(parts) = rating_words(&joined) {
        // `ECF` alone may head membership numbers, and `Active` a yes or no.
        let is_sure = parts.iter().any(|part| is_in(RATING_WORDS, part) && *part != "grade")
            || parts.iter().any(|part| speed(part).is_some() && *part != "active");
        if is_sure { Meaning::Sure(rating(&parts)) } else { Meaning::Likely(rating(&parts)) }
    } else if has_word(OTHER_WORDS) || has_stem(OTHER_STEMS) {
        Meaning::Other
    } else if has_stem(RATING_WORDS) || words.iter().any(|word| speed(word).is_some()) {
        Meaning::Likely(rating(&words.iter().map(String::as_str).collect::<Vec<_>>()))
    } else {
        Meaning::Unknown
    }
}

/// The kind of rating that a text names, if it has no other word: `USCF`, `RapidElo`.
pub(crate) fn rating_named(text: &str) -> Option<(Scale, Speed)> {
    let joined = words(text).concat();
    let kind = match abbreviation(&joined) {
        Some(Meaning::Sure(kind)) => kind,
        Some(_) => return None,
        None => rating(&rating_words(&joined)?),
    };
    if let Kind::Rating(scale, speed) = kind { Some((scale, speed)) } else { None }
}

fn abbreviation(joined: &str) -> Option<Meaning> {
    let sure = |scale, speed| Meaning::Sure(Kind::Rating(scale, speed));
    let likely = |scale, speed| Meaning::Likely(Kind::Rating(scale, speed));
    let month = joined.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(match joined {
        "fide" => Meaning::Fide,
        "club" => Meaning::Other,
        // A board such as `B12` would pass for an age group.
        "board" | "brett" | "room" | "seat" | "table" | "tisch" => Meaning::Other,
        "prov" => Meaning::Likely(Kind::Provisional),
        "srtng" | "rtgi" | "irtg" | "eloi" | "frtg" => sure(Scale::Fide, Speed::Classical),
        "rrtng" => sure(Scale::Fide, Speed::Rapid),
        "brtng" => sure(Scale::Fide, Speed::Blitz),
        "rtgn" | "nrtg" | "elon" | "dwz" | "nwz" => sure(Scale::National, Speed::Classical),
        "rat" | "rlpbrat" => likely(Scale::National, Speed::Classical),
        "hur" | "qlpbrat" => likely(Scale::National, Speed::Rapid),
        "lyn" | "blpbrat" => likely(Scale::National, Speed::Blitz),
        // FIDE's lists for one speed head the rating with their month, as `JAN26`.
        _ if month != joined && is_in(MONTHS, month) => likely(Scale::Fide, Speed::Classical),
        _ => return None,
    })
}

/// The parts of a heading such as `elofidestd`, if each is a word for ratings.
fn rating_words(mut rest: &str) -> Option<Vec<&'static str>> {
    let lists = [RATING_WORDS, FIDE_WORDS, NATIONAL_WORDS, ONLINE_WORDS, NEUTRAL_WORDS];
    let lists = lists.into_iter().chain(SPEED_WORDS.map(|(_, list)| list));
    let known = lists.flat_map(|list| list.split(' '));
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let part = known.clone().filter(|word| rest.starts_with(word)).max_by_key(|w| w.len())?;
        rest = &rest[part.len()..];
        parts.push(part);
    }
    parts.iter().any(|part| !is_in(NEUTRAL_WORDS, part)).then_some(parts)
}

fn rating(words: &[&str]) -> Kind {
    let scales = [
        (Scale::Online, ONLINE_WORDS),
        (Scale::Fide, FIDE_WORDS),
        (Scale::National, NATIONAL_WORDS),
    ];
    let scale = scales.into_iter().find(|(_, list)| words.iter().any(|word| is_in(list, word)));
    let speed = words.iter().find_map(|word| speed(word));
    Kind::Rating(scale.map_or(Scale::Unstated, |it| it.0), speed.unwrap_or(Speed::Classical))
}

fn speed(word: &str) -> Option<Speed> {
    SPEED_WORDS.into_iter().find(|(_, list)| is_in(list, word)).map(|(speed, _)| speed)
}
