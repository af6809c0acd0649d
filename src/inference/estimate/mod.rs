//! Nearly exact odds, ship by ship, for any rules and with a weight on each placement.
//!
//! Every explanation of the hits is listed. The unhit ships are not: each is spread over its
//! placements, and [`crowding`] allows for how they push each other aside.

mod estimator;
mod likely;
mod propagation;

pub(crate) use estimator::{Estimator, Spacing, estimator};

use crate::board::Rules;

/// The odds of a position. Its lists are by cell, in reading order.
#[derive(Clone)]
pub(crate) struct Estimate {
    /// Roughly how many layouts fit, or their total weight.
    pub layouts: f64,
    /// The chance that the unhit ships would clash, were each placed without regard to the others.
    pub crowding: f32,
    /// Longest first.
    pub kinds: Vec<KindOdds>,
    /// The chance that a shot completes a wounded ship.
    pub sinking: Vec<f32>,
}

/// Expected numbers of the ships of one length.
#[derive(Clone)]
pub(crate) struct KindOdds {
    pub length: usize,
    pub unhit: f32,
    /// Hit, but afloat.
    pub wounded: f32,
    /// The unhit ones that begin at each cell, across and down.
    pub starts: [Vec<f32>; 2],
    /// The wounded ones over each unshot cell.
    pub wounded_over: Vec<f32>,
}

impl Estimate {
    pub fn new(rules: &Rules) -> Self {
        let zeros = || vec![0.0; rules.area()];
        let kind = |(length, _)| KindOdds {
            length,
            unhit: 0.0,
            wounded: 0.0,
            starts: [zeros(), zeros()],
            wounded_over: zeros(),
        };
        Self {
            layouts: 0.0,
            crowding: 0.0,
            kinds: rules.kinds().map(kind).collect(),
            sinking: zeros(),
        }
    }

    pub fn clear(&mut self) {
        self.layouts = 0.0;
        self.crowding = 0.0;
        self.sinking.fill(0.0);
        for kind in &mut self.kinds {
            kind.unhit = 0.0;
            kind.wounded = 0.0;
            kind.starts[0].fill(0.0);
            kind.starts[1].fill(0.0);
            kind.wounded_over.fill(0.0);
        }
    }

    /// Adds this share of another's odds, to build up a mixture.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, share: f32) {
        let add_list = |totals: &mut [f32], more: &[f32]| {
            for (total, more) in totals.iter_mut().zip(more) {
                *total += share * more;
            }
        };
        self.crowding += share * other.crowding;
        add_list(&mut self.sinking, &other.sinking);
        for (kind, more) in self.kinds.iter_mut().zip(&other.kinds) {
            kind.unhit += share * more.unhit;
            kind.wounded += share * more.wounded;
            add_list(&mut kind.starts[0], &more.starts[0]);
            add_list(&mut kind.starts[1], &more.starts[1]);
            add_list(&mut kind.wounded_over, &more.wounded_over);
        }
    }
}

impl KindOdds {
    /// Writes the expected number of unhit ships over each cell, on a board this wide.
    #[inline(always)]
    pub fn unhit_over(&self, width: usize, over: &mut [f32]) {
        over.fill(0.0);
        for (starts, step) in self.starts.iter().zip([1, width]) {
            for along in 0..self.length {
                for (total, start) in over.iter_mut().skip(along * step).zip(starts) {
                    *total += start;
                }
            }
        }
    }
}
