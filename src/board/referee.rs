//! The board that hides a fleet and answers shots: the one referee of every game.

use std::fmt;

use super::{
    Answer, Cell, Direction, Grid, MAX_SHIPS, Mark, Observation, PlacementError, Rules, Ship, Shot,
    ShotError, picture,
};

/// Whatever lies on a cell: a ship, or a stretch of water. Water is struck like a ship that never
/// sinks, so that a shot takes no unpredictable branch.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Owner {
    /// The shots that it takes without sinking.
    spare_cells: u32,
    mark: Mark,
    /// What a shot is told before the last cell, and at it.
    told: [Shot; 2],
}

/// One for each value of a byte, which spares a bounds check. Those after the ships are water.
const OWNERS: usize = 256;
/// With just one stretch of water, every miss would wait for the miss before it.
const STRETCHES: usize = 4;

impl Owner {
    #[inline(always)]
    fn new(cells: u32, mark: Mark, struck: Answer, sunk: Answer) -> Self {
        let told = [Shot::new(Cell::at(0, 0), struck), Shot::new(Cell::at(0, 0), sunk)];
        Self { spare_cells: cells - 1, mark, told }
    }

    #[inline(always)]
    fn water() -> Self {
        Self::new(u32::MAX, Mark::Miss, Answer::Miss, Answer::Miss)
    }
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
    owner: Grid<u8>,
    open_sea: Grid<u8>,
    owners: [Owner; OWNERS],
    afloat: usize,
}

impl Board {
    /// A board with no ships and no shots.
    pub fn new(rules: &Rules) -> Self {
        let mut open_sea = Grid::filled(MAX_SHIPS as u8);
        rules
            .cells()
            .for_each(|cell| open_sea[cell] += ((cell.row() + cell.column()) % STRETCHES) as u8);
        Self {
            seen: Observation::new(rules),
            ships: Vec::new(),
            owner: open_sea.clone(),
            open_sea,
            owners: [Owner::water(); OWNERS],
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
        self.launch(self.ships.len() as u8, ship);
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

    #[inline(always)]
    pub(crate) fn fire(&mut self, cell: Cell) -> Result<Shot, ShotError> {
        self.seen.check(cell)?;
        let owner = &mut self.owners[usize::from(self.owner[cell])];
        let sinks;
        (owner.spare_cells, sinks) = owner.spare_cells.overflowing_sub(1);
        self.afloat -= usize::from(sinks);
        let shot = owner.told[usize::from(sinks)].moved_to(cell);
        self.seen.push_marked(cell, owner.mark, shot);
        Ok(shot)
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
        self.ships.get(usize::from(self.owner[cell])).copied()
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
        self.owner.copy_rows(&self.open_sea, self.seen.rules().height());
        self.owners[MAX_SHIPS..][..STRETCHES].fill(Owner::water());
        for (owner, &ship) in ships.iter().enumerate() {
            self.launch(owner as u8, ship);
        }
        self.ships.clear();
        self.ships.extend(ships);
        self.afloat = ships.len();
    }

    #[inline(always)]
    fn launch(&mut self, owner: u8, ship: Ship) {
        for cell in ship.cells() {
            self.owner[cell] = owner;
        }
        let sinking = self.seen.rules().announce().sinking(ship);
        self.owners[usize::from(owner)] =
            Owner::new(ship.length() as u32, Mark::Hit, Answer::Hit, sinking);
    }

    fn admit(&self, start: Cell, length: usize, way: Direction) -> Result<Ship, PlacementError> {
        if self.shots_used() > 0 {
            return Err(PlacementError::ShootingBegun);
        }
        let ship = Ship::new(start, length, way).ok_or(match length {
            0 => PlacementError::NotInFleet(0),
            _ => PlacementError::OffBoard,
        })?;
        self.seen.rules().admit(ship, &self.ships).map(|()| ship)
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
