use crate::time_control::{Period, Schedule};

/// What a `TimeControl` tag says.
pub(crate) enum Timing {
    Clock(Schedule),
    Correspondence,
    Unreadable,
}

const DAY: f32 = 86_400.0;
/// Nobody plays faster over the board, so there a smaller number is minutes.
const LEAST_SECONDS: f32 = 180.0;
const MAX_PERIODS: usize = 8;

impl Timing {
    /// `online` and `first_clock` help to tell minutes from seconds in the likes of `90+30`.
    pub fn parse(text: &str, online: bool, first_clock: Option<f32>) -> Self {
        let text = text.to_lowercase().replace(",5", ".5");
        if text.contains("day") || text.contains("corr") {
            return Self::Correspondence;
        }
        let (mut periods, bare) = match standard(&text) {
            Some(periods) => (periods, true),
            None => (in_words(&text).unwrap_or_default(), false),
        };
        let Some(&first) = periods.first().filter(|_| periods.len() <= MAX_PERIODS) else {
            return Self::Unreadable;
        };
        if first.seconds >= DAY {
            return Self::Correspondence;
        }
        if first.seconds + first.increment == 0.0 {
            return Self::Unreadable;
        }
        // Only engine matches have fractions.
        let doubtful = bare && !online && first.seconds < LEAST_SECONDS && !text.contains('.');
        let like_bullet = [60.0, 120.0].contains(&first.seconds)
            && first.increment < 10.0
            && first.moves.is_none();
        let minutes =
            first_clock.map_or(!like_bullet, |clock| clock > 4.0 * first.seconds + first.increment);
        if doubtful && minutes {
            periods.iter_mut().for_each(|period| period.seconds *= 60.0);
        }
        Self::Clock(Schedule { periods, unit_guessed: doubtful && first_clock.is_none() })
    }
}

fn number(text: &str) -> Option<f32> {
    let text = text.trim();
    let plain = text.len() < 10 && text.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    text.parse().ok().filter(|_| plain)
}

/// The PGN standard's form: `600`, `900+10`, `40/7200:1800+30`.
fn standard(text: &str) -> Option<Vec<Period>> {
    let period = |text: &str| {
        let (moves, time) = match text.split_once('/') {
            Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&n| n > 0)?), time),
            None => (None, text),
        };
        let (seconds, increment) = time.split_once('+').unwrap_or((time, "0"));
        Some(Period { moves, seconds: number(seconds)?, increment: number(increment)? })
    };
    let periods: Vec<Period> = text.split(':').map(period).collect::<Option<_>>()?;
    let is_clock_face =
        periods.len() > 1 && periods[0].moves.is_none() && periods[0].seconds < LEAST_SECONDS;
    (!is_clock_face).then_some(periods)
}

/// Free text: `15|10`, `G/60 d5`, `90'+30"`, `1h30m`, `90 min/40 moves + 30 min + 30 s a move`.
fn in_words(text: &str) -> Option<Vec<Period>> {
    let (mut times, mut move_counts, mut increment) = (Vec::new(), Vec::new(), None);
    let (mut rest, mut after_hours) = (text, false);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, digits) = rest.split_at(start);
        let before = before.trim();
        rest = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let value = number(&digits[..digits.len() - rest.len()])?;
        let unit = rest.trim_start();
        let is = |spellings: &[&str]| spellings.iter().any(|s| unit.starts_with(s));
        let follows_hours =
            std::mem::take(&mut after_hours) && before.chars().all(char::is_alphabetic);
        if before.ends_with("from move") || before.ends_with("after move") || is(&["st ", "th "]) {
            continue;
        } else if is(&["mov", "mv", "zü", "zu", "coup", "jug", "/", "in "])
            || ["'/", "min/"].contains(&before)
        {
            move_counts.push(value as u32);
        } else if is(&["h", "std", "stu"]) {
            times.push(value * 3600.0);
            after_hours = true;
        } else if is(&["s", "\"", "''", "″", "”"]) {
            if times.is_empty() {
                times.push(value);
            } else {
                increment = Some(value);
            }
        } else if follows_hours {
            *times.last_mut()? += value * 60.0;
        } else if is(&["m", "'", "′", "’"]) || before.ends_with("sd/") {
            times.push(value * 60.0);
        } else if times.is_empty() && before != "*" {
            times.push(if value < LEAST_SECONDS { value * 60.0 } else { value });
        } else if before.ends_with(['+', '|', 'd']) || before.ends_with("inc") {
            increment = Some(value);
        } else {
            return None;
        }
    }
    let periods = times.iter().enumerate().map(|(i, &seconds)| Period {
        moves: move_counts.get(i).copied(),
        seconds,
        increment: increment.unwrap_or(0.0),
    });
    Some(periods.collect())
}
