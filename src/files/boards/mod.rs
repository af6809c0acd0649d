//! Files of boards: layouts on lines, grids, lists of ships, JSON and game logs.
//!
//! A file that could mean two things is refused. The reader never guesses.

mod fleets;
mod header;
mod json;
mod lines;
mod list;
mod listed;
mod ship;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::collections::BTreeMap;

use self::fleets::Boards;
use super::grid::Marks;
use super::{BadInput, BadLine, log_rows};
use crate::board::{Remedy, Rules, Ship};
use crate::text::words;

/// The most labels of a ship that are tried as its owner. Each costs a reading of the file.
const MAX_LABELS: usize = 4;

/// What a file of boards holds.
pub(crate) struct BoardsRead {
    /// The ships of one board after another. There is at least one board, and all are legal.
    pub ships: Vec<Ship>,
    pub warning: Option<BadInput>,
}

impl From<Boards<'_>> for BoardsRead {
    fn from(boards: Boards<'_>) -> Self {
        let warning = match (boards.labels.warning(), boards.unused.warning()) {
            (Some(mixed), Some(unused)) => Some(mixed.with_note(&unused.to_string())),
            (mixed, unused) => mixed.or(unused),
        };
        Self { warning, ships: boards.ships }
    }
}

/// `first_number` is the number of the first row and column in a list of ships, if it is known.
pub(crate) fn read_boards(
    content: &str,
    rules: &Rules,
    first_number: Option<usize>,
) -> Result<BoardsRead, BadLine> {
    let first_number = first_number.or(rules.notation().stated_first_number());
    // A file does not say which marks it uses, so the reader tries the usual ones first. The order
    // matters: if any mark is allowed, a title such as `Ships` can look like a row of five cells.
    let mut usual = Boards::new(rules, Marks::UsualShips, 0);
    let Err(usual_error) = read_file(content, &mut usual) else { return Ok(usual.into()) };

    let (mut any, mut result) = read_in_any_marks(content, rules, first_number.unwrap_or(0));
    // A list of ships that has no row or column 0 may count from 1.
    if first_number.is_none() && any.least_number > Some(0) {
        if result.is_ok() {
            let cause = "its rows and columns could count from 0 or from 1";
            return Err(BadInput::new(cause).with_remedy(Remedy::CountFrom).at(1));
        }
        (any, result) = read_in_any_marks(content, rules, 1);
    }
    // If the usual marks gave as many boards, the file is in those marks, and their error stands.
    if !usual.ships.is_empty() && usual.ships.len() >= any.ships.len() {
        return Err(usual_error);
    }
    result.map(|()| any.into())
}

/// Reads a file that may be a list of ships. A column of any name says whose each ship is, if it
/// sorts all the ships into whole fleets.
fn read_in_any_marks<'a>(
    content: &str,
    rules: &'a Rules,
    first_number: usize,
) -> (Boards<'a>, Result<(), BadLine>) {
    let mut boards = Boards::new(rules, Marks::AnyShips, first_number);
    let result = read_file(content, &mut boards);
    for label in 0..boards.labels.most.min(MAX_LABELS) {
        let mut sorted = Boards::new(rules, Marks::AnyShips, first_number);
        sorted.labels.owner = Some(label);
        if read_file(content, &mut sorted).is_ok()
            && (result.is_err() || sorted.ships != boards.ships)
        {
            if rules.kinds().count() > 1 {
                return (sorted, Ok(()));
            }
            // If all ships are of one length, their own names could sort them into fleets too.
            boards.labels.may_be_owners = true;
        }
    }
    (boards, result)
}

/// Finds the file's format, and reads it. After an error, `boards` has the boards before the error.
fn read_file(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    if log_rows::is_log(content, boards.notation) {
        read_log(content, boards)?;
    } else if let Some(start) = json::start(content, boards.notation) {
        json::read(content, start, boards)?;
    } else if boards.allows_lists() && list::is_list(content, boards) {
        list::read(content, boards)?;
    } else {
        lines::read(content, boards)?;
    }
    if boards.ships.is_empty() {
        let cause = "there is no board; write one a line, as in A1-A5 C3-F3 H2-H4 B9-D9 J6-J7";
        let error = match boards.unused.warning() {
            Some(unused) => BadInput::new(cause).with_note(&unused.to_string()),
            None => BadInput::new(cause),
        };
        return Err(error.at(1));
    }
    Ok(())
}

/// Reads the fleets of a game log, in the order of their games' numbers.
fn read_log(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let has_header = !content.trim_start().starts_with(['[', '{']);
    let mut checked = String::new();
    let mut fleets = BTreeMap::new();
    let is_filled = |(_, line): &(usize, &str)| words(line).next().is_some();
    let lines = (1..).zip(content.lines()).filter(is_filled).map(|(line, _)| line);
    // Several rows of JSON may share a line.
    let lines =
        lines.skip(usize::from(has_header)).chain(std::iter::repeat(content.lines().count()));
    for (line, row) in lines.zip(log_rows::rows(content.as_bytes())) {
        let row = row.map_err(|error| BadInput::new(format!("{error}; correct it")).at(line))?;
        if row.rules != checked && !row.rules.is_empty() {
            let stated = Rules::from_settings(&row.rules).map_err(BadInput::from);
            stated
                .and_then(|stated| boards.check_stated_size(&stated))
                .map_err(|why| why.at(line))?;
            checked.clone_from(&row.rules);
        }
        if row.is_table {
            for name in row.unused() {
                boards.unused.add(name);
            }
        }
        let layout = row
            .notation(boards.notation)
            .layout(&row.layout)
            .map_err(|why| BadInput::from(why).at(line))?;
        // A game has a row for each strategy, and its fleet must be taken only once: a repeated
        // fleet would make the confidence intervals too narrow. But each side of a duel has its own
        // fleet, and a different fleet with the same game number comes from another run.
        let key = |run: usize| (run, row.game, row.first == Some(0.0));
        let fits_run =
            |&run: &usize| fleets.get(&key(run)).is_none_or(|(known, _)| *known == layout);
        let run = (0..fleets.len()).find(fits_run).unwrap_or(fleets.len());
        fleets.entry(key(run)).or_insert((layout, line));
    }
    fleets.values().try_for_each(|(layout, line)| boards.add(layout).map_err(|why| why.at(*line)))
}
