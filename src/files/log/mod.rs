//! The game log: one row for each game and strategy, or each side of a duel, as CSV or JSON Lines.

mod read;
mod write;

use std::path::{Path, PathBuf};

use thiserror::Error;

pub(crate) use self::read::{LogRow, Rows, is_log, rows};
pub(crate) use self::write::{DuelFields, LogWriter, Score};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    JsonLines,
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
