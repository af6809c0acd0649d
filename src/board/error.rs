//! Why the engine refuses something.

use thiserror::Error;

use super::{Cell, MAX_SHIPS, MAX_SIDE, Remedied, Remedy, Ship};
use crate::text::quoted;

pub(super) const BEFORE_FIRST_CELL: &str = "numbers start at 1, as in A1";
pub(super) const AFTER_LAST_CELL: &str = "no board has more than 26 rows or columns";
pub(super) const CYRILLIC: &str = "its letter is Cyrillic; name the rows in Latin letters, from A";

/// Text that is not a cell, ship, layout, answer or shot.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{text} is not {expected}: {hint}")]
pub struct NotationError {
    text: String,
    expected: &'static str,
    hint: &'static str,
}

impl NotationError {
    pub(crate) fn new(text: &str, expected: &'static str, hint: &'static str) -> Self {
        Self { text: quoted(text), expected, hint }
    }

    /// Whether the text is spelt as a cell, but one that no board has.
    pub(crate) fn is_off_every_board(&self) -> bool {
        [BEFORE_FIRST_CELL, AFTER_LAST_CELL].contains(&self.hint)
    }
}

/// Rules that describe no game, or whose fleets cannot be drawn.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error(transparent)]
pub struct RulesError(pub(crate) BadRules);

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub(crate) enum BadRules {
    #[error("each side must be 1 to {MAX_SIDE}, not {0}x{1}")]
    Sides(usize, usize),
    #[error("a fleet has 1 to {MAX_SHIPS} ships, not {0}")]
    Ships(usize),
    #[error("a ship's length must be at least 1")]
    EmptyShip,
    #[error("a ship of length {length} cannot fit on a {width}x{height} board")]
    LongShip { length: usize, width: usize, height: usize },
    #[error("{} is no announcement level", quoted(.0))]
    UnknownLevel(String),
    /// A rule from a later release changes the game, so it cannot be passed over.
    #[error("its rules have the key {}, which this release does not know; upgrade", quoted(.0))]
    UnknownKey(String),
    #[error("{} is no {kind}; the choices are {choices}", quoted(name))]
    UnknownName { name: String, kind: &'static str, choices: String },
    #[error("its rules are unreadable")]
    Unreadable,
    /// A placer gives no fleets, for a cause that it words itself.
    #[error("{0}")]
    NoFleets(String, Remedy),
}

impl From<BadRules> for RulesError {
    fn from(cause: BadRules) -> Self {
        Self(cause)
    }
}

impl RulesError {
    /// The one of `choices` that has this name, in any letter case.
    pub(crate) fn choose<T>(
        name: &str,
        kind: &'static str,
        choices: impl IntoIterator<Item = (&'static str, T)>,
    ) -> Result<T, Self> {
        let mut names = Vec::new();
        for (known, choice) in choices {
            if known.eq_ignore_ascii_case(name) {
                return Ok(choice);
            }
            names.push(known);
        }
        Err(BadRules::UnknownName { name: name.into(), kind, choices: names.join(", ") }.into())
    }
}

impl Remedied for RulesError {
    fn remedy(&self) -> Option<Remedy> {
        match &self.0 {
            BadRules::LongShip { .. } => Some(Remedy::ShorterShips),
            BadRules::NoFleets(_, remedy) => Some(remedy.clone()),
            _ => None,
        }
    }
}

/// Why a ship may not be placed.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlacementError {
    /// Part of the ship lies beyond the edge.
    #[error("it runs off the board")]
    OffBoard,
    /// It shares a cell with this ship.
    #[error("it overlaps {0}")]
    Overlaps(Ship),
    /// It touches this ship, and the rules forbid that.
    #[error("it touches {0}, and ships may not touch")]
    Touches(Ship),
    /// The fleet has no ship of this length, or all of them are placed.
    #[error("the fleet has no ship of length {0} left to place")]
    NotInFleet(usize),
    /// A shot has been fired.
    #[error("the shooting has begun")]
    ShootingBegun,
}

/// Why a shot is refused. A refused shot costs nothing and changes nothing.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShotError {
    /// The cell lies beyond the edge.
    #[error("{0} is off the board")]
    OffBoard(Cell),
    /// The cell was shot before.
    #[error("{0} was already shot")]
    Repeated(Cell),
}
