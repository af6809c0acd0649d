//! Places the rest of a fleet at random, around the ships that a player has placed.

use crate::board::{Announce, Board, Rules, Ship};
use crate::inference::Census;
use crate::rng::Rng;

/// Tries at rejection before a census takes over.
const ATTEMPTS: usize = 100_000;

/// A whole fleet that includes `placed`, each such equally likely. `None` if none was found.
pub(crate) fn complete_fleet(rules: &Rules, placed: &[Ship], rng: &mut Rng) -> Option<Vec<Ship>> {
    let lengths = rules.unplaced(placed);
    let placements: Vec<Vec<Ship>> =
        lengths.iter().map(|&length| rules.placements(length).collect()).collect();
    let attempt = |_| {
        placements.iter().try_fold(placed.to_vec(), |mut ships, placements| {
            ships.push(*rng.choose(placements).filter(|&&ship| rules.admit(ship, &ships).is_ok())?);
            Some(ships)
        })
    };
    (0..ATTEMPTS).find_map(attempt).or_else(|| {
        // The layouts that include a ship are those that fit its having been sunk in plain sight.
        let mut board = Board::new(&rules.clone().with_announce(Announce::Cells));
        board.reset(placed);
        placed
            .iter()
            .flat_map(|ship| ship.cells())
            .try_for_each(|cell| board.shoot(cell).map(drop))
            .ok()?;
        let census =
            Census::new(board.observation(), &|_| true).ok().filter(|c| c.layouts() > 0)?;
        let mut ships = vec![Ship::single(rules.last_cell()); rules.fleet().len()];
        census.layout(rng.below_wide(census.layouts()), &mut ships);
        Some(ships)
    })
}
