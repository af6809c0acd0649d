//! Moves a table of weights toward the fleets that cost a shooter most.
//!
//! A fleet's weight is the product of some terms of the table. The fit seeks the point at which its
//! logarithm is in proportion to the fleet's cost. That is the hider's best reply to the shooter, if
//! the hider also values breadth (a quantal response). The shooter aims by the same weights, so a
//! term that rises makes its fleets cheaper, and the fit settles.

use crate::fleet::surroundings::Table;

/// Every term counts this many more games in a step than it had, so that a rare one moves slowly.
const SMOOTHING: f32 = 50.0;
/// The last step is this share of the first.
const LAST_PACE: f32 = 0.2;

pub struct Fit {
    /// The logarithm of each term.
    logs: Vec<f32>,
    /// The least and the greatest that each may become.
    pub limits: Vec<[f32; 2]>,
    /// The mean of `logs` over the latest steps, which cancels their noise.
    averages: Vec<f32>,
    /// By how much a fleet's logarithm should rise for each shot that it costs.
    sharpness: f32,
    steps: u32,
    /// For each term, the games since the last step that had it.
    by_term: Vec<Residuals>,
    all: Residuals,
}

/// What some games cost beyond what their fleets' weights account for.
#[derive(Clone, Copy, Default)]
struct Residuals {
    games: f32,
    sum: f32,
}

impl Residuals {
    fn add(&mut self, residual: f32) {
        self.games += 1.0;
        self.sum += residual;
    }
}

impl Fit {
    pub fn new(logs: Vec<f32>, sharpness: f32) -> Self {
        let by_term = vec![Residuals::default(); logs.len()];
        Self {
            limits: vec![[f32::MIN, f32::MAX]; logs.len()],
            averages: logs.clone(),
            logs,
            sharpness,
            steps: 0,
            by_term,
            all: Residuals::default(),
        }
    }

    /// Notes that a fleet with these terms cost this many shots.
    pub fn add(&mut self, terms: &[usize], shots: f32) {
        let log: f32 = terms.iter().map(|&term| self.logs[term]).sum();
        let residual = shots - log / self.sharpness;
        self.all.add(residual);
        for &term in terms {
            self.by_term[term].add(residual);
        }
    }

    /// The games added since the last step.
    pub fn games(&self) -> u64 {
        self.all.games as u64
    }

    /// Learns from those games. `progress` is the share of the training that is done.
    pub fn step(&mut self, rate: f32, progress: f32) {
        let rate = rate * (1.0 - (1.0 - LAST_PACE) * progress);
        let usual = self.all.sum / self.all.games;
        let share = 4.0 / (self.steps + 4) as f32;
        for (term, Residuals { games, sum }) in self.by_term.iter().enumerate() {
            self.logs[term] += rate * (sum - usual * games) / (games + SMOOTHING);
            let [least, greatest] = self.limits[term];
            self.logs[term] = self.logs[term].clamp(least, greatest);
            self.averages[term] += share * (self.logs[term] - self.averages[term]);
        }
        self.by_term.fill(Residuals::default());
        self.all = Residuals::default();
        self.steps += 1;
    }

    pub fn table(&self) -> Table {
        self.logs.iter().map(|&log| libm::expf(log)).collect()
    }

    /// The averaged table, as a file of weights holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.averages.iter().flat_map(|&log| libm::expf(log).to_le_bytes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_where_weight_matches_cost() {
        // The first fleet costs 3 shots more, less 1 for each factor of e by which it is favoured.
        let mut fit = Fit::new(vec![0.0; 2], 2.0);
        for step in 0..300 {
            let table = fit.table();
            for _ in 0..100 {
                fit.add(&[0], 43.0 - (table[0] / table[1]).ln());
                fit.add(&[1], 40.0);
            }
            fit.step(0.2, step as f32 / 300.0);
        }
        let table = fit.table();
        assert!(((table[0] / table[1]).ln() - 2.0).abs() < 0.01, "{table:?}");
    }
}
