//! Some positions as people see them, without an engine.

use crate::{
    Situation,
    input::{Batch, Breadth, Shortlist},
    net::{Glance, GlanceTrace, Matrix, Sight, SightTrace},
};

/// A pass through the glance and sight, with all that the later stages and training read.
pub struct Look<'a> {
    pub batch: Batch<'a>,
    pub glance: GlanceTrace,
    pub shortlist: Shortlist,
    pub sight: SightTrace,
    /// A row for each legal move.
    pub curves: Matrix,
}

impl<'a> Look<'a> {
    pub fn new(
        glance: &Glance,
        sight: &Sight,
        breadth: Breadth,
        situations: impl IntoIterator<Item = &'a Situation>,
    ) -> Look<'a> {
        let batch = Batch::of(situations);
        let glance = glance.forward(&batch);
        let shortlist = Shortlist::new(&batch, &glance.curves, breadth);
        let sight = sight.forward(&batch, &shortlist);
        let curves = shortlist.curves(&sight.ranker.scores);
        Look { batch, glance, shortlist, sight, curves }
    }
}
