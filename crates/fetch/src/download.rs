//! One fetch in progress: which games to keep, and what is still worth asking for.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::Path,
};

use rangemap::RangeSet;

use crate::{
    FetchError, Fetched, Filter, Missing, Notice, Source, Tournament,
    copies::{self, Copies},
    coverage::DownloadedSpans,
    key::{self, GameKey},
    pgn::GameText,
    source::SourceKind,
    store::{DownloadFile, Extent},
    time::{ALWAYS, Span},
};

/// Each may have taken a time-out, so after this many the rest is left for the next fetch.
const MAX_CUTS: usize = 3;

pub(crate) struct Download<'a> {
    pub source: &'a Source,
    pub filter: &'a Filter,
    pub progress: &'a dyn Fn(Notice),
    store: DownloadFile,
    coverage: DownloadedSpans,
    /// The ids of the games in the file, and of those spooled for it.
    known: HashSet<u64>,
    /// The latest games that the filter admits. Only new ones have an extent.
    selected: BTreeMap<GameKey, Option<Extent>>,
    copies: Copies,
    /// By id, the games that take the place of those in the file.
    corrected: HashMap<u64, (GameKey, Extent)>,
    /// The seconds in which a wanted game began that will not be in the file.
    incomplete: RangeSet<i64>,
    received: usize,
    left_out: usize,
    pub missing: Vec<Missing>,
    pub tournaments: Vec<Tournament>,
    /// Why the first part failed.
    first_failure: Option<FetchError>,
    /// Once this is set, no further part is asked for.
    given_up: Option<String>,
    cuts: usize,
}

impl<'a> Download<'a> {
    pub fn new(
        source: &'a Source,
        filter: &'a Filter,
        file: &Path,
        progress: &'a dyn Fn(Notice),
    ) -> Result<Self, FetchError> {
        let (mut known, mut selected) = (HashSet::new(), BTreeMap::new());
        let mut copies = Copies::default();
        let store = DownloadFile::open(file, |key, text| {
            if source.is_broadcast() {
                copies.note_stored(key.id, text);
            }
            let counts = |game| source.played(&game) && filter.admits(&game);
            let is_first_copy = known.insert(key.id);
            if is_first_copy && filter.max.is_some() && text.finished_game().is_some_and(counts) {
                selected.insert(key, None);
            }
        })?;
        let (coverage, incomplete) = (store.coverage.clone(), RangeSet::new());
        let (received, left_out) = (0, 0);
        let mut download = Self {
            source,
            filter,
            progress,
            store,
            coverage,
            known,
            selected,
            copies,
            corrected: HashMap::new(),
            incomplete,
            received,
            left_out,
            missing: Vec::new(),
            tournaments: Vec::new(),
            first_failure: None,
            given_up: None,
            cuts: 0,
        };
        download.trim();
        Ok(download)
    }

    /// When a game must have begun to matter. With a maximum, this narrows as games arrive.
    pub fn wanted(&self) -> Span {
        let span = self.filter.span();
        if self.filter.max != Some(self.selected.len()) {
            return span;
        }
        let oldest = self.selected.keys().next().map_or(ALWAYS.end, |key| key.start);
        oldest.max(span.start)..span.end
    }

    /// The wanted parts of `span`, oldest first, that earlier fetches have not covered.
    pub fn gaps(&self, span: Span, ended_by: i64) -> Vec<Span> {
        self.coverage.gaps(self.source, self.filter.speeds(), self.wanted_of(span), ended_by)
    }

    /// Notes that every wanted game has been seen which began in `span` and ended by then.
    pub fn mark_complete(&mut self, span: Span, ended_by: i64) {
        let span = self.wanted_of(span);
        if !span.is_empty() {
            for part in self.incomplete.gaps(&span) {
                self.coverage.add(self.source, self.filter.speeds(), part, ended_by);
            }
        }
    }

    pub fn add(&mut self, text: &GameText) -> Result<(), FetchError> {
        let (key, finished) = (GameKey::of(text), text.finished_game());
        if self.copies.note_sent(key.id, text) && finished.is_some() {
            let extent = self.spool(text)?;
            self.corrected.insert(key.id, (key, extent));
        }
        match finished {
            Some(game) if self.filter.admits(&game) => {
                let is_new = self.known.insert(key.id);
                if is_new {
                    self.copies.note_added(text);
                }
                let extent = is_new.then(|| self.spool(text)).transpose()?;
                self.selected.entry(key).or_insert(extent);
                self.trim();
            }
            Some(_) => {}
            None if text.game().is_some_and(|game| !self.filter.admits(&game)) => {}
            None => {
                self.left_out += 1;
                let start = key::start(text).filter(|_| text.is_in_progress());
                self.incomplete.extend(start.map(|start| start..start + 1));
            }
        }
        self.received += 1;
        (self.progress)(Notice::Games(self.received));
        Ok(())
    }

    /// Asks for a part, such as a month, whose failure must not cost the others.
    pub fn try_part<T>(
        &mut self,
        part: String,
        request: impl FnOnce(&mut Self) -> Result<T, FetchError>,
    ) -> Result<Option<T>, FetchError> {
        let cause = match self.given_up.clone().map_or_else(|| Ok(request(self)), Err) {
            Ok(Ok(answer)) => return Ok(Some(answer)),
            Ok(Err(error)) => {
                let Some(cause) = error.transient_cause() else { return Err(error) };
                self.cuts += usize::from(matches!(error, FetchError::CutShort { .. }));
                let is_local =
                    matches!(error, FetchError::Unexpected { .. } | FetchError::CutShort { .. });
                self.given_up = (!is_local || self.cuts == MAX_CUTS).then(|| cause.clone());
                self.first_failure.get_or_insert(error);
                cause
            }
            Err(cause) => cause,
        };
        self.missing.push(Missing { part, cause, will_retry: true });
        Ok(None)
    }

    /// Whether the file has the game that the site knows by this ID.
    pub fn has(&self, id_on_site: &str) -> bool {
        self.known.contains(&key::hash(id_on_site))
    }

    pub fn leave_out(&mut self) {
        self.left_out += 1;
    }

    /// Whether the site has sent no game, and the file has none.
    pub fn is_empty(&self) -> bool {
        self.received + self.store.games() == 0
    }

    pub fn finish(mut self) -> Result<Fetched, FetchError> {
        if let Some(error) = self.first_failure.take().filter(|_| self.is_empty()) {
            return Err(error);
        }
        // A game that was not sent is gone only if the whole round was sent, and kept.
        let has_whole_rounds = self.source.kind != SourceKind::BroadcastGame
            && self.filter.max.is_none()
            && self.first_failure.is_none();
        let renumbered = HashSet::from_iter(self.copies.renumbered().filter(|_| has_whole_rounds));
        let outdated: HashSet<u64> = &renumbered | &self.corrected.keys().copied().collect();
        let new = self.selected.into_iter().filter_map(|(key, extent)| Some((key, extent?)));
        let mut spooled = Vec::from_iter(new.chain(self.corrected.into_values()));
        spooled.sort_by_key(|&(key, _)| key);
        self.store.remove(&outdated);
        let fetched = Fetched {
            new: spooled.len().saturating_sub(outdated.len()),
            updated: outdated.len(),
            total: self.store.games() + spooled.len(),
            left_out: self.left_out,
            missing: self.missing,
            tournaments: self.tournaments,
        };
        self.store.save(&spooled, &self.coverage)?;
        Ok(fetched)
    }

    fn spool(&mut self, game: &GameText) -> Result<Extent, FetchError> {
        match self.source.is_broadcast() {
            true => self.store.spool(&copies::with_checksum(game)),
            false => self.store.spool(&game.text),
        }
    }

    fn wanted_of(&self, span: Span) -> Span {
        let wanted = self.wanted();
        wanted.start.max(span.start)..wanted.end.min(span.end)
    }

    fn trim(&mut self) {
        while self.filter.max.is_some_and(|max| self.selected.len() > max) {
            // It may share its second with a game that stays.
            if let Some((GameKey { start, .. }, Some(_))) = self.selected.pop_first() {
                self.incomplete.insert(start..start + 1);
            }
        }
    }
}
