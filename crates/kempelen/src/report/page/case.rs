//! One player's part of a screen's page.

use std::collections::BTreeMap;

use crate::{
    GameAddress, GameEvidence, Level, Note, Reason, Screening,
    case::CaseProgress,
    event::Performance,
    screen::{Circumstance, Run},
};
use kempelen_engine::EngineError;

use super::{
    Chosen, PageBuilder, PlayerView,
    block::{Block, Cell, Plot, Point, RulerMark},
    colours, game, game_link,
    moment::Viewpoint,
};
use crate::report::{
    row::count,
    row::or_blank,
    screening::{
        history, moves, plain,
        words::{self, beside, tenths},
    },
};

/// A game that adds so much fills its bar.
const FULL_BAR: f32 = 6.0;

impl PageBuilder<'_> {
    pub(super) fn screened(
        &self,
        place: usize,
        player: &Screening,
    ) -> Result<PlayerView, EngineError> {
        let rating = player.compared_with;
        let viewpoint = Viewpoint { sides: &player.sides, rating };
        let moments = player.key_moves.iter().map(|key| self.key_moment(viewpoint, key));
        let moments: Vec<_> = moments.collect::<Result<_, _>>()?;

        let is_flagged = player.findings.level >= Level::Watch;
        let is_doubtful = self.provenance.chosen.map_or(is_flagged, |chosen| chosen != Chosen::All);
        let mut blocks = Vec::from_iter(
            is_doubtful.then(|| Block::Caution(Chosen::sentence(self.provenance.chosen).into())),
        );
        let corrections = self.notes.iter().filter(|note| note.is_correction());
        blocks.extend(corrections.map(|note| Block::Caution(note.to_string())));
        let has_finding = |note: &Note| matches!(note, Note::FlaggedWithEngine { players } if players.contains(&player.name));
        let earlier = "This screen has no engine. An earlier one that had one, and so saw far more, flagged this player.";
        blocks.extend(self.notes.iter().any(has_finding).then(|| Block::Caution(earlier.into())));
        blocks.extend(listed("What the moves show", plain::seen(player)));
        blocks.extend(listed("Other explanations", plain::checks(player)));
        blocks.extend(
            player.case.iter().flat_map(|own| {
                [Block::heading("The case"), Block::Text(plain::case(own).join(" "))]
            }),
        );
        blocks.extend(breakdown(player));
        blocks.extend(runs(place, player));

        // Where there is nothing to weigh, two pages of paper are enough.
        let detail = |blocks| if is_flagged { blocks } else { vec![Block::Unprinted(blocks)] };
        let sides = player.sides.iter().map(|&(index, side)| (self.game(index), side));
        let performance = Performance::of(sides);
        blocks.extend(is_flagged.then_some(Block::Break(())));
        blocks.extend(rating_blocks(player, performance));
        let changes = history::change(player).into_iter().chain(history::underplay(player));
        blocks.extend(changes.map(Block::Caution));
        blocks.extend(player.case.iter().flat_map(|own| later_games(place, own)));
        blocks.extend(self.over_time(place, player, detail));
        blocks.extend(think_time(player));
        if !moments.is_empty() {
            let lead = "Moves that the engine prefers and few people play. Every honest player has some, so none shows anything alone.";
            blocks.extend(detail(vec![
                Block::heading("Key moves"),
                Block::aside(lead),
                Block::Moments(0, moments.len()),
            ]));
        }
        blocks.extend(addresses(player));
        blocks.push(Block::Moves(()));
        let mut evidence = BTreeMap::<_, Vec<_>>::new();
        for m in &player.counted_moves {
            evidence.entry(m.index).or_default().push((
                m.ply,
                (100.0 * m.evidence).round() as i16,
                m.in_run,
            ));
        }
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
            finding: vec![plain::rarity(player), plain::meaning(player).into()],
            blocks,
            games: colours(&player.sides),
            moments,
            evidence,
            signals: BTreeMap::new(),
        })
    }

    fn over_time(
        &self,
        place: usize,
        player: &Screening,
        detail: impl Fn(Vec<Block>) -> Vec<Block>,
    ) -> Vec<Block> {
        let games = player.history.as_ref().map_or(&[][..], |history| &history.games);
        let befores = [0.0].into_iter().chain(games.iter().map(|game| game.running_score));
        let row = |((&side, game), before): ((_, &GameEvidence), f32)| {
            // Rounded first, so that the column adds up.
            let [now, before] = [game.running_score, before].map(|own| (10.0 * own).round() / 10.0);
            let mut cells = self.game_cells(place, side);
            cells.extend([
                Cell::count(game.moves),
                Cell::rating(game.estimate),
                beside(game.observed, game.expected, |figures| 100.0 * figures.t1).into(),
                beside(game.observed, game.expected, |figures| figures.centipawn_loss).into(),
                Cell {
                    bar: Some(((now - before) / FULL_BAR).clamp(-1.0, 1.0)),
                    ..tenths(now - before).into()
                },
            ]);
            cells
        };
        let headings = [
            &game::HEADINGS[..],
            &[">Moves counted", ">Estimate", ">First choice, %", ">Loss", ">Adds"],
        ]
        .concat();
        let total = or_blank(
            player.findings.score.map(|own| format!(", and they add up to {}", tenths(own))),
        );
        let mut blocks = vec![
            Block::heading("Game by game"),
            Block::Aside(format!(
                "The score says how much better help explains the games than a person alone does. The last column has what each game \
                 adds to it{total}. Each estimate is from that game alone, and varies widely by chance. Any brackets hold what is usual."
            )),
            Block::table(&headings, player.sides.iter().zip(games).zip(befores).map(row)),
        ];
        blocks.extend(detail(Vec::from_iter(
            (games.len() > 2).then(|| running_plot(place, player, games)),
        )));
        if let events @ [_, ..] = history::events(player) {
            let rows = events.iter().map(history::event_cells);
            blocks.extend([Block::heading("Event by event"), Block::table(history::EVENT, rows)]);
            blocks.extend(history::rare_event(player).map(Block::Text));
            blocks.push(Block::aside("Each event gives chance another try, so read its rarity with their number in mind."));
        }
        blocks
    }
}

fn listed(heading: &str, lines: Vec<String>) -> Vec<Block> {
    if lines.is_empty() { Vec::new() } else { vec![Block::heading(heading), Block::List(lines)] }
}

fn later_games(place: usize, progress: &CaseProgress) -> Vec<Block> {
    let blocks = progress.follow_up.as_ref().filter(|own| !own.games.is_empty()).map(|own| {
        let point = |(number, (&index, &y)): (usize, (&usize, &f32))| Point {
            x: number as f32 + 1.0,
            y,
            label: format!("After game {index}: {}", tenths(y)),
            link: game_link(place, index),
            level: None,
        };
        let plot = Block::Plot(Plot {
            x_label: "Later games",
            y_label: "Their test",
            points: own.games.iter().zip(&own.scores).enumerate().map(point).collect(),
            across: vec![(own.not_repeated_at, "not repeated"), (own.confirmed_at, "confirmed")],
            joined: true,
            ..Plot::default()
        });
        vec![Block::heading("The case's later games"), Block::Text(plain::follow_up(own)), plot]
    });
    blocks.unwrap_or_default()
}

fn breakdown(player: &Screening) -> Vec<Block> {
    let Some(search) = player.deep_search.filter(|_| !player.breakdown.is_empty()) else {
        return Vec::new();
    };
    let is_timed = player.breakdown.iter().any(|row| row.circumstance >= Circumstance::QuickMove);
    let times = if is_timed {
        " A short think takes under half of the player's usual time in that game, and a long one over twice that."
    } else {
        ""
    };
    let lead = format!(
        "Brackets hold what is usual at {}. A position is critical if at least a tenth of such players make a blunder in it, and level if \
         nobody leads by more than a pawn.{times} Rows of few moves vary widely by chance. The figures come from {}.",
        player.compared_with,
        words::searched(search),
    );
    let rows = player.breakdown.iter().map(moves::breakdown_cells);
    let heading = if player.reasons.contains(&Reason::Engine) {
        "Where the evidence lies"
    } else {
        "By kind of position"
    };
    vec![Block::heading(heading), Block::Aside(lead), Block::table(moves::BREAKDOWN, rows)]
}

fn runs(place: usize, player: &Screening) -> Vec<Block> {
    let row = |run: &Run| {
        let mut link = game_link(place, run.index);
        link.ply = Some(run.first_ply - 1);
        vec![
            Cell::count(run.index),
            run.opponent.clone().into(),
            Cell::link(&run.notation, link),
            Cell::count(run.moves),
        ]
    };
    let lead = "If the player had help in runs, these are the likeliest. Honest players have such stretches too.";
    let table =
        Block::table(&[">Game", "Opponent", "Run", ">Moves counted"], player.runs.iter().map(row));
    if player.runs.is_empty() {
        Vec::new()
    } else {
        vec![Block::heading("Runs of moves"), Block::aside(lead), table]
    }
}

/// A site asks for these in a report.
fn addresses(player: &Screening) -> Vec<Block> {
    let games = player.history.iter().flat_map(|history| &history.games);
    let rows = Vec::from_iter(games.filter_map(|game| {
        let GameAddress { game_id, url } = game.address.clone();
        let link = Cell { url: url.clone(), ..or_blank(url).into() };
        Some(vec![Cell::count(game.index), game_id?.into(), link])
    }));
    if rows.is_empty() {
        Vec::new()
    } else {
        vec![Block::heading("Where the games are"), Block::table(&[">Game", "ID", "Address"], rows)]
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

fn rating_blocks(player: &Screening, performance: Performance) -> Vec<Block> {
    let mut blocks = Vec::from_iter(results(performance).map(Block::Text));
    if let Some(estimate) = player.estimate {
        let marks = player
            .stated_rating
            .map(RulerMark::stated)
            .into_iter()
            .chain([RulerMark::estimate("Estimated", estimate)]);
        let gap = words::gap(player, performance.rating).map(|gap| format!(" {gap}"));
        let aside = format!(
            "The estimate is from the moves alone, with its 90% interval; from few games it leans to the average player.{}",
            or_blank(gap)
        );
        blocks.extend([Block::Ruler(marks.collect()), Block::Aside(aside)]);
    }
    blocks.splice(..0, (!blocks.is_empty()).then(|| Block::heading("Results and rating")));
    blocks
}

fn think_time(player: &Screening) -> Vec<Block> {
    let Some(time) = player.think_time else { return Vec::new() };
    let follows = format!(
        "It follows the difficulty of the position more closely than for {:.0}% of real players.",
        time.percentile
    );
    let even = words::even_times(time).map(Block::Text);
    [Block::heading("Think time"), Block::Text(follows)].into_iter().chain(even).collect()
}
