//! The estimated odds of a position.

use crate::board::Rules;
use crate::inference::with_board_size;

/// The estimated odds of a position.
///
/// Its lists have an entry for each cell, in reading order. Zeros then fill them up to the lanes
/// that [`with_board_size`] gives the board where ships may touch.
#[derive(Clone)]
pub(crate) struct Estimate {
    /// Roughly how many layouts fit, or their total weight if placements have weights.
    pub layouts: f64,
    /// The chance that two unhit ships would clash, if each were placed independently.
    pub clash_chance: f32,
    /// The expected total of [`search_cost`] over the unhit ships.
    pub search_cost: f32,
    /// The chance that every ship has been hit.
    pub all_found: f32,
    /// The odds for each length of ship, longest first.
    pub kinds: Vec<KindOdds>,
    /// The chance that a shot at each cell sinks a ship that was hit before.
    pub sinking: Vec<f32>,
    /// The chance of a wounded ship on each cell, times the mean `search_cost` in that case.
    pub wounded_search_cost: Vec<f32>,
}

/// The odds for the ships of one length, as expected numbers of ships.
#[derive(Clone)]
pub(crate) struct KindOdds {
    pub length: usize,
    /// The ships with no hit.
    pub unhit: f32,
    /// The *wounded* ships: those that are hit but still afloat.
    pub wounded: f32,
    /// The unhit ships that start at each cell: across, and then down. All 0 if `unhit` is.
    pub starts: [Vec<f32>; 2],
    /// The wounded ships that cover each unshot cell. All 0 if `wounded` is.
    pub wounded_over: Vec<f32>,
}

/// How hard it is to find one unhit ship of this length. A ship of length 2 costs 1.
#[inline(always)]
pub(super) fn search_cost(length: usize) -> f32 {
    2.0 / length as f32
}

impl Estimate {
    pub fn new(rules: &Rules) -> Self {
        let touching = rules.clone().with_touch(true);
        let lanes = with_board_size!(&touching, _WORDS, N => N);
        let zeros = || vec![0.0; lanes];
        let kind = |(length, _)| KindOdds {
            length,
            unhit: 0.0,
            wounded: 0.0,
            starts: [zeros(), zeros()],
            wounded_over: zeros(),
        };
        Self {
            layouts: 0.0,
            clash_chance: 0.0,
            search_cost: 0.0,
            all_found: 0.0,
            kinds: rules.kinds().map(kind).collect(),
            sinking: zeros(),
            wounded_search_cost: zeros(),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.layouts = 0.0;
        self.clash_chance = 0.0;
        self.search_cost = 0.0;
        self.all_found = 0.0;
        self.sinking.fill(0.0);
        self.wounded_search_cost.fill(0.0);
        for kind in &mut self.kinds {
            if kind.unhit != 0.0 {
                kind.starts[0].fill(0.0);
                kind.starts[1].fill(0.0);
            }
            if kind.wounded != 0.0 {
                kind.wounded_over.fill(0.0);
            }
            kind.unhit = 0.0;
            kind.wounded = 0.0;
        }
    }

    /// Adds a wounded ship with this `chance`, whose unshot cells have these numbers. `search_cost`
    /// is that chance times the mean search cost if the ship is there.
    #[inline(always)]
    pub(super) fn add_wounded(
        &mut self,
        kind: usize,
        cells: impl Iterator<Item = usize>,
        chance: f32,
        search_cost: f32,
    ) {
        let odds = &mut self.kinds[kind];
        odds.wounded += chance;
        let mut cells_left = 0;
        let mut last = 0;
        for cell in cells {
            odds.wounded_over[cell] += chance;
            self.wounded_search_cost[cell] += search_cost;
            cells_left += 1;
            last = cell;
        }
        self.sinking[last] += chance * f32::from(cells_left == 1);
    }

    /// Adds the odds of `other`, multiplied by `share`, to build up a mixture.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, share: f32) {
        self.clash_chance += share * other.clash_chance;
        self.search_cost += share * other.search_cost;
        self.all_found += share * other.all_found;
        add_list(&mut self.sinking, &other.sinking, share);
        add_list(&mut self.wounded_search_cost, &other.wounded_search_cost, share);
        for (kind, more) in self.kinds.iter_mut().zip(&other.kinds) {
            if share * more.unhit > 0.0 {
                kind.unhit += share * more.unhit;
                add_list(&mut kind.starts[0], &more.starts[0], share);
                add_list(&mut kind.starts[1], &more.starts[1], share);
            }
            if share * more.wounded > 0.0 {
                kind.wounded += share * more.wounded;
                add_list(&mut kind.wounded_over, &more.wounded_over, share);
            }
        }
    }

    /// The chance of a hit on each cell of a board with these rules.
    pub fn chances(&self, rules: &Rules) -> Vec<f32> {
        let mut chances = vec![0.0; rules.area()];
        for kind in &self.kinds {
            for (chance, wounded) in chances.iter_mut().zip(&kind.wounded_over) {
                *chance += wounded;
            }
            for (starts, step) in kind.starts.iter().zip([1, rules.width()]) {
                for along in 0..kind.length {
                    for (chance, start) in chances.iter_mut().skip(along * step).zip(starts) {
                        *chance += start;
                    }
                }
            }
        }
        chances
    }
}

#[inline(always)]
fn add_list(totals: &mut [f32], more: &[f32], share: f32) {
    for (total, more) in totals.iter_mut().zip(more) {
        *total += share * more;
    }
}
