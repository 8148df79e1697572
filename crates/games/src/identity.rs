use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::{
    Appearance, Finding, Platform, Player,
    appearance::name_hash,
    is_placeholder,
    linkage::{Linkage, Spelling},
    name::{Name, tidiness},
    pairings::{self, Pairing},
};

/// One person, as far as the games tell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(IdKind);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum IdKind {
    Fide(u64),
    Named(PlayerKey),
    Anonymous(usize),
}

/// Appearances with equal keys are one player.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct PlayerKey {
    platform: Platform,
    folded: String,
    fide_id: Option<u64>,
    /// The rating that tells this player from a namesake.
    namesake: Option<u16>,
}

/// Who is who over a set of games, whatever their order.
///
/// Online, a player is known by user name. Elsewhere a FIDE ID joins similar names, and one
/// [folded name](crate::fold_name) is one player unless IDs or ratings show two. Within an event,
/// spellings that differ only in accents, order, titles or initials are joined if they fit one
/// person only. Two who meet, or who play in the same round, are not joined. Each anonymous side
/// of each game is a player of its own.
///
/// ```
/// use kempelen_games::{Appearance, Reader, IdentityResolver, shakmaty::Color};
///
/// let pgn = r#"[Event "Open"] [Round "1"] [White "Grünwald, Jörg"] 1. e4 *
///              [Event "Open"] [Round "2"] [White "FM Joerg Gruenwald"] 1. d4 *"#;
/// let games = Reader::from_text(pgn).games().collect::<Result<Vec<_>, _>>()?;
/// let sides: Vec<_> = games.iter().map(|game| Appearance::of(game, Color::White)).collect();
/// let resolver = IdentityResolver::resolve(&sides);
/// assert_eq!(resolver.name(&resolver.identify(&sides[1])), "Grünwald, Jörg");
/// assert_eq!(resolver.findings().len(), 1);
/// # Ok::<(), kempelen_games::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct IdentityResolver {
    namesakes: HashMap<u64, Vec<u16>>,
    ids: HashMap<PlayerKey, PlayerId>,
    names: HashMap<PlayerId, String>,
    findings: Vec<Finding>,
}

impl IdentityResolver {
    /// From names and IDs alone. [`IdentityResolver::resolve`] also knows the events, and so joins more.
    pub fn of<'a>(players: impl IntoIterator<Item = &'a Player>) -> Self {
        Self::resolve(&BTreeSet::from_iter(players.into_iter().map(Appearance::from)))
    }

    /// It makes no difference how often an appearance is given.
    pub fn resolve<'a>(appearances: impl IntoIterator<Item = &'a Appearance>) -> Self {
        let appearances = Vec::from_iter(appearances);
        let pairings = Pairing::all(&appearances);
        let mut resolver = Self { namesakes: pairings::namesakes(&pairings), ..Self::default() };
        let mut by_key = BTreeMap::<PlayerKey, Vec<Pairing>>::new();
        for &side in &pairings {
            by_key.entry(resolver.key(side.appearance)).or_default().push(side);
        }
        let (keys, sides): (Vec<_>, Vec<_>) = by_key.into_iter().unzip();
        let spellings = Vec::from_iter(
            keys.iter().zip(sides).map(|(key, sides)| resolver.spelling(key, sides)),
        );
        let linkage = Linkage::of(&spellings);
        for group in linkage.groups() {
            let named = || IdKind::Named(keys[group[0]].clone());
            let id = PlayerId(linkage.fide_id(group[0]).map_or_else(named, IdKind::Fide));
            resolver.ids.extend(group.iter().map(|&place| (keys[place].clone(), id.clone())));
        }
        appearances.iter().for_each(|appearance| resolver.offer_name(appearance));

        let mut findings = resolver.linkage_findings(&keys, &spellings, &linkage);
        findings.extend(pairings::double_bookings(&pairings).filter_map(|s| resolver.booking(s)));
        resolver.findings = findings.into_iter().collect();
        resolver
    }

    pub fn id(&self, player: &Player) -> PlayerId {
        self.identify(&player.into())
    }

    pub fn identify(&self, appearance: &Appearance) -> PlayerId {
        if let Some(side) = appearance.unidentified {
            return PlayerId(IdKind::Anonymous(side));
        }
        let key = self.key(appearance);
        let unknown =
            |key: PlayerKey| PlayerId(key.fide_id.map_or(IdKind::Named(key), IdKind::Fide));
        self.ids.get(&key).cloned().unwrap_or_else(|| unknown(key))
    }

    /// The tidiest spelling of the player's name, or `?` for someone not on this resolver.
    pub fn name(&self, id: &PlayerId) -> &str {
        self.names.get(id).map_or("?", String::as_str)
    }

    /// What was joined, what was kept apart and what looks wrong, in sorted order.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    fn key(&self, appearance: &Appearance) -> PlayerKey {
        let (platform, folded) =
            (appearance.platform, appearance.platform.name_key(&appearance.name));
        // Lichess gives a titled player's ID in some games only.
        let fide_id = appearance.fide_id.filter(|_| platform == Platform::Other);
        let namesake = appearance.rating.and_then(|own| {
            let ratings = self.namesakes.get(&name_hash(&folded, fide_id))?;
            ratings.iter().copied().min_by_key(|rating| rating.abs_diff(own))
        });
        PlayerKey { platform, folded, fide_id, namesake }
    }

    fn spelling<'a>(&self, key: &'a PlayerKey, pairings: Vec<Pairing<'a>>) -> Spelling<'a> {
        let written = BTreeSet::from_iter(pairings.iter().map(|side| &side.appearance.name));
        let tidiest = written.into_iter().max_by_key(|name| tidiness(name));
        Spelling {
            folded: &key.folded,
            fide_id: key.fide_id,
            is_shared: self.namesakes.contains_key(&pairings[0].player),
            name: tidiest.map(|name| Name::new(name)).unwrap_or_default(),
            pairings,
        }
    }

    fn offer_name(&mut self, appearance: &Appearance) {
        let offered = &appearance.name;
        let name = self.names.entry(self.identify(appearance)).or_insert_with(|| offered.clone());
        if name != offered && tidiness(offered) > tidiness(name) {
            name.clone_from(offered);
        }
    }

    fn linkage_findings(
        &self,
        keys: &[PlayerKey],
        spellings: &[Spelling],
        linkage: &Linkage,
    ) -> BTreeSet<Finding> {
        let name = |place: usize| self.name(&self.ids[&keys[place]]).to_owned();
        let mut findings = BTreeSet::new();
        for group in linkage.groups() {
            let (first, members) = (group[0], group.iter().map(|&place| &spellings[place]));
            let named = members.clone().filter(|member| !is_placeholder(member.folded));
            let written = named.map(|member| (member.folded, &member.pairings[0].appearance.name));
            let written = BTreeMap::from_iter(written);
            if written.len() > 1 {
                let spellings = written.into_values().cloned().collect();
                findings.insert(Finding::Joined { name: name(first), spellings });
            }
            if let Some(fide_id) = linkage.fide_id(first)
                && members.clone().any(|member| member.fide_id.is_none())
            {
                findings.insert(Finding::JoinedWithoutId { name: name(first), fide_id });
            }
            if let Some(ratings) = self.namesakes.get(&spellings[first].pairings[0].player) {
                findings.insert(Finding::Namesakes { name: name(first), ratings: ratings.clone() });
            }
        }
        for (&fide_id, people) in &linkage.shared_ids {
            let names = people.iter().map(|&place| name(place)).collect();
            findings.insert(Finding::SharedId { fide_id, names });
        }
        let suggested = linkage.possible_matches().into_iter().map(|pair| pair.map(name));
        findings.extend(suggested.map(|names| Finding::SuggestedMerge { names }));
        findings
    }

    /// The finding for sides of one name in one round, unless they are namesakes.
    fn booking(&self, sides: &[Pairing]) -> Option<Finding> {
        let first = sides[0].appearance;
        let id = self.identify(first);
        sides.iter().all(|side| self.identify(side.appearance) == id).then_some(
            Finding::TwoGamesInRound {
                name: self.name(&id).to_owned(),
                event: first.event.clone()?,
                round: first.round?,
            },
        )
    }
}
