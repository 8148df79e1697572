//! Facts about one legal move: all that a person sees without calculating.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::{
    bags::Bag,
    grade, kind, kind_or_none, seen_by,
    tension::{Tension, exchange, least_valuable, loss_on, pawn_attacks},
};
use crate::Situation;

pub(super) struct Candidate<'a> {
    situation: &'a Situation,
    m: Move,
    us: Color,
    piece: usize,
    from: Square,
    /// Where the piece lands, which for castling is not `m.to()`.
    to: Square,
    exchange: i32,
    before: &'a Tension,
    next: Chess,
    after: Tension,
}

/// 0 for a move that loses material, 1 for an even one, 2 for one that wins some.
fn verdict(exchange: i32) -> usize {
    grade(exchange, &[0, 1])
}

/// 0 for nothing, then a pawn, the exchange, a piece, a rook, a queen.
fn size(material: i32) -> usize {
    grade(material, &[1, 2, 3, 4, 6])
}

impl<'a> Candidate<'a> {
    pub fn new(situation: &'a Situation, before: &'a Tension, m: Move) -> Candidate<'a> {
        let us = situation.position.turn();
        let mut next = situation.position.clone();
        next.play_unchecked(m);
        let to = m.castling_side().map_or(m.to(), |side| side.king_to(us));
        Candidate {
            situation,
            m,
            us,
            piece: kind(m.role()),
            from: m.from().unwrap_or(to),
            to,
            exchange: exchange(situation.position.board(), us, m),
            before,
            after: Tension::of(next.board()),
            next,
        }
    }

    pub fn describe(&self, bag: &mut Bag) {
        self.describe_gates(bag);
        self.material(bag);
        self.squares(bag);
        self.contacts(bag);
        self.kings(bag);
        self.pawns(bag);
        self.history(bag);
    }

    pub fn describe_gates(&self, bag: &mut Bag) {
        let Candidate { m, piece, .. } = *self;
        let (from, to) = (seen_by(self.us, self.from), seen_by(self.us, self.to));
        bag.one([6, 64], [piece, from.into()]);
        bag.one([6, 64], [piece, to.into()]);
        let [across, up] = offset(from, to);
        bag.one([6, 8, 15], [piece, across, up]);
        bag.one([6, 6, 3], [piece, kind_or_none(m.capture()), verdict(self.exchange)]);
    }

    fn board(&self) -> &Board {
        self.situation.position.board()
    }

    /// What the move wins, gives away, saves and threatens.
    fn material(&self, bag: &mut Bag) {
        let Candidate { m, us, piece, exchange, before, ref after, .. } = *self;
        bag.one([10], [grade(exchange, &[-6, -4, -2, -1, 0, 1, 2, 4, 6])]);
        let special = m.promotion().map(kind).or(m.is_en_passant().then_some(0));
        bag.each([6], special.or(m.is_castle().then_some(5)).map(|kind| [kind]));
        bag.one([6, 6, 3], [piece, size(loss_on(self.board(), self.from)), verdict(exchange)]);
        let (ours, theirs) = (|t: &Tension| t.worst_loss[us], |t: &Tension| t.worst_loss[!us]);
        let taken = kind_or_none(m.capture());
        bag.one([6, 6, 6], [size(ours(before)), size(ours(after)), taken]);
        bag.one([6, 6, 6], [size(theirs(before)), size(theirs(after)), size(ours(after))]);

        let changed = (before.hanging ^ after.hanging).without(self.to).without(self.from);
        let changes = changed.into_iter().filter_map(|square| {
            let piece = self.board().piece_at(square)?;
            let now = after.hanging.contains(square);
            Some([(piece.color == us).into(), kind(piece.role), now.into(), verdict(exchange)])
        });
        bag.each([2, 5, 2, 3], changes);
    }

    /// How safe and how active the piece is, before and after.
    fn squares(&self, bag: &mut Bag) {
        let Candidate { us, piece, .. } = *self;
        let mut freedom = [0; 2];
        let ends =
            [(self.board(), self.from, self.before), (self.next.board(), self.to, &self.after)];
        for ((board, square, tension), freedom) in ends.into_iter().zip(&mut freedom) {
            let guards = |color| board.attacks_to(square, color, board.occupied());
            let cheapest = kind_or_none(least_valuable(board, guards(!us)).map(|(role, _)| role));
            bag.one([6, 7, 3, 3], [piece, cheapest, guards(!us).count(), guards(us).count()]);
            let free = board.attacks_from(square) & !board.by_color(us) & !tension.attacks[!us];
            *freedom = grade(free.count(), &[1, 2, 3, 5, 7, 10]);
        }
        bag.one([6, 7, 7], [piece, freedom[0], freedom[1]]);
        for color in [us, !us] {
            let covered = |tension: &Tension| tension.attacks[color].count() as i32;
            let change = covered(&self.after) - covered(self.before);
            bag.one([9], [grade(change, &[-6, -3, -1, 0, 1, 2, 4, 7])]);
        }
    }

    /// The pieces that it comes to attack, defend and pin, and those it lets go.
    fn contacts(&self, bag: &mut Bag) {
        let Candidate { us, piece, .. } = *self;
        let board = self.next.board();
        let (old, new) = (self.board().attacks_from(self.from), board.attacks_from(self.to));
        let touched = |squares: Bitboard| {
            squares.into_iter().filter_map(move |square| {
                let other = board.piece_at(square)?;
                let pressed = self.after.attacks[!other.color].contains(square);
                let guarded = self.after.attacks[other.color].contains(square);
                let in_danger = (self.before.hanging | self.after.hanging).contains(square);
                let plain = if other.color == us { pressed } else { !guarded };
                let state = if in_danger { 2 } else { plain.into() };
                Some([piece, (other.color == us).into(), kind(other.role), state])
            })
        };
        bag.each([6, 2, 6, 3], touched(new & !old));
        bag.each([6, 2, 6, 3], touched((old & !new).without(self.to)));

        let seen = new & board.occupied();
        let through = attacks::attacks(self.to, self.m.role().of(us), board.occupied() ^ seen);
        let pins = (through & !new & board.by_color(!us)).into_iter().filter_map(|behind| {
            let front = board.piece_at((attacks::between(self.to, behind) & seen).first()?)?;
            Some([(front.color == us).into(), kind(front.role), kind(board.role_at(behind)?)])
        });
        bag.each([2, 6, 6], pins);

        // A piece that stands between their slider and a piece of ours shields it.
        for (board, square) in [(self.board(), self.from), (board, self.to)] {
            let sliders = board.attacks_to(square, !us, board.occupied()) & board.sliders();
            let around = attacks::queen_attacks(square, board.occupied()) & board.by_color(us);
            let shielded = sliders.into_iter().filter_map(|slider| {
                let friend = (around & attacks::ray(slider, square)).first()?;
                Some([piece, kind(board.role_at(friend)?)])
            });
            bag.each([6, 6], shielded);
        }
    }

    fn kings(&self, bag: &mut Bag) {
        let Candidate { us, piece, .. } = *self;
        let board = self.next.board();
        let check = self.next.is_check().then(|| {
            let discovered = self.next.checkers().without(self.to).any();
            [self.next.legal_moves().len(), discovered.into(), verdict(self.exchange)]
        });
        bag.each([6, 2, 3], check);

        for color in [us, !us] {
            let king = self.board().king_of(color).unwrap_or(self.from);
            let [across, up] = offset(seen_by(us, king), seen_by(us, self.to));
            bag.one([6, 5, 15], [piece, across, up]);
            let pressure = |board: &Board, tension: &Tension| {
                let zone = board.king_of(color).map_or(Bitboard::EMPTY, attacks::king_attacks);
                (zone & tension.attacks[!color]).count()
            };
            bag.one([6, 6], [pressure(self.board(), self.before), pressure(board, &self.after)]);
            let [queen, other] = self.after.safe_checks(board, !color);
            bag.one([3, 3], [queen, other]);
        }
    }

    /// The pawn structure around the move.
    fn pawns(&self, bag: &mut Bag) {
        let Candidate { us, piece, .. } = *self;
        let pawns = |color| {
            let pawns = self.next.board().by_piece(Role::Pawn.of(color));
            us.fold_wb(pawns, pawns.flip_vertical())
        };
        let (ours, theirs, to) = (pawns(us), pawns(!us), seen_by(us, self.to));
        let on_file = |pawns: Bitboard, square: Square| (pawns & square.file()).count();
        for square in [self.from, self.to] {
            bag.one([6, 3, 2], [piece, on_file(ours, square), on_file(theirs, square)]);
        }

        let ahead = Bitboard(0x0101_0101_0101_0100 << usize::from(to));
        let beside_and_ahead = pawn_attacks(Color::White, ahead.with(to));
        let (blocked, exposed) = ((theirs & ahead).any(), (theirs & beside_and_ahead).any());
        bag.one([6, 2, 2, 8], [piece, blocked.into(), exposed.into(), to.rank().into()]);

        let near = (ours | theirs).without(to).into_iter().filter(|&pawn| pawn.distance(to) <= 2);
        let neighbours = near.map(|pawn| {
            let [across, up] = offset(to, pawn);
            [piece, ours.contains(pawn).into(), across, up - 5]
        });
        bag.each([6, 2, 3, 5], neighbours);
    }

    /// How the move answers or follows up the last four.
    fn history(&self, bag: &mut Bag) {
        let Candidate { m, us, piece, from, to, .. } = *self;
        let reach = self.next.board().attacks_from(to);
        for (age, last) in self.situation.recent.iter().enumerate() {
            let relation = last.and_then(|last| {
                let (left, arrived) = (last.from()?, last.to());
                let aim = self.board().attacks_from(arrived);
                let links = [
                    to == arrived,
                    from == arrived && to == left,
                    from == arrived,
                    to == left,
                    reach.contains(arrived) && aim.contains(to),
                    reach.contains(arrived),
                    aim.contains(from),
                    aim.contains(to),
                    attacks::between(from, to).contains(left),
                    (reach & aim & self.board().occupied()).any(),
                ];
                let link = links.iter().position(|&holds| holds).unwrap_or(links.len());
                Some(([link, last.is_capture().into(), piece], to.distance(arrived) as usize))
            });
            bag.each([11, 2, 6], relation.map(|(link, _)| link));
            bag.each([8], relation.filter(|_| age < 2).map(|(_, distance)| [distance]));
        }

        // What was on offer a move ago, and declined, is likely to be declined again.
        let offer = self.situation.earlier[1].as_ref().map(|earlier| {
            let (board, own) = (earlier.board(), earlier.us());
            let same = board.piece_at(from) == Some(m.role().of(us))
                && board.piece_at(to) == self.board().piece_at(to)
                && (attacks::between(from, to) & board.occupied()).is_empty()
                && !own.contains(to)
                && !earlier.is_check();
            if same { 1 + verdict(exchange(board, us, m)) } else { 0 }
        });
        let now = verdict(self.exchange);
        bag.each([4, 3, 6], offer.map(|then| [then, now, kind_or_none(m.capture())]));
    }
}

/// Files apart, and ranks forward plus seven.
fn offset(from: Square, to: Square) -> [usize; 2] {
    let up = usize::from(to.rank()) + 7 - usize::from(from.rank());
    [from.file().distance(to.file()) as usize, up]
}
