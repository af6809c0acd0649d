//! What `adaptive` learns from the fleets that are revealed during a match.
//!
//! It has several *models* of the opponent: the prior of each placer, and three that it learns.
//! Each model's share depends on how well it predicted those fleets before they were revealed, an
//! idea from AdminGodZ/Broadside.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::board::{Grid, Symmetry};
use crate::fleet::Prior;
use crate::strategies::lookahead::mixture::{Component, DEFAULT_SHARES, Mixture};
use crate::{Cell, Layout, Observation, Rules, Ship};

/// The index of the model in which the opponent hides where `adaptive` looks last. The learnt
/// models come after those of the placers.
const EVASIVE: usize = DEFAULT_SHARES.len();
/// The index of the model in which the opponent has favourite placements.
const FAVOURITES: usize = EVASIVE + 1;
/// The index of the model in which the opponent hides an earlier fleet again.
const REUSE: usize = FAVOURITES + 1;
const MODELS: usize = REUSE + 1;
/// The share of each learnt model before any fleet has been seen.
const LEARNT_SHARE: f64 = 0.04;
/// The starting shares count as this many games.
const STARTING_GAMES: f64 = 1.5;
/// The weight of a game, as a share of the weight of the game after it.
const DECAY: f64 = 0.98;
const GAMES_KEPT: usize = 100;
const FITTING_ROUNDS: usize = 20;
/// In the evasive model, a placement's weight is how late it is found, raised to this power.
const EVASION: usize = 3;
/// To steady the favourites model, this is added to both the seen and the expected count of a cell.
const CELL_SMOOTHING: f64 = 12.0;
/// Like [`CELL_SMOOTHING`], for the counts of an orbit.
const PLACEMENT_SMOOTHING: f64 = 2.0;

/// What the match has shown about one orbit: a placement with its turned and mirrored images.
#[derive(Clone, Default)]
struct OrbitRecord {
    ships: Vec<Ship>,
    /// The mean number of ships in this orbit, if each ship were placed uniformly.
    expected: f64,
    /// The opponent's ships that lay in this orbit, summed over the games with decay.
    hidden: f64,
    /// How late `adaptive` would have hit a ship here, from 0 to 1, summed in the same way.
    lateness: f64,
}

pub struct Memory {
    rules: Rules,
    /// Empty until the first fleet is revealed, since most runs are not matches.
    orbits: Vec<OrbitRecord>,
    /// How often each cell held a ship, summed over the games with decay.
    hidden_on: Box<Grid<f64>>,
    /// The number of games, with decay.
    games: f64,
    /// For each game, the latest first, the chance that each model gave its fleet.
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

    /// Learns from the opponent's fleet and the shots fired at it, and updates the mixture for the
    /// next game.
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
        // Each factor is a count seen, divided by the count expected. A cell's expected count
        // already allows for the factors of the orbits that cover it.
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

    /// Fits the models' shares to the revealed fleets, by the expectation-maximisation algorithm.
    fn fit_shares(&self) -> [f64; MODELS] {
        let mut starting_shares = [LEARNT_SHARE; MODELS];
        for (starting, (_, share)) in starting_shares.iter_mut().zip(DEFAULT_SHARES) {
            *starting = share * (1.0 - LEARNT_SHARE * (MODELS - DEFAULT_SHARES.len()) as f64);
        }
        let mut shares = starting_shares;
        for _ in 0..FITTING_ROUNDS {
            let mut credit = starting_shares.map(|share| STARTING_GAMES * share);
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

/// The model in which the opponent hides an earlier fleet again, perhaps turned or mirrored.
pub struct Reuse {
    symmetries: Vec<Symmetry>,
    /// The turned and mirrored images of each revealed fleet, the latest fleet first.
    fleets: VecDeque<Vec<Layout>>,
    /// The chance that the opponent reuses a fleet, before the first shot.
    pub share: f64,
    /// The age and image number of each layout in `fleets` that fits the hits and misses so far.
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

    /// The chance of one image of one fleet, given that some fleet is reused.
    /// Recent fleets are likelier.
    fn chance(&self, age: usize, image: usize) -> f64 {
        let fleets = self.fleets.len() as f64;
        let by_age = 0.5 / fleets + 0.5 / ((age + 1) * (age + 2)) as f64 * (fleets + 1.0) / fleets;
        by_age * if image == 0 { 1.0 - TURNED } else { TURNED / (self.symmetries.len() - 1) as f64 }
    }

    /// The chance of exactly this fleet, given that some fleet is reused.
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

    /// The likeliest cell if a fleet was reused. With it comes the chance that a fleet was reused,
    /// gave the answers so far, and is hit there.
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
