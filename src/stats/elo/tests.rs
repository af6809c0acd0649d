use super::*;
use crate::rng::Rng;
use crate::stats::SideTally;
use crate::stats::matches::tests::played;

/// An entrant's Elo, and the share of its games that it fails.
type Truth = (f64, f64);

/// Each match has a form of its own, which moves its chance by up to `swing` either way.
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
    assert_eq!(rated.iter().map(|rating| rating.elo).collect::<Vec<_>>(), [200.0, 100.0, -300.0]);
}

#[test]
fn perfect_scores_stay_finite_and_in_order() {
    for (entrants, games) in [(2, 1), (3, 1_000_000_000), (100, 1), (100, 100_000_000)] {
        let tallies: Vec<_> = pairs(entrants).map(|_| played(games, [games])).collect();
        let learns = vec![true; entrants];
        let model = Model::fit(&Vec::from_iter(0..entrants), &tallies, &learns);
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
    let rout = played(1000, [1000]);
    let alone = margin(ratings(&[close], &[false; 2]));
    assert!((margin(ratings(&[close, rout, rout], &[false; 3])) - alone).abs() < 0.1);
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
