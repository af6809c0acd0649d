//! What the network is told about a position and a candidate shot.
//!
//! No feature changes when the board is turned or mirrored. The scales only bring each near 1.

use std::array::from_fn;

use super::cover::Cover;
use super::estimate::{CELLS, Cells, Estimate, LENGTHS, SIDE};
use super::neighbourhood::{RINGS, diagonals, lattices};
use crate::inference::Bits;
use crate::{Announce, Observation};

pub const FEATURES: usize = 64;
pub type Features = [f32; FEATURES];

const ABOUT_POSITION: usize = 16;
/// A ship less likely than this to be unhit is not planned for.
const NEGLIGIBLE: f32 = 0.01;
const STEPS: [usize; 2] = [1, SIDE];

/// The whole board's figures, from which each candidate's are read.
pub struct Survey {
    pub estimate: Estimate,
    /// The chance of a hit on each cell.
    pub chance: [f32; CELLS],
    pub best_chance: f32,
    /// By axis: the unshot cells in a row up to each cell and from it, the cell included.
    room: [[[u8; CELLS]; 2]; 2],
    /// By length: the placements for an unhit ship that lie over each cell.
    placements_over: [[u8; CELLS]; LENGTHS],
    /// By length: what one such placement adds to a cell's chance.
    placement_chance: [f32; LENGTHS],
    /// By length, up to 4: the cells that some placement lies over.
    live: [Cells; 3],
    cover: Cover,
    about_position: [f32; ABOUT_POSITION],
}

/// The placements over a cell along one axis, given the room before and after it.
///
/// `Placements::within` finds where ships can start. The features need a count at every cell, which
/// this gives in a few byte operations that the compiler vectorises.
fn placements(length: usize, before: u8, after: u8) -> u8 {
    (before.min(length as u8) + after.min(length as u8)).saturating_sub(length as u8)
}

impl Survey {
    #[inline(always)]
    pub fn new(estimate: Estimate, seen: &Observation) -> Self {
        let room = rooms(estimate.unshot);
        let mut placements_over = [[0; CELLS]; LENGTHS];
        let (mut all_placements, mut placement_chance) = ([0.0; LENGTHS], [0.0; LENGTHS]);
        let (mut wounded, mut unhit) = ([0.0f32; CELLS], [0.0f32; CELLS]);
        for (kind, over) in placements_over.iter_mut().enumerate() {
            let (length, mut cells) = (kind + 2, 0);
            for cell in 0..CELLS {
                let [across, down] = &room;
                over[cell] = placements(length, across[0][cell], across[1][cell])
                    + placements(length, down[0][cell], down[1][cell]);
                cells += u32::from(over[cell]);
            }
            all_placements[kind] = cells as f32 / length as f32;
            placement_chance[kind] = estimate.unhit[kind] / all_placements[kind].max(1.0);
            for cell in 0..CELLS {
                unhit[cell] += placement_chance[kind] * f32::from(over[cell]);
                wounded[cell] += estimate.wounded_over[kind][cell];
            }
        }
        let chance: [f32; CELLS] =
            from_fn(|cell| wounded[cell] + (1.0 - wounded[cell]) * unhit[cell].min(1.0));
        let best_chance = chance.iter().fold(0.0, |best: f32, &each| best.max(each));
        let cover =
            if estimate.unhit[0] > NEGLIGIBLE { Cover::of(estimate.unshot) } else { Cover::NONE };
        let live = from_fn(|kind| match estimate.unhit[kind] > NEGLIGIBLE {
            true => {
                Bits::of(estimate.unshot.iter().filter(|&cell| placements_over[kind][cell] > 0))
            }
            false => Bits::EMPTY,
        });

        let mut about_position = [0.0; ABOUT_POSITION];
        for kind in 0..LENGTHS {
            about_position[kind] = estimate.unhit[kind];
            about_position[LENGTHS + kind] =
                (all_placements[kind] / 50.0).sqrt() * estimate.unhit[kind].min(1.0);
        }
        about_position[2 * LENGTHS..].copy_from_slice(&[
            estimate.wounded.iter().sum(),
            estimate.wounded[0],
            estimate.wounded[1],
            2.0 * best_chance,
            cover.size as f32 / 25.0 * estimate.unhit[0].min(1.0),
            (seen.rules().ship_cells() - seen.hits().count()) as f32 / 10.0,
            seen.shots().len() as f32 / 30.0,
            f32::from(seen.rules().announce() == Announce::Sunk),
        ]);
        Self {
            estimate,
            chance,
            best_chance,
            room,
            placements_over,
            placement_chance,
            live,
            cover,
            about_position,
        }
    }

    #[inline(always)]
    pub fn features(&self, cell: usize) -> Features {
        let mut features = [0.0; FEATURES];
        let mut rest = &mut features[..];
        let mut add = |values: &[f32]| {
            rest.split_off_mut(..values.len()).expect("the features fit").copy_from_slice(values);
        };
        add(&self.about_position);
        add(&self.odds(cell));
        for kind in 0..LENGTHS {
            add(&self.hunting(cell, kind));
        }
        add(&self.covering(cell));
        add(&self.surroundings(cell));
        debug_assert!(rest.is_empty());
        features
    }

    #[inline(always)]
    fn odds(&self, cell: usize) -> [f32; 7] {
        let (chance, wounded) = (self.chance[cell], &self.estimate.wounded_over);
        [
            4.0 * (chance / self.best_chance - 1.0),
            15.0 * (chance - self.best_chance),
            2.0 * chance,
            4.0 * wounded[0][cell],
            4.0 * wounded[1][cell],
            4.0 * (wounded[2][cell] + wounded[3][cell]),
            2.0 * self.estimate.sinking[cell],
        ]
    }

    /// What the shot does for the hunt of one length of ship.
    #[inline(always)]
    fn hunting(&self, cell: usize, kind: usize) -> [f32; 4] {
        let (weight, over, length) =
            (self.estimate.unhit[kind].min(1.0), &self.placements_over[kind], kind + 2);
        if weight <= NEGLIGIBLE {
            return [0.0; 4];
        }
        // A placement matters more the worse its other cells are as shots, for this ship or at all.
        let (mut scarcity, mut neglect) = (0.0, 0.0);
        for ([before, after], step) in self.room.iter().zip(STEPS) {
            for back in length.saturating_sub(after[cell].into())..length.min(before[cell].into()) {
                let (mut most_placements, mut best_chance) = (1, 0.0f32);
                for other in
                    (0..length).filter(|&at| at != back).map(|at| cell + at * step - back * step)
                {
                    most_placements = most_placements.max(over[other]);
                    best_chance = if self.chance[other] > best_chance {
                        self.chance[other]
                    } else {
                        best_chance
                    };
                }
                scarcity += 1.0 / f32::from(most_placements);
                neglect += 1.0 - best_chance / self.best_chance;
            }
        }
        let placements = f32::from(over[cell]) / length as f32;
        let chance = self.placement_chance[kind] * f32::from(over[cell]);
        [
            10.0 * chance,
            weight * placements,
            weight * scarcity,
            weight * 2.0 * neglect / length as f32,
        ]
    }

    /// How the shot fits the sparsest patterns that must find the small ships.
    #[inline(always)]
    fn covering(&self, cell: usize) -> [f32; 11] {
        let [two, three, four] = from_fn(|kind| self.estimate.unhit[kind].min(1.0));
        let neighbours = RINGS[cell][0] & self.estimate.unshot;
        let mut by_placements = [0.0; 5];
        neighbours
            .iter()
            .for_each(|other| by_placements[usize::from(self.placements_over[0][other])] += two);
        let [colour, _] = lattice_surplus(const { &lattices::<2>() }, self.live[0], cell);
        let thirds = lattice_surplus(const { &lattices::<3>() }, self.live[1], cell);
        let fourths = lattice_surplus(const { &lattices::<4>() }, self.live[2], cell);
        [
            two * f32::from(self.cover.always.contains(cell)),
            two * f32::from(self.cover.never.contains(cell)),
            two * (neighbours & self.cover.never).len() as f32 / 2.0,
            by_placements[1],
            by_placements[2],
            by_placements[3],
            two * colour / 3.0,
            two * colour.clamp(-1.0, 1.0),
            three * thirds[0] / 2.0,
            three * thirds[1] / 2.0,
            four * fourths[0] / 2.0,
        ]
    }

    #[inline(always)]
    fn surroundings(&self, cell: usize) -> [f32; 14] {
        let mut features = [0.0; 14];
        for (feature, &ring) in features.iter_mut().zip(&RINGS[cell]) {
            *feature = (ring & !self.estimate.unshot).len() as f32 / 2.0;
        }
        for line in [cell / SIDE, cell % SIDE] {
            let from_rim = line.min(SIDE - 1 - line);
            features
                .get_mut(RINGS[cell].len() + from_rim)
                .into_iter()
                .for_each(|count| *count += 1.0);
        }
        features
    }
}

#[inline(always)]
fn rooms(unshot: Cells) -> [[[u8; CELLS]; 2]; 2] {
    let mut room = [[[0; CELLS]; 2]; 2];
    let is_open: [u8; CELLS] = from_fn(|cell| unshot.contains(cell).into());
    for ([before, after], (step, stride)) in room.iter_mut().zip([(1, SIDE), (SIDE, 1)]) {
        for line in 0..SIDE {
            let (mut rising, mut falling) = (0, 0);
            for at in 0..SIDE {
                let (early, late) =
                    (line * stride + at * step, line * stride + (SIDE - 1 - at) * step);
                (rising, falling) = ((rising + 1) * is_open[early], (falling + 1) * is_open[late]);
                (before[early], after[late]) = (rising, falling);
            }
        }
    }
    room
}

/// For both slants, the lesser first: how many more live cells than average the cell's lattice has.
#[inline(always)]
fn lattice_surplus<const N: usize>(
    lattices: &[[Cells; N]; 2],
    live: Cells,
    cell: usize,
) -> [f32; 2] {
    let average = live.len() as f32 / N as f32;
    let [one, other] =
        [0, 1].map(|slant| (lattices[slant][diagonals(cell)[slant] % N] & live).len());
    [one.min(other) as f32 - average, one.max(other) as f32 - average]
}
