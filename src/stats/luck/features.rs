//! Features that predict how many shots a hit saves, for a linear fit.
//!
//! Any features leave the mean unbiased, as long as a ship's features do not depend on where that
//! ship lies. They may depend on where the other ships that were already found lie.

use crate::board::{MAX_SHIPS, Rules};

/// Each kind of ship has a class, counted from the shortest. The longer kinds share the last class.
const CLASSES: usize = 4;
/// The features of one hit.
const FEATURES: usize = 10;
/// The cases of a first hit on a ship. One is that no other ship is unhit. The rest go by the class
/// of the shortest other unhit ship, and by whether it is the only one.
const UNHIT_CASES: usize = 1 + 2 * CLASSES;
/// The cases of a later hit: by whether the ship has more than one hit, and whether any ship is
/// unhit.
const WOUNDED_CASES: usize = 4;
/// Every class and case has its own weight for each feature.
pub(super) const TERMS: usize = CLASSES * (UNHIT_CASES + WOUNDED_CASES) * FEATURES;

/// The fractions of a search's length at which an integral over the search is sampled. They are
/// listed twice: once for each measure in [`KindState::search_shots`].
const SAMPLE_POINTS: [f32; 8] = [0.125, 0.375, 0.625, 0.875, 0.125, 0.375, 0.625, 0.875];

/// A ship that the next shot might hit.
pub(super) struct ShipOdds {
    pub kind: usize,
    /// The hits that it has taken so far.
    pub hits: usize,
    /// The chance that the next shot hits it.
    pub chance: f32,
    /// The number of placements where it could be.
    pub placements: f32,
}

/// The search for the ships of one length.
#[derive(Clone, Copy, Default)]
struct KindState {
    length: usize,
    ships: usize,
    unhit: usize,
    /// Two estimates of the shots needed to search everywhere that such a ship could be: one from
    /// the number of cells, and one from the number of placements.
    search_shots: [f32; 2],
    /// 1 / `search_shots`, for each of [`SAMPLE_POINTS`].
    search_rates: [f32; 8],
}

/// What the shooter still has to find and sink.
pub(super) struct GameState {
    /// By kind, longest first.
    states: [KindState; MAX_SHIPS],
    kinds: usize,
    area: usize,
    /// The fewest shots on a lattice that are sure to find the shortest unhit ship.
    lattice: f32,
    unshot: f32,
    hits_to_come: f32,
    unhit: usize,
    wounded: usize,
}

impl GameState {
    pub fn new(rules: &Rules) -> Self {
        let mut states = [KindState::default(); MAX_SHIPS];
        for (state, (length, ships)) in states.iter_mut().zip(rules.kinds()) {
            *state = KindState { length, ships, ..KindState::default() };
        }
        let kinds = rules.kinds().count();
        Self {
            states,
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
        for state in &mut self.states[..self.kinds] {
            state.unhit = state.ships;
            self.unhit += state.ships;
            self.hits_to_come += (state.ships * state.length) as f32;
        }
    }

    #[inline(always)]
    pub fn has_unhit(&self, kind: usize) -> bool {
        self.states[kind].unhit > 0
    }

    /// Records how many placements are left for an unhit ship of this kind, and the cells they
    /// cover.
    #[inline(always)]
    pub fn set_room(&mut self, kind: usize, placements: usize, cells: usize) {
        let state = &mut self.states[kind];
        let length = state.length as f32;
        state.search_shots = [0.5 + cells as f32 / length, 0.5 + 0.6 * placements as f32 / length];
        state.search_rates = std::array::from_fn(|point| 1.0 / state.search_shots[point / 4]);
    }

    #[inline(always)]
    pub fn set_lattice(&mut self, cells: usize) {
        self.lattice = cells as f32;
    }

    #[inline(always)]
    pub fn count_shot(&mut self) {
        self.unshot -= 1.0;
    }

    /// Records a hit on a ship that had `hits` hits before.
    #[inline(always)]
    pub fn count_hit(&mut self, kind: usize, hits: usize) {
        self.hits_to_come -= 1.0;
        if hits == 0 {
            self.states[kind].unhit -= 1;
            self.unhit -= 1;
            self.wounded += 1;
        }
        if hits + 1 == self.states[kind].length {
            self.wounded -= 1;
        }
    }

    /// Adds the ship's surprise, times each feature, to the terms of its class and case.
    #[inline(always)]
    pub fn add(&self, ship: &ShipOdds, surprise: f32, terms: &mut [f32]) {
        let (case, features) = if ship.hits == 0 {
            self.first_hit_features(ship)
        } else {
            self.later_hit_features(ship)
        };
        let group = self.class(ship.kind) * (UNHIT_CASES + WOUNDED_CASES) + case;
        for (term, feature) in terms[group * FEATURES..][..FEATURES].iter_mut().zip(features) {
            *term += surprise * feature;
        }
    }

    #[inline(always)]
    fn class(&self, kind: usize) -> usize {
        (self.kinds - 1 - kind).min(CLASSES - 1)
    }

    /// The shots that a hit saves a shooter that fires at random.
    #[inline(always)]
    fn value_if_random(&self) -> f32 {
        self.unshot / (self.hits_to_come * (self.hits_to_come + 1.0))
    }

    /// The case and the features of a first hit. Such a hit saves the part of the search for this
    /// ship that would have gone on after all the other ships were found.
    #[inline(always)]
    fn first_hit_features(&self, ship: &ShipOdds) -> (usize, [f32; FEATURES]) {
        let own = &self.states[ship.kind];
        let times: [f32; 8] =
            std::array::from_fn(|at| SAMPLE_POINTS[at] * own.search_shots[at / 4]);
        let mut saved: [f32; 8] = std::array::from_fn(|at| 1.0 - SAMPLE_POINTS[at]);
        let mut shortest_other = None;
        for (kind, state) in self.states[..self.kinds].iter().enumerate() {
            for _ in usize::from(kind == ship.kind)..state.unhit {
                for at in 0..8 {
                    let found = times[at] * state.search_rates[at];
                    saved[at] *= if found < 1.0 { found } else { 1.0 };
                }
                shortest_other = Some(kind);
            }
        }
        let case =
            shortest_other.map_or(0, |kind| 1 + 2 * self.class(kind) + usize::from(self.unhit > 2));
        let other = shortest_other.map_or([0.0; 2], |kind| self.states[kind].search_shots);
        let features = [
            1.0,
            own.search_shots[0] * saved[..4].iter().sum::<f32>() / 16.0,
            own.search_shots[1] * saved[4..].iter().sum::<f32>() / 16.0,
            own.search_shots[0] / 10.0,
            own.search_shots[1] / 10.0,
            other[0] / 10.0,
            other[1] / 10.0,
            self.lattice / 10.0,
            if self.wounded > 0 { 1.0 } else { 4.0 * ship.chance },
            self.value_if_random(),
        ];
        (case, features)
    }

    /// The case and the features of a hit on a ship that was hit before.
    #[inline(always)]
    fn later_hit_features(&self, ship: &ShipOdds) -> (usize, [f32; FEATURES]) {
        let case = 2 * usize::from(ship.hits > 1) + usize::from(self.unhit > 0);
        let features = [
            1.0,
            ship.chance,
            ship.chance * ship.chance,
            1.0 / ship.placements,
            ship.placements / 5.0,
            f32::from(ship.hits + 1 == self.states[ship.kind].length),
            f32::from(self.wounded > 1),
            self.unhit as f32 / 2.0,
            self.unshot / self.area as f32,
            self.value_if_random(),
        ];
        (UNHIT_CASES + case, features)
    }
}
