//! A proven floor under the shots that any strategy needs, on a board of any size.
//!
//! Give the shooter all but a few *hidden* ships. A game with few misses then has a short *code*,
//! from which its hidden ships can be worked out. There are few short codes, so few layouts can be
//! sunk with few misses. `docs/worst-case.md` has the proof.

use super::Counter;
use super::exact::CountError;
use crate::board::{Observation, Rules};

pub(crate) struct Floor {
    pub layouts: u128,
    ship_cells: usize,
    /// For each number of misses from 0, at least this many layouts cost any strategy more.
    slower: Vec<u128>,
}

impl Floor {
    /// Fails if the layouts cannot be counted. `goes_on` is asked before each further count, and
    /// the floor is lower if it says no.
    pub fn of(rules: &Rules, mut goes_on: impl FnMut() -> bool) -> Result<Self, CountError> {
        let mut floor = Self {
            layouts: count_layouts(rules, rules.fleet())?,
            ship_cells: rules.ship_cells(),
            slower: vec![0; rules.area().saturating_sub(rules.ship_cells())],
        };
        // Short ships are the hardest to find, so hide those.
        for hidden in 1..=rules.fleet().len().min(MAX_HIDDEN) {
            if floor.layouts > 0 && goes_on() {
                floor.hide(rules, hidden);
            }
        }
        Ok(floor)
    }

    /// The floor under the mean on uniform fleets, and so under the minimax value.
    pub fn mean(&self) -> f64 {
        let misses: f64 = self.slower.iter().map(|&layouts| layouts as f64).sum();
        let layouts = self.layouts as f64;
        (self.ship_cells as f64 * layouts + misses) / layouts
    }

    /// The floor under the worst case.
    pub fn worst(&self) -> f64 {
        (self.ship_cells + self.slower.iter().filter(|&&layouts| layouts > 0).count()) as f64
    }

    /// Raises the floor to the one that hiding this many of the shortest ships proves.
    fn hide(&mut self, rules: &Rules, count: usize) {
        let (given, hidden) = rules.fleet().split_at(rules.fleet().len() - count);
        let Ok(given_layouts) = count_layouts(rules, given) else { return };
        // Where equal ships are on both sides, a layout has a code for each choice among them.
        let alike = |ships: &[usize]| ships.iter().filter(|&&length| length == hidden[0]).count();
        let choices = binomial(alike(rules.fleet()), alike(hidden));
        let mut codes = 0u128;
        for (misses, slower) in self.slower.iter_mut().enumerate() {
            codes = codes.saturating_add(count_codes(rules, hidden, misses));
            let Some(games) = given_layouts.checked_mul(codes) else { return };
            *slower = (*slower).max(self.layouts.saturating_sub(games / choices));
        }
    }
}

/// Hiding more ships than this gains next to nothing, and each takes another count.
const MAX_HIDDEN: usize = 5;

fn count_layouts(rules: &Rules, fleet: &[usize]) -> Result<u128, CountError> {
    // The only fleet that can be refused here is the empty one.
    let Ok(part) = Rules::new(rules.width(), rules.height(), fleet) else { return Ok(1) };
    let part = part.with_touch(rules.touch());
    Ok(Counter::new(&part, Counter::PER_SHOT).count(&Observation::new(&part))?.layouts)
}

/// The number of codes with exactly this many misses, for hidden ships of these lengths.
fn count_codes(rules: &Rules, hidden: &[usize], misses: usize) -> u128 {
    let mut codes = 0;
    for (index, &last) in hidden.iter().enumerate() {
        if hidden[..index].contains(&last) {
            continue;
        }
        let earlier = [&hidden[..index], &hidden[index + 1..]].concat();
        let placed: u128 = earlier.iter().map(|&length| most_through(rules, length)).product();
        for (late, endings) in endings(rules, last).into_iter().enumerate().take(misses + 1) {
            let interleavings = binomial(misses - late + earlier.len(), earlier.len());
            codes += orders(&earlier) * placed * interleavings * endings;
        }
    }
    codes
}

/// The most placements of a ship that cover any one cell.
fn most_through(rules: &Rules, length: usize) -> u128 {
    let along = |side: usize| length.min((side + 1).saturating_sub(length));
    if length == 1 { 1 } else { (along(rules.width()) + along(rules.height())) as u128 }
}

/// For each number of misses after the last ship's first hit, how many of its placements can at
/// best be finished with that many.
fn endings(rules: &Rules, length: usize) -> Vec<u128> {
    let mut left = most_through(rules, length);
    let mut endings = Vec::new();
    while left > 0 {
        // The last shot hits, and the misses fall anywhere among the other hits.
        let misses = endings.len();
        let patterns = if misses == 0 { 1 } else { binomial(misses + length - 2, misses) };
        endings.push(patterns.min(left));
        left -= patterns.min(left);
    }
    endings
}

/// The different orders of these lengths, in which equal ones are next to each other.
fn orders(lengths: &[usize]) -> u128 {
    let mut left = lengths.len();
    let mut orders = 1;
    for equal in lengths.chunk_by(usize::eq) {
        orders *= binomial(left, equal.len());
        left -= equal.len();
    }
    orders
}

fn binomial(n: usize, k: usize) -> u128 {
    (0..k.min(n - k)).fold(1, |ways, taken| ways * (n - taken) as u128 / (taken + 1) as u128)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hiding_only_the_shortest_ship_gives_the_simple_floor() {
        let mut counts = 0;
        let floor = Floor::of(&Rules::default(), || {
            counts += 1;
            counts == 1
        });
        // The 2-ship has 137.06 places on average, and the nth quickest of them costs these shots.
        let places = 15_046_987_768.0 / 109_786_464.0;
        let mut shots: Vec<u32> = (1..50).flat_map(|i| (1..=4).map(move |j| i + j)).collect();
        shots.sort_unstable();
        let total =
            f64::from(shots[..137].iter().sum::<u32>()) + (places - 137.0) * f64::from(shots[137]);
        assert!((floor.unwrap().mean() - (15.0 + total / places)).abs() < 1e-9);
    }

    #[test]
    fn the_floor_is_exact_for_ships_of_one_cell() {
        // The last of k ships among n cells is found at shot k (n + 1) / (k + 1), on average.
        for ships in 1..=5 {
            let floor = Floor::of(&Rules::new(7, 5, &vec![1; ships]).unwrap(), || true).unwrap();
            assert!((floor.mean() - 36.0 * ships as f64 / (ships + 1) as f64).abs() < 1e-9);
            assert_eq!(floor.worst(), 35.0);
        }
    }
}
