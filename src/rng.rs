//! Seeded randomness that is the same in every release and on every processor.
//!
//! Only raw PCG output is used, because `rand` may change its ranges and shuffles between versions.

use std::fmt;

use rand::Rng as _;
use rand_pcg::Pcg64Mcg;

/// What a stream of random numbers is for. Streams with different purposes are independent.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Fleet = 1,
    Strategy = 2,
    /// Trial draws, which decide which sampler of fleets to use.
    SamplerTrial = 3,
    /// Who starts a two-player game, and how the opponent sees the board.
    Versus = 4,
    /// The ships that a person asks to have placed at random.
    OwnFleet = 5,
    /// The choices of a placer that is built for a match.
    Hider = 6,
    /// The order in which a file's fleets are played, in a run that may stop early.
    Order = 7,
    /// The moves of a search for hard fleets.
    Search = 8,
    /// The seed of each round of that search's games.
    Round = 9,
    /// A layout that fits a position. It must tell nothing of the fleet of the same seed's game.
    Posterior = 10,
}

/// A strategy's own source of randomness.
///
/// A run gives each game its own generator, which depends only on the run's seed and the game's
/// number.
///
/// ```
/// use battleship_lab::Rng;
///
/// let mut rng = Rng::new(7);
/// assert!(rng.below(6) < 6);
/// assert_eq!(rng.choose(&["only"]), Some(&"only"));
/// ```
#[derive(Clone)]
pub struct Rng(Pcg64Mcg);

impl Rng {
    /// A generator for testing a strategy outside a run.
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0, Purpose::Strategy)
    }

    /// The generator for one purpose in one game. All three arguments are hashed into the whole
    /// state, so that runs with neighbouring seeds share no games.
    #[inline(always)]
    pub(crate) fn stream(seed: u64, game: u64, purpose: Purpose) -> Self {
        let key = mix(seed ^ mix(purpose as u64));
        let low = mix(key.wrapping_add(game.wrapping_mul(GOLDEN)));
        let high = mix(low ^ key);
        Self(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including `bound`, each equally likely. 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        // Lemire's method: the division runs about once in 2^64 / bound draws.
        let bound = bound as u64;
        let mut product = u128::from(self.next_u64()) * u128::from(bound);
        if (product as u64) < bound {
            std::hint::cold_path();
            while (product as u64) < bound.wrapping_neg() % bound {
                product = u128::from(self.next_u64()) * u128::from(bound);
            }
        }
        (product >> 64) as usize
    }

    /// One of `items`, each equally likely, or `None` if there are none.
    #[inline(always)]
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// A random index, with a chance in proportion to its weight. `totals` are the running totals
    /// of the weights, and must not be empty.
    pub(crate) fn weighted_index(&mut self, totals: &[f64]) -> usize {
        let last = totals.len() - 1;
        let point = self.fraction() * totals[last];
        totals[..last].partition_point(|&total| total <= point)
    }

    /// A random index, with these chances, which sum to 1. It suits chances that are used just once.
    pub(crate) fn weighted(&mut self, chances: impl Iterator<Item = f64>) -> usize {
        let mut left = self.fraction();
        let mut drawn = 0;
        for (index, chance) in chances.enumerate() {
            if left >= 0.0 && chance > 0.0 {
                drawn = index;
                left -= chance;
            }
        }
        drawn
    }

    /// A number from 0 up to 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// [`below`](Self::below) for a positive bound of up to 128 bits.
    pub(crate) fn below_wide(&mut self, bound: u128) -> u128 {
        loop {
            let bits = u128::from(self.next_u64()) << 64 | u128::from(self.next_u64());
            let number = bits >> bound.leading_zeros();
            if number < bound {
                return number;
            }
        }
    }
}

/// Hides the state, because the seed could be found from it.
impl fmt::Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rng").finish_non_exhaustive()
    }
}

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// One step of SplitMix64 (Steele, Lea and Flood), a bijection.
#[inline]
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbouring_streams_differ() {
        let mut firsts = HashSet::new();
        for seed in 0..50 {
            for game in 0..50 {
                for purpose in [
                    Purpose::Fleet,
                    Purpose::Strategy,
                    Purpose::SamplerTrial,
                    Purpose::Versus,
                    Purpose::OwnFleet,
                    Purpose::Hider,
                    Purpose::Order,
                ] {
                    assert!(firsts.insert(Rng::stream(seed, game, purpose).next_u64()));
                }
            }
        }
    }

    #[test]
    fn draws_reach_every_value_below_the_bound() {
        let mut rng = Rng::new(1);
        let narrow: HashSet<usize> = (0..200).map(|_| rng.below(5)).collect();
        let wide: HashSet<u128> = (0..200).map(|_| rng.below_wide(5)).collect();
        assert_eq!(narrow, (0..5).collect());
        assert_eq!(wide, (0..5).collect());
        assert_eq!(rng.below(0), 0);
    }
}
