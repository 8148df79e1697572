//! A document of rows in any format, written as the rows come.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::row::{self, Row};
use crate::{note::Note, provenance::Provenance, text::printable};

/// A long table is laid out this many rows at a time, so that it needs no more memory than that.
const PAGE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Table,
    Json,
    /// Like CSV, it has room for one list.
    JsonLines,
    Csv,
}

/// What a result rests on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Basis {
    /// The model's fingerprint.
    pub model: String,
    pub engine: Option<String>,
    /// What was assumed, and where figures are rougher than they look.
    pub notes: Vec<String>,
}

impl Basis {
    pub fn new(provenance: &Provenance, notes: &[Note]) -> Basis {
        Basis {
            model: provenance.model.clone(),
            engine: provenance.engine.clone(),
            notes: notes.iter().map(Note::to_string).collect(),
        }
    }
}

/// For results of one's own, in the formats of the command.
pub struct Report<W> {
    out: W,
    format: Format,
    /// Whether a JSON field has been written.
    begun: bool,
    rows: usize,
    headings: &'static [&'static str],
    page: Vec<Vec<String>>,
}

impl<W: Write> Report<W> {
    pub fn new(out: W, format: Format) -> Report<W> {
        Report { out, format, begun: false, rows: 0, headings: &[], page: Vec::new() }
    }

    pub fn list<R: Row>(&mut self, name: &str, rows: &[R]) -> io::Result<()> {
        self.open_list::<R>(name)?;
        rows.iter().try_for_each(|row| self.push(row))?;
        self.close_list()
    }

    pub fn open_list<R: Row>(&mut self, name: &str) -> io::Result<()> {
        (self.rows, self.headings) = (0, R::HEADINGS);
        match self.format {
            Format::Table | Format::JsonLines => Ok(()),
            Format::Json => self.key(name).and_then(|()| self.out.write_all(b"[")),
            Format::Csv => self.record(&row::csv_header::<R>()),
        }
    }

    pub fn push<R: Row>(&mut self, row: &R) -> io::Result<()> {
        self.rows += 1;
        match self.format {
            Format::Table => {
                self.page.push(row.cells());
                if self.page.len() == PAGE { self.turn_page() } else { Ok(()) }
            }
            Format::Json => {
                self.out.write_all(if self.rows == 1 { b"\n" } else { b",\n" })?;
                Ok(serde_json::to_writer(&mut self.out, row)?)
            }
            Format::JsonLines => self.json_line(row),
            Format::Csv => self.record(&row::csv_record(row)?),
        }
    }

    pub fn json_line(&mut self, item: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, item)?;
        writeln!(self.out)
    }

    pub fn close_list(&mut self) -> io::Result<()> {
        match self.format {
            Format::Table => self.turn_page(),
            Format::Json => self.out.write_all(b"\n]"),
            Format::JsonLines | Format::Csv => Ok(()),
        }
    }

    /// A field that only JSON has room for.
    pub fn json_value(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
        if self.format == Format::Json {
            self.key(name)?;
            serde_json::to_writer(&mut self.out, value)?;
        }
        Ok(())
    }

    /// A line for people, which only tables have.
    pub fn say(&mut self, text: &str) -> io::Result<()> {
        if self.format == Format::Table {
            writeln!(self.out, "{}", printable(text))?;
        }
        Ok(())
    }

    /// A table for people, of rows that the other formats hold in another shape.
    pub fn say_table(&mut self, headings: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
        row::table(headings, rows).lines().try_for_each(|line| self.say(line))
    }

    /// Ends the document with what it rests on.
    pub fn finish_with(mut self, basis: &Basis) -> io::Result<()> {
        let engine =
            basis.engine.as_deref().unwrap_or("none, so these results are the weaker kind");
        self.say(&format!("Engine: {engine}. Model: {}.", basis.model))?;
        basis.notes.iter().try_for_each(|note| self.say(note))?;
        self.json_value("basis", basis)?;
        self.finish()
    }

    pub fn finish(mut self) -> io::Result<()> {
        if self.format == Format::Json {
            self.out.write_all(b"}\n")?;
        }
        self.out.flush()
    }

    fn key(&mut self, name: &str) -> io::Result<()> {
        let before = if std::mem::replace(&mut self.begun, true) { ",\n" } else { "{" };
        write!(self.out, "{before}\"{name}\":")
    }

    fn record(&mut self, cells: &[String]) -> io::Result<()> {
        // Into memory first: the CSV writer flushes when dropped, and hides the kind of an error.
        let mut line = csv::Writer::from_writer(Vec::new());
        line.write_record(cells)?;
        self.out.write_all(&line.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }

    fn turn_page(&mut self) -> io::Result<()> {
        let page = std::mem::take(&mut self.page);
        if page.is_empty() {
            Ok(())
        } else {
            writeln!(self.out, "{}\n", row::table(self.headings, &page))
        }
    }
}

/// One list as a whole document.
pub fn write_rows(
    out: &mut dyn Write,
    format: Format,
    name: &str,
    rows: &[impl Row],
) -> crate::Result<()> {
    let mut report = Report::new(out, format);
    report.list(name, rows)?;
    Ok(report.finish()?)
}
