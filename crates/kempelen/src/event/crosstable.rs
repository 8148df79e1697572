use std::collections::{BTreeSet, HashMap, HashSet};

use kempelen_games::{Date, Finding, Game, fold_name, search_terms};
use serde::Serialize;
use shakmaty::Color;

use super::performance::Performance;
use crate::{
    case::Case,
    error::Result,
    note::Note,
    players::{PlayerGames, keys},
    store::{Entry, Scope, Store},
};

/// An event is under way if it has a game within so many days of the casebook's latest.
const CURRENT_DAYS: u32 = 31;

/// Who played whom, as a casebook has it now. It needs no analysis.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Crosstable {
    /// In the order of their numbers.
    pub games: Vec<Game>,
    /// The named ones, in the order of their names.
    pub players: Vec<Participant>,
    /// What an undo would take back.
    pub latest_entries: Vec<Entry>,
    pub log: Vec<Entry>,
    pub cases: Vec<Case>,
    /// Places of players who may be one person.
    pub(super) alike: Vec<[usize; 2]>,
    /// Numbers of games that have the same moves under other names.
    pub(super) disputes: Vec<[usize; 2]>,
    /// Other findings about who is who.
    pub(super) findings: Vec<Finding>,
    places: HashMap<(usize, Color), usize>,
}

/// One player in one pool.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Participant {
    /// For a page's address. It rests on the name, so it outlasts further rounds.
    pub key: String,
    pub name: String,
    /// What a correction calls them by: the name, unless someone else has it too.
    pub handle: String,
    /// Other ways to type the name, for a search.
    pub search: String,
    pub fide_id: Option<u64>,
    /// In the latest game that has one.
    pub rating: Option<u16>,
    pub junior: bool,
    pub games: usize,
    pub performance: Performance,
    /// With the games' numbers, the earliest first.
    #[serde(skip)]
    pub sides: Vec<(usize, Color)>,
}

impl Crosstable {
    pub(super) fn read(store: &Store) -> Result<Crosstable> {
        let loaded = store.load_all()?;
        let mut players = loaded.players();
        players.retain(|player| !player.is_anonymous());
        players.sort_by_cached_key(|player| (fold_name(&player.name), player.sides[0].0.index));
        let (players, mut places) = (participants(&players), HashMap::new());
        for (place, player) in players.iter().enumerate() {
            places.extend(player.sides.iter().map(|&side| (side, place)));
        }
        let mut table = Crosstable {
            games: loaded.games().to_vec(),
            latest_entries: store.latest()?,
            log: store.log()?,
            cases: store.cases()?,
            disputes: store.disputes()?,
            players,
            places,
            ..Crosstable::default()
        };
        let place = |name: &String| table.players.iter().position(|player| player.name == *name);
        for note in &loaded.notes {
            match note {
                Note::Identity(Finding::SuggestedMerge { names: [one, other] }) => {
                    table.alike.extend(place(one).zip(place(other)).map(<[usize; 2]>::from));
                }
                Note::Identity(finding) => table.findings.push(finding.clone()),
                _ => {}
            }
        }
        Ok(table)
    }

    pub fn game(&self, number: usize) -> Option<&Game> {
        self.games.binary_search_by_key(&number, |game| game.index).ok().map(|at| &self.games[at])
    }

    pub fn player(&self, key: &str) -> Option<&Participant> {
        self.players.iter().find(|player| player.key == key)
    }

    /// The place among the players of whoever had one side of the game of this number.
    pub fn place(&self, side: (usize, Color)) -> Option<usize> {
        self.places.get(&side).copied()
    }

    /// Whether it has every game of an earlier table, and each as it was.
    pub fn extends(&self, earlier: &Crosstable) -> bool {
        let is_kept =
            |old: &Game| self.game(old.index).is_some_and(|new| new.to_pgn() == old.to_pgn());
        earlier.games.iter().all(is_kept)
    }

    /// The games of the events that are under way, since a casebook may also hold past ones.
    pub(super) fn current(&self) -> impl Iterator<Item = &Game> + Clone {
        let day = |game: &Game| {
            let Date { year, month, day } = game.date?;
            Some(u32::from(year) * 365 + u32::from(month?) * 30 + u32::from(day.unwrap_or(31)))
        };
        let latest = self.games.iter().filter_map(day).max().unwrap_or(0);
        let is_recent = |game: &&Game| day(game).is_none_or(|day| day + CURRENT_DAYS >= latest);
        let events =
            HashSet::<_>::from_iter(self.games.iter().filter(is_recent).map(Game::event_key));
        self.games.iter().filter(move |game| events.contains(&game.event_key()))
    }

    /// The numbers of the latest round's games or, without rounds, of the latest day's.
    pub(super) fn latest(&self) -> BTreeSet<usize> {
        let when = |game: &Game| (game.round(), game.date.filter(|_| game.round().is_none()));
        let latest = self.current().map(when).max();
        self.current().filter(|game| Some(when(game)) == latest).map(|game| game.index).collect()
    }
}

impl Participant {
    /// For a job on this player alone.
    pub fn scope(&self) -> Scope {
        Scope { side: self.sides.last().copied(), ..Scope::default() }
    }
}

fn participants(players: &[PlayerGames]) -> Vec<Participant> {
    let sides = Vec::from_iter(players.iter().map(PlayerGames::indices));
    let keys = keys(players.iter().zip(&sides).map(|(player, sides)| (&*player.name, &sides[..])));
    let mut bearers = HashMap::<_, usize>::new();
    players.iter().for_each(|player| *bearers.entry(fold_name(&player.name)).or_default() += 1);
    let participant = |((player, sides), key): ((&PlayerGames, Vec<_>), String)| {
        let (tags, name) = (Vec::from_iter(player.tags()), player.name.clone());
        Participant {
            key,
            handle: match player.fide_id {
                _ if bearers[&fold_name(&name)] == 1 => name.clone(),
                Some(id) => id.to_string(),
                None => format!("{}:{name}", tags[0].platform.name()),
            },
            search: search_terms(&name).join(" "),
            name,
            fide_id: player.fide_id,
            rating: tags.iter().rev().find_map(|tags| tags.rating),
            junior: tags.iter().any(|tags| tags.junior),
            games: sides.len(),
            performance: Performance::of(player.sides.iter().copied()),
            sides,
        }
    };
    players.iter().zip(sides).zip(keys).map(participant).collect()
}
