//! Counts one-cell ships in closed form, where ships may touch.
//!
//! However the other ships lie, they leave the same number of unshot cells over, and the unhit
//! one-cell ships take any of those.

use super::{Counts, Refusal};
use crate::board::{Observation, Rules};

/// How many of the fleet's ships are counted here.
pub(super) fn number(rules: &Rules) -> usize {
    if rules.touch() { rules.fleet().iter().filter(|&&length| length == 1).count() } else { 0 }
}

/// Adds to `total` the layouts that `singles` unhit one-cell ships make of those of the `others`.
pub(super) fn add(
    total: &mut Counts,
    others: &Counts,
    singles: usize,
    seen: &Observation,
) -> Result<(), Refusal> {
    let rules = seen.rules();
    let unshot = rules.area() - seen.shots().len();
    let unhit = rules.ship_cells() - seen.hits().count();
    let left_over = unshot + singles - unhit;
    let ways = choose(left_over, singles).ok_or(Refusal::Overflow)?;
    // No cell's count exceeds this one.
    let layouts = ways.checked_mul(others.layouts).and_then(|more| more.checked_add(total.layouts));
    total.layouts = layouts.ok_or(Refusal::Overflow)?;
    let ways_with_a_cell = match (left_over, singles) {
        (0, _) | (_, 0) => 0,
        _ => choose(left_over - 1, singles - 1).ok_or(Refusal::Overflow)?,
    };
    for (index, cell) in rules.cells().enumerate() {
        let covered = others.by_cell[index];
        total.by_cell[index] += ways * covered;
        if seen.is_unshot(cell) {
            total.by_cell[index] += ways_with_a_cell * (others.layouts - covered);
        }
    }
    Ok(())
}

/// By Pascal's triangle, since a product could overflow where the result does not.
fn choose(from: usize, chosen: usize) -> Option<u128> {
    let mut row = vec![0u128; chosen + 1];
    row[0] = 1;
    for _ in 0..from {
        for index in (1..=chosen).rev() {
            row[index] = row[index].saturating_add(row[index - 1]);
        }
    }
    row.pop().filter(|&ways| ways < u128::MAX)
}
