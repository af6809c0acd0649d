//! Strategies that fire at the likeliest cell of a sample of layouts, each with its own beliefs.

use battleship_lab::{
    Announce, Cell, Debrief, Observation, Rng, Rules, Ship, Strategy, StrategyError,
};

/// The layouts that are tried for each shot. With far fewer, its odds are too noisy to play well.
const SAMPLES: usize = 1500;

/// Weighs a layout down for each pair of ships that touch, as Dreadnought does.
pub struct Sampler(Sampling);

impl Sampler {
    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        Sampling::new(rules, 0.2).map(Self)
    }
}

impl Strategy for Sampler {
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.0.likeliest_cell(seen, rng)
    }
}

/// Weighs each placement by how often the opponent has had a ship on its cells.
pub struct Counter {
    sampling: Sampling,
    /// For each cell, the games in which it held a ship.
    counts: Vec<f64>,
}

impl Counter {
    /// Every cell starts as if it had held this many ships.
    const STARTING_COUNT: f64 = 3.0;

    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        let counts = vec![Self::STARTING_COUNT; rules.cells().count()];
        Ok(Self { sampling: Sampling::new(rules, 1.0)?, counts })
    }
}

impl Strategy for Counter {
    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.sampling.likeliest_cell(seen, rng)
    }

    fn learn(&mut self, game: &Debrief) {
        let width = self.sampling.width;
        for cell in game.their_fleet().ships().iter().flat_map(|ship| ship.cells()) {
            self.counts[index(width, cell)] += 1.0;
        }
        for placement in self.sampling.by_ship.iter_mut().flatten() {
            let total: f64 =
                placement.ship.cells().map(|cell| self.counts[index(width, cell)]).sum();
            placement.weight = total * total;
        }
    }
}

#[derive(Clone, Copy)]
struct Placement {
    ship: Ship,
    /// A bit for each of its cells, and for each cell that shares a side with one.
    cells: u128,
    sides: u128,
    weight: f64,
}

/// Draws weighted layouts that fit a position (importance sampling).
struct Sampling {
    width: usize,
    /// The placements of each ship of the fleet.
    by_ship: Vec<Vec<Placement>>,
    /// The factor on a layout's weight for each pair of ships that touch.
    touching: f64,
}

impl Sampling {
    fn new(rules: &Rules, touching: f64) -> Result<Self, StrategyError> {
        if rules.cells().count() > 128 || !rules.touch() {
            return Err(StrategyError::new("it needs at most 128 cells, and ships that may touch"));
        }
        let width = rules.width();
        let placement = |ship: Ship| Placement {
            ship,
            cells: bits(width, ship.cells()),
            sides: bits(width, ship.cells().flat_map(|cell| rules.neighbours(cell))),
            weight: 1.0,
        };
        let placements = |&length| rules.placements(length).map(placement).collect();
        Ok(Self { width, by_ship: rules.fleet().iter().map(placements).collect(), touching })
    }

    fn likeliest_cell(&self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let cells = |is_hit: bool| {
            let shots = seen.shots().iter().filter(move |shot| shot.answer().is_hit() == is_hit);
            bits(self.width, shots.map(|shot| shot.cell()))
        };
        let hits = cells(true);
        let misses = cells(false);
        let mut unhit = vec![Vec::new(); self.by_ship.len()];
        let mut over_hit = vec![Vec::new(); 128];
        for (ship, placements) in self.by_ship.iter().enumerate() {
            for &placement in placements.iter().filter(|it| it.cells & misses == 0) {
                if placement.cells & hits == 0 {
                    unhit[ship].push(placement);
                } else if agrees(placement.ship, seen) {
                    for cell in placement.ship.cells() {
                        over_hit[index(self.width, cell)].push((ship, placement));
                    }
                }
            }
        }
        let mut chances = [0.0; 128];
        let mut layout = Vec::new();
        for _ in 0..SAMPLES {
            if let Some(weight) = self.sample(hits, &over_hit, &unhit, &mut layout, rng) {
                for cell in layout.iter().flat_map(|(_, placement)| placement.ship.cells()) {
                    chances[index(self.width, cell)] += weight;
                }
            }
        }
        let chance = |cell| chances[index(self.width, cell)];
        let best = seen.unshot().max_by(|&one, &other| chance(one).total_cmp(&chance(other)));
        best.ok_or_else(|| StrategyError::new("no cell is left"))
    }

    /// Covers the hits one by one, and then places the other ships. Returns the layout's weight, or
    /// `None` if the ships clash.
    fn sample(
        &self,
        hits: u128,
        over_hit: &[Vec<(usize, Placement)>],
        unhit: &[Vec<Placement>],
        layout: &mut Vec<(usize, Placement)>,
        rng: &mut Rng,
    ) -> Option<f64> {
        layout.clear();
        let mut taken = 0;
        let mut placed = 0u32;
        let mut weight = 1.0;
        while layout.len() < unhit.len() {
            let (ship, placement, choices) = if hits & !taken != 0 {
                let over = over_hit[(hits & !taken).trailing_zeros() as usize].iter();
                let mut free =
                    over.filter(|(ship, it)| placed >> ship & 1 == 0 && it.cells & taken == 0);
                let choices = free.clone().count();
                let &(ship, placement) = free.nth(rng.below(choices))?;
                (ship, placement, choices)
            } else {
                let ship = placed.trailing_ones() as usize;
                (ship, *rng.choose(&unhit[ship])?, unhit[ship].len())
            };
            if placement.cells & taken != 0 {
                return None;
            }
            weight *= placement.weight * choices as f64;
            for _ in layout.iter().filter(|(_, other)| other.cells & placement.sides != 0) {
                weight *= self.touching;
            }
            taken |= placement.cells;
            placed |= 1 << ship;
            layout.push((ship, placement));
        }
        (hits & !taken == 0).then_some(weight)
    }
}

/// Returns true if a ship here would have sunk just when the answers at its cells say so.
fn agrees(ship: Ship, seen: &Observation) -> bool {
    let mut cells_left = ship.length();
    for shot in seen.shots().iter().filter(|shot| ship.cells().any(|cell| cell == shot.cell())) {
        cells_left -= 1;
        let is_told = cells_left == 0 && seen.rules().announce() != Announce::None;
        let answer = shot.answer();
        if answer.is_sunk() != is_told || answer.sunk_length().is_some_and(|it| it != ship.length())
        {
            return false;
        }
    }
    true
}

fn index(width: usize, cell: Cell) -> usize {
    cell.row() * width + cell.column()
}

fn bits(width: usize, cells: impl Iterator<Item = Cell>) -> u128 {
    cells.fold(0, |bits, cell| bits | 1 << index(width, cell))
}
