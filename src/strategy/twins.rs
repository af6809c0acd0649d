//! Checks a quick strategy against a slow, obvious twin.

use super::GameLoop;
use crate::board::{Board, Direction, Rules};
use crate::rng::Rng;

/// Square, oblong, one row, and wider and taller than the classic board.
pub(crate) fn varied_rules() -> [Rules; 5] {
    let rules = |width, height, fleet: &[usize]| Rules::new(width, height, fleet).unwrap();
    [
        Rules::default(),
        rules(7, 9, &[4, 2, 2, 1]),
        rules(10, 1, &[3, 1]),
        rules(13, 8, &[7, 3, 2, 1]),
        rules(3, 26, &[12, 2]),
    ]
}

pub(crate) fn random_board(rules: &Rules, rng: &mut Rng) -> Board {
    let cells: Vec<_> = rules.cells().collect();
    let mut board = Board::new(rules);
    for _ in 0..10_000 {
        let Some(&length) = rules.fleet().get(board.ships().len()) else { return board };
        let direction = Direction::BOTH[rng.below(2)];
        let start = cells[rng.below(cells.len())];
        if board.can_place(start, length, direction) {
            board.place(start, length, direction).unwrap();
        }
    }
    panic!("no room for the fleet: {rules}")
}

/// `twin` plays a whole game, and must fire the very shots that `strategy` does.
pub(crate) fn assert_same_shots(
    rules: &Rules,
    mut strategy: impl GameLoop,
    twin: impl Fn(&mut Board, &mut Rng),
) {
    let mut fleets = Rng::new(u64::MAX);
    for seed in 0..30 {
        let mut quick = random_board(rules, &mut fleets);
        let mut plain = quick.clone();
        strategy.play(&mut quick, Rng::new(seed), 0).unwrap();
        twin(&mut plain, &mut Rng::new(seed));
        assert_eq!(quick.observation().shots(), plain.observation().shots(), "{rules}");
    }
}
