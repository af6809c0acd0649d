//! Decides, before each game of a match, whether to trust the models or to play as `guarded`.
//!
//! `guarded` needs about the same shots on any fleet, so that is what the models must beat. The odds
//! of trusting them are multiplied after each game by 1 plus a rate times the shots that they saved.
//! Whatever the fleets, trusting them then costs a bounded number of shots in the whole match. The
//! rule is (A,B)-Prod, from Sani, Neu and Lazaric (2014).

use crate::fleet::Fleets;
use crate::inference::Crowding;
use crate::strategies::guarded::{Guarded, Searches};
use crate::strategy::ByRules;
use crate::{Board, Cell, Observation, Placer, Rng, Rules, Ship, Strategy, StrategyError};

const STARTING_ODDS: f64 = 15.0;
/// The limits on the odds, which let them follow an opponent who changes.
const LEAST_ODDS: f64 = 0.005;
const MOST_ODDS: f64 = 1000.0;
/// The rate, for each standard deviation of the shots of `guarded`.
const RATE: f64 = 0.3;
/// No single game divides the odds by more than 1 over this.
const LEAST_FACTOR: f64 = 0.1;
/// The models must beat the mean of `guarded` plus this many standard deviations, since a hider can
/// hold it somewhat above its mean.
const ALLOWANCE: f64 = 0.1;
/// That mean is measured over this many games on 100 cells or fewer, and over fewer on larger boards.
const BENCHMARK_GAMES: usize = 500;
/// Games on a packed board are about ten times as slow.
const PACKED_BENCHMARK_GAMES: usize = 100;

/// What every match shares, by rules.
#[derive(Clone, Default)]
pub struct Shared {
    searches: Searches,
    benchmarks: ByRules<Benchmark>,
}

/// The shots of `guarded` on uniform fleets.
#[derive(Clone, Copy)]
struct Benchmark {
    mean: f64,
    deviation: f64,
}

pub struct Caution {
    rules: Rules,
    shared: Shared,
    /// Built when first needed, which in most matches is never.
    guarded: Option<Guarded>,
    odds: f64,
    /// The shots that the models needed in the latest game, until they are counted in `odds`. That waits
    /// for the next game, so that a match of one game never measures the benchmark.
    uncounted: Option<usize>,
    /// Whether this game is played as `guarded`. It is drawn at the first shot.
    is_guarding: Option<bool>,
}

impl Caution {
    pub fn new(rules: &Rules, shared: Shared) -> Self {
        Self {
            rules: rules.clone(),
            shared,
            guarded: None,
            odds: STARTING_ODDS,
            uncounted: None,
            is_guarding: None,
        }
    }

    pub fn start(&mut self) {
        if let Some(shots) = self.uncounted.take() {
            self.count(shots);
        }
        self.is_guarding = None;
        if let Some(guarded) = &mut self.guarded {
            guarded.start();
        }
    }

    pub fn is_guarding(&self) -> bool {
        self.is_guarding == Some(true)
    }

    /// The shot of `guarded`, or `None` if the models are trusted in this game.
    pub fn shot(
        &mut self,
        seen: &Observation,
        rng: &mut Rng,
    ) -> Option<Result<Cell, StrategyError>> {
        if !*self.is_guarding.get_or_insert_with(|| rng.fraction() * (1.0 + self.odds) < 1.0) {
            return None;
        }
        let build = || Guarded::new(&self.rules, &self.shared.searches);
        Some(self.guarded.get_or_insert_with(build).shoot(seen, rng))
    }

    /// Notes the shots that trusting the models needed on the latest fleet, or would have needed.
    pub fn learn(&mut self, shots: usize) {
        self.uncounted = Some(shots);
    }

    fn count(&mut self, shots: usize) {
        let measure = || Benchmark::of(&self.rules, &self.shared.searches);
        let Benchmark { mean, deviation } = self.shared.benchmarks.get(&self.rules, measure);
        let saved = (mean - shots as f64) / deviation + ALLOWANCE;
        let factor = (1.0 + RATE * saved).max(LEAST_FACTOR);
        self.odds = (self.odds * factor).clamp(LEAST_ODDS, MOST_ODDS);
    }
}

impl Benchmark {
    /// If no fleets can be drawn, every cell is counted, so the models stay trusted.
    fn of(rules: &Rules, searches: &Searches) -> Self {
        let drawn = |placer| Fleets::drawn(rules, placer);
        let Ok(fleets) = drawn(Placer::Uniform).or_else(|_| drawn(Placer::Sequential)) else {
            return Self { mean: rules.area() as f64, deviation: 1.0 };
        };
        let most =
            if Crowding::of(rules).is_packed { PACKED_BENCHMARK_GAMES } else { BENCHMARK_GAMES };
        let games = most * 100 / rules.area().max(100);
        let mut guarded = Guarded::new(rules, searches);
        let mut rng = Rng::new(0);
        let mut sum = 0.0;
        let mut squares = 0.0;
        for game in 0..games as u64 {
            guarded.start();
            let fleet = fleets.layout(0, game);
            let shots = rehearse(rules, fleet.ships(), |seen| guarded.shoot(seen, &mut rng)) as f64;
            sum += shots;
            squares += shots * shots;
        }
        let mean = sum / games as f64;
        Self { mean, deviation: (squares / games as f64 - mean * mean).max(1.0).sqrt() }
    }
}

/// The shots that `shoot` needs on this fleet. If it fails, they are every cell of the board.
pub fn rehearse(
    rules: &Rules,
    fleet: &[Ship],
    mut shoot: impl FnMut(&Observation) -> Result<Cell, StrategyError>,
) -> usize {
    let mut board = Board::new(rules);
    board.reset(fleet);
    while !board.all_sunk() {
        if !shoot(board.observation()).is_ok_and(|cell| board.shoot(cell).is_ok()) {
            return rules.area();
        }
    }
    board.shots_used()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance of trusting the models in the next game.
    fn trust(caution: &Caution) -> f64 {
        caution.odds / (1.0 + caution.odds)
    }

    fn caution() -> Caution {
        let rules = Rules::default();
        let shared = Shared::default();
        let benchmark = Benchmark { mean: 46.0, deviation: 10.0 };
        shared.benchmarks.get(&rules, || benchmark);
        Caution::new(&rules, shared)
    }

    #[test]
    fn no_order_of_easy_and_hard_fleets_makes_trust_cost_much() {
        let mut rng = Rng::new(1);
        for _ in 0..200 {
            // The hider baits with easy fleets, and strikes once trust has passed its threshold.
            let threshold = rng.fraction();
            let [easy, hard] = [17 + rng.below(30), 48 + rng.below(25)];
            let mut caution = caution();
            let mut lost = 0.0;
            for _ in 0..100 {
                let shots = if trust(&caution) > threshold { hard } else { easy };
                lost += trust(&caution) * (shots as f64 - 47.0);
                caution.count(shots);
            }
            // The floor on the odds adds a little to the bound in each game.
            let bound = (libm::log(1.0 + STARTING_ODDS) + 100.0 * LEAST_ODDS) * 10.0 / RATE;
            assert!(lost <= bound, "{lost} with {threshold}, {easy} and {hard}");
        }
    }

    #[test]
    fn trust_is_soon_lost_and_soon_regained() {
        let mut caution = caution();
        for (shots, games, is_trusted) in [(25, 50, true), (62, 20, false), (25, 20, true)] {
            for _ in 0..games {
                caution.count(shots);
            }
            assert!((trust(&caution) - f64::from(u8::from(is_trusted))).abs() < 0.02, "{shots}");
        }
    }

    #[test]
    fn without_trust_it_fires_as_guarded_does() {
        let mut caution = Caution { odds: 0.0, ..caution() };
        let rules = Rules::default();
        let fleet = Fleets::drawn(&rules, Placer::Uniform).unwrap().layout(1, 0);
        let mut guarded = Guarded::new(&rules, &Searches::default());
        let mut rngs = [Rng::new(1), Rng::new(1)];
        // The choice between the two takes one draw.
        rngs[1].next_u64();
        let shots = rehearse(&rules, fleet.ships(), |seen| {
            let cell = caution.shot(seen, &mut rngs[0]).unwrap()?;
            assert_eq!(cell, guarded.shoot(seen, &mut rngs[1])?);
            Ok(cell)
        });
        assert!(shots < rules.area());
    }
}
