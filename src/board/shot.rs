//! Shots, their answers, and the announcement levels that decide how much an answer reveals.

use std::fmt;

use super::{Cell, Ship};

/// The announcement level: the answer to a shot that sinks a ship.
///
/// Any other hit is answered `hit`, except at the level [`HitLength`](Self::HitLength).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Announce {
    /// `hit`, like any other hit.
    None,
    /// `sunk`: a ship sank, but not which.
    Sunk,
    /// `sunk:3`
    Length,
    /// `sunk:F6-F8`
    Cells,
    /// `sunk:3`, and `hit:3` for the ship's other cells, as in the boxed game.
    HitLength,
}

impl Announce {
    pub(crate) const ALL: [Self; 5] =
        [Self::None, Self::Sunk, Self::Length, Self::Cells, Self::HitLength];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Sunk => "sunk",
            Self::Length => "length",
            Self::Cells => "cells",
            Self::HitLength => "hit-length",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name() == name)
    }

    /// The answer to a shot that hits `ship`. This is the only place that decides it.
    ///
    /// `is_last_cell` is true if the ship's other cells are all hit already.
    #[inline]
    pub(crate) fn answer(self, ship: Ship, is_last_cell: bool) -> Answer {
        match self {
            Self::HitLength if !is_last_cell => Answer::HitLength(ship.length() as u8),
            _ if !is_last_cell => Answer::Hit,
            Self::None => Answer::Hit,
            Self::Sunk => Answer::Sunk,
            Self::Length | Self::HitLength => Answer::SunkLength(ship.length() as u8),
            Self::Cells => Answer::SunkShip(ship),
        }
    }

    /// This level if it can give the answer, or else a level that can.
    pub(crate) fn nearest_giving(self, answer: Answer) -> Self {
        match answer {
            Answer::Hit if self == Self::HitLength => Self::Length,
            Answer::SunkLength(_) if self == Self::HitLength => self,
            Answer::Miss | Answer::Hit => self,
            Answer::HitLength(_) => Self::HitLength,
            Answer::Sunk => Self::Sunk,
            Answer::SunkLength(_) => Self::Length,
            Answer::SunkShip(_) => Self::Cells,
        }
    }

    /// A phrase for messages, with an example of a sinking or of another hit at this level.
    pub(crate) fn wording(self, is_sinking: bool) -> &'static str {
        match self {
            Self::HitLength => "a hit reads like 'hit:3', and a sinking like 'sunk:3'",
            _ if !is_sinking => "a hit reads like 'hit'",
            Self::None => "a sinking reads like 'hit'",
            Self::Sunk => "a sinking reads like 'sunk'",
            Self::Length => "a sinking reads like 'sunk:3'",
            Self::Cells => "a sinking reads like 'sunk:F6-F8'",
        }
    }
}

impl fmt::Display for Announce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The answer to a shot. How much a sinking reveals depends on [`Announce`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// `miss`
    Miss,
    /// `hit`
    Hit,
    /// `sunk`: a ship sank, but not which.
    Sunk,
    /// `sunk:3`: a ship of this length sank.
    SunkLength(u8),
    /// `sunk:F6-F8`: this ship sank.
    SunkShip(Ship),
    /// `hit:3`: a ship of this length was hit, and is still afloat.
    HitLength(u8),
}

impl Answer {
    /// Returns true if the shot hit a ship, whether or not the ship sank.
    #[inline]
    pub fn is_hit(self) -> bool {
        self != Self::Miss
    }

    /// Returns true if the answer says that a ship sank.
    #[inline]
    pub fn is_sunk(self) -> bool {
        match self {
            Self::Miss | Self::Hit | Self::HitLength(_) => false,
            Self::Sunk | Self::SunkLength(_) | Self::SunkShip(_) => true,
        }
    }

    /// The length of the ship that sank, if the answer gives it.
    #[inline]
    pub fn sunk_length(self) -> Option<usize> {
        match self {
            Self::SunkLength(length) => Some(length.into()),
            Self::SunkShip(ship) => Some(ship.length()),
            Self::Miss | Self::Hit | Self::HitLength(_) | Self::Sunk => None,
        }
    }

    /// The length of the ship that was hit or sunk, if the answer gives it.
    #[inline]
    pub(crate) fn length(self) -> Option<usize> {
        match self {
            Self::HitLength(length) => Some(length.into()),
            other => other.sunk_length(),
        }
    }

    /// The ship that sank, if the answer gives it.
    #[inline]
    pub(crate) fn sunk_ship(self) -> Option<Ship> {
        match self {
            Self::SunkShip(ship) => Some(ship),
            Self::Miss | Self::Hit | Self::HitLength(_) | Self::Sunk | Self::SunkLength(_) => None,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Miss => f.write_str("miss"),
            Self::Hit => f.write_str("hit"),
            Self::HitLength(length) => write!(f, "hit:{length}"),
            Self::Sunk => f.write_str("sunk"),
            Self::SunkLength(length) => write!(f, "sunk:{length}"),
            Self::SunkShip(ship) => write!(f, "sunk:{ship}"),
        }
    }
}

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
    /// The answer as a number, so that the game loop can write and test it without a branch.
    code: u16,
}

// The codes of the answers. A ship's length is added to HIT_LENGTH or SUNK_LENGTH, and a ship's
// bits are added to SUNK_SHIP.
const MISS: u16 = 0;
const HIT: u16 = 1;
const HIT_LENGTH: u16 = 2;
const SUNK: u16 = HIT_LENGTH + 256;
const SUNK_LENGTH: u16 = SUNK + 1;
const SUNK_SHIP: u16 = SUNK_LENGTH + 256;

impl Shot {
    /// A shot at `cell` that got this `answer`.
    #[inline(always)]
    pub fn new(cell: Cell, answer: Answer) -> Self {
        let code = match answer {
            Answer::Miss => MISS,
            Answer::Hit => HIT,
            Answer::HitLength(length) => HIT_LENGTH + u16::from(length),
            Answer::Sunk => SUNK,
            Answer::SunkLength(length) => SUNK_LENGTH + u16::from(length),
            Answer::SunkShip(ship) => SUNK_SHIP + ship.bits(),
        };
        Self { cell, code }
    }

    #[inline]
    pub(super) fn hit_or_miss(cell: Cell, is_hit: bool) -> Self {
        Self { cell, code: u16::from(is_hit) * HIT }
    }

    /// The cell that was fired at.
    #[inline]
    pub fn cell(self) -> Cell {
        self.cell
    }

    /// The answer that the shot got.
    #[inline(always)]
    pub fn answer(self) -> Answer {
        match self.code {
            MISS => Answer::Miss,
            HIT => Answer::Hit,
            HIT_LENGTH..SUNK => Answer::HitLength((self.code - HIT_LENGTH) as u8),
            SUNK => Answer::Sunk,
            SUNK_LENGTH..SUNK_SHIP => Answer::SunkLength((self.code - SUNK_LENGTH) as u8),
            SUNK_SHIP.. => Answer::SunkShip(Ship::from_bits(self.code - SUNK_SHIP)),
        }
    }

    #[inline]
    pub(crate) fn is_hit(self) -> bool {
        self.code != MISS
    }

    #[inline]
    pub(crate) fn is_sunk(self) -> bool {
        self.code >= SUNK
    }

    /// Returns true if the answer is `miss` or `hit`, with no more detail.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.code <= HIT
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
