//! What a hit on a ship might be worth, as features for a linear fit.
//!
//! Any features leave the mean unbiased, so long as none depends on where that ship lies. They may
//! use where the ships that were already found lie, unless the ship is one of those.

use crate::board::{MAX_SHIPS, Rules};

/// Kinds of ship are classed from the shortest up, and the longer ones share the last class.
const CLASSES: usize = 4;
const FEATURES: usize = 10;
/// No other ship is unhit; or one is, or more are, by the class of the shortest.
const COMPANIES: usize = 1 + 2 * CLASSES;
/// By whether the ship has more than one hit, and whether any other is unhit.
const WOUNDS: usize = 4;
pub(super) const TERMS: usize = CLASSES * (COMPANIES + WOUNDS) * FEATURES;

/// Shares of a hunt's length at which it is sampled, twice over for two measures of that length.
const MOMENTS: [f32; 8] = [0.125, 0.375, 0.625, 0.875, 0.125, 0.375, 0.625, 0.875];

/// A ship that the next shot might hit.
pub(super) struct Prospect {
    pub kind: usize,
    pub hits: usize,
    pub chance: f32,
    pub placements: f32,
}

#[derive(Clone, Copy, Default)]
struct Hunt {
    length: usize,
    ships: usize,
    unhit: usize,
    /// Two measures of the shots that would search all of its room: by cells, and by placements.
    horizons: [f32; 2],
    /// By `MOMENTS`, 1 over those.
    paces: [f32; 8],
}

/// What is left to do in a game.
pub(super) struct Outlook {
    /// By kind, longest first.
    hunts: [Hunt; MAX_SHIPS],
    kinds: usize,
    area: usize,
    /// The fewest cells of a lattice that is sure to find the shortest unhit ship.
    lattice: f32,
    unshot: f32,
    hits_to_come: f32,
    unhit: usize,
    wounded: usize,
}

impl Outlook {
    pub fn new(rules: &Rules) -> Self {
        let mut hunts = [Hunt::default(); MAX_SHIPS];
        for (hunt, (length, ships)) in hunts.iter_mut().zip(rules.kinds()) {
            *hunt = Hunt { length, ships, ..Hunt::default() };
        }
        let kinds = rules.kinds().count();
        Self {
            hunts,
            kinds,
            area: rules.area(),
            lattice: 0.0,
            unshot: 0.0,
            hits_to_come: 0.0,
            unhit: 0,
            wounded: 0,
        }
    }

    pub fn begin(&mut self) {
        self.unshot = self.area as f32;
        self.hits_to_come = 0.0;
        self.unhit = 0;
        self.wounded = 0;
        for hunt in &mut self.hunts[..self.kinds] {
            hunt.unhit = hunt.ships;
            self.unhit += hunt.ships;
            self.hits_to_come += (hunt.ships * hunt.length) as f32;
        }
    }

    #[inline(always)]
    pub fn is_sought(&self, kind: usize) -> bool {
        self.hunts[kind].unhit > 0
    }

    #[inline(always)]
    pub fn set_room(&mut self, kind: usize, placements: usize, cells: usize) {
        let hunt = &mut self.hunts[kind];
        let length = hunt.length as f32;
        hunt.horizons = [0.5 + cells as f32 / length, 0.5 + 0.6 * placements as f32 / length];
        hunt.paces = std::array::from_fn(|moment| 1.0 / hunt.horizons[moment / 4]);
    }

    #[inline(always)]
    pub fn set_lattice(&mut self, cells: usize) {
        self.lattice = cells as f32;
    }

    #[inline(always)]
    pub fn count_shot(&mut self) {
        self.unshot -= 1.0;
    }

    /// For a ship that had this many hits before.
    #[inline(always)]
    pub fn count_hit(&mut self, kind: usize, hits: usize) {
        self.hits_to_come -= 1.0;
        if hits == 0 {
            self.hunts[kind].unhit -= 1;
            self.unhit -= 1;
            self.wounded += 1;
        }
        if hits + 1 == self.hunts[kind].length {
            self.wounded -= 1;
        }
    }

    /// Adds the ship's surprise, times each of its features, to the terms of its situation.
    #[inline(always)]
    pub fn add(&self, ship: &Prospect, surprise: f32, terms: &mut [f32]) {
        let (situation, features) =
            if ship.hits == 0 { self.finding(ship) } else { self.finishing(ship) };
        let group = self.class(ship.kind) * (COMPANIES + WOUNDS) + situation;
        for (term, feature) in terms[group * FEATURES..][..FEATURES].iter_mut().zip(features) {
            *term += surprise * feature;
        }
    }

    #[inline(always)]
    fn class(&self, kind: usize) -> usize {
        (self.kinds - 1 - kind).min(CLASSES - 1)
    }

    /// What a hit saves a shooter that fires at random.
    #[inline(always)]
    fn blind_worth(&self) -> f32 {
        self.unshot / (self.hits_to_come * (self.hits_to_come + 1.0))
    }

    /// A first hit spares the part of this ship's hunt that would have outlasted the others'.
    #[inline(always)]
    fn finding(&self, ship: &Prospect) -> (usize, [f32; FEATURES]) {
        let own = &self.hunts[ship.kind];
        let times: [f32; 8] = std::array::from_fn(|at| MOMENTS[at] * own.horizons[at / 4]);
        let mut spared: [f32; 8] = std::array::from_fn(|at| 1.0 - MOMENTS[at]);
        let mut shortest_other = None;
        for (kind, hunt) in self.hunts[..self.kinds].iter().enumerate() {
            for _ in usize::from(kind == ship.kind)..hunt.unhit {
                for at in 0..8 {
                    let found = times[at] * hunt.paces[at];
                    spared[at] *= if found < 1.0 { found } else { 1.0 };
                }
                shortest_other = Some(kind);
            }
        }
        let company =
            shortest_other.map_or(0, |kind| 1 + 2 * self.class(kind) + usize::from(self.unhit > 2));
        let other = shortest_other.map_or([0.0; 2], |kind| self.hunts[kind].horizons);
        let features = [
            1.0,
            own.horizons[0] * spared[..4].iter().sum::<f32>() / 16.0,
            own.horizons[1] * spared[4..].iter().sum::<f32>() / 16.0,
            own.horizons[0] / 10.0,
            own.horizons[1] / 10.0,
            other[0] / 10.0,
            other[1] / 10.0,
            self.lattice / 10.0,
            if self.wounded > 0 { 1.0 } else { 4.0 * ship.chance },
            self.blind_worth(),
        ];
        (company, features)
    }

    #[inline(always)]
    fn finishing(&self, ship: &Prospect) -> (usize, [f32; FEATURES]) {
        let wound = 2 * usize::from(ship.hits > 1) + usize::from(self.unhit > 0);
        let features = [
            1.0,
            ship.chance,
            ship.chance * ship.chance,
            1.0 / ship.placements,
            ship.placements / 5.0,
            f32::from(ship.hits + 1 == self.hunts[ship.kind].length),
            f32::from(self.wounded > 1),
            self.unhit as f32 / 2.0,
            self.unshot / self.area as f32,
            self.blind_worth(),
        ];
        (COMPANIES + wound, features)
    }
}
