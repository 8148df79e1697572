use crate::{
    time_control::{ControlPeriod, Schedule},
    words::is_in,
};

/// What a `TimeControl` tag says.
pub(crate) enum TimingTag {
    Clock(Schedule),
    Correspondence,
    Unreadable,
}

const DAY: f32 = 86_400.0;
/// Nobody plays faster over the board, so there a smaller number is minutes.
const LEAST_SECONDS: f32 = 180.0;
const MAX_PERIODS: usize = 8;

impl TimingTag {
    /// `online` and `first_clock` help to tell minutes from seconds in the likes of `90+30`.
    pub fn parse(text: &str, online: bool, first_clock: Option<f32>) -> Self {
        let text = text.to_lowercase().replace(",5", ".5");
        if counts_days(&text) {
            return Self::Correspondence;
        }
        let (mut periods, bare) = match standard(&text).or_else(|| bare_numbers(&text)) {
            Some(periods) => (periods, true),
            None => (in_words(&text).unwrap_or_default(), false),
        };
        let Some(&first) = periods.first().filter(|_| periods.len() <= MAX_PERIODS) else {
            return Self::Unreadable;
        };
        // ICCF's `10/40` is ten moves in forty days. No live game has so short a period.
        let is_iccf = bare && first.moves == Some(10) && (20.0..=100.0).contains(&first.seconds);
        if first.seconds >= DAY || is_iccf {
            return Self::Correspondence;
        }
        if first.seconds + first.increment == 0.0 {
            return Self::Unreadable;
        }
        // Only engine matches have fractions.
        let is_small = first.seconds < LEAST_SECONDS
            || first.seconds == LEAST_SECONDS && (first.increment >= 30.0 || first.moves.is_some());
        let doubtful = bare && !online && is_small && !text.contains('.');
        // No game of an hour or two has an increment of a second or two.
        let like_bullet = [60.0, 120.0].contains(&first.seconds)
            && [1.0, 2.0].contains(&first.increment)
            && first.moves.is_none();
        let belies =
            |seconds: f32| first_clock.map(|clock| clock > 4.0 * seconds + first.increment);
        if doubtful && belies(first.seconds).unwrap_or(!like_bullet) {
            periods.iter_mut().for_each(|period| period.seconds *= 60.0);
        }
        // American controls count hours, as in "40/2, SD/1".
        let is_hours = |period: &ControlPeriod| period.seconds < LEAST_SECONDS;
        let has_hours = first.moves.is_some_and(|moves| moves >= 20) && is_hours(&periods[0]);
        if !online && has_hours && belies(periods[0].seconds).unwrap_or(true) {
            periods.iter_mut().filter(|p| is_hours(p)).for_each(|period| period.seconds *= 60.0);
        }
        Self::Clock(Schedule { periods, unit_guessed: doubtful && first_clock.is_none() })
    }
}

/// As in `3 days`, `40 Tage` and `10/50d`. After a first time, `d` is a delay.
fn counts_days(text: &str) -> bool {
    const DAYS: &str = "tag tage tagen jour jours dia dias día días giorno giorni dag dagen dagar \
        dage dager dni dní dnů день дня дней";
    let first = text.split(['+', ' ', ',', ':']).next().and_then(|it| it.strip_suffix('d'));
    text.contains("day")
        || text.contains("corr")
        || text.split(|c: char| !c.is_alphabetic()).any(|word| is_in(DAYS, word))
        || first.is_some_and(|time| time.split('/').all(|part| number(part).is_some()))
}

fn number(text: &str) -> Option<f32> {
    let text = text.trim();
    let plain = text.len() < 10 && text.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    text.parse().ok().filter(|_| plain)
}

/// The PGN standard's form: `600`, `900+10`, `40/7200:1800+30`. FIDE writes `7200/40`.
fn standard(text: &str) -> Option<Vec<ControlPeriod>> {
    let period = |text: &str| {
        let (moves, time) = match text.split_once('/') {
            Some((moves, time)) => (Some(moves.trim().parse().ok().filter(|&n| n > 0)?), time),
            None => (None, text),
        };
        let (seconds, increment) = time.split_once('+').unwrap_or((time, "0"));
        let (seconds, increment) = (number(seconds)?, number(increment)?);
        Some(match moves {
            Some(time @ 60..) if (10.0..=60.0).contains(&seconds) && seconds < time as f32 => {
                ControlPeriod { moves: Some(seconds as u32), seconds: time as f32, increment }
            }
            moves => ControlPeriod { moves, seconds, increment },
        })
    };
    let periods: Vec<ControlPeriod> = text.split(':').map(period).collect::<Option<_>>()?;
    let is_clock_face =
        periods.len() > 1 && periods[0].moves.is_none() && periods[0].seconds < LEAST_SECONDS;
    (!is_clock_face).then_some(periods)
}

/// Two periods as organisers type them: `90+30/40+30`, `90/40+30+30`, `90+15+30`.
fn bare_numbers(text: &str) -> Option<Vec<ControlPeriod>> {
    let mut numbers: Vec<f32> =
        text.split(['+', '/', ',', ';']).map(number).collect::<Option<_>>()?;
    let mut moves = None;
    let mut increment_is_second = false;
    if let Some((before, after)) = text.split_once('/') {
        let left = before.matches(['+', ',', ';']).count();
        let is_right = numbers[left + 1] == 40.0 || numbers[left] > 60.0 || left > 0;
        moves = Some(numbers.remove(left + usize::from(is_right)) as u32).filter(|&n| n > 0);
        increment_is_second = left == 1;
        if after.contains('/') {
            return None;
        }
    }
    let (first, second, increment) = match numbers[..] {
        [first, increment] if increment_is_second => (first, None, increment),
        [first, b, c] if increment_is_second || b == 30.0 && c != 30.0 => (first, Some(c), b),
        [first, second, increment] | [first, _, second, increment] => {
            (first, Some(second), increment)
        }
        _ => return None,
    };
    let rest = second.map(|seconds| ControlPeriod { moves: None, seconds, increment });
    Some([ControlPeriod { moves, seconds: first, increment }].into_iter().chain(rest).collect())
}

/// Free text: `15|10`, `G/60 d5`, `90'+30"`, `1h30m`, `90 min/40 moves + 30 min + 30 s a move`.
fn in_words(text: &str) -> Option<Vec<ControlPeriod>> {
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
    let periods = times.iter().enumerate().map(|(i, &seconds)| ControlPeriod {
        moves: move_counts.get(i).copied(),
        seconds,
        increment: increment.unwrap_or(0.0),
    });
    Some(periods.collect())
}
