//! One player's part of a screen's page.

use crate::{Agreement, GameEvidence, Level, Screening, event::Performance};
use kempelen_engine::EngineError;

use super::{
    Chosen, PageBuilder, PlayerView,
    block::{Block, Cell, Mark, Plot, Point},
    colours, finding, game, game_link,
    moment::Viewpoint,
};
use crate::report::{
    row::count,
    row::or_blank,
    screening::{
        history,
        words::{self, beside, tenths},
    },
};

/// A game's score of this size fills its bar.
const FULL_BAR: f32 = 6.0;

impl PageBuilder<'_> {
    pub(super) fn screened(
        &self,
        place: usize,
        player: &Screening,
    ) -> Result<PlayerView, EngineError> {
        let rating = player.compared_with;
        let viewpoint = Viewpoint { sides: &player.sides, rating, limit: None };
        let moments = player.key_moves.iter().map(|key| self.key_moment(viewpoint, key));
        let moments: Vec<_> = moments.collect::<Result<_, _>>()?;

        let is_flagged = player.findings.level >= Level::Watch;
        let is_doubtful = self.provenance.chosen.map_or(is_flagged, |chosen| chosen != Chosen::All);
        let mut blocks = Vec::from_iter(
            is_doubtful.then(|| Block::Caution(Chosen::sentence(self.provenance.chosen).into())),
        );
        let corrections = self.notes.iter().filter(|note| note.is_correction());
        blocks.extend(corrections.map(|note| Block::Caution(note.to_string())));
        // Where there is nothing to weigh, two pages of paper are enough.
        let detail = |blocks| if is_flagged { blocks } else { vec![Block::Unprinted(blocks)] };
        blocks.extend(checks(player));
        blocks.extend(
            history::change(player)
                .into_iter()
                .chain(history::underplay(player))
                .map(Block::Caution),
        );
        blocks.extend(rating_blocks(player));
        blocks.extend(self.over_time(place, player, detail));
        blocks.extend(agreement(player, rating));
        if !moments.is_empty() {
            let unchecked =
                if player.observed.is_none() { " No engine has checked these." } else { "" };
            let lead = format!(
                "Moves that the engine prefers and few people play. Every honest player has some, so none shows anything alone.{unchecked}"
            );
            blocks.extend(detail(vec![
                Block::heading("Key moves"),
                Block::Aside(lead),
                Block::Moments(0, moments.len()),
            ]));
        }
        blocks.push(Block::Moves(()));
        let id = player.fide_id.map(|id| format!("FIDE ID {id}"));
        let marks = [(player.junior, "junior"), (player.provisional, "provisional rating")];
        let marks = marks.into_iter().filter(|mark| mark.0).map(|mark| mark.1.to_owned());
        let about = id
            .into_iter()
            .chain([count(player.games, "game"), format!("scale: {}", player.scale)])
            .chain(marks);
        Ok(PlayerView {
            name: player.name.clone(),
            about: about.collect::<Vec<_>>().join(" · "),
            level: Some(player.findings.level),
            finding: finding::sentences(player).into(),
            blocks,
            games: colours(&player.sides),
            moments,
        })
    }

    fn over_time(
        &self,
        place: usize,
        player: &Screening,
        detail: impl Fn(Vec<Block>) -> Vec<Block>,
    ) -> Vec<Block> {
        let games = player.history.as_ref().map_or(&[][..], |history| &history.games);
        let mut blocks = Vec::new();
        if let events @ [_, ..] = history::events(player) {
            let rows = events.iter().map(history::event_cells);
            blocks.extend([Block::heading("Event by event"), Block::table(history::EVENT, rows)]);
            blocks.extend(history::rare_event(player).map(Block::Text));
            blocks.push(Block::aside("Each event gives chance another try, so read its rarity with their number in mind."));
        }
        blocks.push(Block::heading("Game by game"));
        let sides = player.sides.iter().map(|&(index, side)| (self.game(index), side));
        blocks.extend(results(Performance::of(sides)).map(Block::Text));
        let row = |(&side, game): (_, &GameEvidence)| {
            let mut cells = self.game_cells(place, side);
            cells.extend([
                Cell::count(game.moves),
                Cell::rating(game.estimate),
                beside(game.observed, game.expected, |figures| 100.0 * figures.t1).into(),
                beside(game.observed, game.expected, |figures| figures.centipawn_loss).into(),
                Cell {
                    bar: Some((game.score / FULL_BAR).clamp(-1.0, 1.0)),
                    ..tenths(game.score).into()
                },
            ]);
            cells
        };
        let headings =
            [&game::HEADINGS[..], &[">Moves counted", ">Estimate", ">T1 %", ">CPL", ">Score"]]
                .concat();
        blocks.push(Block::table(&headings, player.sides.iter().zip(games).map(row)));
        blocks.push(Block::aside("Each game's score and estimate are from that game alone, and vary widely by chance. Any brackets hold what is usual."));
        blocks.extend(detail(Vec::from_iter(
            (games.len() > 2).then(|| running_plot(place, player, games)),
        )));
        blocks
    }
}

fn results(Performance { points, games, opponents, rating }: Performance) -> Option<String> {
    let against = opponents.zip(rating).map(|(opponents, rating)| {
        format!(
            " Against opponents rated {opponents} on average, that is a performance of {rating}."
        )
    });
    let (against, games) =
        (or_blank(against), count(Some(games).filter(|&games| games > 0)?, "game"));
    Some(format!(
        "The player scored {points} from {games}.{against} Results have no part in the level."
    ))
}

/// The questions that a panel should ask.
fn checks(player: &Screening) -> Vec<Block> {
    if player.findings.level < Level::Ordinary {
        return Vec::new();
    }
    let lines = words::evidence(player).into_iter().chain(words::ruled_out(player));
    vec![Block::heading("The evidence"), Block::List(lines.collect())]
}

fn running_plot(place: usize, player: &Screening, games: &[GameEvidence]) -> Block {
    let point = |(number, game): (usize, &GameEvidence)| Point {
        x: number as f32 + 1.0,
        y: game.running_score,
        label: format!(
            "After game {} against {}: {}",
            game.index,
            game.opponent,
            tenths(game.running_score)
        ),
        link: game_link(place, game.index),
        level: None,
    };
    let change = player.history.as_ref().and_then(|history| history.change.as_ref());
    Block::Plot(Plot {
        x_label: "Games played",
        y_label: "Score so far",
        points: games.iter().enumerate().map(point).collect(),
        across: vec![(0.0, "")],
        down: change
            .map(|change| (change.before.games as f32 + 0.5, "change"))
            .into_iter()
            .collect(),
        joined: true,
        ..Plot::default()
    })
}

fn rating_blocks(player: &Screening) -> Vec<Block> {
    let Some(estimate) = player.estimate else { return Vec::new() };
    let marks = player
        .stated_rating
        .map(Mark::stated)
        .into_iter()
        .chain([Mark::estimate("Estimated", estimate)]);
    let gap = words::gap(player).map(|gap| format!(" {gap}"));
    let aside = format!(
        "The estimate is from the moves alone, with its 90% interval; from few games it leans to the average player.{}",
        or_blank(gap)
    );
    vec![Block::heading("Rating"), Block::Ruler(marks.collect()), Block::Aside(aside)]
}

fn agreement(player: &Screening, rating: u16) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some((observed, expected)) = player.observed.zip(player.expected) {
        let shares = |figures: Agreement| {
            [figures.t1, figures.t2, figures.t3].map(|share| format!("{:.0}%", 100.0 * share))
        };
        let names = [
            "The engine's first choice (T1)",
            "Among its first two (T2)",
            "Among its first three (T3)",
        ];
        let rows = names.into_iter().zip(shares(observed)).zip(shares(expected));
        let mut rows: Vec<_> = rows
            .map(|((name, observed), expected)| vec![name.into(), observed, expected])
            .collect();
        let [own, usual] =
            [observed, expected].map(|figures| format!("{:.0}", figures.centipawn_loss));
        rows.push(vec!["Mean centipawn loss (CPL)".into(), own, usual]);
        blocks.push(Block::table(&["", ">This player", ">Usual"], rows));
        let search = or_blank(player.deep_search.map(words::searched));
        blocks.push(Block::Aside(format!("These come from {search}. Usual is what a person rated {rating} shows in the same positions. Each move's loss is capped at 300 centipawns.")));
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::heading("Engine match, which has no part in the level"));
    }
    if let Some(time) = player.think_time {
        let follows = format!(
            "It follows the difficulty of the position more closely than for {:.0}% of real players.",
            time.percentile
        );
        blocks.extend([Block::heading("Think time"), Block::Text(follows)]);
        blocks.extend(words::even_times(time).map(Block::Text));
    }
    blocks
}
