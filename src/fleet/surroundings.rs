//! Describes each placement by what lies around it: the edge of the board, and other ships.
//!
//! A placement in a corner, or in a pocket between ships, shares its cells with few others, so a
//! search by the odds comes to it last. Both sides of `guarded` weigh placements by such things.
//!
//! A weight is the product of four *terms* from a trained table. No term changes when the board is
//! turned or mirrored. A cell is *blocked* if another ship rules it out, and a placement is *open* if
//! none of its cells is.

use std::sync::Arc;

use crate::board::{Cell, Rules, Ship};

/// No cell further than this many rows or columns from a placement changes its terms.
const REACH: usize = 2;
/// For longer ships, counting the placements over a cell would look beyond [`REACH`].
const LONGEST_ENCLOSED: usize = REACH + 1;
/// A cell is under 0 to 6 placements of such a ship.
const COUNTS: usize = 2 * LONGEST_ENCLOSED + 1;
/// Ships of 5 cells or more are weighed alike.
pub(crate) const LENGTH_CLASSES: usize = 5;

/// Where each kind of term begins in the table. Those for the distance from the edge come first.
const ENCLOSURE: usize = LENGTH_CLASSES * 5 * 5;
const CONTACT: usize = ENCLOSURE + LENGTH_CLASSES * COUNTS * COUNTS;
const CONTACT_AT_EDGE: usize = CONTACT + LENGTH_CLASSES * 4 * 3 * 3 * 4;
pub(crate) const TERMS: usize = CONTACT_AT_EDGE + LENGTH_CLASSES * 3 * 2 * 2 * 3 * 3;

/// A factor for each term.
pub(crate) type Table = Arc<[f32]>;

/// Reads a trained table, which is a list of little-endian floats.
pub(crate) fn read_table(bytes: &[u8]) -> Table {
    assert_eq!(bytes.len(), 4 * TERMS, "the table is for these terms");
    bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect()
}

/// Where a cell lies, as seen from a placement.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Side,
    End,
    Corner,
    /// Two steps away, in a straight line.
    Beyond,
    Under,
}

impl Zone {
    /// Returns `None` for a cell that cannot change the placement's terms.
    fn of(cell: Cell, ship: Ship) -> Option<Self> {
        match ship.along_and_across(ship.steps_to(Ship::single(cell)).into()) {
            [0, 0] => Some(Self::Under),
            [0, 1] => Some(Self::Side),
            [1, 0] => Some(Self::End),
            [1, 1] => Some(Self::Corner),
            [0, 2] | [2, 0] => Some(Self::Beyond),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub ship: Ship,
    pub kind: u8,
    /// The steps to the nearest edge from its ends, and from its sides.
    steps_to_edge: [u8; 2],
    /// Its index in the list of all placements.
    index: u16,
}

/// What depends only on the rules.
struct Chart {
    rules: Rules,
    /// Longest first.
    placements: Vec<Placement>,
    /// For each cell, the placements within reach, each with the zone in which it has the cell.
    within_reach: Vec<Vec<(Placement, Zone)>>,
    /// By kind and cell, the placements over it.
    over: Vec<u8>,
}

#[derive(Clone)]
pub(crate) struct Surroundings {
    chart: Arc<Chart>,
    is_blocked: Vec<bool>,
    /// For each placement, the blocked cells in each [`Zone`].
    blocked_in: Vec<[u8; 5]>,
    /// By kind and cell, the open placements over it.
    open_over: Vec<u8>,
}

impl Surroundings {
    /// Those of an empty board.
    pub fn new(rules: &Rules) -> Self {
        let mut placements = Vec::new();
        let mut within_reach = vec![Vec::new(); rules.area()];
        let mut over = vec![0; rules.kinds().count() * rules.area()];
        for (kind, (length, _)) in rules.kinds().enumerate() {
            for ship in rules.placements(length) {
                let steps_to_edge = rules.steps_from_ship_to_edge(ship).map(|steps| steps as u8);
                let index = placements.len() as u16;
                let placement = Placement { ship, kind: kind as u8, steps_to_edge, index };
                placements.push(placement);
                for cell in cells_within_reach(rules, ship) {
                    let Some(zone) = Zone::of(cell, ship) else { continue };
                    within_reach[rules.index(cell)].push((placement, zone));
                    over[kind * rules.area() + rules.index(cell)] += u8::from(zone == Zone::Under);
                }
            }
        }
        Self {
            is_blocked: vec![false; rules.area()],
            blocked_in: vec![[0; 5]; placements.len()],
            open_over: over.clone(),
            chart: Arc::new(Chart { rules: rules.clone(), placements, within_reach, over }),
        }
    }

    pub fn clear(&mut self) {
        self.is_blocked.fill(false);
        self.blocked_in.fill([0; 5]);
        self.open_over.copy_from_slice(&self.chart.over);
    }

    /// Makes these the surroundings that the rest of the fleet leaves for its ship of this index.
    pub fn leave_for(&mut self, fleet: &[Ship], index: usize) {
        self.clear();
        for &other in fleet.iter().filter(|&&other| other != fleet[index]) {
            for cell in self.chart.ruled_out_by(other) {
                self.block(cell);
            }
        }
    }

    /// Blocks what a ship on this cell rules out. Calls `changed` for each open placement whose terms
    /// may have changed.
    pub fn add_hit(&mut self, hit: Cell, mut changed: impl FnMut(&Self, Placement)) {
        for cell in self.chart.ruled_out_by(Ship::single(hit)) {
            if self.block(cell) {
                for &(placement, _) in &self.chart.within_reach[self.chart.rules.index(cell)] {
                    if self.is_open(placement) {
                        changed(self, placement);
                    }
                }
            }
        }
    }

    /// Returns false if the cell was blocked already.
    fn block(&mut self, cell: Cell) -> bool {
        let rules = &self.chart.rules;
        if std::mem::replace(&mut self.is_blocked[rules.index(cell)], true) {
            return false;
        }
        for &(placement, zone) in &self.chart.within_reach[rules.index(cell)] {
            let blocked = &mut self.blocked_in[usize::from(placement.index)][zone as usize];
            *blocked += 1;
            if zone == Zone::Under && *blocked == 1 {
                let open_over = &mut self.open_over[usize::from(placement.kind) * rules.area()..];
                for under in placement.ship.cells() {
                    open_over[rules.index(under)] -= 1;
                }
            }
        }
        true
    }

    fn is_open(&self, placement: Placement) -> bool {
        self.blocked_in[usize::from(placement.index)][Zone::Under as usize] == 0
    }

    /// The open placements of a ship of this length.
    pub fn open(&self, length: usize) -> impl Iterator<Item = Placement> {
        let placements = &self.chart.placements;
        let first = placements.partition_point(|placement| placement.ship.length() > length);
        let of_length = placements[first..].iter().take_while(move |it| it.ship.length() == length);
        of_length.copied().filter(|&placement| self.is_open(placement))
    }

    #[inline]
    pub fn weight(&self, placement: Placement, table: &[f32]) -> f32 {
        self.terms(placement).iter().map(|&term| table[term]).product()
    }

    /// The indices in the table of an open placement's terms.
    #[inline(always)]
    pub fn terms(&self, placement: Placement) -> [usize; 4] {
        let Placement { ship, kind, steps_to_edge, index } = placement;
        let rules = &self.chart.rules;
        let mut fewest = COUNTS - 1;
        let mut most = 0;
        if ship.length() <= LONGEST_ENCLOSED {
            let open_over = &self.open_over[usize::from(kind) * rules.area()..];
            for cell in ship.cells() {
                fewest = fewest.min(open_over[rules.index(cell)].into());
                most = most.max(open_over[rules.index(cell)].into());
            }
        }
        let length = (length_class(ship), LENGTH_CLASSES);
        let [end, side] = steps_to_edge.map(usize::from);
        let [sides, ends, corners, beyond, _] =
            self.blocked_in[usize::from(index)].map(usize::from);
        let at_edge = [length, (sides, 3), (ends, 2), (corners + beyond, 2), (side, 3), (end, 3)];
        [
            number([length, (side, 5), (end, 5)]),
            enclosure_term(length.0, fewest, most),
            contact_term(length.0, [sides, ends, corners, beyond]),
            CONTACT_AT_EDGE + number(at_edge),
        ]
    }
}

impl Chart {
    /// The cells on which this ship allows no other. Its own come first, and some may repeat.
    fn ruled_out_by(&self, ship: Ship) -> Vec<Cell> {
        if self.rules.touch() {
            return ship.cells().collect();
        }
        ship.surroundings().filter(|&cell| self.rules.contains(cell)).collect()
    }
}

pub(crate) fn length_class(ship: Ship) -> usize {
    ship.length().min(LENGTH_CLASSES) - 1
}

/// The term for a placement whose cells are under at least `fewest` open placements of its length,
/// and at `most` this many.
pub(crate) fn enclosure_term(length_class: usize, fewest: usize, most: usize) -> usize {
    ENCLOSURE + number([(length_class, LENGTH_CLASSES), (fewest, COUNTS), (most, COUNTS)])
}

/// The term for a placement with this many blocked cells in each of those zones.
#[inline(always)]
pub(crate) fn contact_term(
    length_class: usize,
    [sides, ends, corners, beyond]: [usize; 4],
) -> usize {
    let length = (length_class, LENGTH_CLASSES);
    CONTACT + number([length, (sides, 4), (ends, 3), (corners, 3), (beyond, 4)])
}

/// Numbers a combination of values. Each is given with its count of classes, the last of which takes
/// all greater values too.
#[inline(always)]
fn number<const N: usize>(values: [(usize, usize); N]) -> usize {
    let mut number = 0;
    for (value, classes) in values {
        number = number * classes + value.min(classes - 1);
    }
    number
}

fn cells_within_reach(rules: &Rules, ship: Ship) -> impl Iterator<Item = Cell> {
    let span = |first: usize, last: usize, lines: usize| {
        first.saturating_sub(REACH)..lines.min(last + REACH + 1)
    };
    let rows = span(ship.start().row(), ship.end().row(), rules.height());
    let columns = span(ship.start().column(), ship.end().column(), rules.width());
    rows.flat_map(move |row| columns.clone().map(move |column| Cell::at(row, column)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Symmetry;
    use crate::fleet::{Fleets, Placer};

    /// A placement's terms, worked out from nothing but the blocked cells.
    fn plain_terms(rules: &Rules, ship: Ship, blocked: &[Cell]) -> [usize; 4] {
        let is_open = |other: &Ship| !blocked.iter().any(|&cell| other.contains(cell));
        let open: Vec<Ship> = rules.placements(ship.length()).filter(is_open).collect();
        let over = |cell| open.iter().filter(|other| other.contains(cell)).count();
        let (fewest, most) = match ship.length() {
            ..=3 => (ship.cells().map(over).min().unwrap(), ship.cells().map(over).max().unwrap()),
            _ => (6, 0),
        };
        let count =
            |zone| blocked.iter().filter(|&&cell| Zone::of(cell, ship) == Some(zone)).count();
        let [sides, ends, corners, beyond] =
            [Zone::Side, Zone::End, Zone::Corner, Zone::Beyond].map(count);
        let [end, side] = rules.steps_from_ship_to_edge(ship);
        let length = (length_class(ship), 5);
        [
            number([length, (side, 5), (end, 5)]),
            enclosure_term(length.0, fewest, most),
            CONTACT + number([length, (sides, 4), (ends, 3), (corners, 3), (beyond, 4)]),
            CONTACT_AT_EDGE
                + number([
                    length,
                    (sides, 3),
                    (ends, 2),
                    (corners + beyond, 2),
                    (side, 3),
                    (end, 3),
                ]),
        ]
    }

    #[test]
    fn terms_match_working_each_out_afresh_in_any_view() {
        for (width, touch) in [(9, true), (7, true), (9, false)] {
            let rules = Rules::new(width, 7, &[6, 3, 3, 2, 1]).unwrap().with_touch(touch);
            let fleet = Fleets::drawn(&rules, Placer::Uniform).unwrap().layout(1, 0);
            let mut surroundings = Surroundings::new(&rules);
            for (index, moved) in fleet.ships().iter().enumerate() {
                let mut others = fleet.ships().to_vec();
                others.remove(index);
                let fits = |ship: &Ship| rules.check_placement(*ship, &others).is_ok();
                let is_blocked = |&cell: &Cell| {
                    others
                        .iter()
                        .any(|other| other.is_within(usize::from(!touch), Ship::single(cell)))
                };
                let blocked = Vec::from_iter(rules.cells().filter(is_blocked));
                let legal = rules.placements(moved.length()).filter(fits).count();
                for view in Symmetry::all(&rules) {
                    let images = Vec::from_iter(fleet.ships().iter().map(|&ship| view.ship(ship)));
                    surroundings.leave_for(&images, index);
                    assert_eq!(surroundings.open(moved.length()).count(), legal);
                    for placement in surroundings.open(moved.length()) {
                        let ship = view.inverse().ship(placement.ship);
                        assert!(fits(&ship));
                        assert_eq!(
                            surroundings.terms(placement),
                            plain_terms(&rules, ship, &blocked)
                        );
                    }
                }
            }
        }
    }
}
