//! Names that are a slip of the keys for another, where the pairings bear that out.

use std::collections::{BTreeMap, BTreeSet};

use kempelen_games::{Finding, Platform, fold_name};
use strsim::damerau_levenshtein;

use super::{
    catalogue::{Catalogue, Identity},
    summary::place_of,
};

/// More players share a word and a rating only where that tells nothing.
const MOST_COMPARED: usize = 64;

/// Two nearly equal names with one rating in an event, of which each misses the other's rounds.
pub(super) fn suggestions(catalogue: &Catalogue) -> BTreeSet<Finding> {
    let Catalogue { listings, identities, .. } = catalogue;
    let mut blocks = BTreeMap::<_, BTreeMap<usize, BTreeSet<u32>>>::new();
    for (player, identity) in identities.iter().enumerate().filter(|(_, own)| may_be_mistyped(own))
    {
        let mut rounds = BTreeMap::<_, BTreeSet<u32>>::new();
        for &(place, side) in &identity.sides {
            let (listing, traits) = (&listings[place], listings[place].traits);
            if let Some((event, round)) = listing.event.as_ref().zip(traits.round) {
                rounds.entry((event, traits.ratings[place_of(side)])).or_default().insert(round);
            }
        }
        for word in fold_name(&identity.name).split(' ') {
            for (&(event, rating), rounds) in &rounds {
                blocks
                    .entry((event, rating, word.to_owned()))
                    .or_default()
                    .insert(player, rounds.clone());
            }
        }
    }
    let mut found = BTreeSet::new();
    for ((_, rating, _), block) in blocks.iter().filter(|(_, block)| block.len() <= MOST_COMPARED) {
        for (&first, rounds) in block {
            for (&second, _) in block.range(first + 1..).filter(|(_, own)| own.is_disjoint(rounds))
            {
                let pair = [first, second].map(|player| &identities[player]);
                let [one, other] = pair.map(|identity| fold_name(&identity.name));
                let has_id =
                    |own: &&Identity| own.labels.iter().any(|label| label.fide_id.is_some());
                // The given name may stand first in one of them.
                let words = Vec::from_iter(other.split(' '));
                let orders =
                    (0..words.len()).map(|at| [&words[at..], &words[..at]].concat().join(" "));
                let slips =
                    orders.map(|other| damerau_levenshtein(&one, &other)).min().unwrap_or(0);
                if (1..=1 + usize::from(rating.is_some())).contains(&slips)
                    && !pair.iter().all(has_id)
                {
                    let mut names = pair.map(|identity| identity.name.clone());
                    names.sort_by_key(|name| fold_name(name));
                    found.insert(Finding::SuggestedMerge { names });
                }
            }
        }
    }
    found
}

/// A site spells its user names itself.
fn may_be_mistyped(identity: &Identity) -> bool {
    !identity.is_anonymous && identity.labels[0].platform == Platform::Other
}
