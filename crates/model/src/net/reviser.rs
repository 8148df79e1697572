//! The later stages: small networks that read numbers about every legal move.

use super::{Groups, Matrix, Network, Ranker, RankerTrace, named, product, within};

#[derive(Clone)]
pub struct Reviser {
    pub input: Matrix,
    pub ranker: Ranker,
}

impl Reviser {
    pub fn zeros(columns: usize, width: usize, layers: usize, outputs: usize) -> Reviser {
        let ranker = Ranker::zeros(width, layers, outputs);
        Reviser { input: Matrix::zeros((columns, width)), ranker }
    }

    pub fn forward(&self, columns: &Matrix, groups: &Groups) -> RankerTrace {
        self.ranker.forward(product(columns, &self.input), groups)
    }
}

impl Network for Reviser {
    fn tensors(&mut self) -> Vec<(String, &mut Matrix)> {
        named([("input", &mut self.input)]).chain(within("ranker", self.ranker.tensors())).collect()
    }
}
