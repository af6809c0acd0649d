//! The odds of a position when the fleet may come from any of several priors.

use super::weighing::Weighing;
use crate::fleet::Prior;
use crate::inference::{Crowding, Estimate, Estimator, Spacing, Weights};
use crate::{Observation, Placer, Rules, Ship, cpu};

/// A component whose posterior share is below this is left out of the odds.
const NEGLIGIBLE: f64 = 1e-4;

/// The placers that `adaptive` considers when it is not told which to expect, with their shares.
pub const DEFAULT_SHARES: [(Placer, f64); 5] = [
    (Placer::Uniform, 0.66),
    (Placer::Edges, 0.09),
    (Placer::Spread, 0.1),
    (Placer::Clustered, 0.05),
    (Placer::Human, 0.1),
];

/// Several priors, whose odds are combined by Bayes' rule.
pub struct Mixture {
    pub components: Vec<Component>,
    /// The chance that the fleet comes from each component, before the first shot.
    pub shares: Vec<f64>,
    /// For the position last given to [`forecast`](Self::forecast), the chance that the fleet comes
    /// from each component and gives those answers.
    chances: Vec<f64>,
    estimate: Estimate,
}

impl Mixture {
    /// Mixes the priors of these placers, each with its share.
    pub fn new(rules: &Rules, shares: &[(Placer, f64)]) -> Self {
        let component = |&(placer, _): &(Placer, f64)| Component::new(rules, placer.prior(rules));
        Self {
            components: shares.iter().map(component).collect(),
            shares: shares.iter().map(|&(_, share)| share).collect(),
            chances: Vec::new(),
            estimate: Estimate::new(rules),
        }
    }

    /// Trades speed for closer odds.
    pub fn refine(&mut self, rules: &Rules) {
        for component in &mut self.components {
            component.estimator.refine();
            component.load_weights(rules);
        }
    }

    /// The odds of a position, or `None` if no component could estimate it.
    pub fn forecast(&mut self, seen: &Observation) -> Option<&Estimate> {
        self.chances.clear();
        for (component, &share) in self.components.iter_mut().zip(&self.shares) {
            self.chances.push(share * component.forecast(seen));
        }
        let total = self.chance_of_answers();
        if total <= 0.0 {
            return None;
        }
        if let [only] = self.components.as_slice() {
            return Some(&only.estimate);
        }
        let estimate = &mut self.estimate;
        cpu::fastest(
            #[inline(always)]
            || {
                estimate.clear();
                for (component, &chance) in self.components.iter().zip(&self.chances) {
                    if chance > NEGLIGIBLE * total {
                        estimate.add(&component.estimate, (chance / total) as f32);
                    }
                }
            },
        );
        Some(estimate)
    }

    /// The chance of the answers in the position last given to [`forecast`](Self::forecast).
    pub fn chance_of_answers(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// About how many layouts fit that position, if the first component is uniform.
    pub fn layouts(&self) -> f64 {
        self.components[0].estimate.layouts
    }
}

/// One prior of a mixture, with the estimator that works out its odds.
pub struct Component {
    prior: Prior,
    /// There is one if the prior's weights depend on the other ships.
    weighing: Option<Weighing>,
    estimator: Box<dyn Estimator>,
    /// The total weight of all layouts. It is 0 if the prior allows no layout under these rules.
    total: f64,
    estimate: Estimate,
}

impl Component {
    pub fn new(rules: &Rules, prior: Prior) -> Self {
        let estimator = Crowding::of(rules).estimator(rules, prior.spacing);
        let weighing = prior.table.clone().map(|table| Weighing::new(rules, table));
        let mut component =
            Self { prior, weighing, estimator, total: 0.0, estimate: Estimate::new(rules) };
        component.load_weights(rules);
        component
    }

    /// Replaces the weights of the prior's placements.
    pub fn set_weight(&mut self, rules: &Rules, weight: impl Fn(Ship) -> f64 + Send + 'static) {
        self.prior.weight = Box::new(weight);
        self.load_weights(rules);
    }

    fn load_weights(&mut self, rules: &Rules) {
        self.estimator.set_weights(&Weights::new(rules, |ship| (self.prior.weight)(ship) as f32));
        self.estimator.estimate(&Observation::new(rules), &mut self.estimate);
        self.total = self.estimate.layouts;
    }

    /// The chance of exactly this fleet under the prior.
    pub fn chance_of(&self, ships: &[Ship]) -> f64 {
        let mut weight = 1.0;
        for (index, &ship) in ships.iter().enumerate() {
            // Round each weight as it was rounded for `total`.
            weight *= f64::from((self.prior.weight)(ship) as f32);
            for &other in &ships[..index] {
                match self.prior.spacing {
                    Spacing::Apart if ship.touches(other) => return 0.0,
                    Spacing::Together(factor) if ship.shares_side_with(other) => {
                        weight *= f64::from(factor)
                    }
                    _ => {}
                }
            }
        }
        if self.total > 0.0 { weight / self.total } else { 0.0 }
    }

    /// Like [`Mixture::forecast`], for this prior alone.
    fn forecast(&mut self, seen: &Observation) -> f64 {
        if let Some(weighing) = &mut self.weighing {
            self.estimator.set_weights(weighing.weights(seen));
        }
        let fits = self.total > 0.0 && self.estimator.estimate(seen, &mut self.estimate);
        if fits { self.estimate.layouts / self.total } else { 0.0 }
    }
}
