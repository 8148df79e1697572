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
pub(crate) struct ControlPeriod {
    /// `None` is the rest of the game.
    pub moves: Option<u32>,
    pub seconds: f32,
    pub increment: f32,
}

/// A time control with all its periods, of which there is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub periods: Vec<ControlPeriod>,
    /// Nothing told whether the numbers are minutes or seconds.
    pub unit_guessed: bool,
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

    fn begun_by(&self, move_number: u32) -> impl Iterator<Item = &ControlPeriod> {
        self.starts().take_while(move |&(after, _)| after < move_number).map(|(_, period)| period)
    }

    /// Each period, with the number of moves made before it.
    fn starts(&self) -> impl Iterator<Item = (u32, &ControlPeriod)> {
        self.periods.iter().scan(0_u32, |made, period| {
            let before = *made;
            // A first period that states no length nearly always lasts 40 moves.
            *made = made.saturating_add(period.moves.unwrap_or(40));
            Some((before, period))
        })
    }
}
