//! Fits the weights of the strategy `guarded`, and of the placer. Neither result depends on the
//! number of threads.

mod fit;
mod luck;
pub mod placer;
pub mod shooter;

use rayon::prelude::*;

use crate::Ship;
use crate::fleet::surroundings::{Surroundings, TERMS, enclosure_term};
use crate::strategies::lookahead::train::Progress;

/// The seed of the training games. No figure in the manual is measured on it.
const SEED: u64 = 0x6775_6172;
/// The games for each step of the fit.
const GAMES_PER_STEP: u64 = 2048;
const STEPS_PER_REPORT: u64 = 50;
/// The games of a batch are shared out among this many players, so at most as many threads work.
const PLAYERS: usize = 16;

/// The lengths of the games since the last report.
#[derive(Default)]
struct Scores {
    games: f64,
    shots: f64,
}

impl Scores {
    fn add(&mut self, shots: f32) {
        self.games += 1.0;
        self.shots += f64::from(shots);
    }

    /// Reports on these games, and forgets them. `games` counts all that were played.
    fn report(&mut self, games: u64, weights: Vec<u8>) -> Progress {
        let scores = std::mem::take(self);
        Progress { games, mean_shots: scores.shots / scores.games, error: None, weights }
    }
}

/// The logarithms that training starts from. A short ship weighs more where fewer placements share
/// its cells. Pockets are rare, so the fit alone would be slow to learn that.
fn first_guess() -> Vec<f32> {
    let mut logs = vec![0.0; TERMS];
    for length in [2, 3] {
        let in_the_open = 2 * length;
        for most in 1..=in_the_open {
            for fewest in 1..=most {
                let share = (fewest * most) as f32 / (in_the_open * in_the_open) as f32;
                logs[enclosure_term(length - 1, fewest, most)] =
                    -2.0 * libm::logf(share) / (length * length) as f32;
            }
        }
    }
    logs
}

/// Calls `play` with a player and each number below `games`, and returns the results in order.
fn play_all<Player: Send, Outcome: Send>(
    players: &mut [Player],
    games: usize,
    play: impl Fn(&mut Player, usize) -> Outcome + Sync,
) -> Vec<Outcome> {
    let each = games.div_ceil(players.len());
    let share = |(index, player): (usize, &mut Player)| {
        Vec::from_iter((index * each..games.min((index + 1) * each)).map(|game| play(player, game)))
    };
    players.par_iter_mut().enumerate().flat_map_iter(share).collect()
}

/// The terms of a fleet's weight: those that each ship has, given all the others.
fn terms(empty: &Surroundings, fleet: &[Ship]) -> Vec<usize> {
    let mut surroundings = empty.clone();
    let mut terms = Vec::new();
    for (index, &ship) in fleet.iter().enumerate() {
        surroundings.leave_for(fleet, index);
        let placement = surroundings.open(ship.length()).find(|placement| placement.ship == ship);
        terms.extend(surroundings.terms(placement.expect("the fleet is legal")));
    }
    terms
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;
    use crate::cpu;

    #[test]
    fn training_moves_the_weights_and_threads_do_not_change_it() {
        let untrained = fit::Fit::new(first_guess(), 1.0).to_bytes();
        for is_placer in [true, false] {
            let [alone, threaded] = [1, 3].map(|threads| {
                let mut last = Vec::new();
                let report = |progress: Progress| {
                    last = progress.weights;
                    Ok::<(), Infallible>(())
                };
                let Ok(()) = cpu::on_threads(threads, || {
                    if is_placer {
                        placer::train(GAMES_PER_STEP, report)
                    } else {
                        shooter::train(true, GAMES_PER_STEP, report)
                    }
                });
                last
            });
            assert!(alone == threaded && alone != untrained);
            assert_eq!(alone.len(), 4 * TERMS);
        }
    }
}
