//! Fits the weights that take out the luck, on practice games that belong to no run.
//!
//! A few quick built-in strategies, the models, get weights of their own from many games. Any other
//! strategy may be slow, so it plays only a few games and gets a blend of the models' weights.

use rayon::prelude::*;

use crate::board::Layout;
use crate::bot::BotSettings;
use crate::fleet::Placer;
use crate::game::{Dealer, Entrant, FIRST_PRACTICE_GAME, Player, Resolver, Trials};
use crate::stats::luck::{self, LeastSquares, Weights};
use crate::strategy::Catalog;

/// The first model's weights are used for a strategy whose blend cannot be fitted.
const MODELS: [&str; 4] = ["density", "parity", "hunt", "random"];
/// A model's games, times the board's cells, times the fleet's ships.
const MODEL_WORK: usize = 5_000_000;
/// The fewest and the most games that a model plays.
const MODEL_GAMES: [usize; 2] = [1_000, 10_000];
const MODEL_RIDGE: f64 = 0.5;
/// A blend is fitted on a quarter of the run's games, within these bounds.
const BLEND_GAMES: [u64; 2] = [20, 200];
const BLEND_RIDGE: f64 = 10.0;

/// Each entrant's weights, for a run of this many games on the dealer's fleets.
pub(super) fn weights(
    entrants: &[Entrant],
    trials: &Trials,
    dealer: &Dealer,
    placer: Placer,
    games: u64,
) -> Vec<Weights> {
    let dealer = dealer.for_practice().expect("layouts that can be numbered can be drawn");
    let pilot = Pilot::new(dealer, placer);
    let model_of =
        |entrant: &Entrant| MODELS.iter().position(|&name| name == entrant.config.strategy);
    let needs_all = entrants.iter().any(|entrant| model_of(entrant).is_none());
    let fit = |&name: &&str| {
        let is_needed = needs_all || entrants.iter().any(|each| each.config.strategy == name);
        if is_needed { pilot.fit(name) } else { Weights(Vec::new()) }
    };
    let models: Vec<Weights> = MODELS.par_iter().map(fit).collect();
    let weights = |index: usize| {
        if let Some(model) = model_of(&entrants[index]) {
            return models[model].clone();
        }
        let player = trials.player(entrants, index, 1);
        let games = (games / 4).min(BLEND_GAMES[1]);
        // A failure here is not reported. The player just gets the first model's weights.
        pilot.blend(player, &models, games).unwrap_or_else(|| models[0].clone())
    };
    (0..entrants.len()).into_par_iter().with_max_len(1).map(weights).collect()
}

struct Pilot {
    dealer: Dealer,
    placer: Placer,
    /// The fleet of each practice game. A crowded one is slow to draw, so the models share them.
    fleets: Vec<Layout>,
}

impl Pilot {
    fn new(dealer: Dealer, placer: Placer) -> Self {
        let rules = dealer.rules();
        let games = (MODEL_WORK / (rules.area() * rules.fleet().len()))
            .clamp(MODEL_GAMES[0], MODEL_GAMES[1]);
        let draw = |game| dealer.fleets().layout(dealer.seed(), FIRST_PRACTICE_GAME + game as u64);
        let fleets = (0..games).into_par_iter().map(draw).collect();
        Self { dealer, placer, fleets }
    }

    /// Gives `add` each game's terms and shots. Returns `None` if the player fails.
    fn play(&self, mut player: Player, games: u64, mut add: impl FnMut(&[f32], f64)) -> Option<()> {
        let numbers = Vec::from_iter(FIRST_PRACTICE_GAME..FIRST_PRACTICE_GAME + games);
        let mut surprises = luck::surprise_counter(self.dealer.rules(), self.placer);
        player.play_ahead(&self.dealer, &numbers, 0);
        for (number, fleet) in numbers.into_iter().zip(&self.fleets) {
            player.play_solo(fleet.ships(), self.dealer.seed(), number);
            if player.game_error(number).is_some() {
                return None;
            }
            add(surprises.terms(player.game().board()), player.score() as f64);
        }
        Some(())
    }

    fn fit(&self, model: &str) -> Weights {
        let rules = self.dealer.rules();
        let catalog = Catalog::default();
        let config = Resolver::new(&catalog, rules, BotSettings::default()).strategy(model);
        let entrant = Entrant::new(config.expect("models play any rules"), self.dealer.clone());
        let mut fit = LeastSquares::new(Weights::LENGTH);
        self.play(Player::new(&entrant, 1), self.fleets.len() as u64, |terms, shots| {
            fit.add(terms.iter().map(|&term| term.into()), shots)
        });
        Weights(fit.solve(MODEL_RIDGE))
    }

    /// The mix of the models' weights that fits this player's games best.
    fn blend(&self, player: Player, models: &[Weights], games: u64) -> Option<Weights> {
        if games < BLEND_GAMES[0] {
            return None;
        }
        let mut fit = LeastSquares::new(models.len());
        self.play(player, games, |terms, shots| {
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
