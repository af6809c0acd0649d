//! The strength that ratings are measured from.
//!
//! It is the entrants' mean, unless some are far from it. Games cannot show just how weak an entrant
//! that hardly ever wins is, and a plain mean would pass that doubt on to every rating. So a distant
//! entrant counts as if it were nearer, as in Huber's estimate of a mean.

use super::ELO_PER_STRENGTH;

/// An entrant within this of the centre counts in full.
const NEAR: f64 = 400.0 / ELO_PER_STRENGTH;
/// All of the distance beyond `NEAR` counts for at most this.
const FADE: f64 = 100.0 / ELO_PER_STRENGTH;

pub(super) fn centre(strengths: &[f64]) -> f64 {
    let mut low = strengths.iter().copied().fold(f64::MAX, f64::min);
    let mut high = strengths.iter().copied().fold(f64::MIN, f64::max);
    for _ in 0..60 {
        let middle = low.midpoint(high);
        if balance(strengths, middle) > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// How much of a small change in each strength the centre follows. They add up to 1.
pub(super) fn shares(strengths: &[f64], centre: f64) -> Vec<f64> {
    let total: f64 = strengths.iter().map(|strength| influence(strength - centre)).sum();
    strengths.iter().map(|strength| influence(strength - centre) / total).collect()
}

/// The sum of the distances from `centre`, as far as each counts.
fn balance(strengths: &[f64], centre: f64) -> f64 {
    // The distant entrants' equal parts are summed apart, so that they cancel exactly.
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

fn influence(distance: f64) -> f64 {
    libm::exp(((NEAR - distance.abs()) / FADE).min(0.0))
}
