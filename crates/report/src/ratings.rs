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
    report.say("Estimates come from each player's own moves; rating tags are not read.")?;
    report.finish_with(basis)
}

fn interval(estimate: Estimate) -> String {
    format!("{} to {}", estimate.low, estimate.high)
}

impl Row for PlayerRating {
    const FIELDS: &[&str] = &["name", "fide_id", "games", "rating", "low", "high", "pool", "scale"];
    const HEADINGS: &[&str] =
        &["Player", ">FIDE ID", ">Games", ">Rating", ">90% interval", "Scale"];

    fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            or_blank(self.fide_id),
            self.games.to_string(),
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
