//! A game's time control and speed, from all the signs in its record.

use shakmaty::{ByColor, Color};

use crate::{
    Inferred, Platform, Pool, Speed, TimeControl, correspondence::is_correspondence, named_speed,
    tags::Tags, time_control::Schedule, timing::TimingTag,
};

const INCREMENTS: [u32; 8] = [0, 1, 2, 3, 5, 10, 15, 30];

pub(crate) struct Pace {
    pub schedules: ByColor<Option<Schedule>>,
    /// That of the side with more time.
    pub control: Option<TimeControl>,
    pub speed: Inferred<Speed>,
    pub is_unreadable: bool,
}

impl Pace {
    /// `clocks` holds the seconds left after each ply.
    pub fn of(tags: &Tags, platform: Platform, pool: Pool, clocks: &[Option<f32>]) -> Self {
        let online = platform != Platform::Other || pool != Pool::Fide;
        let first_clock = clocks.iter().find_map(|&clock| clock);
        let is_daily = is_correspondence(tags);
        let timings = ByColor::new_with(|side| {
            let text = tags.known(control_tag(side)).or(tags.known("TimeControl"))?;
            Some(if is_daily {
                TimingTag::Correspondence
            } else {
                TimingTag::parse(text, online, first_clock)
            })
        });
        let is_unreadable =
            timings.iter().any(|timing| matches!(timing, Some(TimingTag::Unreadable)))
                && named_speed::stated(tags).is_none();
        let schedules = timings.map(|timing| match timing {
            Some(TimingTag::Clock(schedule)) => Some(schedule),
            _ => None,
        });
        let longest = schedules.iter().flatten().max_by_key(|schedule| schedule.folded());
        let by_clocks = shown_by(clocks).map(|control| Speed::of(control, pool));
        let inferred = match (longest, by_clocks) {
            _ if is_daily => Inferred::guess(Speed::Classical),
            (Some(schedule), _) => {
                let value = Speed::of(schedule.folded(), pool);
                let is_belied = !online
                    && first_clock.is_some_and(|clock| clock > 2.0 * schedule.initial() + 60.0);
                match by_clocks.filter(|&speed| is_belied && speed > value) {
                    Some(slower) => Inferred::guess(slower),
                    None => Inferred { value, guessed: schedule.unit_guessed },
                }
            }
            (None, Some(speed)) => Inferred::known(speed),
            (None, None) => named_speed::infer(tags, pool),
        };
        let speed = tags.stated(Speed::TAG).unwrap_or(inferred);
        Self { control: longest.map(Schedule::folded), schedules, speed, is_unreadable }
    }
}

pub(crate) fn control_tag(side: Color) -> &'static str {
    side.fold_wb("WhiteTimeControl", "BlackTimeControl")
}

/// The slowest time control that clocks from the first move on suggest.
fn shown_by(clocks: &[Option<f32>]) -> Option<TimeControl> {
    let first = clocks.iter().take(4).flatten().copied().reduce(f32::max)?;
    let most = clocks.iter().flatten().copied().fold(first, f32::max);
    let gains = clocks.windows(3).filter_map(|plies| Some(plies[2]? - plies[0]?));
    let gain = gains.fold(0.0, f32::max);
    let increment = INCREMENTS.into_iter().find(|&seconds| seconds as f32 >= gain).unwrap_or(30);
    // Some programs write each move's own time as its clock.
    (first >= 30.0 && 2.0 * first >= most).then_some(TimeControl { base: most as u32, increment })
}
