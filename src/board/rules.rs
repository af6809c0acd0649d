//! The rules of a game, and which ships and layouts they allow.

use std::fmt;
use std::str::FromStr;

use super::error::BadLayout;
use super::{
    Announce, BadRules, Cell, Direction, LayoutError, MAX_SHIPS, MAX_SIDE, Notation,
    PlacementError, Refit, Remedy, RulesError, Ship,
};
use crate::text::joined;

/// The rules of a game. The default is the `classic` preset.
///
/// ```
/// use battleship_lab::{Announce, Rules};
///
/// let rules = Rules::new(8, 6, &[2, 4, 3])?.with_touch(false).with_announce(Announce::Length);
/// assert_eq!(rules.fleet(), [4, 3, 2]);
/// assert_eq!(rules.cells().count(), 48);
/// # Ok::<(), battleship_lab::RulesError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    width: usize,
    height: usize,
    fleet: Vec<usize>,
    touch: bool,
    announce: Announce,
    notation: Notation,
}

/// Name, side, fleet, whether ships may touch, and the announcement level.
const PRESETS: [(&str, usize, &[usize], bool, Announce); 7] = [
    ("classic", 10, &[5, 4, 3, 3, 2], true, Announce::Sunk),
    ("russian", 10, &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1], false, Announce::Cells),
    ("gamepigeon-10", 10, &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1], false, Announce::Cells),
    ("gamepigeon-9", 9, &[4, 4, 4, 3, 3, 3, 3, 3], false, Announce::Cells),
    ("gamepigeon-8", 8, &[4, 3, 3, 3, 2, 2, 2], false, Announce::Cells),
    ("hackerrank", 10, &[5, 4, 3, 2, 2], true, Announce::Cells),
    ("hackerrank-2p", 10, &[5, 4, 3, 2, 2, 1, 1], true, Announce::Cells),
];

impl Rules {
    /// Rules in which ships may touch and a sinking does not say which ship sank.
    ///
    /// # Errors
    /// A side outside 1 to 26, a fleet outside 1 to 32 ships, or a ship that is empty or longer
    /// than the board. That the ships fit together is checked later, when fleets are drawn.
    pub fn new(width: usize, height: usize, fleet: &[usize]) -> Result<Self, RulesError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(BadRules::Sides(width, height).into());
        }
        if !(1..=MAX_SHIPS).contains(&fleet.len()) {
            return Err(BadRules::Ships(fleet.len()).into());
        }
        if fleet.contains(&0) {
            return Err(BadRules::EmptyShip.into());
        }
        let mut fleet = fleet.to_vec();
        fleet.sort_unstable_by(|a, b| b.cmp(a));
        if fleet[0] > width.max(height) {
            return Err(BadRules::LongShip { length: fleet[0], width, height }.into());
        }
        let notation = Notation::default();
        Ok(Self { width, height, fleet, touch: true, announce: Announce::Sunk, notation })
    }

    /// The preset `classic`, `russian`, `gamepigeon-10`, `gamepigeon-9`, `gamepigeon-8`,
    /// `hackerrank` or `hackerrank-2p`.
    pub fn preset(name: &str) -> Option<Self> {
        Self::presets().find_map(|(preset, rules)| (preset == name).then_some(rules))
    }

    pub(crate) fn presets() -> impl Iterator<Item = (&'static str, Self)> {
        PRESETS.into_iter().map(|(name, side, fleet, touch, announce)| {
            let rules = Self::new(side, side, fleet).expect("the presets are valid");
            (name, rules.with_touch(touch).with_announce(announce))
        })
    }

    /// These rules, with ships allowed or forbidden to touch at a side or a corner.
    #[must_use]
    pub fn with_touch(self, touch: bool) -> Self {
        Self { touch, ..self }
    }

    /// These rules at another announcement level.
    #[must_use]
    pub fn with_announce(self, announce: Announce) -> Self {
        Self { announce, ..self }
    }

    /// These rules, for people and bots who name cells in this way. It changes no game.
    #[must_use]
    pub fn with_notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// How cells are named in what is read and drawn under these rules, and in talking to bots.
    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The ships' lengths, longest first.
    #[inline]
    pub fn fleet(&self) -> &[usize] {
        &self.fleet
    }

    /// Returns true if ships may touch, at a side or a corner.
    #[inline]
    pub fn touch(&self) -> bool {
        self.touch
    }

    /// What a sinking reveals.
    #[inline]
    pub fn announce(&self) -> Announce {
        self.announce
    }

    /// Returns true if the cell is on the board.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row() < self.height && cell.column() < self.width
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Cell::at(row, column)))
    }

    /// The cells of the board that share a side with `cell`.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        cell.sides().into_iter().filter(|&side| self.contains(side))
    }

    /// Every place for a ship of this length: by start in reading order, across before down.
    pub fn placements(&self, length: usize) -> impl Iterator<Item = Ship> {
        let directions = &Direction::BOTH[..if length == 1 { 1 } else { 2 }];
        let from = move |start| directions.iter().flat_map(move |&d| Ship::new(start, length, d));
        self.cells().flat_map(from).filter(|ship| self.contains(ship.end()))
    }

    /// The rules on one line, without the notation, as they are sent to bots and written in logs.
    pub(crate) fn settings(&self) -> String {
        let Self { width, height, announce, .. } = self;
        let fleet = joined(&self.fleet, ",");
        let touch = if self.touch { "yes" } else { "no" };
        format!("size={width}x{height} fleet={fleet} touch={touch} announce={announce}")
    }

    /// Reads a line that [`settings`](Self::settings) wrote.
    pub(crate) fn from_settings(text: &str) -> Result<Self, RulesError> {
        let rules = Self::from_known_settings(text).ok_or(BadRules::Unreadable)?;
        for setting in text.split_whitespace() {
            let key = setting.split('=').next().unwrap_or(setting);
            if !["size", "fleet", "touch", "announce"].contains(&key) {
                return Err(BadRules::UnknownKey(key.into()).into());
            }
        }
        Ok(rules)
    }

    fn from_known_settings(text: &str) -> Option<Self> {
        let value = |key| text.split(' ').find_map(|setting| setting.strip_prefix(key));
        let (width, height) = value("size=")?.split_once('x')?;
        let fleet: Option<Vec<_>> = value("fleet=")?.split(',').map(|n| n.parse().ok()).collect();
        let rules = Self::new(width.parse().ok()?, height.parse().ok()?, &fleet?).ok()?;
        let touch = ["no", "yes"].iter().position(|&word| Some(word) == value("touch="))? == 1;
        Some(rules.with_touch(touch).with_announce(Announce::named(value("announce=")?)?))
    }

    pub(crate) fn area(&self) -> usize {
        self.width * self.height
    }

    /// The cell's index in reading order.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row() * self.width + cell.column()
    }

    pub(crate) fn last_cell(&self) -> Cell {
        Cell::at(self.height - 1, self.width - 1)
    }

    /// Returns true if the ship has a cell in the first or last row or column.
    pub(crate) fn is_on_edge(&self, ship: Ship) -> bool {
        ship.cells().any(|cell| self.steps_to_edge(cell).contains(&0))
    }

    /// How many rows, and how many columns, lie between the cell and the nearest edge.
    pub(crate) fn steps_to_edge(&self, cell: Cell) -> [usize; 2] {
        let rows = cell.row().min(self.height - 1 - cell.row());
        [rows, cell.column().min(self.width - 1 - cell.column())]
    }

    /// The steps to the nearest edge from a ship's ends, and from its sides.
    pub(crate) fn steps_from_ship_to_edge(&self, ship: Ship) -> [usize; 2] {
        let [first, last] = [ship.start(), ship.end()].map(|cell| self.steps_to_edge(cell));
        ship.along_and_across([first[0].min(last[0]), first[1].min(last[1])])
    }

    /// The number of hits that end a game.
    pub(crate) fn ship_cells(&self) -> usize {
        self.fleet.iter().sum()
    }

    /// Each length in the fleet with its number of ships, longest first.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = (usize, usize)> {
        self.fleet.chunk_by(|a, b| a == b).map(|same| (same[0], same.len()))
    }

    /// Checks that `ship` may be added to the ships already `placed`.
    pub(crate) fn check_placement(
        &self,
        ship: Ship,
        placed: &[Ship],
    ) -> Result<(), PlacementError> {
        let wanted = self.fleet().iter().filter(|&&length| length == ship.length()).count();
        if placed.iter().filter(|other| other.length() == ship.length()).count() >= wanted {
            return Err(PlacementError::NotInFleet(ship.length()));
        }
        if !self.contains(ship.end()) {
            return Err(PlacementError::OffBoard);
        }
        if let Some(&other) = placed.iter().find(|other| other.overlaps(ship)) {
            return Err(PlacementError::Overlaps(other));
        }
        match placed.iter().find(|other| !self.touch() && other.touches(ship)) {
            Some(&other) => Err(PlacementError::Touches(other)),
            None => Ok(()),
        }
    }

    /// The lengths of the ships that are not yet placed, longest first.
    pub(crate) fn unplaced(&self, placed: &[Ship]) -> Vec<usize> {
        let mut lengths = self.fleet().to_vec();
        for ship in placed {
            if let Some(index) = lengths.iter().position(|&length| length == ship.length()) {
                lengths.remove(index);
            }
        }
        lengths
    }

    /// Checks that the ships are a whole, legal fleet.
    pub(crate) fn check_layout(&self, ships: &[Ship]) -> Result<(), LayoutError> {
        let Some(cause) = self.why_illegal(ships) else { return Ok(()) };
        let mut width = self.width();
        let mut height = self.height();
        for ship in ships {
            width = width.max(ship.end().column() + 1);
            height = height.max(ship.end().row() + 1);
        }
        Err(LayoutError {
            cause: Box::new(cause),
            notation: self.notation,
            remedy: self.refit(ships, width, height),
        })
    }

    fn why_illegal(&self, ships: &[Ship]) -> Option<BadLayout> {
        let other_lengths = || {
            let mut lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
            lengths.sort_unstable_by(|a, b| b.cmp(a));
            lengths.truncate(MAX_SHIPS + 1);
            BadLayout::Lengths(lengths, self.fleet().to_vec())
        };
        for (index, &ship) in ships.iter().enumerate() {
            match self.check_placement(ship, &ships[..index]) {
                Ok(()) => {}
                Err(PlacementError::NotInFleet(_)) => return Some(other_lengths()),
                Err(why) => return Some(BadLayout::Ship(ship, why)),
            }
        }
        (ships.len() < self.fleet().len()).then(other_lengths)
    }

    /// The changes to these rules that would make the ships legal on a board of this size. If no
    /// rules would allow them, there are no changes.
    pub(crate) fn refit(&self, ships: &[Ship], width: usize, height: usize) -> Remedy {
        let lengths: Vec<usize> = ships.iter().map(|ship| ship.length()).collect();
        let any_pair = |meets: fn(Ship, Ship) -> bool| {
            (0..ships.len())
                .any(|later| ships[..later].iter().any(|&ship| meets(ship, ships[later])))
        };
        let mut refit = Refit::default();
        if let Ok(fitting) = Self::new(width, height, &lengths)
            && !any_pair(Ship::overlaps)
        {
            refit = self.changes_to(&fitting);
            refit.touch = !self.touch() && any_pair(Ship::touches);
        }
        Remedy::Refit(refit)
    }

    /// The size and the fleet of `other`, where they differ from these rules.
    pub(crate) fn changes_to(&self, other: &Self) -> Refit {
        let size = (other.width(), other.height());
        Refit {
            size: (size != (self.width(), self.height())).then_some(size),
            fleet: (other.fleet() != self.fleet()).then(|| other.fleet().to_vec()),
            touch: false,
        }
    }
}

/// Reads the name of an announcement level.
impl FromStr for Announce {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        RulesError::choose(name, "announcement level", Self::ALL.map(|level| (level.name(), level)))
    }
}

/// Reads the name of a preset.
impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        RulesError::choose(name, "preset", Self::presets())
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::preset("classic").expect("classic is a preset")
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, announce, .. } = self;
        let fleet = joined(&self.fleet, ",");
        let touch = if self.touch { "ships may touch" } else { "no touching" };
        write!(f, "{width}x{height}, fleet {fleet}, {touch}, announce {announce}")
    }
}
