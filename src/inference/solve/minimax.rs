//! The value of a small game when the hider may mix fleets and the shooter may mix strategies.
//!
//! A linear program finds the hider's best mixture against the strategies so far, and the search
//! adds the best response to it. This is column generation. Each mixture proves a lower bound, and
//! the program's dual, which mixes the strategies, proves an upper one.
//!
//! An exact response is slow. So quick ones, which keep to shots that were best before, are added
//! first for as long as they help.
//!
//! Neither side loses by turning the board at random. So the program has a variable only for each
//! *orbit*: a layout with its turns and mirror images.

use std::sync::Arc;

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::search::{Goal, Shortlist, Solution, Spend};
use super::small_game::{Bounds, SmallGame};
use super::views;
use crate::board::{Board, Layout};
use crate::inference::OutOfWork;

/// Chances become whole numbers with about this sum, so that no rounding can make a bound false.
const WEIGHT: f64 = 1e12;
/// A smaller chance, or a smaller gain in shots, is taken for noise from the linear program.
const NOISE: f64 = 1e-8;
/// Every orbit's size divides this.
const VIEWS: u64 = views::VIEWS as u64;
/// The program's own mixtures swing from one extreme to another. So responses are to a mixture that
/// is this much like the best so far, which needs far fewer of them.
const SMOOTHING: f64 = 0.8;

/// A strategy, as the linear program sees it.
struct Column {
    /// For each orbit, the mean misses on its layouts, times [`VIEWS`].
    misses: Vec<u64>,
    strategy: Arc<Solution>,
}

/// A solution of the linear program.
struct Equilibrium {
    /// The chance of each orbit.
    hider: Vec<f64>,
    /// The chance of each column.
    shooter: Vec<f64>,
}

struct Minimax<'a> {
    game: &'a SmallGame,
    /// The indices of each orbit's layouts.
    orbits: Vec<Vec<usize>>,
    columns: Vec<Column>,
    shortlist: Shortlist,
}

impl SmallGame {
    /// Narrows the bounds on the minimax value, until they meet or the arithmetic can do no more.
    pub fn solve_minimax(&self, bounds: &mut Bounds, spend: &mut Spend) -> Result<(), OutOfWork> {
        let mut minimax = Minimax::new(self);
        let share = |orbit: &Vec<usize>| orbit.len() as f64 / self.layouts.len() as f64;
        let mut best: Vec<f64> = minimax.orbits.iter().map(share).collect();
        minimax.respond_to_uniform(bounds, spend)?;
        if bounds.is_solved() {
            return Ok(());
        }
        while let Some(equilibrium) = minimax.equilibrium() {
            minimax.offer(&equilibrium.shooter, bounds);
            // Smoothing leaves a trace of every layout in the mixture, so end without it.
            let is_ending = bounds.is_solved();
            let smoothing = if is_ending { 0.0 } else { SMOOTHING };
            let between = |(best, new): (&f64, &f64)| smoothing * best + (1.0 - smoothing) * new;
            let mixture: Vec<f64> = best.iter().zip(&equilibrium.hider).map(between).collect();
            let weights = minimax.weights(&mixture);
            if minimax.respond_quickly(&weights, spend)? {
                continue;
            }
            let columns = minimax.columns.len();
            let lower = minimax.respond(&weights, spend)?;
            // The last mixture is the plainest, so it is kept even if its bound is a shade lower.
            let is_last = is_ending && bounds.upper.is_some_and(|upper| upper - lower <= NOISE);
            let is_better = lower > bounds.lower;
            if is_better || is_last {
                bounds.lower = lower;
                bounds.hider = self.mixture(&weights);
                best = mixture;
            }
            // With no better bound and no new column, the next turn would repeat this one.
            let is_stuck = !is_better && minimax.columns.len() == columns;
            if is_last || is_stuck {
                break;
            }
        }
        Ok(())
    }

    /// Each layout that has a weight, with its chance.
    fn mixture(&self, weights: &[u64]) -> Vec<(Layout, f64)> {
        let total: u64 = weights.iter().sum();
        let weighted = self.layouts.iter().zip(weights).filter(|&(_, &weight)| weight > 0);
        weighted.map(|(layout, &weight)| (layout.clone(), weight as f64 / total as f64)).collect()
    }
}

impl<'a> Minimax<'a> {
    fn new(game: &'a SmallGame) -> Self {
        let mut orbits = Vec::new();
        for layout in 0..game.layouts.len() {
            let views = game.views.all().iter();
            let mut orbit: Vec<usize> = views.map(|view| view.layouts[layout].into()).collect();
            orbit.sort_unstable();
            orbit.dedup();
            if orbit[0] == layout {
                orbits.push(orbit);
            }
        }
        Self { game, orbits, columns: Vec::new(), shortlist: Shortlist::default() }
    }

    /// The weight of each layout in this mixture of orbits.
    fn weights(&self, mixture: &[f64]) -> Vec<u64> {
        let mut weights = vec![0; self.game.layouts.len()];
        for (orbit, &chance) in self.orbits.iter().zip(mixture) {
            for &layout in orbit.iter().filter(|_| chance > NOISE) {
                weights[layout] = (WEIGHT * chance / orbit.len() as f64).round() as u64;
            }
        }
        weights
    }

    /// Adds the best response to uniform fleets. That proves a bound even if it is cut short.
    fn respond_to_uniform(
        &mut self,
        bounds: &mut Bounds,
        spend: &mut Spend,
    ) -> Result<(), OutOfWork> {
        let game = self.game;
        let weights = vec![1; game.layouts.len()];
        bounds.hider = game.mixture(&weights);
        let endgame = game.endgame(&weights);
        let mut search = game.search(&endgame, Goal::Mean, spend);
        game.raise_limit(&mut search, weights.len() as u64, &mut bounds.lower)?;
        self.add(search.solution());
        search.add_to(&mut self.shortlist);
        Ok(())
    }

    /// Adds the best response to these weights, and returns the lower bound that it proves.
    fn respond(&mut self, weights: &[u64], spend: &mut Spend) -> Result<f64, OutOfWork> {
        let game = self.game;
        let endgame = game.endgame(weights);
        let mut search = game.search(&endgame, Goal::Mean, spend);
        let cost = search.least_cost_below(self.least_cost_so_far(weights) + 1)?;
        self.add(search.solution());
        search.add_to(&mut self.shortlist);

        // The search gave the weight 1 to layouts with none. Take off the most that they can cost.
        let rules = game.empty.rules();
        let left_out = weights.iter().filter(|&&weight| weight == 0).count();
        let excess = left_out * (rules.area() - rules.ship_cells());
        Ok(game.shots(cost.saturating_sub(excess as u64), weights.iter().sum()))
    }

    /// Looks within the shortlist for a better response than any column. Returns true if it adds one.
    fn respond_quickly(&mut self, weights: &[u64], spend: &mut Spend) -> Result<bool, OutOfWork> {
        let game = self.game;
        let endgame = game.endgame(weights);
        let mut search = game.search(&endgame, Goal::Mean, spend).within(&self.shortlist);
        let limit = self.least_cost_so_far(weights).saturating_sub((NOISE * WEIGHT) as u64);
        if search.least_cost_below(limit)? >= limit {
            return Ok(false);
        }
        self.add(search.solution());
        Ok(true)
    }

    /// The cost of the best column, as a search with these weights counts it.
    fn least_cost_so_far(&self, weights: &[u64]) -> u64 {
        let mut least = u64::MAX;
        for column in &self.columns {
            let mut cost = 0;
            for (orbit, misses) in self.orbits.iter().zip(&column.misses) {
                cost += weights[orbit[0]].max(1) * (misses * orbit.len() as u64 / VIEWS);
            }
            least = least.min(cost);
        }
        least
    }

    /// Plays a strategy against every layout, through the referee, and adds its column if that is new.
    fn add(&mut self, strategy: Solution) {
        let mut board = Board::new(self.game.empty.rules());
        let mut misses = vec![0; self.orbits.len()];
        for (orbit, misses) in self.orbits.iter().zip(&mut misses) {
            for &layout in orbit {
                board.reset(self.game.layouts[layout].ships());
                while !board.all_sunk() {
                    let cell =
                        strategy.shot(board.observation()).expect("it plans for every layout");
                    if !board.shoot(cell).expect("its shots are legal").is_hit() {
                        *misses += VIEWS / orbit.len() as u64;
                    }
                }
            }
        }
        let first_shot = |strategy: &Solution| strategy.shot(&self.game.empty);
        let is_same = |old: &Column| {
            old.misses == misses && first_shot(&old.strategy) == first_shot(&strategy)
        };
        if !self.columns.iter().any(is_same) {
            self.columns.push(Column { misses, strategy: Arc::new(strategy) });
        }
    }

    /// Solves the game in which the shooter has only the columns so far.
    fn equilibrium(&self) -> Option<Equilibrium> {
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let value = problem.add_var(1.0, (0.0, f64::INFINITY));
        let chances: Vec<_> =
            self.orbits.iter().map(|_| problem.add_var(0.0, (0.0, f64::INFINITY))).collect();
        for column in &self.columns {
            let misses = column.misses.iter().map(|&misses| misses as f64);
            let terms = chances.iter().copied().zip(misses).chain([(value, -1.0)]);
            problem.add_constraint(terms, ComparisonOp::Ge, 0.0);
        }
        problem.add_constraint(chances.iter().map(|&chance| (chance, 1.0)), ComparisonOp::Eq, 1.0);
        let solution = problem.solve().ok()?.into_solution().ok()?;
        Some(Equilibrium {
            hider: chances.iter().map(|&chance| solution.var_value(chance).max(0.0)).collect(),
            shooter: solution.duals()?[..self.columns.len()]
                .iter()
                .map(|dual| dual.abs())
                .collect(),
        })
    }

    /// Offers this mixture of columns as an upper bound: its shots on its worst orbit.
    fn offer(&self, mixture: &[f64], bounds: &mut Bounds) {
        let mut costs = vec![0; self.orbits.len()];
        let mut total = 0;
        let mut shooter = Vec::new();
        for (column, chance) in self.columns.iter().zip(mixture).filter(|it| *it.1 > NOISE) {
            let weight = (WEIGHT * chance).round() as u64;
            total += weight * VIEWS;
            for (cost, misses) in costs.iter_mut().zip(&column.misses) {
                *cost += weight * misses;
            }
            shooter.push((Arc::clone(&column.strategy), *chance));
        }
        let upper = self.game.shots(costs.into_iter().max().unwrap_or(0), total);
        let first_shots =
            shooter.iter().filter_map(|(strategy, _)| strategy.shot(&self.game.empty));
        bounds.offer(self.game.empty.rules(), upper, first_shots);
        if bounds.upper == Some(upper) {
            bounds.shooter = shooter;
        }
    }
}
