//! One shooter against one hidden fleet.

use super::Shooter;
use crate::board::{
    Answer, Board, Cell, Layout, LayoutError, MAX_SHIPS, Observation, Rules, Ship, Shot, ShotError,
    Symmetry,
};
use crate::rng::{Purpose, Rng};
use crate::strategy::StrategyError;

/// A hidden fleet, the shots at it, and its shooter's randomness. A [`Dealer`](super::Dealer) deals it.
///
/// ```
/// use battleship_lab::{Catalog, Dealer, Placer, Rules, Shooter};
///
/// let rules = Rules::default();
/// let mut game = Dealer::new(&rules, Placer::Uniform, 42)?.deal(7);
/// let mut density = Shooter::new(&Catalog::default(), "density", &rules)?;
/// game.shoot("A1".parse()?)?;
/// while !game.is_won() {
///     println!("{}", game.step(&mut density)?);
/// }
/// assert!(game.observation().shots().len() >= 17);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    board: Board,
    rng: Rng,
    number: u64,
    /// Whether `step` has told its shooter of this game.
    is_begun: bool,
}

impl Game {
    /// A game with no fleet yet.
    pub(super) fn new(rules: &Rules) -> Self {
        Self { board: Board::new(rules), rng: Rng::new(0), number: 0, is_begun: false }
    }

    /// A game against this fleet. A shooter's randomness is that of game 0 of seed 0.
    ///
    /// # Errors
    /// The layout breaks the rules.
    pub fn with_layout(rules: &Rules, layout: &Layout) -> Result<Self, LayoutError> {
        rules.check_layout(layout.ships())?;
        Ok(Self::against(rules, layout.ships(), 0, 0))
    }

    /// Game `number` of `seed`, against these legal ships.
    pub(crate) fn against(rules: &Rules, ships: &[Ship], seed: u64, number: u64) -> Self {
        let mut game = Self::new(rules);
        game.reset(ships, seed, number);
        game
    }

    /// Hides these legal ships, as the fleet of game `number` of `seed`.
    #[inline(always)]
    pub(super) fn reset(&mut self, ships: &[Ship], seed: u64, number: u64) {
        self.board.reset(ships);
        self.rng = Rng::stream(seed, number, Purpose::Strategy);
        self.number = number;
        self.is_begun = false;
    }

    /// [`reset`](Self::reset), for a shooter that sees the board through `view`.
    #[inline]
    pub(super) fn reset_turned(&mut self, ships: &[Ship], view: Symmetry, seed: u64, number: u64) {
        let turned = &mut [Ship::single(Cell::at(0, 0)); MAX_SHIPS][..ships.len()];
        for (slot, &ship) in turned.iter_mut().zip(ships) {
            *slot = view.ship(ship);
        }
        self.reset(turned, seed, number);
    }

    /// Fires at a cell of your own choosing.
    ///
    /// # Errors
    /// The cell is off the board or was already shot. That costs nothing and changes nothing.
    #[inline]
    pub fn shoot(&mut self, cell: Cell) -> Result<Answer, ShotError> {
        self.board.shoot(cell)
    }

    /// Lets `shooter` fire once. Until the game is won, give it no other game or position.
    ///
    /// # Errors
    /// The shooter fails or is for other rules, or the game is already won.
    pub fn step(&mut self, shooter: &mut Shooter) -> Result<Shot, StrategyError> {
        shooter.check_rules(self.observation())?;
        if self.is_won() {
            return Err(StrategyError::refusal("the fleet is already sunk"));
        }
        if !self.is_begun {
            shooter.strategy.set_game(self.number);
            shooter.strategy.start();
            self.is_begun = true;
        }
        let cell = shooter.strategy.shoot(self.board.observation(), &mut self.rng)?;
        let answer = self.board.shoot(cell)?;
        if self.is_won() {
            shooter.strategy.finish(self.observation());
        }
        Ok(Shot::new(cell, answer))
    }

    /// Lets `shooter` fire until the fleet is sunk, and returns the game's number of shots.
    ///
    /// # Errors
    /// The shooter fails or is for other rules.
    pub fn play(&mut self, shooter: &mut Shooter) -> Result<usize, StrategyError> {
        shooter.check_rules(self.observation())?;
        while self.is_begun && !self.is_won() {
            self.step(shooter)?;
        }
        if self.is_won() { Ok(self.shots()) } else { self.play_from_start(shooter) }
    }

    /// [`play`](Self::play), for a game that was just dealt under the shooter's rules.
    #[inline(always)]
    pub(super) fn play_from_start(
        &mut self,
        shooter: &mut Shooter,
    ) -> Result<usize, StrategyError> {
        shooter.strategy.play(&mut self.board, self.rng.clone(), self.number)?;
        Ok(self.shots())
    }

    /// Whether the whole fleet is sunk.
    #[inline]
    pub fn is_won(&self) -> bool {
        self.board.all_sunk()
    }

    /// What the shooter knows.
    #[inline]
    pub fn observation(&self) -> &Observation {
        self.board.observation()
    }

    /// The hidden fleet.
    pub fn layout(&self) -> Layout {
        Layout::new(self.board.ships())
    }

    #[inline]
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    #[inline]
    pub(crate) fn shots(&self) -> usize {
        self.board.shots_used()
    }
}
