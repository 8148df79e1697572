use std::fmt;

/// Seconds for the game, and seconds added with each move.
///
/// Several periods fold into one: `base` sums those that begin within 60 moves, and `increment`
/// is that of the last of them. So `40/5400+30:1800+30` is `7200+30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeControl {
    pub base: u32,
    pub increment: u32,
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.base, self.increment)
    }
}

#[derive(Clone, Copy, Debug)]
struct Period {
    /// `None` is the rest of the game.
    moves: Option<u32>,
    seconds: f32,
    increment: f32,
}

/// A time control with all its periods, of which there is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    periods: Vec<Period>,
    /// Nothing told whether the numbers are minutes or seconds.
    pub unit_guessed: bool,
}

/// What a `TimeControl` tag says.
pub(crate) enum Timing {
    Clock(Schedule),
    Correspondence,
    Unreadable,
}

const DAY: f32 = 86_400.0;
const MAX_PERIODS: usize = 8;

impl Timing {
    /// `online` and `first_clock` help to tell minutes from seconds in the likes of `90+30`.
    pub fn parse(text: &str, online: bool, first_clock: Option<f32>) -> Self {
        let text = text.to_lowercase();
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
        // Nobody plays under three minutes over the board; only engines have fractions.
        let doubtful = bare && !online && first.seconds < 180.0 && !text.contains('.');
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

impl Schedule {
    pub fn initial(&self) -> f32 {
        self.periods[0].seconds
    }

    /// The increment for this move, and the next period's time if the move ends a period.
    pub fn added_by(&self, move_number: u32) -> f32 {
        let current = self.begun_by(move_number).last();
        let next = self.starts().find(|&(after, _)| after == move_number);
        current.map_or(0.0, |p| p.increment) + next.map_or(0.0, |(_, p)| p.seconds)
    }

    pub fn folded(&self) -> TimeControl {
        let (base, increment) =
            self.begun_by(60).fold((0.0, 0.0), |(base, _), p| (base + p.seconds, p.increment));
        TimeControl { base: f32::round(base) as u32, increment: f32::round(increment) as u32 }
    }

    fn begun_by(&self, move_number: u32) -> impl Iterator<Item = &Period> {
        self.starts().take_while(move |&(after, _)| after < move_number).map(|(_, period)| period)
    }

    /// Each period, with the number of moves made before it.
    fn starts(&self) -> impl Iterator<Item = (u32, &Period)> {
        self.periods.iter().scan(0_u32, |made, period| {
            let before = *made;
            // A first period that states no length nearly always lasts 40 moves.
            *made = made.saturating_add(period.moves.unwrap_or(40));
            Some((before, period))
        })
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
        periods.len() > 1 && periods[0].moves.is_none() && periods[0].seconds < 180.0;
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
        } else if is(&["mov", "mv", "zü", "zu", "coup", "jug", "/", "in "]) || before == "'/" {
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
        } else if is(&["m", "'", "′", "’"]) || times.is_empty() && before != "*" {
            times.push(value * 60.0);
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
