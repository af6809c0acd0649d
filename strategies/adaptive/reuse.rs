//! The chance that the opponent hides an earlier fleet again, perhaps turned or mirrored.

use std::collections::VecDeque;

use crate::board::{Grid, Symmetry};
use crate::{Cell, Layout, Observation, Rules, Ship};

const FLEETS_KEPT: usize = 100;
/// The chance that a reused fleet is turned or mirrored.
const TURNED: f64 = 0.2;

pub struct Reuse {
    symmetries: Vec<Symmetry>,
    /// Each fleet's images, the latest fleet first.
    fleets: VecDeque<Vec<Layout>>,
    /// How likely any reuse is, before the first shot.
    pub prior: f64,
    /// The fleets and images that fit the hits and misses so far.
    fitting: Vec<(usize, usize)>,
    shots_read: usize,
}

impl Reuse {
    pub fn new(rules: &Rules) -> Self {
        Self {
            symmetries: Symmetry::all(rules),
            fleets: VecDeque::new(),
            prior: 0.0,
            fitting: Vec::new(),
            shots_read: 0,
        }
    }

    pub fn remember(&mut self, ships: &[Ship]) {
        let image = |symmetry: &Symmetry| {
            Layout::new(ships.iter().map(|&ship| symmetry.ship(ship)).collect::<Vec<_>>())
        };
        self.fleets.push_front(self.symmetries.iter().map(image).collect());
        self.fleets.truncate(FLEETS_KEPT);
        self.start();
    }

    /// The chance of an image, given that some fleet is reused. Later fleets are likelier.
    fn chance(&self, age: usize, image: usize) -> f64 {
        let fleets = self.fleets.len() as f64;
        let by_age = 0.5 / fleets + 0.5 / ((age + 1) * (age + 2)) as f64 * (fleets + 1.0) / fleets;
        by_age * if image == 0 { 1.0 - TURNED } else { TURNED / (self.symmetries.len() - 1) as f64 }
    }

    /// The chance of just this fleet, given that some fleet is reused.
    pub fn chance_of(&self, ships: &[Ship]) -> f64 {
        let same = self.all().filter(|&(age, image)| self.fleets[age][image].ships() == ships);
        same.map(|(age, image)| self.chance(age, image)).sum()
    }

    fn all(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let images = self.symmetries.len();
        (0..self.fleets.len()).flat_map(move |age| (0..images).map(move |image| (age, image)))
    }

    pub fn start(&mut self) {
        self.fitting = self.all().collect();
        self.shots_read = 0;
    }

    /// The likeliest cell of a reused fleet, with the chance of these answers and then a hit there.
    pub fn best_shot(&mut self, seen: &Observation) -> Option<(Cell, f64)> {
        for shot in &seen.shots()[self.shots_read..] {
            self.fitting.retain(|&(age, image)| {
                let ships = self.fleets[age][image].ships();
                ships.iter().any(|ship| ship.overlaps(Ship::single(shot.cell()))) == shot.is_hit()
            });
        }
        self.shots_read = seen.shots().len();
        if self.fitting.is_empty() {
            return None;
        }
        let mut chances = Grid::filled(0.0);
        for &(age, image) in &self.fitting {
            let chance = self.prior * self.chance(age, image);
            for cell in self.fleets[age][image].ships().iter().flat_map(|ship| ship.cells()) {
                chances[cell] += chance;
            }
        }
        seen.unshot().map(|cell| (cell, chances[cell])).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
