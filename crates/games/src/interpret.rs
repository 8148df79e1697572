//! From a game as written to a [`Game`].

use std::sync::Arc;

use shakmaty::{ByColor, Chess, Color, KnownOutcome, Outcome, Position};

use crate::{
    Date, Game, Inferred, Platform, Player, Pool,
    clock::{self, TimeAllowed},
    correspondence::is_correspondence,
    date::DateError,
    game::Variations,
    other_ratings, outcome,
    pace::Pace,
    player,
    record::WrittenGame,
    remark::{Remark, excerpt},
    replay::Replay,
    start,
    tags::{EVALUATED_TAG, Tags},
};

pub(crate) const DATES: [&str; 4] = ["Date", "UTCDate", "GameDate", "EndDate"];
pub(crate) const EVENT_DATE: &str = "EventDate";

/// What is known of a game from outside its text.
pub(crate) struct Context {
    pub index: usize,
    pub file: Arc<str>,
    pub line: u64,
    pub pool: Option<Pool>,
}

impl Game {
    /// Reads back what [`Game::to_pgn`] wrote.
    #[doc(hidden)]
    pub fn from_pgn(text: &str, index: usize, file: Arc<str>) -> Result<Game, String> {
        let context = Context { index, file, line: 1, pool: None };
        interpret(WrittenGame::read_own(text), context)
            .map(|(game, _)| game)
            .map_err(|fault| fault.text)
    }
}

/// The game and the warnings about it, or the reason to skip it.
pub(crate) fn interpret(
    record: WrittenGame,
    context: Context,
) -> Result<(Game, Vec<Remark>), Remark> {
    let WrittenGame {
        evaluated,
        mut tags,
        words,
        variations,
        ending,
        fault,
        mut warnings,
        doubtful_comment,
        ..
    } = record;
    let start = start::position(&tags).map_err(|reason| Remark::new(0, reason))?;
    if let Some(fault) = fault {
        return Err(fault);
    }
    if words.is_empty() {
        return Err(Remark::new(0, without_moves(&tags, ending)));
    }
    let Replay { moves, end, alphabet, warnings: about_moves, misnumbered } =
        Replay::of(&words, &start)?;
    match (doubtful_comment, misnumbered) {
        (Some(at), Some(jump)) => {
            return Err(Remark::new(at, format!("a comment is never closed: {}", jump.text)));
        }
        (Some(at), None) => {
            warnings.push(Remark::new(at, "a comment holds a second {, so it may hide moves"))
        }
        (None, jump) => warnings.extend(jump),
    }
    warnings.extend(about_moves);
    let words = &words[..moves.len()];

    let stated = context.pool.or_else(|| Some(tags.stated(Pool::TAG)?.value));
    let platform = if stated == Some(Pool::Site) {
        Platform::Server
    } else {
        other_ratings::take_from_names(&mut tags, &mut warnings);
        Platform::of(&tags)
    };
    other_ratings::take_from_tags(&mut tags, platform, &mut warnings);
    let pool = context.pool.map_or_else(|| Pool::infer(&tags, platform), Inferred::known);
    let timed = |clocks: &[Option<f32>]| {
        let pace = Pace::of(&tags, platform, pool.value, clocks);
        (TimeAllowed::of(&pace.schedules, &tags, platform, &start, clocks), pace)
    };
    // A daily game's %clk is seldom the time left.
    let words = if is_correspondence(&tags) { &[] } else { words };
    let stated = Vec::from_iter(words.iter().map(|word| word.clock));
    let (mut allowances, mut pace) = timed(&stated);
    let clocks = clock::readings(words, &start, &allowances);
    if words.iter().any(|word| word.elapsed.is_some()) {
        if clocks.is_empty() {
            let message = "%emt times give no clocks without the time at the start";
            warnings.push(Remark::once(0, message));
        }
        // Clocks that were worked out count as if stated, which they are once written.
        (allowances, pace) = timed(&clocks);
    }
    if pace.is_unreadable {
        unreadable::<()>(&tags, "TimeControl", &mut warnings);
    }
    let players =
        ByColor::new_with(|side| Player::of(&tags, side, (platform, pool.value), context.index));
    for side in Color::ALL.into_iter().filter(|&side| players[side].rating.is_none()) {
        warn_of_rating(&tags, side, &mut warnings);
    }
    let game = Game {
        index: context.index,
        file: context.file,
        line: context.line,
        players,
        result: result(&tags, ending, &end, &mut warnings),
        date: date(&tags, &mut warnings),
        time_control: pace.control,
        pool,
        speed: pace.speed,
        clocks,
        start,
        moves,
        evaluated: evaluated || tags.get(EVALUATED_TAG).is_some(),
        allowances,
        tags,
        variations: Variations { alphabet, texts: variations },
    };
    Ok((game, warnings))
}

fn without_moves(tags: &Tags, ending: Option<Outcome>) -> &'static str {
    let written = tags.get("Result").unwrap_or_default();
    match ending.and_then(Outcome::known).or_else(|| outcome::of_tag(written)?.known()) {
        Some(KnownOutcome::Decisive { winner: Color::White }) => {
            "it has no moves (a forfeit win for White)"
        }
        Some(KnownOutcome::Decisive { winner: Color::Black }) => {
            "it has no moves (a forfeit win for Black)"
        }
        None if ["0-0", "0:0", "-:-", "-/-"].contains(&written) => {
            "it has no moves (a double forfeit)"
        }
        _ => "it has no moves",
    }
}

/// The board is trusted first, then the result after the moves, then the tag.
fn result(
    tags: &Tags,
    ending: Option<Outcome>,
    end: &Chess,
    warnings: &mut Vec<Remark>,
) -> Option<KnownOutcome> {
    let tagged = tags
        .known("Result")
        .and_then(|text| outcome::of_tag(text).or_else(|| unreadable(tags, "Result", warnings)));
    let on_board = end.legal_moves().is_empty().then(|| end.outcome());
    let claims =
        [("the final position", on_board), ("the move text", ending), ("the Result tag", tagged)];
    let mut claims =
        claims.into_iter().filter_map(|(source, outcome)| Some((source, outcome?.known()?)));
    let (source, result) = claims.next()?;
    if let Some((other, claim)) = claims.find(|&(_, claim)| claim != result) {
        warnings.push(Remark::new(
            0,
            format!("{other} says {claim} but {source} says {result}: using {result}"),
        ));
    }
    Some(result)
}

/// Without a date of the game's own, the event's gives the year.
pub(crate) fn date(tags: &Tags, warnings: &mut Vec<Remark>) -> Option<Date> {
    own_date(tags, warnings).or_else(|| {
        let year = match Date::parse(tags.known(EVENT_DATE)?) {
            Ok(date) => date?.year,
            Err(DateError::Ambiguous { year }) => year,
            Err(DateError::Unreadable) => return None,
        };
        Some(Date { year, month: None, day: None })
    })
}

pub(crate) fn has_own_date(tags: &Tags) -> bool {
    own_date(tags, &mut Vec::new()).is_some()
}

fn own_date(tags: &Tags, warnings: &mut Vec<Remark>) -> Option<Date> {
    DATES.into_iter().find_map(|name| {
        let text = tags.known(name)?;
        match Date::parse(text) {
            Ok(date) => date,
            Err(DateError::Unreadable) => unreadable(tags, name, warnings),
            Err(DateError::Ambiguous { year }) => {
                let message = format!("the date {} may have day or month first, so only its year is used: write it as YYYY.MM.DD", excerpt(text));
                warnings.push(Remark::once(0, message));
                Some(Date { year, month: None, day: None })
            }
        }
    })
}

fn warn_of_rating(tags: &Tags, side: Color, warnings: &mut Vec<Remark>) {
    // "0", "-" and "unrated" all say that there is no rating.
    let is_meant = |text: &str| text.contains(|c| ('1'..='9').contains(&c));
    for name in player::rating_tags(side) {
        if tags.get(name).and_then(player::rating).is_some() {
            let message =
                "ratings under 1000 are not FIDE ratings, and count only on a scale of your own";
            warnings.push(Remark::once(0, message));
        } else if tags.get(name).is_some_and(is_meant) {
            unreadable::<()>(tags, name, warnings);
        }
    }
}

/// Warns that a tag counts as unknown.
fn unreadable<T>(tags: &Tags, name: &str, warnings: &mut Vec<Remark>) -> Option<T> {
    let value = excerpt(tags.get(name)?);
    warnings
        .push(Remark::once(0, format!("{name} \"{value}\" cannot be read, and counts as unknown")));
    None
}
