//! Plays `lookahead`'s policy at random, on odds that lean toward wherever a hider would go.

use super::hazards::Hazards;
use crate::fleet::surroundings::Table;
use crate::inference::{Crowding, Estimate, Estimator, Spacing, Weights};
use crate::strategies::density::PlacementCounter;
use crate::strategies::lookahead::policy::{Lattice, Policy, Style};
use crate::strategies::lookahead::weighing::Weighing;
use crate::{Cell, Observation, Rng, Rules, Strategy, StrategyError};

/// While it hunts, it cares less than `lookahead` for the chance of an early hit, which a hider can deny.
const HUNTING: Style = Style { share: 0.8, greed: 0.3, lattice: None };
/// The [`Lattice::discount`] while the shortest ship is unhit.
const DISCOUNT: f32 = 0.61;
const FINISHING: Style = Style { share: 0.66, ..Style::USUAL };
/// It is finishing a ship, and not hunting, if it expects more wounded ships than this.
const LEAST_WOUNDED: f32 = 0.25;

// At a temperature of t, a cell whose score is lower by t shots is e times less likely to be drawn.
const FINISHING_TEMPERATURE: f32 = 0.03;
/// The hunt cools as ships are found, since the hazards of its earlier shots then vary it enough.
const FIRST_TEMPERATURE: f32 = 0.02;
const LAST_TEMPERATURE: f32 = 0.004;
/// A cell is never drawn if its score is this many temperatures below the best.
const HOPELESS: f32 = 6.0;

/// A cell from which a shot is drawn.
#[derive(Clone, Copy)]
pub struct Choice {
    pub cell: Cell,
    /// The chance that it is drawn.
    pub chance: f32,
    /// The chance that a shot there hits.
    #[cfg(feature = "train")]
    pub hit_chance: f32,
}

pub struct Hedger {
    pub weighing: Weighing,
    hazards: Hazards,
    shots_read: usize,
    weights: Weights,
    estimator: Box<dyn Estimator>,
    estimate: Estimate,
    policy: Policy,
    /// The board's cells, in reading order.
    cells: Vec<Cell>,
    /// The lattice for this game's hunt. It is drawn at the first shot.
    lattice: Option<Lattice>,
    /// Plays the positions whose hits have too many explanations to estimate.
    fallback: PlacementCounter,
    /// Those of the latest shot.
    pub choices: Vec<Choice>,
}

impl Hedger {
    /// The fleet must have two ships or more.
    pub fn new(rules: &Rules, table: Table) -> Self {
        Self {
            weighing: Weighing::new(rules, table),
            hazards: Hazards::new(rules),
            shots_read: 0,
            weights: Weights::new(rules, |_| 1.0),
            estimator: Crowding::of(rules).estimator(rules, Spacing::Indifferent),
            estimate: Estimate::new(rules),
            policy: Policy::of(rules),
            cells: rules.cells().collect(),
            lattice: None,
            fallback: PlacementCounter::new(rules),
            choices: Vec::new(),
        }
    }

    /// Brings `estimate` up to date. Returns false if the position cannot be estimated.
    fn read(&mut self, seen: &Observation) -> bool {
        for &shot in &seen.shots()[self.shots_read..] {
            self.hazards.record(shot);
        }
        self.shots_read = seen.shots().len();
        self.hazards.apply(self.weighing.weights(seen), &mut self.weights);
        self.estimator.set_weights(&self.weights);
        self.estimator.estimate(seen, &mut self.estimate)
    }

    /// The style and the temperature for the position that was read.
    fn manner(&mut self, rules: &Rules, rng: &mut Rng) -> (Style, f32) {
        let kinds = &self.estimate.kinds;
        if kinds.iter().map(|kind| kind.wounded).sum::<f32>() > LEAST_WOUNDED {
            return (FINISHING, FINISHING_TEMPERATURE);
        }
        let shortest = &kinds[kinds.len() - 1];
        let presence = shortest.unhit.min(1.0);
        let lattice = self.lattice.get_or_insert_with(|| Lattice {
            slant: rng.below(2),
            offset: rng.below(shortest.length),
            discount: 1.0,
        });
        lattice.discount = 1.0 - (1.0 - DISCOUNT) * presence;
        // The share that has been found of all ships but the shortest.
        let others = (rules.fleet().len() - 1) as f32;
        let unhit = kinds.iter().map(|kind| kind.unhit).sum::<f32>() - presence;
        let found = (others - unhit) / others;
        let temperature = FIRST_TEMPERATURE + found * (LAST_TEMPERATURE - FIRST_TEMPERATURE);
        (Style { lattice: self.lattice, ..HUNTING }, temperature)
    }

    /// Adds to `choices`, by the softmax function of the policy's scores.
    fn weigh_choices(&mut self, seen: &Observation, temperature: f32) {
        let candidates = &self.policy.score(&self.estimate, seen).candidates;
        let best = candidates.iter().map(|candidate| candidate.score).fold(f32::MIN, f32::max);
        let mut total = 0.0;
        for candidate in candidates {
            let power = (candidate.score - best) / temperature;
            if power >= -HOPELESS {
                let weight = libm::expf(power);
                total += weight;
                self.choices.push(Choice {
                    cell: self.cells[candidate.index],
                    chance: weight,
                    #[cfg(feature = "train")]
                    hit_chance: candidate.chance,
                });
            }
        }
        for choice in &mut self.choices {
            choice.chance /= total;
        }
    }
}

impl Strategy for Hedger {
    fn start(&mut self) {
        self.fallback.start();
        self.hazards.clear();
        self.shots_read = 0;
        self.lattice = None;
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        self.choices.clear();
        if self.read(seen) {
            let (style, temperature) = self.manner(seen.rules(), rng);
            self.policy.style = style;
            self.weigh_choices(seen, temperature);
        }
        if self.choices.is_empty() {
            return self.fallback.shoot(seen, rng);
        }
        for choice in &self.choices {
            self.hazards.add(seen.rules().index(choice.cell), choice.chance);
        }
        Ok(self.choices[rng.weighted(self.choices.iter().map(|choice| choice.chance.into()))].cell)
    }
}
