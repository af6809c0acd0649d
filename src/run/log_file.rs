//! A run's log file, kept in step with its checkpoints.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::{FileWarning, Job, StoreError};
use crate::files::log::{LogFormat, Spool};
use crate::files::log_rows;
use crate::files::{LockedFile, name_of};
use crate::report::{Document, LogMark};
use crate::text::hexadecimal;

const TAIL_BYTES: u64 = 4096;

pub(super) struct LogFile {
    name: String,
    format: LogFormat,
    header: String,
    file: File,
    /// `None` for a pipe or a device, which can be written, but not cut back or read again.
    locked: Option<LockedFile>,
    /// The length of the header and of the rows of the games that the run has counted.
    bytes: u64,
    is_begun: bool,
    pub warnings: Vec<FileWarning>,
}

impl LogFile {
    /// Locks the log without changing it, and checks that it is the log of the run in `base`.
    /// Returns `None` if that run is finished.
    pub fn open<J: Job>(
        path: &Path,
        job: &J,
        base: &J::Document,
    ) -> Result<Option<Self>, StoreError> {
        let name = name_of(path);
        let format = LogFormat::of(path)?;
        let cannot_open = |error: io::Error| StoreError::Log(name.clone(), error.into());
        let other_log = || StoreError::OtherLog(name.clone());
        if base.is_complete() {
            if path.is_file()
                && !job.is_log_of(log_rows::rows(File::open(path).map_err(cannot_open)?), base)
            {
                return Err(other_log());
            }
            return Ok(None);
        }
        let mut locked = None;
        let file = if path.exists() && !path.is_file() {
            File::options().write(true).open(path)
        } else {
            locked.insert(LockedFile::open(path).map_err(cannot_open)?).file().try_clone()
        };
        let file = file.map_err(cannot_open)?;
        let bytes = base.run().log.as_ref().map_or(0, |mark| mark.bytes);
        let mut log = Self {
            name: name.clone(),
            format,
            header: job.log_header().unwrap_or_default(),
            file,
            warnings: Vec::from_iter(locked.as_ref().and_then(FileWarning::if_unlocked)),
            locked,
            bytes,
            is_begun: false,
        };
        if base.run().log.is_some() && log.mark().ok() != base.run().log {
            return Err(other_log());
        }
        Ok(Some(log))
    }

    /// Drops any rows beyond the games counted, and gives a new log its header.
    /// It is first called with the first row, so a run that fails at once leaves an old log as it is.
    pub fn begin(&mut self) -> Result<(), StoreError> {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(());
        }
        self.cut_back().map_err(|error| self.failure(error))?;
        if self.bytes == 0 { self.write(Ok(self.header.clone().as_bytes())) } else { Ok(()) }
    }

    /// Shortens the file to `bytes`. A file that is not a log is backed up first.
    fn cut_back(&mut self) -> io::Result<()> {
        let Some(locked) = &mut self.locked else { return Ok(()) };
        let mut head = Vec::new();
        locked.rewound()?.take(TAIL_BYTES).read_to_end(&mut head)?;
        let has_no_rows = self.header.as_bytes().starts_with(&head);
        if !has_no_rows && !self.format.is_unedited_log(locked.rewound()?) {
            self.warnings.push(FileWarning::back_up(locked)?);
        }
        locked.keep();
        self.file.set_len(self.bytes)?;
        self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }

    pub fn append(&mut self, rows: Spool) -> Result<(), StoreError> {
        if rows.bytes() == 0 {
            return Ok(());
        }
        self.begin()?;
        self.write(rows.into_rows())
    }

    fn write(&mut self, rows: io::Result<impl Read>) -> Result<(), StoreError> {
        match rows.and_then(|mut rows| io::copy(&mut rows, &mut self.file)) {
            Ok(bytes) => self.bytes += bytes,
            Err(error) => {
                // Removes a row that was only partly written.
                let _ = self.file.set_len(self.bytes);
                return Err(self.failure(error));
            }
        }
        Ok(())
    }

    /// Puts the rows safely on disk, so that a checkpoint may count them.
    pub fn sync(&mut self) -> Result<LogMark, StoreError> {
        let synced = if self.locked.is_some() { self.file.sync_data() } else { Ok(()) };
        synced.and_then(|()| self.mark()).map_err(|error| self.failure(error))
    }

    /// The length of the log and a hash of its end, by which a resumed run recognises it.
    fn mark(&mut self) -> io::Result<LogMark> {
        let mut tail = Vec::new();
        if self.locked.is_some() {
            tail.resize(self.bytes.min(TAIL_BYTES) as usize, 0);
            self.file.seek(SeekFrom::Start(self.bytes - tail.len() as u64))?;
            self.file.read_exact(&mut tail)?;
        }
        Ok(LogMark { bytes: self.bytes, tail: hexadecimal(&Sha256::digest(tail)) })
    }

    fn failure(&self, error: io::Error) -> StoreError {
        StoreError::WritingLog(self.name.clone(), error)
    }
}
