//! A proven floor under the shots that any strategy needs, on a board of any size.
//!
//! Give the shooter all but a few *hidden* ships. A game with few misses then has a short *code*,
//! from which its hidden ships can be worked out. There are few short codes, so few layouts can be
//! sunk with few misses. `docs/worst-case.md` has the proof.

use super::Counter;
use crate::board::{Observation, Rules};

/// Hiding more ships than this gains next to nothing, and each takes another count.
const MAX_HIDDEN: usize = 5;
/// Where the layouts cannot be counted, a share of them is a number of this many parts.
const PARTS: u128 = 1 << 40;

pub(crate) struct Floor {
    /// `None` if they are too many to count.
    pub layouts: Option<u128>,
    ship_cells: usize,
    /// For each number of misses from 0, at least this many layouts, or [`PARTS`], cost any
    /// strategy more.
    slower: Vec<u128>,
}

impl Floor {
    /// `goes_on` is asked before each count but the first, and the floor is lower if it says no.
    pub fn of(rules: &Rules, goes_on: impl FnMut() -> bool) -> Self {
        Self::with_count(rules, count_layouts(rules, rules.fleet()), goes_on)
    }

    fn with_count(rules: &Rules, layouts: Option<u128>, mut goes_on: impl FnMut() -> bool) -> Self {
        let slower = vec![0; rules.area().saturating_sub(rules.ship_cells())];
        let mut floor = Self { layouts, ship_cells: rules.ship_cells(), slower };
        // Short ships are the hardest to find, so hide those.
        for hidden in 1..=rules.fleet().len().min(MAX_HIDDEN) {
            if layouts != Some(0) && goes_on() {
                floor.hide(rules, hidden);
            }
        }
        floor
    }

    /// The floor under the mean on uniform fleets, and so under the minimax value.
    pub fn mean(&self) -> f64 {
        let misses: f64 = self.slower.iter().map(|&layouts| layouts as f64).sum();
        let whole = self.whole() as f64;
        (self.ship_cells as f64 * whole + misses) / whole
    }

    /// The floor under the worst case.
    pub fn worst(&self) -> f64 {
        (self.ship_cells + self.slower.iter().filter(|&&layouts| layouts > 0).count()) as f64
    }

    fn whole(&self) -> u128 {
        self.layouts.unwrap_or(PARTS)
    }

    /// Raises the floor to the one that hiding this many of the shortest ships proves.
    fn hide(&mut self, rules: &Rules, count: usize) {
        let whole = self.whole();
        let (given, hidden) = rules.fleet().split_at(rules.fleet().len() - count);
        // Each code accounts for at most `numerator / denominator` of the whole: G / w of the layouts
        // in the proof, or else the share of one way to complete the given ships.
        let (numerator, denominator) = match self.layouts.and_then(|_| count_layouts(rules, given))
        {
            Some(given_layouts) => (given_layouts, choices(rules, hidden)),
            None => (whole, fewest_completions(rules, count)),
        };
        if denominator == 0 {
            return;
        }
        let mut codes = 0;
        for (misses, slower) in self.slower.iter_mut().enumerate() {
            codes += count_codes(rules, hidden, misses);
            let Some(quick) = numerator.checked_mul(codes) else { return };
            *slower = (*slower).max(whole.saturating_sub(quick.div_ceil(denominator)));
        }
    }
}

fn count_layouts(rules: &Rules, fleet: &[usize]) -> Option<u128> {
    if fleet.is_empty() {
        return Some(1);
    }
    let part = Rules::new(rules.width(), rules.height(), fleet).ok()?.with_touch(rules.touch());
    let counts = Counter::new(&part, Counter::PER_QUERY).count(&Observation::new(&part));
    Some(counts.ok()?.layouts)
}

/// The ways to choose which ships of a layout are hidden. There are several if a hidden ship is as
/// long as a given one.
fn choices(rules: &Rules, hidden: &[usize]) -> u128 {
    let alike = |ships: &[usize]| ships.iter().filter(|&&length| length == hidden[0]).count();
    binomial(alike(rules.fleet()), alike(hidden))
}

/// However the other ships lie, the last `count` can be added in at least this many ways.
fn fewest_completions(rules: &Rules, count: usize) -> u128 {
    let fleet = rules.fleet();
    let first = fleet.len() - count;
    let border = if rules.touch() { 0 } else { 2 };
    let mut in_order = 1;
    for (index, &length) in fleet.iter().enumerate().skip(first) {
        // Another ship keeps it out of a rectangle, which it can meet lengthwise or crosswise.
        let blocked = |other: &usize| {
            let long = other + border;
            let short = 1 + border;
            short * (long + length - 1) + long * (short + length - 1)
        };
        let blocked: usize = fleet[..index].iter().map(blocked).sum();
        in_order *= rules.placements(length).count().saturating_sub(blocked) as u128;
    }
    let swaps_of_equal_ships = (1..=count as u128).product::<u128>() / orders(&fleet[first..]);
    in_order / swaps_of_equal_ships
}

/// At most this many codes have exactly this many misses, for hidden ships of these lengths.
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
        assert!((floor.mean() - (15.0 + total / places)).abs() < 1e-9);
    }

    #[test]
    fn the_floor_is_exact_for_ships_of_one_cell() {
        // The last of k ships among n cells is found at shot k (n + 1) / (k + 1), on average.
        for ships in 1..=5 {
            let floor = Floor::of(&Rules::new(7, 5, &vec![1; ships]).unwrap(), || true);
            assert!((floor.mean() - 36.0 * ships as f64 / (ships + 1) as f64).abs() < 1e-9);
            assert_eq!(floor.worst(), 35.0);
        }
    }

    #[test]
    fn the_floor_without_counts_is_a_little_lower() {
        for fleet in [&[5, 4, 3, 3, 2][..], &[2, 2, 2], &[6, 1, 1]] {
            for touch in [true, false] {
                let rules = Rules::new(16, 12, fleet).unwrap().with_touch(touch);
                let counted = Floor::of(&rules, || true);
                let rough = Floor::with_count(&rules, None, || true);
                assert!(counted.layouts.is_some() && rough.worst() <= counted.worst());
                assert!((0.5..=1.0).contains(&(rough.mean() / counted.mean())), "{rules}");
            }
        }
    }
}
