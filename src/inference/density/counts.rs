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

    /// The unshot cell under the most placements: of those through open hits, if there are any.
    /// `None` if no placement fits.
    ///
    /// If the belief is that of the last call but for one miss, naming it saves counting afresh.
    #[inline(always)]
    pub fn densest(&mut self, belief: &Belief, missed: Option<Cell>) -> Option<Cell> {
        let hunted = self.hunted.take();
        if !belief.open_hits().is_empty() {
            return match &mut self.method {
                Method::SmallBoard(small) => small.target(belief),
                Method::AnyBoard(any) => cpu::fastest(
                    #[inline(always)]
                    || any.target(belief),
                ),
            };
        }
        let missed = hunted.filter(|_| missed == hunted);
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
    use crate::board::{Announce, Board, Direction, Ship};
    use crate::cpu::Portable;
    use crate::rng::Rng;

    fn placements_over(cell: Cell, belief: &Belief, rules: &Rules) -> Vec<Ship> {
        let fits = |ship: &Ship| {
            ship.cells().any(|own| own == cell) && ship.cells().all(|own| belief.free.contains(own))
        };
        let through = |length: usize| {
            let ends = Direction::BOTH.map(|way| (0..length as isize).map(move |back| (way, back)));
            let ships = ends.into_iter().flatten();
            ships.filter_map(move |(way, back)| Ship::new(cell.step(way, -back), length, way))
        };
        let on_board = |ship: &Ship| rules.contains(ship.end());
        belief.afloat().lengths().flat_map(through).filter(on_board).filter(fits).collect()
    }

    fn plain_hunt(belief: &Belief, rules: &Rules) -> Option<Cell> {
        let water = rules.cells().filter(|&cell| belief.is_water(cell));
        let counted = water.map(|cell| (placements_over(cell, belief, rules).len(), cell));
        let best = counted.max_by_key(|&(count, cell)| (count, Reverse(tie_rank(cell))));
        best.filter(|&(count, _)| count > 0).map(|(_, cell)| cell)
    }

    fn random_board(rules: &Rules, rng: &mut Rng) -> Board {
        let (mut board, cells) = (Board::new(rules), rules.cells().collect::<Vec<_>>());
        for &length in rules.fleet() {
            let mut place = || {
                let way = Direction::BOTH[rng.below(2)];
                board.place(cells[rng.below(cells.len())], length, way)
            };
            assert!((0..10_000).any(|_| place().is_ok()));
        }
        board
    }

    /// Plays with the quick, incremental method, and checks each choice against fresh counts.
    fn check_game(rules: &Rules, rng: &mut Rng) {
        let mut board = random_board(rules, rng);
        let (mut tracker, mut density) = (Tracker::new(rules), PlacementCounts::new(rules));
        let (mut any, mut portable) =
            (AnyBoardCounts::new(rules), SmallBoardCounts::<Portable>::new(rules));
        while !board.all_sunk() {
            let pick = |belief: &Belief, missed| {
                let cell = density.densest(belief, missed);
                if belief.open_hits().is_empty() {
                    assert_eq!(cell, plain_hunt(belief, rules));
                    assert_eq!(cell, any.hunt(belief, None));
                    portable.iter_mut().for_each(|it| assert_eq!(cell, it.hunt(belief, None)));
                } else {
                    assert_eq!(cell, any.target(belief));
                    portable.iter_mut().for_each(|it| assert_eq!(cell, it.target(belief)));
                    let reaches_a_hit =
                        |ship: &Ship| ship.cells().any(|own| belief.open.contains(own));
                    assert!(cell.is_none_or(|cell| {
                        placements_over(cell, belief, rules).iter().any(reaches_a_hit)
                    }));
                }
                cell
            };
            let chosen = tracker.choose(board.observation(), pick).unwrap();
            // Now and then a person overrules the advice.
            let unshot: Vec<Cell> = board.observation().unshot().collect();
            let overruled = (rng.below(10) == 0).then(|| unshot[rng.below(unshot.len())]);
            board.shoot(overruled.unwrap_or(chosen)).unwrap();
        }
    }

    #[test]
    fn every_method_matches_listing_the_placements() {
        let mut rng = Rng::new(1);
        let boards: [(usize, usize, &[usize]); 5] = [
            (10, 10, &[5, 4, 3, 3, 2]),
            (7, 9, &[4, 2, 2, 1]),
            (10, 1, &[3, 1]),
            (13, 8, &[7, 3, 2, 1]),
            (3, 26, &[12, 2]),
        ];
        for (width, height, fleet) in boards {
            for announce in [Announce::None, Announce::Sunk, Announce::Length, Announce::Cells] {
                for touch in [true, false] {
                    let rules = Rules::new(width, height, fleet).unwrap();
                    let rules = rules.with_announce(announce).with_touch(touch);
                    (0..4).for_each(|_| check_game(&rules, &mut rng));
                }
            }
        }
    }
}
