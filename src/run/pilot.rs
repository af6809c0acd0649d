//! Fits the weights that take out the luck, on games that belong to no run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rayon::prelude::*;

use super::Plan;
use super::dead::DeadBot;
use super::lockstep::Lockstep;
use crate::fleet::Placer;
use crate::game::{Dealer, FIRST_PRACTICE_GAME, Game, Lineup, Shooter};
use crate::stats::luck::{self, LeastSquares, Weights};
use crate::strategy::{Catalog, StrategyConfig};

/// Quick strategies that span the ways to play. The first serves where nothing better is known.
const MODELS: [&str; 4] = ["density", "parity", "hunt", "random"];
/// A model's games, times its cells and its ships.
const MODEL_WORK: usize = 5_000_000;
const MODEL_GAMES: [usize; 2] = [1_000, 10_000];
const MODEL_RIDGE: f64 = 0.5;
/// Any other shooter may be slow. It plays a quarter of its run's games, within these bounds.
const BLEND_GAMES: [u64; 2] = [20, 200];
const BLEND_RIDGE: f64 = 10.0;

/// Each contestant's weights, for a run of this many games.
pub(super) fn weights(
    plan: &Plan,
    placer: Placer,
    games: u64,
    dead: &[Option<DeadBot>],
) -> Vec<Weights> {
    let dealer = plan.dealer.for_practice().expect("layouts that can be numbered can be drawn");
    let pilot = Pilot { dealer, placer };
    let model_of =
        |contestant: &StrategyConfig| MODELS.iter().position(|&name| name == contestant.strategy);
    let needs_all = plan.contestants.iter().any(|contestant| model_of(contestant).is_none());
    let fit = |&name: &&str| {
        let is_needed = needs_all || plan.contestants.iter().any(|each| each.strategy == name);
        if is_needed { pilot.fit(name) } else { Weights(Vec::new()) }
    };
    let models: Vec<Weights> = MODELS.par_iter().map(fit).collect();
    let weights = |(index, contestant): (usize, &StrategyConfig)| {
        if let Some(model) = model_of(contestant) {
            return models[model].clone();
        }
        let is_dead = matches!(dead.get(index), Some(Some(_)));
        let games = if is_dead { 0 } else { (games / 4).min(BLEND_GAMES[1]) };
        // A panic is reported when it comes again in the run.
        let blend = catch_unwind(AssertUnwindSafe(|| pilot.blend(contestant, &models, games)));
        blend.ok().flatten().unwrap_or_else(|| models[0].clone())
    };
    plan.contestants.par_iter().with_max_len(1).enumerate().map(weights).collect()
}

struct Pilot {
    dealer: Dealer,
    placer: Placer,
}

impl Pilot {
    /// Passes on each game's terms and shots. `None` if the shooter fails.
    fn play(
        &self,
        contestant: &StrategyConfig,
        games: u64,
        mut add: impl FnMut(&[f32], f64),
    ) -> Option<()> {
        let numbers = Vec::from_iter(FIRST_PRACTICE_GAME..FIRST_PRACTICE_GAME + games);
        let mut shooter = Shooter::of(contestant, 1).ok()?;
        let mut meter = luck::meter(self.dealer.rules(), self.placer);
        let mut game = Game::new(self.dealer.rules());
        let mut ahead = Lockstep::default();
        if let Some(strategy) = &contestant.entry.batched {
            ahead.play(strategy, &self.dealer, &numbers);
        }
        for number in numbers {
            let shots = if contestant.entry.batched.is_some() {
                ahead.take(&mut game)
            } else {
                self.dealer.redeal(number, &mut game);
                game.play_through(&mut shooter)
            };
            add(meter.terms(game.board()), shots.ok()? as f64);
        }
        Some(())
    }

    fn fit(&self, model: &str) -> Weights {
        let rules = self.dealer.rules();
        let games = (MODEL_WORK / (rules.area() * rules.fleet().len()))
            .clamp(MODEL_GAMES[0], MODEL_GAMES[1]);
        let model =
            Lineup::new(&Catalog::default(), rules).one(model).expect("models play any rules");
        let mut fit = LeastSquares::new(Weights::LENGTH);
        self.play(&model, games as u64, |terms, shots| {
            fit.add(terms.iter().map(|&term| term.into()), shots)
        });
        Weights(fit.solve(MODEL_RIDGE))
    }

    /// The mix of the models' weights that suits this contestant best.
    fn blend(
        &self,
        contestant: &StrategyConfig,
        models: &[Weights],
        games: u64,
    ) -> Option<Weights> {
        if games < BLEND_GAMES[0] {
            return None;
        }
        let mut fit = LeastSquares::new(models.len());
        self.play(contestant, games, |terms, shots| {
            fit.add(models.iter().map(|model| model.luck(terms)), shots - models[0].luck(terms));
        })?;
        let mut blend = models[0].clone();
        for (model, share) in models.iter().zip(fit.solve(BLEND_RIDGE)) {
            for (weight, more) in blend.0.iter_mut().zip(&model.0) {
                *weight += share * more;
            }
        }
        Some(blend)
    }
}
