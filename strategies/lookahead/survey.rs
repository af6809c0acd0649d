//! Figures about the whole position, worked out once and used in every candidate's features.

use super::geometry::{Cover, Geometry};
use super::hunt::{Hunt, greater, lesser};
use crate::Rules;
use crate::inference::{Bits, Estimate, Padded, Plane, update};

/// How many kinds of ship get features of their own. These *planned* kinds are the shortest that
/// are still unhit, not counting ships of one cell.
pub const PLANNED: usize = 3;
/// A kind is not planned for if fewer of its ships than this are expected to be unhit.
const NEGLIGIBLE: f32 = 0.01;
/// A cell with less than this share of the best chance of finding a ship is not worth searching.
const DEAD_SHARE: f32 = 0.03;
/// In a crowded fleet, a miss that borders a ship costs 1. Any shot costs about the chance that the
/// game would have ended without it: this, divided by 1 more than the unhit ships of one cell.
const SHOT_COST: f32 = 1.4;
/// Finishing a ship rules out its border, so a hit on a wounded ship counts this many times.
const WOUNDED_WORTH: f32 = 2.0;
/// A ship of one cell is often found too late for its border to save a shot.
const SINGLE_BORDER: f32 = 0.6;
/// To average over a search, it is sampled at these fractions of its length.
const SAMPLE_POINTS: [f32; 4] = [0.125, 0.375, 0.625, 0.875];

/// Figures about one position. [`read_odds`](Self::read_odds) and then [`plan`](Self::plan) fill
/// them in.
pub struct Survey<const WORDS: usize, const N: usize> {
    pub geometry: Geometry<WORDS>,
    pub touch: bool,
    pub is_crowded: bool,
    /// 1 at the cells that have a neighbour to the left, and at those that have one to the right.
    has_side: [Plane<N>; 2],
    /// The search for each length of ship, longest first.
    pub hunts: Vec<Hunt<WORDS, N>>,
    /// The indices in `hunts` of the planned kinds, shortest first.
    pub planned: Vec<usize>,
    /// The chance of a hit on each cell.
    pub chance: Padded<f32, N>,
    pub best_chance: f32,
    /// The chance that a wounded ship lies on each cell.
    pub wounded: Plane<N>,
    /// Where ships may not touch, about the chance that each cell borders a ship. A shot there is
    /// wasted, since finding that ship would have ruled it out.
    pub bordering: Plane<N>,
    /// The cells where a ship may still be hit.
    pub open: Bits<WORDS>,
    pub cover: Cover<WORDS>,
    /// About how many shots it will take to find every ship.
    pub hunting_left: f32,
    /// The total chance of the cells to the left and right of each cell.
    pub chance_beside: Padded<f32, N>,
    /// For each cell, how much of the search for the shortest ship a hit there is expected to
    /// clear, since the ship that it finds takes room.
    pub cleared: Plane<N>,
    scratch: [Padded<f32, N>; 2],
}

impl<const WORDS: usize, const N: usize> Survey<WORDS, N> {
    pub fn new(rules: &Rules, is_crowded: bool) -> Self {
        let width = rules.width();
        let all_but = |column: usize| {
            Plane(std::array::from_fn(|at| f32::from(at < rules.area() && at % width != column)))
        };
        Self {
            geometry: Geometry::new(rules),
            touch: rules.touch(),
            is_crowded,
            has_side: [all_but(0), all_but(width - 1)],
            hunts: rules.kinds().map(|(length, _)| Hunt::new(length, width)).collect(),
            planned: Vec::new(),
            chance: Padded::zeros(),
            best_chance: 0.0,
            wounded: Plane::ZERO,
            bordering: Plane::ZERO,
            open: Bits::EMPTY,
            cover: Cover::NONE,
            hunting_left: 0.0,
            chance_beside: Padded::zeros(),
            cleared: Plane::ZERO,
            scratch: [Padded::zeros(); 2],
        }
    }

    /// Reads the odds of a position, and works out each cell's chance of a hit.
    #[inline(always)]
    pub fn read_odds(&mut self, estimate: &Estimate) {
        let mut chance = Plane::ZERO;
        for odds in estimate.kinds.iter().filter(|odds| odds.wounded > 0.0) {
            let wounded = odds.wounded_over.first_chunk().expect("an estimate has N lanes");
            update(&mut chance, wounded, |sum, more| sum + more);
        }
        self.wounded = chance;
        for (hunt, odds) in self.hunts.iter_mut().zip(&estimate.kinds) {
            if hunt.unhit > 0.0 || odds.unhit > 0.0 {
                hunt.read_odds(odds);
                update(&mut chance, hunt.over.lanes(), |sum, more| lesser(sum + more, 1.0));
            }
        }
        self.best_chance = chance.greatest();
        self.open = chance.above(1e-4 * self.best_chance);
        *self.chance.lanes_mut() = chance.0;
        if !self.touch {
            self.measure_borders();
        }
    }

    /// Works out `bordering`.
    #[inline(always)]
    fn measure_borders(&mut self) {
        let width = self.geometry.width as isize;
        // The ships over each cell, each with the cell beyond either end.
        let [across, down] = &mut self.scratch;
        *across.lanes_mut() = [0.0; N];
        *down.lanes_mut() = [0.0; N];
        let mut covering = [0.0; N];
        for hunt in self.hunts.iter().filter(|hunt| hunt.unhit > 0.0) {
            let share = if hunt.length == 1 { SINGLE_BORDER } else { 1.0 };
            let add = |sum, more| sum + share * more;
            let mut sums = [0.0; N];
            hunt.starts[0].add_window(&mut sums, 0, -1, hunt.length);
            for (offset, has_side) in [-(hunt.length as isize), 1].into_iter().zip(&self.has_side) {
                let mut ends = *hunt.starts[0].shifted(offset);
                update(&mut ends, has_side, |ships, has_side| ships * has_side);
                update(&mut sums, &ends, |sum, more| sum + more);
            }
            update(across.lanes_mut(), &sums, add);
            sums = [0.0; N];
            hunt.starts[1].add_window(&mut sums, width, -width, hunt.length + 2);
            update(down.lanes_mut(), &sums, add);
            update(&mut covering, hunt.over.lanes(), add);
        }
        let [across, down] = &self.scratch;
        let mut zones = self.sum_of_sides(down);
        update(&mut zones, down.lanes(), |sum, more| sum + more);
        across.add_window(&mut zones, -width, width, 3);
        update(&mut zones, &covering, |zone, covering| greater(zone - covering, 0.0));
        // A cell that a wounded ship may cover lies next to it if not.
        let mut misses = *self.chance.lanes();
        update(
            &mut misses,
            &self.wounded,
            |chance, wounded| {
                if wounded > 0.0 { 1.0 - chance } else { 0.0 }
            },
        );
        update(&mut zones, &misses, greater);
        self.bordering = Plane(zones);
    }

    /// A first guess at how good a shot at each cell is: its chance of a hit. In a crowded fleet, most
    /// cells that border no ship must be shot anyway, so a miss there costs little.
    #[inline(always)]
    pub fn merit(&self) -> Plane<N> {
        let mut merit = Plane(*self.chance.lanes());
        if self.is_crowded {
            let cost = SHOT_COST / (1.0 + self.singles().map_or(0.0, |hunt| hunt.unhit));
            update(&mut merit, &self.wounded, |chance, part| chance + (WOUNDED_WORTH - 1.0) * part);
            update(&mut merit, &self.bordering, |worth, border| worth / (cost + border));
        }
        merit
    }

    /// The search for ships of one cell, if the fleet has any.
    #[inline(always)]
    pub fn singles(&self) -> Option<&Hunt<WORDS, N>> {
        self.hunts.last().filter(|hunt| hunt.length == 1)
    }

    /// Chooses the planned kinds, and works out the rest of the figures.
    #[inline(always)]
    pub fn plan(&mut self) {
        self.planned.clear();
        self.cover = Cover::NONE;
        for (kind, hunt) in self.hunts.iter_mut().enumerate().rev() {
            if hunt.length > 1 && hunt.unhit > NEGLIGIBLE && self.planned.len() < PLANNED {
                self.planned.push(kind);
                hunt.live = Plane(*hunt.over.lanes()).above(DEAD_SHARE * hunt.most_over);
                hunt.judge_alternatives(&self.chance, self.best_chance);
                hunt.share_out(&mut self.scratch);
                if hunt.length == 2 {
                    self.cover = Cover::of(hunt.live, &self.geometry);
                }
            }
        }
        *self.chance_beside.lanes_mut() = self.sum_of_sides(&self.chance);
        self.measure_searches();
        self.measure_clearing();
    }

    /// For each cell, the sum of `values` to its left and right.
    #[inline(always)]
    fn sum_of_sides(&self, values: &Padded<f32, N>) -> [f32; N] {
        let mut left = *values.shifted(-1);
        let mut right = *values.shifted(1);
        update(&mut left, &self.has_side[0], |value, has_side| value * has_side);
        update(&mut right, &self.has_side[1], |value, has_side| value * has_side);
        update(&mut left, &right, |left, right| left + right);
        left
    }

    /// Works out `hunting_left`, and each hunt's `shots_saved`.
    #[inline(always)]
    fn measure_searches(&mut self) {
        let mut longest: f32 = 0.0;
        for kind in 0..self.hunts.len() {
            let mut shots_saved = 0.0;
            if self.hunts[kind].unhit > NEGLIGIBLE {
                let shots = self.hunts[kind].search_length();
                longest = longest.max(shots);
                let found = self.found_during(shots, Some(kind));
                for (point, found) in SAMPLE_POINTS.into_iter().zip(found) {
                    shots_saved += (1.0 - point) * found * shots / SAMPLE_POINTS.len() as f32;
                }
            }
            self.hunts[kind].shots_saved = shots_saved;
        }
        let found: f32 = self.found_during(longest, None).iter().sum();
        self.hunting_left = (1.0 - found / SAMPLE_POINTS.len() as f32) * longest;
    }

    /// The chance that every unhit ship is found by each sample point of a search of this many
    /// shots. One ship of the kind `except` is left out.
    #[inline(always)]
    fn found_during(&self, shots: f32, except: Option<usize>) -> [f32; 4] {
        let mut found = [1.0; 4];
        for (kind, hunt) in self.hunts.iter().enumerate() {
            let mut expected = hunt.unhit - f32::from(Some(kind) == except);
            while expected > 0.0 {
                let searches = shots / hunt.search_length();
                update(&mut found, &SAMPLE_POINTS, |found, point| {
                    found * (1.0 - lesser(expected, 1.0) * (1.0 - lesser(point * searches, 1.0)))
                });
                expected -= 1.0;
            }
        }
        found
    }

    /// Works out `cleared`. Where ships may not touch, a ship also clears the cells along its sides.
    #[inline(always)]
    fn measure_clearing(&mut self) {
        self.cleared = Plane::ZERO;
        let Some(shortest) = self.hunts.iter().rposition(|hunt| hunt.unhit > NEGLIGIBLE) else {
            return;
        };
        let sought = &self.hunts[shortest];
        for axis in 0..2 {
            let mut band = *sought.over.lanes();
            if !self.touch && axis == 0 {
                let width = self.geometry.width as isize;
                sought.over.add_window(&mut band, -width, 2 * width, 2);
            } else if !self.touch {
                update(&mut band, &self.sum_of_sides(&sought.over), |sum, more| sum + more);
            }
            let [cells, scratch] = &mut self.scratch;
            *cells.lanes_mut() = band;
            for hunt in self.hunts[..shortest].iter().filter(|hunt| hunt.unhit > NEGLIGIBLE) {
                let cleared = &mut self.cleared;
                hunt.add_over_placements(axis, cells, scratch, cleared, |ships, under| {
                    ships * under
                });
            }
        }
        self.cleared.scale(sought.presence() / sought.most_over);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::inference::{Crowding, Spacing};
    use crate::{Observation, Ship};

    #[test]
    fn bordering_matches_going_through_the_placements() {
        let rules = Rules::new(9, 7, &[4, 2, 1]).unwrap().with_touch(false);
        let mut seen = Observation::new(&rules);
        for shot in ["B2=miss", "D9=miss", "G4=miss"] {
            seen.record(shot.parse().unwrap()).unwrap();
        }
        let mut estimate = Estimate::new(&rules);
        Crowding::of(&rules).estimator(&rules, Spacing::Indifferent).estimate(&seen, &mut estimate);
        let mut survey = Survey::<1, 104>::new(&rules, true);
        survey.read_odds(&estimate);
        for cell in seen.unshot() {
            let spot = Ship::single(cell);
            let mut plain = 0.0;
            for odds in &estimate.kinds {
                let share = if odds.length == 1 { SINGLE_BORDER } else { 1.0 };
                for ship in rules.placements(odds.length) {
                    let ships = odds.starts[ship.direction() as usize][rules.index(ship.start())];
                    plain += share * ships * f32::from(ship.touches(spot) && !ship.overlaps(spot));
                }
            }
            let fast = survey.bordering[rules.index(cell)];
            assert!((fast - plain).abs() < 1e-5, "{cell}: {fast} against {plain}");
        }
    }
}
