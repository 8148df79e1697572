use serde::{Deserialize, Serialize};

/// An engine's opinion of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    /// An advantage in hundredths of a pawn.
    Centipawns(i16),
    /// Mate in this many moves. Zero or less: the side to move is the one mated.
    Mate(i16),
}

impl Score {
    /// Beyond ten pawns, more material changes nothing.
    pub(crate) const CAP: i16 = 1000;
    pub(crate) const HOPELESS: i16 = 600;
    /// On the scale of Stockfish 15.1 and later, this makes a pawn up worth 0.65 of a point.
    pub(crate) const CENTIPAWNS_PER_LOGIT: f32 = 160.0;

    /// The score within ±1000 centipawns, with mates at the ends.
    pub fn centipawns(self) -> i16 {
        match self {
            Score::Centipawns(value) => value.clamp(-Score::CAP, Score::CAP),
            Score::Mate(moves) if moves > 0 => Score::CAP,
            Score::Mate(_) => -Score::CAP,
        }
    }

    /// The points that the side to move can expect, from 0 to 1.
    ///
    /// ```
    /// assert_eq!(kempelen_engine::Score::Centipawns(0).expected(), 0.5);
    /// ```
    pub fn expected(self) -> f32 {
        1.0 / (1.0 + (-f32::from(self.centipawns()) / Score::CENTIPAWNS_PER_LOGIT).exp())
    }

    /// Whether the game is as good as won or lost: four pawns or more either way.
    pub fn is_decided(self) -> bool {
        self.centipawns().abs() >= 400
    }

    /// Whether one side leads by six pawns or more. People still let smaller leads slip.
    pub fn is_hopeless(self) -> bool {
        self.centipawns().abs() >= Score::HOPELESS
    }

    /// What this position is worth to the player who moved into it.
    pub fn one_ply_earlier(self) -> Score {
        match self {
            Score::Centipawns(value) => Score::Centipawns(value.saturating_neg()),
            Score::Mate(moves) if moves > 0 => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1i16.saturating_sub(moves)),
        }
    }

    /// Sorts from worst to best: a quick mate beats a slow one, which beats any material.
    pub(crate) fn order(self) -> i32 {
        match self {
            Score::Centipawns(value) => value.into(),
            Score::Mate(moves) if moves > 0 => 100_000 - i32::from(moves),
            Score::Mate(moves) => -100_000 - i32::from(moves),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Centipawns, Mate};

    #[test]
    fn mates_sort_outside_material() {
        let rising = [Mate(0), Mate(-5), Centipawns(-9000), Centipawns(9000), Mate(5), Mate(1)];
        assert!(rising.is_sorted_by_key(|score| score.order()));
        assert_eq!(rising.map(|score| score.centipawns()), [-1000, -1000, -1000, 1000, 1000, 1000]);
    }

    #[test]
    fn a_ply_earlier_counts_the_mating_move() {
        assert_eq!(Mate(0).one_ply_earlier(), Mate(1));
        assert_eq!(Mate(-2).one_ply_earlier(), Mate(3));
        assert_eq!(Mate(2).one_ply_earlier(), Mate(-2));
        assert_eq!(Centipawns(30).one_ply_earlier(), Centipawns(-30));
    }
}
