use std::{fs, ops::Range, path::Path, sync::LazyLock};

use kempelen_engine::{Analysis, Depths};
use ndarray::s;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Forecast, ModelError, Situation, file,
    input::{Batch, CALCULATION_READS, FORESIGHT_READS, HUNCH_READS, columns},
    net::{Groups, Ranker, Weights, softmax},
};

/// The analysis that the model was trained to read.
pub const DEPTHS: Depths = Depths::new(4, 8);

/// Positions in one pass: enough for matrix products to be quick, few enough to stay in cache.
const POSITIONS_A_PASS: usize = 16;

/// The human-move model.
#[derive(Clone)]
pub struct Model {
    weights: Weights,
    fingerprint: String,
}

impl Model {
    /// The model that ships with Kempelen.
    pub fn built_in() -> &'static Model {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../weights/human.safetensors"))
                .expect("the built-in weights are whole")
        });
        &MODEL
    }

    /// Reads weights written by `kempelen lab`.
    pub fn load(path: &Path) -> Result<Model, ModelError> {
        Model::from_bytes(&fs::read(path)?)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Model, ModelError> {
        let mut weights = Weights::zeros();
        file::read(bytes, file::MODEL, &mut weights)?;
        Ok(Model { weights, fingerprint: format!("{:016x}", xxh3_64(bytes)) })
    }

    /// A short name for exactly these weights.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// A forecast for each situation, sharper where it comes with an analysis at [`DEPTHS`].
    ///
    /// # Panics
    /// If a situation has no legal move.
    pub fn forecast(&self, turns: &[(&Situation, Option<&Analysis>)]) -> Vec<Forecast> {
        turns.chunks(POSITIONS_A_PASS).flat_map(|turns| self.pass(turns)).collect()
    }

    fn pass(&self, turns: &[(&Situation, Option<&Analysis>)]) -> Vec<Forecast> {
        let batch = Batch::of(turns.iter().map(|&(situation, _)| situation));
        let sight = self.weights.sight.forward(&batch).ranker;
        let mut forecasts = Vec::with_capacity(turns.len());
        for ((&(situation, analysis), rows), moves) in
            turns.iter().zip(batch.groups.rows()).zip(batch.legal)
        {
            assert!(!moves.is_empty(), "a finished game has no next move");
            let mut curves = sight.scores.slice(s![rows.clone(), ..]).to_owned();
            let units = sight.last_units().slice(s![rows, ..]);
            let columns = columns(situation, &moves, units, curves.view(), analysis);
            let run = |ranker: &Ranker, reads: Range<usize>| {
                let input = columns.slice(s![.., reads]).as_standard_layout().into_owned();
                ranker.forward(input, &Groups::from_iter([moves.len()])).scores
            };
            let engine = if analysis.is_some() {
                curves += &run(&self.weights.calculation, CALCULATION_READS);
                run(&self.weights.foresight, FORESIGHT_READS)
            } else {
                run(&self.weights.hunch, HUNCH_READS)
            };
            let engine = softmax(engine.column(0).to_vec());
            forecasts.push(Forecast { moves, curves, engine });
        }
        forecasts
    }
}
