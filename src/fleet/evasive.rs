//! The placer `evasive`: hides its ships where the opponent looks last. If the opponent starts to
//! predict that, it goes back to random fleets.
//!
//! The idea is from AdminGodZ's Broadside. Only sums, products and quotients are used, in a fixed
//! order, so every processor hides the same fleets.

use std::ops::AddAssign;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::samplers::running_totals;
use super::{Fleets, Placer};
use crate::board::{Cell, Grid, Layout, Rules, Ship, Symmetry};
use crate::rng::Rng;
use crate::strategy::{Debrief, Hider, HiderEntry, StrategyError};

pub(crate) const EVASIVE: &str = "evasive";

/// How many times each ship is moved to a safe placement, given the other ships.
const ROUNDS: usize = 2;
/// Below this credit, the placer assumes that the opponent predicts it, and stops evading. Bad luck
/// alone seldom costs so much.
const LEAST_CREDIT: f64 = -5.0;
/// The cap on credit, so that the placer soon notices when an opponent starts to predict it.
const MOST_CREDIT: f64 = 10.0;
/// The share of the credit that is kept after each game. Negative credit fades too, so the placer
/// tries evading again from time to time.
const CREDIT_KEPT: f64 = 0.98;

/// The placer's entry. It serves one set of rules, because all its matches share a sampler.
pub(crate) fn entry() -> HiderEntry {
    let fallback = OnceLock::new();
    HiderEntry::new(EVASIVE, move |rules| {
        let drawn = || {
            // Prefer `human`: it covers the cells almost evenly, so no cell is a much better guess.
            let human = Fleets::drawn(rules, Placer::Human);
            human.or_else(|_| Fleets::drawn(rules, Placer::Uniform)).map(Arc::new)
        };
        Ok(Evasive {
            fallback: fallback.get_or_init(drawn).clone()?,
            risks: Risks::new(rules),
            credit: 0.0,
            is_evading: false,
        })
    })
    .described("Hides where this opponent looks last", 1)
}

struct Evasive {
    /// The random fleets that it hides when it is not evading, and starts from when it is.
    fallback: Arc<Fleets>,
    risks: Risks,
    /// How well evading has worked: how many fewer ships were found than if placed at random.
    credit: f64,
    /// True if the next fleet evades. The first never does, since no shots have been seen yet.
    is_evading: bool,
}

impl Evasive {
    fn rules(&self) -> &Rules {
        self.fallback.rules()
    }

    /// Draws a placement for a ship that fits among the others, and favours the safe ones. It keeps
    /// away from their sides if it can, since shots that finish one ship often hit its neighbour.
    fn safe_placement(&self, length: usize, others: &[Ship], rng: &mut Rng) -> Ship {
        let mut placements = self.risks.weighted_placements(length);
        placements.retain(|&(ship, _)| self.rules().check_placement(ship, others).is_ok());
        let is_apart =
            |&(ship, _): &(Ship, f64)| !others.iter().any(|&other| ship.shares_side_with(other));
        if placements.iter().any(is_apart) {
            placements.retain(is_apart);
        }
        let totals = running_totals(placements.iter().map(|&(_, weight)| weight));
        placements[rng.weighted_index(&totals)].0
    }
}

impl Hider for Evasive {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        let layout = self.fallback.layout(rng.next_u64(), 0);
        if !self.is_evading {
            return Ok(layout);
        }
        // Moving the ships of a legal fleet cannot fail, however crowded the board. The shortest
        // goes first, since it is the likeliest to be found last.
        let mut ships = layout.ships().to_vec();
        for _ in 0..ROUNDS {
            for index in (0..ships.len()).rev() {
                let length = ships.remove(index).length();
                ships.insert(index, self.safe_placement(length, &ships, rng));
            }
        }
        Ok(Layout::new(ships))
    }

    fn learn(&mut self, game: &Debrief) {
        let shots = OpponentShots::new(self.rules(), game.own_fleet(), game.their_shots());
        let usual_risk = self.risks.record(&shots).risk(1.0, 1.0);
        self.credit *= CREDIT_KEPT;
        if self.is_evading {
            let mut own = Finds::default();
            for &ship in game.own_fleet().ships() {
                own += shots.finds(ship);
            }
            self.credit = MOST_CREDIT.min(self.credit + usual_risk * own.by_chance - own.made);
        }
        self.is_evading = self.credit >= LEAST_CREDIT;
    }
}

/// How many finds it takes to move the risk of an orbit away from 1. An orbit is a placement with
/// its turned and mirrored images.
const ORBIT_SMOOTHING: f64 = 4.0;
/// How many finds it takes to move a placement's risk away from that of its orbit. This is high
/// because most opponents favour no corner.
const PLACEMENT_SMOOTHING: f64 = 16.0;
/// The share of past finds that is kept after each game, so that risks follow a changing opponent.
const EVIDENCE_KEPT: f64 = 0.98;
/// A placement's weight is 1 / risk, squared this many times. That is the 16th power.
const SQUARINGS: usize = 4;

struct PlacementRisk {
    ship: Ship,
    /// The number of its orbit, which it shares with its turned and mirrored images.
    orbit: usize,
    finds: Finds,
    weight: f64,
}

/// How soon the opponent tends to find a ship, for every placement of every length in the fleet.
struct Risks(Vec<PlacementRisk>);

impl Risks {
    fn new(rules: &Rules) -> Self {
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
                weight: 1.0,
            });
        }
        Self(placements)
    }

    /// Updates the risks with one game's shots. Returns that game's finds, summed over all
    /// placements.
    fn record(&mut self, shots: &OpponentShots) -> Finds {
        let mut all = Finds::default();
        let mut by_orbit = vec![Finds::default(); self.0.len()];
        for placement in &mut self.0 {
            let finds = shots.finds(placement.ship);
            all += finds;
            placement.finds.made *= EVIDENCE_KEPT;
            placement.finds.by_chance *= EVIDENCE_KEPT;
            placement.finds += finds;
            by_orbit[placement.orbit] += placement.finds;
        }
        for placement in &mut self.0 {
            let shared = by_orbit[placement.orbit].risk(1.0, ORBIT_SMOOTHING);
            placement.weight = 1.0 / placement.finds.risk(shared, PLACEMENT_SMOOTHING);
            for _ in 0..SQUARINGS {
                placement.weight *= placement.weight;
            }
        }
        all
    }

    /// The placements for a ship of this length, with their weights. Safer ones weigh far more.
    fn weighted_placements(&self, length: usize) -> Vec<(Ship, f64)> {
        let placements = self.0.iter().filter(|placement| placement.ship.length() == length);
        placements.map(|placement| (placement.ship, placement.weight)).collect()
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
struct OpponentShots {
    /// The index of the shot at each cell. For an unshot cell it is the number of shots.
    times: Grid<usize>,
    /// For each shot, whether it was hunting, and the *exposure* so far: the sum, over the hunting
    /// shots, of the chance that a random shot would have chosen a given cell.
    steps: Vec<(bool, f64)>,
}

impl OpponentShots {
    fn new(rules: &Rules, fleet: &Layout, shots: &[Cell]) -> Self {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a match of 100 games, and counts the fleets that lie wholly in the bottom half.
    fn fleets_in_bottom_half(shots: impl Fn(&Layout) -> Vec<Cell>) -> usize {
        let mut hider = entry().build(&Rules::default()).unwrap();
        let mut rng = Rng::new(1);
        let mut count = 0;
        for _ in 0..100 {
            let fleet = hider.place(&mut rng).unwrap();
            Rules::default().check_layout(fleet.ships()).unwrap();
            count += usize::from(fleet.ships().iter().all(|ship| ship.start().row() >= 5));
            hider.learn(&Debrief {
                their_shots: shots(&fleet),
                own_fleet: fleet.clone(),
                their_fleet: fleet,
                is_win: true,
            });
        }
        count
    }

    #[test]
    fn it_evades_a_fixed_search_unless_its_ships_are_found_at_once() {
        let top_half: Vec<Cell> = Rules::default().cells().take(50).collect();
        assert!(fleets_in_bottom_half(|_| top_half.clone()) >= 90);
        let reader = |fleet: &Layout| {
            let ships = fleet.ships().iter().flat_map(|ship| ship.cells());
            let mut shots: Vec<Cell> = ships.collect();
            let rest: Vec<Cell> = top_half.iter().copied().filter(|c| !shots.contains(c)).collect();
            shots.extend(rest);
            shots
        };
        assert!(fleets_in_bottom_half(reader) <= 10);
    }
}
