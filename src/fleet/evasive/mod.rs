//! The placer `evasive`: hides where the opponent looks late, unless that is being read.
//!
//! The idea is from AdminGodZ's Broadside. Only sums, products and quotients are used, in a fixed
//! order, so every processor hides the same fleets.

mod hunt;
mod risks;

use std::sync::{Arc, OnceLock};

use self::hunt::{Finds, Hunt};
use self::risks::Risks;
use super::{Fleets, Placer};
use crate::board::{Layout, Rules, Ship};
use crate::rng::Rng;
use crate::strategy::{Debrief, Hider, HiderEntry, StrategyError};

pub(crate) const EVASIVE: &str = "evasive";

/// How many times each ship is moved to a safe place among the others.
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

    /// A place for a ship, given the others. It keeps off their sides where it can, since a
    /// shooter that finishes one ship stumbles on its neighbour.
    fn safe_place(&self, length: usize, others: &[Ship], rng: &mut Rng) -> Ship {
        let mut places = self.risks.weighted_places(length);
        places.retain(|&(ship, _)| self.rules().admit(ship, others).is_ok());
        let is_apart =
            |&(ship, _): &(Ship, f64)| !others.iter().any(|&other| ship.lies_against(other));
        if places.iter().any(is_apart) {
            places.retain(is_apart);
        }
        let mut total = 0.0;
        let mut totals = Vec::new();
        for (_, weight) in &places {
            total += weight;
            totals.push(total);
        }
        places[rng.by_totals(&totals)].0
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
                ships.insert(index, self.safe_place(length, &ships, rng));
            }
        }
        Ok(Layout::new(ships))
    }

    fn learn(&mut self, game: &Debrief) {
        let hunt = Hunt::new(self.rules(), game.own_fleet(), game.their_shots());
        let usual_risk = self.risks.record(&hunt).risk(1.0, 1.0);
        self.credit *= CREDIT_KEPT;
        if self.is_evading {
            let mut own = Finds::default();
            for &ship in game.own_fleet().ships() {
                own += hunt.finds(ship);
            }
            self.credit = MOST_CREDIT.min(self.credit + usual_risk * own.by_chance - own.made);
        }
        self.is_evading = self.credit >= LEAST_CREDIT;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Cell;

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
