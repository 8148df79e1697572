//! The page of estimated ratings.

use crate::{Estimate, GameRating, PlayerRating};
use kempelen_engine::EngineError;

use super::{
    Page, PageBuilder, Parts, PlayerView,
    block::{Block, Cell, Plot, Point, RulerMark},
    colours, game, game_link, player_link,
};
use crate::report::{
    ratings::{PERIOD, ROUGH, interval, period, warning},
    row::count,
};

const GUIDE: [(&str, &str); 3] = [
    (
        "Estimate",
        "The rating under which the moves are likeliest. The player's own rating tag has no part in it. From few games it leans to the average player, or that of their event.",
    ),
    (
        "90% interval",
        "It holds the true rating nine times in ten. A smaller difference may be chance.",
    ),
    (
        "Stated rating",
        "The rating in the tags of the latest game that has one, on the scale of the estimate. It is for comparison only.",
    ),
];

impl PageBuilder<'_> {
    pub fn ratings(&self, ratings: &[PlayerRating]) -> Result<Page, EngineError> {
        let players = || ratings.iter().enumerate();
        let row = |(place, player): (usize, &PlayerRating)| {
            vec![
                Cell::link(&player.name, player_link(place)),
                Cell::rating(player.estimate),
                Cell {
                    value: player.estimate.map(|own| own.low.into()),
                    ..interval(player.estimate).into()
                },
                warning(player).to_owned().into(),
                player.stated_rating.map_or_else(Cell::default, Cell::whole),
                Cell::count(player.games),
                player.scale.clone().into(),
            ]
        };
        let point = |(place, player): (usize, &PlayerRating)| {
            let (stated, estimate) = (player.stated_rating?, player.estimate?.rating);
            let label = format!(
                "{} ({}): stated {stated}, estimated {estimate}",
                player.name, player.scale
            );
            let (x, y) = (f32::from(stated), f32::from(estimate) - f32::from(stated));
            Some(Point { x, y, label, link: player_link(place), level: None })
        };
        let plot = Plot {
            x_label: "Stated rating",
            y_label: "Estimate less stated rating",
            points: players().filter_map(point).collect(),
            across: vec![(0.0, "as rated")],
            ..Plot::default()
        };
        let headings =
            ["Player", ">Estimate", ">90% interval", "Warning", ">Stated", ">Games", "Scale"];
        self.page(Parts {
            command: "rate",
            titles: ["Estimated ratings", "Estimated rating"],
            overview: vec![
                Block::Plot(plot),
                Block::heading("Players"),
                Block::live_table(&headings, players().map(row).collect()),
            ],
            players: players().map(|(place, player)| self.rated(place, player)).collect(),
            guide: vec![Block::terms(GUIDE)],
        })
    }

    fn rated(&self, place: usize, player: &PlayerRating) -> PlayerView {
        let mut view = PlayerView {
            name: player.name.clone(),
            about: format!("{} · scale: {}", count(player.games, "game"), player.scale),
            games: colours(&player.sides),
            ..PlayerView::default()
        };
        let (Some(estimate @ Estimate { rating, low, high, .. }), phases) =
            (player.estimate, player.phases)
        else {
            view.finding =
                [&["There is too little to go on.".into()], &player.missing[..]].concat();
            return view;
        };
        let phases = [
            ("Opening", phases.opening),
            ("Middlegame", phases.middlegame),
            ("Endgame", phases.endgame),
        ];
        let phases = phases
            .into_iter()
            .filter_map(|(name, phase)| Some(RulerMark::estimate(name, phase?.estimate)));
        let marks = player
            .stated_rating
            .map(RulerMark::stated)
            .into_iter()
            .chain([RulerMark::estimate("Estimated", estimate)]);
        let speeds = player.speeds.iter().filter_map(|own| {
            Some(RulerMark::estimate(
                ["Bullet", "Blitz", "Rapid", "Classical"][own.speed as usize],
                own.estimate?,
            ))
        });
        let marks = marks.chain(speeds).chain(phases).collect();
        let mut blocks = vec![Block::heading("Rating"), Block::Ruler(marks)];
        blocks.extend((!player.missing.is_empty()).then(|| Block::Aside(player.missing.join(" "))));
        if let Some(trend) = &player.trend {
            let doubt =
                if (trend.low..=trend.high).contains(&0) { ", which may be chance" } else { "" };
            let sentence = format!(
                "From {} to {}, the estimate moved by {:+} points ({:+} to {:+}){doubt}.",
                trend.from, trend.to, trend.change, trend.low, trend.high
            );
            blocks.extend([
                Block::heading("Over time"),
                Block::Text(sentence),
                Block::table(PERIOD, player.periods.iter().map(period)),
            ]);
        }

        let point = |(number, &GameRating { index, estimate, .. }): (usize, &GameRating)| {
            estimate.map(|estimate| Point {
                x: number as f32 + 1.0,
                y: estimate.rating.into(),
                label: format!("Game {index}: {}", estimate.rating),
                link: game_link(place, index),
                level: None,
            })
        };
        let plot = Plot {
            x_label: "Games played",
            y_label: "Estimate from each game alone",
            points: player.by_game.iter().enumerate().filter_map(point).collect(),
            band: Some((low.into(), high.into(), "90% interval from all games")),
            ..Plot::default()
        };
        let row = |(&side, game): (_, &GameRating)| {
            let own = [Cell::rating(game.estimate), interval(game.estimate).into()];
            self.game_cells(place, side).into_iter().chain(own).collect::<Vec<_>>()
        };
        let headings = [&game::HEADINGS[..], &[">Estimate", ">90% interval"]].concat();
        blocks.push(Block::heading("Game by game"));
        blocks.extend((player.games > 2).then_some(Block::Plot(plot)));
        blocks.push(Block::table(&headings, player.sides.iter().zip(&player.by_game).map(row)));
        view.finding = vec![
            format!("These moves are like those of a player rated about {rating}."),
            format!(
                "The true rating is likely to lie between {low} and {high}, and more games would narrow that."
            ),
        ];
        view.finding.extend(player.rough.then(|| ROUGH.into()));
        PlayerView { blocks, ..view }
    }
}
