//! What a move does on the board: a capture that wins material, a fork, a pin, a skewer or a
//! discovered attack. It is asked only of an engine's moves, so it need not prove that they work.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use crate::material::{exchange, value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pattern {
    Pin,
    Skewer,
    Fork,
    DiscoveredAttack,
    Capture,
}

#[derive(Clone, Debug)]
pub(super) struct Tactic {
    pub pattern: Pattern,
    /// Roughly, in pawns.
    pub gain: i32,
    /// The men that it is aimed at. In a line, the nearer comes first.
    pub targets: Vec<(Role, Square)>,
}

/// The least that is worth calling a tactic, in pawns.
const WORTH: i32 = 2;

/// The board after a move, from its player's side.
struct Aftermath<'a> {
    before: &'a Board,
    board: &'a Board,
    us: Color,
    to: Square,
}

impl Tactic {
    /// The pattern that gains most.
    pub fn of(position: &Chess, m: Move) -> Option<Tactic> {
        if m.is_castle() {
            return None;
        }
        let (mut after, won) = (position.clone(), exchange(position, m));
        after.play_unchecked(m);
        let view = Aftermath {
            before: position.board(),
            board: after.board(),
            us: position.turn(),
            to: m.to(),
        };
        let capture = m.capture().filter(|_| won > 0).map(|role| {
            let passed = Square::from_coords(m.to().file(), m.from().unwrap_or(m.to()).rank());
            let victim = vec![(role, if m.is_en_passant() { passed } else { m.to() })];
            let pinned = view
                .pinned_defender()
                .filter(|_| won < value(role) || value(role) - value(m.role()) < WORTH);
            match pinned {
                Some(targets) => Tactic { pattern: Pattern::Pin, gain: won.max(WORTH), targets },
                None => Tactic { pattern: Pattern::Capture, gain: won, targets: victim },
            }
        });
        let is_safe = after
            .capture_moves()
            .iter()
            .all(|&reply| reply.to() != m.to() || exchange(&after, reply) < 0);
        let direct = [view.fork(), view.line(), view.attack_on_pinned()].into_iter().flatten();
        let all = direct.filter(|_| is_safe).chain(view.discovery(m)).chain(capture);
        let best = all.max_by_key(|tactic| (tactic.gain, tactic.pattern));
        // An attack from a square that only pinned men guard rests on the pin.
        let is_attack =
            m.is_capture() && won <= 0 || !m.is_capture() && !view.threats(m.to()).is_empty();
        match view.pinned_defender().filter(|_| is_attack) {
            Some(targets) => Some(Tactic {
                pattern: Pattern::Pin,
                gain: best.map_or(WORTH, |own| own.gain),
                targets,
            }),
            None => best,
        }
    }
}

impl Aftermath<'_> {
    fn attacked_from(&self, square: Square) -> Bitboard {
        self.board.attacks_from(square) & self.board.by_color(!self.us)
    }

    fn man(&self, square: Square) -> (Role, Square) {
        (self.board.role_at(square).unwrap_or(Role::Pawn), square)
    }

    /// What the man on `from` would win by taking on `target`, if the men on `gone` were off the board.
    fn threat(&self, from: Square, target: Square, gone: Bitboard) -> i32 {
        let occupied = self.board.occupied().without(from) & !gone;
        let [own, other] = [!self.us, self.us]
            .map(|side| self.board.attacks_to(target, side, occupied) & occupied);
        let is_guarded = own.any() && !(other.any() && own.is_subset(self.board.kings()));
        let is_lost = is_guarded && self.man(target).0 != Role::King;
        value(self.man(target).0) - if is_lost { value(self.man(from).0) } else { 0 }
    }

    /// The men that the one on `from` threatens, the dearest first.
    fn threats(&self, from: Square) -> Vec<(i32, Square)> {
        let each = self
            .attacked_from(from)
            .into_iter()
            .map(|at| (self.threat(from, at, Bitboard::EMPTY), at));
        let mut all = Vec::from_iter(each.filter(|&(gain, _)| gain >= WORTH));
        all.sort_by_key(|&(gain, _)| -gain);
        all
    }

    fn fork(&self) -> Option<Tactic> {
        let [(_, first), (gain, second), ..] = self.threats(self.to)[..] else { return None };
        Some(Tactic {
            pattern: Pattern::Fork,
            gain,
            targets: vec![self.man(first), self.man(second)],
        })
    }

    /// The other side's man that stands behind `front`, as the piece on `from` sees it.
    fn behind(&self, from: Square, front: Square) -> Option<Square> {
        let (piece, occupied) = (self.board.piece_at(from)?, self.board.occupied());
        let more =
            attacks::attacks(from, piece, occupied.without(front)) & !self.board.attacks_from(from);
        (more & self.board.by_color(!self.us)).first()
    }

    /// Whether a pinned man can be won: at once, by weight of numbers, or by a pawn's next step.
    fn can_win(&self, front: Square) -> bool {
        let (board, occupied) = (self.board, self.board.occupied());
        let [ours, theirs] =
            [self.us, !self.us].map(|side| board.attacks_to(front, side, occupied).count());
        let steps =
            (board.pawns() & board.by_color(self.us)).shift(self.us.fold_wb(8, -8)) & !occupied;
        self.threat(self.to, front, Bitboard::EMPTY) >= WORTH
            || ours > theirs
            || steps.intersects(attacks::pawn_attacks(!self.us, front))
    }

    fn line(&self) -> Option<Tactic> {
        let through = |front: Square| {
            let back = self.behind(self.to, front)?;
            let [near, far] = [
                self.threat(self.to, front, Bitboard::EMPTY),
                self.threat(self.to, back, front.into()),
            ];
            let targets = vec![self.man(front), self.man(back)];
            match value(targets[0].0) < value(targets[1].0) {
                _ if far < WORTH => None,
                true => (targets[0].0 != Role::Pawn && self.can_win(front)).then(|| Tactic {
                    pattern: Pattern::Pin,
                    gain: near.max(WORTH),
                    targets,
                }),
                false => (near >= WORTH).then_some(Tactic {
                    pattern: Pattern::Skewer,
                    gain: far,
                    targets,
                }),
            }
        };
        self.attacked_from(self.to).into_iter().filter_map(through).max_by_key(|own| own.gain)
    }

    /// The man and the dearer one behind it, if another of our pieces pins it.
    fn pin_of(&self, front: Square) -> Option<Vec<(Role, Square)>> {
        let pinners = self.board.attacks_to(front, self.us, self.board.occupied()).without(self.to);
        let back = pinners.into_iter().find_map(|from| {
            let back = self.behind(from, front)?;
            let is_dearer = value(self.man(back).0) > value(self.man(front).0);
            (is_dearer
                && !attacks::aligned(from, front, self.to)
                && self.threat(from, back, front.into()) >= WORTH)
                .then_some(back)
        })?;
        Some(vec![self.man(front), self.man(back)])
    }

    fn attack_on_pinned(&self) -> Option<Tactic> {
        let pieces = self.attacked_from(self.to) & !self.board.pawns() & !self.board.kings();
        pieces.into_iter().filter(|&at| self.can_win(at)).find_map(|at| {
            let gain = self.threat(self.to, at, Bitboard::EMPTY).max(WORTH);
            Some(Tactic { pattern: Pattern::Pin, gain, targets: self.pin_of(at)? })
        })
    }

    /// If every man that could take back without loss is pinned, the first of them.
    fn pinned_defender(&self) -> Option<Vec<(Role, Square)>> {
        let defenders =
            self.board.attacks_to(self.to, !self.us, self.board.occupied()) & !self.board.kings();
        let cheap =
            defenders.into_iter().filter(|&at| value(self.man(at).0) <= value(self.man(self.to).0));
        let pins: Option<Vec<_>> = cheap.map(|at| self.pin_of(at)).collect();
        pins?.into_iter().next()
    }

    fn discovery(&self, m: Move) -> Option<Tactic> {
        let own = self
            .threats(self.to)
            .first()
            .map_or(0, |threat| threat.0)
            .max(m.capture().map_or(0, value));
        let sliders = self.board.sliders() & self.board.by_color(self.us).without(self.to);
        let uncovered = sliders.into_iter().flat_map(|from| {
            let threats = self.threats(from).into_iter();
            threats.filter(move |&(_, at)| !self.before.attacks_from(from).contains(at))
        });
        let (threat, at) = uncovered.max().filter(|_| own > 0)?;
        let gain = threat.min(own.max(WORTH));
        Some(Tactic { pattern: Pattern::DiscoveredAttack, gain, targets: vec![self.man(at)] })
    }
}

/// Far from the king, or with the queen, a capture that loses material is a miscount.
pub fn is_sacrifice(position: &Chess, m: Move) -> bool {
    let is_near =
        position.board().king_of(!position.turn()).is_some_and(|king| king.distance(m.to()) <= 2);
    m.is_capture() && m.role() != Role::Queen && is_near && exchange(position, m) <= -WORTH
}
