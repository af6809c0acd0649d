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
    UpTo128Cells(Box<SmallBoardCounts<Native, 4>>),
    UpTo256Cells(Box<SmallBoardCounts<Native, 8>>),
    AnyBoard(Box<AnyBoardCounts>),
}

impl PlacementCounts {
    pub fn new(rules: &Rules) -> Self {
        let method = if let Some(small) = SmallBoardCounts::new(rules) {
            Method::UpTo128Cells(Box::new(small))
        } else if let Some(small) = SmallBoardCounts::new(rules) {
            Method::UpTo256Cells(Box::new(small))
        } else {
            Method::AnyBoard(Box::new(AnyBoardCounts::new(rules)))
        };
        Self { method, hunted: None }
    }

    /// The end of a line of open hits that the most placements reach. `None` if none does.
    #[inline(always)]
    pub fn densest_beside_hits(&mut self, belief: &Belief) -> Option<Cell> {
        self.hunted = None;
        belief.best_line_end()
    }

    /// The unshot cell under the most placements, when no hit is open. `None` if none fits.
    ///
    /// If the belief is that of the last call but for one miss, naming it saves counting afresh.
    #[inline(always)]
    pub fn densest_water(&mut self, belief: &Belief, new_miss: Option<Cell>) -> Option<Cell> {
        let missed = self.hunted.filter(|_| new_miss == self.hunted);
        self.hunted = match &mut self.method {
            Method::UpTo128Cells(small) => small.hunt(belief, missed),
            Method::UpTo256Cells(small) => small.hunt(belief, missed),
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

    fn plain_target(belief: &Belief, rules: &Rules) -> Option<Cell> {
        let mut ends = Vec::new();
        for &hit in belief.open_hits().iter().rev() {
            for direction in Direction::BOTH {
                let past = |step: isize| {
                    let cells = (1..).map(|steps: isize| hit.step(direction, step * steps));
                    cells.enumerate().find(|&(_, cell)| !belief.open.contains(cell)).unwrap()
                };
                let (before, first) = past(-1);
                let (after, last) = past(1);
                for (end, far_hit) in [(first, after as isize), (last, -(before as isize))] {
                    let far_hit = Ship::single(hit.step(direction, far_hit));
                    if belief.is_water(end) {
                        let ships = placements_over(end, belief, rules);
                        let spanning = ships.iter().filter(|ship| ship.overlaps(far_hit)).count();
                        ends.push((before + after > 0, spanning, end));
                    }
                }
            }
            ends.retain(|&(_, spanning, _)| spanning > 0);
            if ends.iter().any(|&(extends_line, ..)| extends_line) {
                break;
            }
        }
        ends.into_iter().max().map(|(.., end)| end)
    }

    /// Plays with the quick, incremental method, and checks each choice against fresh counts.
    fn check_game(rules: &Rules, rng: &mut Rng) {
        let mut board = random_board(rules, rng);
        let mut tracker = Tracker::new(rules);
        let mut counts = PlacementCounts::new(rules);
        let mut any = AnyBoardCounts::new(rules);
        let mut portable = SmallBoardCounts::<Portable, 8>::new(rules);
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
                assert_eq!(cell, plain_target(belief, rules));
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
        let widest = Rules::new(16, 16, &[16, 5, 2]).unwrap();
        for rules in varied_rules().into_iter().chain([widest]) {
            for announce in Announce::ALL {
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
