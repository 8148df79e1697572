//! The Arrow types of each row's JSON fields. Stating them keeps a schema the same where a column
//! is empty, so that the results of several runs can be joined.

use std::{io, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, FieldRef};
use serde::Serialize;

use self::Columns::{All, Flag, List, Real, Reals, Struct, Text, Texts, Whole, Wholes};
use super::row::to_json;
use crate::{error::Result, parquet_file::record_batch};

/// Names that are separated by spaces, by their type.
pub(super) enum Columns {
    Text(&'static str),
    Whole(&'static str),
    Real(&'static str),
    Flag(&'static str),
    Texts(&'static str),
    Wholes(&'static str),
    Reals(&'static str),
    Struct(&'static str, Layout),
    List(&'static str, Layout),
    All(Layout),
}

pub(super) type Layout = &'static [Columns];

const ESTIMATE: Columns = Whole("rating low high");
const PLAYER: Columns = All(&[Text("name"), Whole("fide_id games")]);
const SPAN: Columns = All(&[Text("from to"), Whole("games")]);
const GAME: Columns = All(&[Whole("index"), Text("opponent")]);
const ADDRESS: Columns = Text("game_id url");
const AGREEMENT: Columns = Struct("observed expected", &[Real("t1 t2 t3 centipawn_loss")]);
const EXAMPLE: Layout = &[
    Whole("index ply"),
    Text("opponent fen played better"),
    Whole("loss"),
    Text("motif"),
    Flag("missed"),
    Text("explanation refutation line"),
];
const TIMED_MOVE: Layout = &[Whole("index ply"), Text("played"), Real("seconds usual_seconds")];

const FINDINGS: Layout = &[
    Whole("moves"),
    Real("score p_value z_score"),
    Text("level not_measured"),
    Flag("extrapolated by_rating_alone"),
    Struct("against_rating", &[Whole("points low high"), Real("p_value"), Text("footing")]),
    Struct("unlike_a_person", &[Real("score p_value"), Flag("extrapolated")]),
];

const HISTORY: Layout = &[
    List(
        "games",
        &[
            GAME,
            Whole("moves"),
            Real("score running_score running_p_value"),
            ESTIMATE,
            AGREEMENT,
            ADDRESS,
        ],
    ),
    List("events", &[Text("event"), SPAN, Whole("stated_rating"), ESTIMATE, All(FINDINGS)]),
    Struct(
        "change",
        &[
            Whole("index"),
            Text("date"),
            Real("p_value"),
            Texts("aspects"),
            Struct("before after", &[Whole("games"), ESTIMATE, Real("mean_score")]),
        ],
    ),
];

const FOLLOW_UP: Columns = Struct(
    "follow_up",
    &[
        Text("outcome"),
        Reals("scores"),
        Wholes("games"),
        Whole("before_opening"),
        Real("confirmed_at not_repeated_at"),
    ],
);

pub(super) const SCREENING: Layout = &[
    PLAYER,
    Whole("stated_rating"),
    ESTIMATE,
    Text("pool scale"),
    All(FINDINGS),
    Texts("reasons"),
    Real("help_at_most same_player_p_value"),
    Struct("underplay", &[Real("p_value"), Wholes("games")]),
    Flag("provisional junior covered closer_look"),
    Text("effort"),
    Struct("after_move_20", FINDINGS),
    Struct("deep_search", &[Whole("nodes games moves")]),
    Struct(
        "think_time",
        &[Whole("moves"), Real("correlation percentile"), Whole("games even_games")],
    ),
    AGREEMENT,
    List("key_games", &[GAME, Real("score_without p_value_without"), ADDRESS]),
    List(
        "key_moves",
        &[GAME, Whole("ply"), Text("notation"), Real("human_probability"), Whole("nodes"), ADDRESS],
    ),
    Struct("history", HISTORY),
    Struct("not_ruled_out", &[Real("share"), Whole("more_games")]),
    Text("pattern"),
    List("breakdown", &[Text("circumstance"), Whole("moves"), AGREEMENT, Real("evidence")]),
    List(
        "runs",
        &[GAME, ADDRESS, Whole("first_ply last_ply moves"), Text("notation"), Real("evidence")],
    ),
    Struct("case", &[Text("status opened"), Flag("under_appeal is_settled"), FOLLOW_UP]),
];

pub(super) const COUNTED_MOVE: Layout = &[
    Text("name"),
    Whole("index"),
    ADDRESS,
    Whole("ply"),
    Text("notation"),
    Whole("engine_rank centipawn_loss evaluation"),
    Real("human_probability seconds evidence"),
    Flag("in_run"),
    Texts("circumstances"),
];

pub(super) const CASE: Layout = &[
    Whole("id"),
    Text("name"),
    Whole("fide_id"),
    Text("pool status"),
    Flag("under_appeal"),
    Struct(
        "finding",
        &[
            Text("level"),
            Real("p_value score"),
            Flag("extrapolated"),
            Texts("sentences"),
            List("games", &[Whole("index"), Text("date"), Whole("round"), ADDRESS]),
            Text("version engine"),
        ],
    ),
    List("steps", &[Whole("id"), Text("time act status author text")]),
    FOLLOW_UP,
    Texts("corrections"),
];

pub(super) const PLAYER_RATING: Layout = &[
    PLAYER,
    Whole("moves"),
    ESTIMATE,
    Text("pool scale"),
    Flag("extrapolated rough"),
    Texts("missing"),
    Struct("phases", &[Struct("opening middlegame endgame", &[Whole("moves"), ESTIMATE])]),
    List("speeds", &[Text("speed"), Whole("games"), ESTIMATE]),
    Struct("trend", &[SPAN, Whole("change low high")]),
    List("periods", &[SPAN, ESTIMATE]),
];

pub(super) const COACHING: Layout = &[
    Text("name"),
    Whole("games moves"),
    Flag("enough"),
    Whole("rating"),
    Flag("rating_estimated"),
    Struct("estimate", &[ESTIMATE]),
    Flag("rough"),
    Whole("goal_rating"),
    Reals("band"),
    Text("scale"),
    Struct(
        "facts",
        &[
            Whole(
                "games_castled games_minor_pieces_first games_with_a_mistake games_with_weak_pawns",
            ),
            Real("castling_move first_mistake"),
            Whole("games_winning games_converted"),
        ],
    ),
    List(
        "habits",
        &[
            Text("habit"),
            Whole("lapses"),
            Real("expected cost"),
            Text("standing"),
            Whole("beyond"),
            Struct(
                "trend",
                &[
                    Whole("earlier_lapses later_lapses"),
                    Real("earlier_expected later_expected"),
                    Text("direction"),
                ],
            ),
        ],
    ),
    List(
        "priorities",
        &[
            Text("habit"),
            Real("gain goal confidence"),
            Flag("proven"),
            Whole("games"),
            Text("squares"),
            Whole("on_squares"),
            List("examples", EXAMPLE),
        ],
    ),
    List("costliest", EXAMPLE),
    List(
        "openings",
        &[Text("colour moves name"), Whole("games"), Real("points"), Whole("mistakes")],
    ),
    List("repeated_mistakes", &[Text("played better"), Wholes("games")]),
    Struct(
        "time_use",
        &[
            Whole("games games_in_time_trouble"),
            Real("opening middlegame endgame"),
            Whole("mistakes mistakes_in_time_trouble hasty_mistakes slow_moves"),
            List("hastiest slowest", TIMED_MOVE),
        ],
    ),
    List("drills", &[All(EXAMPLE), Texts("solutions"), Real("solved solved_above")]),
    List("periods", &[SPAN]),
];

pub(super) const COMPARISON: Layout = &[
    Text("first second"),
    Whole("first_games second_games"),
    Real("same_player_p_value"),
    Texts("aspects"),
    Real("likeness"),
];

pub(super) const LISTED_GAME: Layout = &[
    Whole("index"),
    Text("white black"),
    Whole("white_elo black_elo white_fide_id black_fide_id"),
    Text("result date time_control pool speed"),
    Flag("pool_assumed speed_assumed chess960"),
    Text("fen"),
    Texts("moves"),
    Reals("clocks"),
    Text("file"),
    Whole("line"),
    ADDRESS,
];

pub(super) const GAME_RATING: Layout = &[Whole("index"), Text("name"), ESTIMATE, ADDRESS];
pub(super) const ACCURACY: Layout =
    &[Whole("games estimates"), Real("error error_before error_of_mean coverage")];
pub(super) const PREDICTION: Layout =
    &[Whole("index ply"), Text("name played top"), Real("probability")];
pub(super) const POLICY_MOVE: Layout = &[
    Whole("index"),
    Text("fen"),
    Whole("rating"),
    Text("pool speed uci san"),
    Real("probability"),
];
pub(super) const PERSON: Layout =
    &[Text("name"), Whole("fide_id"), Text("site"), Whole("games events"), Text("from to")];
pub(super) const ENTRY: Layout =
    &[Whole("id"), Text("time kind name"), Whole("games"), Text("text"), Flag("in_force")];
pub(super) const FILED_GAME: Layout =
    &[Whole("index"), Text("event round date white black result"), ADDRESS];

pub(super) fn batch(layout: Layout, rows: &[impl Serialize]) -> Result<RecordBatch> {
    let rows = rows.iter().map(|row| to_json(row).expect("a row is plain data"));
    Ok(record_batch(&fields(layout), rows).map_err(io::Error::other)?)
}

fn fields(layout: Layout) -> Vec<FieldRef> {
    let list = |item| DataType::new_list(item, true);
    let columns = |columns: &Columns| {
        let (names, kind) = match *columns {
            Text(names) => (names, DataType::Utf8),
            Whole(names) => (names, DataType::Int64),
            Real(names) => (names, DataType::Float64),
            Flag(names) => (names, DataType::Boolean),
            Texts(names) => (names, list(DataType::Utf8)),
            Wholes(names) => (names, list(DataType::Int64)),
            Reals(names) => (names, list(DataType::Float64)),
            Struct(names, inner) => (names, DataType::Struct(fields(inner).into())),
            List(names, inner) => (names, list(DataType::Struct(fields(inner).into()))),
            All(inner) => return fields(inner),
        };
        names.split(' ').map(|name| Arc::new(Field::new(name, kind.clone(), true))).collect()
    };
    layout.iter().flat_map(columns).collect()
}
