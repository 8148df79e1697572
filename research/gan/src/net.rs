//! The residual network that both a generator and a discriminator are.

use std::{fmt, path::Path};

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Tensor};
use rand::{Rng, RngExt};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    encoding::PLANES,
    ops::{activate, convolve},
    store::{self, Tensors, device},
};

const FORMAT: &str = "kempelen-gan-network 1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NetRole {
    /// Gives 64 scores for the from-square and 64 for the to-square.
    Generator,
    /// Gives the log of the odds that a move is a person's.
    Discriminator,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub blocks: usize,
    pub channels: usize,
}

/// Its tensors never change, so a clone is cheap and stays as it was.
#[derive(Clone)]
pub(crate) struct Net {
    pub size: Size,
    pub tensors: Tensors,
}

impl NetRole {
    pub fn name(self) -> &'static str {
        match self {
            NetRole::Generator => "generator",
            NetRole::Discriminator => "discriminator",
        }
    }

    /// In a run's folder.
    pub fn file(self) -> String {
        format!("{}.safetensors", self.name())
    }

    fn shapes(self, size: Size) -> Vec<(String, Vec<usize>)> {
        let channels = size.channels;
        let (planes, outputs) =
            if self == NetRole::Generator { (PLANES, 128) } else { (PLANES + 2, 1) };
        let layers = (0..=2 * size.blocks).flat_map(|layer| {
            let inputs = if layer == 0 { planes } else { channels };
            [
                (format!("kernel.{layer}"), vec![3, 3, inputs, channels]),
                (format!("norm.{layer}"), vec![2, 8, 8, channels]),
            ]
        });
        layers
            .chain([("head".into(), vec![64 * channels, outputs]), ("bias".into(), vec![outputs])])
            .collect()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.blocks, self.channels)
    }
}

/// Weights spread as PyTorch's are: evenly within one over the root of a unit's inputs.
pub(crate) fn random_weights(shape: &[usize], inputs: usize, rng: &mut impl Rng) -> Result<Tensor> {
    let reach = (inputs as f32).sqrt().recip();
    let values = (0..shape.iter().product()).map(|_| rng.random_range(-reach..reach));
    Ok(Tensor::from_vec(values.collect(), shape, device())?)
}

impl Net {
    pub fn random(role: NetRole, size: Size, rng: &mut impl Rng) -> Result<Net> {
        let tensors = role.shapes(size).into_iter().map(|(name, shape)| {
            let zeros = |shape| Tensor::zeros(shape, DType::F32, device());
            let tensor = match (name.split('.').next(), shape.as_slice()) {
                (Some("bias"), shape) => zeros(shape)?,
                (Some("norm"), [_, board @ ..]) => {
                    Tensor::stack(&[(zeros(board)? + 1.0)?, zeros(board)?], 0)?
                }
                (_, shape) => random_weights(shape, shape.iter().rev().skip(1).product(), rng)?,
            };
            Ok((name, tensor))
        });
        Ok(Net { size, tensors: tensors.collect::<Result<_>>()? })
    }

    /// A generator whose scores for a square start from that square's units, by the same weights on
    /// all squares. What it learns on one square then holds on the others.
    pub fn with_local_head(mut self, rng: &mut impl Rng) -> Result<Net> {
        let channels = self.size.channels;
        let shared = random_weights(&[1, channels, 2, 1], channels, rng)?;
        let own_square = Tensor::eye(64, DType::F32, device())?.reshape((64, 1, 1, 64))?;
        let head = own_square.broadcast_mul(&shared)?.reshape((64 * channels, 128))?;
        self.tensors.insert("head".into(), head);
        Ok(self)
    }

    /// A discriminator that starts with a generator's grasp of the board.
    pub fn with_trunk_of(mut self, generator: &Net) -> Result<Net> {
        let move_planes = self.tensors["kernel.0"].narrow(2, PLANES, 2)?;
        let stem = Tensor::cat(&[&generator.tensors["kernel.0"], &move_planes], 2)?.contiguous()?;
        self.tensors
            .extend(generator.tensors.clone().into_iter().filter(|(name, _)| name.contains('.')));
        self.tensors.insert("kernel.0".into(), stem);
        Ok(self)
    }

    /// The last block's units, `(batch, 8, 8, channels)`.
    pub fn trunk(&self, planes: &Tensor) -> Result<Tensor> {
        let layer = |number: usize, input: &Tensor, skip: Option<&Tensor>| {
            let [kernel, norm] =
                ["kernel", "norm"].map(|part| &self.tensors[&format!("{part}.{number}")]);
            activate(&convolve(input, kernel)?, norm, skip)
        };
        let mut units = layer(0, planes, None)?;
        for block in 0..self.size.blocks {
            units = layer(2 * block + 2, &layer(2 * block + 1, &units, None)?, Some(&units))?;
        }
        Ok(units)
    }

    pub fn head(&self, units: &Tensor) -> Result<Tensor> {
        Ok(units
            .flatten_from(1)?
            .matmul(&self.tensors["head"])?
            .broadcast_add(&self.tensors["bias"])?)
    }

    pub fn forward(&self, planes: &Tensor) -> Result<Tensor> {
        self.head(&self.trunk(planes)?)
    }

    /// In half precision, which serves play at half the size.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        store::write(FORMAT, &store::each(&self.tensors, |tensor| tensor.to_dtype(DType::F16))?)
    }

    pub fn fingerprint(&self) -> Result<u64> {
        Ok(xxh3_64(&self.to_bytes()?))
    }

    /// From a network's file, or the folder of a run.
    pub fn load(role: NetRole, path: &Path) -> Result<Net> {
        let path = if path.is_dir() { &path.join(role.file()) } else { path };
        let read = || Net::of(role, store::read(FORMAT, &kempelen_model::file::load(path)?)?);
        read().with_context(|| format!("cannot use the {} {}", role.name(), path.display()))
    }

    /// Checks that the tensors are all that such a network needs.
    pub fn of(role: NetRole, tensors: Tensors) -> Result<Net> {
        let tensors = store::each(&tensors, |tensor| tensor.to_dtype(DType::F32))?;
        let channels = tensors.get("norm.0").and_then(|norm| norm.dims().last().copied());
        let size =
            Size { blocks: tensors.len().saturating_sub(4) / 4, channels: channels.unwrap_or(0) };
        let shapes = role.shapes(size);
        let fits = |(name, shape): &(String, Vec<usize>)| {
            tensors.get(name).is_some_and(|found| found.dims() == shape)
        };
        ensure!(
            size.channels > 0
                && size.channels.is_multiple_of(32)
                && shapes.len() == tensors.len()
                && shapes.iter().all(fits),
            "its tensors are not those of a {}",
            role.name()
        );
        for (name, tensor) in &tensors {
            ensure!(
                tensor.sum_all()?.to_scalar::<f32>()?.is_finite(),
                "its tensor {name} holds a value out of range"
            );
        }
        Ok(Net { size, tensors })
    }
}
