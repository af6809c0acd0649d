//! What a position is taken to mean: which cells are spent, and which hits still await a ship.

use super::afloat::{Afloat, RunCounts};
use super::lines::{HitLine, Lines, Rows, reach};
use crate::board::Direction::{self, Across, Down};
use crate::board::{Answer, Cell, Rules, SLOTS, Ship, Shot};

/// The cell just past one end of a line of open hits. It may be shot already, or off the board.
#[derive(Clone, Copy)]
pub(super) struct LineEnd {
    pub cell: Cell,
    /// The length of the line.
    pub hits: usize,
}

/// A position, with a guess at which hits were those of each sunk ship.
#[derive(Clone)]
pub(crate) struct Belief {
    /// Cells where a ship afloat may lie: water, open hits, and doubtful ends of sunk ships.
    pub(super) free: Lines,
    /// The free cells that are unshot.
    pub(super) candidates: Rows,
    /// Hits that belong to no sunk ship.
    pub(super) open: Lines,
    open_hits: Vec<Cell>,
    afloat: Afloat,
    /// The placements of `afloat`.
    pub(super) runs: RunCounts,
    pub(super) touch: bool,
}

impl Belief {
    pub(super) fn new(rules: &Rules) -> Self {
        let mut free = Lines::default();
        for cell in rules.cells() {
            free.insert(cell);
        }
        Self {
            free,
            candidates: free.rows,
            open: Lines::default(),
            open_hits: Vec::new(),
            afloat: Afloat::whole_fleet(rules),
            runs: RunCounts::new(rules.fleet()),
            touch: rules.touch(),
        }
    }

    /// Becomes a copy of `other` without allocating.
    #[inline]
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.free = other.free;
        self.candidates = other.candidates;
        self.open = other.open;
        self.afloat = other.afloat;
        self.runs = other.runs;
        self.open_hits.clone_from(&other.open_hits);
    }

    pub(super) fn reserve(&mut self, hits: usize) {
        self.open_hits.reserve(hits);
    }

    /// The belief for hunting on when no open hit leads anywhere.
    pub(super) fn without_open_hits(&self) -> Self {
        let mut belief = Self { open: Lines::default(), open_hits: Vec::new(), ..*self };
        for &hit in &self.open_hits {
            belief.free.remove(hit);
        }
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
    #[inline]
    pub fn is_water(&self, cell: Cell) -> bool {
        self.candidates.contains(cell)
    }

    /// The length of the longest ship that could lie over `cell`.
    #[inline(always)]
    pub fn room(&self, cell: Cell, direction: Direction) -> usize {
        let (line, index) = self.free.through(cell, direction);
        let (before, after) = reach(line, index);
        if line >> index & 1 == 1 { before + 1 + after } else { 0 }
    }

    /// The unshot cells that could hold a ship.
    #[inline]
    pub fn water(&self) -> &Rows {
        &self.candidates
    }

    /// Both ends of the line of open hits through `hit`.
    #[inline(always)]
    pub(super) fn line_ends(&self, hit: Cell, direction: Direction) -> [LineEnd; 2] {
        let (open, index) = self.open.through(hit, direction);
        let (before, after) = reach(open, index);
        let end = |steps| LineEnd { cell: hit.step(direction, steps), hits: before + 1 + after };
        [end(-1 - before as isize), end(1 + after as isize)]
    }

    #[inline(always)]
    pub(super) fn miss(&mut self, cell: Cell) {
        self.candidates.remove(cell);
        self.free.remove(cell);
    }

    #[inline(always)]
    pub(super) fn hit(&mut self, cell: Cell) {
        self.candidates.remove(cell);
        self.open.insert(cell);
        self.open_hits.push(cell);
        if !self.touch {
            for corner in cell.corners() {
                self.miss(corner);
            }
        }
    }

    /// Takes `ship` to have been sunk by `shot`.
    #[inline(always)]
    pub(super) fn sink(&mut self, ship: Ship, shot: Shot) {
        self.mark_finished(ship);
        self.reopen_far_end(ship, shot);
    }

    /// The same as to [`sink`](Self::sink) each in turn.
    pub(super) fn after_sinking(&self, sunk: &[(Ship, Shot)]) -> Self {
        let mut belief = self.clone();
        for &(ship, shot) in sunk {
            belief.remove_ship(ship);
            belief.reopen_far_end(ship, shot);
        }
        belief.open_hits.retain(|&hit| belief.open.contains(hit));
        belief
    }

    /// Takes `ship`, which lies on open hits, to be a whole ship.
    #[inline(always)]
    pub(super) fn mark_finished(&mut self, ship: Ship) {
        self.remove_ship(ship);
        if self.open_hits.len() == ship.length() {
            self.open_hits.clear();
        } else {
            self.open_hits.retain(|&hit| self.open.contains(hit));
        }
    }

    /// Leaves its cells listed in `open_hits`.
    #[inline(always)]
    fn remove_ship(&mut self, ship: Ship) {
        for cell in ship.cells() {
            self.open.remove(cell);
            self.free.remove(cell);
        }
        if self.afloat.remove(ship.length()) {
            self.runs.remove(ship.length());
        }
        if !self.touch {
            for cell in ship.surroundings() {
                self.miss(cell);
            }
        }
    }

    /// If no length was told, the end far from the shot may be another ship's, so it stays free.
    #[inline(always)]
    fn reopen_far_end(&mut self, ship: Ship, shot: Shot) {
        if self.touch && shot.answer() == Answer::Sunk && ship.length() > 2 {
            self.free.insert(if shot.cell() == ship.start() { ship.end() } else { ship.start() });
        }
    }

    /// The longest ship afloat, or the one of the told length, on open hits and under `shot`.
    #[inline(always)]
    pub(super) fn longest_sunk_ship(&self, shot: Shot) -> Option<Ship> {
        let across = HitLine::new(&self.open, shot, Across);
        let down = HitLine::new(&self.open, shot, Down);
        let line = if across.hits() >= down.hits() { across } else { down };
        let told = shot.answer().sunk_length();
        let length = self.afloat.lengths_within(told.unwrap_or(line.hits())).next()?;
        if told.is_some_and(|told| told != length) {
            return None;
        }
        line.placements(length).next()
    }

    /// A quick test that can rule this belief out: each open hit needs a ship that is not yet
    /// complete, and the longest ship afloat needs a placement.
    pub(super) fn is_plausible(&self) -> bool {
        let Some(longest) = self.afloat.lengths().next() else { return self.open_hits.is_empty() };
        let may_be_afloat = |hit, direction| {
            let ends = self.line_ends(hit, direction);
            let room = self.room(hit, direction);
            ends.iter().any(|end| self.is_water(end.cell))
                && self.afloat.lengths().any(|length| ends[0].hits < length && length <= room)
        };
        let holds_longest =
            |&line: &u32| (1..longest).fold(line, |starts, _| starts & starts >> 1) != 0;
        self.open_hits.iter().all(|&hit| may_be_afloat(hit, Across) || may_be_afloat(hit, Down))
            && self.free.rows.0.iter().chain(&self.free.columns.0).any(holds_longest)
    }
}

// Chooses the shot that follows up open hits.

/// An end's score, from its high bits down: whether it extends a line, its placements, its cell.
const EXTENDS_LINE: isize = 1 << 24;

impl Belief {
    /// Extends a line of hits, the latest first, or else a lone hit, where most placements span it.
    /// `None` if none does.
    #[inline(always)]
    pub fn best_line_end(&self) -> Option<Cell> {
        let mut best = 0;
        for &hit in self.open_hits().iter().rev() {
            // A line outranks a lone hit, so the other direction seldom needs a score.
            let is_line_across = self.open.has_neighbour(hit, Across);
            let first = if is_line_across { Across } else { Down };
            best = best.max(self.best_score(hit, first));
            if best < EXTENDS_LINE || is_line_across & self.open.has_neighbour(hit, Down) {
                best = best.max(self.best_score(hit, if is_line_across { Down } else { Across }));
            }
            if best >= EXTENDS_LINE {
                break;
            }
        }
        if best > 0 { Some(Cell::from_slot(best as usize)) } else { None }
    }

    /// The score of the better end of the line through `hit`, or 0.
    #[inline(always)]
    fn best_score(&self, hit: Cell, direction: Direction) -> isize {
        let (free, index) = self.free.through(hit, direction);
        let (free_before, free_after) = reach(free, index);
        let (hits_before, hits_after) = reach(self.open.through(hit, direction).0, index);
        // A placement spans two cells unless it stops short of one. Those between them fail twice.
        let within = |run| self.runs.within(run);
        let all = within(free_before + 1 + free_after) + within(hits_before + hits_after);
        let back = all - within(free_before + hits_after) - within(hits_before + 1 + free_after);
        let on = all - within(free_before + 1 + hits_after) - within(hits_before + free_after);

        let rank = EXTENDS_LINE * isize::from(hits_before + hits_after > 0);
        let mut best = 0;
        for (steps, spanning) in [(-1 - hits_before as isize, back), (1 + hits_after as isize, on)]
        {
            let end = hit.step(direction, steps);
            let score = rank + SLOTS as isize * spanning + end.slot() as isize;
            // Dead ends are scored too and then zeroed, which is quicker than branching on them.
            let is_live = self.is_water(end) & (spanning > 0);
            best = best.max(std::hint::select_unpredictable(is_live, score, 0));
        }
        best
    }
}
