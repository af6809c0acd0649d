//! Rows that wait for their turn in the log. A long match has more than memory should hold.

use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use tempfile::{SpooledTempFile, spooled_tempfile_in};

const BYTES_IN_MEMORY: usize = 1 << 20;

pub(crate) struct Spool {
    rows: SpooledTempFile,
    bytes: u64,
    /// It is reported when the rows are read, so that it ends the run as any failed write does.
    error: Option<io::Error>,
}

impl Spool {
    /// What outgrows memory goes to a nameless file in `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { rows: spooled_tempfile_in(BYTES_IN_MEMORY, folder), bytes: 0, error: None }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn push(&mut self, row: &[u8]) {
        if self.error.is_none() {
            self.error = self.rows.write_all(row).err();
        }
        self.bytes += row.len() as u64;
    }

    /// Drops the later rows. No more may be added.
    pub fn truncate(&mut self, bytes: u64) {
        self.bytes = bytes;
    }

    pub fn into_rows(mut self) -> io::Result<impl Read> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.rows.rewind()?;
        Ok(BufReader::with_capacity(1 << 17, self.rows.take(self.bytes)))
    }
}
