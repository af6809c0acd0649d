//! The placer `evasive`: has several ways of hiding, and shifts toward those that have cost this
//! opponent most. Some of them hide where the opponent looks last, an idea from AdminGodZ's Broadside.
//!
//! Only sums, products, quotients and roots are used, in a fixed order, so every processor hides the
//! same fleets.

mod ledger;
mod risks;

use std::sync::{Arc, OnceLock};

use self::ledger::Ledger;
use self::risks::{OpponentShots, Risks};
use super::samplers::running_totals;
use super::{Fleets, Placer};
use crate::board::{Layout, MAX_SHIPS, Rules, RulesError, Ship};
use crate::rng::Rng;
use crate::strategy::{Debrief, Hider, HiderEntry, StrategyError};

pub(crate) const EVASIVE: &str = "evasive";

/// How many times each evading ship is moved to a safe placement, given the other ships.
const ROUNDS: usize = 2;

/// A way of hiding: a placer's fleet, in which the shortest ships then move to safe placements.
#[derive(Clone, Copy)]
struct Way {
    placer: Placer,
    /// How many ships move.
    evading: usize,
    /// How strongly they favour the safest placements; see [`Risks::weighted_placements`].
    squarings: usize,
    /// How much more than is usual it is first expected to cost, as a share of the board's cells.
    head_start: f64,
}

/// Against an opponent who learns, evading costs a little in the long run, and clusters more.
const WAYS: [Way; 4] = [
    Way { placer: Placer::Guarded, evading: 0, squarings: 0, head_start: 0.0 },
    Way { placer: Placer::Guarded, evading: 1, squarings: 4, head_start: -0.02 },
    Way { placer: Placer::Guarded, evading: MAX_SHIPS, squarings: 6, head_start: 0.0 },
    Way { placer: Placer::Clustered, evading: 1, squarings: 4, head_start: -0.03 },
];

/// The indices of the ways for the first games of a match, which are too few to learn from. One
/// evading ship is safe in them. A whole evading fleet has a pattern that a shooter may see at once, so
/// it waits for a match that is long enough to repay a failed try.
const OPENING: [usize; 6] = [0, 1, 1, 1, 1, 2];

/// The ways that the rules allow, each with its placer's fleets.
type Repertoire = Arc<[(Way, Arc<Fleets>)]>;

fn repertoire(rules: &Rules) -> Result<Repertoire, RulesError> {
    let guarded =
        Fleets::drawn(rules, Placer::Guarded).map_err(RulesError::without_other_placer)?;
    let guarded = Arc::new(guarded);
    let clustered = Fleets::drawn(rules, Placer::Clustered).ok().map(Arc::new);
    let with_fleets = |way: Way| match way.placer {
        Placer::Clustered => Some((way, clustered.clone()?)),
        _ => Some((way, Arc::clone(&guarded))),
    };
    Ok(WAYS.into_iter().filter_map(with_fleets).collect())
}

/// The placer's entry. It serves one set of rules, because all its matches share their samplers.
pub(crate) fn entry() -> HiderEntry {
    let shared = OnceLock::new();
    HiderEntry::new(EVASIVE, move |rules| {
        let ways = shared.get_or_init(|| repertoire(rules)).clone()?;
        let ledger = Ledger::new(ways.iter().map(|(way, _)| way.head_start));
        Ok(Evasive {
            rules: rules.clone(),
            ways,
            ledger,
            risks: Risks::new(rules),
            way: OPENING[0],
        })
    })
    .described("Hides in whichever way has cost this opponent most", 2)
}

struct Evasive {
    rules: Rules,
    ways: Repertoire,
    ledger: Ledger,
    risks: Risks,
    /// The index of the way in which the next fleet is hidden.
    way: usize,
}

impl Evasive {
    /// Draws a placement for a ship that fits among the others, and favours the safe ones.
    ///
    /// Shots that finish one ship often hit its neighbour. That matters most for the shortest ship,
    /// which is otherwise the likeliest to be found last, so it is kept from the others' sides.
    fn safe_placement(&self, length: usize, others: &[Ship], way: Way, rng: &mut Rng) -> Ship {
        let mut placements = self.risks.weighted_placements(length, way.squarings);
        placements.retain(|&(ship, _)| self.rules.check_placement(ship, others).is_ok());
        let is_shortest = |ship: Ship| Some(&ship.length()) == self.rules.fleet().last();
        let is_apart = |&(ship, _): &(Ship, f64)| {
            let mut neighbours = others.iter().filter(|&&other| ship.shares_side_with(other));
            !neighbours.any(|&other| is_shortest(ship) || is_shortest(other))
        };
        if placements.iter().any(is_apart) {
            placements.retain(is_apart);
        }
        let totals = running_totals(placements.iter().map(|&(_, weight)| weight));
        placements[rng.weighted_index(&totals)].0
    }
}

impl Hider for Evasive {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        let (way, fleets) = &self.ways[self.way];
        // Moving the ships of a legal fleet cannot fail, however crowded the board.
        let mut ships = fleets.layout(rng.next_u64(), 0).ships().to_vec();
        for _ in 0..ROUNDS {
            for index in (0..ships.len()).rev().take(way.evading) {
                let length = ships.remove(index).length();
                ships.insert(index, self.safe_placement(length, &ships, *way, rng));
            }
        }
        Ok(Layout::new(ships))
    }

    fn learn(&mut self, game: &Debrief) {
        let fleet = game.own_fleet();
        self.risks.record(&OpponentShots::new(&self.rules, fleet, game.their_shots()));
        self.ledger.record(self.way, ledger::cost(&self.rules, fleet, game.their_shots()));
        self.way = OPENING.get(self.ledger.games).copied().unwrap_or_else(|| self.ledger.choose());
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
    fn it_evades_a_fixed_search_unless_that_is_expected() {
        let sweep = |fleet: &Layout, mut cells: Vec<Cell>| {
            let is_hit = |cell: &Cell| fleet.ships().iter().any(|ship| ship.contains(*cell));
            cells.truncate(cells.iter().rposition(is_hit).unwrap() + 1);
            cells
        };
        let downward: Vec<Cell> = Rules::default().cells().collect();
        let halfway = |_: &Layout| downward[..50].to_vec();
        assert!(fleets_in_bottom_half(halfway) >= 85);
        // It seems to leave the bottom half until last, but sinks any fleet there at once.
        let trap = |fleet: &Layout| {
            if fleet.ships().iter().all(|ship| ship.start().row() >= 5) {
                return fleet.ships().iter().flat_map(|ship| ship.cells()).collect();
            }
            sweep(fleet, downward.clone())
        };
        assert!(fleets_in_bottom_half(trap) <= 15);
    }
}
