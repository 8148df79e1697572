//! Bounds on what a compressed file may unpack to.

use std::{
    io::{self, Read},
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
};

pub(crate) type Bytes = Box<dyn Read + Send>;

/// A file may unpack to this many times its size, which is ten times what PGN does, and to `SLACK` more.
pub(crate) const MAX_RATIO: i64 = 200;
const SLACK: i64 = 256 << 20;

/// How deep within one file some bytes lie, and how many more all its layers may give.
#[derive(Clone)]
pub(crate) struct Nesting {
    pub layers: usize,
    allowance: Arc<AtomicI64>,
}

impl Nesting {
    pub fn outermost(bytes_read: u64) -> Nesting {
        let allowance = SLACK + MAX_RATIO * bytes_read as i64;
        Nesting { layers: 0, allowance: Arc::new(allowance.into()) }
    }

    pub fn within(&self) -> Nesting {
        Nesting { layers: self.layers + 1, ..self.clone() }
    }

    /// Each byte read adds `worth` to the allowance.
    pub fn meter(&self, bytes: impl Read + Send + 'static, worth: i64) -> Bytes {
        Box::new(Metered { bytes, worth, allowance: self.allowance.clone() })
    }
}

struct Metered<R> {
    bytes: R,
    worth: i64,
    allowance: Arc<AtomicI64>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if self.allowance.fetch_add(self.worth * count as i64, Relaxed) < 0 {
            let message = format!(
                "it unpacks to over {MAX_RATIO} times its size; if it is sound, unpack it first"
            );
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(count)
    }
}
