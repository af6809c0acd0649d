//! Fits the placer's weights against a shooter that knows them.

use super::fit::Fit;
use super::{
    GAMES_PER_STEP, PLAYERS, SEED, STEPS_PER_REPORT, Scores, first_guess, play_all, terms,
};
use crate::fleet::surroundings::Surroundings;
use crate::fleet::{Fleets, Prior};
use crate::strategies::lookahead::mixture::{Component, Mixture};
use crate::strategies::lookahead::planner::Planner;
use crate::strategies::lookahead::train::Progress;
use crate::{Announce, Board, Placer, Rules};

const SHARPNESS: f32 = 10.0;
/// The shooter uses no chance, so a small change of weight moves a cost far. Steps must be short.
const RATE: f32 = 0.008;

/// Plays about this many games, and reports along the way and at the end.
pub fn train<E>(games: u64, mut report: impl FnMut(Progress) -> Result<(), E>) -> Result<(), E> {
    let rules = Rules::default().with_announce(Announce::Length);
    let planner = |_| Planner::new(&rules, Mixture::new(&rules, &[(Placer::Uniform, 1.0)]));
    let mut planners: Vec<Planner> = (0..PLAYERS).map(planner).collect();
    let mut fit = Fit::new(first_guess(), SHARPNESS);
    let empty = Surroundings::new(&rules);
    let mut scores = Scores::default();
    let steps = games.div_ceil(GAMES_PER_STEP);
    for step in 0..steps {
        let prior = || Prior::by_surroundings(fit.table());
        let fleets = Fleets::following(&rules, Placer::Guarded, prior()).expect("the fleet fits");
        for planner in &mut planners {
            planner.mixture.components[0] = Component::new(&rules, prior());
        }
        let boards = play_all(&mut planners, GAMES_PER_STEP as usize, |planner, game| {
            let mut board = Board::new(&rules);
            fleets.with(SEED, step * GAMES_PER_STEP + game as u64, |ships| board.reset(ships));
            while let Some(best) = planner.best(board.observation(), || 0.0) {
                board.shoot(best.cell).expect("its shots are legal");
            }
            board
        });
        for board in boards.iter().filter(|board| board.all_sunk()) {
            fit.add(&terms(&empty, board.ships()), board.shots_used() as f32);
            scores.add(board.shots_used() as f32);
        }
        fit.step(RATE, step as f32 / steps as f32);
        if (step + 1) % STEPS_PER_REPORT == 0 || step + 1 == steps {
            report(scores.report((step + 1) * GAMES_PER_STEP, fit.to_bytes()))?;
        }
    }
    Ok(())
}
