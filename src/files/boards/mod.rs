//! Files of fleets: layout lines, lists of ships, grids, JSON and game logs.
//!
//! Where a file could mean two things it is refused, never guessed at.

pub(super) mod fleets;
mod json;
mod lines;
mod list;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::collections::BTreeMap;

use self::fleets::Boards;
pub(crate) use self::json::LayoutList;
use super::{BadInput, BadLine, log};
use crate::board::{Layout, Remedy, Rules, Ship};

/// Every board's ships, end to end. There is at least one board, and all are legal.
/// `base` is the number of the first row and column, if it is known.
pub(crate) fn read_boards(
    content: &str,
    rules: &Rules,
    base: Option<usize>,
) -> Result<Vec<Ship>, BadLine> {
    let read = |is_free, base| {
        let mut boards =
            Boards { rules, ships: vec![], is_free, gathered: vec![], base, least: None };
        let outcome = match json::start(content) {
            _ if log::is_log(content) => read_log(content, &mut boards),
            Some(start) => json::read(content, start, &mut boards),
            None if is_free && list::begins(content) => list::read(content, &mut boards),
            None => lines::read(content, &mut boards),
        };
        let cause = "there is no board; write one a line, as in A1-A5 C3-F3 H2-H4 B9-D9 J6-J7";
        let is_empty = outcome.is_ok() && boards.ships.is_empty();
        (if is_empty { Err(BadInput::new(cause).at(1)) } else { outcome }, boards)
    };
    // The usual reading is quick, and keeps a title from being taken for a row or a ship.
    let (fault, usual) = match read(false, 0) {
        (Ok(()), usual) => return Ok(usual.ships),
        (Err(fault), usual) => (fault, usual),
    };
    let (mut outcome, mut free) = read(true, base.unwrap_or(0));
    if base.is_none() && free.least > Some(0) {
        if outcome.is_ok() {
            let cause = "its rows and columns could count from 0 or from 1";
            return Err(BadInput::new(cause).with_remedy(Remedy::CountFrom).at(1));
        }
        (outcome, free) = read(true, 1);
    }
    let is_usual = !usual.ships.is_empty() && usual.ships.len() >= free.ships.len();
    if is_usual { Err(fault) } else { outcome.map(|()| free.ships) }
}

fn read_log(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let has_header = !content.trim_start().starts_with(['[', '{']);
    let mut checked = String::new();
    let mut fleets = BTreeMap::new();
    for (line, row) in (1 + usize::from(has_header)..).zip(log::rows(content.as_bytes())) {
        let row = row.map_err(|error| BadInput::new(format!("{error}; correct it")).at(line))?;
        if row.rules != checked && !row.rules.is_empty() {
            let stated = Rules::from_settings(&row.rules).map_err(BadInput::from);
            stated.and_then(|stated| boards.check_stated(&stated)).map_err(|why| why.at(line))?;
            checked = row.rules;
        }
        let layout = row.layout.parse::<Layout>().map_err(|why| BadInput::from(why).at(line))?;
        // A game has a row for each strategy. Counted twice, it would narrow the intervals. But each
        // side of a duel has its own fleet, and another fleet under one number is another run's.
        let key = |run: usize| (run, row.game, row.first == Some(0.0));
        let is_own = |&run: &usize| fleets.get(&key(run)).is_none_or(|(known, _)| *known == layout);
        let run = (0..fleets.len()).find(is_own).unwrap_or(fleets.len());
        fleets.entry(key(run)).or_insert((layout, line));
    }
    fleets.values().try_for_each(|(layout, line)| boards.add(layout).map_err(|why| why.at(*line)))
}
