//! How soon the opponent finds a ship in each place.

use std::collections::HashMap;

use super::hunt::{Finds, Hunt};
use crate::board::{Rules, Ship, Symmetry};

/// How many finds it takes to move the risk of a place and its mirror images away from 1.
const SHARED_PRIOR: f64 = 4.0;
/// How many it takes to move one place's risk away from theirs. Most opponents favour no corner.
const OWN_PRIOR: f64 = 16.0;
/// The evidence that is left after a game, so that it follows an opponent who changes.
const EVIDENCE_KEPT: f64 = 0.98;
/// A place's weight is its safety squared this many times: the 16th power.
const SQUARINGS: usize = 4;

struct Place {
    ship: Ship,
    /// The index of the first of its mirror images.
    family: usize,
    finds: Finds,
    weight: f64,
}

/// Every place for every length in the fleet.
pub(super) struct Risks(Vec<Place>);

impl Risks {
    pub fn new(rules: &Rules) -> Self {
        let symmetries = Symmetry::all(rules);
        let mut families = HashMap::new();
        let mut places = Vec::new();
        for ship in rules.kinds().flat_map(|(length, _)| rules.placements(length)) {
            let least_image = symmetries.iter().map(|symmetry| symmetry.ship(ship)).min();
            let family = *families.entry(least_image).or_insert(places.len());
            places.push(Place { ship, family, finds: Finds::default(), weight: 1.0 });
        }
        Self(places)
    }

    /// Takes in a game, and returns its finds over all places.
    pub fn record(&mut self, hunt: &Hunt) -> Finds {
        let mut all = Finds::default();
        let mut families = vec![Finds::default(); self.0.len()];
        for place in &mut self.0 {
            let finds = hunt.finds(place.ship);
            all += finds;
            place.finds.made *= EVIDENCE_KEPT;
            place.finds.by_chance *= EVIDENCE_KEPT;
            place.finds += finds;
            families[place.family] += place.finds;
        }
        for place in &mut self.0 {
            let shared = families[place.family].risk(1.0, SHARED_PRIOR);
            place.weight = 1.0 / place.finds.risk(shared, OWN_PRIOR);
            for _ in 0..SQUARINGS {
                place.weight *= place.weight;
            }
        }
        all
    }

    /// The places for a ship of this length. The safer ones weigh far more.
    pub fn weighted_places(&self, length: usize) -> Vec<(Ship, f64)> {
        let places = self.0.iter().filter(|place| place.ship.length() == length);
        places.map(|place| (place.ship, place.weight)).collect()
    }
}
