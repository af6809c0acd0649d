//! The placer `evasive`: hides where the opponent looks late, unless that is being read.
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

/// How many times each ship is moved to a safe placement among the others.
const ROUNDS: usize = 2;
/// With less credit than this, in finds, it takes itself to be read. Luck seldom costs so much.
const LEAST_CREDIT: f64 = -5.0;
/// So that it soon notices an opponent who has only just begun to read it.
const MOST_CREDIT: f64 = 10.0;
/// The credit that is left after a game. Debts fade too, so it tries again now and then.
const CREDIT_KEPT: f64 = 0.98;

/// An entry for one set of rules, whose matches share a sampler.
pub(crate) fn entry() -> HiderEntry {
    let fallback = OnceLock::new();
    HiderEntry::new(EVASIVE, move |rules| {
        let drawn = || {
            // People's fleets fill the board almost evenly, which leaves a shooter little to know.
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
}

struct Evasive {
    fallback: Arc<Fleets>,
    risks: Risks,
    /// How many fewer of its evasive ships were found than of ships placed at random.
    credit: f64,
    /// Whether its next fleet is an evasive one. The first cannot be.
    is_evading: bool,
}

impl Evasive {
    fn rules(&self) -> &Rules {
        self.fallback.rules()
    }

    /// A placement for a ship, given the others. It keeps off their sides where it can, since a
    /// shooter that finishes one ship stumbles on its neighbour.
    fn safe_placement(&self, length: usize, others: &[Ship], rng: &mut Rng) -> Ship {
        let mut placements = self.risks.weighted_placements(length);
        placements.retain(|&(ship, _)| self.rules().admit(ship, others).is_ok());
        let is_apart =
            |&(ship, _): &(Ship, f64)| !others.iter().any(|&other| ship.lies_against(other));
        if placements.iter().any(is_apart) {
            placements.retain(is_apart);
        }
        let totals = running_totals(placements.iter().map(|&(_, weight)| weight));
        placements[rng.by_totals(&totals)].0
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

/// How many finds it takes to move the risk of a placement and its mirror images away from 1.
const ORBIT_SMOOTHING: f64 = 4.0;
/// How many it takes to move one placement's risk away from theirs. Most opponents favour no corner.
const PLACEMENT_SMOOTHING: f64 = 16.0;
/// The evidence that is left after a game, so that it follows an opponent who changes.
const EVIDENCE_KEPT: f64 = 0.98;
/// A placement's weight is its safety squared this many times: the 16th power.
const SQUARINGS: usize = 4;

struct PlacementRisk {
    ship: Ship,
    /// The number of its orbit, which it shares with its turned and mirrored images.
    orbit: usize,
    finds: Finds,
    weight: f64,
}

/// Every placement for every length in the fleet.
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

    /// Takes in a game, and returns its finds over all placements.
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

    /// The placements for a ship of this length. The safer ones weigh far more.
    fn weighted_placements(&self, length: usize) -> Vec<(Ship, f64)> {
        let placements = self.0.iter().filter(|placement| placement.ship.length() == length);
        placements.map(|placement| (placement.ship, placement.weight)).collect()
    }
}

/// How often a placement was found, beside how often blind shots would have found it in that time.
/// Unlike a mean time, this is not biased by games that end early (compare the log-rank test).
#[derive(Clone, Copy, Default)]
struct Finds {
    made: f64,
    by_chance: f64,
}

impl Finds {
    /// The ratio of the two, drawn toward `default` as by this many finds.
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

/// The opponent's shots in one game. Only those fired while no ship was wounded count as finds:
/// the others show where our ships lay, and not where it likes to look.
struct OpponentShots {
    /// The index of each cell's shot. An unshot cell has the number of shots.
    times: Grid<usize>,
    /// For each index, whether that shot was hunting, and the chance that blind shots in placement of
    /// the hunting ones so far would have met a given cell, summed shot by shot.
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

    /// For a ship that might have lain here.
    fn finds(&self, ship: Ship) -> Finds {
        let first = ship.cells().map(|cell| self.times[cell]).min().unwrap_or(0);
        let (is_found, exposure) = self.steps[first];
        Finds { made: f64::from(u8::from(is_found)), by_chance: exposure * ship.length() as f64 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of the fleets of a match lie wholly in the bottom half.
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
    fn it_evades_a_habit_unless_its_ships_are_found_at_once() {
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
