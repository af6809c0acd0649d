//! The fleets of a game log.

use super::{BadInput, BadLine, Boards};
use crate::board::{Layout, Rules};
use crate::files::log::{LogFormat, LogRow};

/// The log's format, if its first row shows it to be one.
pub(super) fn format(content: &str) -> Option<LogFormat> {
    [LogFormat::Csv, LogFormat::JsonLines]
        .into_iter()
        .find(|format| format.begins(content.as_bytes()))
}

pub(super) fn read(
    content: &str,
    format: LogFormat,
    boards: &mut Boards<'_>,
) -> Result<(), BadLine> {
    let first_line = 1 + format.header(false).lines().count();
    let mut previous: Option<LogRow> = None;
    for (line, row) in (first_line..).zip(format.rows(content.as_bytes())) {
        let row = row.map_err(|error| BadInput::new(format!("{error}; correct it")).at(line))?;
        add(&row, previous.as_ref(), boards).map_err(|cause| BadLine { line, cause })?;
        previous = Some(row);
    }
    Ok(())
}

fn add(row: &LogRow, previous: Option<&LogRow>, boards: &mut Boards<'_>) -> Result<(), BadInput> {
    if previous.is_none_or(|previous| previous.rules != row.rules) {
        boards.check_stated(&Rules::from_settings(&row.rules)?)?;
    }
    // A game has a row for each strategy. Counted twice, it would narrow the intervals.
    // In a duel, each row has a fleet of its own.
    if row.opponent.is_none()
        && previous
            .is_some_and(|previous| (previous.game, &previous.layout) == (row.game, &row.layout))
    {
        return Ok(());
    }
    let layout: Layout = row.layout.parse()?;
    boards.add(&layout)
}
