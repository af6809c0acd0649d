//! The placer `evasive`: hides its ships where the opponent looks last. If the opponent starts to
//! predict that, it goes back to random fleets.
//!
//! The idea is from AdminGodZ's Broadside. Only sums, products and quotients are used, in a fixed
//! order, so every processor hides the same fleets.

mod risks;

use std::sync::{Arc, OnceLock};

use self::risks::{Finds, OpponentShots, Risks};
use super::samplers::running_totals;
use super::{Fleets, Placer};
use crate::board::{Layout, Rules, Ship};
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Cell;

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
