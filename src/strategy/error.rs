//! Why a strategy gives no shot.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::board::{HasRemedy, Remedy, Rules, RulesError, ShotError};
use crate::text::printable;

/// The ways in which a player can fail a game. Results count them by kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Failure {
    Crash,
    Timeout,
    Unreadable,
    Repeated,
    OffBoard,
    IllegalFleet,
}

impl Failure {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::OffBoard => "off board",
            Self::IllegalFleet => "illegal fleet",
            _ => self.name(),
        }
    }

    /// Its key in the result document.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Unreadable => "unreadable",
            Self::Repeated => "repeated",
            Self::OffBoard => "off_board",
            Self::IllegalFleet => "illegal_fleet",
        }
    }
}

/// A strategy could not be built, or could not choose a shot.
#[derive(Clone, Debug, Error)]
#[error("{}{}", .0.message, .0.private)]
pub struct StrategyError(Box<Details>);

/// Boxed, so that the result of a shot fits in registers.
#[derive(Clone, Debug)]
struct Details {
    cause: Cause,
    message: String,
    /// Lines that follow the message, and that only the bot's author and the user may see.
    private: String,
    remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Failure(Failure),
    Refusal,
    External,
}

impl StrategyError {
    /// An error with this message, which should name the cause and the fix.
    #[cold]
    pub fn new(message: impl Display) -> Self {
        Self::failed(Failure::Crash, message)
    }

    #[cold]
    pub(crate) fn failed(failure: Failure, message: impl Display) -> Self {
        Self::with_cause(Cause::Failure(failure), message)
    }

    /// The strategy reached one of its stated limits. That is never scored as a failure.
    #[cold]
    pub(crate) fn refusal(message: impl Display) -> Self {
        Self::with_cause(Cause::Refusal, message)
    }

    /// Something outside the strategy went wrong: the machine ran out of open files, or the run
    /// was cancelled. That is never scored as a failure, and ends the run.
    pub fn external(message: impl Display) -> Self {
        Self::with_cause(Cause::External, message)
    }

    fn with_cause(cause: Cause, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { cause, message, private: String::new(), remedy: None }))
    }

    /// The message names the cell as the player's author does.
    #[cold]
    pub(crate) fn illegal_shot(error: ShotError, rules: &Rules) -> Self {
        let mut error = Self::from(error);
        error.0.message = rules.notation().write(&error.0.message);
        error
    }

    #[cold]
    pub(crate) fn panicked() -> Self {
        Self::new("it panicked")
    }

    #[cold]
    pub(crate) fn no_cell_left() -> Self {
        Self::new("every cell has been shot")
    }

    pub(crate) fn no_layout() -> Self {
        Self::refusal("no layout fits these answers; check them")
    }

    /// The kind of failure, or `None` if the player is not to blame.
    pub(crate) fn failure(&self) -> Option<Failure> {
        match self.0.cause {
            Cause::Failure(failure) => Some(failure),
            Cause::Refusal | Cause::External => None,
        }
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.0.remedy = remedy.into();
        self
    }

    /// Adds lines such as a bot's standard error. They must begin with a line break.
    pub(crate) fn with_private(mut self, lines: String) -> Self {
        self.0.private = lines;
        self
    }

    /// The text without its private lines.
    pub(crate) fn public(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn private(&self) -> &str {
        &self.0.private
    }

    /// The same error, with these words before its message.
    pub(crate) fn context(mut self, words: impl Display) -> Self {
        self.0.message = format!("{words}: {}", self.0.message);
        self
    }

    /// The message for a player of this name that refused even the empty board.
    pub(crate) fn refusal_of_rules(self, name: &str) -> Self {
        self.context(format!("{} cannot play these rules", printable(name)))
    }

    /// The message without the bot's transcript.
    pub(crate) fn first_line(&self) -> String {
        self.0.message.lines().next().unwrap_or_default().into()
    }

    pub(crate) fn is_refusal(&self) -> bool {
        self.0.cause == Cause::Refusal
    }
}

impl HasRemedy for StrategyError {
    fn remedy(&self) -> Option<Remedy> {
        self.0.remedy.clone()
    }
}

/// Lets a placer's constructor make a [`Dealer`](crate::Dealer) with `?`.
impl From<RulesError> for StrategyError {
    fn from(error: RulesError) -> Self {
        Self::refusal(&error).with_remedy(error.remedy())
    }
}

impl From<ShotError> for StrategyError {
    #[cold]
    fn from(error: ShotError) -> Self {
        let failure = match error {
            ShotError::OffBoard(_) => Failure::OffBoard,
            ShotError::Repeated(_) => Failure::Repeated,
        };
        Self::failed(failure, format_args!("it fired an illegal shot: {error}"))
    }
}
