/// Rows of numbered facts. A network sums one learned vector for each fact in a row.
#[derive(Default)]
pub struct Bags {
    facts: Vec<u16>,
    ends: Vec<usize>,
    vocabulary: usize,
}

impl Bags {
    pub(super) fn push(&mut self, describe: impl FnOnce(&mut Bag)) {
        let mut bag = Bag { facts: &mut self.facts, offset: 0 };
        describe(&mut bag);
        self.vocabulary = bag.offset;
        self.ends.push(self.facts.len());
    }

    pub(super) fn vocabulary(&self) -> usize {
        self.vocabulary
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        (0..self.ends.len()).map(|row| {
            let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.facts[start..self.ends[row]]
        })
    }
}

/// One row being written.
///
/// Each call states a family of facts by the sizes of its parts, and takes the next block of
/// numbers for it. So every row must make the same calls in the same order. A part's value stops
/// at its size: with size 4, "3" means "3 or more".
pub(super) struct Bag<'a> {
    facts: &'a mut Vec<u16>,
    offset: usize,
}

impl Bag<'_> {
    #[inline]
    pub fn one<const N: usize>(&mut self, sizes: [usize; N], parts: [usize; N]) {
        self.each(sizes, [parts]);
    }

    #[inline]
    pub fn each<const N: usize>(
        &mut self,
        sizes: [usize; N],
        facts: impl IntoIterator<Item = [usize; N]>,
    ) {
        for parts in facts {
            let number = (0..N).fold(0, |n, i| n * sizes[i] + parts[i].min(sizes[i] - 1));
            self.facts.push((self.offset + number) as u16);
        }
        self.offset += sizes.iter().product::<usize>();
    }
}
