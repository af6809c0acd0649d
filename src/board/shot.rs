//! A shot and its answer.

use std::fmt;
use std::str::FromStr;

use super::cell::is_cyrillic;
use super::error::CYRILLIC;
use super::{Answer, Cell, NotationError, Ship};

/// A cell that was fired at, with its answer.
///
/// ```
/// use battleship_lab::Shot;
///
/// let shot: Shot = "f7=sunk:3".parse()?;
/// assert_eq!(shot.cell().to_string(), "F7");
/// assert_eq!(shot.answer().sunk_length(), Some(3));
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shot {
    cell: Cell,
    /// The answer as a number, which the game loop writes and tests without a branch.
    told: u16,
}

const MISS: u16 = 0;
const HIT: u16 = 1;
// A told length, or a told ship's bits, is added to those that leave room after them.
const HIT_LENGTH: u16 = 2;
const SUNK: u16 = HIT_LENGTH + 256;
const SUNK_LENGTH: u16 = SUNK + 1;
const SUNK_SHIP: u16 = SUNK_LENGTH + 256;

impl Shot {
    /// A shot at `cell` that was told `answer`.
    #[inline(always)]
    pub fn new(cell: Cell, answer: Answer) -> Self {
        let told = match answer {
            Answer::Miss => MISS,
            Answer::Hit => HIT,
            Answer::HitLength(length) => HIT_LENGTH + u16::from(length),
            Answer::Sunk => SUNK,
            Answer::SunkLength(length) => SUNK_LENGTH + u16::from(length),
            Answer::SunkShip(ship) => SUNK_SHIP + ship.bits(),
        };
        Self { cell, told }
    }

    #[inline]
    pub(super) fn hit_or_miss(cell: Cell, is_hit: bool) -> Self {
        Self { cell, told: u16::from(is_hit) * HIT }
    }

    /// Where it was fired.
    #[inline]
    pub fn cell(self) -> Cell {
        self.cell
    }

    /// What it was told.
    #[inline(always)]
    pub fn answer(self) -> Answer {
        match self.told {
            MISS => Answer::Miss,
            HIT => Answer::Hit,
            HIT_LENGTH..SUNK => Answer::HitLength((self.told - HIT_LENGTH) as u8),
            SUNK => Answer::Sunk,
            SUNK_LENGTH..SUNK_SHIP => Answer::SunkLength((self.told - SUNK_LENGTH) as u8),
            SUNK_SHIP.. => Answer::SunkShip(Ship::from_bits(self.told - SUNK_SHIP)),
        }
    }

    #[inline]
    pub(crate) fn is_hit(self) -> bool {
        self.told != MISS
    }

    #[inline]
    pub(crate) fn is_sunk(self) -> bool {
        self.told >= SUNK
    }

    /// Whether it was told just `miss` or `hit`.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.told <= HIT
    }
}

impl fmt::Display for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.cell(), self.answer())
    }
}

impl fmt::Debug for Shot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Shot {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let Some((cell, answer)) = text.split_once('=') else {
            let hint = if text.parse::<Cell>().is_ok() {
                "the answer is missing; give each cell its answer, such as E5=miss"
            } else if is_cyrillic(text) {
                CYRILLIC
            } else {
                "give a cell and its answer, such as E5=miss"
            };
            return Err(NotationError::new(text, "a shot", hint));
        };
        Ok(Self::new(cell.parse()?, answer.parse()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_read_as_they_print() {
        for text in
            ["E5=miss", "F6=hit", "F6=hit:3", "F7=sunk", "F7=sunk:3", "F7=sunk:F6-F8", "A1=sunk:A1"]
        {
            assert_eq!(text.to_uppercase().parse::<Shot>().unwrap().to_string(), text);
        }
        for text in
            ["E5", "E5=", "=hit", "E5=sunk:", "E5=sunk:0", "E5=sunk:27", "E5=hit:0", "E5=hit:E5"]
        {
            assert!(text.parse::<Shot>().is_err(), "{text:?}");
        }
    }
}
