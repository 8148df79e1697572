//! What the reader of a result should know: what was assumed or left out, and where figures are
//! rougher than they look.

use std::{collections::BTreeMap, fmt, mem};

use kempelen_games::{Exclusion, Finding, Pool, Speed};
use kempelen_model::Scale;

use crate::{
    provenance::Chosen,
    rating::Field,
    screen::PLAYERS_FOR_THRESHOLDS,
    text::{count, first_names},
};

const MOST_NAMES: usize = 5;

/// One sentence about a result. Notes sort by how much they matter, the gravest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Note {
    Chosen(Chosen),
    /// So many were flagged that the input is probably wrong, and their levels were withheld.
    ManyFlagged {
        flagged: usize,
        players: usize,
    },
    /// In a result for one player, like the next five.
    Dropped {
        games: usize,
    },
    Replaced {
        games: usize,
    },
    Corrected {
        games: usize,
    },
    Marked,
    Split {
        games: usize,
    },
    Withdrawn {
        games: usize,
    },
    IncompleteDownload {
        parts: usize,
    },
    /// Records that put the same moves under different names.
    Disputed {
        games: usize,
    },
    Identity(Finding),
    /// Stands for findings about identities where those would name someone.
    HiddenIdentities,
    RatingsFarApart {
        players: Vec<String>,
    },
    /// For a screen without an engine, of players whom one with an engine had flagged.
    FlaggedWithEngine {
        players: Vec<String>,
    },
    CalibratedWithoutEngine,
    UninformativeScale,
    /// Records that may be versions of one game.
    Rivals {
        games: usize,
    },
    Excluded {
        reason: Exclusion,
        games: usize,
    },
    Correspondence {
        games: usize,
    },
    Chess960 {
        games: usize,
    },
    Undated {
        games: usize,
    },
    Skipped {
        games: usize,
    },
    /// With its p-value as the user gave it.
    Triage {
        limit: String,
        /// Those who got the engine.
        players: Vec<String>,
    },
    FromMove(u32),
    Book {
        file: String,
    },
    AssumedPool {
        pool: Pool,
        games: usize,
    },
    AssumedSpeed {
        speed: Speed,
        games: usize,
    },
    RatingList {
        columns: Vec<String>,
        players: usize,
        rated: usize,
        juniors: usize,
    },
    /// On a user's own scale that has no thresholds of its own.
    RatingsAreNoEvidence {
        scale: String,
        is_a_site: bool,
    },
    BorrowedScale,
    /// For the games that a site's level rests on.
    Sampled,
    OwnScaleDiffers {
        scale: String,
        difference: Difference,
    },
    OwnScaleUnused {
        scale: String,
        pool: Pool,
    },
    Casual {
        games: usize,
    },
    JoinedWithoutId {
        players: Vec<String>,
    },
    MixedSpeeds {
        players: Vec<String>,
    },
    RatingsAfterTheGame,
    RoughIntervals(Difference),
    ConvertedScale {
        scale: String,
    },
    LittleData {
        scale: String,
        low: u16,
        high: u16,
        players: Vec<String>,
    },
    /// With the rating that is typical of it.
    Field {
        field: Field,
        scale: String,
        rating: u16,
    },
    EventField,
    NotRated {
        players: Vec<String>,
    },
    NoProgress,
    RoughCoaching,
    AssumedMeanRating,
    NoEngineFeatures,
    NoLegalMove {
        positions: usize,
    },
}

/// How a calibration's games or means differ from those of a run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Difference {
    Model,
    Engine { then: Option<String>, now: Option<String> },
    Scale { then: Scale, now: String },
    Speed { speed: Speed, scale: String },
}

/// Gathers notes in any order. Those that differ only in their games or players become one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes(BTreeMap<Note, (usize, Vec<String>)>);

impl Note {
    /// For a file about one player, in which nobody else may be named.
    pub(crate) fn without_others(&self) -> Note {
        match self {
            Note::Identity(finding) if finding.names().len() > 1 => Note::HiddenIdentities,
            note => note.clone(),
        }
    }

    /// Whether it tells of a change to the record, which a panel must see at once.
    pub(crate) fn is_correction(&self) -> bool {
        matches!(
            self,
            Note::Dropped { .. }
                | Note::Replaced { .. }
                | Note::Corrected { .. }
                | Note::Marked
                | Note::Split { .. }
                | Note::Withdrawn { .. }
        )
    }

    fn number(&mut self) -> Option<&mut usize> {
        match self {
            Note::IncompleteDownload { parts: number }
            | Note::NoLegalMove { positions: number }
            | Note::Dropped { games: number }
            | Note::Replaced { games: number }
            | Note::Corrected { games: number }
            | Note::Split { games: number }
            | Note::Withdrawn { games: number }
            | Note::Disputed { games: number }
            | Note::Rivals { games: number }
            | Note::Excluded { games: number, .. }
            | Note::Correspondence { games: number }
            | Note::Chess960 { games: number }
            | Note::Undated { games: number }
            | Note::Skipped { games: number }
            | Note::AssumedPool { games: number, .. }
            | Note::AssumedSpeed { games: number, .. }
            | Note::Casual { games: number } => Some(number),
            _ => None,
        }
    }

    fn players(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Note::RatingsFarApart { players }
            | Note::FlaggedWithEngine { players }
            | Note::JoinedWithoutId { players }
            | Note::MixedSpeeds { players }
            | Note::NotRated { players }
            | Note::Triage { players, .. }
            | Note::LittleData { players, .. } => Some(players),
            _ => None,
        }
    }
}

impl Notes {
    /// A note about no games is left out.
    pub fn add(&mut self, mut note: Note) {
        let (number, players) = (note.number().map(mem::take), note.players().map(mem::take));
        if number != Some(0) {
            let total = self.0.entry(note).or_default();
            total.0 += number.unwrap_or(0);
            total.1.extend(players.into_iter().flatten());
        }
    }

    pub fn sorted(self) -> Vec<Note> {
        let whole = |(mut note, (number, mut players)): (Note, (usize, Vec<String>))| {
            players.sort_unstable();
            if let Some(own) = note.number() {
                *own = number;
            }
            if let Some(own) = note.players() {
                *own = players;
            }
            note
        };
        self.0.into_iter().map(whole).collect()
    }
}

impl Extend<Note> for Notes {
    fn extend<I: IntoIterator<Item = Note>>(&mut self, notes: I) {
        notes.into_iter().for_each(|note| self.add(note));
    }
}

impl FromIterator<Note> for Notes {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Notes {
        let mut all = Notes::default();
        all.extend(notes);
        all
    }
}

impl fmt::Display for Note {
    #[rustfmt::skip]
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (some, names) = (|games: &usize| count(*games, "game"), |players| first_names(players, MOST_NAMES));
        match self {
            Note::Chosen(chosen) => f.write_str(Chosen::sentence(Some(*chosen))),
            Note::ManyFlagged { flagged, players } => write!(f, "{flagged} of {players} players stand out, so the input is probably wrong and they get no level. Check the speed, the pool and the ratings."),
            Note::Dropped { games } => write!(f, "Someone dropped {} of this player from the casebook. The rarity holds only if that had nothing to do with the play.", some(games)),
            Note::Replaced { games } => write!(f, "Someone replaced the record of {} of this player.", some(games)),
            Note::Corrected { games } => write!(f, "A file changed the moves, the result or the players of {} that this player has or had. Only the newest record counts.", some(games)),
            Note::Marked => f.write_str("Someone set this player's rating or junior mark by hand."),
            Note::Split { games } => write!(f, "Someone divided a record between this player and another, which moved {}. The rarity holds only if that had nothing to do with the play.", some(games)),
            Note::Withdrawn { games } => write!(f, "Someone took back the addition of {} of this player. The rarity holds only if that had nothing to do with the play.", some(games)),
            Note::IncompleteDownload { parts } => write!(f, "Games may be missing, as {} of a download did not arrive.", count(*parts, "part")),
            Note::Disputed { games } => write!(f, "Left out {}: another record has the same moves with the colours swapped or under other names. Remove the wrong one.", some(games)),
            Note::Identity(finding) => finding.fmt(f),
            Note::HiddenIdentities => f.write_str("Some names or IDs were joined, or are alike and were kept apart. A screen of all players under their names tells which."),
            Note::RatingsFarApart { players } => write!(f, "Rating tags lie over 400 apart, so check them: {}.", names(players)),
            Note::FlaggedWithEngine { players } if players.is_empty() => f.write_str("The casebook holds findings that were made with an engine. A screen without one sees far less."),
            Note::FlaggedWithEngine { players } => write!(f, "The casebook holds findings that were made with an engine, which sees far more. They flag {}.", names(players)),
            Note::CalibratedWithoutEngine => f.write_str("The calibration was made without an engine, so this screen used none."),
            Note::UninformativeScale => f.write_str("The moves tell next to nothing about these ratings: check the tags, and that the ratings are on one scale."),
            Note::Rivals { games } => write!(f, "Kept both records of {} that may have two versions.", some(games)),
            Note::Excluded { reason, games } => write!(f, "Left out {} where {reason}.", some(games)),
            Note::Correspondence { games } => write!(f, "Left out {} for players who also have live games.", count(*games, "correspondence game")),
            Note::Chess960 { games } => write!(f, "Left out {}: the model is not calibrated for Chess960.", some(games)),
            Note::Undated { games } => write!(f, "Left out {} without a date.", some(games)),
            Note::Skipped { games } => write!(f, "Skipped {}; `kempelen games` tells why.", some(games)),
            Note::Triage { limit, players } if players.is_empty() => write!(f, "The engine looked at nobody, as no p-value without it was under {limit}."),
            Note::Triage { limit, players } => write!(f, "The engine looked only at open cases, strong results, a tenth by lot, and p-values under {limit} without it: {}.", names(players)),
            Note::FromMove(number) => write!(f, "Moves before move {number} count for nothing."),
            Note::Book { file } => write!(f, "Positions in {file} count for nothing."),
            Note::AssumedPool { pool, games } => write!(f, "Assumed the pool {pool} for {} whose tags do not say; --pool sets it.", some(games)),
            Note::AssumedSpeed { speed, games } => write!(f, "Assumed the speed {speed} for {} whose tags do not say; --speed sets it.", some(games)),
            Note::RatingList { columns, players, rated, juniors } => write!(f, "A rating list gives ratings for {rated} of {players} players, and marks {juniors} as juniors. It was read with {}; --ratings-column names others.", columns.join(", ")),
            Note::RatingsAreNoEvidence { scale, is_a_site: false } => write!(f, "In a screen, ratings on the scale {scale} are no evidence, so everyone may be of any strength."),
            Note::RatingsAreNoEvidence { scale, .. } => write!(f, "The scale {scale} has no thresholds for this screen, so it borrows Lichess's, and its ratings are no evidence; `kempelen calibrate` measures them from {PLAYERS_FOR_THRESHOLDS} rated players with seven games."),
            Note::BorrowedScale => f.write_str("This site borrows the scale and the thresholds of Lichess, and its ratings are no evidence; `kempelen calibrate` fits its own."),
            Note::Sampled => f.write_str("These are some of the account's games. Each was chosen before its moves were read, so the rarity holds."),
            Note::OwnScaleDiffers { scale, difference } => write!(f, "The scale {scale} may be off: it was fitted {difference}."),
            Note::OwnScaleUnused { scale, pool } => write!(f, "The scale {scale} is for games of the pool {pool}, so others keep their own; --pool sets it."),
            Note::Casual { games } => write!(f, "Counted {}, where some players allow themselves help or take less care.", count(*games, "casual game")),
            Note::JoinedWithoutId { players } => write!(f, "Games without a FIDE ID were joined by name to those with one: {}.", names(players)),
            Note::MixedSpeeds { players } => write!(f, "Games of several speeds were taken as played at one strength: {}.", names(players)),
            Note::RatingsAfterTheGame => f.write_str("Chess.com's rating tags are those after the game."),
            Note::RoughIntervals(difference) => write!(f, "Rating intervals may be off: they were measured {difference}."),
            Note::ConvertedScale { scale } => write!(f, "The scale {scale} was not measured; FIDE's formula converts the earlier one."),
            Note::LittleData { scale, low, high, players } => write!(f, "The scale {scale} rests on little data under {low} and over {high}, where estimates lean to the middle: {}.", names(players)),
            Note::EventField => f.write_str("Estimates lean towards the ratings in other people's games of the same events."),
            Note::NotRated { players } => write!(f, "Games without a result or from a set-up position have no part in a rating: {}.", names(players)),
            Note::Field { field, scale, rating } => write!(f, "Estimates lean towards {rating}, which is typical of the field \"{field}\" on the scale {scale}."),
            Note::NoProgress => f.write_str("Progress is left out, as it takes five dated games before that day and five from it on."),
            Note::RoughCoaching => f.write_str("The usual counts were checked with the built-in model and Stockfish 17.1, on Lichess rapid and FIDE classical games. They may be rougher here, so a claim needs more."),
            Note::AssumedMeanRating => f.write_str("Assumed the pool's mean rating for players without a rating tag."),
            Note::NoEngineFeatures => f.write_str("Without an engine, blunders, mistakes and mates are left empty."),
            Note::NoLegalMove { positions } => write!(f, "There is no legal move in {}.", count(*positions, "position")),
        }
    }
}

/// The end of a sentence about how something was measured.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Difference::Model => f.write_str("with other model weights than these"),
            Difference::Engine { then, now } => {
                let [then, now] = [then, now].map(|name| name.as_deref().unwrap_or("no engine"));
                write!(f, "with {then}, not with {now}")
            }
            Difference::Scale { then, now } => write!(f, "on players of {then}, not of {now}"),
            Difference::Speed { speed, scale } => {
                write!(f, "on few or no {speed} games of {scale}")
            }
        }
    }
}
