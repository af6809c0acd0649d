//! A position as three planes of bytes: misses, hits and sinkings.

use battleship_lab::{Answer, Cell, Observation, Rules, Shot};

pub const PLANES: usize = 3;

pub fn area(rules: &Rules) -> usize {
    rules.width() * rules.height()
}

pub fn index(rules: &Rules, cell: Cell) -> usize {
    cell.row() * rules.width() + cell.column()
}

/// The cell of an action, if it is on the board.
pub fn cell(rules: &Rules, action: i64) -> Option<Cell> {
    let action = usize::try_from(action).ok().filter(|&action| action < area(rules))?;
    Cell::new(action / rules.width(), action % rules.width())
}

/// A mark is the ship's length where the answer tells it, and otherwise 1.
#[inline]
pub fn mark(planes: &mut [u8], rules: &Rules, shot: Shot) {
    let area = area(rules);
    let at = index(rules, shot.cell());
    let answer = shot.answer();
    planes[usize::from(answer.is_hit()) * area + at] = match answer {
        Answer::HitLength(length) => length,
        _ => 1,
    };
    if let Answer::SunkShip(ship) = answer {
        for cell in ship.cells() {
            planes[2 * area + index(rules, cell)] = ship.length() as u8;
        }
    } else if answer.is_sunk() {
        planes[2 * area + at] = answer.sunk_length().unwrap_or(1) as u8;
    }
}

/// Writes a position into planes, which must be all zeros.
pub fn draw(planes: &mut [u8], seen: &Observation) {
    for &shot in seen.shots() {
        mark(planes, seen.rules(), shot);
    }
}
