//! The `info` lines in which an engine reports on a search.

use shakmaty::uci::UciMove;

use crate::{Line, Score};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InfoLine {
    pub depth: u8,
    /// The line's place among several, from 1.
    pub rank: u32,
    /// False when the score is only an upper or a lower bound.
    pub exact: bool,
    pub line: Line,
}

impl InfoLine {
    /// Reads an `info` line that scores a move; anything else gives `None`.
    pub fn parse(text: &str) -> Option<InfoLine> {
        let mut words = text.strip_prefix("info")?.split_ascii_whitespace();
        let (mut depth, mut rank, mut exact, mut score, mut first) = (None, 1, true, None, None);
        while let Some(word) = words.next() {
            match word {
                "depth" => depth = words.next()?.parse().ok(),
                "multipv" => rank = words.next()?.parse().ok()?,
                "cp" => score = Some(Score::Centipawns(saturated(words.next()?)?)),
                "mate" => score = Some(Score::Mate(saturated(words.next()?)?)),
                "lowerbound" | "upperbound" => exact = false,
                "pv" => first = words.next()?.parse::<UciMove>().ok(),
                "string" => break,
                _ => {}
            }
        }
        Some(InfoLine { depth: depth?, rank, exact, line: Line { first: first?, score: score? } })
    }
}

fn saturated(number: &str) -> Option<i16> {
    let number: i64 = number.parse().ok()?;
    Some(number.clamp((-i16::MAX).into(), i16::MAX.into()) as i16)
}

/// The line that stands at each depth from 1 to `depth`, or `None` without any report.
///
/// Engines skip depths, stop early at a mate, and repeat a depth after a bound. So each depth
/// takes the last exact report at or below it, failing that the last bound, and failing that the
/// first report of all.
pub(crate) fn by_depth<'a>(
    reports: impl Iterator<Item = &'a InfoLine> + Clone,
    depth: u8,
) -> Option<Vec<Line>> {
    let first = reports.clone().next()?;
    let standing_at = |limit| {
        let known = reports.clone().filter(|report| report.depth <= limit);
        known.max_by_key(|report| (report.exact, report.depth)).unwrap_or(first).line
    };
    Some((1..=depth).map(standing_at).collect())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

    use super::*;

    fn scores(text: &str, depth: u8) -> Option<Vec<Score>> {
        let reports: Vec<_> = text.lines().filter_map(InfoLine::parse).collect();
        Some(by_depth(reports.iter(), depth)?.iter().map(|line| line.score).collect())
    }

    #[test]
    fn reads_fields_in_any_order() {
        let report = InfoLine::parse("info multipv 2 pv e7e8q a1a2 score mate -3 depth 7").unwrap();
        assert_eq!((report.depth, report.rank, report.exact), (7, 2, true));
        assert_eq!(report.line, Line { first: "e7e8q".parse().unwrap(), score: Score::Mate(-3) });
    }

    #[test]
    fn passes_over_lines_that_score_no_move() {
        let text = "info string depth 3 score cp 5 pv e2e4\ninfo depth 3 currmove e2e4\n\
                    info depth 0 score mate 0\nbestmove e2e4";
        assert_eq!(scores(text, 3), None);
    }

    #[test]
    fn exact_scores_beat_bounds_and_gaps_are_filled() {
        let text = "info depth 2 score cp 20 pv e2e4\ninfo depth 3 score cp 99 lowerbound pv e2e4\n\
                    info depth 4 score cp 1 pv e2e4\ninfo depth 4 score cp 40 pv e2e4\n\
                    info depth 4 score cp -99 upperbound pv e2e4";
        assert_eq!(scores(text, 5).unwrap(), [20, 20, 20, 40, 40].map(Score::Centipawns));
    }

    #[test]
    fn a_bound_stands_when_nothing_is_exact() {
        let text = "info depth 1 score cp 999999 lowerbound pv e2e4";
        assert_eq!(scores(text, 1).unwrap(), [Score::Centipawns(i16::MAX)]);
    }

    #[test]
    fn shuffled_words_never_invent_a_move() {
        let words = ["depth", "3", "cp", "mate", "-99999999999", "pv", "e2e4", "multipv", "é"];
        let mut rng = StdRng::seed_from_u64(1);
        let mut read = 0;
        for _ in 0..50_000 {
            let line: Vec<_> =
                (0..rng.random_range(0..20)).map(|_| *words.choose(&mut rng).unwrap()).collect();
            if let Some(report) = InfoLine::parse(&format!("info {}", line.join(" "))) {
                assert_eq!((report.depth, report.line.first.to_string()), (3, "e2e4".into()));
                read += 1;
            }
        }
        assert!(read > 0);
    }
}
