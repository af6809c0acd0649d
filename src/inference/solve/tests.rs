//! Checks the search and the playouts against slow twins that fire through the referee.

use rustc_hash::FxHashMap;

use super::playout::FEW_LAYOUTS;
use super::*;
use crate::board::{Announce, Board, Rules};
use crate::rng::Rng;

/// A game on one layout, with that layout's weight.
type Weighted = (Board, u64);

/// Calls `check` on small positions at every level of announcement, with random weights.
fn for_weighted_positions(most: usize, mut check: impl FnMut(&Endgame, &[Weighted])) {
    use Announce::{Cells, HitLength, Length, Sunk};
    let mut rng = Rng::new(1);
    for announce in [Announce::None, Sunk, Length, Cells, HitLength] {
        let rules = Rules::new(3, 3, &[3, 2]).unwrap().with_announce(announce);
        for _ in 0..8 {
            let all = list_layouts(&Observation::new(&rules), 100).unwrap();
            let mut board = Board::new(&rules);
            board.reset(rng.choose(&all).unwrap());
            while board.observation().unshot().count() > most {
                let unshot: Vec<Cell> = board.observation().unshot().collect();
                board.shoot(*rng.choose(&unshot).unwrap()).unwrap();
            }
            let seen = board.observation();
            let layouts = list_layouts(seen, 100).unwrap();
            let mut weighted = Vec::new();
            let mut games = Vec::new();
            for ships in &layouts {
                let weight = *rng.choose(&[0, 1, 2, 7, 1000, u32::MAX]).unwrap();
                weighted.push((ships.as_slice(), weight));
                if weight > 0 {
                    games.push((replayed(seen, ships), weight.into()));
                }
            }
            check(&Endgame::new(seen, weighted), &games);
        }
    }
}

fn replayed(seen: &Observation, ships: &[Ship]) -> Board {
    let mut board = Board::new(seen.rules());
    board.reset(ships);
    for shot in seen.shots() {
        board.shoot(shot.cell()).unwrap();
    }
    board
}

/// The slow twin of the game tree: the referee answers for each layout, and each later shot
/// is the best of those that `choices` gives.
fn plain_cost(games: &[Weighted], cell: Cell, choices: fn(&[Weighted]) -> Vec<Cell>) -> u64 {
    let mut cost = 0;
    let mut by_answer: FxHashMap<Answer, Vec<Weighted>> = FxHashMap::default();
    for (mut board, weight) in games.iter().cloned() {
        let answer = board.shoot(cell).unwrap();
        if !answer.is_hit() {
            cost += weight;
        }
        if !board.all_sunk() {
            by_answer.entry(answer).or_default().push((board, weight));
        }
    }
    for games in by_answer.values() {
        let costs = choices(games).into_iter().map(|cell| plain_cost(games, cell, choices));
        cost += costs.min().unwrap();
    }
    cost
}

fn hit_weight(games: &[Weighted], cell: Cell) -> u64 {
    games.iter().filter(|(board, _)| board.ship_at(cell).is_some()).map(|game| game.1).sum()
}

fn unshot(games: &[Weighted]) -> Vec<Cell> {
    games.first().map_or(Vec::new(), |(board, _)| board.observation().unshot().collect())
}

fn possible_hits(games: &[Weighted]) -> Vec<Cell> {
    unshot(games).into_iter().filter(|&cell| hit_weight(games, cell) > 0).collect()
}

fn greedy(games: &[Weighted]) -> Vec<Cell> {
    let cells = possible_hits(games).into_iter();
    Vec::from_iter(cells.min_by_key(|&cell| Reverse(hit_weight(games, cell))))
}

/// The last cell that may be a hit, except where a playout does not ask its policy.
fn backwards(games: &[Weighted]) -> Vec<Cell> {
    let likeliest = greedy(games)[0];
    let is_certain = games.iter().all(|(board, _)| board.ship_at(likeliest).is_some());
    if is_certain || games.len() <= FEW_LAYOUTS {
        return vec![likeliest];
    }
    Vec::from_iter(possible_hits(games).pop())
}

#[test]
fn a_solution_costs_as_little_as_trying_every_order_of_shots() {
    let mut total = 0;
    for_weighted_positions(7, |endgame, games| {
        let solution = endgame.solve(u64::MAX).unwrap();
        let mut cost = 0;
        for (mut board, weight) in games.iter().cloned() {
            while !board.all_sunk() {
                let cell = solution.shot(board.observation()).unwrap();
                if !board.shoot(cell).unwrap().is_hit() {
                    cost += weight;
                }
            }
        }
        let costs = unshot(games).into_iter().map(|cell| plain_cost(games, cell, unshot));
        assert_eq!(cost, costs.min().unwrap_or(0), "{:?}", endgame.seen);
        total += cost;
    });
    assert!(total > u32::MAX.into());
}

#[test]
fn playouts_agree_with_playing_each_layout_on_a_board() {
    for_weighted_positions(8, |endgame, games| {
        let mut cells = possible_hits(games);
        cells.sort_by_key(|&cell| Reverse(hit_weight(games, cell)));
        assert_eq!(endgame.likeliest_cells(), cells);
        let best = |choices| {
            cells.iter().copied().take(5).min_by_key(|&cell| plain_cost(games, cell, choices))
        };
        assert_eq!(endgame.best_by_playouts(&cells, 5, None), best(greedy));
        let mut policy = |seen: &Observation| {
            let mut cells: Vec<Cell> = seen.unshot().collect();
            cells.reverse();
            cells
        };
        assert_eq!(endgame.best_by_playouts(&cells, 5, Some(&mut policy)), best(backwards));
    });
}
