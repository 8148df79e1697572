//! The page of a pupil's habits.

use crate::{Coaching, Example};
use kempelen_engine::EngineError;

use super::{
    Page, PageBuilder, Parts, PlayerView,
    block::{Block, Cell},
    colours,
    drill::DrillView,
    game,
    moment::{MomentView, Viewpoint},
    player_link,
};
use crate::report::{
    coaching::{HabitRow, rows, tables, words},
    row::Row,
};

const GUIDE: [(&str, &str); 3] = [
    (
        "Priorities",
        "They are ranked by the points to be won. A mistake counts under its motif, and under its phase only if it has none or that phase is weak as a whole.",
    ),
    (
        "Typical of",
        "A habit is said to belong to another band only when chance cannot explain its count.",
    ),
    (
        "Positions",
        "Each was confirmed by a deep search. The shares of moves are the model's, for players of this rating.",
    ),
];

impl PageBuilder<'_> {
    pub fn coaching(&self, players: &[Coaching]) -> Result<Page, EngineError> {
        let row = |(place, player): (usize, &Coaching)| {
            vec![
                Cell::link(&player.name, player_link(place)),
                player.rating.map_or_else(Cell::default, Cell::whole),
                Cell::count(player.games),
                player.scale.clone().into(),
            ]
        };
        let views = players.iter().enumerate().map(|(place, player)| self.coached(place, player));
        let list = players.iter().enumerate().map(row).collect();
        self.page(Parts {
            command: "coach",
            titles: ["Habits to work on"; 2],
            overview: vec![Block::live_table(&["Player", ">Rating", ">Games", "Scale"], list)],
            players: views.collect::<Result<_, _>>()?,
            guide: vec![Block::terms(GUIDE)],
        })
    }

    fn coached(&self, place: usize, player: &Coaching) -> Result<PlayerView, EngineError> {
        let viewpoint = Viewpoint { sides: &player.sides, rating: player.compared_with };
        let (mut blocks, mut moments) = (Vec::new(), Vec::new());
        let mut diagrams = |examples: &[Example]| -> Result<Block, EngineError> {
            let first = moments.len();
            for example in examples {
                let remark = Some(words::lesson(example));
                moments.push(MomentView {
                    remark,
                    ..self.moment(viewpoint, (example.index, example.ply), example.found)?
                });
            }
            Ok(Block::Moments(first, moments.len()))
        };
        for (rank, priority) in (1..).zip(&player.priorities) {
            let (title, sentences) = words::priority(priority, player);
            blocks.extend([
                Block::Heading(format!("{rank}. {}", title.trim_end_matches('.'))),
                Block::Text(sentences.join(" ")),
            ]);
            blocks.push(diagrams(&priority.examples)?);
        }
        if !player.costliest.is_empty() {
            blocks.extend([Block::heading("The costliest moves"), diagrams(&player.costliest)?]);
        }
        if !player.drills.is_empty() {
            let drills = (1..).zip(&player.drills);
            let drills = drills.map(|(number, own)| {
                DrillView::new(number, (own, player.goal_rating), self.game(own.example.index))
            });
            blocks.extend([
                Block::heading("Drills"),
                Block::aside(words::DRILLS),
                Block::Drills(drills.collect()),
            ]);
        }
        for tables::Section { title, sentences, headings, rows } in tables::sections(player) {
            blocks.push(Block::heading(title));
            blocks.extend((!rows.is_empty()).then(|| Block::table(headings, rows)));
            blocks.extend(sentences.into_iter().map(Block::Text));
        }
        if player.enough {
            let habits = Block::table(
                HabitRow::HEADINGS,
                rows(player).filter(HabitRow::is_worth_showing).map(|row| row.cells()),
            );
            blocks.extend([
                Block::heading("All habits"),
                habits,
                Block::Aside(words::band(player)),
            ]);
        }
        let games = player.sides.iter().map(|&side| self.game_cells(place, side));
        blocks.extend([Block::heading("Games"), Block::table(&game::HEADINGS, games)]);
        Ok(PlayerView {
            name: player.name.clone(),
            about: words::headline(player),
            level: None,
            finding: words::summary(player),
            blocks,
            games: colours(&player.sides),
            moments,
            ..PlayerView::default()
        })
    }
}
