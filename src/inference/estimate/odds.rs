//! The estimated odds of a position.

use crate::board::Rules;

/// The estimated odds of a position. Its lists have an entry for each cell, in reading order.
#[derive(Clone)]
pub(crate) struct Estimate {
    /// Roughly how many layouts fit, or their total weight if placements have weights.
    pub layouts: f64,
    /// The chance that two unhit ships would clash, if each were placed independently.
    pub clash_chance: f32,
    /// The odds for each length of ship, longest first.
    pub kinds: Vec<KindOdds>,
    /// The chance that a shot at each cell sinks a ship that was hit before.
    pub sinking: Vec<f32>,
}

/// The odds for the ships of one length, as expected numbers of ships.
#[derive(Clone)]
pub(crate) struct KindOdds {
    pub length: usize,
    /// The ships with no hit.
    pub unhit: f32,
    /// The *wounded* ships: those that are hit but still afloat.
    pub wounded: f32,
    /// The unhit ships that start at each cell: across, and then down.
    pub starts: [Vec<f32>; 2],
    /// The wounded ships that cover each unshot cell.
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
            clash_chance: 0.0,
            kinds: rules.kinds().map(kind).collect(),
            sinking: zeros(),
        }
    }

    pub fn clear(&mut self) {
        self.layouts = 0.0;
        self.clash_chance = 0.0;
        self.sinking.fill(0.0);
        for kind in &mut self.kinds {
            kind.unhit = 0.0;
            kind.wounded = 0.0;
            kind.starts[0].fill(0.0);
            kind.starts[1].fill(0.0);
            kind.wounded_over.fill(0.0);
        }
    }

    /// Adds the odds of `other`, multiplied by `share`, to build up a mixture.
    #[inline(always)]
    pub fn add(&mut self, other: &Self, share: f32) {
        let add_list = |totals: &mut [f32], more: &[f32]| {
            for (total, more) in totals.iter_mut().zip(more) {
                *total += share * more;
            }
        };
        self.clash_chance += share * other.clash_chance;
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
    /// Writes the expected number of unhit ships over each cell of a board of this `width`.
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
