use shakmaty::{Color, KnownOutcome, Outcome};

pub(crate) const DASHES: [char; 7] = ['-', '‐', '‑', '‒', '–', '—', '−'];

/// One side's part of a result.
#[derive(Clone, Copy, PartialEq)]
enum HalfResult {
    Win,
    Half,
    Loss,
}

fn score(text: &str) -> Option<(HalfResult, &str)> {
    // U+FFFD is what remains of ½, or of a dash, from a legacy encoding.
    let halves = ["1/2", "½", "1⁄2", "0.5", "0,5", ".5", "\u{fffd}"];
    if let Some(rest) = halves.iter().find_map(|half| text.strip_prefix(half)) {
        return Some((HalfResult::Half, rest));
    }
    let win = text.strip_prefix(['1', '+']).map(|rest| (HalfResult::Win, rest));
    win.or_else(|| Some((HalfResult::Loss, text.strip_prefix('0').or(text.strip_prefix(DASHES))?)))
}

/// The result with which move text begins, and its length. `0-0` is none, since it is castling.
pub(crate) fn leading(text: &str) -> Option<(Outcome, usize)> {
    let (white, rest) = score(text)?;
    let rest = rest.trim_start_matches(' ');
    let by_signs = text.starts_with('+') || text.starts_with(DASHES);
    // With a dash between them, signs are an evaluation.
    let second =
        rest.strip_prefix([':', '\u{fffd}']).or(rest.strip_prefix(DASHES).filter(|_| !by_signs));
    let (black, rest) = match second {
        Some(second) if by_signs || !second.starts_with(DASHES) => {
            score(second.trim_start_matches(' '))?
        }
        None if text.starts_with("1/2") || text.starts_with('½') => (HalfResult::Half, rest),
        _ => return None,
    };
    let outcome = match (white, black) {
        (HalfResult::Win, HalfResult::Loss) => won_by(Color::White),
        (HalfResult::Loss, HalfResult::Win) => won_by(Color::Black),
        (HalfResult::Half, HalfResult::Half) => Outcome::Known(KnownOutcome::Draw),
        (HalfResult::Loss, HalfResult::Loss) if by_signs => Outcome::Unknown,
        // An arbiter's penalty does not tell how the game ended.
        (HalfResult::Half, _) | (_, HalfResult::Half) | (HalfResult::Win, HalfResult::Win) => {
            Outcome::Unknown
        }
        _ => return None,
    };
    let runs_on = rest.starts_with(|c: char| c.is_ascii_digit() || DASHES.contains(&c));
    (!runs_on).then_some((outcome, text.len() - rest.len()))
}

/// What a `Result` tag says, if it can be read.
pub(crate) fn of_tag(text: &str) -> Option<Outcome> {
    if let Some((outcome, _)) = leading(text) {
        return Some(outcome);
    }
    match text.to_lowercase().replace(DASHES, "-").replace(' ', "").as_str() {
        "+/-" | "+-" | "+--" | "1f-0f" | "whitewins" | "whitewon" => Some(won_by(Color::White)),
        "-/+" | "-+" | "--+" | "0f-1f" | "blackwins" | "blackwon" => Some(won_by(Color::Black)),
        "=" | "=-=" | "draw" | "drawn" | "remis" => Some(Outcome::Known(KnownOutcome::Draw)),
        "*" | "0-0" | "0:0" | "-/-" | "0f-0f" => Some(Outcome::Unknown),
        _ => None,
    }
}

fn won_by(winner: Color) -> Outcome {
    Outcome::Known(KnownOutcome::Decisive { winner })
}
