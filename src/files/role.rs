//! What the name of a column, or a JSON key, says about its values.

use crate::board::Direction;

/// What a field holds, judging by its column's name or its JSON key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Row,
    Column,
    Length,
    Name,
    /// True or false: the ship runs in this direction.
    Runs(Direction),
    /// Cells and directions, such as `A1` and `down`, which need no name to be understood.
    Place,
    /// A field whose name is not recognised. Only cells and directions are taken from it.
    Unknown,
    /// A field with no name. Its numbers are lengths, and its other words name the ship.
    Unnamed,
}

impl Role {
    pub fn of(key: &str) -> Self {
        let key = key.to_lowercase().replace(|each: char| !each.is_alphabetic(), "");
        let affixes = ["start", "end", "from", "to", "ship", "is"];
        let stem =
            affixes.iter().find_map(|each| key.strip_prefix(each).or(key.strip_suffix(each)));
        match stem.filter(|stem| !stem.is_empty()).unwrap_or(&key) {
            "row" | "y" => Self::Row,
            "column" | "col" | "x" => Self::Column,
            "length" | "len" | "size" => Self::Length,
            "name" | "ship" | "id" | "type" => Self::Name,
            "horizontal" => Self::Runs(Direction::Across),
            "vertical" => Self::Runs(Direction::Down),
            "start" | "end" | "from" | "to" | "cell" | "cells" | "position" | "positions"
            | "coordinates" | "coords" | "direction" | "orientation" => Self::Place,
            _ => Self::Unknown,
        }
    }
}
