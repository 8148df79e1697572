//! Record linkage: groups the spellings that are one person.
//!
//! Each step compares only spellings that share a blocking key, and visits them in sorted order.
//! So time is near linear, and the order of the games does not matter.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::{is_placeholder, name::Name, pairings::Pairing};

/// A block of more spellings is too common a name for any two of them to be surely one person.
const MAX_BLOCK: usize = 64;

/// A folded name with its FIDE ID, and its games sorted by event and round.
pub(crate) struct Spelling<'a> {
    pub folded: &'a str,
    pub fide_id: Option<u64>,
    /// Whether several people have exactly this name and no ID.
    pub is_shared: bool,
    pub name: Name,
    pub pairings: Vec<Pairing<'a>>,
}

/// Spellings, known by their places in a list, in groups. A group is known by its first member.
pub(crate) struct Linkage<'a> {
    spellings: &'a [Spelling<'a>],
    group_of: Vec<usize>,
    members: Vec<Vec<usize>>,
    /// The IDs that several people carry, with their spellings.
    pub shared_ids: BTreeMap<u64, Vec<usize>>,
}

impl<'a> Linkage<'a> {
    pub fn of(spellings: &'a [Spelling<'a>]) -> Self {
        let mut linkage = Self {
            spellings,
            group_of: (0..spellings.len()).collect(),
            members: (0..spellings.len()).map(|place| vec![place]).collect(),
            shared_ids: BTreeMap::new(),
        };
        linkage.join_by_id();
        linkage.join_identical_names();
        linkage.join_respellings();
        linkage.join_initials();
        linkage
    }

    pub fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.members.iter().filter(|members| !members.is_empty()).map(Vec::as_slice)
    }

    /// The group's ID, unless others carry it too.
    pub fn fide_id(&self, group: usize) -> Option<u64> {
        let mut ids = self.spellings_of(group).filter_map(|spelling| spelling.fide_id);
        ids.find(|id| !self.shared_ids.contains_key(id))
    }

    /// Pairs of groups with similar names, of which nothing shows that they are two people.
    pub fn possible_matches(&self) -> BTreeSet<[usize; 2]> {
        let mut found = BTreeSet::new();
        for block in self.blocks(|spelling| spelling.name.blocking_keys()) {
            for (a, b) in pairs(&block) {
                let [own, other] = [a, b].map(|place| self.group_of[place]);
                if own != other
                    && self.spellings[a].name.is_similar(&self.spellings[b].name)
                    && !self.are_two_people(a, b)
                {
                    found.insert([own.min(other), own.max(other)]);
                }
            }
        }
        found
    }

    fn join_by_id(&mut self) {
        let all = self.spellings;
        for mut block in self.all_blocks(|spelling| spelling.fide_id) {
            block.sort_by_key(|&place| Reverse(all[place].name.length()));
            let (nameless, named): (Vec<_>, Vec<_>) =
                block.into_iter().partition(|&place| is_placeholder(all[place].folded));
            // Each person is compared by the fullest of their names.
            let mut people: Vec<usize> = Vec::new();
            for place in named {
                let fits = |&&person: &&usize| {
                    all[person].name.is_similar(&all[place].name)
                        && !self.are_two_people(person, place)
                };
                match Vec::from_iter(people.iter().take(MAX_BLOCK).filter(fits))[..] {
                    [&person] => self.join(person, place),
                    _ => people.push(place),
                }
            }
            if people.len() > 1 {
                self.shared_ids.extend(all[people[0]].fide_id.map(|id| (id, people)));
            } else {
                self.join_all(&[people, nameless].concat());
            }
        }
    }

    fn join_identical_names(&mut self) {
        let is_usable = |spelling: &Spelling| !is_placeholder(spelling.folded);
        for block in self.blocks(|spelling| is_usable(spelling).then_some(spelling.folded)) {
            self.join_if_one_person(&block);
        }
    }

    fn join_respellings(&mut self) {
        let all = self.spellings;
        let keys = |spelling: &Spelling| {
            let key = spelling.name.is_personal().then(|| spelling.name.key());
            Vec::from_iter(spelling.events().filter_map(|event| Some((event, key.clone()?))))
        };
        for mut block in self.blocks(keys) {
            if pairs(&block).any(|(a, b)| all[a].name.contradicts(&all[b].name))
                || !Name::share_a_rating(block.iter().map(|&place| &all[place].name))
            {
                continue;
            }
            // "Bär" links "Baer" with "Bar", so whole connected components are joined.
            while let Some(first) = block.pop() {
                let mut linked = vec![first];
                while let Some(next) = block.iter().position(|&other| {
                    linked
                        .iter()
                        .any(|&place| all[place].name.is_same_but_for_number(&all[other].name))
                }) {
                    linked.push(block.remove(next));
                }
                self.join_if_one_person(&linked);
            }
        }
    }

    /// An abbreviation joins a full name if, over all its events, it fits only one person.
    fn join_initials(&mut self) {
        let all = self.spellings;
        let keys = |spelling: &Spelling| {
            let keys = spelling.name.blocking_keys();
            let in_event = |event| keys.iter().map(move |key| (event, key.clone()));
            Vec::from_iter(spelling.events().flat_map(in_event))
        };
        let mut candidates = BTreeMap::<usize, BTreeSet<usize>>::new();
        for block in self.blocks(keys) {
            for (a, b) in pairs(&block).flat_map(|(a, b)| [(a, b), (b, a)]) {
                if all[a].name.abbreviates(&all[b].name) {
                    candidates.entry(self.group_of[a]).or_default().insert(self.group_of[b]);
                }
            }
        }
        let mut by_full_name = BTreeMap::<usize, Vec<usize>>::new();
        for (&short, fitting) in &candidates {
            // "J.M." also fits "Jose M", which is only another abbreviation of "Jose Maria".
            let is_fullest = |group: &usize| {
                let fuller = candidates.get(group);
                fuller.is_none_or(|fuller| fuller.contains(group) || !fuller.is_subset(fitting))
            };
            if let [full] = Vec::from_iter(fitting.iter().copied().filter(is_fullest))[..] {
                by_full_name.entry(full).or_insert_with(|| vec![full]).push(short);
            }
        }
        by_full_name.values().for_each(|places| self.join_if_one_person(places));
    }

    /// The places of the spellings that share a key, where there are several.
    fn all_blocks<K: Ord, I: IntoIterator<Item = K>>(
        &self,
        keys: impl Fn(&'a Spelling<'a>) -> I,
    ) -> Vec<Vec<usize>> {
        let mut blocks = BTreeMap::<K, Vec<usize>>::new();
        for (place, spelling) in self.spellings.iter().enumerate() {
            keys(spelling).into_iter().for_each(|key| blocks.entry(key).or_default().push(place));
        }
        blocks.into_values().filter(|block| block.len() > 1).collect()
    }

    fn blocks<K: Ord, I: IntoIterator<Item = K>>(
        &self,
        keys: impl Fn(&'a Spelling<'a>) -> I,
    ) -> Vec<Vec<usize>> {
        self.all_blocks(keys).into_iter().filter(|block| block.len() <= MAX_BLOCK).collect()
    }

    fn join_if_one_person(&mut self, places: &[usize]) {
        let is_unclear = places.iter().any(|&place| self.spellings[place].is_shared);
        if !is_unclear && !pairs(places).any(|(a, b)| self.are_two_people(a, b)) {
            self.join_all(places);
        }
    }

    fn join_all(&mut self, places: &[usize]) {
        places.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.group_of[a], self.group_of[b]);
        if a != b {
            let moved = std::mem::take(&mut self.members[a.max(b)]);
            moved.iter().for_each(|&place| self.group_of[place] = a.min(b));
            self.members[a.min(b)].extend(moved);
        }
    }

    /// Whether their groups have different IDs, meet each other, or play in the same round.
    fn are_two_people(&self, a: usize, b: usize) -> bool {
        let (a, b) = (self.group_of[a], self.group_of[b]);
        let clashes = |own: &Spelling| self.spellings_of(b).any(|other| own.clashes_with(other));
        a != b
            && (self.fide_id(a).zip(self.fide_id(b)).is_some_and(|(a, b)| a != b)
                || self.spellings_of(a).any(clashes))
    }

    fn spellings_of(&self, group: usize) -> impl Iterator<Item = &Spelling<'a>> {
        self.members[group].iter().take(MAX_BLOCK).map(|&place| &self.spellings[place])
    }
}

impl Spelling<'_> {
    fn events(&self) -> impl Iterator<Item = usize> {
        self.pairings.chunk_by(|a, b| a.event == b.event).filter_map(|sides| sides[0].event)
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let (few, many) =
            if self.pairings.len() < other.pairings.len() { (self, other) } else { (other, self) };
        few.pairings.iter().any(|own| {
            let round = |side: &Pairing| (side.event, side.round);
            let first = many.pairings.partition_point(|side| round(side) < round(own));
            let rest = many.pairings[first..].iter().take(MAX_BLOCK);
            own.appearance.opponent == Some(many.pairings[0].player)
                || rest.take_while(|side| round(side) == round(own)).any(|s| s.is_simultaneous(own))
        })
    }
}

fn pairs(places: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    places.iter().enumerate().flat_map(|(i, &a)| places[i + 1..].iter().map(move |&b| (a, b)))
}
