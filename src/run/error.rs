//! Why a run does not start, or does not finish.

use std::io;

use thiserror::Error;

use super::pool::MAX_THREADS;
use crate::board::RulesError;
use crate::files::TextError;
use crate::files::log::UnknownEnding;
use crate::game::GameError;
use crate::report::{Difference, MAX_GAMES, ReportError, ScheduleError};
use crate::stats::luck::LuckError;
use crate::strategy::StrategyError;
use crate::text::{counted, grouped};

/// An experiment or a tournament was set up wrongly, or a strategy failed.
#[derive(Clone, Debug, Error)]
#[error(transparent)]
pub struct ExperimentError(pub(super) Cause);

impl ExperimentError {
    /// Whether the run failed in mid-play. If not, a setting was refused.
    pub fn is_failure(&self) -> bool {
        match &self.0 {
            Cause::Fatal(Fatal::Game(failed)) => !failed.refuses_rules(),
            Cause::Fatal(_) | Cause::Threads(ThreadError::Refused(..)) => true,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Error)]
pub(super) enum Cause {
    #[error("a run has 1 to {} games", grouped(MAX_GAMES))]
    Games,
    #[error("a margin must be a positive number of shots")]
    Margin,
    #[error("deciding needs two or more strategies, and no precision")]
    Decide,
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Strategy(#[from] StrategyError),
    #[error(transparent)]
    Threads(#[from] ThreadError),
    #[error(transparent)]
    Fatal(#[from] Fatal),
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    #[error(transparent)]
    Luck(#[from] LuckError),
}

#[derive(Clone, Debug, Error)]
pub(crate) enum ThreadError {
    #[error("the limit is {MAX_THREADS} threads; use 0 for one on each core")]
    TooMany,
    #[error("cannot start {0} threads: {1}; use fewer")]
    Refused(usize, String),
}

/// What ends a run in mid-play.
#[derive(Clone, Debug, Error)]
pub(crate) enum Fatal {
    #[error(transparent)]
    Game(GameError),
    /// An entrant reached a stated limit, or the machine ran short.
    #[error(transparent)]
    Match(StrategyError),
}

/// Why the file of this name cannot be read, kept or resumed.
#[derive(Debug, Error)]
pub(crate) enum StoreError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("cannot use {0}: {1}")]
    NotAResult(String, ReportError),
    #[error("{0} holds several results")]
    SeveralResults(String),
    #[error("cannot write {0}: {1}")]
    Output(String, Unwritable),
    #[error("{0} holds an unfinished run of {games}", games = counted(.1, "game"))]
    Unfinished(String, u64),
    #[error("a partial result may not replace {0}")]
    WouldReplaceFinished(String),
    #[error("{0} holds an unfinished run, with games that this result lacks")]
    WouldLoseGames(String),
    #[error("cannot resume {0}: {1}")]
    Resume(String, Obstacle),
    #[error(transparent)]
    LogEnding(#[from] UnknownEnding),
    #[error("cannot open the log {0}: {1}")]
    Log(String, Unwritable),
    #[error("{0} is not the log of this run, or has been changed; restore it, or start afresh")]
    OtherLog(String),
    #[error("cannot write {0}: {1}. Its last good version is kept")]
    WritingOutput(String, io::Error),
    #[error("cannot write the log {0}: {1}; make room, or log elsewhere")]
    WritingLog(String, io::Error),
}

#[derive(Debug, Error)]
pub(crate) enum Unwritable {
    #[error("it is not a regular file; name one")]
    Irregular,
    #[error("it is read-only; choose another file")]
    ReadOnly,
    #[error("another run is writing it; wait for that run, or name another file")]
    InUse,
    #[error("{0}; choose a folder that exists and can be written")]
    Other(io::Error),
}

impl From<io::Error> for Unwritable {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::WouldBlock { Self::InUse } else { Self::Other(error) }
    }
}

/// Why a stored run cannot go on.
#[derive(Debug, Error)]
pub(crate) enum Obstacle {
    #[error("it and this run differ in {0}")]
    Differs(Difference),
    #[error("it was begun with a log")]
    NeedsLog,
    #[error("it was begun without a log")]
    HasNoLog,
    #[error("it is finished, so no game would reach a new log")]
    Finished,
    #[error("it is a merge with gaps")]
    Gaps,
}
