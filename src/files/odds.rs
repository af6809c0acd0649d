//! The odds of a position as users write it, for users of the library.

use thiserror::Error;

use super::{BadLine, read_position};
use crate::board::Rules;
use crate::inference::{Odds, PositionError};

/// A written position is unreadable, or has no odds.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct ReadError(Cause);

#[derive(Debug, Error)]
enum Cause {
    #[error(transparent)]
    Text(BadLine),
    #[error(transparent)]
    Position(PositionError),
}

impl Odds {
    /// The odds of shots or a grid, as `advise --position` reads them: `E5=miss F6=hit`.
    ///
    /// # Errors
    /// The text is unreadable, no layout fits it, or it is beyond a limit.
    pub fn read(rules: &Rules, text: &str) -> Result<Self, ReadError> {
        let position = read_position(text, rules).map_err(|error| ReadError(Cause::Text(error)))?;
        Ok(position.count().map_err(|error| ReadError(Cause::Position(error)))?.odds)
    }
}
