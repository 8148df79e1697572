//! What earlier fetches have covered, kept in escape lines at the top of the file:
//!
//! ```text
//! % kempelen-fetch 1 games COUNT
//! % kempelen-fetch 1 covers SOURCE SPEED FROM TO ENDED_BY
//! ```
//!
//! The file holds each game of that source and speed which began from `FROM` up to `TO`, and which
//! ended by `ENDED_BY`.

use std::collections::BTreeMap;

use kempelen_games::Speed;
use rangemap::RangeSet;

use crate::{Source, time::Span};

pub(crate) const MARK: &str = "% kempelen-fetch ";
const FORMAT: &str = "1";

#[derive(Clone, Default, PartialEq)]
pub(crate) struct DownloadedSpans(BTreeMap<SpanKey, RangeSet<i64>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct SpanKey {
    source: String,
    speed: Speed,
    ended_by: i64,
}

impl DownloadedSpans {
    /// `None` for a format that this version does not know.
    pub fn read(preamble: &str, games: usize) -> Option<Self> {
        let (mut coverage, mut counted) = (Self::default(), None);
        for line in preamble.lines().filter_map(|line| line.strip_prefix(MARK)) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [FORMAT, "games", count] => counted = count.parse().ok(),
                [FORMAT, "covers", source, speed, from, to, ended_by] => {
                    let (speed, ended_by) = (speed.parse().ok()?, ended_by.parse().ok()?);
                    let scope = SpanKey { source: source.to_owned(), speed, ended_by };
                    coverage.insert(scope, from.parse().ok()?..to.parse().ok()?);
                }
                _ => return None,
            }
        }
        // Once someone has added or removed games, the lines prove nothing.
        Some(if counted == Some(games) { coverage } else { Self::default() })
    }

    pub fn lines(&self, games: usize) -> String {
        let mut text = format!("{MARK}{FORMAT} games {games}\n");
        for (SpanKey { source, speed, ended_by }, spans) in &self.0 {
            for Span { start, end } in spans.iter() {
                text +=
                    &format!("{MARK}{FORMAT} covers {source} {speed} {start} {end} {ended_by}\n");
            }
        }
        text
    }

    /// The parts of `span`, oldest first, in which a game that ended by then may be missing.
    pub fn gaps(&self, source: &Source, speeds: &[Speed], span: Span, ended_by: i64) -> Vec<Span> {
        if span.is_empty() {
            return Vec::new();
        }
        let (source, mut gaps) = (source.to_string(), RangeSet::new());
        for &speed in speeds {
            let scopes = self.0.iter().filter(|(scope, _)| {
                scope.source == source && scope.speed == speed && scope.ended_by >= ended_by
            });
            let covered: RangeSet<i64> = scopes.flat_map(|(_, spans)| spans.clone()).collect();
            gaps.extend(covered.gaps(&span));
        }
        gaps.into_iter().collect()
    }

    pub fn add(&mut self, source: &Source, speeds: &[Speed], span: Span, ended_by: i64) {
        for &speed in speeds {
            self.insert(SpanKey { source: source.to_string(), speed, ended_by }, span.clone());
        }
    }

    fn insert(&mut self, scope: SpanKey, span: Span) {
        if span.is_empty() {
            return;
        }
        // What the new claim implies need not be kept.
        let weakest = SpanKey { ended_by: i64::MIN, ..scope.clone() };
        self.0.range_mut(&weakest..&scope).for_each(|(_, spans)| spans.remove(span.clone()));
        self.0.retain(|_, spans| !spans.is_empty());
        self.0.entry(scope).or_default().insert(span);
    }
}
