//! Works out how the fleet was hidden, and hunts accordingly with `lookahead`'s policy.
//!
//! `docs/adaptive.md` explains the method.

mod memory;
pub(super) mod mixture;

use self::memory::Memory;
use self::mixture::{DEFAULT_SHARES, Mixture};
use super::density::PlacementCounter;
use super::lookahead::policy::Policy;
use crate::text::{joined, quoted};
use crate::{Cell, Debrief, Entry, Observation, Placer, Rng, Setup, Strategy, StrategyError};

/// In a match each score is raised by up to this many shots at random. Mirror images tie, so that
/// turns the play as turning the board would, while the lessons stay the right way up.
const JITTER: f32 = 0.004;
/// What is left for a fleet that the expected placer could not have hidden.
const UNIFORM_SHARE: f64 = 1e-6;

pub fn entry() -> Entry {
    let expect = "The placer to expect, or any to work it out";
    Entry::new(
        "adaptive",
        "Works out how the fleet was hidden, and learns in a match",
        Adaptive::new,
    )
    .parameter("expect", "any", expect)
    .deterministic()
    .learns()
    .costly_unless(|rules| rules.area() <= 200)
}

struct Adaptive {
    mixture: Mixture,
    policy: Policy,
    /// For positions whose hits have too many explanations.
    fallback: PlacementCounter,
    /// `None` if it was told the placer.
    memory: Option<Memory>,
    is_match: bool,
    /// Its own shots in the latest game.
    shots: Vec<Cell>,
}

impl Adaptive {
    fn new(setup: &Setup) -> Result<Self, StrategyError> {
        let rules = setup.rules();
        let expected: String = setup.parameter("expect")?;
        let mixture = match Placer::ALL.into_iter().find(|placer| placer.name() == expected) {
            None if expected == "any" => Mixture::new(rules, &DEFAULT_SHARES),
            None => return Err(unknown_placer(&expected)),
            Some(placer @ (Placer::Uniform | Placer::Sequential)) => {
                Mixture::new(rules, &[(placer, 1.0)])
            }
            Some(placer) => Mixture::new(rules, &[(placer, 1.0), (Placer::Uniform, UNIFORM_SHARE)]),
        };
        Ok(Self {
            memory: (expected == "any").then(|| Memory::new(rules)),
            mixture,
            policy: Policy::fitted(rules),
            fallback: PlacementCounter::new(rules),
            is_match: setup.is_match,
            shots: Vec::new(),
        })
    }

    /// The policy's choice, with its chance of a hit.
    fn plan(&mut self, seen: &Observation, rng: &mut Rng) -> Option<(Cell, f32)> {
        let mut best = None;
        let mut best_score = f32::MIN;
        for choice in self.policy.choices(&self.mixture.estimate, None, seen) {
            let mut score = choice.score;
            if self.is_match {
                score += JITTER * rng.below(1024) as f32 / 1024.0;
            }
            if score > best_score {
                best_score = score;
                best = Some((choice.cell, choice.chance));
            }
        }
        best
    }
}

fn unknown_placer(name: &str) -> StrategyError {
    let others = Placer::ALL.into_iter().filter(|&placer| placer != Placer::Sequential);
    let others = joined(others, ", ");
    StrategyError::new(format!("expect must be any, sequential, {others}, not {}", quoted(name)))
}

impl Strategy for Adaptive {
    fn start(&mut self) {
        self.fallback.start();
        if let Some(memory) = &mut self.memory {
            memory.reuse.start();
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        let chance_if_new = self.mixture.forecast(seen);
        let Some((cell, chance)) = self.plan(seen, rng) else {
            return self.fallback.shoot(seen, rng);
        };
        // Both are chances of these answers and then a hit.
        match self.memory.as_mut().and_then(|memory| memory.reuse.best_shot(seen)) {
            Some((old_cell, old_chance)) if old_chance > chance_if_new * f64::from(chance) => {
                Ok(old_cell)
            }
            _ => Ok(cell),
        }
    }

    fn finish(&mut self, seen: &Observation) {
        self.shots.clear();
        self.shots.extend(seen.shots().iter().map(|shot| shot.cell()));
    }

    fn learn(&mut self, game: &Debrief) {
        if let Some(memory) = &mut self.memory {
            memory.learn(game.their_fleet().ships(), &self.shots, &mut self.mixture);
        }
    }
}
