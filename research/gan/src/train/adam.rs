use anyhow::{Context, Result};
use candle_core::{Tensor, Var};

use crate::{
    Recipe,
    store::{Tensors, each},
};

/// Adam, with a state that a checkpoint can hold; the tensor library's keeps its own hidden.
#[derive(Clone)]
pub(crate) struct Adam {
    pub means: Tensors,
    pub squares: Tensors,
    pub steps: usize,
}

impl Adam {
    const EPSILON: f64 = 1e-8;

    pub fn new(weights: &Tensors) -> Result<Adam> {
        let zeros = each(weights, Tensor::zeros_like)?;
        Ok(Adam { means: zeros.clone(), squares: zeros, steps: 0 })
    }

    /// Copies of the weights whose gradients will be worked out.
    pub fn watch(weights: &Tensors) -> Result<Tensors> {
        each(weights, |tensor| Ok(Var::from_tensor(tensor)?.into_inner()))
    }

    /// The weights after one step down a loss that was computed from [watched](Adam::watch) ones.
    pub fn descend(
        &mut self,
        watched: &Tensors,
        loss: &Tensor,
        recipe: &Recipe,
    ) -> Result<Tensors> {
        let Recipe { beta1, beta2, .. } = *recipe;
        let gradients = loss.backward()?;
        self.steps += 1;
        let [first, second] = [beta1, beta2].map(|beta| 1.0 - beta.powi(self.steps as i32));
        let state = self.means.values_mut().zip(self.squares.values_mut());
        let moved = watched.iter().zip(state).map(|((name, weights), (mean, square))| {
            let gradient =
                gradients.get(weights).with_context(|| format!("{name} has no gradient"))?;
            let gradient = gradient.detach();
            *mean = ((&*mean * beta1)? + (&gradient * (1.0 - beta1))?)?;
            *square = ((&*square * beta2)? + (gradient.sqr()? * (1.0 - beta2))?)?;
            let slowness = first / recipe.rate(name, self.steps);
            let divisor =
                square.sqrt()?.affine(slowness / second.sqrt(), slowness * Adam::EPSILON)?;
            Ok((name.clone(), (weights.detach() - (&*mean / divisor)?)?))
        });
        moved.collect()
    }
}
