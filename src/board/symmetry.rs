//! Turns and mirror images of a board.

use super::{Answer, Cell, Layout, Rules, Ship, Shot};

/// A turn or mirror image of a board. It may mirror the rows, mirror the columns, and then swap
/// rows with columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    /// The bottom right cell of the board.
    corner: Cell,
    mirror_rows: bool,
    mirror_columns: bool,
    transpose: bool,
}

impl Symmetry {
    /// The symmetries of a board, with the identity first: eight if it is square, or else four.
    pub fn all(rules: &Rules) -> Vec<Self> {
        let count = if rules.width() == rules.height() { 8 } else { 4 };
        let numbered = |bits: u8| Self {
            corner: rules.last_cell(),
            mirror_rows: bits & 1 != 0,
            mirror_columns: bits & 2 != 0,
            transpose: bits & 4 != 0,
        };
        (0..count).map(numbered).collect()
    }

    /// [`all`](Self::all) if the board is turned, or else the identity alone.
    pub fn views(rules: &Rules, is_turned: bool) -> Vec<Self> {
        let mut views = Self::all(rules);
        if !is_turned {
            views.truncate(1);
        }
        views
    }

    pub fn inverse(self) -> Self {
        if self.transpose {
            Self { mirror_rows: self.mirror_columns, mirror_columns: self.mirror_rows, ..self }
        } else {
            self
        }
    }

    /// The image of a cell that is on the board.
    pub fn cell(self, cell: Cell) -> Cell {
        let row = if self.mirror_rows { self.corner.row() - cell.row() } else { cell.row() };
        let column =
            if self.mirror_columns { self.corner.column() - cell.column() } else { cell.column() };
        if self.transpose { Cell::at(column, row) } else { Cell::at(row, column) }
    }

    pub fn ship(self, ship: Ship) -> Ship {
        Ship::between(self.cell(ship.start()), self.cell(ship.end())).expect("lines stay lines")
    }

    pub fn shot(self, shot: Shot) -> Shot {
        let answer = match shot.answer() {
            Answer::SunkShip(ship) => Answer::SunkShip(self.ship(ship)),
            other => other,
        };
        Shot::new(self.cell(shot.cell()), answer)
    }

    pub fn layout(self, layout: &Layout) -> Layout {
        layout.ships().iter().map(|&ship| self.ship(ship)).collect()
    }

    /// The first of a layout's images under these symmetries, which stands for them all.
    pub fn canonical(symmetries: &[Self], layout: &Layout) -> Layout {
        let images = symmetries.iter().map(|symmetry| symmetry.layout(layout));
        images.min_by(|one, other| one.ships().cmp(other.ships())).expect("one is the identity")
    }

    /// A layout's different images under these symmetries, the first of which is itself.
    pub fn images(symmetries: &[Self], layout: &Layout) -> Vec<Layout> {
        let mut images = Vec::new();
        for symmetry in symmetries {
            let image = symmetry.layout(layout);
            if !images.contains(&image) {
                images.push(image);
            }
        }
        images
    }

    /// The *orbit* of a placement: its different images under these symmetries, in sorted order.
    /// Returns `None` unless `ship` is the first, so a loop over placements meets each orbit once.
    pub fn orbit(symmetries: &[Self], ship: Ship) -> Option<Vec<Ship>> {
        let images = symmetries.iter().map(|symmetry| symmetry.ship(ship));
        if images.clone().any(|image| image < ship) {
            return None;
        }
        let mut orbit: Vec<Ship> = images.collect();
        orbit.sort_unstable();
        orbit.dedup();
        Some(orbit)
    }

    /// Splits the placements of a ship of this length into their orbits.
    pub fn orbits(rules: &Rules, length: usize) -> Vec<Vec<Ship>> {
        let symmetries = Self::all(rules);
        rules.placements(length).filter_map(|ship| Self::orbit(&symmetries, ship)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_has_eight_symmetries_and_another_board_four() {
        for (rules, count) in [(Rules::default(), 8), (Rules::new(5, 4, &[2]).unwrap(), 4)] {
            let images: std::collections::HashSet<Cell> = Symmetry::all(&rules)
                .iter()
                .map(|symmetry| symmetry.cell(Cell::at(0, 1)))
                .collect();
            assert_eq!(images.len(), count);
        }
    }

    #[test]
    fn every_placement_is_in_exactly_one_orbit() {
        for (width, length, count) in [(3, 1, 3), (3, 2, 2), (3, 3, 2), (4, 2, 6)] {
            let rules = Rules::new(width, 3, &[length]).unwrap();
            let orbits = Symmetry::orbits(&rules, length);
            assert_eq!(orbits.len(), count);
            let mut ships = orbits.concat();
            let mut placements: Vec<Ship> = rules.placements(length).collect();
            ships.sort_unstable();
            placements.sort_unstable();
            assert_eq!(ships, placements);
        }
    }

    #[test]
    fn the_inverse_undoes_each_symmetry() {
        for rules in [Rules::default(), Rules::new(5, 3, &[2]).unwrap()] {
            for symmetry in Symmetry::all(&rules) {
                for cell in rules.cells() {
                    assert!(rules.contains(symmetry.cell(cell)));
                    assert_eq!(symmetry.inverse().cell(symmetry.cell(cell)), cell);
                }
            }
        }
    }
}
