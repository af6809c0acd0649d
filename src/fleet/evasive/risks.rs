//! Learns from the opponent's shots how soon it finds a ship at each placement.

use std::ops::AddAssign;

use rustc_hash::FxHashMap;

use crate::board::{Cell, Grid, Layout, Rules, Ship, Symmetry};

/// How many finds it takes to move the risk of an orbit away from 1. An orbit is a placement with
/// its turned and mirrored images.
const ORBIT_SMOOTHING: f64 = 4.0;
/// How many finds it takes to move a placement's risk away from that of its orbit. This is high
/// because most opponents favour no corner.
const PLACEMENT_SMOOTHING: f64 = 16.0;
/// The share of past finds that is kept after each game, so that risks follow a changing opponent.
const EVIDENCE_KEPT: f64 = 0.98;
/// No risk is taken to be lower than this, so that no weight overflows.
const LEAST_RISK: f64 = 1e-3;

struct PlacementRisk {
    ship: Ship,
    /// The number of its orbit, which it shares with its turned and mirrored images.
    orbit: usize,
    finds: Finds,
    risk: f64,
}

/// How soon the opponent tends to find a ship, for every placement of every length in the fleet.
pub struct Risks(Vec<PlacementRisk>);

impl Risks {
    pub fn new(rules: &Rules) -> Self {
        let mut orbit_of = FxHashMap::default();
        let orbits = rules.kinds().flat_map(|(length, _)| Symmetry::orbits(rules, length));
        for (orbit, ships) in orbits.enumerate() {
            orbit_of.extend(ships.into_iter().map(|ship| (ship, orbit)));
        }
        let mut placements = Vec::new();
        for ship in rules.kinds().flat_map(|(length, _)| rules.placements(length)) {
            placements.push(PlacementRisk {
                ship,
                orbit: orbit_of[&ship],
                finds: Finds::default(),
                risk: 1.0,
            });
        }
        Self(placements)
    }

    /// Updates the risks with one game's shots.
    pub fn record(&mut self, shots: &OpponentShots) {
        let mut by_orbit = vec![Finds::default(); self.0.len()];
        for placement in &mut self.0 {
            placement.finds.made *= EVIDENCE_KEPT;
            placement.finds.by_chance *= EVIDENCE_KEPT;
            placement.finds += shots.finds(placement.ship);
            by_orbit[placement.orbit] += placement.finds;
        }
        for placement in &mut self.0 {
            let shared = by_orbit[placement.orbit].risk(1.0, ORBIT_SMOOTHING);
            placement.risk = placement.finds.risk(shared, PLACEMENT_SMOOTHING).max(LEAST_RISK);
        }
    }

    /// The placements for a ship of this length. Each one's weight is 1 over its risk, squared this
    /// many times.
    pub fn weighted_placements(&self, length: usize, squarings: usize) -> Vec<(Ship, f64)> {
        let mut weighted = Vec::new();
        for placement in self.0.iter().filter(|placement| placement.ship.length() == length) {
            let mut weight = 1.0 / placement.risk;
            for _ in 0..squarings {
                weight *= weight;
            }
            weighted.push((placement.ship, weight));
        }
        weighted
    }
}

/// How often the opponent found a placement, and how often random shots would have in that time.
/// Unlike a mean time, this is not biased by games that end early (compare the log-rank test).
#[derive(Clone, Copy, Default)]
struct Finds {
    made: f64,
    by_chance: f64,
}

impl Finds {
    /// The finds made, divided by those expected by chance. To steady the ratio, it counts
    /// `smoothing` more expected finds, at the risk `default`.
    fn risk(self, default: f64, smoothing: f64) -> f64 {
        (self.made + smoothing * default) / (self.by_chance + smoothing)
    }
}

impl AddAssign for Finds {
    fn add_assign(&mut self, other: Self) {
        self.made += other.made;
        self.by_chance += other.by_chance;
    }
}

/// The opponent's shots in one game.
///
/// Only *hunting* shots count as finds: those fired while no ship was hit but still afloat. The
/// other shots show where our ships lay, and not where the opponent likes to look.
pub struct OpponentShots {
    /// The index of the shot at each cell. For an unshot cell it is the number of shots.
    times: Grid<usize>,
    /// For each shot, whether it was hunting, and the *exposure* so far: the sum, over the hunting
    /// shots, of the chance that a random shot would have chosen a given cell.
    steps: Vec<(bool, f64)>,
}

impl OpponentShots {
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

    /// The finds that these shots would have made, had a ship lain at this placement.
    fn finds(&self, ship: Ship) -> Finds {
        let first = ship.cells().map(|cell| self.times[cell]).min().unwrap_or(0);
        let (is_found, exposure) = self.steps[first];
        Finds { made: f64::from(u8::from(is_found)), by_chance: exposure * ship.length() as f64 }
    }
}
