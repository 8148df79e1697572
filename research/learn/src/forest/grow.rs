//! Growing one tree.

use std::array;

use pulp::Arch;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use super::{
    ForestSettings,
    levels::LEVELS,
    tree::{Node, Tree},
};
use crate::WIDTH;

/// Features that one pass over a node's rows tallies.
const AT_ONCE: usize = 5;

/// Rows are moved, not indexed, so that each node's lie together in memory.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct BinnedRow {
    levels: [u8; WIDTH],
    class: u8,
    /// How often the bootstrap drew it.
    weight: u8,
}

impl BinnedRow {
    pub fn new(levels: [u8; WIDTH], class: u8) -> BinnedRow {
        BinnedRow { levels, class, weight: 0 }
    }

    /// Its weight above a count of one, so that one addition tallies both.
    fn mark(&self) -> u64 {
        u64::from(self.weight) << 32 | 1
    }
}

/// The sum of [marks](BinnedRow::mark) for each class.
type ClassCounts<const CLASSES: usize> = [u64; CLASSES];

fn weight(marks: u64) -> f32 {
    (marks >> 32) as u32 as f32
}

fn count(marks: u64) -> usize {
    marks as u32 as usize
}

#[derive(Clone, Copy)]
struct NodeSplit<const CLASSES: usize> {
    feature: u8,
    limit: u8,
    left: ClassCounts<CLASSES>,
    /// Rises as the two sides' Gini impurity falls.
    purity: f32,
}

struct Grower<const CLASSES: usize> {
    settings: ForestSettings,
    random: Xoshiro256PlusPlus,
    features: [u8; WIDTH],
    /// All zero between uses.
    tallies: [[ClassCounts<CLASSES>; LEVELS]; AT_ONCE],
}

/// Its steps are inlined, so that they too use the instructions that this processor has.
pub(super) fn grow<const CLASSES: usize>(
    all: &[BinnedRow],
    settings: ForestSettings,
    random: Xoshiro256PlusPlus,
) -> Tree {
    Arch::new().dispatch(
        #[inline(always)]
        || grow_inlined::<CLASSES>(all, settings, random),
    )
}

#[inline(always)]
fn grow_inlined<const CLASSES: usize>(
    all: &[BinnedRow],
    settings: ForestSettings,
    mut random: Xoshiro256PlusPlus,
) -> Tree {
    let mut rows = bootstrap(all, &mut random);
    let mut tally = [0; CLASSES];
    rows.iter().for_each(|row| tally[usize::from(row.class)] += row.mark());
    let features = array::from_fn(|feature| feature as u8);
    let tallies = [[[0; CLASSES]; LEVELS]; AT_ONCE];
    let mut grower = Grower { settings, random, features, tallies };

    let mut tree = Tree::default();
    let mut waiting = vec![(&mut rows[..], tally, 0, None)];
    while let Some((rows, tally, depth, right_of)) = waiting.pop() {
        let place = tree.nodes.len();
        if let Some(Node::Split { right, .. }) =
            right_of.map(|parent: usize| &mut tree.nodes[parent])
        {
            *right = place as u32;
        }
        let Some(NodeSplit { feature, limit, left, .. }) = grower.best_split(rows, tally, depth)
        else {
            add_leaf(&mut tree, &tally);
            continue;
        };
        tree.nodes.push(Node::Split { feature, limit, right: 0 });
        let (below, above) = partition(rows, feature, limit);
        let right = array::from_fn(|class| tally[class] - left[class]);
        waiting.extend([(above, right, depth + 1, Some(place)), (below, left, depth + 1, None)]);
    }
    tree.nodes.shrink_to_fit();
    tree.shares.shrink_to_fit();
    tree
}

fn bootstrap(all: &[BinnedRow], random: &mut Xoshiro256PlusPlus) -> Vec<BinnedRow> {
    let mut weights = vec![0_u8; all.len()];
    for _ in all {
        let weight = &mut weights[random.random_range(0..all.len())];
        *weight = weight.saturating_add(1);
    }
    let (mut rows, mut kept) = (all.to_vec(), 0);
    for (row, weight) in all.iter().zip(weights) {
        rows[kept] = BinnedRow { weight, ..*row };
        kept += usize::from(weight > 0);
    }
    rows.truncate(kept);
    rows
}

fn add_leaf(tree: &mut Tree, tally: &[u64]) {
    let (first, total) = (tree.shares.len(), weight(tally.iter().sum()));
    let present = tally.iter().enumerate().filter(|&(_, &marks)| marks > 0);
    let share = |marks| (weight(marks) / total * 255.0 + 0.5) as u8;
    tree.shares.extend(present.map(|(class, &marks)| (class as u8, share(marks))));
    tree.nodes.push(Node::Leaf { count: (tree.shares.len() - first) as u8, first: first as u32 });
}

#[inline(always)]
fn partition(
    rows: &mut [BinnedRow],
    feature: u8,
    limit: u8,
) -> (&mut [BinnedRow], &mut [BinnedRow]) {
    let mut below = 0;
    for place in 0..rows.len() {
        // Swapping every row costs less than a branch that goes either way.
        let is_below = rows[place].levels[usize::from(feature)] <= limit;
        rows.swap(place, below);
        below += usize::from(is_below);
    }
    rows.split_at_mut(below)
}

impl<const CLASSES: usize> Grower<CLASSES> {
    /// The best split on a few random features. More are drawn only while none has varied.
    #[inline(always)]
    fn best_split(
        &mut self,
        rows: &[BinnedRow],
        all: ClassCounts<CLASSES>,
        depth: usize,
    ) -> Option<NodeSplit<CLASSES>> {
        let ForestSettings { greatest_depth, smallest_leaf, smallest_split, .. } = self.settings;
        if rows.len() < smallest_split.max(2 * smallest_leaf)
            || greatest_depth == Some(depth)
            || all.iter().any(|&marks| count(marks) == rows.len())
        {
            return None;
        }
        let mut best = NodeSplit { feature: 0, limit: 0, left: all, purity: 0.0 };
        let mut varied = false;
        for start in (0..WIDTH).step_by(AT_ONCE) {
            let features: [u8; AT_ONCE] = array::from_fn(|slot| self.draw(start + slot));
            for (slot, held) in self.tally(rows, features).into_iter().enumerate() {
                let wanted = start + slot < self.settings.features_a_split || !varied;
                varied |= !held.is_power_of_two();
                // Leaves larger than the node rule every split out, but the sweep still clears.
                let smallest = if wanted { smallest_leaf.max(1) } else { rows.len() };
                self.sweep(slot, held, features[slot], all, smallest, &mut best);
            }
            if varied && start + AT_ONCE >= self.settings.features_a_split {
                break;
            }
        }
        (best.purity > 0.0).then_some(best)
    }

    /// A random feature that is not among the first `drawn`.
    fn draw(&mut self, drawn: usize) -> u8 {
        self.features.swap(drawn, self.random.random_range(drawn as u32..WIDTH as u32) as usize);
        self.features[drawn]
    }

    /// Fills the tallies, and returns for each feature a bit for each level that the rows hold.
    #[inline(always)]
    fn tally(&mut self, rows: &[BinnedRow], features: [u8; AT_ONCE]) -> [u64; AT_ONCE] {
        // The remainders and minima change nothing, but spare the loop its bounds checks.
        let features = features.map(|feature| usize::from(feature) % WIDTH);
        let level = |row: &BinnedRow, slot: usize| usize::from(row.levels[features[slot]]) % LEVELS;
        for row in rows {
            let (class, mark) = (usize::from(row.class).min(CLASSES - 1), row.mark());
            for slot in 0..AT_ONCE {
                self.tallies[slot][level(row, slot)][class] += mark;
            }
        }
        array::from_fn(|slot| {
            if rows.len() < CLASSES * LEVELS {
                rows.iter().fold(0, |held, row| held | 1 << level(row, slot))
            } else {
                let tallies = self.tallies[slot].iter().rev();
                tallies.fold(0, |held, tally| held << 1 | u64::from(*tally != [0; CLASSES]))
            }
        })
    }

    /// Tries a split above each level held, and clears the feature's tallies on the way.
    #[inline(always)]
    fn sweep(
        &mut self,
        slot: usize,
        mut held: u64,
        feature: u8,
        all: ClassCounts<CLASSES>,
        smallest_leaf: usize,
        best: &mut NodeSplit<CLASSES>,
    ) {
        let (mut left, total) = ([0; CLASSES], all.iter().sum::<u64>());
        while held != 0 {
            let level = held.trailing_zeros();
            held &= held - 1;
            let here = std::mem::replace(&mut self.tallies[slot][level as usize], [0; CLASSES]);
            left = array::from_fn(|class| left[class] + here[class]);
            let below = left.iter().sum::<u64>();
            if count(below).min(count(total - below)) < smallest_leaf {
                continue;
            }
            let squares = |of: ClassCounts<CLASSES>| {
                of.iter().map(|m| (m >> 32).pow(2)).sum::<u64>() as i64 as f32
            };
            let right = array::from_fn(|class| all[class] - left[class]);
            let purity = squares(left) / weight(below) + squares(right) / weight(total - below);
            if purity > best.purity {
                let limit = level.midpoint(held.trailing_zeros() - 1) as u8;
                *best = NodeSplit { feature, limit, left, purity };
            }
        }
    }
}
