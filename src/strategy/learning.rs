//! Learning within a match: what a player is told after each game, and placers that use it.

use std::fmt;
use std::sync::Arc;

use super::StrategyError;
use crate::board::{Cell, Layout, Rules};
use crate::rng::Rng;

/// One finished game of a match, from one player's side.
#[derive(Clone, Debug)]
pub struct Debrief {
    pub(crate) own_fleet: Layout,
    pub(crate) their_fleet: Layout,
    pub(crate) their_shots: Vec<Cell>,
    pub(crate) is_win: bool,
}

impl Debrief {
    /// The fleet that this player hid.
    pub fn own_fleet(&self) -> &Layout {
        &self.own_fleet
    }

    /// The fleet that the opponent hid.
    pub fn their_fleet(&self) -> &Layout {
        &self.their_fleet
    }

    /// The opponent's shots before the game was won, in order.
    pub fn their_shots(&self) -> &[Cell] {
        &self.their_shots
    }

    /// Whether this player won.
    pub fn is_win(&self) -> bool {
        self.is_win
    }
}

/// A way to hide a fleet, which [`Catalog::with_placer`](super::Catalog::with_placer) names.
///
/// One value serves one match. Its fleets must depend only on `rng` and on what it has learnt.
///
/// ```
/// use battleship_lab::{Catalog, Hider, Layout, Rng, StrategyError};
///
/// struct Stacked;
///
/// impl Hider for Stacked {
///     fn place(&mut self, _: &mut Rng) -> Result<Layout, StrategyError> {
///         "A1-A5 B1-B4 C1-C3 D1-D3 E1-E2".parse().map_err(StrategyError::new)
///     }
/// }
///
/// let catalog = Catalog::default().with_placer("stacked", |_rules| Ok(Stacked));
/// ```
pub trait Hider {
    /// The fleet for the next game.
    ///
    /// # Errors
    /// An error loses the game, and so does a fleet that breaks the rules.
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError>;

    /// Called after each game of the match.
    fn learn(&mut self, _game: &Debrief) {}
}

type Constructor = dyn Fn(&Rules) -> Result<Box<dyn Hider>, StrategyError> + Send + Sync;

/// A hider's name and constructor.
#[derive(Clone)]
pub(crate) struct HiderEntry {
    pub name: String,
    pub about: &'static str,
    /// For a built-in one, a number that rises whenever its fleets change.
    pub revision: Option<u32>,
    construct: Arc<Constructor>,
}

impl HiderEntry {
    pub fn new<H: Hider + 'static>(
        name: &str,
        construct: impl Fn(&Rules) -> Result<H, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            about: "Added by this program",
            revision: None,
            construct: Arc::new(move |rules| Ok(Box::new(construct(rules)?))),
        }
    }

    pub fn described(self, about: &'static str, revision: u32) -> Self {
        Self { about, revision: Some(revision), ..self }
    }

    pub fn build(&self, rules: &Rules) -> Result<Box<dyn Hider>, StrategyError> {
        (self.construct)(rules)
    }
}

impl fmt::Debug for HiderEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HiderEntry").field("name", &self.name).finish_non_exhaustive()
    }
}
