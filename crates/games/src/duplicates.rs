use std::{collections::BTreeSet, sync::Arc};

use crate::{Game, Relation, Signature};

/// At least this many of the latest games are remembered, and at most twice as many.
const REMEMBERED: usize = 100_000;
/// Of the games under one key, only so many of the latest are compared.
const MAX_COMPARED: usize = 32;

/// Finds second records of games in a stream, in bounded memory.
#[derive(Default)]
pub(crate) struct Duplicates {
    recent: Generation,
    older: Generation,
}

#[derive(Default)]
struct Generation {
    seen: Vec<FirstCopy>,
    /// Each key with a place in `seen`.
    index: BTreeSet<(u64, usize)>,
}

struct FirstCopy {
    origin: RecordPlace,
    signature: Signature,
}

/// Where a record was read.
#[derive(Clone)]
pub(crate) struct RecordPlace {
    pub index: usize,
    pub file: Arc<str>,
    pub line: u64,
}

/// What an earlier record makes of a game.
pub(crate) enum Repeat {
    Copy,
    /// The earlier one was live, and this one goes further.
    Continuation,
    Disputed(Relation),
}

impl Duplicates {
    pub fn check(&mut self, game: &Game) -> Option<(Repeat, RecordPlace)> {
        let signature = Signature::of(game);
        let keys = signature.keys();
        let earlier = [&self.recent, &self.older].into_iter().flat_map(|seen| seen.under(&keys));
        let repeats = earlier.filter_map(|seen| {
            let repeat = match signature.relation(&seen.signature) {
                Relation::Same(fuller) if fuller.is_gt() && !seen.signature.is_final() => {
                    Repeat::Continuation
                }
                Relation::Same(_) => Repeat::Copy,
                relation if relation.is_disputed() => Repeat::Disputed(relation),
                _ => return None,
            };
            Some((repeat, seen.origin.clone()))
        });
        let found = repeats
            .min_by_key(|(repeat, first)| (matches!(repeat, Repeat::Continuation), first.index));
        if matches!(found, None | Some((Repeat::Continuation, _))) {
            if self.recent.seen.len() == REMEMBERED {
                self.older = std::mem::take(&mut self.recent);
            }
            let Generation { seen, index } = &mut self.recent;
            index.extend(keys.into_iter().map(|key| (key, seen.len())));
            let origin =
                RecordPlace { index: game.index, file: game.file.clone(), line: game.line };
            seen.push(FirstCopy { origin, signature });
        }
        found
    }
}

impl Generation {
    fn under(&self, keys: &[u64]) -> impl Iterator<Item = &FirstCopy> {
        let latest = |&key| self.index.range((key, 0)..=(key, usize::MAX)).rev().take(MAX_COMPARED);
        keys.iter().flat_map(latest).map(|&(_, place)| &self.seen[place])
    }
}
