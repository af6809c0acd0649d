//! Files of fleets: layout lines, JSON, JSON Lines, grids and game logs.
//!
//! Where a file could mean two things it is refused, never guessed at.

mod grid;
mod json;
mod log;
mod row;
mod ships;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod text;
mod write;

pub(crate) use self::write::LayoutList;
use super::{BadInput, BadLine};
use crate::board::{Layout, Remedy, Rules, Ship};

/// The boards read so far.
struct Boards<'a> {
    rules: &'a Rules,
    /// Each board's ships in layout order, end to end.
    ships: Vec<Ship>,
}

impl Boards<'_> {
    fn add(&mut self, layout: &Layout) -> Result<(), BadInput> {
        self.rules.check_layout(layout.ships())?;
        self.ships.extend(layout.ships());
        Ok(())
    }

    /// Ships from a smaller board are legal on a larger one, so only a file's word can tell.
    fn check_stated(&self, stated: &Rules) -> Result<(), BadInput> {
        let size_of = |rules: &Rules| format!("{}x{}", rules.width(), rules.height());
        let size = size_of(stated);
        let wanted = size_of(self.rules);
        if size == wanted {
            return Ok(());
        }
        let remedy = Remedy::Stated(self.rules.changes_to(stated));
        Err(BadInput::new(format!("its rules say {size}, not {wanted}")).with_remedy(remedy))
    }
}

/// Every board's ships, end to end. There is at least one board, and all are legal.
pub(crate) fn read_boards(content: &str, rules: &Rules) -> Result<Vec<Ship>, BadLine> {
    let mut boards = Boards { rules, ships: Vec::new() };
    match (log::format(content), json::start(content)) {
        (Some(format), _) => log::read(content, format, &mut boards)?,
        (None, Some(start)) => json::read(content, start, &mut boards)?,
        (None, None) => text::read(content, &mut boards)?,
    }
    if boards.ships.is_empty() {
        let cause = "there is no board; write one a line, as in A1-A5 C3-F3 H2-H4 B9-D9 J6-J7";
        return Err(BadInput::new(cause).at(1));
    }
    Ok(boards.ships)
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with('#') || line.starts_with("//")
}
