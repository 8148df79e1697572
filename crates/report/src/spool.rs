use std::io::{self, BufWriter, Seek, Write};

use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::report::json_item;

/// A JSON list that waits for its turn, on disk once it is long.
pub(crate) struct Spool {
    items: BufWriter<SpooledTempFile>,
    empty: bool,
}

impl Spool {
    pub fn new() -> Spool {
        Spool { items: BufWriter::new(SpooledTempFile::new(1 << 20)), empty: true }
    }

    pub fn push(&mut self, item: &impl Serialize) -> io::Result<()> {
        json_item(&mut self.items, std::mem::take(&mut self.empty), item)
    }

    pub fn copy_to(self, out: &mut impl Write) -> io::Result<()> {
        let mut items = self.items.into_inner()?;
        items.rewind()?;
        out.write_all(b"[")?;
        io::copy(&mut items, out)?;
        out.write_all(b"\n]")
    }
}
