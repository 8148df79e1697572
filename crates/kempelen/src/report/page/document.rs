use std::collections::{BTreeMap, BTreeSet};

use kempelen_engine::EngineError;
use kempelen_games::{Game, search_terms};
use serde::Serialize;
use shakmaty::Color;

use super::{
    block::Block,
    builder::PageBuilder,
    game::{GameView, occasion},
    moment::MomentView,
    record::RunRecord,
};
use crate::{players::keys, screen::Level};

const FRAME: &str = include_str!("../../../assets/page.html");
/// The style sheet of a page.
pub const STYLE: &str = include_str!("../../../assets/page.css");
/// The script that draws a [`Page`] from its JSON, for a program that serves pages itself.
pub const VIEWS: &str = concat!(
    include_str!("../../../assets/dom.js"),
    include_str!("../../../assets/place.js"),
    include_str!("../../../assets/plot.js"),
    include_str!("../../../assets/table.js"),
    include_str!("../../../assets/board.js"),
    include_str!("../../../assets/drill.js"),
    include_str!("../../../assets/blocks.js"),
    include_str!("../../../assets/game.js"),
    include_str!("../../../assets/pages.js"),
);
const START: &str = include_str!("../../../assets/report.js");

pub(super) const NO_ENGINE: &str = "No chess engine took part, so these results are of the weaker kind: they \
    miss more help, and estimate ratings less well.";

/// A result with its games. One for a single player is a case file, and tells of nobody else.
#[derive(Default, Serialize)]
pub struct Page {
    pub(super) title: &'static str,
    /// The events.
    pub(super) subtitle: String,
    /// For the top of every view.
    pub(super) caution: Option<&'static str>,
    /// `None` in a file for one player.
    pub(super) overview: Option<Vec<Block>>,
    pub(super) players: Vec<PlayerView>,
    /// For each player, what stands for them in an address.
    pub(super) keys: Vec<String>,
    /// For each player, all that a search finds them by.
    pub(super) search: Vec<String>,
    pub(super) games: BTreeMap<usize, GameView>,
    /// How to read it.
    pub(super) guide: Vec<Block>,
    pub(super) record: RunRecord,
    #[serde(skip)]
    pub(super) originals: BTreeMap<usize, Game>,
}

#[derive(Default, Serialize)]
pub(super) struct PlayerView {
    pub name: String,
    pub about: String,
    pub level: Option<Level>,
    pub finding: Vec<String>,
    pub blocks: Vec<Block>,
    /// Each game's index, and whether the player had White.
    pub games: Vec<(usize, bool)>,
    pub moments: Vec<MomentView>,
    /// For a screen, by the games' indices: each counted move's ply, its evidence in hundredths, and
    /// whether it is in a run.
    pub evidence: BTreeMap<usize, Vec<(usize, i16, bool)>>,
    /// The same for a site's signals: each one's ply and kind.
    pub signals: BTreeMap<usize, Vec<(usize, String)>>,
}

/// What differs between the commands.
pub(super) struct Parts {
    pub command: &'static str,
    /// For several players, and for one.
    pub titles: [&'static str; 2],
    pub overview: Vec<Block>,
    pub players: Vec<PlayerView>,
    pub guide: Vec<Block>,
}

impl PageBuilder<'_> {
    pub(super) fn page(&self, parts: Parts) -> Result<Page, EngineError> {
        let Parts { command, titles, overview, players, guide } = parts;
        let mut sides = BTreeMap::<_, Vec<_>>::new();
        for &(index, white) in players.iter().flat_map(|player| &player.games) {
            sides.entry(index).or_default().push(Color::from_white(white));
        }
        let games = Vec::from_iter(self.games.values());
        let one = players.first().filter(|_| players.len() == 1);
        let own = |player: &PlayerView| {
            Vec::from_iter(
                player.games.iter().map(|&(index, white)| (index, Color::from_white(white))),
            )
        };
        let own = Vec::from_iter(players.iter().map(own));
        Ok(Page {
            keys: keys(players.iter().zip(&own).map(|(player, sides)| (&*player.name, &sides[..]))),
            caution: self.provenance.engine.is_none().then_some(NO_ENGINE),
            title: titles[usize::from(one.is_some())],
            subtitle: occasion(&games),
            overview: one.is_none().then_some(overview),
            search: players.iter().map(|player| self.search_text(player)).collect(),
            games: self.views(sides)?,
            guide,
            record: self.record(command, &games, one.map(|player| player.name.as_str())),
            players,
            originals: self.games.clone(),
        })
    }

    pub(super) fn search_text(&self, player: &PlayerView) -> String {
        let sides = player
            .games
            .iter()
            .map(|&(index, white)| &self.game(index).players[Color::from_white(white)]);
        let spellings = BTreeSet::from_iter(sides.map(|side| (&side.name, side.fide_id)));
        let terms = spellings.into_iter().flat_map(|(name, id)| {
            search_terms(name).into_iter().chain(id.map(|id| id.to_string()))
        });
        Vec::from_iter(BTreeSet::from_iter(terms)).join(" ")
    }
}

impl Page {
    /// A coach's drills, each as a game from its position.
    pub fn to_drills_pgn(&self) -> String {
        let drills =
            self.players.iter().flat_map(|player| &player.blocks).flat_map(|block| match block {
                Block::Drills(drills) => &drills[..],
                _ => &[],
            });
        drills.map(|drill| drill.pgn.as_str()).collect()
    }

    pub fn to_html(&self) -> String {
        Page::fill(&Page::frame(), self)
    }

    /// All of a page but its data.
    pub(crate) fn frame() -> String {
        FRAME.replace("/*style*/", STYLE).replace("/*script*/", &[VIEWS, START].concat())
    }

    pub(crate) fn fill(frame: &str, data: &impl Serialize) -> String {
        // With every `<` escaped, no name can end the element that holds the data.
        let data = serde_json::to_string(data).expect("a page is plain data");
        frame.replace("/*data*/", &data.replace('<', "\\u003c"))
    }
}

pub(super) fn colours(sides: &[(usize, Color)]) -> Vec<(usize, bool)> {
    sides.iter().map(|&(index, side)| (index, side.is_white())).collect()
}
