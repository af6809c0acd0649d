//! What a shot is told, and the rule that decides it.

use std::fmt;
use std::str::FromStr;

use super::{Announce, MAX_SIDE, NotationError, Ship};

/// What a shot is told. How much a sinking reveals depends on [`Announce`].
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

impl Announce {
    /// The one rule for how a shot that strikes `ship` is answered. Any other shot is a miss.
    ///
    /// `is_last_cell` says that the ship's other cells are all hit already.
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

    /// This level if it can give the answer, or else one that can.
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

    /// How this level writes a sinking, or any other hit.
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

impl Answer {
    /// Whether the shot struck a ship, sinking it or not.
    #[inline]
    pub fn is_hit(self) -> bool {
        self != Self::Miss
    }

    /// Whether the answer says that a ship sank.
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

    /// The length of the ship that was struck, sinking or not, if the answer gives it.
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

impl FromStr for Answer {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let length = |detail: &str| {
            detail.parse::<u8>().ok().filter(|&length| (1..=MAX_SIDE).contains(&length.into()))
        };
        let word = text.trim().to_ascii_lowercase();
        let answer = match word.split_once(':') {
            None if word == "miss" => Some(Self::Miss),
            None if word == "hit" => Some(Self::Hit),
            None if word == "sunk" => Some(Self::Sunk),
            Some(("hit", detail)) => length(detail).map(Self::HitLength),
            Some(("sunk", detail)) => {
                length(detail).map(Self::SunkLength).or(detail.parse().ok().map(Self::SunkShip))
            }
            _ => None,
        };
        let hint = "use miss, hit, sunk, hit:3, sunk:3 or sunk:F6-F8";
        answer.ok_or_else(|| NotationError::new(text, "an answer", hint))
    }
}
