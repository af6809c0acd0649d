//! Figures about the search for the unhit ships of one length, worked out for all cells at once.

use crate::inference::{Bits, KindOdds, Padded, Plane, update};

/// Keeps a division by an empty cell's chance finite.
const TINY: f32 = 1e-12;
/// The rounds in which cells compete for the placements over them.
const CLAIMING_ROUNDS: usize = 3;

#[derive(Clone)]
pub struct Hunt<const WORDS: usize, const N: usize> {
    pub length: usize,
    /// The distance between neighbouring cells' numbers, across and down.
    steps: [isize; 2],
    /// The expected number of these ships.
    pub unhit: f32,
    /// The expected number that start at each cell, across and down.
    pub starts: [Padded<f32, N>; 2],
    /// The expected number over each cell.
    pub over: Padded<f32, N>,
    /// The greatest value in `over`.
    pub most_over: f32,
    /// The number of equally likely placements that would be as hard to search.
    pub room: f32,
    /// About how many shots would be saved if one of these ships were found now.
    pub shots_saved: f32,
    /// The cells that are worth searching for these ships.
    pub live: Bits<WORDS>,
    /// It is worth more to try a placement at a cell if its other cells are poor shots. `scarcity`
    /// judges those cells by their chance for this kind, and `neglect` by their chance of any hit.
    pub scarcity: Plane<N>,
    pub neglect: Plane<N>,
    /// The part of `over` that each cell claims, after the first round and after the last. See
    /// [`share_out`](Self::share_out).
    pub claims: [Plane<N>; 2],
}

impl<const WORDS: usize, const N: usize> Hunt<WORDS, N> {
    pub fn new(length: usize, board_width: usize) -> Self {
        Self {
            length,
            steps: [1, board_width as isize],
            unhit: 0.0,
            starts: [Padded::zeros(); 2],
            over: Padded::zeros(),
            most_over: 0.0,
            room: 0.0,
            shots_saved: 0.0,
            live: Bits::EMPTY,
            scarcity: Plane::ZERO,
            neglect: Plane::ZERO,
            claims: [Plane::ZERO; 2],
        }
    }

    /// About the chance that at least one such ship is still unhit.
    #[inline(always)]
    pub fn presence(&self) -> f32 {
        self.unhit.min(1.0)
    }

    /// About how many shots it would take to try every placement of these ships.
    #[inline(always)]
    pub fn search_length(&self) -> f32 {
        if self.length == 1 { 0.5 + self.room } else { 0.5 + 0.6 * self.room / self.length as f32 }
    }

    /// Reads this kind's odds, and works out `over`, `most_over` and `room`.
    #[inline(always)]
    pub fn read_odds(&mut self, odds: &KindOdds) {
        self.unhit = odds.unhit;
        let mut over = Plane::ZERO;
        for (axis, starts) in self.starts.iter_mut().enumerate() {
            starts.lanes_mut().copy_from_slice(&odds.starts[axis]);
            starts.add_window(&mut over, 0, -self.steps[axis], self.length);
        }
        *self.over.lanes_mut() = over.0;
        self.most_over = over.greatest();
        let [across, down] = self.starts.each_ref().map(Padded::lanes);
        let squares = Plane::<N>::sum_of(|at| across[at] * across[at] + down[at] * down[at]);
        self.room = self.unhit * self.unhit / squares.max(TINY);
    }

    /// Works out `scarcity` and `neglect`, given each cell's chance of a hit and the best of those.
    #[inline(always)]
    pub fn judge_alternatives(&mut self, chance: &Padded<f32, N>, best_chance: f32) {
        self.scarcity = Plane::ZERO;
        self.neglect = Plane::ZERO;
        let scale = 1.0 / best_chance;
        for (starts, step) in self.starts.iter().zip(self.steps) {
            for back in 0..self.length as isize {
                let expected = starts.shifted(-back * step);
                let mut terms = self.greatest_elsewhere(&self.over, back, step);
                update(&mut terms, expected, |most, expected| expected / greater(most, expected));
                update(&mut self.scarcity, &terms, |sum, term| sum + term);
                let mut terms = self.greatest_elsewhere(chance, back, step);
                update(&mut terms, expected, |best, expected| expected * (1.0 - best * scale));
                update(&mut self.neglect, &terms, |sum, term| sum + term);
            }
        }
    }

    /// For each cell, the greatest of `values` at the other cells of the placement that starts
    /// `back` steps before it.
    #[inline(always)]
    fn greatest_elsewhere(&self, values: &Padded<f32, N>, back: isize, step: isize) -> [f32; N] {
        let mut greatest = [TINY; N];
        for other in 1..self.length as isize {
            let along = other - isize::from(other <= back);
            update(&mut greatest, values.shifted((along - back) * step), greater);
        }
        greatest
    }

    /// Works out `claims`. Each placement shares its chance among its cells, in proportion to the
    /// squares of their claims so far. Repeating this picks out the cells that a good search uses.
    #[inline(always)]
    pub fn share_out(&mut self, [strengths, scratch]: &mut [Padded<f32, N>; 2]) {
        let scale = 1.0 / self.most_over;
        let mut claims = *self.over.lanes();
        for round in 0..CLAIMING_ROUNDS {
            update(strengths.lanes_mut(), &claims, |_, claim| {
                (claim * scale) * (claim * scale) + 1e-4
            });
            claims = [0.0; N];
            for axis in 0..2 {
                self.add_over_placements(axis, strengths, scratch, &mut claims, |ships, total| {
                    ships / (total + TINY)
                });
            }
            update(&mut claims, strengths.lanes(), |share, strength| share * strength);
            self.claims[round.min(1)].0 = claims;
        }
    }

    /// Gives each placement in one direction a value, and adds it to the `sums` at its cells. The
    /// `value` comes from the expected ships there, and the total of `cells` under it.
    #[inline(always)]
    pub fn add_over_placements(
        &self,
        axis: usize,
        cells: &Padded<f32, N>,
        scratch: &mut Padded<f32, N>,
        sums: &mut [f32; N],
        value: impl Fn(f32, f32) -> f32,
    ) {
        let mut values = [0.0; N];
        cells.add_window(&mut values, 0, self.steps[axis], self.length);
        update(&mut values, self.starts[axis].lanes(), |total, ships| value(ships, total));
        *scratch.lanes_mut() = values;
        let mut more = *sums;
        scratch.add_window(&mut more, 0, -self.steps[axis], self.length);
        *sums = more;
    }
}

/// Faster than `f32::max`, which must allow for NaN.
#[inline(always)]
pub fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

/// Faster than `f32::min`, which must allow for NaN.
#[inline(always)]
pub fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Rng, Rules};

    const N: usize = 64;

    /// A placement's cells, and the expected number of ships there.
    type Expected = (Vec<usize>, f32);

    /// For each cell, the sum of `term` over the placements that cover it.
    fn plain_sums(placements: &[Expected], term: impl Fn(usize, &[usize], f32) -> f32) -> [f32; N] {
        let mut sums = [0.0; N];
        for (cells, ships) in placements {
            for &cell in cells {
                sums[cell] += term(cell, cells, *ships);
            }
        }
        sums
    }

    fn assert_close(fast: &[f32; N], plain: &[f32; N]) {
        for (fast, plain) in fast.iter().zip(plain) {
            assert!((fast - plain).abs() < 1e-4, "{fast} against {plain}");
        }
    }

    #[test]
    fn its_figures_match_going_through_the_placements() {
        let mut rng = Rng::new(1);
        for (width, height, length) in [(8, 8, 2), (9, 5, 3), (3, 12, 5)] {
            let rules = Rules::new(width, height, &[length]).unwrap();
            let mut odds = crate::inference::Estimate::new(&rules).kinds.remove(0);
            odds.starts = [vec![0.0; N], vec![0.0; N]];
            let mut placements = Vec::new();
            for ship in rules.placements(length) {
                let ships = rng.below(4) as f32 / 100.0;
                odds.starts[ship.direction() as usize][rules.index(ship.start())] = ships;
                odds.unhit += ships;
                placements.push((ship.cells().map(|cell| rules.index(cell)).collect(), ships));
            }
            let mut chance = Padded::zeros();
            *chance.lanes_mut() = std::array::from_fn(|_| rng.below(50) as f32 / 100.0);
            let mut hunt = Hunt::<1, N>::new(length, width);
            hunt.read_odds(&odds);
            hunt.judge_alternatives(&chance, 0.5);
            hunt.share_out(&mut [Padded::zeros(); 2]);

            let over = plain_sums(&placements, |_, _, ships| ships);
            assert_close(hunt.over.lanes(), &over);
            let elsewhere = |values: &[f32; N], cell, cells: &[usize]| {
                let others = cells.iter().filter(|&&other| other != cell);
                others.map(|&other| values[other]).fold(TINY, f32::max)
            };
            let scarcity = |cell, cells: &[_], ships| ships / elsewhere(&over, cell, cells);
            assert_close(&hunt.scarcity, &plain_sums(&placements, scarcity));
            let neglect = |cell, cells: &[_], ships| {
                ships * (1.0 - elsewhere(chance.lanes(), cell, cells) / 0.5)
            };
            assert_close(&hunt.neglect, &plain_sums(&placements, neglect));
            let mut claims = over;
            for _ in 0..CLAIMING_ROUNDS {
                let strength = |cell: usize| (claims[cell] / hunt.most_over).powi(2) + 1e-4;
                claims = plain_sums(&placements, |cell, cells, ships| {
                    ships * strength(cell) / cells.iter().map(|&it| strength(it)).sum::<f32>()
                });
            }
            assert_close(&hunt.claims[1], &claims);
        }
    }
}
