//! A strategy that chooses for many games at once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::{Strategy, StrategyError};
use crate::board::{Cell, Observation};
use crate::rng::Rng;

type Shoot = dyn Fn(&[&Observation]) -> Result<Vec<Cell>, StrategyError> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Batched(Arc<Shoot>);

impl Batched {
    pub fn new(
        shoot: impl Fn(&[&Observation]) -> Result<Vec<Cell>, StrategyError> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(shoot))
    }

    /// A cell for each position.
    pub fn shoot_each(&self, positions: &[&Observation]) -> Result<Vec<Cell>, StrategyError> {
        let cells = catch_unwind(AssertUnwindSafe(|| self.0(positions)))
            .map_err(|_| StrategyError::new("it panicked"))??;
        if cells.len() != positions.len() {
            return Err(StrategyError::new(format!(
                "it gave {} shots for {} positions",
                cells.len(),
                positions.len()
            )));
        }
        Ok(cells)
    }
}

impl Strategy for Batched {
    fn shoot(&mut self, seen: &Observation, _: &mut Rng) -> Result<Cell, StrategyError> {
        Ok(self.shoot_each(&[seen])?[0])
    }
}
