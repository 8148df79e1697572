//! From a game as written to a [`Game`].

use std::sync::Arc;

use shakmaty::{ByColor, Chess, Color, KnownOutcome, Outcome, Position};

use crate::{
    Date, Game, Inferred, Platform, Player, Pool, Speed,
    clock::{self, Allowance},
    date::DateError,
    outcome, player,
    record::Record,
    remark::{Remark, excerpt},
    replay::Replay,
    start,
    tags::Tags,
    timing::Timing,
    variations::Variations,
};

/// What is known of a game from outside its text.
pub(crate) struct Context {
    pub index: usize,
    pub file: Arc<str>,
    pub line: u64,
    pub pool: Option<Pool>,
}

/// The game and the warnings about it, or the reason to skip it.
pub(crate) fn interpret(record: Record, context: Context) -> Result<(Game, Vec<Remark>), Remark> {
    let Record {
        evaluated,
        tags,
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

    let platform = Platform::of(&tags);
    let pool = context.pool.map_or_else(|| Pool::infer(&tags, platform), Inferred::known);
    let online = platform != Platform::Other || pool.value != Pool::Fide;
    let first_clock = words.iter().find_map(|word| word.clock);
    let timing = tags.known("TimeControl").map(|text| Timing::parse(text, online, first_clock));
    let schedule = match &timing {
        Some(Timing::Clock(schedule)) => Some(schedule),
        Some(Timing::Unreadable) => unreadable(&tags, "TimeControl", &mut warnings),
        _ => None,
    };
    let allowances = Allowance::of(schedule, platform, &start, words);
    let clocks = clock::readings(words, &start, &allowances);
    if clocks.is_empty() && words.iter().any(|word| word.elapsed.is_some()) {
        warnings.push(Remark::once(0, "%emt times give no clocks without the time at the start"));
    }
    let players = ByColor::new_with(|side| Player {
        name: tags
            .get(side.fold_wb("White", "Black"))
            .filter(|name| !name.is_empty())
            .unwrap_or("?")
            .to_owned(),
        rating: rating(&tags, side, &mut warnings),
        fide_id: player::fide_id(&tags, side),
        platform,
        seat: 2 * context.index + side.fold_wb(0, 1),
    });
    let game = Game {
        index: context.index,
        file: context.file,
        line: context.line,
        players,
        result: result(&tags, ending, &end, &mut warnings),
        date: date(&tags, &mut warnings),
        time_control: schedule.map(|schedule| schedule.folded()),
        pool,
        speed: Speed::infer(timing.as_ref(), tags.get("Event").unwrap_or_default(), pool.value),
        clocks,
        start,
        moves,
        evaluated,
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

fn date(tags: &Tags, warnings: &mut Vec<Remark>) -> Option<Date> {
    ["Date", "UTCDate"].into_iter().find_map(|name| {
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

fn rating(tags: &Tags, side: Color, warnings: &mut Vec<Remark>) -> Option<u16> {
    player::rating_tags(side).into_iter().find_map(|name| {
        // "0", "-" and "unrated" all say that there is no rating.
        let text = tags.get(name).filter(|text| text.contains(|c| ('1'..='9').contains(&c)))?;
        player::rating(text).or_else(|| unreadable(tags, name, warnings))
    })
}

/// Warns that a tag counts as unknown.
fn unreadable<T>(tags: &Tags, name: &str, warnings: &mut Vec<Remark>) -> Option<T> {
    let value = excerpt(tags.get(name)?);
    warnings
        .push(Remark::once(0, format!("{name} \"{value}\" cannot be read, and counts as unknown")));
    None
}
