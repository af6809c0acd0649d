//! Figures about the whole position, worked out once and used in every candidate's features.

use super::geometry::{Cover, Geometry};
use crate::Rules;
use crate::inference::{Bits, Estimate, KindOdds, LayoutCounts};

/// How many kinds of ship get features of their own. These *planned* kinds are the shortest that
/// are still unhit, not counting ships of one cell.
pub const PLANNED: usize = 3;
/// A kind is not planned for if fewer of its ships than this are expected to be unhit.
const NEGLIGIBLE: f32 = 0.01;
/// A cell with less than this share of the best chance of finding a ship is not worth searching.
const DEAD_SHARE: f32 = 0.03;
/// To average over a search, it is sampled at these fractions of its length.
const SAMPLE_POINTS: [f32; 4] = [0.125, 0.375, 0.625, 0.875];

/// Figures about the search for the unhit ships of one length.
#[derive(Clone)]
pub struct KindSurvey<const WORDS: usize> {
    pub length: usize,
    /// The expected number of these ships.
    pub unhit: f32,
    /// The expected number of these ships over each cell.
    pub over: Vec<f32>,
    /// The greatest value in `over`.
    pub most_over: f32,
    /// The number of equally likely placements that would be as hard to search.
    pub room: f32,
    /// The cells that are worth searching for these ships.
    pub live: Bits<WORDS>,
    /// About how many shots would be saved if one of these ships were found now.
    pub shots_saved: f32,
}

impl<const WORDS: usize> KindSurvey<WORDS> {
    /// About the chance that at least one such ship is still unhit.
    #[inline(always)]
    pub fn presence(&self) -> f32 {
        self.unhit.min(1.0)
    }

    /// About how many shots it would take to try every placement of these ships.
    #[inline(always)]
    pub fn search_length(&self) -> f32 {
        if self.length == 1 { 0.5 + self.room } else { 0.5 + 0.6 * self.room / self.length as f32 }
    }

    /// The chance that these ships are found within this many shots, leaving out `except` of them.
    #[inline(always)]
    fn found_within(&self, shots: f32, except: f32) -> f32 {
        let each = (shots / self.search_length()).min(1.0);
        let mut found = 1.0;
        let mut expected = self.unhit - except;
        while expected > 0.0 {
            found *= 1.0 - expected.min(1.0) * (1.0 - each);
            expected -= 1.0;
        }
        found
    }

    /// Reads this kind's odds, and works out `over`, `most_over` and `room`.
    #[inline(always)]
    fn measure(&mut self, odds: &KindOdds, width: usize) {
        self.unhit = odds.unhit;
        odds.unhit_over(width, &mut self.over);
        self.most_over = greatest(&self.over);
        let mut squares = [0.0; 8];
        for eight in odds.starts[0].chunks(8).chain(odds.starts[1].chunks(8)) {
            for (sum, start) in squares.iter_mut().zip(eight) {
                *sum += start * start;
            }
        }
        self.room = self.unhit * self.unhit / squares.iter().sum::<f32>().max(1e-12);
    }
}

/// Figures about one position. [`read_odds`](Self::read_odds) and then [`plan`](Self::plan) fill
/// them in.
pub struct Survey<const WORDS: usize> {
    pub geometry: Geometry<WORDS>,
    /// The figures for each length of ship, longest first.
    pub kinds: Vec<KindSurvey<WORDS>>,
    /// The indices in `kinds` of the planned kinds, shortest first.
    pub planned: Vec<usize>,
    /// The chance of a hit on each cell.
    pub chance: Vec<f32>,
    pub best_chance: f32,
    /// True if `chance` comes from an exact count.
    pub is_exact: bool,
    /// The chance that a wounded ship lies on each cell.
    pub wounded: Vec<f32>,
    /// The cells where a ship may still be hit.
    pub open: Bits<WORDS>,
    pub cover: Cover<WORDS>,
    /// About how many shots it will take to find every ship.
    pub hunting_left: f32,
}

impl<const WORDS: usize> Survey<WORDS> {
    pub fn new(rules: &Rules) -> Self {
        let zeros = || vec![0.0; rules.area()];
        let kind = |(length, _)| KindSurvey {
            length,
            unhit: 0.0,
            over: zeros(),
            most_over: 0.0,
            room: 0.0,
            live: Bits::EMPTY,
            shots_saved: 0.0,
        };
        Self {
            geometry: Geometry::new(rules),
            kinds: rules.kinds().map(kind).collect(),
            planned: Vec::new(),
            chance: zeros(),
            best_chance: 0.0,
            is_exact: false,
            wounded: zeros(),
            open: Bits::EMPTY,
            cover: Cover::NONE,
            hunting_left: 0.0,
        }
    }

    /// Reads the odds of a position. The chances of a hit come from `exact`, if it is given.
    #[inline(always)]
    pub fn read_odds(&mut self, estimate: &Estimate, exact: Option<&LayoutCounts>) {
        self.wounded.fill(0.0);
        self.chance.fill(0.0);
        for (ships, odds) in self.kinds.iter_mut().zip(&estimate.kinds) {
            if ships.unhit > 0.0 || odds.unhit > 0.0 {
                ships.measure(odds, self.geometry.width);
            }
            for (total, more) in self.wounded.iter_mut().zip(&odds.wounded_over) {
                *total += more;
            }
            for ((total, wounded), unhit) in
                self.chance.iter_mut().zip(&odds.wounded_over).zip(&ships.over)
            {
                *total += wounded + unhit;
            }
        }
        self.is_exact = exact.is_some();
        for (index, chance) in self.chance.iter_mut().enumerate() {
            *chance = match exact {
                Some(counts) if *chance > 0.0 => {
                    (counts.by_cell[index] as f64 / counts.layouts as f64) as f32
                }
                _ => chance.min(1.0),
            };
        }
        self.best_chance = greatest(&self.chance);
        self.open = above(&self.chance, 1e-4 * self.best_chance);
    }

    /// Chooses the planned kinds, and works out how many shots the search for each kind will cost.
    #[inline(always)]
    pub fn plan(&mut self) {
        self.planned.clear();
        self.cover = Cover::NONE;
        for (kind, ships) in self.kinds.iter_mut().enumerate().rev() {
            if ships.length > 1 && ships.unhit > NEGLIGIBLE && self.planned.len() < PLANNED {
                self.planned.push(kind);
                ships.live = above(&ships.over, DEAD_SHARE * ships.most_over);
                if ships.length == 2 {
                    self.cover = Cover::of(ships.live, &self.geometry);
                }
            }
        }
        let mut longest: f32 = 0.0;
        for kind in 0..self.kinds.len() {
            let search_length = self.kinds[kind].search_length();
            let mut shots_saved = 0.0;
            if self.kinds[kind].unhit > NEGLIGIBLE {
                longest = longest.max(search_length);
                for point in SAMPLE_POINTS {
                    shots_saved +=
                        (1.0 - point) * self.found_within(point * search_length, Some(kind));
                }
            }
            self.kinds[kind].shots_saved = shots_saved * search_length / SAMPLE_POINTS.len() as f32;
        }
        let unfound = SAMPLE_POINTS.map(|point| 1.0 - self.found_within(point * longest, None));
        self.hunting_left = unfound.iter().sum::<f32>() * longest / SAMPLE_POINTS.len() as f32;
    }

    /// The chance that every unhit ship is found within this many shots. One ship of the kind
    /// `except` is left out.
    #[inline(always)]
    fn found_within(&self, shots: f32, except: Option<usize>) -> f32 {
        let mut found = 1.0;
        for (kind, ships) in self.kinds.iter().enumerate() {
            found *= ships.found_within(shots, f32::from(Some(kind) == except));
        }
        found
    }
}

/// The greatest of some floats that are not negative. Their bits sort as they do, and comparing
/// bits is faster.
#[inline(always)]
fn greatest(values: &[f32]) -> f32 {
    f32::from_bits(values.iter().map(|value| value.to_bits() as i32).fold(0, i32::max) as u32)
}

/// The indices of the values that are greater than `least`.
#[inline(always)]
fn above<const WORDS: usize>(values: &[f32], least: f32) -> Bits<WORDS> {
    let mut words = [0; WORDS];
    for (chunk, values) in values.chunks(32).enumerate() {
        let mut bits = 0u32;
        for (bit, &value) in values.iter().enumerate() {
            bits |= u32::from(value > least) << bit;
        }
        words[chunk / 4] |= u128::from(bits) << (32 * (chunk % 4));
    }
    Bits(words)
}
