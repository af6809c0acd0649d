//! Finds the cell under the most placements, by the quickest method that suits the rules.

use super::any_board::AnyBoardCounts;
use super::belief::Belief;
use super::small_board::SmallBoardCounts;
use crate::board::{Cell, Rules};
use crate::cpu::{self, Native};

pub(crate) struct PlacementCounts {
    method: Method,
    /// The last choice, if it was made with no hit open. The method then still holds its counts.
    hunted: Option<Cell>,
}

enum Method {
    SmallBoard(Box<SmallBoardCounts<Native>>),
    AnyBoard(Box<AnyBoardCounts>),
}

impl PlacementCounts {
    pub fn new(rules: &Rules) -> Self {
        let method = match SmallBoardCounts::new(rules) {
            Some(small) => Method::SmallBoard(Box::new(small)),
            None => Method::AnyBoard(Box::new(AnyBoardCounts::new(rules))),
        };
        Self { method, hunted: None }
    }

    /// The end of a line of open hits that the most placements reach. `None` if none does.
    #[inline(always)]
    pub fn densest_beside_hits(&mut self, belief: &Belief) -> Option<Cell> {
        self.hunted = None;
        match &mut self.method {
            Method::SmallBoard(small) => small.target(belief),
            Method::AnyBoard(any) => cpu::fastest(
                #[inline(always)]
                || any.target(belief),
            ),
        }
    }

    /// The unshot cell under the most placements, when no hit is open. `None` if none fits.
    ///
    /// If the belief is that of the last call but for one miss, naming it saves counting afresh.
    #[inline(always)]
    pub fn densest_water(&mut self, belief: &Belief, new_miss: Option<Cell>) -> Option<Cell> {
        let missed = self.hunted.filter(|_| new_miss == self.hunted);
        self.hunted = match &mut self.method {
            Method::SmallBoard(small) => small.hunt(belief, missed),
            Method::AnyBoard(any) => cpu::fastest(
                #[inline(always)]
                || any.hunt(belief, missed),
            ),
        };
        self.hunted
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::super::{Tracker, tie_rank};
    use super::*;
    use crate::board::{Announce, Direction, Ship};
    use crate::cpu::Portable;
    use crate::rng::Rng;
    use crate::strategy::twins::{random_board, varied_rules};

    /// A ship of one cell counts twice: across and down.
    fn placements_over(cell: Cell, belief: &Belief, rules: &Rules) -> Vec<Ship> {
        let mut ships = Vec::new();
        for length in belief.afloat().lengths() {
            for direction in Direction::BOTH {
                for back in 0..length as isize {
                    ships.extend(Ship::new(cell.step(direction, -back), length, direction));
                }
            }
        }
        ships.retain(|ship| rules.contains(ship.end()));
        ships.retain(|ship| ship.cells().all(|own| belief.free.contains(own)));
        ships
    }

    fn plain_hunt(belief: &Belief, rules: &Rules) -> Option<Cell> {
        let water = rules.cells().filter(|&cell| belief.is_water(cell));
        let counted = water.map(|cell| (placements_over(cell, belief, rules).len(), cell));
        let best = counted.max_by_key(|&(count, cell)| (count, Reverse(tie_rank(cell))));
        best.filter(|&(count, _)| count > 0).map(|(_, cell)| cell)
    }

    /// Plays with the quick, incremental method, and checks each choice against fresh counts.
    fn check_game(rules: &Rules, rng: &mut Rng) {
        let mut board = random_board(rules, rng);
        let mut tracker = Tracker::new(rules);
        let mut counts = PlacementCounts::new(rules);
        let mut any = AnyBoardCounts::new(rules);
        let mut portable = SmallBoardCounts::<Portable>::new(rules);
        while !board.all_sunk() {
            let pick = |belief: &Belief, new_miss| {
                if belief.open_hits().is_empty() {
                    let cell = counts.densest_water(belief, new_miss);
                    assert_eq!(cell, plain_hunt(belief, rules));
                    assert_eq!(cell, any.hunt(belief, None));
                    if let Some(portable) = &mut portable {
                        assert_eq!(cell, portable.hunt(belief, None));
                    }
                    return cell;
                }
                let cell = counts.densest_beside_hits(belief);
                assert_eq!(cell, any.target(belief));
                if let Some(portable) = &mut portable {
                    assert_eq!(cell, portable.target(belief));
                }
                if let Some(cell) = cell {
                    let reaches_a_hit =
                        |ship: &Ship| ship.cells().any(|own| belief.open.contains(own));
                    assert!(placements_over(cell, belief, rules).iter().any(reaches_a_hit));
                }
                cell
            };
            let mut cell = tracker.choose(board.observation(), pick).unwrap();
            // Now and then a person overrules the advice.
            if rng.below(10) == 0 {
                let unshot: Vec<Cell> = board.observation().unshot().collect();
                cell = unshot[rng.below(unshot.len())];
            }
            board.shoot(cell).unwrap();
        }
    }

    #[test]
    fn every_method_matches_listing_the_placements() {
        let mut rng = Rng::new(1);
        for rules in varied_rules() {
            for announce in [Announce::None, Announce::Sunk, Announce::Length, Announce::Cells] {
                for touch in [true, false] {
                    let rules = rules.clone().with_announce(announce).with_touch(touch);
                    for _ in 0..4 {
                        check_game(&rules, &mut rng);
                    }
                }
            }
        }
    }
}
