//! What the revealed fleets of a match teach.
//!
//! Each model of the opponent is trusted only as far as it predicted those fleets before they were
//! revealed, an idea from AdminGodZ/Broadside.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::mixture::{Component, DEFAULT_SHARES, Mixture};
use crate::board::{Grid, Symmetry};
use crate::fleet::Prior;
use crate::{Cell, Layout, Observation, Rules, Ship};

/// After the placers come these models: hiding from its hunt, favourite placements, and reuse.
const EVASIVE: usize = DEFAULT_SHARES.len();
const FAVOURITES: usize = EVASIVE + 1;
const REUSE: usize = FAVOURITES + 1;
const MODELS: usize = REUSE + 1;
/// How likely each of those three is at first_shares.
const LEARNT_SHARE: f64 = 0.04;
/// The first_shares beliefs count as this many games.
const FIRST_SHARES_GAMES: f64 = 1.5;
/// What a game counts for, beside the one after it.
const DECAY: f64 = 0.98;
const GAMES_KEPT: usize = 100;
const FITTING_ROUNDS: usize = 20;
/// A placement's weight under the evasive model is how late it is found, to this power.
const EVASION: usize = 3;
/// Favourites are reckoned as if this many more fleets had been seen in each cell and placement,
/// just as often as expected.
const CELL_SMOOTHING: f64 = 12.0;
const PLACEMENT_SMOOTHING: f64 = 2.0;

/// A placement with its turns and mirror images.
#[derive(Clone, Default)]
struct OrbitRecord {
    ships: Vec<Ship>,
    /// How many ships of a uniform fleet lie on it.
    expected: f64,
    /// These two are summed over the games, with decay.
    hidden: f64,
    lateness: f64,
}

pub struct Memory {
    rules: Rules,
    /// Made at the first_shares lesson, since most runs have none.
    orbits: Vec<OrbitRecord>,
    hidden_on: Box<Grid<f64>>,
    games: f64,
    /// For each game, the latest first_shares, the chance that each model gave its fleet.
    predictions: VecDeque<[f64; MODELS]>,
    pub reuse: Reuse,
}

impl Memory {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            orbits: Vec::new(),
            hidden_on: Box::new(Grid::filled(0.0)),
            games: 0.0,
            predictions: VecDeque::new(),
            reuse: Reuse::new(rules),
        }
    }

    /// Takes in a game's fleet and its own shots, and sets the mixture up for the next game.
    pub fn learn(&mut self, fleet: &[Ship], shots: &[Cell], mixture: &mut Mixture) {
        let is_first = self.orbits.is_empty();
        if is_first {
            self.orbits = orbits(&self.rules);
            for _ in [EVASIVE, FAVOURITES] {
                mixture.components.push(Component::new(&self.rules, Prior::uniform()));
            }
        }
        let mut chances = [0.0; MODELS];
        for (chance, component) in chances.iter_mut().zip(&mixture.components) {
            *chance = component.chance_of(fleet);
        }
        chances[REUSE] = if is_first { chances[0] } else { self.reuse.chance_of(fleet) };
        self.predictions.push_front(chances);
        self.predictions.truncate(GAMES_KEPT);

        self.record(fleet, shots);
        self.reuse.remember(fleet);
        for (model, weights) in
            [(EVASIVE, self.evasive_weights()), (FAVOURITES, self.favourite_weights())]
        {
            mixture.components[model].set_weight(&self.rules, move |ship| weights[&ship]);
        }
        let shares = self.fit_shares();
        mixture.shares = shares[..REUSE].to_vec();
        self.reuse.share = shares[REUSE];
    }

    fn record(&mut self, fleet: &[Ship], shots: &[Cell]) {
        self.games = DECAY * self.games + 1.0;
        let mut shot_at = Grid::filled(shots.len() + 1);
        for (index, &cell) in shots.iter().enumerate() {
            shot_at[cell] = index + 1;
        }
        for orbit in &mut self.orbits {
            let found = |ship: &Ship| ship.cells().map(|cell| shot_at[cell]).min().unwrap_or(0);
            let lateness =
                orbit.ships.iter().map(found).sum::<usize>() as f64 / orbit.ships.len() as f64;
            let hidden = fleet.iter().filter(|ship| orbit.ships.contains(ship)).count();
            orbit.lateness = DECAY * orbit.lateness + lateness / (shots.len() + 1) as f64;
            orbit.hidden = DECAY * orbit.hidden + hidden as f64;
        }
        for cell in self.rules.cells() {
            self.hidden_on[cell] *= DECAY;
        }
        for cell in fleet.iter().flat_map(|ship| ship.cells()) {
            self.hidden_on[cell] += 1.0;
        }
    }

    fn evasive_weights(&self) -> FxHashMap<Ship, f64> {
        self.weights(|orbit, _| [2.0 * orbit.lateness / self.games; EVASION].iter().product())
    }

    fn favourite_weights(&self) -> FxHashMap<Ship, f64> {
        // How often each cell has been taken, beside what its placements' orbits alone predict.
        let by_orbit = |orbit: &OrbitRecord| {
            (orbit.hidden + PLACEMENT_SMOOTHING)
                / (self.games * orbit.expected + PLACEMENT_SMOOTHING)
        };
        let mut predicted = Grid::filled(CELL_SMOOTHING);
        for orbit in &self.orbits {
            let each = self.games * orbit.expected * by_orbit(orbit) / orbit.ships.len() as f64;
            for cell in orbit.ships.iter().flat_map(|ship| ship.cells()) {
                predicted[cell] += each;
            }
        }
        let by_cell = |cell| (self.hidden_on[cell] + CELL_SMOOTHING) / predicted[cell];
        self.weights(|orbit, ship| {
            by_orbit(orbit) * ship.cells().map(by_cell).product::<f64>().sqrt()
        })
    }

    fn weights(&self, weight: impl Fn(&OrbitRecord, Ship) -> f64) -> FxHashMap<Ship, f64> {
        let mut weights = FxHashMap::default();
        for orbit in &self.orbits {
            for &ship in &orbit.ships {
                weights.insert(ship, weight(orbit, ship));
            }
        }
        weights
    }

    /// The shares of the models that best explain the fleets, by expectation and maximisation.
    fn fit_shares(&self) -> [f64; MODELS] {
        let mut first_shares = [LEARNT_SHARE; MODELS];
        for (first, (_, share)) in first_shares.iter_mut().zip(DEFAULT_SHARES) {
            *first = share * (1.0 - LEARNT_SHARE * (MODELS - DEFAULT_SHARES.len()) as f64);
        }
        let mut shares = first_shares;
        for _ in 0..FITTING_ROUNDS {
            let mut credit = first_shares.map(|share| FIRST_SHARES_GAMES * share);
            let mut game_weight = 1.0;
            for chances in &self.predictions {
                let total: f64 =
                    shares.iter().zip(chances).map(|(share, chance)| share * chance).sum();
                for model in 0..MODELS {
                    credit[model] +=
                        game_weight * shares[model] * chances[model] / total.max(f64::MIN_POSITIVE);
                }
                game_weight *= DECAY;
            }
            let total: f64 = credit.iter().sum();
            shares = credit.map(|credit| credit / total);
        }
        shares
    }
}

fn orbits(rules: &Rules) -> Vec<OrbitRecord> {
    let mut orbits = Vec::new();
    for (length, count) in rules.kinds() {
        let each = count as f64 / rules.placements(length).count() as f64;
        for ships in Symmetry::orbits(rules, length) {
            orbits.push(OrbitRecord {
                expected: each * ships.len() as f64,
                ships,
                ..OrbitRecord::default()
            });
        }
    }
    orbits
}

const FLEETS_KEPT: usize = 100;
/// The chance that a reused fleet is turned or mirrored.
const TURNED: f64 = 0.2;

pub struct Reuse {
    symmetries: Vec<Symmetry>,
    /// Each fleet's images, the latest fleet first_shares.
    fleets: VecDeque<Vec<Layout>>,
    /// How likely any reuse is, before the first_shares shot.
    pub share: f64,
    /// The fleets and images that fit the hits and misses so far.
    fitting: Vec<(usize, usize)>,
    shots_read: usize,
}

impl Reuse {
    pub fn new(rules: &Rules) -> Self {
        Self {
            symmetries: Symmetry::all(rules),
            fleets: VecDeque::new(),
            share: 0.0,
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
            let chance = self.share * self.chance(age, image);
            for cell in self.fleets[age][image].ships().iter().flat_map(|ship| ship.cells()) {
                chances[cell] += chance;
            }
        }
        seen.unshot().map(|cell| (cell, chances[cell])).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
