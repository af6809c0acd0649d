//! A placement for each ship of a fleet.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use super::{NotationError, Ship};
use crate::text::{is_separator, joined};

/// A fleet's placements, longest first and then in reading order.
///
/// ```
/// use battleship_lab::Layout;
///
/// let layout: Layout = "j7-j6 A1-A5".parse()?;
/// assert_eq!(layout.to_string(), "A1-A5 J6-J7");
/// # Ok::<(), battleship_lab::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout(Vec<Ship>);

impl Layout {
    pub(crate) fn new(ships: impl Into<Vec<Ship>>) -> Self {
        let mut ships = ships.into();
        ships.sort_unstable_by_key(|ship| (Reverse(ship.length()), ship.start()));
        Self(ships)
    }

    /// The ships, longest first.
    pub fn ships(&self) -> &[Ship] {
        &self.0
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.0, " "))
    }
}

impl FromStr for Layout {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let words = text.split(is_separator).filter(|word| !word.is_empty());
        let ships: Vec<Ship> = words.map(str::parse).collect::<Result<_, _>>()?;
        if ships.is_empty() {
            return Err(NotationError::new(text, "a layout", "list its ships, as in A1-A3 C1-C2"));
        }
        Ok(Self::new(ships))
    }
}

/// Whether the ships make a legal fleet is checked where the layout is used.
impl FromIterator<Ship> for Layout {
    fn from_iter<I: IntoIterator<Item = Ship>>(ships: I) -> Self {
        Self::new(Vec::from_iter(ships))
    }
}
