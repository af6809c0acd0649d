//! What a page shows of a pair beyond its counts: where each side hides and hunts, an example of each
//! kind of failure, and a few telling games.
//!
//! Merging adds counts and keeps the best of two examples, so the order of matches changes nothing.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cell, Layout, Rules};
use crate::game::{Match, Player, Side};
use crate::strategy::Failure;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Highlights {
    pub sides: [SideHighlights; 2],
    /// At most one for each reason, in the order of the reasons.
    pub games: Vec<(Reason, StoredGame)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SideHighlights {
    pub maps: HeatMaps,
    /// The first of each kind.
    pub failures: Vec<FailureExample>,
}

/// Counts for each cell in reading order, over the games that a player did not fail.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct HeatMaps {
    pub games: u64,
    /// The games in which one of its ships was there.
    pub hides: Vec<u64>,
    /// The games in which it fired there while no ship was wounded.
    pub hunts: Vec<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FailureExample {
    pub kind: Failure,
    pub game: u64,
    /// Which of the pair's matches it was in, from 0.
    pub round: u64,
    pub is_given_up: bool,
    pub message: String,
    /// The lines that only the bot's author may see.
    pub private: String,
}

/// Why a game is worth watching.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reason {
    Closest,
    BestOfA,
    BestOfB,
    Failure,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredGame {
    pub number: u64,
    /// The index of the side that moved first, and of the one that won.
    pub first: usize,
    pub winner: Option<usize>,
    /// Two for a duel, or one for a solo game.
    pub sides: Vec<StoredSide>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredSide {
    /// The fleet that it fired at.
    pub layout: String,
    pub shots: usize,
    /// Its shots, with nothing between them: `E5F6A10`.
    pub cells: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl StoredSide {
    pub fn new(board: &Board, failure: Option<String>) -> Self {
        let shots = board.observation().shots();
        Self {
            layout: Layout::new(board.ships()).to_string(),
            shots: shots.len(),
            cells: shots.iter().map(|shot| shot.cell().to_string()).collect(),
            failure,
        }
    }
}

impl Reason {
    /// The lower a game's rank, the better it shows this. Ties go to the earlier game.
    fn rank(self, number: u64, [a, b]: [usize; 2]) -> (i64, u64) {
        let lead_of_b = a as i64 - b as i64;
        let measure = match self {
            Self::Closest => lead_of_b.abs(),
            Self::BestOfA => lead_of_b,
            Self::BestOfB => -lead_of_b,
            Self::Failure => 0,
        };
        (measure, number)
    }
}

impl Highlights {
    /// Adds the game that the match has just played.
    pub fn record(&mut self, the_match: &Match<'_>, number: u64, round: u64) {
        let players = Side::BOTH.map(|side| the_match.player(side));
        let boards = Side::BOTH.map(|side| the_match.board(side));
        for index in 0..2 {
            self.sides[index].record(players[index], &boards[index], number, round);
        }
        let winner = the_match.winner();
        let reasons: &[Reason] = match winner {
            _ if players.iter().any(|player| player.error().is_some()) => &[Reason::Failure],
            Some(Side::A) => &[Reason::Closest, Reason::BestOfA],
            _ => &[Reason::Closest, Reason::BestOfB],
        };
        let stored_side = |index: usize| {
            let failure = players[index].error().and_then(|error| error.failure());
            StoredSide::new(&boards[index], failure.map(|kind| kind.in_words().into()))
        };
        for &reason in reasons {
            self.offer(reason, number, boards.each_ref().map(Board::shots_used), || StoredGame {
                number,
                first: the_match.first() as usize,
                winner: winner.map(|side| side as usize),
                sides: vec![stored_side(0), stored_side(1)],
            });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (side, more) in self.sides.iter_mut().zip(&other.sides) {
            side.maps.merge(&more.maps);
            for example in &more.failures {
                side.offer(example.kind, example.game, || example.clone());
            }
        }
        for (reason, game) in &other.games {
            self.offer(*reason, game.number, game.shots(), || game.clone());
        }
    }

    pub fn swap_sides(&mut self) {
        self.sides.reverse();
        for (reason, game) in &mut self.games {
            *reason = match *reason {
                Reason::BestOfA => Reason::BestOfB,
                Reason::BestOfB => Reason::BestOfA,
                other => other,
            };
            game.sides.reverse();
            game.first ^= 1;
            game.winner = game.winner.map(|side| side ^ 1);
        }
        self.games.sort_by_key(|(reason, _)| *reason);
    }

    /// Keeps a game if it is the best so far for this reason.
    fn offer(
        &mut self,
        reason: Reason,
        number: u64,
        shots: [usize; 2],
        game: impl FnOnce() -> StoredGame,
    ) {
        match self.games.binary_search_by_key(&reason, |(reason, _)| *reason) {
            Ok(index) => {
                let held = &mut self.games[index].1;
                if reason.rank(number, shots) < reason.rank(held.number, held.shots()) {
                    *held = game();
                }
            }
            Err(index) => self.games.insert(index, (reason, game())),
        }
    }
}

impl StoredGame {
    fn shots(&self) -> [usize; 2] {
        [0, 1].map(|index| self.sides.get(index).map_or(0, |side| side.shots))
    }
}

impl SideHighlights {
    fn record(&mut self, player: &Player, board: &Board, game: u64, round: u64) {
        let Some(error) = player.error() else { return self.maps.record(player, board) };
        let Some(kind) = error.failure() else { return };
        self.offer(kind, game, || FailureExample {
            kind,
            game,
            round,
            is_given_up: player.given_up_at().is_some(),
            message: error.public().into(),
            private: error.private().into(),
        });
    }

    /// Keeps a failure if it is the earliest so far of its kind.
    fn offer(&mut self, kind: Failure, game: u64, example: impl FnOnce() -> FailureExample) {
        match self.failures.binary_search_by_key(&kind, |held| held.kind) {
            Ok(index) if game < self.failures[index].game => self.failures[index] = example(),
            Ok(_) => {}
            Err(index) => self.failures.insert(index, example()),
        }
    }
}

impl HeatMaps {
    fn record(&mut self, player: &Player, board: &Board) {
        let rules = board.observation().rules();
        self.games += 1;
        self.resize(rules.area());
        for cell in player.fleet().iter().flat_map(|ship| ship.cells()) {
            self.hides[index_of(cell, rules)] += 1;
        }
        for cell in hunting_shots(board) {
            self.hunts[index_of(cell, rules)] += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.resize(other.hides.len());
        for (totals, more) in [(&mut self.hides, &other.hides), (&mut self.hunts, &other.hunts)] {
            for (total, more) in totals.iter_mut().zip(more) {
                *total += more;
            }
        }
    }

    /// The maps are empty until they count a game.
    fn resize(&mut self, cells: usize) {
        if self.hides.is_empty() {
            self.hides = vec![0; cells];
            self.hunts = vec![0; cells];
        }
    }
}

fn index_of(cell: Cell, rules: &Rules) -> usize {
    cell.row() * rules.width() + cell.column()
}

/// The shots that were fired while every ship was either unhit or sunk.
fn hunting_shots(board: &Board) -> Vec<Cell> {
    let ships = board.ships();
    let mut hits = vec![0; ships.len()];
    let mut cells = Vec::new();
    for shot in board.observation().shots() {
        if ships.iter().zip(&hits).all(|(ship, &hits)| hits == 0 || hits == ship.length()) {
            cells.push(shot.cell());
        }
        if let Some(index) = ships.iter().position(|ship| ship.contains(shot.cell())) {
            hits[index] += 1;
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::joined;

    #[test]
    fn a_shot_is_not_part_of_the_hunt_while_a_ship_is_wounded() {
        let mut board = Board::new(&Rules::new(4, 3, &[2, 2]).unwrap());
        board.reset("A1-A2 C3-C4".parse::<Layout>().unwrap().ships());
        for cell in ["B2", "A1", "B1", "A2", "B4", "C4", "C3"] {
            board.shoot(cell.parse().unwrap()).unwrap();
        }
        assert_eq!(joined(hunting_shots(&board), " "), "B2 A1 B4 C4");
    }
}
