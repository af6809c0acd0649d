//! Why rules, ships, layouts and shots are refused, and which change of settings would help.

use std::fmt::Display;

use thiserror::Error;

use super::{Announce, Cell, MAX_SHIPS, MAX_SIDE, Notation, NotationError, Ship};
use crate::text::{joined, quoted};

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
    /// A rule from a later release. It may change the game, so it cannot be ignored.
    #[error("its rules have the key {}, which this release does not know; upgrade", quoted(.0))]
    UnknownKey(String),
    #[error("{} is no {kind}; the choices are {choices}", quoted(name))]
    UnknownName { name: String, kind: &'static str, choices: String },
    #[error("its rules are unreadable")]
    Unreadable,
    /// A placer cannot draw fleets under these rules. The placer supplies the message.
    #[error("{0}")]
    NoFleets(String, Remedy),
}

impl From<BadRules> for RulesError {
    fn from(cause: BadRules) -> Self {
        Self(cause)
    }
}

impl RulesError {
    /// Returns true if the fleet fits, and only this placer cannot draw it.
    pub(crate) fn blames_placer(&self) -> bool {
        matches!(self.0, BadRules::NoFleets(_, Remedy::MoreRoomOrPlacer(_)))
    }

    /// The same error, for a command in which the user cannot choose a placer.
    pub(crate) fn without_other_placer(self) -> Self {
        match self.0 {
            BadRules::NoFleets(cause, _) => BadRules::NoFleets(cause, Remedy::MoreRoom).into(),
            _ => self,
        }
    }

    /// Finds the choice with this name, in any letter case. The error lists all the names.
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

impl HasRemedy for RulesError {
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
    /// The ship shares a cell with this other ship.
    #[error("it overlaps {0}")]
    Overlaps(Ship),
    /// The ship touches this other ship, and the rules forbid that.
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

/// Why a whole layout is illegal.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}", notation.write(cause))]
pub struct LayoutError {
    pub(super) cause: Box<BadLayout>,
    pub(super) notation: Notation,
    pub(super) remedy: Remedy,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub(super) enum BadLayout {
    #[error("its ships have lengths {}, but the fleet is {}", joined(.0, ","), joined(.1, ","))]
    Lengths(Vec<usize>, Vec<usize>),
    #[error("{0} is illegal: {1}")]
    Ship(Ship, PlacementError),
}

impl HasRemedy for LayoutError {
    fn remedy(&self) -> Option<Remedy> {
        Some(self.remedy.clone())
    }
}

impl HasRemedy for NotationError {
    fn remedy(&self) -> Option<Remedy> {
        self.has_zero().then_some(Remedy::NumbersFromZero)
    }
}

/// A change of settings that would fix an error.
///
/// It names only the kind of change. `run::explain` turns it into advice about flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    ShorterShips,
    MoreRoom,
    MoreRoomOrPlacer(&'static str),
    ShipsThatTouch,
    SmallerBoard,
    /// Play a sample of the layouts and not all of them.
    Sample,
    /// Use a smaller game, or a strategy that does not need to solve the whole game.
    SmallerGame,
    /// Use these rules, under which the layout would be legal.
    Refit(Refit),
    /// Use these rules, which the file says it was made for.
    Stated(Refit),
    /// Say whether numbered rows and columns begin at 0 or 1.
    CountFrom,
    NumbersFromZero,
    /// The same as `CountFrom`, for a position.
    WhichFirstNumber,
    /// Name cells as a file does.
    Letters {
        has_lettered_columns: bool,
    },
    FirstNumber(usize),
    /// Say what a position's marks mean.
    Marks,
    Announce(Announce),
    CheckFleet,
    CheckSize,
    AnnounceCells,
    SquareBoard,
    MoveTime,
    GameTime,
    StartTime,
    TimeToPlace,
    Bubblewrap,
    MissingProgram,
    MissingShards,
    /// Choose one of these strategies, which a log has.
    LoggedStrategy(String),
    LoggedGame,
    OneRow,
    MoreGames,
    LoggedRules,
    /// Give the rules of a table that states none.
    GiveRules,
    BothRows,
}

/// The changes to make to the rules. `None` and `false` mean no change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Refit {
    pub size: Option<(usize, usize)>,
    pub fleet: Option<Vec<usize>>,
    pub touch: bool,
}

/// An error that a change of settings may fix. Its message gives only the cause.
pub(crate) trait HasRemedy: Display {
    fn remedy(&self) -> Option<Remedy>;
}
