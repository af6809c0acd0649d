//! A whole game that is small enough to search, and the bounds that a search proves for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Endgame;
use super::search::{Goal, Search, Solution, Spend};
use super::views::Views;
use crate::board::{Cell, Layout, Observation, Rules, Symmetry};
use crate::inference::{OutOfWork, list_layouts};

/// What is proven about the shots that best play needs. It holds whenever the work ends.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    /// No strategy does better.
    pub lower: f64,
    /// Some strategy does this well.
    pub upper: Option<f64>,
    /// Cells at which such a strategy may begin.
    pub first_shots: BTreeSet<Cell>,
    /// The chance of each layout in a mixture that costs every strategy at least `lower`. It is
    /// empty if the uniform one does.
    pub hider: Vec<(Layout, f64)>,
    /// The chance of each strategy in the best mixture that a search for the minimax value found.
    /// It is to be played with the board turned at random.
    pub shooter: Vec<(Arc<Solution>, f64)>,
}

impl Bounds {
    /// Bounds this close count as equal. Only those of a minimax value can be so close and differ.
    pub const TOLERANCE: f64 = 1e-6;

    pub fn at_least(lower: f64) -> Self {
        Self {
            lower,
            upper: None,
            first_shots: BTreeSet::new(),
            hider: Vec::new(),
            shooter: Vec::new(),
        }
    }

    pub fn is_solved(&self) -> bool {
        self.upper.is_some_and(|upper| upper - self.lower <= Self::TOLERANCE)
    }

    /// Takes note of a strategy with this figure, which begins at one of these cells. It could as
    /// well begin at any of their images.
    pub fn offer(&mut self, rules: &Rules, upper: f64, cells: impl IntoIterator<Item = Cell>) {
        if self.upper.is_none_or(|best| upper < best) {
            self.upper = Some(upper);
            self.first_shots.clear();
        }
        if self.upper == Some(upper) {
            for cell in cells {
                self.first_shots.extend(Symmetry::all(rules).iter().map(|view| view.cell(cell)));
            }
        }
    }
}

pub(crate) struct SmallGame {
    pub(super) empty: Observation,
    pub(super) layouts: Vec<Layout>,
    pub(super) views: Views,
}

impl SmallGame {
    /// Returns `None` if the game is beyond [`Endgame::MAX_LAYOUTS`] or [`Endgame::MAX_CELLS`].
    pub fn new(rules: &Rules) -> Option<Self> {
        let empty = Observation::new(rules);
        let listed = list_layouts(&empty, Endgame::MAX_LAYOUTS).ok()?;
        let layouts: Vec<Layout> = listed.into_iter().map(Layout::new).collect();
        let endgame = Endgame::new(&empty, layouts.iter().map(|layout| (layout.ships(), 1)));
        let views = endgame.is_small().then(|| Views::new(&endgame, &layouts))?;
        Some(Self { empty, layouts, views })
    }

    /// Narrows the bounds on the least mean over all layouts, until they meet.
    pub fn solve_mean(&self, bounds: &mut Bounds, spend: &mut Spend) -> Result<(), OutOfWork> {
        self.solve(Goal::Mean, bounds, spend)
    }

    /// Narrows the bounds on the least worst case, until they meet.
    pub fn solve_worst(&self, bounds: &mut Bounds, spend: &mut Spend) -> Result<(), OutOfWork> {
        self.solve(Goal::Worst, bounds, spend)
    }

    fn solve(&self, goal: Goal, bounds: &mut Bounds, spend: &mut Spend) -> Result<(), OutOfWork> {
        let endgame = self.endgame(&vec![1; self.layouts.len()]);
        let mut search = self.search(&endgame, goal, spend);
        let weight = if goal == Goal::Mean { self.layouts.len() as u64 } else { 1 };
        let cost = self.raise_limit(&mut search, weight, &mut bounds.lower)?;
        let rules = self.empty.rules();
        let value = self.shots(cost, weight);
        bounds.offer(rules, value, search.solution().shot(&self.empty));
        for (index, target) in endgame.targets.iter().enumerate() {
            if !bounds.first_shots.contains(&target.cell) && search.may_begin_at(index, cost)? {
                bounds.offer(rules, value, [target.cell]);
            }
        }
        Ok(())
    }

    /// Finds the least cost by searching under a rising limit. Each limit that proves too low
    /// raises `lower`, so a search that is cut short has still proved something. A miss in every
    /// game costs `weight`.
    pub(super) fn raise_limit(
        &self,
        search: &mut Search,
        weight: u64,
        lower: &mut f64,
    ) -> Result<u64, OutOfWork> {
        let quarter_shot = weight.div_ceil(4);
        let mut cost = 0;
        loop {
            let limit = cost + quarter_shot;
            cost = search.least_cost_below(limit)?;
            *lower = lower.max(self.shots(cost, weight));
            if cost < limit {
                return Ok(cost);
            }
        }
    }

    /// The endgame with these weights. A weight of 0 becomes 1, because a strategy must sink every
    /// layout.
    pub(super) fn endgame(&self, weights: &[u64]) -> Endgame<'_> {
        let weighted = self.layouts.iter().zip(weights);
        Endgame::new(&self.empty, weighted.map(|(layout, &weight)| (layout.ships(), weight.max(1))))
    }

    pub(super) fn search<'a>(
        &'a self,
        endgame: &'a Endgame,
        goal: Goal,
        spend: &'a mut Spend,
    ) -> Search<'a> {
        Search::new(endgame, goal, Some(&self.views), spend)
    }

    /// A cost in shots a game. It is rounded just once, so equal figures compare equal.
    pub(super) fn shots(&self, cost: u64, weight: u64) -> f64 {
        (cost + weight * self.empty.rules().ship_cells() as u64) as f64 / weight as f64
    }
}
