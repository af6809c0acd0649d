//! Elo ratings and their intervals. `docs/tournaments.md` explains them.
//!
//! `libm` stands in for the platform's `exp` and `log`, so that every processor gives the same bits.

mod centre;
mod model;
#[cfg(test)]
mod tests;

use std::f64::consts::LN_10;

use self::centre::{centre, shares};
use self::model::Model;
use super::matches::NORMAL_QUANTILE;
use super::{PairTally, pairs};

/// No rating or interval goes beyond this, either way. It stands for odds of a million to one.
pub(crate) const ELO_LIMIT: f64 = 2400.0;
const ELO_PER_STRENGTH: f64 = 400.0 / LN_10;
/// A gap in strength that takes both of its ends to the limit.
const ENDLESS: f64 = 4.0 * ELO_LIMIT / ELO_PER_STRENGTH;
/// From this many upsets on, an interval may be the same on both sides.
const MANY_UPSETS: u64 = 100;
/// What never happened in n games happens in fewer than this many games in n, at 97.5% confidence.
const UNSEEN_WINS: f64 = 3.69;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    pub ci95: [f64; 2],
}

/// Whether there are games enough to rate anybody.
pub(crate) fn can_rate<'a>(mut tallies: impl Iterator<Item = &'a PairTally>) -> bool {
    tallies.all(|tally| tally.games > 0)
}

/// Each entrant's rating, from a tally for each of [`pairs`] and whether each entrant `learns`.
pub(crate) fn ratings(tallies: &[PairTally], learns: &[bool]) -> Vec<Rating> {
    let entrants = learns.len();
    let unknown = Rating { elo: 0.0, ci95: [-ELO_LIMIT, ELO_LIMIT] };
    let live = live_entrants(entrants, tallies);
    if !can_rate(tallies.iter()) {
        return vec![unknown; entrants];
    }
    if live.is_empty() {
        return vec![Rating { elo: -ELO_LIMIT, ..unknown }; entrants];
    }
    let rated = live_ratings(&Model::fit(&live, tallies, learns), live.len());

    // All that is known of a dead entrant is that it never beat even the weakest of the others.
    let weakest = rated.iter().map(|rating| rating.ci95[1]).fold(ELO_LIMIT, f64::min);
    let games = tallies.iter().map(|tally| tally.games).min().unwrap_or(1);
    let most = weakest / ELO_PER_STRENGTH + libm::log(libm::expm1(UNSEEN_WINS / games as f64));
    let mut ratings = vec![Rating { elo: -ELO_LIMIT, ci95: [-ELO_LIMIT, in_elo(most)] }; entrants];
    for (entrant, rating) in live.into_iter().zip(rated) {
        ratings[entrant] = rating;
    }
    ratings
}

/// Those that did not fail every game.
fn live_entrants(entrants: usize, tallies: &[PairTally]) -> Vec<usize> {
    let mut is_live = vec![false; entrants];
    for ((a, b), tally) in pairs(entrants).zip(tallies) {
        for (entrant, side) in [a, b].into_iter().zip(&tally.sides) {
            is_live[entrant] |= side.failures.total() < tally.games;
        }
    }
    (0..entrants).filter(|&entrant| is_live[entrant]).collect()
}

fn live_ratings(model: &Model<'_>, entrants: usize) -> Vec<Rating> {
    let strengths = &model.strengths[..entrants];
    let middle = centre(strengths);
    let shares = shares(strengths, middle);
    let mut ratings = Vec::new();
    for (entrant, [least, most]) in ranges(model, strengths).into_iter().enumerate() {
        let mut weights: Vec<f64> = shares.iter().map(|share| -share).collect();
        weights[entrant] += 1.0;
        let margin = model.variance(&weights).margin();
        let elo = in_elo(strengths[entrant] - middle);
        ratings.push(Rating { elo, ci95: [least - margin, most + margin].map(in_elo) });
    }
    ratings
}

/// The least and the most that each entrant stands above the centre, before the usual margin. That
/// margin is straight and the same on both sides, which suits no gap in the ranking with few upsets.
fn ranges(model: &Model<'_>, strengths: &[f64]) -> Vec<[f64; 2]> {
    let middle = centre(strengths);
    let shares = shares(strengths, middle);
    let mut ranges: Vec<_> = strengths.iter().map(|strength| [strength - middle; 2]).collect();
    let mut ranking = Vec::from_iter(0..strengths.len());
    ranking.sort_by(|&a, &b| strengths[b].total_cmp(&strengths[a]));
    let mut is_above = vec![false; strengths.len()];
    let mut share_above = 0.0;
    for &entrant in &ranking[..ranking.len() - 1] {
        is_above[entrant] = true;
        share_above += shares[entrant];
        let upsets = Upsets::between(model, &is_above);
        if upsets.seen >= MANY_UPSETS {
            continue;
        }
        let with_gap_changed = |change: f64| -> Vec<f64> {
            let raise =
                |(&strength, &is_above)| if is_above { strength + change } else { strength };
            strengths.iter().zip(&is_above).map(raise).collect()
        };
        let wider = with_gap_changed(upsets.hidden_gap());
        let wider_middle = centre(&wider);
        // A distant entrant counts for more as it comes nearer, which a straight margin misses.
        let margin = upsets.usual_margin();
        let bent_middle = centre(&with_gap_changed(-margin)) + margin * share_above;
        for (entrant, [least, most]) in ranges.iter_mut().enumerate() {
            for lead in [wider[entrant] - wider_middle, strengths[entrant] - bent_middle] {
                *least = least.min(lead);
                *most = most.max(lead);
            }
        }
    }
    ranges
}

/// The games in which an entrant below some gap in the ranking beat one above it.
#[derive(Default)]
struct Upsets {
    seen: u64,
    games: u64,
    prior: f64,
}

impl Upsets {
    fn between(model: &Model<'_>, is_above: &[bool]) -> Self {
        let mut upsets = Self::default();
        for pairing in &model.pairings {
            if let [Some(a), Some(b), _] = pairing.players
                && is_above[a] != is_above[b]
            {
                upsets.seen += pairing.tally.sides[usize::from(is_above[a])].wins;
                upsets.games += pairing.tally.games;
                upsets.prior += model.prior;
            }
        }
        upsets
    }

    fn usual_margin(&self) -> f64 {
        NORMAL_QUANTILE / (self.seen as f64 + self.prior).sqrt()
    }

    /// How much wider than the usual margin allows the gap may be. Few upsets may be luck, and with
    /// none the gap could be any size.
    fn hidden_gap(&self) -> f64 {
        if self.seen == 0 {
            return ENDLESS;
        }
        let seen = self.seen as f64;
        // The lower limit for the mean of a Poisson count, by Wilson and Hilferty.
        let root = 1.0 - 1.0 / (9.0 * seen) - NORMAL_QUANTILE / (3.0 * seen.sqrt());
        let fewest = seen * root * root * root;
        // Counts are less lopsided the nearer they are to half of the games.
        let lopsidedness = (1.0 - 2.0 * seen / self.games as f64).max(0.0);
        (libm::log((seen + self.prior) / fewest) - self.usual_margin()) * lopsidedness
    }
}

/// Rounded, so that equal records have equal ratings. Adding 0 turns -0 into 0.
fn in_elo(strength: f64) -> f64 {
    ((strength * ELO_PER_STRENGTH).clamp(-ELO_LIMIT, ELO_LIMIT) * 1e4).round() / 1e4 + 0.0
}
