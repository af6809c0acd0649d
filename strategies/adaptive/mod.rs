//! The strategy `adaptive`: works out how the fleet was hidden, and plays `lookahead`'s policy on
//! the odds that follow.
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

/// In a match, each cell's score is raised at random by up to this many shots. Mirror-image cells
/// have equal scores, so this varies the play as turning the board would. The board itself is not
/// turned, so what was learnt about the opponent's cells still applies.
const JITTER: f32 = 0.004;
/// The share kept for uniform fleets, in case the fleet is not from the expected placer.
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
    /// Plays the positions whose hits have too many explanations to estimate.
    fallback: PlacementCounter,
    /// What it has learnt in this match. `None` if it was told which placer to expect.
    memory: Option<Memory>,
    is_match: bool,
    /// The shots that it fired in the latest game.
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

    /// The cell that the policy scores highest, with its chance of a hit.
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
        // Fire at a cell of an earlier fleet if that is likelier to hit. Each side of the
        // comparison is the chance of the answers so far and then a hit.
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
