//! Elo ratings and their confidence intervals. `docs/tournaments.md` explains them.
//!
//! A *strength* is a rating in units of log odds. An entrant is *dead* if it failed every game, and
//! otherwise *live*. An *upset* is a game won by the lower-ranked side.
//!
//! `libm` replaces the platform's `exp` and `log`, so that every processor gives the same bits.

use std::f64::consts::LN_10;

use super::bradley_terry::BradleyTerry;
use super::matches::NORMAL_QUANTILE;
use super::{PairTally, pairs};

/// No rating or interval goes beyond this, either way. It stands for odds of a million to one.
pub(crate) const ELO_LIMIT: f64 = 2400.0;
const ELO_PER_STRENGTH: f64 = 400.0 / LN_10;
/// A gap in strength so wide that the ratings on both sides of it reach [`ELO_LIMIT`].
const UNBOUNDED_GAP: f64 = 4.0 * ELO_LIMIT / ELO_PER_STRENGTH;
/// With this many upsets across a gap in the ranking, a symmetric interval is accurate enough.
const MANY_UPSETS: u64 = 100;
/// An event that never happened in n games has a chance below this / n, at 97.5% confidence.
const UNSEEN_WINS: f64 = 3.69;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub elo: f64,
    pub ci95: [f64; 2],
}

/// Returns true if every pair has played, which ratings need.
pub(crate) fn can_rate<'a>(mut tallies: impl Iterator<Item = &'a PairTally>) -> bool {
    tallies.all(|tally| tally.games > 0)
}

/// Rates each entrant. `tallies` has an entry for each of [`pairs`], and `learns` has one for each
/// entrant.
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
    let rated = live_ratings(&BradleyTerry::fit(&live, tallies, learns), live.len());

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

/// The entrants that did not fail every game.
fn live_entrants(entrants: usize, tallies: &[PairTally]) -> Vec<usize> {
    let mut is_live = vec![false; entrants];
    for ((a, b), tally) in pairs(entrants).zip(tallies) {
        for (entrant, side) in [a, b].into_iter().zip(&tally.sides) {
            is_live[entrant] |= side.failures.total() < tally.games;
        }
    }
    (0..entrants).filter(|&entrant| is_live[entrant]).collect()
}

fn live_ratings(model: &BradleyTerry<'_>, entrants: usize) -> Vec<Rating> {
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

/// For each entrant, the least and the most that its strength may be above the centre, before the
/// usual margin is added.
///
/// That margin is symmetric, and is too narrow where a gap in the ranking has few upsets. So this
/// tries each such gap both wider and narrower, and records how far every rating moves.
fn ranges(model: &BradleyTerry<'_>, strengths: &[f64]) -> Vec<[f64; 2]> {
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
        let wider = with_gap_changed(upsets.extra_gap());
        let wider_middle = centre(&wider);
        // A narrower gap gives distant entrants more weight in the centre. The usual margin has
        // only the linear part of that effect, so add the rest.
        let margin = upsets.usual_margin();
        let narrower_middle = centre(&with_gap_changed(-margin)) + margin * share_above;
        for (entrant, [least, most]) in ranges.iter_mut().enumerate() {
            for lead in [wider[entrant] - wider_middle, strengths[entrant] - narrower_middle] {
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
    /// The upsets that the model's prior adds.
    prior: f64,
}

impl Upsets {
    fn between(model: &BradleyTerry<'_>, is_above: &[bool]) -> Self {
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

    /// Half the width of a symmetric 95% interval for the gap.
    fn usual_margin(&self) -> f64 {
        NORMAL_QUANTILE / (self.seen as f64 + self.prior).sqrt()
    }

    /// How much wider the gap may be than the usual margin allows. A few upsets may have been luck,
    /// and with none the gap could be any size.
    fn extra_gap(&self) -> f64 {
        if self.seen == 0 {
            return UNBOUNDED_GAP;
        }
        let seen = self.seen as f64;
        // The lower limit for the mean of a Poisson count, by Wilson and Hilferty.
        let root = 1.0 - 1.0 / (9.0 * seen) - NORMAL_QUANTILE / (3.0 * seen.sqrt());
        let fewest = seen * root * root * root;
        // The count is less skewed the nearer it is to half of the games.
        let skew = (1.0 - 2.0 * seen / self.games as f64).max(0.0);
        (libm::log((seen + self.prior) / fewest) - self.usual_margin()) * skew
    }
}

/// Converts a strength to Elo. It rounds, so that equal records get equal ratings, and adds 0 to
/// turn -0 into 0.
fn in_elo(strength: f64) -> f64 {
    ((strength * ELO_PER_STRENGTH).clamp(-ELO_LIMIT, ELO_LIMIT) * 1e4).round() / 1e4 + 0.0
}

/// An entrant within this distance of the [`centre`] has its full weight in it.
const NEAR: f64 = 400.0 / ELO_PER_STRENGTH;
/// Any distance beyond [`NEAR`] adds at most this much.
const FADE: f64 = 100.0 / ELO_PER_STRENGTH;

/// The strength that ratings are measured from, found by bisection.
///
/// It is the entrants' mean, unless some are far from it. Games cannot show just how weak an
/// entrant that hardly ever wins is, and a plain mean would pass that doubt on to every rating. So
/// a distant entrant counts as if it were nearer, as in Huber's estimate of a mean.
fn centre(strengths: &[f64]) -> f64 {
    let mut low = strengths.iter().copied().fold(f64::MAX, f64::min);
    let mut high = strengths.iter().copied().fold(f64::MIN, f64::max);
    for _ in 0..60 {
        let middle = low.midpoint(high);
        if total_distance(strengths, middle) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Each entrant's weight in the centre: the share of a small change in its strength by which the
/// centre moves. The shares add up to 1.
fn shares(strengths: &[f64], centre: f64) -> Vec<f64> {
    let total: f64 = strengths.iter().map(|strength| influence(strength - centre)).sum();
    strengths.iter().map(|strength| influence(strength - centre) / total).collect()
}

/// The sum of the signed distances from `centre`, with the long ones shortened. It is 0 at the true
/// centre.
fn total_distance(strengths: &[f64], centre: f64) -> f64 {
    // Sum the distant entrants' constant parts separately, so that they cancel exactly.
    let mut distant = 0.0;
    let mut rest = 0.0;
    for strength in strengths {
        let distance = strength - centre;
        if distance.abs() <= NEAR {
            rest += distance;
        } else {
            distant += distance.signum();
            rest -= distance.signum() * FADE * influence(distance);
        }
    }
    distant * (NEAR + FADE) + rest
}

/// An entrant's weight at this distance from the centre: 1 if it is near, and then fading to 0.
fn influence(distance: f64) -> f64 {
    libm::exp(((NEAR - distance.abs()) / FADE).min(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;
    use crate::stats::SideTally;
    use crate::stats::matches::tests::played;

    /// An entrant's Elo, and the share of its games that it fails.
    type Truth = (f64, f64);

    /// Simulates a tournament. In each match, the chance of a win moves by up to `swing` either
    /// way.
    fn tournament(field: &[Truth], matches: u64, swing: f64, rng: &mut Rng) -> Vec<PairTally> {
        let mut uniform = || rng.below(1 << 30) as f64 / f64::from(1 << 30);
        let mut tallies = Vec::new();
        for (a, b) in pairs(field.len()) {
            let chance = 1.0 / (1.0 + 10f64.powf((field[b].0 - field[a].0) / 400.0));
            let mut tally = PairTally::default();
            for _ in 0..matches {
                let form = chance + swing * (2.0 * uniform() - 1.0);
                let mut sides = [SideTally::default(); 2];
                for _ in 0..100 {
                    let [a_fails, b_fails] = [a, b].map(|entrant| uniform() < field[entrant].1);
                    let a_wins = !a_fails && (b_fails || uniform() < form);
                    sides[0].wins += u64::from(a_wins);
                    sides[1].wins += u64::from(!a_wins && !b_fails);
                    sides[0].failures.crash += u64::from(a_fails);
                    sides[1].failures.crash += u64::from(b_fails);
                }
                tally.merge(&PairTally::of_match(100, sides));
            }
            tallies.push(tally);
        }
        tallies
    }

    /// The ratings after a trillion games for each pair, each of which went as expected.
    fn long_run(field: &[Truth]) -> Vec<Rating> {
        let tally = |(a, b): (usize, usize)| {
            let side = |(own, fails): Truth, (theirs, they_fail): Truth| {
                let chance = 1.0 / (1.0 + 10f64.powf((theirs - own) / 400.0));
                let wins = 1e12 * (1.0 - fails) * (they_fail + (1.0 - they_fail) * chance);
                let mut side = SideTally { wins: wins.round() as u64, ..SideTally::default() };
                side.failures.crash = (1e12 * fails) as u64;
                side
            };
            let sides = [side(field[a], field[b]), side(field[b], field[a])];
            let games = (sides[0].wins + sides[1].wins).max(1_000_000_000_000);
            PairTally { games, sides, ..PairTally::default() }
        };
        ratings(&pairs(field.len()).map(tally).collect::<Vec<_>>(), &vec![false; field.len()])
    }

    /// For each entrant, in how many of 1,000 tournaments its interval covers its long-run rating.
    fn coverage(field: &[Truth], matches: u64, swing: f64) -> Vec<usize> {
        let truth = long_run(field);
        let mut rng = Rng::new(1);
        let mut covered = vec![0; field.len()];
        for _ in 0..1000 {
            let tallies = tournament(field, matches, swing, &mut rng);
            let rated = ratings(&tallies, &vec![swing > 0.0; field.len()]);
            for (entrant, Rating { ci95: [low, high], .. }) in rated.into_iter().enumerate() {
                covered[entrant] += usize::from((low..=high).contains(&truth[entrant].elo));
            }
        }
        covered
    }

    #[test]
    fn a_duel_has_the_textbook_ratings() {
        let rated = ratings(&[played(1000, [640])], &[false; 2]);
        assert!((rated[0].elo - 200.0 * (640.5f64 / 360.5).log10()).abs() < 1e-3);
        assert_eq!(rated[1].elo, -rated[0].elo);
        assert!((rated[0].ci95[1] - rated[0].elo - 11.21).abs() < 0.01);
    }

    #[test]
    fn a_close_field_is_rated_around_its_mean() {
        let rated = long_run(&[(500.0, 0.0), (400.0, 0.0), (0.0, 0.0)]);
        assert_eq!(
            rated.iter().map(|rating| rating.elo).collect::<Vec<_>>(),
            [200.0, 100.0, -300.0]
        );
    }

    #[test]
    fn perfect_scores_stay_finite_and_in_order() {
        for (entrants, games) in [(2, 1), (3, 1_000_000_000), (100, 1), (100, 100_000_000)] {
            let tallies: Vec<_> = pairs(entrants).map(|_| played(games, [games])).collect();
            let learns = vec![true; entrants];
            let model = BradleyTerry::fit(&Vec::from_iter(0..entrants), &tallies, &learns);
            assert!(model.strengths.is_sorted_by(|a, b| a > b), "{entrants} {games}");
            let rated = ratings(&tallies, &learns);
            assert!(rated.iter().all(|it| it.ci95[0] <= it.elo && it.elo <= it.ci95[1]));
            assert!((rated[0].elo + rated[entrants - 1].elo).abs() < 0.01, "{entrants} {games}");
            assert_eq!([rated[entrants - 1].ci95[0], rated[0].ci95[1]], [-ELO_LIMIT, ELO_LIMIT]);
        }
    }

    #[test]
    fn an_entrant_that_never_wins_widens_no_other_interval() {
        let margin = |rated: Vec<Rating>| rated[0].ci95[1] - rated[0].elo;
        let close = played(1000, [640]);
        let one_sided = played(1000, [1000]);
        let alone = margin(ratings(&[close], &[false; 2]));
        assert!((margin(ratings(&[close, one_sided, one_sided], &[false; 3])) - alone).abs() < 0.1);
    }

    #[test]
    fn a_dead_entrant_changes_no_other_rating() {
        let field = [(0.0, 1.0), (-2000.0, 0.0), (0.0, 0.0), (80.0, 0.0)];
        let tallies = tournament(&field, 10, 0.0, &mut Rng::new(1));
        let rated = ratings(&tallies, &[true; 4]);
        assert_eq!(rated[1..], ratings(&tallies[3..], &[true; 3]));
        assert_eq!(rated[0].elo, -ELO_LIMIT);
    }

    #[test]
    fn the_order_is_that_of_wins_when_both_sides_can_fail() {
        let field = [(600.0, 0.5), (500.0, 0.45), (0.0, 0.0), (-10.0, 0.0), (0.0, 0.9), (0.0, 1.0)];
        for seed in 0..100 {
            let tallies = tournament(&field, 1, 0.0, &mut Rng::new(seed));
            let mut wins = [0; 6];
            for ((a, b), tally) in pairs(6).zip(&tallies) {
                wins[a] += tally.sides[0].wins;
                wins[b] += tally.sides[1].wins;
            }
            let rated = ratings(&tallies, &[false; 6]);
            for (a, b) in pairs(6) {
                assert_eq!(rated[a].elo.total_cmp(&rated[b].elo), wins[a].cmp(&wins[b]), "{seed}");
            }
        }
    }

    #[test]
    fn intervals_cover_the_truth_when_matches_differ() {
        for swing in [0.0, 0.25] {
            let covered = coverage(&[(87.0, 0.0), (0.0, 0.0), (-87.0, 0.0)], 10, swing)[0];
            assert!((920..=985).contains(&covered), "{swing}: {covered}");
        }
    }

    #[test]
    fn intervals_cover_the_truth_however_far_apart_the_entrants_are() {
        let mut short = Vec::new();
        for gap in [300.0, 500.0, 800.0, 1100.0, 1400.0, 1700.0, 2200.0] {
            for field in [
                &[(gap, 0.0), (0.0, 0.0)][..],
                &[(80.0, 0.0), (0.0, 0.0), (-gap, 0.0)],
                &[(gap, 0.0), (0.0, 0.0), (-700.0, 0.0)],
                &[(80.0, 0.0), (0.0, 0.0), (-gap, 0.0), (-gap, 0.0), (0.0, 1.0)],
                &[(gap, 0.3), (0.0, 0.1), (-100.0, 0.0), (0.0, 1.0)],
            ] {
                for matches in [1, 10] {
                    let covered = coverage(field, matches, 0.0);
                    if covered.iter().any(|&covered| covered < 920) {
                        short.push(format!("{field:?} in {matches} matches: {covered:?}"));
                    }
                }
            }
        }
        assert!(short.is_empty(), "{short:#?}");
    }
}
