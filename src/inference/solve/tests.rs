//! Checks the search and the playouts against slow twins that fire through the referee.

use rustc_hash::FxHashMap;

use super::playout::FEW_LAYOUTS;
use super::*;
use crate::board::{Announce, Board, Rules};
use crate::inference::{Floor, Work};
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
                let weight = *rng.choose(&[0, 1, 2, 7, 1000, u64::from(u32::MAX)]).unwrap();
                weighted.push((ships.as_slice(), weight));
                if weight > 0 {
                    games.push((replayed(seen, ships), weight));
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

/// Every way to play out these games, as the shots that it needs in each. The index of a game is
/// its weight. Ways that another beats in every game are left out, since no objective prefers them.
fn every_strategy(games: &[Weighted], count: usize) -> Vec<Vec<u64>> {
    let mut all = Vec::new();
    for cell in unshot(games) {
        let mut shot = vec![0; count];
        let mut by_answer: FxHashMap<Answer, Vec<Weighted>> = FxHashMap::default();
        for (mut board, index) in games.iter().cloned() {
            shot[index as usize] = 1;
            let answer = board.shoot(cell).unwrap();
            if !board.all_sunk() {
                by_answer.entry(answer).or_default().push((board, index));
            }
        }
        let mut ways = vec![shot];
        for games in by_answer.values() {
            let rest = every_strategy(games, count);
            let sum = |a: &[u64], b: &[u64]| a.iter().zip(b).map(|(a, b)| a + b).collect();
            ways = ways.iter().flat_map(|way| rest.iter().map(|more| sum(way, more))).collect();
        }
        all.extend(ways);
    }
    all.sort_unstable();
    let mut best: Vec<Vec<u64>> = Vec::new();
    for way in all {
        if !best.iter().any(|other| other.iter().zip(&way).all(|(other, own)| other <= own)) {
            best.push(way);
        }
    }
    best
}

/// The value of a matrix game, from the shooter's side and with no use of symmetry.
fn matrix_value(strategies: &[Vec<u64>]) -> f64 {
    use microlp::{ComparisonOp, OptimizationDirection, Problem};
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let value = problem.add_var(1.0, (0.0, 100.0));
    let chances: Vec<_> = strategies.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
    for layout in 0..strategies[0].len() {
        let terms = chances.iter().zip(strategies).map(|(&it, shots)| (it, shots[layout] as f64));
        problem.add_constraint(terms.chain([(value, -1.0)]), ComparisonOp::Le, 0.0);
    }
    problem.add_constraint(chances.iter().map(|&chance| (chance, 1.0)), ComparisonOp::Eq, 1.0);
    problem.solve().unwrap().into_solution().unwrap().objective()
}

type Solver = fn(&SmallGame, &mut Bounds, &mut search::Spend) -> Result<(), OutOfWork>;
const SOLVERS: [Solver; 3] =
    [SmallGame::solve_mean, SmallGame::solve_worst, SmallGame::solve_minimax];

fn solved(game: &SmallGame, solver: Solver) -> Bounds {
    let mut bounds = Bounds::at_least(0.0);
    solver(game, &mut bounds, &mut |_| Ok(())).unwrap();
    assert!(bounds.is_solved() && Some(bounds.lower) <= bounds.upper, "{bounds:?}");
    bounds
}

/// Each of these boards and fleets under every other rule, where the fleet fits.
fn small_games(sizes: &[(usize, usize)], fleets: &[&[usize]]) -> Vec<SmallGame> {
    let mut games = Vec::new();
    for &(width, height) in sizes {
        for rules in fleets.iter().filter_map(|fleet| Rules::new(width, height, fleet).ok()) {
            for announce in Announce::ALL {
                for touch in [true, false] {
                    let game =
                        SmallGame::new(&rules.clone().with_announce(announce).with_touch(touch));
                    games.extend(game.filter(|game| !game.layouts.is_empty()));
                }
            }
        }
    }
    games
}

#[test]
fn all_three_objectives_agree_with_listing_every_strategy() {
    let mut games =
        small_games(&[(2, 2), (3, 2), (6, 1)], &[&[2], &[3], &[2, 2], &[3, 2], &[3, 1]]);
    games.extend(small_games(&[(2, 2), (5, 1)], &[&[2, 1]]));
    games.extend(SmallGame::new(&Rules::new(4, 2, &[3]).unwrap()));
    let mut mixed = 0;
    for game in games {
        let rules = game.empty.rules();
        let boards = game.layouts.iter().map(|layout| replayed(&game.empty, layout.ships()));
        let count = game.layouts.len();
        let strategies = every_strategy(&Vec::from_iter(boards.zip(0..)), count);
        let total = strategies.iter().map(|shots| shots.iter().sum::<u64>()).min().unwrap();
        let most = strategies.iter().map(|shots| *shots.iter().max().unwrap()).min().unwrap();
        let [mean, worst, minimax] = SOLVERS.map(|solver| solved(&game, solver));
        assert_eq!(mean.lower, total as f64 / count as f64, "{rules}");
        assert_eq!(worst.lower, most as f64, "{rules}");
        assert!((minimax.lower - matrix_value(&strategies)).abs() <= 1e-6, "{rules}");
        for shots in &strategies {
            let shots_on = |layout| shots[game.layouts.iter().position(|it| it == layout).unwrap()];
            let mean =
                minimax.hider.iter().map(|(layout, chance)| chance * shots_on(layout) as f64);
            assert!(mean.sum::<f64>() >= minimax.lower - 1e-12, "{rules}");
        }
        mixed += usize::from(mean.lower + 0.01 < minimax.lower);
    }
    assert!(mixed > 10, "{mixed}");
}

#[test]
fn the_first_shots_are_all_those_of_least_mean() {
    for game in small_games(&[(3, 2), (7, 1)], &[&[2], &[3, 2], &[2, 1]]) {
        let boards = game.layouts.iter().map(|layout| (replayed(&game.empty, layout.ships()), 1));
        let games = Vec::from_iter(boards);
        let cost = |cell: &Cell| plain_cost(&games, *cell, possible_hits);
        let cells = possible_hits(&games);
        let least = cells.iter().map(cost).min();
        let best = cells.into_iter().filter(|cell| Some(cost(cell)) == least);
        assert_eq!(solved(&game, SmallGame::solve_mean).first_shots, best.collect());
    }
}

#[test]
fn symmetry_changes_no_cost_and_the_floor_is_under_every_exact_value() {
    let sizes = [(9, 1), (3, 2), (4, 2), (5, 2), (3, 3), (4, 3)];
    let fleets: &[&[usize]] = &[
        &[1],
        &[2],
        &[3],
        &[4],
        &[2, 1],
        &[2, 2],
        &[3, 2],
        &[3, 3],
        &[2, 2, 2],
        &[3, 2, 2],
        &[3, 1, 1],
    ];
    let games = small_games(&sizes, fleets);
    assert!(games.len() > 400);
    for game in games {
        let rules = game.empty.rules();
        let floor = Floor::of(rules, || true);
        let mean = solved(&game, SmallGame::solve_mean).lower;
        assert!(floor.mean() <= mean, "{rules}");
        assert!(floor.worst() <= solved(&game, SmallGame::solve_worst).lower, "{rules}");
        if rules.area() <= 9 {
            let endgame = Endgame::uniform(&game.empty, Endgame::MAX_LAYOUTS).unwrap();
            let mut spend = |_| Ok(());
            let mut plain = search::Search::new(&endgame, search::Goal::Mean, None, &mut spend);
            let cost = plain.least_cost_below(u64::MAX).unwrap();
            assert_eq!(game.shots(cost, game.layouts.len() as u64), mean, "{rules}");
        }
    }
}

#[test]
fn bounds_hold_wherever_the_work_ends() {
    let game = SmallGame::new(&Rules::new(4, 3, &[2]).unwrap()).unwrap();
    for solver in SOLVERS {
        let value = solved(&game, solver).lower;
        for effort in (0..12).map(|power| 1 << power) {
            let mut bounds = Bounds::at_least(0.0);
            let mut work = Work(effort);
            let _ = solver(&game, &mut bounds, &mut |_| work.spend(1));
            assert!(
                bounds.lower <= value + 1e-6 && bounds.upper.is_none_or(|upper| upper >= value)
            );
        }
    }
}
