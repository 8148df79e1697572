use shakmaty::{ByColor, Chess, Color, Position};

use crate::{Platform, player::side_tag, tags::Tags, time_control::Schedule, word::Word};

/// No clock shows more seconds, which are four months.
const MAX_CLOCK: f32 = 1e7;

/// The seconds of a command such as `[%clk 1:02:03.4]` in a comment.
pub(crate) fn command(comment: &str, name: &str) -> Option<f32> {
    let mut commands = memchr::memchr_iter(b'%', comment.as_bytes()).map(|at| &comment[at + 1..]);
    let time = commands.find_map(|command| command.strip_prefix(name))?.trim_ascii_start();
    // `place` is the worth of the last digit, once the decimal mark has passed.
    let (mut minutes, mut seconds, mut place) = (0.0, None, None);
    for byte in time.bytes() {
        let digit = f64::from(byte.wrapping_sub(b'0'));
        match (byte, place) {
            (b'0'..=b'9', None) => seconds = Some(seconds.unwrap_or(0.0) * 10.0 + digit),
            (b'0'..=b'9', Some(last)) => {
                (seconds, place) = (Some(seconds? + digit * last / 10.0), Some(last / 10.0))
            }
            (b':', None) => minutes = minutes * 60.0 + seconds.take()?,
            (b'.' | b',', None) => place = Some(1.0),
            _ => break,
        }
    }
    Some((minutes * 60.0 + seconds?) as f32).filter(|&total| total <= MAX_CLOCK)
}

/// The time that one side was given.
#[derive(Clone, Debug, Default)]
pub(crate) struct TimeAllowed {
    /// Unknown also when the record starts in the middle of the game.
    pub initial: Option<f32>,
    pub berserk: bool,
    schedule: Option<Schedule>,
    first_move_number: u32,
    /// Lichess starts the clocks, increments included, after each side's first move.
    first_move_is_free: bool,
}

impl TimeAllowed {
    pub fn of(
        schedules: &ByColor<Option<Schedule>>,
        tags: &Tags,
        platform: Platform,
        start: &Chess,
        clocks: &[Option<f32>],
    ) -> ByColor<Self> {
        ByColor::new_with(|side| {
            let is_tagged = is_tagged_berserk(tags, side);
            let Some(schedule) = &schedules[side] else {
                return Self { berserk: is_tagged, ..Self::default() };
            };
            let first_move_number = start
                .fullmoves()
                .get()
                .saturating_add(u32::from(side.is_white() && start.turn().is_black()));
            let full = (start.fullmoves().get() == 1).then(|| schedule.initial());
            let first_clock = clocks.get(usize::from(side != start.turn())).copied().flatten();
            let halved = full.map(|seconds| seconds / 2.0).filter(|&half| match first_clock {
                Some(clock) => half >= 7.0 && (clock - half).abs() <= 0.5,
                None => is_tagged,
            });
            Self {
                initial: halved.or(full),
                berserk: is_tagged || halved.is_some(),
                schedule: Some(schedule.clone()),
                first_move_number,
                first_move_is_free: platform == Platform::Lichess,
            }
        })
    }

    /// The seconds that this side's `nth` recorded move, from 0, adds to its clock.
    pub fn added_by(&self, nth: usize) -> Option<f32> {
        let number = self.first_move_number.saturating_add(nth as u32);
        let added = self.schedule.as_ref()?.added_by(number);
        let withheld = self.berserk || self.first_move_is_free && nth == 0;
        Some(if withheld { 0.0 } else { added })
    }
}

/// Reads `[WhiteBerserk "true"]`, and `[Berserk "white"]` or `[Berserk "both"]`.
fn is_tagged_berserk(tags: &Tags, side: Color) -> bool {
    let says = |name, words: &[&str]| {
        tags.get(name).is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
    };
    says(side.fold_wb("WhiteBerserk", "BlackBerserk"), &["true", "1", "yes"])
        || says("Berserk", &[side_tag(side), "both"])
}

/// The clock after each move: as stated, or else worked out from the time the move took.
pub(crate) fn readings(
    words: &[Word],
    start: &Chess,
    allowances: &ByColor<TimeAllowed>,
) -> Vec<Option<f32>> {
    let mut last = allowances.as_ref().map(|allowance| allowance.initial);
    let mut clocks = Vec::new();
    for (ply, word) in words.iter().enumerate() {
        let side = start.turn() ^ (ply % 2 == 1);
        last[side] = word.clock.or_else(|| {
            let left = last[side]? - word.elapsed? + allowances[side].added_by(ply / 2)?;
            (0.0..=MAX_CLOCK).contains(&left).then_some(left)
        });
        if last[side].is_some() {
            clocks.resize(words.len(), None);
            clocks[ply] = last[side];
        }
    }
    clocks
}
