//! The exact odds of a position, for users of the library.

use std::fmt;

use thiserror::Error;

use super::exact::{CountError, Counter, LayoutCounts};
use crate::board::{Cell, Observation, Rules, Shot};

/// How many layouts fit a position, and how many of them cover each cell.
///
/// The order of shots counts: `sunk` says that the shot was its ship's last, and `hit` that it was
/// not. Ships of one length are interchangeable.
///
/// ```
/// use battleship_lab::{Observation, Odds, Rules};
///
/// let mut seen = Observation::new(&Rules::new(6, 1, &[3, 2])?);
/// assert_eq!(Odds::of(&seen)?.layouts(), 6);
/// seen.record("A1=miss".parse()?)?;
/// let odds = Odds::of(&seen)?;
/// assert_eq!((odds.layouts(), odds.probability("A6".parse()?)), (2, 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Odds {
    rules: Rules,
    counts: LayoutCounts,
    likeliest: Option<Cell>,
}

/// Why a position has no odds.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum OddsError {
    /// The fleet has no layout at all.
    #[error("the fleet cannot fit on the board")]
    NoLayout,
    /// No layout fits once this shot, numbered from 1, is added.
    #[error("no layout fits once shot {0} ({1}) is added; check its answer and those before it")]
    Impossible(usize, Shot),
    /// Counting would take more than the limit on work.
    #[error("counting this position exactly is beyond the limit on work")]
    TooMuchWork,
    /// The count does not fit in 128 bits.
    #[error("this position has more than 2^128 layouts, which is beyond the limit on counts")]
    Overflow,
}

impl From<CountError> for OddsError {
    fn from(error: CountError) -> Self {
        match error {
            CountError::TooMuchWork => Self::TooMuchWork,
            CountError::Overflow => Self::Overflow,
        }
    }
}

impl Odds {
    /// Counts the layouts that fit `seen`. Nothing is ever estimated.
    ///
    /// For many positions, keep one [`OddsCounter`].
    ///
    /// # Errors
    /// No layout fits, or the position is beyond a limit.
    pub fn of(seen: &Observation) -> Result<Self, OddsError> {
        OddsCounter::new(seen.rules()).odds(seen)
    }

    /// The number of layouts that fit.
    pub fn layouts(&self) -> u128 {
        self.counts.layouts
    }

    /// How many of them have a ship on this cell, whether it has been shot or not.
    pub fn count(&self, cell: Cell) -> u128 {
        if self.rules.contains(cell) { self.counts.by_cell[self.rules.index(cell)] } else { 0 }
    }

    /// The chance of a ship on this cell, if every layout is equally likely.
    pub fn probability(&self, cell: Cell) -> f64 {
        self.count(cell) as f64 / self.layouts() as f64
    }

    /// The likeliest unshot cell, the first in reading order among equals. `None` once all is sunk.
    pub fn likeliest(&self) -> Option<Cell> {
        self.likeliest
    }

    /// Odds with no layouts, to [`add`](Self::add) others to.
    pub(super) fn zero(rules: &Rules) -> Self {
        Self { rules: rules.clone(), counts: LayoutCounts::zero(rules), likeliest: None }
    }

    /// Adds the layouts of `other`, multiplied by `times`. Both must have the unshot cells of
    /// `seen`.
    pub(super) fn add(
        &mut self,
        other: &Self,
        times: u128,
        seen: &Observation,
    ) -> Result<(), OddsError> {
        self.counts.add(&other.counts, times)?;
        self.likeliest = self.counts.likeliest(seen);
        Ok(())
    }
}

/// Counts many positions, and builds its tables only once. It can be sent to another thread.
///
/// ```
/// use battleship_lab::{Observation, OddsCounter, Rules};
///
/// let rules = Rules::new(6, 1, &[3, 2])?;
/// let mut counter = OddsCounter::new(&rules);
/// let mut seen = Observation::new(&rules);
/// assert_eq!(counter.odds(&seen)?.layouts(), 6);
/// seen.record("A1=miss".parse()?)?;
/// assert_eq!(counter.odds(&seen)?.layouts(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct OddsCounter {
    rules: Rules,
    counter: Counter,
}

impl OddsCounter {
    /// A counter for positions under these rules.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), counter: Counter::new(rules, Counter::PER_QUERY) }
    }

    /// The same as [`Odds::of`]. If the position has other rules, the tables are rebuilt for those.
    ///
    /// # Errors
    /// No layout fits, or the position is beyond a limit.
    pub fn odds(&mut self, seen: &Observation) -> Result<Odds, OddsError> {
        if self.rules != *seen.rules() {
            *self = Self::new(seen.rules());
        }
        let counts = self.counter.count(seen)?;
        if counts.layouts == 0 {
            return Err(first_contradiction(seen));
        }
        Ok(Odds { rules: self.rules.clone(), likeliest: counts.likeliest(seen), counts })
    }
}

impl fmt::Debug for OddsCounter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OddsCounter").field("rules", &self.rules).finish_non_exhaustive()
    }
}

/// Finds the first shot after which no layout fits. A position that is too hard to count is assumed
/// to have a layout.
fn first_contradiction(seen: &Observation) -> OddsError {
    let mut counter = Counter::new(seen.rules(), Counter::PER_SHOT);
    let lengths: Vec<usize> = (0..seen.shots().len()).collect();
    let fits = |&shots: &usize| match counter.count(&seen.prefix(shots)) {
        Ok(counts) => counts.layouts > 0,
        Err(_) => true,
    };
    match lengths.partition_point(fits) {
        0 => OddsError::NoLayout,
        number => OddsError::Impossible(number, seen.shots()[number - 1]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_follows_the_rules_of_each_position_on_any_thread() {
        let row = Rules::new(6, 1, &[3, 2]).unwrap();
        let apart = row.clone().with_touch(false);
        let largest = Rules::new(26, 26, &[2]).unwrap();
        let mut counter = OddsCounter::new(&row);
        let counting = std::thread::spawn(move || {
            let all_rules = [&row, &apart, &largest, &row];
            all_rules.map(|rules| counter.odds(&Observation::new(rules)).unwrap().layouts())
        });
        assert_eq!(counting.join().unwrap(), [6, 2, 2 * 26 * 25, 6]);
    }
}
