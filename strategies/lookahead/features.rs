//! The network's inputs, or *features*: numbers that describe a position and a candidate shot.
//!
//! No feature changes when the board is turned or mirrored, and none is tied to one size or fleet.
//! The constant factors only bring each feature near 1. The weights were fitted to these exact
//! features, so changing one means training again.

use super::geometry::RINGS;
use super::survey::{KindSurvey, PLANNED, Survey};
use crate::inference::{Estimate, KindOdds};
use crate::{Announce, Observation};

pub const POSITION_FEATURES: usize = 4 * PLANNED + 14;
pub const SHOT_FEATURES: usize = 10 + 7 * PLANNED + 7 + RINGS + RIM_STEPS;
pub const FEATURES: usize = POSITION_FEATURES + SHOT_FEATURES;
/// A row or column has a feature for its distance from the edge, if that is less than this.
const RIM_STEPS: usize = 4;

pub type PositionFeatures = [f32; POSITION_FEATURES];
pub type ShotFeatures = [f32; SHOT_FEATURES];

impl<const WORDS: usize> Survey<WORDS> {
    /// The features that all shots in the position share.
    #[inline(always)]
    pub fn position_features(&self, estimate: &Estimate, seen: &Observation) -> PositionFeatures {
        let rules = seen.rules();
        let mut features = [0.0; POSITION_FEATURES];
        let mut others: f32 = self.kinds.iter().map(|ships| ships.unhit).sum();
        for (&kind, features) in self.planned.iter().zip(features.as_chunks_mut::<4>().0) {
            let ships = &self.kinds[kind];
            others -= ships.unhit;
            *features = [
                ships.unhit.min(3.0),
                ships.presence() * (ships.room / 50.0).sqrt(),
                ships.presence() * 3.0 / ships.length as f32,
                ships.presence() * ships.shots_saved / 5.0,
            ];
        }
        let singles = self.singles().map_or(0.0, |ships| ships.unhit);
        features[4 * PLANNED..].copy_from_slice(&[
            (others - singles).min(4.0) / 2.0,
            singles.min(4.0) / 2.0,
            singles.min(1.0),
            estimate.kinds.iter().map(|kind| kind.wounded).sum(),
            self.planned.first().map_or(0.0, |&kind| estimate.kinds[kind].wounded),
            2.0 * self.best_chance,
            (self.cover.size as f32 / 25.0).min(3.0)
                * self.pairs().map_or(0.0, KindSurvey::presence),
            ((rules.ship_cells() - seen.hits().count()) as f32 / 10.0).min(4.0),
            (self.hunting_left / 12.0).min(5.0),
            estimate.clash_chance,
            f32::from(self.is_exact),
            f32::from(!rules.touch()),
            f32::from(rules.announce() == Announce::Sunk && rules.touch()),
            f32::from(rules.announce() == Announce::None),
        ]);
        features
    }

    /// The features of a shot at the cell with this index.
    #[inline(always)]
    pub fn shot_features(&self, estimate: &Estimate, cell: usize) -> ShotFeatures {
        let mut features = [0.0; SHOT_FEATURES];
        let (odds, rest) = features.split_at_mut(10);
        let (planned, rest) = rest.split_at_mut(7 * PLANNED);
        let (covering, surroundings) = rest.split_at_mut(7);
        odds.copy_from_slice(&self.odds(estimate, cell));
        for (&kind, features) in self.planned.iter().zip(planned.as_chunks_mut::<7>().0) {
            features[..5].copy_from_slice(&self.hunting(kind, &estimate.kinds[kind], cell));
            features[5..].copy_from_slice(&self.lattice_surplus(kind, cell));
        }
        if let Some(ships) = self.pairs() {
            covering.copy_from_slice(&self.covering(ships, cell).map(|it| it * ships.presence()));
        }
        self.surroundings(cell, surroundings);
        features
    }

    /// The figures for ships of one cell, if the fleet has any.
    #[inline(always)]
    fn singles(&self) -> Option<&KindSurvey<WORDS>> {
        self.kinds.last().filter(|ships| ships.length == 1)
    }

    /// The figures for ships of two cells, if they are a planned kind.
    #[inline(always)]
    fn pairs(&self) -> Option<&KindSurvey<WORDS>> {
        self.planned.first().map(|&kind| &self.kinds[kind]).filter(|ships| ships.length == 2)
    }

    /// Features for the chances that the shot hits, hits a wounded ship, or sinks one.
    #[inline(always)]
    fn odds(&self, estimate: &Estimate, cell: usize) -> [f32; 10] {
        let chance = self.chance[cell];
        let wounded_over = |rank: usize| {
            self.planned.get(rank).map_or(0.0, |&kind| estimate.kinds[kind].wounded_over[cell])
        };
        let shots_saved: f32 =
            self.kinds.iter().map(|ships| ships.over[cell] * ships.shots_saved).sum();
        [
            4.0 * (chance / self.best_chance - 1.0),
            15.0 * (chance - self.best_chance),
            2.0 * chance,
            3.0 * self.wounded[cell],
            4.0 * wounded_over(0),
            4.0 * wounded_over(1),
            2.0 * estimate.sinking[cell],
            2.0 * shots_saved,
            self.singles().map_or(0.0, |ships| 8.0 * ships.over[cell]),
            self.singles().map_or(0.0, |ships| {
                ships.presence() * ships.over[cell] / ships.most_over.max(1e-9)
            }),
        ]
    }

    /// Features for how much the shot helps the search for one kind of ship.
    #[inline(always)]
    fn hunting(&self, kind: usize, odds: &KindOdds, index: usize) -> [f32; 5] {
        let ships = &self.kinds[kind];
        let length = ships.length;
        let width = self.geometry.width;
        let cell = self.geometry.cells[index];
        // It is worth more to try a placement here if its other cells are poor shots. `scarcity`
        // judges those cells by their chance for this kind, and `neglect` by their chance of any
        // hit.
        let mut scarcity = 0.0;
        let mut neglect = 0.0;
        for (axis, (step, along)) in
            [(1, cell.column()), (width, cell.row())].into_iter().enumerate()
        {
            for back in 0..length.min(along + 1) {
                let start = index - back * step;
                let expected = odds.starts[axis][start];
                if expected <= 0.0 {
                    continue;
                }
                let mut most_over = expected;
                let mut best_chance = 0.0;
                for other in (0..length).filter(|&at| at != back).map(|at| start + at * step) {
                    most_over =
                        if ships.over[other] > most_over { ships.over[other] } else { most_over };
                    best_chance = if self.chance[other] > best_chance {
                        self.chance[other]
                    } else {
                        best_chance
                    };
                }
                scarcity += expected / most_over;
                neglect += expected * (1.0 - best_chance / self.best_chance);
            }
        }
        // This factor turns an expected number of ships into placements for each cell of a ship.
        let placements = ships.presence() * ships.room / ships.unhit / length as f32;
        [
            (10.0 * ships.over[index]).min(5.0),
            (placements * ships.over[index]).min(4.0),
            ships.presence() * scarcity,
            (2.0 * placements * neglect).min(4.0),
            2.0 * ships.presence() * (ships.over[index] / ships.most_over - 1.0),
        ]
    }

    /// How many more live cells than average the lattice through this cell has. There is a figure
    /// for each slant, the lesser first.
    #[inline(always)]
    fn lattice_surplus(&self, kind: usize, cell: usize) -> [f32; 2] {
        let ships = &self.kinds[kind];
        let average = ships.live.len() as f32 / ships.length as f32;
        let diagonals = self.geometry.diagonals(cell);
        let size = |slant: usize| {
            let offset = diagonals[slant] as u32 % ships.length as u32;
            (self.geometry.lattices[kind][slant][offset as usize] & ships.live).len()
        };
        let sizes = [size(0), size(1)];
        [sizes[0].min(sizes[1]), sizes[0].max(sizes[1])]
            .map(|size| ships.presence() * ((size as f32 - average) / 2.0).clamp(-4.0, 4.0))
    }

    /// Features for how the shot fits the smallest covers for a ship of length 2.
    #[inline(always)]
    fn covering(&self, ships: &KindSurvey<WORDS>, cell: usize) -> [f32; 7] {
        let sides = |cell: usize| self.geometry.rings[cell][0] & ships.live;
        let mut by_placements = [0.0; 5];
        for other in sides(cell).iter() {
            by_placements[sides(other).len()] += 1.0;
        }
        let dark = self.geometry.dark;
        let colour = if dark.contains(cell) { dark } else { !dark };
        let surplus = (colour & ships.live).len() as f32 - ships.live.len() as f32 / 2.0;
        [
            f32::from(self.cover.always.contains(cell)),
            f32::from(self.cover.never.contains(cell)),
            (sides(cell) & self.cover.never).len() as f32 / 2.0,
            by_placements[1],
            by_placements[2],
            by_placements[3],
            surplus.clamp(-1.0, 1.0),
        ]
    }

    /// Features for how many cells in each ring cannot be hits, and for the distance from the edge.
    #[inline(always)]
    fn surroundings(&self, index: usize, features: &mut [f32]) {
        for (feature, &ring) in features.iter_mut().zip(&self.geometry.rings[index]) {
            *feature = (ring & !self.open).len() as f32 / 2.0;
        }
        let cell = self.geometry.cells[index];
        for (line, lines) in
            [(cell.row(), self.geometry.height), (cell.column(), self.geometry.width)]
        {
            let steps = line.min(lines - 1 - line);
            if steps < RIM_STEPS {
                features[RINGS + steps] += 1.0;
            }
        }
    }
}
