//! A run's result file and log together, and resuming from them.

use std::path::Path;

use super::log_file::LogFile;
use super::{FileWarning, Job, OutputFile, ResumeError, StoreError};
use crate::report::{Difference, Document};

/// A run's result file and its log, of which it may have either, both or neither.
pub(crate) struct Store<D> {
    output: Option<OutputFile<D>>,
    log: Option<LogFile>,
    /// The run to resume.
    earlier: Option<D>,
    /// Those about files that the run only reads.
    pub(super) warnings: Vec<FileWarning>,
    has_warned_of_locks: bool,
}

impl<D: Document> Store<D> {
    /// Locks the result file, and finds the run to resume.
    pub(super) fn open(output: Option<&Path>, resume: bool) -> Result<Self, StoreError> {
        let mut store = Self {
            output: None,
            log: None,
            earlier: None,
            warnings: Vec::new(),
            has_warned_of_locks: false,
        };
        if let Some(path) = output {
            store.earlier = store.output.insert(OutputFile::open(path)?).earlier_run(resume)?;
        }
        Ok(store)
    }

    pub(super) fn earlier(&self) -> Option<&D> {
        self.earlier.as_ref()
    }

    /// Locks the log, and returns the report to start from: the earlier run's, or else `blank`.
    pub(super) fn begin(
        &mut self,
        job: &impl Job<Document = D>,
        blank: D,
        log: Option<&Path>,
    ) -> Result<D, StoreError> {
        let mut base = blank;
        if let (Some(earlier), Some(output)) = (self.earlier.take(), &self.output) {
            if let Some(error) = why_not_resumable(&earlier, &base, log) {
                return Err(StoreError::Resume(output.name.clone(), error));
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

    pub(super) fn has_output(&self) -> bool {
        self.output.is_some()
    }

    /// Writes the result file, if there is one. An unfinished result records how far the log got.
    pub fn save(&mut self, report: &D) -> Result<(), StoreError> {
        let Some(output) = &mut self.output else { return Ok(()) };
        let mut report = report.clone();
        if let Some(log) = &mut self.log {
            let mark = log.sync()?;
            report.run_mut().log = Some(mark).filter(|_| !report.is_complete());
        }
        output.save(&report)
    }

    /// The warnings since the last call. Only the first file that cannot be locked gets one.
    pub fn take_warnings(&mut self) -> Vec<FileWarning> {
        let mut warnings = std::mem::take(&mut self.warnings);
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

fn why_not_resumable<D: Document>(
    earlier: &D,
    blank: &D,
    log: Option<&Path>,
) -> Option<ResumeError> {
    let run = earlier.run();
    let shard = |report: &D| report.run().shard.map_or("none".into(), |[k, n]| format!("{k}/{n}"));
    if let Some(difference) = earlier.difference(blank) {
        Some(ResumeError::Differs(difference))
    } else if run.shard != blank.run().shard {
        Some(ResumeError::Differs(Difference {
            setting: "shard",
            ours: shard(earlier),
            theirs: shard(blank),
        }))
    } else if !earlier.is_complete() && run.log.is_some() != log.is_some() {
        Some(if log.is_none() { ResumeError::NeedsLog } else { ResumeError::HasNoLog })
    } else if earlier.is_complete() && log.is_some_and(|log| !log.exists()) {
        Some(ResumeError::Finished)
    } else if run.played.iter().any(|range| range[0] != blank.run().units_to_play().start) {
        Some(ResumeError::Gaps)
    } else {
        None
    }
}
