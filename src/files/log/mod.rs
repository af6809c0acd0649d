//! The game log: one row for each game and strategy, or each side of a duel, as CSV or JSON Lines.

mod read;
mod spool;
mod write;

use std::path::{Path, PathBuf};

use thiserror::Error;

pub(crate) use self::read::{LogRow, Rows, has_reasons, is_log, rows};
pub(crate) use self::spool::Spool;
pub(crate) use self::write::{DuelFields, LogWriter, Score};

pub(crate) const LUCK_COLUMNS: &str = ",adjusted";
pub(crate) const DUEL_COLUMNS: &str = ",opponent,match,first,won";
const REASON: &str = ",reason";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    JsonLines,
}

/// How a run's threads write their rows.
#[derive(Clone, Debug)]
pub(crate) struct LogSettings {
    pub format: LogFormat,
    /// Where rows wait. The log's own disk has room for them, while the temporary one may be memory.
    folder: PathBuf,
    /// Whether CSV has the column `reason`.
    has_reasons: bool,
}

impl LogSettings {
    /// Only a run that goes on after a bot's failure has reasons to log.
    pub fn new(path: &Path, has_reasons: bool) -> Result<Self, UnknownEnding> {
        let is_pipe = path.exists() && !path.is_file();
        let folder = if is_pipe { std::env::temp_dir() } else { path.with_file_name(".") };
        Ok(Self { format: LogFormat::of(path)?, folder, has_reasons })
    }

    /// The first line of a log that has these columns after the usual ones.
    pub fn header(&self, more: &str) -> String {
        let reason = if self.has_reasons { REASON } else { "" };
        match self.format {
            LogFormat::Csv => {
                format!("game,strategy,shots,layout,moves,failure,rules{more}{reason}\n")
            }
            LogFormat::JsonLines => String::new(),
        }
    }

    pub fn spool(&self) -> Spool {
        Spool::new(&self.folder)
    }
}

#[derive(Debug, Error)]
#[error("the log {} must end in .csv or .jsonl", .0.display())]
pub(crate) struct UnknownEnding(PathBuf);

impl LogFormat {
    pub fn of(path: &Path) -> Result<Self, UnknownEnding> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl" | "ndjson") => Ok(Self::JsonLines),
            _ => Err(UnknownEnding(path.into())),
        }
    }
}
