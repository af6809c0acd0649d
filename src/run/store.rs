//! The files that a run keeps, and going on from them.

use std::io;
use std::path::Path;

use thiserror::Error;

use super::log_file::LogFile;
use super::{Job, Obstacle, OutputFile, StoreError};
use crate::files::{HeldFile, name_of};
use crate::report::{Difference, Document};

/// Something that the user should hear about a run's files, though the run goes on.
#[derive(Debug, Error)]
pub(crate) enum FileWarning {
    #[error("{original} was not written by this program; it is kept as {copy}")]
    BackedUp { original: String, copy: String },
    #[error("cannot lock {0}: {1}; going on, so make sure that no other run writes the same files")]
    Unlocked(String, String),
}

impl FileWarning {
    pub(super) fn back_up(file: &HeldFile) -> io::Result<Self> {
        Ok(Self::BackedUp { original: name_of(file.path()), copy: name_of(&file.back_up()?) })
    }

    pub(super) fn if_unlocked(file: &HeldFile) -> Option<Self> {
        let error = file.lock_error.as_ref()?;
        Some(Self::Unlocked(name_of(file.path()), error.to_string()))
    }
}

/// A run's result file and its log, of which it may have either, both or neither.
pub(crate) struct Store<D> {
    output: Option<OutputFile<D>>,
    log: Option<LogFile>,
    earlier: Option<D>,
    has_warned_of_locks: bool,
}

impl<D: Document> Store<D> {
    pub(super) fn none() -> Self {
        Self { output: None, log: None, earlier: None, has_warned_of_locks: false }
    }

    /// Locks the result file, and finds the run to go on with.
    pub fn open(output: Option<&Path>, resume: bool) -> Result<Self, StoreError> {
        let Some(path) = output else { return Ok(Self::none()) };
        let mut output = OutputFile::open(path)?;
        Ok(Self { earlier: output.earlier_run(resume)?, output: Some(output), ..Self::none() })
    }

    pub fn earlier(&self) -> Option<&D> {
        self.earlier.as_ref()
    }

    /// Locks the log, and returns the report to start from: the earlier run's, or else `blank`.
    pub fn begin(
        &mut self,
        job: &impl Job<Document = D>,
        blank: D,
        log: Option<&Path>,
    ) -> Result<D, StoreError> {
        let mut base = blank;
        if let (Some(earlier), Some(output)) = (self.earlier.take(), &self.output) {
            if let Some(obstacle) = obstacle(&earlier, &base, log) {
                return Err(StoreError::Resume(output.name.clone(), obstacle));
            }
            base = earlier;
        }
        if let Some(path) = log {
            self.log = LogFile::open(path, job, &base)?;
        }
        Ok(base)
    }

    /// The name of the file that unfinished results go to.
    pub fn checkpoint_name(&self) -> Option<String> {
        self.output.as_ref().map(OutputFile::checkpoint_name)
    }

    pub(super) fn log(&mut self) -> Option<&mut LogFile> {
        self.log.as_mut()
    }

    /// `report` is called only if there is a file for it.
    pub fn save(&mut self, report: impl FnOnce() -> D) -> Result<(), StoreError> {
        let Some(output) = &mut self.output else { return Ok(()) };
        let mut report = report();
        if let Some(log) = &mut self.log {
            let mark = log.sync()?;
            report.run_mut().log = Some(mark).filter(|_| !report.is_complete());
        }
        output.save(&report)
    }

    /// Those that arose since the last call. Only the first file that has no lock is named.
    pub fn take_warnings(&mut self) -> Vec<FileWarning> {
        let mut warnings = Vec::new();
        if let Some(output) = &mut self.output {
            warnings.append(&mut output.warnings);
        }
        if let Some(log) = &mut self.log {
            warnings.append(&mut log.warnings);
        }
        warnings.retain(|warning| {
            !matches!(warning, FileWarning::Unlocked(..))
                || !std::mem::replace(&mut self.has_warned_of_locks, true)
        });
        warnings
    }
}

fn obstacle<D: Document>(earlier: &D, blank: &D, log: Option<&Path>) -> Option<Obstacle> {
    let run = earlier.run();
    let shard = |report: &D| report.run().shard.map_or("none".into(), |[k, n]| format!("{k}/{n}"));
    if let Some(difference) = earlier.difference(blank) {
        Some(Obstacle::Differs(difference))
    } else if run.shard != blank.run().shard {
        Some(Obstacle::Differs(Difference {
            setting: "shard",
            ours: shard(earlier),
            theirs: shard(blank),
        }))
    } else if !earlier.is_complete() && run.log.is_some() != log.is_some() {
        Some(if log.is_none() { Obstacle::NeedsLog } else { Obstacle::HasNoLog })
    } else if earlier.is_complete() && log.is_some_and(|log| !log.exists()) {
        Some(Obstacle::Finished)
    } else if run.played.iter().any(|range| range[0] != blank.run().share().start) {
        Some(Obstacle::Gaps)
    } else {
        None
    }
}
