//! The page of an event's screen in parts, for a program that shows one at a time.

use super::{
    Page, PageBuilder, PlayerView,
    block::Block,
    colours,
    document::NO_ENGINE,
    results::{Detail, page},
    screen::{GUIDE, field},
};
use crate::{
    analysis::GameAnalyser,
    analyst::Analyst,
    error::Result,
    event::{Crosstable, Participant, WatchList},
    provenance::Provenance,
    results::Results,
    screen::Screening,
    store::Store,
};

impl WatchList {
    /// The whole field, with no player's own part. Its keys are those of the crosstable.
    pub fn field_page(&self, analyst: &Analyst, table: &Crosstable) -> Page {
        let Results { players, notes, provenance, .. } = &self.screen;
        let games = table.games.iter().map(|game| (game.index, game.clone())).collect();
        let ratings = analyst.calibration().ratings();
        let builder =
            PageBuilder { analyser: analyst.analyser(), ratings, games, notes, provenance };
        let views = Vec::from_iter(players.iter().map(|player| PlayerView {
            name: player.name.clone(),
            games: colours(&player.sides),
            ..PlayerView::default()
        }));
        let key =
            |player: &Screening| Some(table.players[table.place(player.sides[0])?].key.clone());
        Page {
            title: "Players",
            caution: provenance.engine.is_none().then_some(NO_ENGINE),
            overview: Some(field(players)),
            keys: players.iter().map(|player| key(player).unwrap_or_default()).collect(),
            search: views.iter().map(|view| builder.search_text(view)).collect(),
            players: views,
            guide: vec![Block::terms(GUIDE)],
            record: builder.record("screen", &Vec::from_iter(&table.games), None),
            ..Page::default()
        }
    }

    /// `None` for a player who was not screened.
    pub fn player_page(
        &self,
        participant: &Participant,
        (analyst, store): (&Analyst, &Store),
        detail: Detail,
    ) -> Result<Option<Page>> {
        let Results { provenance, view, .. } = &self.screen;
        let Some(mut player) = self.screening(participant).cloned() else { return Ok(None) };
        player.key_moves.retain(|_| detail == Detail::Full);
        // The notes are about the whole field, and may name others.
        let (provenance, view) = (provenance.clone(), view.clone());
        let own = Results { players: vec![player], notes: Vec::new(), provenance, view };
        let page = page(
            &own,
            (analyst, store, detail),
            |player| (&player.name, &player.sides),
            |builder| builder.screening(&own.players),
        )?;
        Ok(Some(Page { title: "Fair-play screen", keys: vec![participant.key.clone()], ..page }))
    }
}

impl Page {
    /// One game, and nothing about its players.
    pub fn of_game(game: &crate::Game, analyst: &Analyst, detail: Detail) -> Result<Page> {
        let whole = analyst.analyser();
        let builder = PageBuilder {
            analyser: GameAnalyser {
                engine: whole.engine.filter(|_| detail == Detail::Full),
                ..whole
            },
            ratings: analyst.calibration().ratings(),
            games: [(game.index, game.clone())].into(),
            notes: &[],
            provenance: &Provenance::default(),
        };
        let games = builder.views([(game.index, Vec::new())].into())?;
        Ok(Page { title: "Game", games, originals: builder.games, ..Page::default() })
    }
}
