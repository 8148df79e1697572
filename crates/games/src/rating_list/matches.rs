//! Gives each player the one row that is theirs.

use std::{
    collections::{BTreeSet, HashMap},
    io::Read,
};

use shakmaty::Color;

use super::{
    RatingList,
    column::{Column, ListOptions},
    error::ListError,
    file,
    names::{Fit, NameAndId, NameIndex, are_strangers, are_two_people},
    row::ListRow,
};
use crate::Game;

/// A longer list is a federation's and not an event's, so part of a name fits strangers too.
const MOST_ENTRANTS: usize = 10_000;

/// How a list's names met some players, and what it says of each.
///
/// ```
/// use kempelen_games::{ListOptions, Matches, Reader, NameAndId};
///
/// let players = [vec![NameAndId { name: "Alder, Ann".into(), fide_id: None }]];
/// let csv = "Name;DWZ;FIDE-Elo\nAlder, Ann;1850;1910\nCedar, Cy;1400;";
/// let mut matches = Matches::read(csv.as_bytes(), &ListOptions::default(), &players)?;
/// let mut game = Reader::from_text(r#"[White "Alder, Ann"] 1. e4 *"#).games().next().unwrap()?;
/// matches.apply(&mut game);
/// assert_eq!(game.players.white.rating, Some(1910));
/// assert_eq!(matches.columns[2].to_string(), "\"FIDE-Elo\" as the FIDE rating");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// The columns that were taken.
    pub columns: Vec<Column>,
    /// How many rows the list has.
    pub rows: usize,
    /// How many players were found in the list.
    pub matched: usize,
    /// How many of them got a rating from it, in the games that it was applied to.
    pub rated: usize,
    /// How many it marks as juniors, in those games.
    pub juniors: usize,
    /// Listed names that fit no player. It is empty for a list of over 10,000 rows.
    pub unmatched: Vec<String>,
    /// Listed names that were not used, as they fit two players or share one with another row.
    pub ambiguous: Vec<String>,
    /// A listed name and a player's, where only part of the name or an ID joins the two.
    pub loose: Vec<(String, String)>,
    /// A listed name and another person's that have one FIDE ID, which therefore was not used.
    pub conflicting: Vec<(String, String)>,
    /// Players whom the list lacks.
    pub unlisted: Vec<String>,
    found: Vec<MatchedRow>,
    by_spelling: HashMap<NameAndId, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct MatchedRow {
    row: ListRow,
    rated: bool,
    junior: bool,
}

impl Matches {
    /// Reads a list and matches it in one pass, keeping only the rows of these players.
    /// A player is given as all their spellings, the best one first.
    pub fn read(
        mut bytes: impl Read + Send,
        options: &ListOptions,
        players: &[Vec<NameAndId>],
    ) -> Result<Matches, ListError> {
        let mut matcher = Matcher::new(players);
        let columns = file::read(&mut bytes, options, &mut |row| matcher.offer(&row))?;
        matcher.finish(columns)
    }

    /// The rows that were matched, as a list of their own.
    pub fn to_list(&self) -> RatingList {
        let rows = self.found.iter().map(|found| found.row.clone()).collect();
        RatingList { rows, columns: self.columns.clone() }
    }

    /// As [`apply`](Self::apply), without counting.
    pub fn give(&self, game: &mut Game) {
        for side in Color::ALL {
            if let Some(&index) = self.by_spelling.get(&NameAndId::from(&game.players[side])) {
                self.found[index].row.facts.give(game, side);
            }
        }
    }

    /// Gives the listed players of one game their ratings and marks.
    pub fn apply(&mut self, game: &mut Game) {
        for side in Color::ALL {
            if let Some(&index) = self.by_spelling.get(&NameAndId::from(&game.players[side])) {
                let found = &mut self.found[index];
                let (rated, junior) = (found.row.facts.give(game, side), game.players[side].junior);
                self.rated += usize::from(rated && !found.rated);
                self.juniors += usize::from(junior && !found.junior);
                (found.rated, found.junior) = (found.rated || rated, found.junior || junior);
            }
        }
    }
}

pub(super) struct Matcher<'a> {
    players: &'a [Vec<NameAndId>],
    names: NameIndex,
    by_fide_id: HashMap<u64, BTreeSet<usize>>,
    /// For each player, the rows that fit best so far.
    best: Vec<Option<(Fit, Vec<ListRow>)>>,
    matches: Matches,
}

impl<'a> Matcher<'a> {
    pub fn new(players: &'a [Vec<NameAndId>]) -> Self {
        let mut by_fide_id = HashMap::<_, BTreeSet<_>>::new();
        for (player, spellings) in players.iter().enumerate() {
            for id in spellings.iter().filter_map(|spelling| spelling.fide_id) {
                by_fide_id.entry(id).or_default().insert(player);
            }
        }
        let (names, best) = (NameIndex::of(players), vec![None; players.len()]);
        Self { players, names, by_fide_id, best, matches: Matches::default() }
    }

    pub fn offer(&mut self, row: &ListRow) {
        self.matches.rows += 1;
        let mut fits = self.fits(row);
        let best = fits.first().map(|&(fit, _)| fit);
        fits.retain(|&(fit, _)| Some(fit) == best);
        let unused = match Vec::from_iter(fits)[..] {
            [] => vec![row.label()],
            [(fit, player)] => match &mut self.best[player] {
                Some((best, _)) if *best < fit => vec![row.label()],
                Some((best, rows)) if *best == fit => return rows.push(row.clone()),
                slot => {
                    let beaten = slot.replace((fit, vec![row.clone()]));
                    beaten.iter().flat_map(|(_, rows)| rows).map(ListRow::label).collect()
                }
            },
            _ => return self.matches.ambiguous.push(row.label()),
        };
        if !self.is_long() {
            self.matches.unmatched.extend(unused);
        }
    }

    fn fits(&mut self, row: &ListRow) -> BTreeSet<(Fit, usize)> {
        let mut fits = BTreeSet::new();
        for &player in row.fide_id.and_then(|id| self.by_fide_id.get(&id)).into_iter().flatten() {
            let spellings = &self.players[player];
            let is_other =
                |name: &String| spellings.iter().all(|it| are_two_people(name, &it.name));
            if !row.names.is_empty() && row.names.iter().all(is_other) {
                self.matches.conflicting.push((row.label(), spellings[0].name.clone()));
            } else {
                fits.insert((Fit::FideId, player));
            }
        }
        // With another ID, it is a namesake.
        let has_id = |player: usize| self.players[player].iter().any(|it| it.fide_id.is_some());
        let by_name = row.names.iter().flat_map(|name| self.names.fits(name));
        fits.extend(by_name.filter(|&(_, player)| row.fide_id.is_none() || !has_id(player)));
        fits
    }

    fn is_long(&self) -> bool {
        self.matches.rows > MOST_ENTRANTS
    }

    pub fn finish(self, columns: Vec<Column>) -> Result<Matches, ListError> {
        let (is_long, mut matches) = (self.is_long(), Matches { columns, ..self.matches });
        if is_long {
            matches.unmatched.clear();
        }
        for (spellings, best) in self.players.iter().zip(self.best) {
            let Some(NameAndId { name, .. }) = spellings.first() else { continue };
            let Some((fit, rows)) = best.filter(|(fit, _)| !is_long || *fit != Fit::Part) else {
                matches.unlisted.push(name.clone());
                continue;
            };
            let row = &rows[0];
            if rows.iter().any(|other| other.facts != row.facts) {
                matches.ambiguous.extend(rows.iter().map(ListRow::label));
                continue;
            }
            let has_other_name =
                || !row.names.is_empty() && row.names.iter().all(|it| are_strangers(it, name));
            if fit == Fit::Part || fit == Fit::FideId && has_other_name() {
                matches.loose.push((row.label(), name.clone()));
            }
            matches.by_spelling.extend(spellings.iter().map(|it| (it.clone(), matches.matched)));
            row.check()?;
            matches.found.push(MatchedRow { row: row.clone(), rated: false, junior: false });
            matches.matched += 1;
        }
        Ok(matches)
    }
}
