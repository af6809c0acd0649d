//! Elo ratings by the model of Bradley and Terry: a beats b with odds of exp(a's strength - b's).
//!
//! `libm` stands in for the platform's `exp`, so that every processor gives the same bits.

use std::f64::consts::LN_10;

use super::matches::Variance;
use super::{PairTally, pairs};

const ELO_PER_STRENGTH: f64 = 400.0 / LN_10;
const MOST_STEPS: usize = 200;
const SETTLED: f64 = 1e-10;

type Matrix = Vec<Vec<f64>>;

pub(crate) struct Rating {
    pub elo: f64,
    pub ci95: [f64; 2],
}

/// Each entrant's rating, around a mean of 0, from a tally for each of [`pairs`].
pub(crate) fn ratings(entrants: usize, tallies: &[PairTally]) -> Vec<Rating> {
    let mut strengths = vec![0.0; entrants];
    let anchors = anchors(entrants, tallies);
    let mut covariance = Matrix::new();
    for _ in 0..MOST_STEPS {
        let (slope, information) = derivatives(&strengths, tallies);
        covariance = centred_inverse(&information, &anchors);
        let dot = |row: &Vec<f64>| row.iter().zip(&slope).map(|(x, y)| x * y).sum();
        let step: Vec<f64> = covariance.iter().map(dot).collect();
        let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        // Newton's method overshoots from far away.
        for (strength, part) in strengths.iter_mut().zip(step) {
            *strength += part / f64::max(1.0, 2.0 * longest);
        }
        if longest < SETTLED {
            break;
        }
    }
    let mean = strengths.iter().sum::<f64>() / entrants as f64;
    let rating = |(entrant, &strength): (usize, &f64)| {
        let strength = strength - mean;
        let margin = variance(entrant, &covariance[entrant], tallies).margin();
        Rating { elo: in_elo(strength), ci95: [strength - margin, strength + margin].map(in_elo) }
    };
    strengths.iter().enumerate().map(rating).collect()
}

/// The entrants against whose mean the intervals are measured. One that never wins, or never
/// loses, could be anywhere, and its doubt would widen every other interval.
fn anchors(entrants: usize, tallies: &[PairTally]) -> Vec<usize> {
    let mut has_won = vec![false; entrants];
    let mut has_lost = vec![false; entrants];
    for ((a, b), tally) in pairs(entrants).zip(tallies) {
        for (side, (winner, loser)) in tally.sides.iter().zip([(a, b), (b, a)]) {
            has_won[winner] |= side.wins > 0;
            has_lost[loser] |= side.wins > 0;
        }
    }
    let is_mixed = |&each: &usize| has_won[each] && has_lost[each];
    let mixed: Vec<usize> = (0..entrants).filter(is_mixed).collect();
    if mixed.len() >= 2 { mixed } else { (0..entrants).collect() }
}

/// Rounded, so that equal records have equal ratings. Adding 0 turns -0 into 0.
fn in_elo(strength: f64) -> f64 {
    (strength * ELO_PER_STRENGTH * 1e4).round() / 1e4 + 0.0
}

/// The slope of the log-likelihood, and minus its curvature.
fn derivatives(strengths: &[f64], tallies: &[PairTally]) -> (Vec<f64>, Matrix) {
    let entrants = strengths.len();
    // One drawn game for each entrant, shared among its opponents, keeps a perfect score finite.
    let prior = 0.5 / (entrants - 1) as f64;
    let mut slope = vec![0.0; entrants];
    let mut information = vec![vec![0.0; entrants]; entrants];
    for ((a, b), tally) in pairs(entrants).zip(tallies) {
        let [a_wins, b_wins] = tally.sides.map(|side| side.wins as f64 + prior);
        let odds = libm::exp(strengths[a] - strengths[b]);
        let a_chance = odds / (1.0 + odds);
        let b_chance = 1.0 / (1.0 + odds);
        let surprise = a_wins * b_chance - b_wins * a_chance;
        slope[a] += surprise;
        slope[b] -= surprise;
        let weight = (a_wins + b_wins) * a_chance * b_chance;
        information[a][a] += weight;
        information[b][b] += weight;
        information[a][b] -= weight;
        information[b][a] -= weight;
    }
    (slope, information)
}

/// The inverse for strengths measured from the anchors' mean. Only differences are known, so
/// the last is held still while the rest are inverted in place, by Gauss and Jordan.
fn centred_inverse(information: &Matrix, anchors: &[usize]) -> Matrix {
    let size = information.len();
    let mut inverse = information.clone();
    inverse[size - 1].fill(0.0);
    for row in &mut inverse {
        row[size - 1] = 0.0;
    }
    for pivot in 0..size - 1 {
        let scale = std::mem::replace(&mut inverse[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = inverse[pivot].iter().map(|value| value / scale).collect();
        for row in &mut inverse {
            let factor = std::mem::take(&mut row[pivot]);
            for (value, other) in row.iter_mut().zip(&pivot_row) {
                *value -= factor * other;
            }
        }
        inverse[pivot] = pivot_row;
    }
    let mean =
        |row: &Vec<f64>| anchors.iter().map(|&each| row[each]).sum::<f64>() / anchors.len() as f64;
    let means: Vec<f64> = inverse.iter().map(mean).collect();
    let overall = mean(&means);
    for (row, row_mean) in inverse.iter_mut().zip(&means) {
        for (value, column_mean) in row.iter_mut().zip(&means) {
            *value += overall - row_mean - column_mean;
        }
    }
    inverse
}

/// Carries the scatter of each pair's matches through to one strength, whose covariances are given.
fn variance(entrant: usize, covariances: &[f64], tallies: &[PairTally]) -> Variance {
    let mut by_match = 0.0;
    // The degrees of freedom of a sum are Satterthwaite's.
    let mut doubt = 0.0;
    for ((a, b), tally) in pairs(covariances.len()).zip(tallies) {
        let pull = covariances[a] - covariances[b];
        let part = pull * pull * tally.decided_scatter();
        by_match += part;
        doubt += part * part / tally.matches.saturating_sub(1).max(1) as f64;
    }
    let degrees = if doubt > 0.0 { (by_match * by_match / doubt).round() as u64 } else { 0 };
    Variance { by_game: covariances[entrant].max(0.0), by_match, degrees }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
    use crate::stats::matches::tests::played;

    #[test]
    fn a_duel_has_the_textbook_ratings() {
        let rated = ratings(2, &[played(1000, [640])]);
        assert!((rated[0].elo - 200.0 * (640.5f64 / 360.5).log10()).abs() < 1e-3);
        assert_eq!(rated[1].elo, -rated[0].elo);
        assert!((rated[0].ci95[1] - rated[0].elo - 11.21).abs() < 0.01);
    }

    #[test]
    fn perfect_scores_stay_finite_and_in_order() {
        for (entrants, games) in [(2, 1), (3, 1_000_000_000), (100, 1), (100, 100_000_000)] {
            let tallies: Vec<_> = pairs(entrants).map(|_| played(games, [games])).collect();
            let rated = ratings(entrants, &tallies);
            assert!(rated.is_sorted_by(|a, b| a.elo > b.elo), "{entrants} {games}");
            assert!(rated.iter().all(|it| it.ci95[0] < it.elo && it.ci95[1].is_finite()));
            assert!((rated[0].elo + rated[entrants - 1].elo).abs() < 0.01, "{entrants} {games}");
        }
    }

    #[test]
    fn an_entrant_that_never_wins_widens_no_other_interval() {
        let margin = |rated: Vec<Rating>| rated[0].ci95[1] - rated[0].elo;
        let close = played(1000, [640]);
        let rout = played(1000, [1000]);
        assert!(
            (margin(ratings(3, &[close, rout, rout])) - margin(ratings(2, &[close]))).abs() < 0.1
        );
    }

    /// Each match has a form of its own, which moves its chance by up to `swing` either way.
    #[test]
    fn intervals_cover_the_truth_when_matches_differ() {
        let strengths = [0.5, 0.0, -0.5];
        let mut rng = Rng::new(1);
        let mut uniform = move || rng.below(1 << 20) as f64 / f64::from(1 << 20);
        for swing in [0.0, 0.25] {
            let mut covered = 0;
            for _ in 0..400 {
                let mut tallies = Vec::new();
                for (a, b) in pairs(3) {
                    let chance = 1.0 / (1.0 + libm::exp(strengths[b] - strengths[a]));
                    let mut wins = || {
                        let form = chance + swing * (2.0 * uniform() - 1.0);
                        (0..100).filter(|_| uniform() < form).count() as u64
                    };
                    tallies.push(played(100, (0..10).map(|_| wins())));
                }
                let [low, high] = ratings(3, &tallies)[0].ci95;
                covered += usize::from((low..high).contains(&in_elo(strengths[0])));
            }
            assert!((368..=394).contains(&covered), "{swing}: {covered}");
        }
    }
}
