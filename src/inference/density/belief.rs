//! One guess at what a position means: where a ship afloat may lie, and which hits are still open.
//!
//! A hit is *open* until it is assigned to a sunk ship. While some hit is open, the next shot goes
//! to an end of a line of open hits: see [`Belief::best_line_end`].

use super::afloat::{Afloat, RunCounts};
use super::lines::{HitLine, Lines, RowBits, reach};
use crate::board::Direction::{self, Across, Down};
use crate::board::{Answer, Cell, Rules, SLOTS, Ship, Shot};

/// The cell just past one end of a line of open hits. It may be shot already, or off the board.
#[derive(Clone, Copy)]
pub(super) struct LineEnd {
    pub cell: Cell,
    /// The number of hits in the line.
    pub hits: usize,
}

/// A list of hits, with room for every cell of the board and one more.
#[derive(Clone)]
struct HitList {
    cells: Box<[Cell]>,
    len: usize,
}

impl HitList {
    fn new(rules: &Rules) -> Self {
        Self { cells: vec![Cell::at(0, 0); rules.area() + 1].into(), len: 0 }
    }

    #[inline(always)]
    fn copy_from(&mut self, other: &Self) {
        self.len = other.len;
        if other.len > 0 {
            self.cells[..other.len].copy_from_slice(&other.cells[..other.len]);
        }
    }

    /// Writing the cell even when it is not wanted avoids a branch that is hard to predict.
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, cell: Cell) {
        self.cells[self.len] = cell;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn keep_only(&mut self, set: &Lines) {
        for index in 0..std::mem::take(&mut self.len) {
            let hit = self.cells[index];
            self.push_if(set.contains(hit), hit);
        }
    }
}

/// A position, with a guess at which hits belong to each sunk ship.
#[derive(Clone)]
pub(crate) struct Belief {
    /// The cells where a ship afloat may lie: the candidates, the open hits, and any end of a sunk
    /// ship that may really be another ship's.
    pub(super) free: Lines,
    /// The *candidates* for the next shot: unshot cells that could hold a ship.
    pub(super) candidates: RowBits,
    /// The open hits: those that belong to no sunk ship.
    pub(super) open: Lines,
    /// The same hits, in the order of firing.
    open_hits: HitList,
    afloat: Afloat,
    /// The placement counts of the ships in `afloat`.
    pub(super) runs: RunCounts,
    /// True if the rules let ships touch.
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
            open_hits: HitList::new(rules),
            afloat: Afloat::whole_fleet(rules),
            runs: RunCounts::new(rules.fleet()),
            touch: rules.touch(),
        }
    }

    /// Becomes a copy of `other` without allocating.
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.free = other.free;
        self.candidates = other.candidates;
        self.open = other.open;
        self.afloat = other.afloat;
        self.runs = other.runs;
        self.open_hits.copy_from(&other.open_hits);
    }

    /// This belief with its open hits treated as misses, for when none of them leads to a shot.
    pub(super) fn without_open_hits(&self) -> Self {
        let mut belief = Self { open: Lines::default(), ..self.clone() };
        belief.open_hits.len = 0;
        for &hit in self.open_hits() {
            belief.free.remove(hit);
        }
        belief
    }

    #[inline]
    pub fn open_hits(&self) -> &[Cell] {
        &self.open_hits.cells[..self.open_hits.len]
    }

    #[inline]
    pub fn afloat(&self) -> &Afloat {
        &self.afloat
    }

    /// Returns true if the cell is unshot and could hold a ship.
    #[inline]
    pub fn is_candidate(&self, cell: Cell) -> bool {
        self.candidates.contains(cell)
    }

    /// Returns true if this hit is credited to a sunk ship, but may really be another ship's.
    #[inline]
    pub fn is_doubtful(&self, hit: Cell) -> bool {
        self.free.contains(hit) && !self.open.contains(hit)
    }

    /// The length of the longest ship that could lie over `cell`.
    #[inline(always)]
    pub fn room(&self, cell: Cell, direction: Direction) -> usize {
        let (line, index) = self.free.through(cell, direction);
        let (before, after) = reach(line, index);
        if line >> index & 1 == 1 { before + 1 + after } else { 0 }
    }

    /// The candidates for the next shot: unshot cells that could hold a ship.
    #[inline]
    pub fn candidates(&self) -> &RowBits {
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
        self.open_hits.push_if(true, cell);
        if !self.touch {
            for corner in cell.corners() {
                self.miss(corner);
            }
        }
    }

    /// Calls [`hit`](Self::hit) or [`miss`](Self::miss), without a branch on which. That is faster
    /// where the answer is hard to predict.
    #[inline(always)]
    pub(super) fn hit_or_miss(&mut self, cell: Cell, is_hit: bool) {
        if !self.touch {
            return if is_hit { self.hit(cell) } else { self.miss(cell) };
        }
        self.candidates.remove(cell);
        self.free.remove_if(!is_hit, cell);
        self.open.insert_if(is_hit, cell);
        self.open_hits.push_if(is_hit, cell);
    }

    /// Records the guess that `shot` sank `ship`.
    #[inline(always)]
    pub(super) fn sink(&mut self, ship: Ship, shot: Shot) {
        self.mark_finished(ship);
        self.reopen_far_end(ship, shot);
    }

    /// Calls [`sink`](Self::sink) for each ship, but faster.
    #[inline(always)]
    pub(super) fn sink_all(&mut self, sunk: &[(Ship, Shot)]) {
        for &(ship, shot) in sunk {
            self.remove_ship(ship);
            self.reopen_far_end(ship, shot);
        }
        self.open_hits.keep_only(&self.open);
    }

    /// Records the guess that `ship`, which lies on open hits, is a whole ship.
    #[inline(always)]
    pub(super) fn mark_finished(&mut self, ship: Ship) {
        self.remove_ship(ship);
        if self.open_hits.len == ship.length() {
            self.open_hits.len = 0;
        } else {
            self.open_hits.keep_only(&self.open);
        }
    }

    /// Removes a sunk ship from everything but `open_hits`, which the caller must update.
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

    /// If no length was announced, marks the end of `ship` that is far from the shot as free again.
    /// The sunk ship may have been shorter, and then that hit belongs to another ship.
    #[inline(always)]
    fn reopen_far_end(&mut self, ship: Ship, shot: Shot) {
        if self.touch && shot.answer() == Answer::Sunk && ship.length() > 2 {
            self.free.insert(if shot.cell() == ship.start() { ship.end() } else { ship.start() });
        }
    }

    /// The first guess at the ship that `shot` sank. It lies on open hits, and has the announced
    /// length, or else the greatest length that fits.
    #[inline(always)]
    pub(super) fn longest_sunk_ship(&self, shot: Shot) -> Option<Ship> {
        let across = HitLine::new(&self.open, shot, Across);
        let down = HitLine::new(&self.open, shot, Down);
        let line = if across.hits() >= down.hits() { across } else { down };
        let announced = shot.answer().sunk_length();
        let length = self.afloat.lengths_within(announced.unwrap_or(line.hits())).next()?;
        if announced.is_some_and(|announced| announced != length) {
            return None;
        }
        line.placements(length).next()
    }

    /// Returns false if a quick test rules this belief out. Each open hit must fit in a ship that
    /// still has an unshot cell, and the longest ship afloat must fit somewhere.
    #[inline(always)]
    pub(super) fn is_plausible(&self) -> bool {
        let Some(longest) = self.afloat.lengths().next() else { return self.open_hits.len == 0 };
        let may_be_afloat = |hit, direction| {
            let ends = self.line_ends(hit, direction);
            let room = self.room(hit, direction);
            ends.iter().any(|end| self.is_candidate(end.cell))
                && self.afloat.lengths().any(|length| ends[0].hits < length && length <= room)
        };
        let holds_longest =
            |&line: &u32| (1..longest).fold(line, |starts, _| starts & starts >> 1) != 0;
        self.open_hits().iter().all(|&hit| may_be_afloat(hit, Across) || may_be_afloat(hit, Down))
            && self.free.rows.0.iter().chain(&self.free.columns.0).any(holds_longest)
    }
}

/// The bonus for a shot that extends a line of two hits or more. Such a score has this as its top
/// bit, then the number of placements, and then the cell in the lowest bits.
const EXTENDS_LINE: isize = 1 << 24;

impl Belief {
    /// Chooses a shot next to the open hits. It prefers to extend the latest line of two hits or
    /// more, and then the end that the most placements cover along with those hits.
    ///
    /// Returns `None` if no placement does.
    #[inline(always)]
    pub fn best_line_end(&self) -> Option<Cell> {
        let mut best = 0;
        for &hit in self.open_hits().iter().rev() {
            // Extending a line beats a shot beside a lone hit, so score the line's direction first.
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

    /// Scores both ends of the line of hits through `hit`. Returns the higher score, or 0 if
    /// neither end is worth a shot.
    #[inline(always)]
    fn best_score(&self, hit: Cell, direction: Direction) -> isize {
        let (free, index) = self.free.through(hit, direction);
        let (free_before, free_after) = reach(free, index);
        let (hits_before, hits_after) = reach(self.open.through(hit, direction).0, index);
        // Count the placements that cover both the end and the farthest hit: all those in the run,
        // minus those that stop short of either cell, plus those that were subtracted twice.
        let within = |run| self.runs.within(run);
        let all = within(free_before + 1 + free_after) + within(hits_before + hits_after);
        let over_first =
            all - within(free_before + hits_after) - within(hits_before + 1 + free_after);
        let over_last =
            all - within(free_before + 1 + hits_after) - within(hits_before + free_after);

        let rank = EXTENDS_LINE * isize::from(hits_before + hits_after > 0);
        let mut best = 0;
        let ends = [(-1 - hits_before as isize, over_first), (1 + hits_after as isize, over_last)];
        for (steps, spanning) in ends {
            let end = hit.step(direction, steps);
            let score = rank + SLOTS as isize * spanning + end.slot() as isize;
            // Scoring a useless end and then zeroing it is faster than a branch.
            let is_useful = self.is_candidate(end) & (spanning > 0);
            best = best.max(std::hint::select_unpredictable(is_useful, score, 0));
        }
        best
    }
}
