//! Gives each of the library's errors its exit code.

use super::exit::Exit;
use crate::board::RulesError;
use crate::files::{BadInput, TextError};
use crate::game::GameError;
use crate::report::MergeError;
use crate::run::{RunError, StoreError, differing, explain};
use crate::strategy::StrategyError;
use crate::text::joined;

impl Exit {
    /// For a failed game that ends the command. `how_to_replay` follows the error's message.
    pub fn of_game(failed: GameError, how_to_replay: Option<String>) -> Self {
        if failed.refuses_rules() {
            return failed.error.refusal_of_rules(&failed.name).into();
        }
        Self::Failed(joined([explain(&failed)].into_iter().chain(how_to_replay), "\n"))
    }
}

impl From<RulesError> for Exit {
    fn from(error: RulesError) -> Self {
        Self::Usage(explain(&error))
    }
}

/// For a strategy that cannot be built. For one that fails in play, see [`Exit::of_game`].
impl From<StrategyError> for Exit {
    fn from(error: StrategyError) -> Self {
        Self::Usage(explain(&error))
    }
}

impl From<BadInput> for Exit {
    fn from(error: BadInput) -> Self {
        Self::Usage(explain(&error))
    }
}

impl From<TextError> for Exit {
    fn from(error: TextError) -> Self {
        Self::usage(error)
    }
}

impl From<RunError> for Exit {
    fn from(error: RunError) -> Self {
        if error.is_failure() {
            Self::Failed(error.explain())
        } else {
            Self::Usage(error.explain())
        }
    }
}

impl From<MergeError> for Exit {
    fn from(error: MergeError) -> Self {
        Self::Usage(match &error {
            MergeError::DifferentRuns(one, other, difference) => format!(
                "{one} and {other} differ in {}; merge only shards of one experiment",
                differing(difference)
            ),
            _ => explain(&error),
        })
    }
}

impl From<StoreError> for Exit {
    fn from(error: StoreError) -> Self {
        RunError::from(error).into()
    }
}
