//! Networks as safetensors files. The metadata key `format` names the kind and its version.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    path::Path,
};

use half::f16;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::{
    matrix::{Matrix, flat_mut},
    net::Network,
};

/// A kind of file.
#[derive(Clone, Copy, PartialEq)]
pub struct WeightsFormat {
    pub name: &'static str,
    /// Half precision serves inference at half the size; training needs every bit.
    pub half: bool,
}

/// A change to the features or to the layers needs a new version.
pub const MODEL: WeightsFormat = WeightsFormat { name: "kempelen-human-model 3", half: true };
/// Its rating head has another form.
pub(crate) const MODEL_2: WeightsFormat = WeightsFormat { name: "kempelen-human-model 2", ..MODEL };

/// Why a file of weights cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a whole safetensors file ({0})")]
    Unreadable(String),
    #[error("its format is {found:?}, and this version of Kempelen reads {expected:?}")]
    WeightsFormat { found: String, expected: &'static str },
    #[error("its tensor {0} is missing, has the wrong shape, or holds a value out of range")]
    Tensor(String),
}

/// Dozens of times the largest file that Kempelen writes.
const MAX_BYTES: u64 = 1 << 30;

/// The bytes of a model, or of any other file that is held whole in memory.
pub fn load(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let stated = file.metadata()?.len();
    // A pipe or a device states no size.
    if stated > MAX_BYTES || file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GiB"));
    }
    Ok(bytes)
}

pub fn write(format: WeightsFormat, network: &mut impl Network) -> Vec<u8> {
    let dtype = if format.half { Dtype::F16 } else { Dtype::F32 };
    let encode = |values: &[f32]| -> Vec<u8> {
        if format.half {
            values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect()
        } else {
            values.iter().flat_map(|value| value.to_le_bytes()).collect()
        }
    };
    let tensors: Vec<_> = (network.tensors().into_iter())
        .map(|(name, tensor)| (name, tensor.shape().to_vec(), encode(flat_mut(tensor))))
        .collect();
    let views = tensors.iter().map(|(name, shape, bytes)| {
        (name, TensorView::new(dtype, shape.clone(), bytes).expect("the bytes fill the shape"))
    });
    let metadata = HashMap::from([("format".to_owned(), format.name.to_owned())]);
    safetensors::serialize(views, Some(metadata)).expect("the tensors are well formed")
}

/// Fills `network` from a file's bytes.
pub fn read(
    bytes: &[u8],
    format: WeightsFormat,
    network: &mut impl Network,
) -> Result<(), ModelError> {
    TensorFile::open(bytes, &[format])?.fill(network.tensors())
}

/// The tensors of a file.
pub(crate) struct TensorFile<'a> {
    pub format: WeightsFormat,
    tensors: SafeTensors<'a>,
}

impl<'a> TensorFile<'a> {
    /// It may have any of the `formats`, of which the first is today's.
    pub fn open(bytes: &'a [u8], formats: &[WeightsFormat]) -> Result<TensorFile<'a>, ModelError> {
        let unreadable =
            |error: safetensors::SafeTensorError| ModelError::Unreadable(error.to_string());
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let found = header.metadata().as_ref().and_then(|metadata| metadata.get("format"));
        let found = found.map_or("unnamed", String::as_str);
        let Some(&format) = formats.iter().find(|format| format.name == found) else {
            let expected = formats[0].name;
            return Err(ModelError::WeightsFormat { found: found.to_owned(), expected });
        };
        Ok(TensorFile { format, tensors: SafeTensors::deserialize(bytes).map_err(unreadable)? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    pub fn matrix(&self, name: &str) -> Option<Matrix> {
        let view = self.tensors.tensor(name).ok()?;
        Matrix::from_shape_vec(<[usize; 2]>::try_from(view.shape()).ok()?, decode(&view)?).ok()
    }

    pub fn fill(&self, tensors: Vec<(String, &mut Matrix)>) -> Result<(), ModelError> {
        for (name, tensor) in tensors {
            let found = self.matrix(&name).filter(|own| own.dim() == tensor.dim());
            *tensor = found.ok_or(ModelError::Tensor(name))?;
        }
        Ok(())
    }
}

fn decode(view: &TensorView) -> Option<Vec<f32>> {
    let bytes = view.data();
    let values: Vec<f32> = match view.dtype() {
        Dtype::F16 => bytes.as_chunks().0.iter().map(|&b| f16::from_le_bytes(b).into()).collect(),
        Dtype::F32 => bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect(),
        _ => return None,
    };
    values.iter().all(|value| value.is_finite()).then_some(values)
}
