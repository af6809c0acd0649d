//! The strategy `adaptive`: works out how the fleet was hidden, and plays `lookahead`'s policy on
//! the odds that follow.
//!
//! `docs/adaptive.md` explains the method.

mod caution;
mod memory;

use self::caution::{Caution, Shared, rehearse};
use self::memory::Memory;
use super::density::PlacementCounter;
use super::lookahead::endgame::EndgameSearch;
use super::lookahead::mixture::{DEFAULT_SHARES, Mixture};
use super::lookahead::planner::{Planner, ScoredCell};
use crate::strategy::SharedOpenings;
use crate::text::{joined, quoted};
use crate::{
    Cell, Debrief, Entry, Observation, Placer, Rng, Rules, Setup, Ship, Strategy, StrategyError,
};

/// In a match, each cell's score is raised at random by up to this many shots. Mirror-image cells
/// have equal scores, so this varies the play as turning the board would. The board itself is not
/// turned, so what was learnt about the opponent's cells still applies.
const JITTER: f32 = 0.004;
/// The share kept for uniform fleets, in case the fleet is not from the expected placer.
const UNIFORM_SHARE: f64 = 1e-6;
/// The share of the cells that hold a ship under the classic rules.
const CLASSIC_COVERAGE: f64 = 0.17;

pub fn entry() -> Entry {
    let shared = Shared::default();
    let expect = "The placer to expect, or any to work it out";
    let about = "Works out how the fleet was hidden, and learns in a match";
    Entry::new("adaptive", about, move |setup| {
        Ok(SharedOpenings::large(Adaptive::new(setup, &shared)?, setup).unless(setup.is_match))
    })
    .parameter("expect", "any", expect)
    .revision(3)
    .deterministic()
    .draws_in_match()
    .learns()
    .costly_unless(|rules| rules.area() <= 200)
}

struct Adaptive {
    planner: Planner,
    /// Plays the positions whose hits have too many explanations to estimate.
    fallback: PlacementCounter,
    /// What it has learnt in this match. `None` if it was told which placer to expect.
    memory: Option<Memory>,
    /// A lone ship shows nothing of its placer until it is found, so outside a match it is hunted as
    /// `lookahead` would hunt it.
    search: Option<EndgameSearch>,
    /// Decides when to play as `guarded`. There is one if it learns in a match.
    caution: Option<Caution>,
    rules: Rules,
    is_match: bool,
    /// The shots that it fired in the latest game.
    shots: Vec<Cell>,
    /// False if a person won that game before it could sink the fleet.
    has_finished: bool,
}

impl Adaptive {
    fn new(setup: &Setup, shared: &Shared) -> Result<Self, StrategyError> {
        let rules = setup.rules();
        let expected: String = setup.parameter("expect")?;
        let mixture = match Placer::ALL.into_iter().find(|placer| placer.name() == expected) {
            None if expected == "any" => Mixture::new(rules, &starting_shares(rules)),
            None => return Err(unknown_placer(&expected)),
            Some(placer @ (Placer::Uniform | Placer::Sequential | Placer::Guarded)) => {
                Mixture::new(rules, &[(placer, 1.0)])
            }
            Some(placer) => Mixture::new(rules, &[(placer, 1.0), (Placer::Uniform, UNIFORM_SHARE)]),
        };
        let is_lone = rules.fleet().len() == 1 && expected == "any" && !setup.is_match;
        let is_learning = expected == "any" && setup.is_match;
        Ok(Self {
            caution: is_learning.then(|| Caution::new(rules, shared.clone())),
            rules: rules.clone(),
            has_finished: false,
            search: is_lone.then(|| EndgameSearch::new(rules, 1)),
            memory: (expected == "any").then(|| Memory::new(rules)),
            planner: Planner::new(rules, mixture),
            fallback: PlacementCounter::new(rules),
            is_match: setup.is_match,
            shots: Vec::new(),
        })
    }

    fn start_models(&mut self) {
        self.fallback.start();
        self.planner.clear_cache();
        if let Some(memory) = &mut self.memory {
            memory.reuse.start();
        }
    }

    /// The shot that its models favour.
    fn shoot_by_models(
        &mut self,
        seen: &Observation,
        rng: &mut Rng,
    ) -> Result<Cell, StrategyError> {
        let jitter = || if self.is_match { JITTER * rng.below(1024) as f32 / 1024.0 } else { 0.0 };
        let Some(ScoredCell { cell, chance, .. }) = self.planner.best(seen, jitter) else {
            return self.fallback.shoot(seen, rng);
        };
        if let Some(search) = &self.search {
            return Ok(search.shot(seen, &mut self.planner).unwrap_or(cell));
        }
        let chance_if_new = self.planner.mixture.chance_of_answers();
        // Fire at a cell of an earlier fleet if that is likelier to hit. Each side of the
        // comparison is the chance of the answers so far and then a hit.
        match self.memory.as_mut().and_then(|memory| memory.reuse.best_shot(seen)) {
            Some((old_cell, old_chance)) if old_chance > chance_if_new * f64::from(chance) => {
                Ok(old_cell)
            }
            _ => Ok(cell),
        }
    }

    /// The shots that its models needed on the latest fleet. If they did not play that game to its
    /// end, they play it now.
    fn shots_by_models(&mut self, fleet: &[Ship], has_guarded: bool) -> usize {
        if self.has_finished && !has_guarded {
            return self.shots.len();
        }
        self.start_models();
        let mut rng = Rng::new(self.shots.len() as u64);
        rehearse(&self.rules.clone(), fleet, |seen| self.shoot_by_models(seen, &mut rng))
    }
}

/// The chance of each placer before the first shot. Allowing for the other placers costs more shots
/// where the ships are sparse, so there they get less.
fn starting_shares(rules: &Rules) -> Vec<(Placer, f64)> {
    let coverage = rules.ship_cells() as f64 / rules.area() as f64;
    let scale = (coverage / CLASSIC_COVERAGE).min(1.0);
    let mut shares = DEFAULT_SHARES.map(|(placer, share)| (placer, scale * share));
    shares[0].1 += 1.0 - scale;
    shares.to_vec()
}

fn unknown_placer(name: &str) -> StrategyError {
    let placers = joined(Placer::ALL, ", ");
    StrategyError::new(format!("expect must be any or a placer ({placers}), not {}", quoted(name)))
}

impl Strategy for Adaptive {
    fn start(&mut self) {
        self.start_models();
        if let Some(caution) = &mut self.caution {
            caution.start();
        }
    }

    fn shoot(&mut self, seen: &Observation, rng: &mut Rng) -> Result<Cell, StrategyError> {
        match self.caution.as_mut().and_then(|caution| caution.shot(seen, rng)) {
            Some(shot) => shot,
            None => self.shoot_by_models(seen, rng),
        }
    }

    fn finish(&mut self, seen: &Observation) {
        self.has_finished = seen.hits().count() == self.rules.ship_cells();
        self.shots.clear();
        self.shots.extend(seen.shots().iter().map(|shot| shot.cell()));
    }

    fn learn(&mut self, game: &Debrief) {
        if let Some(mut caution) = self.caution.take() {
            caution.learn(self.shots_by_models(game.their_fleet().ships(), caution.is_guarding()));
            self.caution = Some(caution);
        }
        if let Some(memory) = &mut self.memory {
            memory.learn(game.their_fleet().ships(), &self.shots, &mut self.planner.mixture);
        }
    }
}
