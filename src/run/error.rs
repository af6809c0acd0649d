//! Why a run does not start or does not finish, and its warnings.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::exploit::{MAX_SEARCH_GAMES, MAX_TOP};
use crate::board::{LayoutError, RulesError};
use crate::files::log::UnknownEnding;
use crate::files::{BadInput, BadLine, LockedFile, TextError, name_of};
use crate::game::GameError;
use crate::inference::PositionError;
use crate::report::{Difference, MAX_GAMES, ReportError, ScheduleError};
use crate::stats::luck::LuckError;
use crate::strategy::StrategyError;
use crate::text::{counted, grouped, quoted};

/// A run was set up wrongly, or a strategy failed.
#[derive(Clone, Debug, Error)]
#[error("{message}")]
pub struct ExperimentError {
    message: String,
    explanation: String,
    is_failure: bool,
}

impl ExperimentError {
    /// Returns true if the run failed in mid-play, and false if a setting was refused.
    pub fn is_failure(&self) -> bool {
        self.is_failure
    }

    /// The message as the command line gives it, with the flags that would put it right.
    pub fn explain(&self) -> &str {
        &self.explanation
    }

    /// Keeps only the text, because an error of a file cannot be cloned.
    pub(crate) fn new(error: impl Into<RunError>) -> Self {
        let error = error.into();
        Self {
            message: error.to_string(),
            explanation: error.explain(),
            is_failure: error.is_failure(),
        }
    }
}

/// Why a run does not start or does not finish. The messages name no flags:
/// [`explain`](Self::explain) adds those.
#[derive(Debug, Error)]
pub(crate) enum RunError {
    #[error("a run has 1 to {} games", grouped(MAX_GAMES))]
    Games,
    #[error("a search has at most {} games", grouped(MAX_SEARCH_GAMES))]
    SearchGames,
    #[error("a search reports 1 to {MAX_TOP} fleets")]
    Top,
    #[error("measuring {} takes a budget of at least {} games", counted(.top, "fleet"), grouped(.least))]
    SmallBudget { top: usize, least: u64 },
    #[error("a margin must be a positive number of shots")]
    Margin,
    #[error("deciding needs two or more strategies, and no precision")]
    Decide,
    #[error("a comparison needs two or more strategies")]
    NothingToCompare,
    #[error("{0} and {1} do not go together")]
    Conflict(&'static str, &'static str),
    #[error("a shard is part K of N, with K from 1 to N")]
    Shard,
    #[error("only a run with a result file can be resumed")]
    NothingToResume,
    #[error("the list of layouts is empty; give at least one")]
    NoLayouts,
    #[error("layout {0} of the list, counting from 0, breaks the rules: {1}")]
    Layout(usize, LayoutError),
    #[error("rows and columns are numbered from 0 or from 1")]
    CountFrom,
    #[error("shards must share a seed")]
    RandomSeedForShard,
    #[error("the limit is {0} threads; use 0 for one on each core")]
    TooManyThreads(usize),
    #[error("cannot start {0} threads: {1}; use fewer")]
    ThreadsRefused(usize, String),
    #[error("the files of a run must all be different")]
    SameFile { has_boards: bool },
    #[error("{path} is part of the command of {}; name another file", quoted(.bot))]
    FileOfBot { file: RunFile, path: String, bot: String },
    #[error("{0}, {1}")]
    Boards(String, BadLine),
    #[error("{games} is more than the file's {}", counted(.boards, "board"))]
    TooFewBoards { games: u64, boards: u64 },
    #[error("a review needs a strategy or a log")]
    NothingToReview,
    #[error("it was cancelled")]
    Cancelled,
    #[error(transparent)]
    Input(#[from] BadInput),
    #[error(transparent)]
    PositionText(BadLine),
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error(transparent)]
    NoAdvice(StrategyError),
    #[error(transparent)]
    Text(#[from] TextError),
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Strategy(#[from] StrategyError),
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    #[error(transparent)]
    Contest(#[from] ContestError),
    #[error(transparent)]
    Luck(#[from] LuckError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Warning(#[from] FileWarning),
    #[error(transparent)]
    Fatal(#[from] Fatal),
}

impl RunError {
    /// Returns true if the run failed in mid-play, and false if a setting was refused.
    pub fn is_failure(&self) -> bool {
        use StoreError::{WritingLog, WritingOutput, WritingWhole};
        match self {
            Self::Fatal(Fatal::Game(failed)) => !failed.refuses_rules(),
            Self::Store(WritingOutput(..) | WritingLog(..) | WritingWhole(..)) => true,
            Self::NoAdvice(error) => !error.is_refusal(),
            Self::Fatal(_) | Self::ThreadsRefused(..) => true,
            _ => false,
        }
    }
}

/// Why a contest does not start.
#[derive(Debug, Error)]
pub(crate) enum ContestError {
    #[error("cannot read the folder {}: {}; name a folder that holds the entries, unzipped", name_of(.0), .1)]
    Entries(PathBuf, io::Error),
    #[error("the results would be among the files of the entries")]
    OutputInEntries,
    #[error("a contest needs two or more entrants that can play, and this one has {0}")]
    FewEntrants(usize),
    #[error("{} does not hold a seed", name_of(.0))]
    Seed(PathBuf),
}

/// One of the files that a run writes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum RunFile {
    Output,
    Log,
}

/// What ends a run in mid-play.
#[derive(Clone, Debug, Error)]
pub(crate) enum Fatal {
    #[error(transparent)]
    Game(GameError),
    /// An entrant reached a stated limit, or the machine ran out of something, such as files.
    #[error(transparent)]
    Match(StrategyError),
}

/// Why a result file or a log cannot be read, written or resumed. A `String` is its name.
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
    #[error("cannot write {0}: it always holds JSON")]
    OutputEnding(String),
    #[error("{0} holds an unfinished run of {games}", games = counted(.1, "game"))]
    Unfinished(String, u64),
    #[error("a partial result may not replace {0}")]
    WouldReplaceFinished(String),
    #[error("{0} holds an unfinished run, with games that this result lacks")]
    WouldLoseGames(String),
    #[error("cannot resume {0}: {1}")]
    Resume(String, ResumeError),
    #[error(transparent)]
    LogEnding(#[from] UnknownEnding),
    #[error("cannot open the log {0}: {1}")]
    Log(String, Unwritable),
    #[error("{0} is not the log of this run, or has been changed; restore it, or start afresh")]
    OtherLog(String),
    #[error("cannot write {0}: {1}. Its last good version is kept")]
    WritingOutput(String, io::Error),
    #[error("cannot write {0}: {1}; make room, or name another file")]
    WritingWhole(String, io::Error),
    #[error("cannot write the log {0}: {1}; make room, or log elsewhere")]
    WritingLog(String, io::Error),
}

/// Why a file cannot be opened for writing.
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

/// Why a stored run cannot be resumed.
#[derive(Debug, Error)]
pub(crate) enum ResumeError {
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

/// Something that the user should hear about a run's files, though the run goes on.
#[derive(Debug, Error)]
pub(crate) enum FileWarning {
    #[error("{original} was not written by this program; it is kept as {copy}")]
    BackedUp { original: String, copy: String },
    #[error("cannot lock {0}: {1}; going on, so make sure that no other run writes the same files")]
    Unlocked(String, String),
    #[error("an incomplete result replaces no file, so it is in {0}")]
    Partial(String),
    #[error(transparent)]
    Boards(BadInput),
}

impl FileWarning {
    pub(super) fn back_up(file: &LockedFile) -> io::Result<Self> {
        Ok(Self::BackedUp { original: name_of(file.path()), copy: name_of(&file.back_up()?) })
    }

    pub(super) fn if_unlocked(file: &LockedFile) -> Option<Self> {
        let error = file.lock_error.as_ref()?;
        Some(Self::Unlocked(name_of(file.path()), error.to_string()))
    }
}
