//! Fits the model of Bradley and Terry: a beats b with odds of exp(a's strength - b's strength).
//!
//! A game that both sides fail counts as a win for an extra player, called Nobody (Luce's form of
//! the model). So every game counts, and after whole rounds the order of strengths is the order of
//! wins.

use super::matches::Variance;
use super::{PairTally, pairs};

/// The limit on steps of Newton's method.
const MAX_STEPS: usize = 200;
/// The fit ends once no strength would change by this much.
const TOLERANCE: f64 = 1e-10;

type Matrix = Vec<Vec<f64>>;

/// The games of one pair of entrants.
pub(super) struct Pairing<'a> {
    /// The players who could win a game: side a, side b and Nobody. An entrant that failed every
    /// game is not a player, and has `None`.
    pub players: [Option<usize>; 3],
    pub tally: &'a PairTally,
    /// True if either entrant learns, so that the games of a match depend on each other.
    learns: bool,
}

/// The fitted model. Its players are the live entrants in order, and then Nobody if it won a game.
pub(super) struct BradleyTerry<'a> {
    pub pairings: Vec<Pairing<'a>>,
    /// The extra wins given to each side of a pair of live entrants. They add up to one drawn game
    /// for each entrant, which keeps the strength of a perfect score finite.
    pub prior: f64,
    pub strengths: Vec<f64>,
    /// The covariance of the strengths, with the last strength held fixed.
    covariance: Matrix,
}

impl<'a> BradleyTerry<'a> {
    /// Fits the strengths of the `live` entrants. `tallies` has an entry for each of [`pairs`], and
    /// `learns` has one for each entrant.
    pub fn fit(live: &[usize], tallies: &'a [PairTally], learns: &[bool]) -> Self {
        let player = |entrant| live.iter().position(|&each| each == entrant);
        let mut pairings = Vec::new();
        for ((a, b), tally) in pairs(learns.len()).zip(tallies) {
            if player(a).or(player(b)).is_some() {
                let learns = learns[a] || learns[b];
                pairings.push(Pairing { players: [player(a), player(b), None], tally, learns });
            }
        }
        let mut players = live.len();
        if pairings.iter().any(|pairing| pairing.tally.undecided() > 0) {
            for pairing in &mut pairings {
                pairing.players[2] = Some(players);
            }
            players += 1;
        }
        let prior = 0.5 / (live.len() - 1).max(1) as f64;
        let mut model =
            Self { pairings, prior, strengths: vec![0.0; players], covariance: Matrix::new() };
        for _ in 0..MAX_STEPS {
            if model.improve() < TOLERANCE {
                break;
            }
        }
        model
    }

    /// Takes one step of Newton's method. Returns the largest change that it called for.
    fn improve(&mut self) -> f64 {
        let (gradient, information) = self.derivatives();
        self.covariance = inverse(information);
        let step: Vec<f64> = self.covariance.iter().map(|row| dot(row, &gradient)).collect();
        let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
        // Far from the solution a full step overshoots, so shorten long steps.
        for (strength, part) in self.strengths.iter_mut().zip(step) {
            *strength += part / f64::max(1.0, 4.0 * longest);
        }
        longest
    }

    /// The gradient of the log-likelihood, and the information matrix: minus its second
    /// derivatives.
    fn derivatives(&self) -> (Vec<f64>, Matrix) {
        let players = self.strengths.len();
        let mut gradient = vec![0.0; players];
        let mut information = vec![vec![0.0; players]; players];
        for pairing in &self.pairings {
            let prior = if pairing.players[..2].contains(&None) { 0.0 } else { self.prior };
            let [a_wins, b_wins] = pairing.tally.sides.map(|side| side.wins as f64 + prior);
            let wins = [a_wins, b_wins, pairing.tally.undecided() as f64];
            let games: f64 = wins.iter().sum();
            let chances = self.chances(pairing);
            for (i, j) in pairs(3) {
                let (Some(one), Some(other)) = (pairing.players[i], pairing.players[j]) else {
                    continue;
                };
                let residual = wins[i] * chances[j] - wins[j] * chances[i];
                gradient[one] += residual;
                gradient[other] -= residual;
                let weight = games * chances[i] * chances[j];
                information[one][one] += weight;
                information[other][other] += weight;
                information[one][other] -= weight;
                information[other][one] -= weight;
            }
        }
        (gradient, information)
    }

    /// The chance that each of the pairing's players wins a game.
    fn chances(&self, pairing: &Pairing<'_>) -> [f64; 3] {
        let strengths =
            pairing.players.map(|player| player.map_or(f64::MIN, |each| self.strengths[each]));
        let greatest = strengths.into_iter().fold(f64::MIN, f64::max);
        let odds = strengths.map(|strength| libm::exp(strength - greatest));
        odds.map(|each| each / odds.iter().sum::<f64>())
    }

    /// The variance of a weighted sum of the entrants' strengths. The `weights` must add up to 0.
    pub fn variance(&self, weights: &[f64]) -> Variance {
        // How far one more win for each player would move the sum.
        let sensitivities: Vec<f64> = self.covariance.iter().map(|row| dot(row, weights)).collect();
        let mut by_match = 0.0;
        // The denominator of Satterthwaite's formula for the degrees of freedom of a sum.
        let mut denominator = 0.0;
        for pairing in &self.pairings {
            let [a, b, nobody] =
                pairing.players.map(|player| player.map_or(0.0, |it| sensitivities[it]));
            let part = pairing.tally.variance_of([a - nobody, b - nobody], pairing.learns);
            by_match += part;
            if pairing.learns {
                denominator += part * part / pairing.tally.matches.saturating_sub(1).max(1) as f64;
            }
        }
        let degrees = if denominator > 0.0 {
            (by_match * by_match / denominator).round() as u64
        } else {
            u64::MAX
        };
        Variance { by_game: dot(&sensitivities, weights).max(0.0), by_match, degrees }
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(x, y)| x * y).sum()
}

/// Inverts the information matrix by Gauss-Jordan elimination. Games show only the differences
/// between strengths, so the last strength is held fixed: its row and column become 0.
fn inverse(mut matrix: Matrix) -> Matrix {
    let last = matrix.len() - 1;
    matrix[last].fill(0.0);
    for row in &mut matrix {
        row[last] = 0.0;
    }
    for pivot in 0..last {
        let scale = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = matrix[pivot].iter().map(|value| value / scale).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            for (value, other) in row.iter_mut().zip(&pivot_row) {
                *value -= factor * other;
            }
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}
