//! The network's inputs, or *features*: numbers that describe a position and a candidate shot.
//!
//! No feature changes when the board is turned or mirrored, and none is tied to one size or fleet.
//! The constant factors only bring each feature near 1. The weights were fitted to these exact
//! features, so changing one means training again.

use super::geometry::RINGS;
use super::hunt::{Hunt, greater, lesser};
use super::survey::{PLANNED, Survey};
use crate::inference::{Estimate, Padded};
use crate::{Announce, Observation};

pub const POSITION_FEATURES: usize = 4 * PLANNED + 20;
pub const SHOT_FEATURES: usize = ODDS + HUNTING * PLANNED + COVERING + RINGS + RIM_STEPS;
const ODDS: usize = 16;
const HUNTING: usize = 9;
const COVERING: usize = 7;
/// A row or column has a feature for its distance from the edge, if that is less than this.
const RIM_STEPS: usize = 4;

pub type PositionFeatures = [f32; POSITION_FEATURES];
pub type ShotFeatures = [f32; SHOT_FEATURES];

/// A cell that is worth a shot.
#[derive(Clone)]
pub struct Candidate {
    /// The cell's number, in reading order.
    pub index: usize,
    /// The chance of a hit.
    pub chance: f32,
    /// The misses that a shot here saves. Only differences between candidates have a meaning.
    pub score: f32,
    pub features: ShotFeatures,
}

impl<const WORDS: usize, const N: usize> Survey<WORDS, N> {
    /// The features that all shots in the position share.
    #[inline(always)]
    pub fn position_features(&self, estimate: &Estimate, seen: &Observation) -> PositionFeatures {
        let rules = seen.rules();
        let mut features = [0.0; POSITION_FEATURES];
        let mut others: f32 = self.hunts.iter().map(|hunt| hunt.unhit).sum();
        for (&kind, features) in self.planned.iter().zip(features.as_chunks_mut::<4>().0) {
            let hunt = &self.hunts[kind];
            others -= hunt.unhit;
            *features = [
                hunt.unhit.min(3.0),
                hunt.presence() * (hunt.room / 50.0).sqrt().min(2.5),
                hunt.presence() * 3.0 / hunt.length as f32,
                hunt.presence() * (hunt.shots_saved / 5.0).min(6.0),
            ];
        }
        let singles = self.singles().map_or(0.0, |hunt| hunt.unhit);
        let unhit_cells: f32 = self.hunts.iter().map(|hunt| hunt.unhit * hunt.length as f32).sum();
        features[4 * PLANNED..].copy_from_slice(&[
            1.0,
            (others - singles).min(4.0) / 2.0,
            singles.min(4.0) / 2.0,
            singles.min(1.0),
            estimate.kinds.iter().map(|kind| kind.wounded).sum::<f32>().min(3.0),
            self.planned.first().map_or(0.0, |&kind| estimate.kinds[kind].wounded),
            2.0 * self.best_chance,
            (self.cover.size as f32 / 25.0).min(3.0) * self.pairs().map_or(0.0, Hunt::presence),
            ((rules.ship_cells() - seen.hits().count()) as f32 / 10.0).min(3.0),
            (unhit_cells / 10.0).min(3.0),
            (self.hunting_left / 12.0).min(5.0),
            (self.open.len() as f32 / 50.0).min(3.0),
            (estimate.search_cost / 2.0).min(4.0),
            estimate.all_found,
            estimate.clash_chance,
            self.wounded.greatest(),
            f32::from(!rules.touch()),
            f32::from(rules.announce() == Announce::Sunk && rules.touch()),
            f32::from(rules.announce() == Announce::None),
            f32::from(rules.announce() == Announce::HitLength),
        ]);
        features
    }

    /// Fills in the candidates' features, which must be 0.
    #[inline(always)]
    pub fn add_shot_features(&self, estimate: &Estimate, candidates: &mut [Candidate]) {
        for Candidate { index, features, .. } in candidates.iter_mut() {
            features[..ODDS].copy_from_slice(&self.odds(estimate, *index));
            self.surroundings(*index, &mut features[SHOT_FEATURES - RINGS - RIM_STEPS..]);
        }
        for (rank, &kind) in self.planned.iter().enumerate() {
            self.add_hunting(kind, ODDS + HUNTING * rank, candidates);
        }
        if let Some(hunt) = self.pairs() {
            self.add_covering(hunt, ODDS + HUNTING * PLANNED, candidates);
        }
    }

    /// The search for ships of two cells, if they are a planned kind.
    #[inline(always)]
    fn pairs(&self) -> Option<&Hunt<WORDS, N>> {
        self.planned.first().map(|&kind| &self.hunts[kind]).filter(|hunt| hunt.length == 2)
    }

    /// Features for the chances that the shot hits, hits a wounded ship, or sinks one, and for the
    /// chances around it.
    #[inline(always)]
    fn odds(&self, estimate: &Estimate, cell: usize) -> [f32; ODDS] {
        let chance = self.chance.lanes()[cell];
        let wounded_over = |rank: usize| {
            self.planned.get(rank).map_or(0.0, |&kind| estimate.kinds[kind].wounded_over[cell])
        };
        let mut shots_saved = 0.0;
        let mut ship_cells = 0.0;
        for hunt in &self.hunts {
            shots_saved += hunt.over.lanes()[cell] * hunt.shots_saved;
            ship_cells += hunt.over.lanes()[cell] * hunt.length as f32;
        }
        let width = self.geometry.width as isize;
        let above_and_below =
            |values: &Padded<f32, N>| values.shifted(-width)[cell] + values.shifted(width)[cell];
        // A hit may show that less is left to find than was thought, or more.
        let news = estimate.wounded_search_cost[cell] - self.wounded[cell] * estimate.search_cost;
        [
            4.0 * (chance / self.best_chance - 1.0),
            15.0 * (chance - self.best_chance),
            2.0 * chance,
            3.0 * self.wounded[cell],
            4.0 * wounded_over(0),
            4.0 * wounded_over(1),
            4.0 * wounded_over(2),
            2.0 * estimate.sinking[cell],
            10.0 * news,
            2.0 * shots_saved,
            lesser(ship_cells, 4.0),
            lesser(self.cleared[cell], 6.0),
            self.chance_beside.lanes()[cell] + above_and_below(&self.chance),
            if self.touch {
                above_and_below(&self.chance_beside)
            } else {
                4.0 * self.bordering[cell]
            },
            self.singles().map_or(0.0, |hunt| 8.0 * hunt.over.lanes()[cell]),
            self.singles().map_or(0.0, |hunt| {
                hunt.presence() * hunt.over.lanes()[cell] / greater(hunt.most_over, 1e-9)
            }),
        ]
    }

    /// Features for how much a shot helps the search for one kind of ship. They begin at `first`.
    #[inline(always)]
    fn add_hunting(&self, kind: usize, first: usize, candidates: &mut [Candidate]) {
        let hunt = &self.hunts[kind];
        let presence = hunt.presence();
        // This factor turns an expected number of ships into placements for each cell of a ship.
        let placements = presence * hunt.room / hunt.unhit / hunt.length as f32;
        let share_of_most = 1.0 / hunt.most_over;
        // For each lattice, how many more live cells than average it has.
        let mut surpluses = [[0.0; 32]; 2];
        let average = hunt.live.len() as f32 / hunt.length as f32;
        for (surpluses, lattices) in surpluses.iter_mut().zip(&self.geometry.lattices[kind]) {
            for (surplus, &lattice) in surpluses.iter_mut().zip(lattices) {
                let half = ((lattice & hunt.live).len() as f32 - average) / 2.0;
                *surplus = presence * greater(lesser(half, 4.0), -4.0);
            }
        }
        for Candidate { index, features, .. } in candidates {
            let cell = *index;
            let over = hunt.over.lanes()[cell];
            let [rising, falling] = self.geometry.lattices_through[kind][cell];
            let rising = surpluses[0][usize::from(rising) % 32];
            let falling = surpluses[1][usize::from(falling) % 32];
            features[first..][..HUNTING].copy_from_slice(&[
                lesser(10.0 * over, 5.0),
                lesser(placements * over, 4.0),
                presence * hunt.scarcity[cell],
                lesser(2.0 * placements * hunt.neglect[cell], 4.0),
                2.0 * presence * (over * share_of_most - 1.0),
                2.0 * presence * hunt.claims[0][cell] * share_of_most,
                2.0 * presence * hunt.claims[1][cell] * share_of_most,
                lesser(rising, falling),
                greater(rising, falling),
            ]);
        }
    }

    /// Features for how a shot fits the smallest covers for a ship of length 2. They begin at
    /// `first`.
    #[inline(always)]
    fn add_covering(&self, hunt: &Hunt<WORDS, N>, first: usize, candidates: &mut [Candidate]) {
        let by_neighbours = self.geometry.by_neighbours(hunt.live);
        let dark = self.geometry.dark;
        let dark_surplus = (dark & hunt.live).len() as f32 - hunt.live.len() as f32 / 2.0;
        let dark_surplus = dark_surplus.clamp(-1.0, 1.0);
        let presence = hunt.presence();
        for Candidate { index, features, .. } in candidates {
            let cell = *index;
            let sides = self.geometry.rings[cell][0] & hunt.live;
            features[first..][..COVERING].copy_from_slice(&[
                presence * f32::from(self.cover.always.contains(cell)),
                presence * f32::from(self.cover.never.contains(cell)),
                presence * (sides & self.cover.never).len() as f32 / 2.0,
                presence * (sides & by_neighbours[0]).len() as f32,
                presence * (sides & by_neighbours[1]).len() as f32,
                presence * (sides & by_neighbours[2]).len() as f32,
                presence * dark_surplus * (2.0 * f32::from(dark.contains(cell)) - 1.0),
            ]);
        }
    }

    /// Features for how many cells in each ring cannot be hits, and for the distance from the edge.
    #[inline(always)]
    fn surroundings(&self, index: usize, features: &mut [f32]) {
        for (feature, &ring) in features.iter_mut().zip(&self.geometry.rings[index]) {
            *feature = (ring - self.open).len() as f32 / 2.0;
        }
        let cell = self.geometry.cells[index];
        for (line, lines) in
            [(cell.row(), self.geometry.height), (cell.column(), self.geometry.width)]
        {
            let steps = line.min(lines - 1 - line);
            for (rim, feature) in features[RINGS..][..RIM_STEPS].iter_mut().enumerate() {
                *feature += f32::from(steps == rim);
            }
        }
    }
}
