//! Files of fleets: layout lines, JSON, JSON Lines, grids and game logs.
//!
//! Where a file could mean two things it is refused, never guessed at.

mod grid;
mod json;
mod log;
mod row;
mod ships;
#[cfg(test)]
mod tests;
mod text;

use crate::board::{Layout, Rules, Ship};
use crate::text::joined;

/// What is wrong, and on which line, from 1.
#[derive(Debug)]
pub(crate) struct Problem {
    pub line: usize,
    pub cause: String,
}

/// The boards read so far.
struct Boards<'a> {
    rules: &'a Rules,
    /// Each board's ships in layout order, end to end.
    ships: Vec<Ship>,
}

impl Boards<'_> {
    fn add(&mut self, layout: &Layout) -> Result<(), String> {
        self.rules.check_layout(layout.ships())?;
        self.ships.extend(layout.ships());
        Ok(())
    }

    /// Ships from a smaller board are legal on a larger one, so only a file's word can tell.
    fn check_stated(&self, stated: &Rules) -> Result<(), String> {
        let size = |rules: &Rules| format!("{}x{}", rules.width(), rules.height());
        let size = size(stated);
        let wanted = size(self.rules);
        if size == wanted {
            return Ok(());
        }
        let fleet = if stated.fleet() == self.rules.fleet() {
            String::new()
        } else {
            format!(" --fleet {}", joined(stated.fleet(), ","))
        };
        Err(format!("its rules say {size}, not {wanted}; use --size {size}{fleet}"))
    }
}

/// Every board's ships, end to end. There is at least one board, and all are legal.
pub(crate) fn read_boards(content: &str, rules: &Rules) -> Result<Vec<Ship>, Problem> {
    let mut boards = Boards { rules, ships: Vec::new() };
    match (log::format(content), json::start(content)) {
        (Some(format), _) => log::read(content, format, &mut boards)?,
        (None, Some(start)) => json::read(content, start, &mut boards)?,
        (None, None) => text::read(content, &mut boards)?,
    }
    if boards.ships.is_empty() {
        let cause = "there is no board; write one a line, as in A1-A5 C3-F3 H2-H4 B9-D9 J6-J7";
        return Err(Problem { line: 1, cause: cause.into() });
    }
    Ok(boards.ships)
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with('#') || line.starts_with("//")
}
