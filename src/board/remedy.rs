//! What would put an error right. The library names it, and each front end words it.

use std::fmt::Display;

use super::Announce;

/// A change of settings that would put an error right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    ShorterShips,
    MoreRoom,
    MoreRoomOrPlacer(&'static str),
    ShipsThatTouch,
    SmallerBoard,
    /// Play a sample of the layouts in place of them all.
    Sample,
    /// A smaller game, or a strategy that does not solve it.
    SmallerGame,
    /// The rules under which a layout would be legal.
    Refit(Refit),
    /// The rules that a file says it was made for.
    Stated(Refit),
    /// Say whether numbered rows and columns begin at 0 or 1.
    CountFrom,
    Announce(Announce),
    CheckFleet,
    CheckSize,
    AnnounceCells,
    SquareBoard,
    MoveTime,
    StartTime,
    TimeToPlace,
    MissingShards,
}

/// The rules to change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Refit {
    pub size: Option<(usize, usize)>,
    pub fleet: Option<Vec<usize>>,
    pub touch: bool,
}

/// An error whose text gives only its cause, where the fix is a change of settings.
pub(crate) trait Remedied: Display {
    fn remedy(&self) -> Option<Remedy>;
}
