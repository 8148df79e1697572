//! All that a run has learned, and the checkpoint that holds it.

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};

use super::{adam::Adam, curve::StepMetrics, divergence::sound_loss, replay::ReplayBuffer};
use crate::{
    Recipe,
    encoding::Squares,
    net::{Net, NetRole},
    store::{self, Tensors},
};

/// The file's name in a run's folder.
pub(crate) const CHECKPOINT: &str = "checkpoint.safetensors";
const FORMAT: &str = "kempelen-gan-checkpoint 1";

#[derive(Clone)]
pub(crate) struct Learner {
    pub net: Net,
    pub adam: Adam,
}

#[derive(Clone)]
pub(crate) struct TrainingState {
    /// What the run was made from, so that no other resumes from it.
    pub(super) identity: String,
    pub(super) generator: Option<Learner>,
    pub(super) discriminator: Option<Learner>,
    pub(super) replay: ReplayBuffer,
    pub steps: Vec<StepMetrics>,
}

impl Learner {
    pub fn new(net: Net) -> Result<Learner> {
        Ok(Learner { adam: Adam::new(&net.tensors)?, net })
    }

    /// Takes one step down the loss that `work` computes, and returns that loss.
    pub fn learn(
        &mut self,
        recipe: &Recipe,
        work: impl FnOnce(&Net) -> Result<Tensor>,
    ) -> Result<f32> {
        let watched = Net { tensors: Adam::watch(&self.net.tensors)?, ..self.net };
        let loss = work(&watched)?;
        self.net.tensors = self.adam.descend(&watched.tensors, &loss, recipe)?;
        sound_loss(&loss)
    }
}

impl TrainingState {
    pub(super) fn learners(&self) -> impl Iterator<Item = (NetRole, &Learner)> {
        let both =
            [(NetRole::Generator, &self.generator), (NetRole::Discriminator, &self.discriminator)];
        both.into_iter().filter_map(|(role, learner)| Some((role, learner.as_ref()?)))
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let figures =
            self.steps.iter().flat_map(StepMetrics::values).map(|value| value.unwrap_or(f32::NAN));
        let replay = self.replay.0.iter().flat_map(|&(place, m)| [place as u32, m.index() as u32]);
        let mut tensors = Tensors::from([
            ("identity".into(), Tensor::new(self.identity.as_bytes(), &Device::Cpu)?),
            ("steps".into(), Tensor::from_iter(figures, &Device::Cpu)?),
            ("replay".into(), Tensor::from_iter(replay, &Device::Cpu)?),
        ]);
        for (role, Learner { net, adam }) in self.learners() {
            for (part, own) in
                [("weights", &net.tensors), ("means", &adam.means), ("squares", &adam.squares)]
            {
                let named = own.iter().map(|(name, tensor)| {
                    (format!("{}/{part}/{name}", role.name()), tensor.clone())
                });
                tensors.extend(named);
            }
        }
        store::write(FORMAT, &tensors)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<TrainingState> {
        let tensors = store::read(FORMAT, bytes)?;
        let list =
            |name: &str| tensors.get(name).with_context(|| format!("it lacks the tensor {name}"));
        let steps: Vec<_> = (list("steps")?.to_vec1::<f32>()?.as_chunks().0.iter())
            .map(|values| {
                StepMetrics::of(values.map(|value| Some(value).filter(|value| !value.is_nan())))
            })
            .collect();
        let replay = (list("replay")?.to_vec1::<u32>()?.as_chunks().0.iter())
            .map(|&[place, m]| (place as usize, Squares::at(m as usize)))
            .collect();
        let learner = |role: NetRole| {
            let [weights, means, squares] = ["weights", "means", "squares"].map(|part| {
                let prefix = format!("{}/{part}/", role.name());
                let own = tensors.iter().filter_map(|(name, tensor)| {
                    Some((name.strip_prefix(&prefix)?.into(), tensor.clone()))
                });
                own.collect::<Tensors>()
            });
            if weights.is_empty() {
                return Ok(None);
            }
            ensure!(
                means.keys().eq(weights.keys()) && squares.keys().eq(weights.keys()),
                "it lacks part of the optimiser"
            );
            let steps = steps.iter().filter(|step| step.learner() == role).count();
            Ok(Some(Learner { net: Net::of(role, weights)?, adam: Adam { means, squares, steps } }))
        };
        Ok(TrainingState {
            identity: String::from_utf8(list("identity")?.to_vec1()?)?,
            generator: learner(NetRole::Generator)?,
            discriminator: learner(NetRole::Discriminator)?,
            replay: ReplayBuffer(replay),
            steps,
        })
    }
}

/// The generator that a checkpoint holds.
pub(crate) fn generator_in(checkpoint: &[u8]) -> Result<Net> {
    Ok(TrainingState::from_bytes(checkpoint)?.generator.context("it holds no generator")?.net)
}
