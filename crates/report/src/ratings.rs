use std::io::{self, Write};

use kempelen_core::{Estimate, GameRating, PlayerRating, Ratings};

use crate::{
    Basis, Format,
    report::Report,
    row::{Row, or_blank},
};

pub fn write_ratings(
    out: impl Write,
    format: Format,
    ratings: &Ratings,
    per_game: bool,
    basis: &Basis,
) -> io::Result<()> {
    let mut report = Report::new(out, format);
    // A CSV file holds one kind of row.
    if !(per_game && format == Format::Csv) {
        report.list("players", &ratings.players)?;
    }
    if per_game {
        report.list("games", &ratings.games)?;
    }
    report.say(
        "Rating tags are not read. From few moves, an estimate leans towards the pool's mean.",
    )?;
    report.finish_with(basis)
}

pub(crate) fn interval(estimate: Estimate) -> String {
    format!("{} to {}", estimate.low, estimate.high)
}

impl Row for PlayerRating {
    const FIELDS: &[&str] =
        &["name", "fide_id", "games", "moves", "rating", "low", "high", "pool", "scale"];
    const HEADINGS: &[&str] =
        &["Player", ">FIDE ID", ">Games", ">Moves", ">Rating", ">90% interval", "Scale"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            or_blank(self.fide_id),
            self.games.to_string(),
            self.moves.to_string(),
            self.estimate.rating.to_string(),
            interval(self.estimate),
            self.scale.clone(),
        ]
    }
}

impl Row for GameRating {
    const FIELDS: &[&str] = &["index", "name", "rating", "low", "high"];
    const HEADINGS: &[&str] = &[">Game", "Player", ">Rating", ">90% interval"];

    fn cells(&self) -> Vec<String> {
        let rating = self.estimate.rating.to_string();
        vec![self.index.to_string(), self.name.clone(), rating, interval(self.estimate)]
    }
}
