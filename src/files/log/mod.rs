//! The game log: one row for each game and strategy, or each side of a duel, as CSV or JSON Lines.

mod read;
mod spool;
mod write;

use std::path::{Path, PathBuf};

use thiserror::Error;

pub(crate) use self::read::{LogRow, Rows, is_log, rows};
pub(crate) use self::spool::Spool;
pub(crate) use self::write::{DuelFields, LogWriter, Score};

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
}

impl LogSettings {
    pub fn new(path: &Path) -> Result<Self, UnknownEnding> {
        let is_pipe = path.exists() && !path.is_file();
        let folder = if is_pipe { std::env::temp_dir() } else { path.with_file_name(".") };
        Ok(Self { format: LogFormat::of(path)?, folder })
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

    pub fn header(self, is_adjusted: bool) -> &'static str {
        match self {
            Self::Csv if is_adjusted => "game,strategy,shots,layout,moves,failure,rules,adjusted\n",
            Self::Csv => "game,strategy,shots,layout,moves,failure,rules\n",
            Self::JsonLines => "",
        }
    }

    pub fn duel_header(self) -> &'static str {
        match self {
            Self::Csv => {
                "game,strategy,shots,layout,moves,failure,rules,opponent,match,first,won\n"
            }
            Self::JsonLines => "",
        }
    }
}
