//! Plays the row of a log again, and checks it.

use super::log_columns::Column;
use super::log_rows::LogRow;
use super::tokens::whole_number;
use super::{BadInput, read_boards};
use crate::board::{Announce, Answer, Board, Cell, Layout, Notation, Remedy, Rules};
use crate::text::words;

/// The failure of a recorded game that ends before the fleet is sunk. A run never logs such a game.
pub(crate) const UNFINISHED: &str = "unfinished";

/// A game that was played to its end, or to a failure.
pub(crate) struct PlayedGame {
    pub number: u64,
    pub strategy: String,
    pub board: Board,
    pub failure: Option<String>,
    /// One line on what the strategy did wrong, such as the cell that it fired at twice.
    pub reason: Option<String>,
    /// Whether the strategy moved first. `None` if the game was not a duel.
    pub is_first: Option<bool>,
}

impl LogRow {
    /// Fires the row's moves at its fleet, and checks any answers. `given` is the user's rules, for
    /// a file that states none, and the user's notation.
    pub fn play(self, given: &Rules) -> Result<PlayedGame, BadInput> {
        let is_table = self.is_table;
        let rules = match (is_table, self.rules.is_empty()) {
            (true, _) => given.clone(),
            (false, true) => {
                return Err(BadInput::new("it has lost its rules; keep every column of a log"));
            }
            (false, false) => Rules::from_settings(&self.rules)?.with_notation(given.notation()),
        };
        let notation = self.notation(given.notation());
        let mut board = Board::new(&rules);
        board.reset(read_layout(&self.layout, &rules, notation)?.ships());
        if !self.columns.has(Column::Moves) || whole_number(&self.moves).is_some() {
            return Err(BadInput::new("it has no moves; list its cells in a column named moves"));
        }
        for word in words(&without_brackets(&self.moves)) {
            let (cell, answer) = read_move(word, notation)?;
            fire(&mut board, cell, answer, is_table)?;
        }
        let moves = board.shots_used();
        if self.failure.is_none() && !board.all_sunk() && !is_table {
            return Err(BadInput::new("its moves end before the fleet is sunk"));
        }
        if self.failure.is_none()
            && let Some(shots) = self.shots.filter(|&shots| shots != moves as f64)
        {
            return Err(BadInput::new(format!(
                "it has {moves} moves, but its shots differ: {shots}"
            )));
        }
        Ok(PlayedGame {
            number: self.game,
            strategy: self.strategy,
            failure: self.failure.or((!board.all_sunk()).then(|| UNFINISHED.into())),
            board,
            reason: self.reason,
            is_first: self.opponent.map(|_| self.first == Some(1.0)),
        })
    }
}

/// The words of a list that may be written as in Python or JSON, or with bars between them.
fn without_brackets(text: &str) -> String {
    text.replace(['[', ']', '\'', '|'], " ")
}

/// Reads a layout, or else one board in any form that a file of boards may have.
fn read_layout(text: &str, rules: &Rules, notation: Notation) -> Result<Layout, BadInput> {
    let layout = notation.layout(&without_brackets(text)).or_else(|error| {
        let boards = read_boards(text, &rules.clone().with_notation(notation), None).ok();
        let only =
            boards.filter(|read| read.warning.is_none() && read.ships.len() == rules.fleet().len());
        only.map(|read| Layout::new(read.ships)).ok_or(error)
    })?;
    rules.check_layout(layout.ships())?;
    Ok(layout)
}

/// Reads a cell, which may have its answer.
fn read_move(word: &str, notation: Notation) -> Result<(Cell, Option<Answer>), BadInput> {
    if !word.contains('=') {
        return Ok((notation.cell(word)?, None));
    }
    let shot = notation.shot(word)?;
    Ok((shot.cell(), Some(shot.answer())))
}

/// `is_table` is true if the rules came from the user, who can then change them.
fn fire(
    board: &mut Board,
    cell: Cell,
    recorded: Option<Answer>,
    is_table: bool,
) -> Result<(), BadInput> {
    let rules = board.observation().rules();
    let notation = rules.notation();
    let announce = rules.announce();
    let number = board.shots_used() + 1;
    let refusal = |why: String, remedy: Option<Remedy>| {
        let cause = format!("in move {number}, {}", notation.write(why));
        match remedy.filter(|_| is_table) {
            Some(remedy) => BadInput::new(cause).with_remedy(remedy),
            None => BadInput::new(format!("{cause}; correct it, or remove the row")),
        }
    };
    if board.all_sunk() {
        return Err(refusal(format!("{cell} comes after the fleet was sunk"), None));
    }
    let is_off_board = !rules.contains(cell);
    let answer = board
        .shoot(cell)
        .map_err(|why| refusal(why.to_string(), is_off_board.then_some(Remedy::CheckSize)))?;
    let Some(recorded) = recorded.filter(|&recorded| recorded != answer) else { return Ok(()) };
    let level = match recorded {
        Answer::Hit if answer.is_sunk() => Announce::None,
        _ => announce.nearest_giving(recorded),
    };
    let remedy = (level != announce).then_some(Remedy::Announce(level));
    Err(refusal(format!("its fleet would not give {cell}={recorded}, but {answer}"), remedy))
}
