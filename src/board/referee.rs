//! The board that hides a fleet and answers shots: the one referee of every game.

use std::fmt;

use super::{
    Announce, Answer, Cell, Direction, Grid, Observation, PlacementError, Rules, Ship, Shot,
    ShotError, picture,
};

/// What lies on a cell: a ship (an odd number) or water (an even number).
///
/// Water is treated as a ship that never sinks, so that a shot needs no branch for hit or miss.
#[derive(Clone, Copy)]
struct Occupant(u8);

/// The number of occupants. Every byte is one, so indexing by occupant needs no bounds check.
const OCCUPANTS: usize = 256;

impl Occupant {
    #[inline]
    fn ship(index: usize) -> Self {
        Self(2 * index as u8 + 1)
    }

    /// The water at the cell with this index. Cells have different water, because if all misses
    /// changed one counter, the processor would have to finish each before it began the next.
    fn water(index: usize) -> Self {
        Self((2 * index % OCCUPANTS) as u8)
    }

    #[inline]
    fn is_ship(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0 / 2)
    }
}

/// The result of a shot.
pub(crate) struct Outcome {
    pub shot: Shot,
    /// True if the shot sank the last ship. With this, the game loop need not test for a win after
    /// an ordinary shot.
    pub is_won: bool,
}

/// A board with its ships, which answers shots. It starts empty.
///
/// A strategy is shown only the board's [`Observation`], so it cannot look at the ships.
///
/// ```
/// use battleship_lab::{Answer, Board, Direction, Rules};
///
/// let mut board = Board::new(&Rules::new(4, 2, &[2])?);
/// board.place("A2".parse()?, 2, Direction::Across)?;
/// assert_eq!(board.shoot("B1".parse()?)?, Answer::Miss);
/// assert_eq!(board.shoot("A2".parse()?)?, Answer::Hit);
/// assert_eq!(board.to_string(), "   1  2  3  4
/// A  .  X  S  .
/// B  o  .  .  .");
/// assert_eq!(board.shoot("A3".parse()?)?, Answer::Sunk);
/// assert!(board.all_sunk());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Board {
    seen: Observation,
    ships: Vec<Ship>,
    occupant: Grid<Occupant>,
    /// `occupant` with no ships, kept for a quick reset.
    all_water: Grid<Occupant>,
    /// For each occupant, the number of shots at it until one needs more of an answer than `hit` or
    /// `miss`, as a sinking does. The counts for water start so high that they never reach 0.
    countdown: [u64; OCCUPANTS],
    /// The number of ships that are not sunk.
    afloat: usize,
}

impl Board {
    /// A board with no ships and no shots.
    pub fn new(rules: &Rules) -> Self {
        let mut all_water = Grid::filled(Occupant::water(0));
        for (index, cell) in rules.cells().enumerate() {
            all_water[cell] = Occupant::water(index);
        }
        Self {
            seen: Observation::new(rules),
            ships: Vec::new(),
            occupant: all_water.clone(),
            all_water,
            countdown: [u64::MAX; OCCUPANTS],
            afloat: 0,
        }
    }

    /// Returns true if [`place`](Self::place) would accept this ship.
    pub fn can_place(&self, start: Cell, length: usize, direction: Direction) -> bool {
        self.checked_ship(start, length, direction).is_ok()
    }

    /// Places a ship of the fleet, from its top or left end.
    ///
    /// # Errors
    /// The ship may not lie there. The board is not changed.
    pub fn place(
        &mut self,
        start: Cell,
        length: usize,
        direction: Direction,
    ) -> Result<Ship, PlacementError> {
        let ship = self.checked_ship(start, length, direction)?;
        self.occupy(self.ships.len(), ship);
        self.ships.push(ship);
        self.afloat += 1;
        Ok(ship)
    }

    /// Fires at a cell.
    ///
    /// # Errors
    /// The cell is off the board or was already shot. That costs nothing and changes nothing.
    pub fn shoot(&mut self, cell: Cell) -> Result<Answer, ShotError> {
        self.fire(cell).map(Shot::answer)
    }

    #[inline]
    pub(crate) fn fire(&mut self, cell: Cell) -> Result<Shot, ShotError> {
        Ok(self.strike(cell)?.shot)
    }

    /// Fires at a cell. Every shot of every game goes through this function.
    #[inline(always)]
    pub(crate) fn strike(&mut self, cell: Cell) -> Result<Outcome, ShotError> {
        self.seen.check(cell)?;
        let occupant = self.occupant[cell];
        let countdown = &mut self.countdown[usize::from(occupant.0)];
        *countdown -= 1;
        if *countdown == 0 {
            std::hint::cold_path();
            let sinks = !self.hits_give_length() || self.is_last_cell(occupant);
            self.afloat -= usize::from(sinks);
            let shot = Shot::new(cell, self.answer(occupant, sinks));
            self.seen.push(shot);
            return Ok(Outcome { shot, is_won: self.all_sunk() });
        }
        // This gives the same answer as `self.answer`, but without a branch.
        let shot = Shot::hit_or_miss(cell, occupant.is_ship());
        debug_assert_eq!(shot.answer(), self.answer(occupant, false));
        self.seen.push(shot);
        Ok(Outcome { shot, is_won: false })
    }

    #[inline(always)]
    fn hits_give_length(&self) -> bool {
        self.seen.rules().announce() == Announce::HitLength
    }

    /// Returns true if only one cell of the ship is not yet shot.
    ///
    /// It is for the level at which every hit gives a length, so it also restarts the ship's
    /// countdown at 1.
    #[inline(never)]
    fn is_last_cell(&mut self, occupant: Occupant) -> bool {
        self.countdown[usize::from(occupant.0)] = 1;
        self.ships[occupant.index()].cells().filter(|&cell| self.seen.is_unshot(cell)).count() == 1
    }

    #[inline(always)]
    fn answer(&self, occupant: Occupant, is_last_cell: bool) -> Answer {
        if occupant.is_ship() {
            self.seen.rules().announce().answer(self.ships[occupant.index()], is_last_cell)
        } else {
            Answer::Miss
        }
    }

    /// Returns true if every ship on the board is sunk.
    #[inline]
    pub fn all_sunk(&self) -> bool {
        self.afloat == 0
    }

    /// The number of shots fired.
    #[inline]
    pub fn shots_used(&self) -> usize {
        self.seen.shots().len()
    }

    /// The ships, in the order placed.
    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    /// The ship that lies on this cell.
    pub fn ship_at(&self, cell: Cell) -> Option<Ship> {
        let occupant = self.occupant[cell];
        if occupant.is_ship() { Some(self.ships[occupant.index()]) } else { None }
    }

    /// What the shooter knows: the rules, and which cells have been shot with what answers.
    #[inline]
    pub fn observation(&self) -> &Observation {
        &self.seen
    }

    /// Starts a new game with ships that are known to be legal.
    #[inline(always)]
    pub(crate) fn reset(&mut self, ships: &[Ship]) {
        self.seen.clear();
        self.occupant.copy_rows(&self.all_water, self.seen.rules().height());
        self.ships.resize(ships.len(), Ship::single(Cell::at(0, 0)));
        for (index, &ship) in ships.iter().enumerate() {
            self.occupy(index, ship);
            self.ships[index] = ship;
        }
        self.afloat = ships.len();
    }

    #[inline(always)]
    fn occupy(&mut self, index: usize, ship: Ship) {
        let occupant = Occupant::ship(index);
        for cell in ship.cells() {
            self.occupant[cell] = occupant;
        }
        let countdown = if self.hits_give_length() { 1 } else { ship.length() };
        self.countdown[usize::from(occupant.0)] = countdown as u64;
    }

    fn checked_ship(
        &self,
        start: Cell,
        length: usize,
        direction: Direction,
    ) -> Result<Ship, PlacementError> {
        if self.shots_used() > 0 {
            return Err(PlacementError::ShootingBegun);
        }
        if length == 0 {
            return Err(PlacementError::NotInFleet(0));
        }
        let ship = Ship::new(start, length, direction).ok_or(PlacementError::OffBoard)?;
        self.seen.rules().check_placement(ship, &self.ships)?;
        Ok(ship)
    }
}

/// Draws the board with its ships: `S` ship, `X` hit, `#` sunk, `o` miss, `.` water.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        picture::write_plain(f, &self.seen, &self.ships)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board").field("ships", &self.ships).field("seen", &self.seen).finish()
    }
}
