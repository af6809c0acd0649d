//! The `--log` file, kept in step with the checkpoints of `--output`.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::cli::exit::{Exit, Outcome};
use crate::experiment::log::LogFormat;
use crate::files::name_of;
use crate::report::LogMark;
use crate::text::hexadecimal;

const TAIL_BYTES: u64 = 4096;

pub(super) struct LogFile {
    name: String,
    format: LogFormat,
    file: File,
    /// A pipe or a device can be written, but not cut back or read again.
    is_regular: bool,
    /// The length of the part that belongs to the games counted.
    bytes: u64,
    is_begun: bool,
}

impl LogFile {
    /// Opens the log without changing it, and checks that it is the one that `mark` was made in.
    pub fn open(path: &Path, mark: Option<LogMark>) -> Outcome<Self> {
        let (name, format) = (name_of(path), LogFormat::of(path).map_err(Exit::Usage)?);
        let is_regular = path.metadata().ok().is_none_or(|metadata| metadata.is_file());
        let bytes = mark.as_ref().map_or(0, |mark| mark.bytes);
        let file = File::options()
            .read(is_regular)
            .write(true)
            .create(bytes == 0)
            .truncate(false)
            .open(path);
        let file = file.map_err(|error| {
            Exit::usage(format!("cannot open the log {name}: {error}; check the path"))
        })?;
        let mut log = Self { name, format, file, is_regular, bytes, is_begun: false };
        match mark.is_none_or(|mark| log.mark().is_ok_and(|found| found == mark)) {
            true => Ok(log),
            false => Err(Exit::usage(format!(
                "{} is not the log of this run, or has been changed; restore it, or start afresh",
                log.name
            ))),
        }
    }

    /// Drops any rows beyond the games counted, and gives a new log its header.
    /// That waits for the first row, so a run that fails at once spares an earlier log.
    pub fn begin(&mut self) -> Outcome {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(());
        }
        if self.is_regular {
            let cut = self.file.set_len(self.bytes).and_then(|()| self.file.seek(SeekFrom::End(0)));
            cut.map_err(|error| self.failure(&error))?;
        }
        if self.bytes == 0 { self.append(self.format.header().as_bytes()) } else { Ok(()) }
    }

    pub fn append(&mut self, rows: &[u8]) -> Outcome {
        if rows.is_empty() {
            return Ok(());
        }
        self.begin()?;
        if let Err(error) = self.file.write_all(rows) {
            // Leaves whole rows only.
            let _ = self.file.set_len(self.bytes);
            return Err(self.failure(&error));
        }
        self.bytes += rows.len() as u64;
        Ok(())
    }

    /// Puts the rows safely on disk, so that a checkpoint may count them.
    pub fn sync(&mut self) -> Outcome<LogMark> {
        let synced = if self.is_regular { self.file.sync_data() } else { Ok(()) };
        synced.and_then(|()| self.mark()).map_err(|error| self.failure(&error))
    }

    fn mark(&mut self) -> io::Result<LogMark> {
        let mut tail = Vec::new();
        if self.is_regular {
            tail.resize(self.bytes.min(TAIL_BYTES) as usize, 0);
            self.file.seek(SeekFrom::Start(self.bytes - tail.len() as u64))?;
            self.file.read_exact(&mut tail)?;
        }
        Ok(LogMark { bytes: self.bytes, tail: hexadecimal(&Sha256::digest(tail)) })
    }

    fn failure(&self, error: &io::Error) -> Exit {
        Exit::failed(format!(
            "cannot write the log {}: {error}; make room, or log elsewhere",
            self.name
        ))
    }
}
