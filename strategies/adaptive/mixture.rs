//! Ways of hiding a fleet, and the odds under a mixture of them.

use crate::fleet::human_weight;
use crate::inference::{Estimate, Estimator, Spacing, estimator};
use crate::{Observation, Rules, Ship};

/// What each pair of ships that lie side by side adds to a clustered layout's weight.
const ATTRACTION: f32 = 6.0;
/// A habit less likely than this is left out of the odds.
const NEGLIGIBLE: f64 = 1e-4;

/// The placers that can be expected, with how likely each is at first.
pub const PLACERS: [(&str, f64); 5] =
    [("uniform", 0.66), ("edges", 0.09), ("spread", 0.1), ("clustered", 0.05), ("human", 0.1)];

pub type Weight = Box<dyn Fn(Ship) -> f32 + Send>;

/// A chance for every layout.
pub struct Habit {
    weight: Weight,
    company: Spacing,
    estimator: Box<dyn Estimator>,
    /// The weight of all layouts together. It is 0 if the rules leave the habit none.
    total: f64,
    estimate: Estimate,
}

impl Habit {
    pub fn new(rules: &Rules, company: Spacing, weight: Weight) -> Self {
        let estimator = estimator(rules, company);
        let mut habit = Self {
            weight: Box::new(|_| 1.0),
            company,
            estimator,
            total: 0.0,
            estimate: Estimate::new(rules),
        };
        habit.set_weight(rules, weight);
        habit
    }

    /// That of one of the [`PLACERS`].
    pub fn of(placer: &str, rules: &Rules) -> Self {
        let board = rules.clone();
        let company = match placer {
            "spread" => Spacing::Apart,
            "clustered" if rules.touch() => Spacing::Together(ATTRACTION),
            _ => Spacing::Indifferent,
        };
        let weight: Weight = match placer {
            "edges" => Box::new(move |ship| f32::from(board.is_on_rim(ship))),
            "human" => Box::new(move |ship| {
                ship.cells().map(|cell| human_weight(&board, cell)).product::<f64>() as f32
            }),
            _ => Box::new(|_| 1.0),
        };
        Self::new(rules, company, weight)
    }

    pub fn set_weight(&mut self, rules: &Rules, weight: Weight) {
        self.estimator.set_weights(&weight);
        self.weight = weight;
        self.estimator.estimate(&Observation::new(rules), &mut self.estimate);
        self.total = self.estimate.layouts;
    }

    /// The chance that it hides just this fleet.
    pub fn chance_of(&self, ships: &[Ship]) -> f64 {
        let mut weight = 1.0;
        for (index, &ship) in ships.iter().enumerate() {
            weight *= f64::from((self.weight)(ship));
            for &other in &ships[..index] {
                match self.company {
                    Spacing::Apart if ship.touches(other) => return 0.0,
                    Spacing::Together(factor) if ship.lies_against(other) => {
                        weight *= f64::from(factor)
                    }
                    _ => {}
                }
            }
        }
        if self.total > 0.0 { weight / self.total } else { 0.0 }
    }

    /// The chance that it gives these answers.
    fn explain(&mut self, seen: &Observation) -> f64 {
        let fits = self.total > 0.0 && self.estimator.estimate(seen, &mut self.estimate);
        if fits { self.estimate.layouts / self.total } else { 0.0 }
    }
}

/// Several habits, weighed by Bayes's rule.
pub struct Mixture {
    pub habits: Vec<Habit>,
    /// How likely each is before the first shot.
    pub priors: Vec<f64>,
    pub estimate: Estimate,
}

impl Mixture {
    /// Of these placers, each with its prior.
    pub fn new(rules: &Rules, placers: &[(&str, f64)]) -> Self {
        Self {
            habits: placers.iter().map(|(placer, _)| Habit::of(placer, rules)).collect(),
            priors: placers.iter().map(|&(_, prior)| prior).collect(),
            estimate: Estimate::new(rules),
        }
    }

    /// Works out `estimate`, and returns the chance of these answers. It is 0 if there is none.
    pub fn forecast(&mut self, seen: &Observation) -> f64 {
        let mut chances = Vec::with_capacity(self.habits.len());
        for (habit, &prior) in self.habits.iter_mut().zip(&self.priors) {
            chances.push(prior * habit.explain(seen));
        }
        let total: f64 = chances.iter().sum();
        self.estimate.clear();
        for (habit, chance) in self.habits.iter().zip(chances) {
            if chance > NEGLIGIBLE * total {
                self.estimate.add(&habit.estimate, (chance / total) as f32);
            }
        }
        total
    }
}
