//! The habits, and what counts as a lapse in each.

use std::ops::RangeInclusive;

use kempelen_model::Phase;
use serde::Serialize;
use shakmaty::{File, Move, Position, Role};

use super::motif::{Choice, Motif};
use crate::features::{BLUNDER, MISTAKE, weak_pawns};

/// A loss of this size can come from neglect. A greater one is an oversight in tactics.
const SLIP: RangeInclusive<i16> = 25..=200;

/// A part of a player's game in which lapses are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Habit {
    /// Mistakes with this [`Motif`], like the next ten.
    HangingPieces,
    MissedCaptures,
    AllowedMates,
    MissedMates,
    Forks,
    Pins,
    Skewers,
    DiscoveredAttacks,
    Sacrifices,
    Conversion,
    Exchanges,
    /// Not castling when that is best, or moving the king and losing the right.
    Castling,
    /// Another move in the opening, when bringing out a knight or bishop is best.
    Development,
    /// Doubling or isolating one's own pawns, when the best move does not.
    PawnStructure,
    /// Moves that lose a pawn or more, up to move 12.
    Opening,
    /// The same between opening and endgame.
    Middlegame,
    /// The same with six pieces or fewer left, not counting kings and pawns.
    Endgame,
    /// Moves that lose more than three pawns.
    Blunders,
    /// The first mistake of a game. The more moves pass without it, the more were to be expected.
    FirstMistakes,
}

/// The habits in which one move is a lapse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Habits(u32);

impl Habit {
    /// The most specific come first.
    pub const ALL: [Habit; 19] = {
        use Habit::*;
        [
            HangingPieces,
            MissedCaptures,
            AllowedMates,
            MissedMates,
            Forks,
            Pins,
            Skewers,
            DiscoveredAttacks,
            Sacrifices,
            Conversion,
            Exchanges,
            Castling,
            Development,
            PawnStructure,
            Opening,
            Middlegame,
            Endgame,
            Blunders,
            FirstMistakes,
        ]
    };
    pub(super) const PHASES: [Habit; 3] = [Habit::Opening, Habit::Middlegame, Habit::Endgame];

    /// Whether it names a cause. The others only sum causes up, so they are never a priority.
    pub fn is_cause(self) -> bool {
        !matches!(self, Habit::Blunders | Habit::FirstMistakes)
    }

    pub(super) fn of_phase(phase: Phase) -> Habit {
        Habit::PHASES[phase as usize]
    }

    fn of_motif(motif: Motif) -> Habit {
        match motif {
            Motif::HangingPiece => Habit::HangingPieces,
            Motif::MissedCapture => Habit::MissedCaptures,
            Motif::AllowedMate => Habit::AllowedMates,
            Motif::MissedMate => Habit::MissedMates,
            Motif::Fork => Habit::Forks,
            Motif::Pin => Habit::Pins,
            Motif::Skewer => Habit::Skewers,
            Motif::DiscoveredAttack => Habit::DiscoveredAttacks,
            Motif::UnsoundSacrifice => Habit::Sacrifices,
            Motif::Conversion => Habit::Conversion,
            Motif::Exchange => Habit::Exchanges,
            Motif::Ending => Habit::Endgame,
        }
    }
}

impl Habits {
    /// `is_faultless` tells whether the game has had no mistake so far.
    pub(super) fn of(choice: Choice, is_faultless: bool) -> Habits {
        let (loss, motif) =
            (choice.loss(), choice.fault().map(|fault| Habit::of_motif(fault.motif)));
        let is_slip = SLIP.contains(&loss) && motif.is_none_or(|habit| habit == Habit::Endgame);
        let habits = [
            (Habit::Castling, is_slip && neglects_castling(choice)),
            (Habit::Development, is_slip && neglects_development(choice)),
            (Habit::PawnStructure, is_slip && weakens_pawns(choice)),
            (Habit::of_phase(Phase::of(choice.position)), loss >= MISTAKE),
            (Habit::Blunders, loss >= BLUNDER),
            (Habit::FirstMistakes, loss >= MISTAKE && is_faultless),
        ];
        let habits = habits.into_iter().filter_map(|(habit, is_lapse)| is_lapse.then_some(habit));
        Habits(habits.chain(motif).fold(0, |all, habit| all | 1 << habit as u32))
    }

    pub fn has(self, habit: Habit) -> bool {
        self.0 >> habit as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Habit> {
        Habit::ALL.into_iter().filter(move |&habit| self.has(habit))
    }

    /// The most specific, under which the lapse counts towards a priority.
    pub(super) fn cause(self) -> Option<Habit> {
        self.iter().next()
    }

    pub(super) fn is_mistake(self) -> bool {
        Habit::PHASES.into_iter().any(|phase| self.has(phase))
    }
}

fn neglects_castling(Choice { position, chosen, best, .. }: Choice) -> bool {
    let gives_up_the_right = position.castles().has_color(position.turn())
        && chosen.role() == Role::King
        && best.role() != Role::King;
    !chosen.is_castle() && (best.is_castle() || gives_up_the_right)
}

fn neglects_development(Choice { position, chosen, best, .. }: Choice) -> bool {
    let develops = |m: Move| {
        let to_the_edge = m.role() == Role::Knight && matches!(m.to().file(), File::A | File::H);
        matches!(m.role(), Role::Knight | Role::Bishop)
            && m.from().is_some_and(|from| from.rank() == position.turn().backrank())
            && !to_the_edge
    };
    Phase::of(position) == Phase::Opening
        && develops(best)
        && !(develops(chosen) || chosen.is_castle())
}

fn weakens_pawns(Choice { position, chosen, best, .. }: Choice) -> bool {
    let weak_after = |m| {
        let mut after = position.clone();
        after.play_unchecked(m);
        weak_pawns(&after, position.turn())
    };
    chosen.role() == Role::Pawn
        && weak_after(chosen) > weak_after(best).max(weak_pawns(position, position.turn()))
}

#[cfg(test)]
mod tests {
    use kempelen_engine::Score;
    use shakmaty::{CastlingMode, Chess, fen::Fen, san::San};

    use super::{Habit::*, *};

    const ITALIAN: &str = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4";
    const RECAPTURE: &str = "rn1qkbnr/ppp2ppp/3p4/4P3/4P3/5b2/PPP2PPP/RNBQKB1R w KQkq - 0 5";
    const ROOKS: &str = "r3k3/8/8/8/8/8/P7/R3K3 b - - 0 9";

    #[test]
    fn lapses_go_to_their_habits() {
        let late = ITALIAN.replace("4 4", "4 13");
        for (fen, [chosen, reply, best], scores, expected) in [
            (ITALIAN, ["h3", "d6", "O-O"], [40, 0], &[Castling][..]),
            (ITALIAN, ["h3", "d6", "O-O"], [10, 0], &[]),
            (ITALIAN, ["Kf1", "d6", "c3"], [90, 0], &[Castling]),
            (ITALIAN, ["Qe2", "d6", "Nc3"], [40, 0], &[Development]),
            (ITALIAN, ["Na3", "d6", "Nc3"], [40, 0], &[Development]),
            (ITALIAN, ["O-O", "d6", "Nc3"], [40, 0], &[]),
            (ITALIAN, ["Bxf7", "Kxf7", "O-O"], [20, -280], &[Sacrifices, Opening, FirstMistakes]),
            (
                &late,
                ["Ba6", "bxa6", "Nc3"],
                [20, -400],
                &[HangingPieces, Middlegame, Blunders, FirstMistakes],
            ),
            (&late, ["Ba6", "bxa6", "Nc3"], [900, 500], &[]),
            (&late, ["h3", "d6", "c3"], [350, 90], &[Conversion, Middlegame, FirstMistakes]),
            (RECAPTURE, ["gxf3", "dxe5", "Qxf3"], [50, 0], &[PawnStructure]),
            (RECAPTURE, ["Qxf3", "dxe5", "gxf3"], [50, 0], &[]),
            (
                RECAPTURE,
                ["Qd3", "Bg4", "Qxf3"],
                [50, -240],
                &[MissedCaptures, Opening, FirstMistakes],
            ),
            (ROOKS, ["Ra7", "a4", "Ra3"], [0, -100], &[Endgame, FirstMistakes]),
        ] {
            let position: Chess =
                fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
            let read = |san: &str, at: &Chess| san.parse::<San>().unwrap().to_move(at).unwrap();
            let (chosen, best) = (read(chosen, &position), read(best, &position));
            let reply = Some(read(reply, &position.clone().play(chosen).unwrap()));
            let choice = Choice {
                position: &position,
                chosen,
                best,
                reply,
                scores: scores.map(Score::Centipawns),
            };
            assert_eq!(
                Vec::from_iter(Habits::of(choice, true).iter()),
                expected,
                "{chosen} for {best}"
            );
        }
    }
}
