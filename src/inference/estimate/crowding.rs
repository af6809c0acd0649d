//! How much room the fleet has under a set of rules. That decides how the odds are worked out.

use super::estimator::{Estimator, MAX_ROUNDS, Spacing, estimator};
use super::odds::Estimate;
use super::packed::packed_estimator;
use crate::board::{Observation, Rules};
use crate::inference::Frame;

/// A game with at most this many layouts and cells is nearly all endgame.
const SMALL_LAYOUTS: f64 = 2000.0;
const SMALL_AREA: usize = 64;
/// A board is packed if its ships clash with more than this chance, and its frame has few enough
/// cells for a layout index to be quick.
const PACKED_CLASH_CHANCE: f32 = 0.9;
const PACKED_AREA_APART: usize = 100;
const PACKED_AREA_TOUCHING: usize = 49;
/// A fleet is crowded if its ships clash with more than this chance.
const CROWDED_CLASH_CHANCE: f32 = 0.99;

#[derive(Clone, Copy)]
pub(crate) struct Crowding {
    /// About how many layouts there are.
    pub layouts: f64,
    /// The chance that some ships would clash, if each were placed without regard to the others.
    clash_chance: f32,
    pub is_small: bool,
    pub is_packed: bool,
}

impl Crowding {
    pub fn of(rules: &Rules) -> Self {
        let mut opening = Estimate::new(rules);
        estimator(rules, Spacing::Indifferent, 2).estimate(&Observation::new(rules), &mut opening);
        let Estimate { layouts, clash_chance, .. } = opening;
        let packed_area = if rules.touch() { PACKED_AREA_TOUCHING } else { PACKED_AREA_APART };
        Self {
            layouts,
            clash_chance,
            is_small: layouts <= SMALL_LAYOUTS && rules.area() <= SMALL_AREA,
            is_packed: clash_chance > PACKED_CLASH_CHANCE && Frame::new(rules).area <= packed_area,
        }
    }

    pub fn is_crowded(self) -> bool {
        self.clash_chance > CROWDED_CLASH_CHANCE
    }

    /// The estimator that suits these rules, for a placer with this spacing.
    pub fn estimator(self, rules: &Rules, spacing: Spacing) -> Box<dyn Estimator> {
        let exact = match spacing {
            _ if !self.is_small && !self.is_packed => None,
            Spacing::Indifferent => packed_estimator(rules),
            Spacing::Apart => packed_estimator(&rules.clone().with_touch(false)),
            Spacing::Together(_) => None,
        };
        // More rounds of belief propagation pay only where ships often clash.
        let rounds = match self.clash_chance {
            ..0.7 => 1,
            ..CROWDED_CLASH_CHANCE => 4,
            _ => MAX_ROUNDS,
        };
        exact.unwrap_or_else(|| estimator(rules, spacing, rounds))
    }
}
