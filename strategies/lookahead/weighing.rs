//! Keeps the weight of each placement in step with the hits of a game.

use crate::fleet::surroundings::{Placement, Surroundings, Table};
use crate::inference::Weights;
use crate::{Cell, Observation, Rules};

/// Weighs each placement by its surroundings, taking every hit for another ship. A placement that is
/// hit keeps the weight that it had just before.
#[derive(Clone)]
pub struct Weighing {
    table: Table,
    surroundings: Surroundings,
    hits: Vec<Cell>,
    on_empty_board: Weights,
    weights: Weights,
}

impl Weighing {
    pub fn new(rules: &Rules, table: Table) -> Self {
        let surroundings = Surroundings::new(rules);
        let mut weights = Weights::new(rules, |_| 0.0);
        for placement in rules.kinds().flat_map(|(length, _)| surroundings.open(length)) {
            *slot(&mut weights, rules, placement) = surroundings.weight(placement, &table);
        }
        Self { table, surroundings, hits: Vec::new(), on_empty_board: weights.clone(), weights }
    }

    /// The weights in this position. They do not depend on which positions were given before.
    pub fn weights(&mut self, seen: &Observation) -> &Weights {
        let Self { table, surroundings, hits, on_empty_board, weights } = self;
        let in_order = || seen.shots().iter().filter(|shot| shot.is_hit()).map(|shot| shot.cell());
        if !in_order().take(hits.len()).eq(hits.iter().copied()) {
            hits.clear();
            surroundings.clear();
            weights.clone_from(on_empty_board);
        }
        for hit in in_order().skip(hits.len()) {
            hits.push(hit);
            surroundings.add_hit(hit, |surroundings, placement| {
                *slot(weights, seen.rules(), placement) = surroundings.weight(placement, table);
            });
        }
        weights
    }
}

fn slot<'a>(weights: &'a mut Weights, rules: &Rules, placement: Placement) -> &'a mut f32 {
    let Placement { ship, kind, .. } = placement;
    &mut weights.starts[usize::from(kind)][ship.direction() as usize][rules.index(ship.start())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::surroundings::TERMS;
    use crate::strategy::twins::random_board;
    use crate::{Rng, Ship};

    #[test]
    fn open_placements_are_weighed_by_all_the_hits_whatever_came_before() {
        let mut rng = Rng::new(1);
        let table: Table = (0..TERMS).map(|_| 0.5 + rng.fraction() as f32).collect();
        for touch in [true, false] {
            let rules = Rules::new(8, 7, &[5, 3, 2]).unwrap().with_touch(touch);
            let mut weighing = Weighing::new(&rules, table.clone());
            let mut plain = Surroundings::new(&rules);
            for _ in 0..3 {
                let mut board = random_board(&rules, &mut rng);
                while !board.all_sunk() {
                    let seen = board.observation();
                    let mut weights = weighing.weights(seen).clone();
                    let fresh = Weighing::new(&rules, table.clone()).weights(seen).clone();
                    assert!(weights.starts == fresh.starts);

                    let mut fleet = vec![board.ships()[0]];
                    fleet.extend(seen.hits().map(Ship::single));
                    plain.leave_for(&fleet, 0);
                    for placement in [5, 3, 2].into_iter().flat_map(|length| plain.open(length)) {
                        let weight = plain.weight(placement, &table);
                        assert_eq!(*slot(&mut weights, &rules, placement), weight);
                    }
                    let unshot: Vec<Cell> = seen.unshot().collect();
                    board.shoot(*rng.choose(&unshot).unwrap()).unwrap();
                }
            }
        }
    }
}
