//! Files of positions: a list of shots in the order fired, or a grid.

mod grid;
mod list;

use thiserror::Error;

use self::grid::{check_marks, check_shape, find_grid};
use self::list::read_list;
pub(crate) use self::list::{add_shot, read_shots};
use super::grid::{GridReader, GridSink, Marks, TokenGrid};
use super::{BadInput, BadLine};
use crate::board::Rules;
use crate::fleet::Fleets;
use crate::game::Dealer;
use crate::inference::{Odds, Position, PositionError};

/// A written position cannot be read, or its odds cannot be found.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct ReadError(ReadFailure);

#[derive(Debug, Error)]
enum ReadFailure {
    #[error(transparent)]
    Text(#[from] BadLine),
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl ReadError {
    fn new(failure: impl Into<ReadFailure>) -> Self {
        Self(failure.into())
    }
}

impl Odds {
    /// The odds of a position, written as a grid or as shots such as `E5=miss F6=hit`. The text is
    /// the same as for `advise --position`.
    ///
    /// # Errors
    /// The text cannot be read, no layout fits the position, or the position is too large to count.
    pub fn read(rules: &Rules, text: &str) -> Result<Self, ReadError> {
        let position = read_position(text, rules).map_err(ReadError::new)?;
        Ok(position.count().map_err(ReadError::new)?.odds)
    }
}

impl Dealer {
    /// A dealer of the layouts that fit a position, each drawn with exactly the same chance. The
    /// position is written as for [`Odds::read`]. Its games have had none of those shots.
    ///
    /// ```
    /// use battleship_lab::{Dealer, Rules};
    ///
    /// let dealer = Dealer::fitting(&Rules::new(4, 1, &[2])?, "A1=hit", 0)?;
    /// assert_eq!(dealer.layout(7).to_string(), "A1-A2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Odds::read`].
    pub fn fitting(rules: &Rules, position: &str, seed: u64) -> Result<Self, ReadError> {
        let position = read_position(position, rules).map_err(ReadError::new)?;
        Ok(Self::of(Fleets::fitting(&position).map_err(ReadError::new)?, seed))
    }
}

/// Reads a grid or a list of shots. A title may come before either.
pub(crate) fn read_position(text: &str, rules: &Rules) -> Result<Position, BadLine> {
    let list = read_list(text, rules);
    let Some(rows) = find_grid(text, rules, list.is_ok())? else { return list };
    check_marks(&rows, text)?;
    check_shape(&rows, rules)?;
    let mut position = Position::new(rules);
    GridReader::new(Marks::Shots, rules).read_all(rows, &mut position)?;
    Ok(position)
}

impl GridSink for Position {
    fn add_grid(&mut self, grid: TokenGrid<'_>) -> Result<(), BadInput> {
        let position = Self::from_grid(self.seen().rules(), &grid.shots());
        *self = position.map_err(|error| BadInput::new(error.to_string()))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::joined;

    fn read(text: &str) -> Result<String, BadLine> {
        read_position(text, &Rules::default()).map(|position| joined(position.given(), " "))
    }

    #[test]
    fn separators_case_and_comments_change_nothing() {
        for text in [
            "e5=MISS,f6=Hit;F7=sunk",
            "Our 2nd game, 25 December\nE5=miss F6=hit F7=sunk",
            "# a game\n\nE5=miss # first, F1=hit\n\tF6 = hit\nF7= sunk",
            "#.........\n#..o......\nE5=miss F6=hit F7=sunk",
            "cell,result\n\"E5\",\"miss\"\nF6;hit\nF7\tsunk,,",
        ] {
            assert_eq!(read(text).unwrap(), "E5=miss F6=hit F7=sunk");
        }
    }

    #[test]
    fn comments_alone_are_not_a_grid() {
        for text in
            ["", "# new game\n# by Ann Lee", "##########\n# ours\n##########", "#-----\n#-----"]
        {
            assert_eq!(read(text).unwrap(), "", "{text}");
        }
        let small = Rules::new(4, 4, &[4]).unwrap();
        let shots = |text: &str| read_position(text, &small).unwrap().seen().shots().len();
        for text in ["# note\n# ...", "# ...\n# ...", "# ...\n# ...\n# etc\n# ...", "# o.\n#.\n#."]
        {
            assert_eq!(shots(text), 0, "{text}");
        }
        assert_eq!(shots(&"# . . .\n".repeat(4)), 4);
        assert_eq!(shots("xoxo\n# hmm\n# ...\n# odd\n# oh\nA1=miss"), 1);
        assert_eq!(shots("xoxo\n# ..\n# ...\n# ooo\nA1=miss"), 1);
    }

    #[test]
    fn errors_are_named_with_their_line() {
        for (text, line, words) in [
            ("E5=miss\nE5=hit", 2, "shot 2 (E5=hit): E5 was already shot"),
            ("E5=sunk:3", 1, "a sinking reads like 'sunk'"),
            ("F6,hitt", 1, "'hitt' is not an answer"),
            ("nonsense", 1, "'nonsense' is not a shot"),
            ("K1=miss", 1, "K1 is off the board"),
            ("E5=miss\nF6 F7=hit", 2, "'F6' is not a shot"),
            ("E 5=miss", 1, "'E' is not a shot"),
            ("E5:hit E6:hit\nF6=miss", 1, "'E5:hit' is not a shot"),
            ("E5-miss\nF6=miss", 1, "'E5-miss' is not a shot"),
            ("e10MISS\nF6=miss", 1, "'e10MISS' is not a shot"),
            ("E005\nF6=miss", 1, "'E005' is not a shot"),
            ("005Ehit\nF6=miss", 1, "'005Ehit' is not a shot"),
            ("(E5)\nF6=miss", 1, "'(E5)' is not a shot"),
        ] {
            let BadLine { line: number, cause } = read(text).unwrap_err();
            let message = cause.to_string();
            assert!(number == line && message.contains(words), "{text}: {number}: {message}");
        }
    }
}
