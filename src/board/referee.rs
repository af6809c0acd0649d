//! The board that hides a fleet and answers shots: the one referee of every game.

use std::fmt;

use super::{
    Announce, Answer, Cell, Direction, Grid, Observation, PlacementError, Rules, Ship, Shot,
    ShotError, picture,
};

/// Whatever lies on a cell: a ship, or a patch of water. Water is struck like a ship that never
/// sinks, so that a shot takes no branch on whether it hits.
#[derive(Clone, Copy)]
struct Occupant(u8);

/// One for each value of a byte, which spares a bounds check.
const OCCUPANTS: usize = 256;

impl Occupant {
    #[inline]
    fn ship(index: usize) -> Self {
        Self(2 * index as u8 + 1)
    }

    /// With just one patch of water, every miss would wait for the miss before it.
    fn water(patch: usize) -> Self {
        Self((2 * patch % OCCUPANTS) as u8)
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

/// What came of a shot.
pub(crate) struct Outcome {
    pub shot: Shot,
    /// Whether it sank the last ship. Told here, it spares the game loop a test after most shots.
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
    open_sea: Grid<Occupant>,
    /// By occupant, the shots until one must be told more than `hit` or `miss`, as a sinking is.
    /// Water's outlast the longest run.
    until_news: [u64; OCCUPANTS],
    afloat: usize,
}

impl Board {
    /// A board with no ships and no shots.
    pub fn new(rules: &Rules) -> Self {
        let mut open_sea = Grid::filled(Occupant::water(0));
        for (patch, cell) in rules.cells().enumerate() {
            open_sea[cell] = Occupant::water(patch);
        }
        Self {
            seen: Observation::new(rules),
            ships: Vec::new(),
            occupant: open_sea.clone(),
            open_sea,
            until_news: [u64::MAX; OCCUPANTS],
            afloat: 0,
        }
    }

    /// Whether [`place`](Self::place) would accept this ship.
    pub fn can_place(&self, start: Cell, length: usize, direction: Direction) -> bool {
        self.admit(start, length, direction).is_ok()
    }

    /// Places a ship of the fleet, from its top or left end.
    ///
    /// # Errors
    /// Says why the ship may not lie there, and leaves the board as it was.
    pub fn place(
        &mut self,
        start: Cell,
        length: usize,
        direction: Direction,
    ) -> Result<Ship, PlacementError> {
        let ship = self.admit(start, length, direction)?;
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

    /// Every shot of every game comes through here.
    #[inline(always)]
    pub(crate) fn strike(&mut self, cell: Cell) -> Result<Outcome, ShotError> {
        self.seen.check(cell)?;
        let occupant = self.occupant[cell];
        let until_news = &mut self.until_news[usize::from(occupant.0)];
        *until_news -= 1;
        if *until_news == 0 {
            std::hint::cold_path();
            let sinks = !self.names_every_hit() || self.is_last_cell(occupant);
            self.afloat -= usize::from(sinks);
            let shot = Shot::new(cell, self.answer(occupant, sinks));
            self.seen.push(shot);
            return Ok(Outcome { shot, is_won: self.all_sunk() });
        }
        // A shortcut to `self.answer` that takes no branch.
        let shot = Shot::hit_or_miss(cell, occupant.is_ship());
        debug_assert_eq!(shot.answer(), self.answer(occupant, false));
        self.seen.push(shot);
        Ok(Outcome { shot, is_won: false })
    }

    #[inline(always)]
    fn names_every_hit(&self) -> bool {
        self.seen.rules().announce() == Announce::HitLength
    }

    /// Whether the ship has just one cell unshot. Makes its next hit news too.
    #[inline(never)]
    fn is_last_cell(&mut self, occupant: Occupant) -> bool {
        self.until_news[usize::from(occupant.0)] = 1;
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

    /// Whether every ship on the board is sunk.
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
        self.occupant.copy_rows(&self.open_sea, self.seen.rules().height());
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
        let until_news = if self.names_every_hit() { 1 } else { ship.length() };
        self.until_news[usize::from(occupant.0)] = until_news as u64;
    }

    fn admit(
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
        self.seen.rules().admit(ship, &self.ships)?;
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
