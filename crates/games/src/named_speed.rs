//! The speed that words in the tags give, where no time control and no clock does.

use crate::{
    Inferred, Pool, Speed, TimeControl,
    tags::Tags,
    words::{has_stem, is_in, latin_words},
};

/// Tags that are there to state the speed, and those whose names may tell it, the narrowest first.
const STATING: [&str; 5] = ["EventType", "TimeClass", "Speed", "GameType", "TimeControl"];
const NAMING: [&str; 4] = ["Section", "Stage", "Event", "BroadcastName"];

/// The words for one speed, in the Latin alphabet and without accents.
struct SpeedWords {
    speed: Speed,
    /// They mean the speed in any longer word.
    stems: &'static str,
    /// They do so at the end of a word, and before a word for an event.
    heads: &'static str,
    words: &'static str,
    /// Also the names of places, clubs and people.
    ambiguous: &'static str,
}

/// The slowest comes first: of "Rapid & Blitz", a game may be either.
const VOCABULARIES: [SpeedWords; 4] = [
    SpeedWords { speed: Speed::Classical, stems: "", heads: "", words: "classical", ambiguous: "" },
    SpeedWords {
        speed: Speed::Rapid,
        stems: "rapidplay quickplay schnellschach aktivschach hurtigsjakk hurtigskak snabbschack \
            nopeashak atskak semilampo semirapid semirrapid ubrzan pospesen kuaiqi",
        heads: "rapid schnell hurtig snabb",
        words: "rpd rapint rapide rapides rapido rapidos rapida rapidas rapidu rapidowy rapidschaak szybki \
            szybkie szybkich bystrye bystrym bystrykh shvidki shvidkikh hizli cepat nhanh nopea \
            nopean",
        ambiguous: "rapid quick allegro activo actiu",
    },
    SpeedWords {
        speed: Speed::Blitz,
        stems: "speedchess snelschaak snelschaken lynsjakk lynskak lynturn \
            pikashak pikapel hradskak blyskawiczn bleskov \
            brzopotez hitropotez molnienosn chaokuaiqi",
        heads: "blitz blits blixt villam",
        words: "blz blic blicak blicz blitsu blitse mplits relampago llampec armageddon",
        ambiguous: "blesk lampo lyn lightning eclair yildirim kilat fulger",
    },
    SpeedWords {
        speed: Speed::Bullet,
        stems: "ultrabullet hyperbullet",
        heads: "bullet",
        words: "",
        ambiguous: "bullet",
    },
];

/// Two words that mean a speed together.
const PHRASES: [(&str, &str, &str); 9] = [
    ("schnell", "und", "rapidplay"),
    ("semi", "lampo", "rapidplay"),
    ("action", "chess", "rapidplay"),
    ("action", "quads", "rapidplay"),
    ("action", "swiss", "rapidplay"),
    ("active", "chess", "rapidplay"),
    ("speed", "chess", "blitz"),
    ("titled", "tuesday", "blitz"),
    ("co", "chop", "blitz"),
];
/// Stems of words for chess and its events, with which a compound goes on.
const EVENT_STEMS: &str = "abend arena champ chess cup einzel final kampioen liga mannschaft \
    marathon meister mester open pokal sakk satranc schaak schach schack serie sjakk skak toernooi \
    torne tourn turn verseny";
const EVENT_INITIALS: &str = "dm em gp km mm nm sm";
const AFTER_A_SPEED: &str = "and challenge event festival game games group junior juniors knockout \
    league masters match memorial men play playoff playoffs quads round section swiss team teams \
    tiebreak tiebreaks tour trophy women youth och und \
    grand rated sach sachu";
const BEFORE_A_SPEED: &str = "ajedrez campeonato campionato catur championnat escacs torneig \
    torneio torneo tournoi turnaj turneu turniej turnir";
const CLUBS: &str = "cs fc sc sg sk sv tj";

const MINUTES: &str = "' ′ ’ min mins minut minute minutes minuten minuti minutos mn мин минут";
/// The numbers after these are no times, as in "Boards 1+2".
const COUNTED: &str = "age ages board boards boys brett class day days division girls group groups \
    gruppe junior juniors kolo rd ronda round rounds runde runden section sections spieltag sub \
    table tables tafel tisch u under";
const INCREMENTS: [u32; 9] = [0, 1, 2, 3, 5, 10, 15, 20, 30];

/// What a tag says that is there to say it, such as ChessBase's `[EventType "swiss (blitz)"]`.
pub(crate) fn stated(tags: &Tags) -> Option<Speed> {
    STATING.into_iter().find_map(|name| in_words(tags.known(name)?, &[], false))
}

/// Without such a tag, a name is a guess.
pub(crate) fn infer(tags: &Tags, pool: Pool) -> Inferred<Speed> {
    if let Some(speed) = stated(tags) {
        return Inferred::known(speed);
    }
    let place = tags.get("Site").filter(|site| !site.contains('/')).map_or(Vec::new(), latin_words);
    let named = NAMING.into_iter().filter_map(|name| tags.known(name)).find_map(|text| {
        let by_control = control_in(&text.to_lowercase()).map(|control| Speed::of(control, pool));
        let by_words = in_words(text, &place, pool == Pool::Fide);
        by_words.max(by_control)
    });
    match named {
        // To believe this can accuse nobody.
        Some(Speed::Classical) => Inferred::known(Speed::Classical),
        Some(speed) => Inferred::guess(speed),
        None if pool == Pool::Fide => Inferred::guess(Speed::Classical),
        None => Inferred::guess(Speed::Rapid),
    }
}

/// A word of the `place` tells no speed. With `has_names`, nor does one that may be part of a
/// town's or a club's name, as in "Rapid City" and "SK Rapid".
fn in_words(text: &str, place: &[String], has_names: bool) -> Option<Speed> {
    let mut words = latin_words(text);
    for (first, second, meaning) in PHRASES {
        if let Some(at) = words.windows(2).position(|pair| pair == [first, second]) {
            words.splice(at..at + 2, [meaning.to_owned()]);
        }
    }
    let means = |vocabulary: &SpeedWords, at: usize| {
        let before = at.checked_sub(1).map_or("", |at| &words[at]);
        let (word, after) = (&words[at], words.get(at + 1).map_or("", String::as_str));
        let is_ambiguous = is_in(vocabulary.ambiguous, word);
        let is_name = is_in(CLUBS, before)
            || is_ambiguous && !is_in(BEFORE_A_SPEED, before) && !may_follow_speed(after);
        (is_ambiguous || vocabulary.has(word)) && !place.contains(word) && !(has_names && is_name)
    };
    let is_named =
        |it: &&SpeedWords| (0..words.len()).any(|at| !words[at].is_empty() && means(it, at));
    VOCABULARIES.iter().find(is_named).map(|vocabulary| vocabulary.speed)
}

fn may_follow_speed(word: &str) -> bool {
    word.len() < 3
        || word.starts_with(|c: char| c.is_ascii_digit())
        || is_in(AFTER_A_SPEED, word)
        || has_stem(EVENT_STEMS, word)
        || VOCABULARIES.iter().any(|vocabulary| vocabulary.has(word))
}

impl SpeedWords {
    fn has(&self, word: &str) -> bool {
        // The Chinese for blitz is "very rapid".
        let is_stem =
            |stem| word.split_once(stem).is_some_and(|(start, _)| !start.ends_with("chao"));
        let is_head = |head| {
            word.split_once(head).is_some_and(|(_, end)| match end {
                // Alone, these mean only "quick", and may be surnames.
                "" => !is_in("schnell hurtig snabb", head),
                end => has_stem(EVENT_STEMS, end) || is_in(EVENT_INITIALS, end),
            })
        };
        is_in(self.words, word)
            || self.stems.split_whitespace().any(is_stem)
            || self.heads.split_whitespace().any(is_head)
    }
}

/// The first time control in a name, as in "Rated game, 3m + 0s", "Open 15+10" or "Quads G/30".
fn control_in(name: &str) -> Option<TimeControl> {
    name.match_indices(|c: char| c.is_ascii_digit()).find_map(|(at, _)| {
        let (before, text) = name.split_at(at);
        let last_word = before.trim_end_matches([' ', '-', '.']).rsplit([' ', '(']).next()?;
        let is_counted = is_in(COUNTED, last_word) || has_stem("klasse liga", last_word);
        if is_counted || continues(before) {
            return None;
        }
        let (minutes, rest) = leading_number(text).filter(|(n, _)| (1..=150).contains(n))?;
        let from_unit = rest.trim_start_matches([' ', '-']);
        let after = from_unit.trim_start_matches(|c: char| c.is_alphabetic() || "'′’".contains(c));
        let unit = &from_unit[..from_unit.len() - after.len()];
        let added = after.trim_start_matches([' ', '.']).strip_prefix(['+', '|']);
        let increment = added.and_then(|text| leading_number(text.trim_start())).map(|it| it.0);
        let is_time = match (unit, increment) {
            _ if ["g/", "game/"].contains(&last_word) || before.ends_with("game in ") => true,
            ("", Some(seconds)) => INCREMENTS.contains(&seconds) && seconds != minutes + 1,
            ("m", _) => increment.is_some() || rest.starts_with('m'),
            _ => is_in(MINUTES, unit),
        };
        is_time.then_some(TimeControl { base: 60 * minutes, increment: increment.unwrap_or(0) })
    })
}

/// Whether a number after this text goes on with a word, a number or a longer time control, as in
/// "U10", "1.5+30", "2h + 30 min" and "40/120, G/30".
fn continues(before: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    before.ends_with(char::is_alphanumeric)
        || before.strip_suffix(['.', ',', '/', ':']).is_some_and(|rest| rest.ends_with(is_digit))
        || before.trim_end().ends_with('+')
        || before.contains("40/")
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
