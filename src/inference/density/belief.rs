//! One reading of a position: which cells are spent, and which hits still await a ship.

use super::afloat::Afloat;
use super::lines::{HitLine, Lines, reach};
use crate::board::Direction::{self, Across, Down};
use crate::board::{Answer, Cell, Rules, Ship, Shot};

/// The cell just past one end of a line of open hits. It may be shot already, or off the board.
#[derive(Clone, Copy)]
pub(crate) struct LineEnd {
    pub cell: Cell,
    pub hits: usize,
    /// Where along the line its farthest hit lies.
    pub(super) farthest_hit: usize,
}

#[derive(Clone)]
pub(crate) struct Belief {
    /// Cells where a ship afloat may lie: water, open hits, and doubtful ends of sunk ships.
    pub(super) free: Lines,
    /// By row, the free cells that are unshot.
    pub(super) water: [u32; 32],
    /// Hits that belong to no sunk ship.
    pub(super) open: Lines,
    open_hits: Vec<Cell>,
    afloat: Afloat,
    touch: bool,
}

impl Belief {
    pub(super) fn new(rules: &Rules) -> Self {
        let (mut free, open) = (Lines::default(), Lines::default());
        rules.cells().for_each(|cell| free.insert(cell));
        let afloat = Afloat::whole_fleet(rules);
        let (water, open_hits, touch) = (free.rows, Vec::new(), rules.touch());
        Self { free, water, open, open_hits, afloat, touch }
    }

    /// Becomes a copy of `other` without allocating.
    #[inline]
    pub(super) fn copy(&mut self, other: &Self) {
        (self.free, self.water, self.open) = (other.free, other.water, other.open);
        self.afloat = other.afloat;
        self.open_hits.clone_from(&other.open_hits);
    }

    /// The belief for hunting on when no open hit leads anywhere.
    pub(super) fn without_open_hits(&self) -> Self {
        let mut belief = Self { open: Lines::default(), open_hits: Vec::new(), ..*self };
        self.open_hits.iter().for_each(|&hit| belief.free.remove(hit));
        belief
    }

    #[inline]
    pub fn open_hits(&self) -> &[Cell] {
        &self.open_hits
    }

    #[inline]
    pub fn afloat(&self) -> &Afloat {
        &self.afloat
    }

    /// Whether the cell is unshot and could hold a ship.
    #[inline(always)]
    pub fn is_water(&self, cell: Cell) -> bool {
        self.water[cell.row()] >> cell.column() & 1 == 1
    }

    /// The length of the longest ship that could lie over `cell`.
    pub fn room(&self, cell: Cell, direction: Direction) -> usize {
        let (line, index) = self.free.through(cell, direction);
        let (before, after) = reach(line, index);
        if line >> index & 1 == 1 { before + 1 + after } else { 0 }
    }

    /// By row, the water that a ship of this length could lie over.
    #[inline(always)]
    pub fn water_with_room(&self, length: usize) -> [u32; 32] {
        let mut roomy = [0; 32];
        let rows = self.free.rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        let free = &self.free.rows[..rows];
        for (top, rows) in free.windows(length).enumerate() {
            let columns = rows.iter().fold(u32::MAX, |all, row| all & row);
            roomy[top..top + length].iter_mut().for_each(|row| *row |= columns);
        }
        let mut across = self.free.rows;
        (1..length).for_each(|_| across.iter_mut().for_each(|starts| *starts &= *starts >> 1));
        (1..length).for_each(|_| across.iter_mut().for_each(|cells| *cells |= *cells << 1));
        std::array::from_fn(|row| (roomy[row] | across[row]) & self.water[row])
    }

    /// Both ends of the line of open hits through `hit`.
    #[inline(always)]
    pub fn line_ends(&self, hit: Cell, direction: Direction) -> [LineEnd; 2] {
        let (open, index) = self.open.through(hit, direction);
        let (before, after) = reach(open, index);
        let end = |steps, farthest_hit| LineEnd {
            cell: hit.step(direction, steps),
            hits: before + 1 + after,
            farthest_hit,
        };
        [end(-1 - before as isize, index + after), end(1 + after as isize, index - before)]
    }

    #[inline(always)]
    pub(super) fn miss(&mut self, cell: Cell) {
        self.water[cell.row()] &= !(1 << cell.column());
        self.free.remove(cell);
    }

    #[inline(always)]
    pub(super) fn hit(&mut self, cell: Cell) {
        self.water[cell.row()] &= !(1 << cell.column());
        self.open.insert(cell);
        self.open_hits.push(cell);
        if !self.touch {
            cell.corners().into_iter().for_each(|corner| self.miss(corner));
        }
    }

    /// Takes `ship` to have been sunk by `shot`.
    ///
    /// If no length was told, the end far from that shot may be another ship's, so it stays free.
    #[inline(always)]
    pub(super) fn sink(&mut self, ship: Ship, shot: Shot) {
        if self.open_hits.len() == ship.length() {
            // Nearly always so, and then every open hit is the ship's.
            for &cell in &self.open_hits {
                (self.open.rows[cell.row()], self.open.columns[cell.column()]) = (0, 0);
                self.free.remove(cell);
            }
            self.open_hits.clear();
        } else {
            for cell in ship.cells() {
                self.open.remove(cell);
                self.free.remove(cell);
            }
            self.open_hits.retain(|&hit| self.open.contains(hit));
        }
        self.afloat.remove(ship.length());
        if !self.touch {
            ship.surroundings().for_each(|cell| self.miss(cell));
        } else if shot.answer() == Answer::Sunk && ship.length() > 2 {
            self.free.insert(if shot.cell() == ship.start() { ship.end() } else { ship.start() });
        }
    }

    /// The longest ship afloat, or the one of the told length, on open hits and under `shot`.
    #[inline(always)]
    pub(super) fn longest_sunk_ship(&self, shot: Shot) -> Option<Ship> {
        let (across, down) =
            (HitLine::new(&self.open, shot, Across), HitLine::new(&self.open, shot, Down));
        let line = if across.hits() >= down.hits() { across } else { down };
        let told = shot.answer().sunk_length();
        let length = self.afloat.longest_within(told.unwrap_or(line.hits()));
        line.placements(length.filter(|&length| told.is_none_or(|told| told == length))?).next()
    }

    /// A quick test that can rule this reading out: each open hit needs a ship that is not yet
    /// complete, and the longest ship afloat needs a placement.
    pub(super) fn is_plausible(&self) -> bool {
        let Some(longest) = self.afloat.lengths().next() else { return self.open_hits.is_empty() };
        let may_be_afloat = |hit, direction| {
            let (leads, room) = (self.line_ends(hit, direction), self.room(hit, direction));
            leads.iter().any(|end| self.is_water(end.cell))
                && self.afloat.lengths().any(|length| leads[0].hits < length && length <= room)
        };
        let holds_longest =
            |&line: &u32| (1..longest).fold(line, |starts, _| starts & starts >> 1) != 0;
        self.open_hits.iter().all(|&hit| may_be_afloat(hit, Across) || may_be_afloat(hit, Down))
            && self.free.rows.iter().chain(&self.free.columns).any(holds_longest)
    }
}
