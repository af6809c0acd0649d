//! The fleets of a game log.

use super::{Boards, Problem};
use crate::board::{Layout, NotationError, Rules};
use crate::files::log::{LogFormat, Row};

/// Room for any first row, without reading the whole of a file that is no log.
const HEAD_BYTES: usize = 1 << 18;

/// The log's format, if its first row shows it to be one.
pub(super) fn format(content: &str) -> Option<LogFormat> {
    let head = &content.as_bytes()[..content.len().min(HEAD_BYTES)];
    [LogFormat::Csv, LogFormat::JsonLines]
        .into_iter()
        .find(|format| format.rows(head).next().is_some_and(|row| row.is_ok()))
}

pub(super) fn read(
    content: &str,
    format: LogFormat,
    boards: &mut Boards<'_>,
) -> Result<(), Problem> {
    let first_line = 1 + format.header().lines().count();
    let mut previous: Option<Row> = None;
    for (line, row) in (first_line..).zip(format.rows(content.as_bytes())) {
        let row = row.map_err(|error| Problem { line, cause: format!("{error}; correct it") })?;
        add(&row, previous.as_ref(), boards).map_err(|cause| Problem { line, cause })?;
        previous = Some(row);
    }
    Ok(())
}

fn add(row: &Row, previous: Option<&Row>, boards: &mut Boards<'_>) -> Result<(), String> {
    if previous.is_none_or(|previous| previous.rules != row.rules) {
        boards.check_stated(&Rules::from_settings(&row.rules)?)?;
    }
    // A game has a row for each strategy. Counted twice, it would narrow the intervals.
    if previous.is_some_and(|previous| (previous.game, &previous.layout) == (row.game, &row.layout))
    {
        return Ok(());
    }
    let layout: Layout = row.layout.parse().map_err(|error: NotationError| error.to_string())?;
    boards.add(&layout)
}
