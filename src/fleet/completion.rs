//! Places the rest of a fleet at random, around the ships that a player has placed.

use crate::board::{Announce, Board, Rules, Ship};
use crate::inference::LayoutIndex;
use crate::rng::Rng;

/// Tries at rejection before a census takes over.
const ATTEMPTS: usize = 100_000;

/// A whole fleet that includes `placed`, each such equally likely. `None` if none was found.
pub(crate) fn complete_fleet(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let lengths = rules.unplaced(placed);
    let placements: Vec<Vec<Ship>> =
        lengths.iter().map(|&length| rules.placements(length).collect()).collect();
    for _ in 0..ATTEMPTS {
        if let Some(ships) = by_rejection(rules, placed, &placements, rng) {
            return Some(ships);
        }
    }
    by_census(rules, placed, rng)
}

/// Draws one of each missing ship's `placements`, and gives up at the first clash.
fn by_rejection(
    rules: &Rules,
    placed: &[Ship],
    placements: &[Vec<Ship>],
    rng: &mut Rng,
) -> Option<Vec<Ship>> {
    let mut ships = placed.to_vec();
    for choices in placements {
        let ship = *rng.choose(choices)?;
        rules.admit(ship, &ships).ok()?;
        ships.push(ship);
    }
    Some(ships)
}

/// The layouts that include a ship are those that fit its having been sunk in plain sight.
fn by_census(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let mut board = Board::new(&rules.clone().with_announce(Announce::Cells));
    board.reset(placed);
    for cell in placed.iter().flat_map(|ship| ship.cells()) {
        board.shoot(cell).ok()?;
    }
    let census = LayoutIndex::new(board.observation(), &|_| true).ok()?;
    if census.layouts() == 0 {
        return None;
    }
    let mut ships = vec![Ship::single(rules.last_cell()); rules.fleet().len()];
    census.layout(rng.below_wide(census.layouts()), &mut ships);
    Some(ships)
}
