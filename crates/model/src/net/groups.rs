use std::ops::Range;

/// Which rows of a matrix of moves belong to which position.
#[derive(Default)]
pub struct Groups(Vec<Range<usize>>);

impl Groups {
    /// Adds a position with this many moves.
    pub fn push(&mut self, moves: usize) {
        let start = self.0.last().map_or(0, |rows| rows.end);
        self.0.push(start..start + moves);
    }

    /// Each position's rows.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.0.iter().cloned()
    }

    /// For each row, the number of its position.
    pub fn owners(&self) -> impl Iterator<Item = usize> {
        self.rows().enumerate().flat_map(|(position, rows)| rows.map(move |_| position))
    }
}

impl FromIterator<usize> for Groups {
    fn from_iter<I: IntoIterator<Item = usize>>(sizes: I) -> Groups {
        let mut groups = Groups::default();
        sizes.into_iter().for_each(|moves| groups.push(moves));
        groups
    }
}
