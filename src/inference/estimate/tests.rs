//! Measures the estimate against the exact odds.

use super::*;
use crate::inference::Counter;
use crate::{Announce, Catalog, Dealer, Placer, Shooter};

/// The mean error in the chance of a hit, over the likelier half of the cells before each shot of
/// some games, and the largest factor by which the count of layouts is off.
fn errors(rules: &Rules, games: u64, skipped: usize) -> (f64, f64) {
    let dealer = Dealer::new(rules, Placer::Uniform, 1).unwrap();
    let mut shooter = Shooter::new(&Catalog::default(), "density", rules).unwrap();
    let mut counter = Counter::new(rules, Counter::PATIENT);
    let mut estimator = estimator(rules, Spacing::Indifferent);
    let mut estimate = Estimate::new(rules);
    let mut errors = Vec::new();
    let mut factor: f64 = 1.0;
    for number in 0..games {
        let mut game = dealer.deal(number);
        for shots in (skipped..game.play(&mut shooter).unwrap()).step_by(3) {
            let seen = game.observation().prefix(shots);
            let counts = counter.count(&seen).unwrap();
            assert!(estimator.estimate(&seen, &mut estimate));
            let ratio = estimate.layouts / counts.layouts as f64;
            factor = factor.max(ratio).max(1.0 / ratio);
            let exact = |cell| counts.by_cell[rules.index(cell)] as f64 / counts.layouts as f64;
            let best = seen.unshot().map(exact).fold(0.0, f64::max);
            let chances = chances(&estimate, rules);
            for cell in seen.unshot().filter(|&cell| exact(cell) > best / 2.0) {
                errors.push((exact(cell) - f64::from(chances[rules.index(cell)])).abs());
            }
        }
    }
    (errors.iter().sum::<f64>() / errors.len() as f64, factor)
}

fn chances(estimate: &Estimate, rules: &Rules) -> Vec<f32> {
    let mut chances = vec![0.0; rules.area()];
    let mut over = chances.clone();
    for kind in &estimate.kinds {
        kind.unhit_over(rules.width(), &mut over);
        for (cell, chance) in chances.iter_mut().enumerate() {
            *chance += over[cell] + kind.wounded_over[cell];
        }
    }
    chances
}

#[test]
fn two_ships_on_an_empty_board_are_estimated_exactly() {
    for touch in [true, false] {
        for fleet in [[4, 2], [3, 3], [2, 1]] {
            let rules = Rules::new(13, 3, &fleet).unwrap().with_touch(touch);
            let seen = Observation::new(&rules);
            let odds = crate::Odds::of(&seen).unwrap();
            let mut estimate = Estimate::new(&rules);
            assert!(estimator(&rules, Spacing::Indifferent).estimate(&seen, &mut estimate));
            assert!((estimate.layouts / odds.layouts() as f64 - 1.0).abs() < 1e-4);
            for (cell, chance) in rules.cells().zip(chances(&estimate, &rules)) {
                assert!(
                    (odds.probability(cell) - f64::from(chance)).abs() < 1e-5,
                    "{rules} {cell}"
                );
            }
        }
    }
}

/// The bounds sit just above the errors in `docs/lookahead.md`, which `--nocapture` prints.
#[test]
fn it_is_close_to_the_exact_odds_in_real_games() {
    let classic = Rules::default();
    let mut too_far = Vec::new();
    for (rules, games, most, most_factor) in [
        (classic.clone(), 10, 0.002, 1.1),
        (classic.clone().with_announce(Announce::None), 10, 0.004, 1.3),
        (classic.with_touch(false), 10, 0.01, 1.9),
        (Rules::preset("gamepigeon-8").unwrap(), 3, 0.07, 23.0),
        (Rules::preset("russian").unwrap(), 1, 0.03, 11.0),
    ] {
        let (error, factor) = errors(&rules, games, 2);
        println!(
            "{rules}: the mean error is {error:.4}, and the count is off by {factor:.2} at most"
        );
        if error >= most || factor >= most_factor {
            too_far.push(rules.to_string());
        }
    }
    assert!(too_far.is_empty(), "{too_far:?}");
}

#[test]
fn weights_multiply_over_a_layouts_ships() {
    let rules = Rules::new(5, 1, &[2, 1]).unwrap();
    let mut estimator = estimator(&rules, Spacing::Apart);
    estimator.set_weights(&|ship| if ship.start().column() == 0 { 3.0 } else { 1.0 });
    let mut estimate = Estimate::new(&rules);
    assert!(estimator.estimate(&Observation::new(&rules), &mut estimate));
    // Four of the six layouts have a ship on A1.
    assert!((estimate.layouts - 14.0).abs() < 0.01, "{}", estimate.layouts);
    assert!((chances(&estimate, &rules)[0] - 12.0 / 14.0).abs() < 0.001);
}
