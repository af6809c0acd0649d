//! What the shooter knows: the shots so far, and their answers.

use std::fmt;

use super::{Answer, Cell, Grid, Rules, SLOTS, Shot, ShotError};

/// What the shooter knows of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// The cell has not been shot.
    Unknown,
    /// The cell was shot, and is water.
    Miss,
    /// The cell was shot, and is part of a ship. The ship may or may not be sunk.
    Hit,
}

// Marks are stored as numbers, so that a shot's mark can be computed without a branch.
const MISS: u8 = false as u8;
const HIT: u8 = true as u8;
const UNKNOWN: u8 = 2;
const OFF_BOARD: u8 = 3;

/// A position: the rules, and the shots so far with their answers. It is all that a strategy sees.
///
/// ```
/// use battleship_lab::{Mark, Observation, Rules};
///
/// let mut seen = Observation::new(&Rules::default());
/// seen.record("E5=hit".parse()?)?;
/// assert_eq!(seen.mark("E5".parse()?), Some(Mark::Hit));
/// assert_eq!(seen.unshot().count(), 99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Observation {
    rules: Rules,
    marks: Grid<u8>,
    /// `marks` before the first shot, kept for a quick reset.
    blank: Grid<u8>,
    /// The first `fired` of these are the shots. An array is faster than a `Vec` in the game loop.
    shots: [Shot; SLOTS],
    fired: usize,
}

impl Observation {
    /// The position before the first shot.
    pub fn new(rules: &Rules) -> Self {
        let mut blank = Grid::filled(OFF_BOARD);
        for cell in rules.cells() {
            blank[cell] = UNKNOWN;
        }
        let shots = [Shot::new(Cell::at(0, 0), Answer::Miss); SLOTS];
        Self { rules: rules.clone(), marks: blank.clone(), blank, shots, fired: 0 }
    }

    /// The rules of this game.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The shots so far, in the order fired.
    #[inline]
    pub fn shots(&self) -> &[Shot] {
        &self.shots[..self.fired % SLOTS]
    }

    /// What is known of the cell, or `None` if it is off the board.
    #[inline]
    pub fn mark(&self, cell: Cell) -> Option<Mark> {
        match self.marks[cell] {
            UNKNOWN => Some(Mark::Unknown),
            MISS => Some(Mark::Miss),
            HIT => Some(Mark::Hit),
            _ => None,
        }
    }

    /// Returns true if the cell is on the board and may still be shot.
    #[inline]
    pub fn is_unshot(&self, cell: Cell) -> bool {
        self.marks[cell] == UNKNOWN
    }

    /// The cells that may still be shot, in reading order.
    pub fn unshot(&self) -> impl Iterator<Item = Cell> {
        self.rules.cells().filter(|&cell| self.is_unshot(cell))
    }

    /// Adds a shot. This does not check that some layout would give its answer.
    ///
    /// # Errors
    /// The cell is off the board or was already shot.
    pub fn record(&mut self, shot: Shot) -> Result<(), ShotError> {
        self.check(shot.cell())?;
        self.push(shot);
        Ok(())
    }

    #[inline]
    pub(crate) fn check(&self, cell: Cell) -> Result<(), ShotError> {
        if self.is_unshot(cell) { Ok(()) } else { Err(self.refusal(cell)) }
    }

    #[cold]
    #[inline(never)]
    fn refusal(&self, cell: Cell) -> ShotError {
        match self.mark(cell) {
            Some(_) => ShotError::Repeated(cell),
            None => ShotError::OffBoard(cell),
        }
    }

    /// Adds a shot at a cell that has passed `check`.
    #[inline(always)]
    pub(crate) fn push(&mut self, shot: Shot) {
        self.marks[shot.cell()] = u8::from(shot.is_hit());
        self.shots[self.fired % SLOTS] = shot;
        self.fired += 1;
    }

    /// The last shot, if exactly one shot was fired after the first `known` shots.
    #[inline]
    pub(crate) fn only_shot_after(&self, known: usize) -> Option<Shot> {
        if known + 1 == self.fired { Some(self.shots[known % SLOTS]) } else { None }
    }

    /// Takes back the last shot.
    pub(crate) fn pop(&mut self) -> Option<Shot> {
        let shot = *self.shots().last()?;
        self.marks[shot.cell()] = UNKNOWN;
        self.fired -= 1;
        Some(shot)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.marks.copy_rows(&self.blank, self.rules.height());
        self.fired = 0;
    }

    /// The position after the first `shots` shots.
    pub(crate) fn prefix(&self, shots: usize) -> Self {
        let mut earlier = Self::new(&self.rules);
        for &shot in &self.shots()[..shots] {
            earlier.push(shot);
        }
        earlier
    }

    pub(crate) fn hits(&self) -> impl Iterator<Item = Cell> {
        self.shots().iter().filter(|shot| shot.is_hit()).map(|shot| shot.cell())
    }

    /// Returns true if there are as many hits as the fleet has cells.
    pub(crate) fn is_won(&self) -> bool {
        self.hits().count() >= self.rules.ship_cells()
    }
}

impl fmt::Debug for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Observation");
        fields.field("rules", &self.rules).field("shots", &self.shots()).finish()
    }
}
