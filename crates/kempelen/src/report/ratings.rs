use std::io::{self, Write};

use crate::{
    Accuracy, Estimate, GameRating, Period, PhaseRating, PlayerRating, PoolFit, Results, Trend,
};

use crate::report::{
    Basis, Format,
    row::{Row, or_blank},
    writer::Report,
};

pub(crate) const ROUGH: &str = "A rough estimate leans towards the average player, or that of their event or any field that you named. More games mend it.";

pub fn write_ratings(
    out: impl Write,
    format: Format,
    ratings: &Results<PlayerRating>,
    per_game: bool,
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    // A CSV file holds one kind of row.
    if !(per_game && matches!(format, Format::Csv | Format::JsonLines)) {
        report.list("players", &ratings.players)?;
    }
    if let [player] = &ratings.players[..] {
        let rows: Vec<_> = player.periods.iter().map(period).collect();
        if !rows.is_empty() {
            report.say_table(PERIOD, &rows)?;
            report.say("")?;
        }
    }
    let speeds = Vec::from_iter(ratings.players.iter().flat_map(|player| {
        player.speeds.iter().map(|own| {
            let (speed, games) = (own.speed.to_string(), own.games.to_string());
            vec![player.name.clone(), speed, games, rating(own.estimate), interval(own.estimate)]
        })
    }));
    if !speeds.is_empty() {
        report.say_table(&["Player", "Speed", ">Games", ">Rating", ">90% interval"], &speeds)?;
        report.say("")?;
    }
    if per_game {
        report.list("games", &ratings.games())?;
    }
    if let [player] = &ratings.players[..] {
        player.missing.iter().try_for_each(|line| report.say(line))?;
    } else if ratings.players.iter().any(|player| !player.missing.is_empty()) {
        report.say("A rating takes 10 moves beyond the opening book, a phase 30, and a trend 10 games over four weeks.")?;
    }
    report.say("The rating tags of a player's own games are not read.")?;
    if ratings.players.iter().any(|player| player.rough) {
        report.say(ROUGH)?;
    }
    let shows_more = |player: &PlayerRating| details(player).iter().any(|cell| !cell.is_empty());
    if ratings.players.iter().any(shows_more) {
        report.say("After a phase's rating or a trend, ± marks its 90% interval: a smaller difference may be chance.")?;
    }
    report.finish_with(basis)
}

pub fn write_pool_fit(
    out: impl Write,
    format: Format,
    fit: &PoolFit,
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    report.list("accuracy", &fit.accuracy)?;
    report.say(&format!(
        "Mean errors in rating points over {} players, each estimated by a fit that left them out.",
        fit.players
    ))?;
    report.finish_with(basis)
}

pub(crate) fn rating(estimate: Option<Estimate>) -> String {
    or_blank(estimate.map(|own| own.rating))
}

pub(crate) fn interval(estimate: impl Into<Option<Estimate>>) -> String {
    or_blank(estimate.into().map(|own| format!("{} to {}", own.low, own.high)))
}

/// What to know before believing an estimate.
pub(crate) fn warning(player: &PlayerRating) -> &'static str {
    match player.estimate {
        None => "too few moves",
        _ if player.rough => "rough",
        _ if player.extrapolated => "little data there",
        _ => "",
    }
}

impl Row for PlayerRating {
    #[rustfmt::skip]
    const FIELDS: &[&str] = &[
        "name", "fide_id", "games", "moves", "rating", "low", "high", "pool", "scale", "extrapolated",
        "phases/opening/rating", "phases/opening/low", "phases/opening/high",
        "phases/middlegame/rating", "phases/middlegame/low", "phases/middlegame/high",
        "phases/endgame/rating", "phases/endgame/low", "phases/endgame/high",
        "trend/from", "trend/to", "trend/change", "trend/low", "trend/high", "rough",
    ];
    #[rustfmt::skip]
    const HEADINGS: &[&str] = &[
        "Player", ">FIDE ID", ">Games", ">Moves", ">Rating", ">90% interval", "Warning",
        ">Opening", ">Middlegame", ">Endgame", ">Trend", "Scale",
    ];

    fn cells(&self) -> Vec<String> {
        let mut cells = vec![
            self.name.clone(),
            or_blank(self.fide_id),
            self.games.to_string(),
            self.moves.to_string(),
            rating(self.estimate),
            interval(self.estimate),
            warning(self).into(),
        ];
        cells.extend(details(self).into_iter().chain([self.scale.clone()]));
        cells
    }
}

/// The three phases and the trend.
fn details(PlayerRating { phases, trend, .. }: &PlayerRating) -> [String; 4] {
    let phase = |phase: Option<PhaseRating>| {
        let Estimate { rating, low, high, .. } = phase?.estimate;
        Some(format!("{rating} ±{}", (high - low) / 2))
    };
    let trend = trend
        .as_ref()
        .map(|Trend { change, low, high, .. }| format!("{change:+} ±{}", (high - low) / 2));
    [phase(phases.opening), phase(phases.middlegame), phase(phases.endgame), trend].map(or_blank)
}

pub(crate) const PERIOD: &[&str] = &["From", "To", ">Games", ">Rating", ">90% interval"];

pub(crate) fn period(Period { from, to, games, estimate, .. }: &Period) -> Vec<String> {
    vec![
        from.clone(),
        to.clone(),
        games.to_string(),
        estimate.rating.to_string(),
        interval(*estimate),
    ]
}

impl Row for &GameRating {
    const FIELDS: &'static [&'static str] =
        &["index", "name", "rating", "low", "high", "game_id", "url"];
    const HEADINGS: &'static [&'static str] = &[">Game", "Player", ">Rating", ">90% interval"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.index.to_string(),
            self.name.clone(),
            rating(self.estimate),
            interval(self.estimate),
        ]
    }
}

impl Row for Accuracy {
    const FIELDS: &[&str] =
        &["games", "estimates", "error", "error_before", "error_of_mean", "coverage"];
    const HEADINGS: &[&str] = &[
        ">Games",
        ">Estimates",
        ">Error",
        ">Before calibrating",
        ">Guessing the mean",
        ">90% interval covers",
    ];

    fn cells(&self) -> Vec<String> {
        let errors =
            [self.error, self.error_before, self.error_of_mean].map(|error| format!("{error:.0}"));
        let counts = [self.games, self.estimates].map(|count| count.to_string());
        counts.into_iter().chain(errors).chain([format!("{:.0}%", 100.0 * self.coverage)]).collect()
    }
}
