use std::{collections::BTreeMap, io::Write};

use kempelen_engine::EngineError;
use shakmaty::Color;

use super::{builder::PageBuilder, document::Page};
use crate::{
    analysis::GameAnalyser,
    analyst::Analyst,
    coach::Coaching,
    error::{Error, Result},
    progress::Uncounted,
    rating::PlayerRating,
    report::{Format, PerMove, Tabular},
    results::Results,
    screen::Screening,
    store::Store,
};

/// How much of a page is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Without key moves and evaluations, so that it waits for no search.
    Outline,
    Full,
}

/// A result that can be shown as a page.
pub trait ToPage {
    /// Takes the analyst and the store that gave the result. A screen needs its histories, which
    /// [`Options::page`](crate::Options::page) asks for.
    fn to_page(&self, analyst: &Analyst, store: &Store) -> Result<Page>;

    /// For [`Documents::moves`](crate::report::Documents::moves).
    fn write_moves(&self, _: &mut dyn Write) -> Result<()> {
        Err(Error::Usage("only a screen has a row for each move".into()))
    }
}

impl ToPage for Results<Screening> {
    fn to_page(&self, analyst: &Analyst, store: &Store) -> Result<Page> {
        page(
            self,
            (analyst, store, Detail::Full),
            |player| (&player.name, &player.sides),
            |builder| builder.screening(&self.players),
        )
    }

    fn write_moves(&self, out: &mut dyn Write) -> Result<()> {
        PerMove(&self.players).write(out, Format::Csv)
    }
}

impl ToPage for Results<PlayerRating> {
    fn to_page(&self, analyst: &Analyst, store: &Store) -> Result<Page> {
        page(
            self,
            (analyst, store, Detail::Full),
            |player| (&player.name, &player.sides),
            |builder| builder.ratings(&self.players),
        )
    }
}

impl ToPage for Results<Coaching> {
    fn to_page(&self, analyst: &Analyst, store: &Store) -> Result<Page> {
        page(
            self,
            (analyst, store, Detail::Full),
            |player| (&player.name, &player.sides),
            |builder| builder.coaching(&self.players),
        )
    }
}

/// A player's name, and their sides by the games' indices.
type NameAndSides<'a> = (&'a String, &'a Vec<(usize, Color)>);

pub(super) fn page<P: Sync>(
    results: &Results<P>,
    (analyst, store, detail): (&Analyst, &Store, Detail),
    about: fn(&P) -> NameAndSides,
    make: impl FnOnce(&PageBuilder) -> Result<Page, EngineError> + Send,
) -> Result<Page> {
    let (Results { players, notes, provenance, view }, mut subjects) =
        (results, BTreeMap::<_, Vec<_>>::new());
    for &(index, side) in players.iter().flat_map(|player| about(player).1) {
        subjects.entry(index).or_default().push(side);
    }
    analyst.run(|| {
        let mut games = store.load_games(view, &Vec::from_iter(subjects.keys().copied()))?;
        for (game, sides) in games.iter_mut().zip(subjects.values()) {
            match (&view.aliases, &players[..]) {
                (Some(aliases), _) => aliases.conceal(game, |side| sides.contains(&side)),
                // Under one spelling, the games give the same player again by themselves.
                (None, [player]) => {
                    game.players[sides[0]].name.clone_from(about(player).0);
                    game.strip(sides[0]);
                }
                _ => {}
            }
        }
        let (whole, analyses) = (analyst.whole_analyser(), store.analyses());
        let analyser = GameAnalyser {
            engine: whole.engine.filter(|_| provenance.engine.is_some() && detail == Detail::Full),
            cache: analyses.as_cache(),
            progress: &Uncounted(whole.progress),
            ..whole
        };
        let games = games.into_iter().map(|game| (game.index, game)).collect();
        let ratings = analyst.calibration().ratings();
        let page = make(&PageBuilder { analyser, ratings, games, notes, provenance })?;
        analyses.flush().map(|()| page)
    })
}
