//! Takes the luck out of a game's shots, by control variates. `docs/luck.md` explains the method.

mod features;
mod fit;
mod surprises;

use thiserror::Error;

pub(crate) use self::fit::LeastSquares;
pub(crate) use self::surprises::{Meter, meter};
use crate::fleet::{Fleets, Placer};

/// Adjusted shots are tallied as whole numbers of this many parts to a shot.
pub(crate) const PARTS: f64 = 1e6;

/// What each of a game's terms is worth, in shots.
#[derive(Clone, Debug)]
pub(crate) struct Weights(pub Vec<f64>);

impl Weights {
    pub const LENGTH: usize = features::TERMS;

    /// How many more shots than usual luck cost, in a game with these terms.
    pub fn luck(&self, terms: &[f32]) -> f64 {
        // Four sums side by side are quicker than one, and their order is as fixed.
        let mut sums = [0.0; 4];
        for (weights, terms) in self.0.as_chunks::<4>().0.iter().zip(terms.as_chunks::<4>().0) {
            for lane in 0..4 {
                sums[lane] += weights[lane] * f64::from(terms[lane]);
            }
        }
        sums.iter().sum()
    }

    /// The game's score without its luck, in [`PARTS`].
    pub fn adjusted(&self, shots: usize, terms: &[f32]) -> i64 {
        ((shots as f64 - self.luck(terms)) * PARTS).round() as i64
    }
}

/// Why the luck in these fleets cannot be measured.
#[derive(Clone, Debug, Error)]
pub(crate) enum LuckError {
    #[error("the luck cannot be taken out of a file's fleets, whose odds are unknown")]
    Boards,
    #[error(
        "the luck cannot be taken out with the placer {0}, since a ship's odds given the others \
         are not simple counts; it can with uniform, edges and spread"
    )]
    Placer(Placer),
}

/// The placer of these fleets, if it puts each ship with equal chance wherever it may go, given the
/// other ships.
pub(crate) fn even_placer(fleets: &Fleets) -> Result<Placer, LuckError> {
    match fleets.placer().ok_or(LuckError::Boards)? {
        placer @ (Placer::Uniform | Placer::Edges | Placer::Spread) => Ok(placer),
        placer => Err(LuckError::Placer(placer)),
    }
}
