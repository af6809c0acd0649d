//! Judges a shot by playing the game out over every layout that still fits.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::planner::Planner;
use crate::board::Grid;
use crate::{Answer, Cell, Observation, Ship, Shot};

/// With this few layouts the likeliest cell is as good as the policy's, and far cheaper.
const OBVIOUS: usize = 4;

/// A position without the order of its misses, which tells nothing.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    sorted_misses: Vec<Cell>,
    hits: Vec<Shot>,
}

impl Key {
    fn new(seen: &Observation) -> Self {
        let mut sorted_misses = Vec::new();
        let mut hits = Vec::new();
        for &shot in seen.shots() {
            if shot.is_hit() {
                hits.push(shot);
            } else {
                sorted_misses.push(shot.cell());
            }
        }
        sorted_misses.sort_unstable();
        Self { sorted_misses, hits }
    }
}

/// The misses to come from positions that were played out. It changes no result.
#[derive(Default)]
pub struct Memo(FxHashMap<Key, usize>);

enum Move {
    /// The misses to come.
    Known(usize),
    /// With the key under which to remember what it comes to.
    Shoot(Cell, Option<Key>),
}

pub struct Playout<'a> {
    pub seen: Observation,
    /// Chooses the later shots.
    pub planner: &'a mut Planner,
    pub memo: &'a mut Memo,
}

impl Playout<'_> {
    /// The misses that firing at `cell` and playing on comes to, summed over `layouts`.
    pub fn misses_after(&mut self, cell: Cell, layouts: &[&[Ship]]) -> usize {
        let mut groups: Vec<(Answer, Vec<&[Ship]>)> = Vec::new();
        for &layout in layouts {
            let answer = self.answer(cell, layout);
            match groups.iter_mut().find(|(told, _)| *told == answer) {
                Some((_, group)) => group.push(layout),
                None => groups.push((answer, vec![layout])),
            }
        }
        let mut misses = 0;
        for (answer, group) in groups {
            if !answer.is_hit() {
                misses += group.len();
            }
            self.seen.push(Shot::new(cell, answer));
            misses += self.misses_from(&group);
            self.seen.pop();
        }
        misses
    }

    fn misses_from(&mut self, layouts: &[&[Ship]]) -> usize {
        if layouts.len() == 1 {
            return 0;
        }
        let (cell, key) = match self.next_move(layouts) {
            Move::Known(misses) => return misses,
            Move::Shoot(cell, key) => (cell, key),
        };
        let misses = self.misses_after(cell, layouts);
        if let Some(key) = key {
            self.memo.0.insert(key, misses);
        }
        misses
    }

    /// Never inlined: the recursion goes as deep as the board has cells, so its frames must be small.
    #[inline(never)]
    fn next_move(&mut self, layouts: &[&[Ship]]) -> Move {
        let (cover, likeliest) = cover(&self.seen, layouts);
        let Some(likeliest) = likeliest else { return Move::Known(0) };
        let is_obvious = layouts.len() <= OBVIOUS || cover[likeliest] as usize == layouts.len();
        if is_obvious {
            return Move::Shoot(likeliest, None);
        }
        let key = Key::new(&self.seen);
        if let Some(&misses) = self.memo.0.get(&key) {
            return Move::Known(misses);
        }
        let ranking =
            self.planner.rank(&self.seen).map(|ranking| ranking.cells).unwrap_or_default();
        let cell = ranking.into_iter().find(|&cell| cover[cell] > 0).unwrap_or(likeliest);
        Move::Shoot(cell, Some(key))
    }

    fn answer(&self, cell: Cell, layout: &[Ship]) -> Answer {
        let Some(&ship) = layout.iter().find(|ship| ship.overlaps(Ship::single(cell))) else {
            return Answer::Miss;
        };
        let is_last_cell = ship.cells().all(|other| other == cell || !self.seen.is_unshot(other));
        self.seen.rules().announce().answer(ship, is_last_cell)
    }
}

/// How many layouts cover each cell, and the first of the unshot cells that most do.
pub fn cover(seen: &Observation, layouts: &[&[Ship]]) -> (Grid<u32>, Option<Cell>) {
    let mut cover = Grid::filled(0);
    let mut best = None;
    for ship in layouts.iter().copied().flatten() {
        for cell in ship.cells() {
            if seen.is_unshot(cell) {
                cover[cell] += 1;
                best = best.max(Some((cover[cell], Reverse(cell))));
            }
        }
    }
    (cover, best.map(|(_, Reverse(cell))| cell))
}
