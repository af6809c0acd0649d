//! Finds the cell under the most placements, by the quickest method that suits the rules.

use super::chart::Chart;
use super::large::Large;
use super::small::Small;
use crate::board::{Cell, Rules};
use crate::cpu::{self, Native};

pub(crate) struct Density {
    method: Method,
    /// The last choice, if it was made with no hit open. The method then still holds its counts.
    hunted: Option<Cell>,
}

enum Method {
    Small(Box<Small<Native>>),
    Large(Box<Large>),
}

impl Density {
    pub fn new(rules: &Rules) -> Self {
        let method = match Small::new(rules) {
            Some(small) => Method::Small(Box::new(small)),
            None => Method::Large(Box::new(Large::new(rules))),
        };
        Self { method, hunted: None }
    }

    /// The unshot cell under the most placements: of those through open hits, if there are any.
    /// `None` if no placement fits.
    ///
    /// If the chart is that of the last call but for one miss, naming it saves counting afresh.
    #[inline(always)]
    pub fn densest(&mut self, chart: &Chart, missed: Option<Cell>) -> Option<Cell> {
        let hunted = self.hunted.take();
        if !chart.open_hits().is_empty() {
            return match &mut self.method {
                Method::Small(small) => small.target(chart),
                Method::Large(large) => cpu::fastest(
                    #[inline(always)]
                    || large.target(chart),
                ),
            };
        }
        let missed = hunted.filter(|_| missed == hunted);
        self.hunted = match &mut self.method {
            Method::Small(small) => small.hunt(chart, missed),
            Method::Large(large) => cpu::fastest(
                #[inline(always)]
                || large.hunt(chart, missed),
            ),
        };
        self.hunted
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::super::{Reader, tie_rank};
    use super::*;
    use crate::board::{Announce, Board, Direction, Ship};
    use crate::cpu::Portable;
    use crate::rng::Rng;

    fn placements_over(cell: Cell, chart: &Chart, rules: &Rules) -> Vec<Ship> {
        let fits = |ship: &Ship| {
            ship.cells().any(|own| own == cell) && ship.cells().all(|own| chart.free.contains(own))
        };
        let through = |length: usize| {
            let ends = Direction::BOTH.map(|way| (0..length as isize).map(move |back| (way, back)));
            let ships = ends.into_iter().flatten();
            ships.filter_map(move |(way, back)| Ship::new(cell.step(way, -back), length, way))
        };
        let on_board = |ship: &Ship| rules.contains(ship.end());
        chart.afloat().lengths().flat_map(through).filter(on_board).filter(fits).collect()
    }

    fn plain_hunt(chart: &Chart, rules: &Rules) -> Option<Cell> {
        let water = rules.cells().filter(|&cell| chart.is_water(cell));
        let counted = water.map(|cell| (placements_over(cell, chart, rules).len(), cell));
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
        let (mut reader, mut density) = (Reader::new(rules), Density::new(rules));
        let (mut large, mut portable) = (Large::new(rules), Small::<Portable>::new(rules));
        while !board.all_sunk() {
            let pick = |chart: &Chart, missed| {
                let cell = density.densest(chart, missed);
                if chart.open_hits().is_empty() {
                    assert_eq!(cell, plain_hunt(chart, rules));
                    assert_eq!(cell, large.hunt(chart, None));
                    portable.iter_mut().for_each(|it| assert_eq!(cell, it.hunt(chart, None)));
                } else {
                    assert_eq!(cell, large.target(chart));
                    portable.iter_mut().for_each(|it| assert_eq!(cell, it.target(chart)));
                    let reaches_a_hit =
                        |ship: &Ship| ship.cells().any(|own| chart.open.contains(own));
                    assert!(cell.is_none_or(|cell| {
                        placements_over(cell, chart, rules).iter().any(reaches_a_hit)
                    }));
                }
                cell
            };
            let chosen = reader.choose(board.observation(), pick).unwrap();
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
