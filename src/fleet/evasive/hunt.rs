//! What one game's shots say about where a ship would have been safe.

use std::ops::AddAssign;

use crate::board::{Cell, Grid, Layout, Rules, Ship};

/// How often a place was found, beside how often blind shots would have found it in that time.
/// Unlike a mean time, this is not biased by games that end early (compare the log-rank test).
#[derive(Clone, Copy, Default)]
pub(super) struct Finds {
    pub made: f64,
    pub by_chance: f64,
}

impl Finds {
    /// The ratio of the two, drawn toward `prior` as by this many finds.
    pub fn risk(self, prior: f64, strength: f64) -> f64 {
        (self.made + strength * prior) / (self.by_chance + strength)
    }
}

impl AddAssign for Finds {
    fn add_assign(&mut self, other: Self) {
        self.made += other.made;
        self.by_chance += other.by_chance;
    }
}

/// The opponent's shots in one game. Only those fired while no ship was wounded count as finds:
/// the others show where our ships lay, and not where it likes to look.
pub(super) struct Hunt {
    /// The index of each cell's shot. An unshot cell has the number of shots.
    times: Grid<usize>,
    /// For each index, whether that shot was hunting, and the chance that blind shots in place of
    /// the hunting ones so far would have met a given cell, summed shot by shot.
    steps: Vec<(bool, f64)>,
}

impl Hunt {
    pub fn new(rules: &Rules, fleet: &Layout, shots: &[Cell]) -> Self {
        let mut times = Grid::filled(shots.len());
        for (time, &cell) in shots.iter().enumerate() {
            times[cell] = time;
        }
        let mut is_hunting = vec![true; shots.len()];
        for ship in fleet.ships() {
            let struck = || ship.cells().map(|cell| times[cell]);
            let found = struck().min().unwrap_or(0);
            let sunk = struck().max().unwrap_or(0);
            for flag in is_hunting.iter_mut().take(sunk + 1).skip(found + 1) {
                *flag = false;
            }
        }
        let mut exposure = 0.0;
        let mut steps = Vec::new();
        for (time, is_hunting) in is_hunting.into_iter().enumerate() {
            if is_hunting {
                exposure += 1.0 / (rules.area() - time) as f64;
            }
            steps.push((is_hunting, exposure));
        }
        steps.push((false, exposure));
        Self { times, steps }
    }

    /// For a ship that might have lain here.
    pub fn finds(&self, ship: Ship) -> Finds {
        let first = ship.cells().map(|cell| self.times[cell]).min().unwrap_or(0);
        let (is_found, exposure) = self.steps[first];
        Finds { made: f64::from(u8::from(is_found)), by_chance: exposure * ship.length() as f64 }
    }
}
