//! A trained generator as a player: only legal moves count, and a pawn promotes to a queen.

use std::path::Path;

use anyhow::{Context, Result};
use kempelen_lab::play::{Agent, MoveDistribution};
use kempelen_model::{Situation, net::softmax};
use rayon::prelude::*;
use shakmaty::{Chess, Position};

use crate::{
    encoding::{Squares, boards},
    net::{Net, NetRole},
    store::device,
    train::state::{CHECKPOINT, generator_in},
};

/// Positions in one pass of a network that is not learning.
pub(crate) const BATCH: usize = 64;

pub struct Generator {
    pub(crate) name: String,
    pub(crate) net: Net,
}

impl Generator {
    /// From a network's file, or a run's folder or checkpoint. It is named after the file or run.
    pub fn load(path: &Path) -> Result<Generator> {
        let whole = std::path::absolute(path)?;
        let net = if path.ends_with(CHECKPOINT) {
            let read = || generator_in(&kempelen_model::file::load(path)?);
            read().with_context(|| format!("cannot use the checkpoint {}", path.display()))?
        } else {
            Net::load(NetRole::Generator, path)?
        };
        let is_in_run = path.ends_with(CHECKPOINT) || path.ends_with(NetRole::Generator.file());
        let named = whole.parent().filter(|_| is_in_run).unwrap_or(&whole);
        let name = named.file_name().unwrap_or_default().to_string_lossy();
        Ok(Generator { name: name.trim_end_matches(".safetensors").into(), net })
    }

    /// A move's weight is p(from) × p(to), over those of all legal moves.
    pub(crate) fn options(&self, positions: &[&Chess]) -> Result<Vec<MoveDistribution>> {
        let passes = positions.par_chunks(BATCH).map(|positions| {
            let scores: Vec<Vec<f32>> =
                self.net.forward(&boards(positions, device())?)?.to_vec2()?;
            Ok(positions
                .iter()
                .zip(&scores)
                .map(|(position, scores)| legal(position, scores))
                .collect())
        });
        Ok(passes.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect())
    }
}

fn legal(position: &Chess, scores: &[f32]) -> MoveDistribution {
    let mut moves = position.legal_moves();
    moves.retain(|m| m.promotion().is_none_or(|role| role == shakmaty::Role::Queen));
    let sums = moves.iter().map(|&m| {
        let [from, to] = Squares::of(m, position.turn()).0.map(usize::from);
        scores[from] + scores[64 + to]
    });
    MoveDistribution(moves.iter().copied().zip(softmax(sums.collect())).collect())
}

impl Agent for Generator {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn kind(&self) -> &'static str {
        "generator"
    }

    fn weigh(&self, situations: &[&Situation]) -> Result<Vec<MoveDistribution>> {
        self.options(&situations.iter().map(|situation| situation.position()).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, Square, fen::Fen};

    use super::*;

    #[test]
    fn the_shipped_generators_take_a_free_queen() {
        let fen: Fen =
            "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3".parse().unwrap();
        let position: Chess = fen.into_position(CastlingMode::Standard).unwrap();
        for name in ["baseline", "large-baseline", "pretrained-basic-gan", "pretrained-stock-gan"] {
            let path = format!("{}/weights/{name}.safetensors", env!("CARGO_MANIFEST_DIR"));
            let generator = Generator::load(path.as_ref()).unwrap();
            let argmax = generator.options(&[&position]).unwrap()[0].argmax();
            assert_eq!((generator.name.as_str(), argmax.to()), (name, Square::H4));
        }
    }

    #[test]
    fn weights_are_products_over_the_legal_moves_and_pawns_become_queens() {
        let fen: Fen = "k7/8/1K6/8/8/8/7p/8 b - - 0 1".parse().unwrap();
        let position: Chess = fen.into_position(CastlingMode::Standard).unwrap();
        let mut scores = [0.0; 128];
        // As Black sees them. No legal move starts on d4.
        scores[Square::H7 as usize] = 2f32.ln();
        scores[64 + Square::H8 as usize] = 1.5f32.ln();
        scores[Square::D4 as usize] = 9.0;
        let options = legal(&position, &scores).0.into_iter();
        let found: Vec<_> = options.map(|(m, weight)| format!("{m} {weight:.2}")).collect();
        assert_eq!(found, ["h2-h1=Q 0.75", "Ka8-b8 0.25"]);
    }
}
