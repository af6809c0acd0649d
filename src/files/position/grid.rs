//! A position as a grid of marks.

use std::cmp::Reverse;

use super::lines::{FoundGrid, GridFinder, counts_up, marks_of};
use super::{Reading, notes_on_labels};
use crate::board::picture::Glyph;
use crate::board::{Cell, Grid, Remedy, Rules};
use crate::files::grid::{GridRow, Labels, SHOT_MARKS_HELP, ShotMarks, Split, find_columns};
use crate::files::tokens::Token;
use crate::files::{BadInput, BadLine};
use crate::inference::{Deductions, Position};
use crate::text::{counted, joined, quoted};

/// How `play` draws a cell that was not shot, but must be water.
const DASH: Token = Token::ascii(b'-');

/// Reads the text's grid, in the first split that makes sense of it. Returns `None` if it has none.
pub(super) fn read_grid(text: &str, finder: &GridFinder<'_>) -> Option<Result<Reading, BadLine>> {
    let GridFinder { rules, marks, .. } = *finder;
    let height = rules.height();
    let mut errors = Vec::new();
    for split in Split::ALL {
        let found = match finder.find(text, split).transpose() {
            None => continue,
            Some(Ok(found)) => found,
            Some(Err(error)) => {
                errors.push(((true, height), error));
                continue;
            }
        };
        let rows = found.rows.len();
        let fitting = rows_of_right_width(&found.rows, rules);
        match read_rows(found, rules, marks) {
            // Another split might take the extra row for a title, and so hide the mistake.
            Err(error) if fitting >= height && rows > height && split == Split::Characters => {
                return Some(Err(error));
            }
            Err(error) => errors.push(((rows == height, fitting), error)),
            reading => return Some(reading),
        }
    }
    // The split that fits the board best has the error that helps most.
    errors.into_iter().min_by_key(|&(fit, _)| Reverse(fit)).map(|(_, error)| Err(error))
}

fn rows_of_right_width(rows: &[GridRow], rules: &Rules) -> usize {
    let count = |width| rows.iter().filter(|row| row.tokens.len() == width).count();
    count(rules.width()).max(count(rules.width() + 1))
}

fn read_rows(found: FoundGrid, rules: &Rules, marks: &ShotMarks) -> Result<Reading, BadLine> {
    let FoundGrid { split, mut rows, mut heading } = found;
    let top = rows[0].line;
    let mut notes = Vec::new();
    if let Some(unused) = heading.take_if(|heading| !counts_up(heading.trimmed())) {
        notes.push(BadInput::new(format!(
            "the labels on line {} do not count up from A, 0 or 1, so they were not used; cells \
             are named from the top left",
            unused.line
        )));
    }
    // Only fields line up with their heading.
    let labels =
        Labels::remove(&mut rows, heading.as_ref().filter(|_| split == Split::Fields), rules);
    if rows.len() != rules.height() {
        return Err(
            wrong_size(&format!("the grid has {}", counted(rows.len(), "row")), rules).at(top)
        );
    }
    if split == Split::Fields {
        let columns = find_columns(&rows, labels, rules)?;
        for row in &mut rows {
            row.tokens.resize(columns.end, Token::EMPTY);
            row.tokens.drain(..columns.start);
        }
    }
    check_rows(&rows, rules, marks)?;
    let position = position_of(&rows, rules, marks).map_err(|why| why.at(top))?;
    let first_column = heading.map(|heading| heading.trimmed()[0]);
    notes.extend(notes_on_labels(labels.first_row, first_column, rules.notation()));
    Ok(Reading { position, notes })
}

fn wrong_size(found: &str, rules: &Rules) -> BadInput {
    let why = format!("{found}, but the board is {}x{}", rules.width(), rules.height());
    BadInput::new(why).with_remedy(Remedy::CheckSize)
}

/// Refuses labels that are out of order, unknown marks, and rows that are not the board's width.
fn check_rows(rows: &[GridRow], rules: &Rules, marks: &ShotMarks) -> Result<(), BadLine> {
    let first_of = |row: &GridRow| row.tokens.first().copied().unwrap_or(Token::EMPTY);
    let first = first_of(&rows[0]);
    if first.uppercase() == Token::ascii(b'A') && marks.glyph(first).is_none() {
        for (index, row) in rows.iter().enumerate() {
            if !first_of(row).is_label(first, index) {
                let why = format!("this row should begin with {}", Cell::letter(index));
                return Err(BadInput::new(why).at(row.line));
            }
        }
    }
    let is_unknown = |token: &Token| marks.glyph(*token).is_none();
    if let Some(row) = rows.iter().find(|row| row.tokens.iter().any(is_unknown)) {
        let unknown = marks_of(rows).into_iter().filter(is_unknown).map(Token::text);
        let why = format!(
            "the grid has the marks {}; use {SHOT_MARKS_HELP}",
            quoted(&joined(unknown, " "))
        );
        return Err(BadInput::new(why).with_remedy(Remedy::Marks).at(row.line));
    }
    for (index, row) in rows.iter().enumerate() {
        if row.tokens.len() != rules.width() {
            let label = rules.notation().row_label(index);
            let found = format!("row {label} has {}", counted(row.tokens.len(), "cell"));
            return Err(wrong_size(&found, rules).at(row.line));
        }
    }
    Ok(())
}

/// `rows` has a known mark for each cell of the board.
fn position_of(rows: &[GridRow], rules: &Rules, marks: &ShotMarks) -> Result<Position, BadInput> {
    let token_at = |cell: Cell| rows[cell.row()].tokens[cell.column()];
    let mut glyphs = Grid::filled(Glyph::Unknown);
    for cell in rules.cells() {
        glyphs[cell] = marks.glyph(token_at(cell)).expect("the marks were checked");
    }
    let position = Position::from_grid(rules, &glyphs);

    let mut used = marks_of(rows);
    let dashes = Vec::from_iter(rules.cells().filter(|&cell| token_at(cell) == DASH));
    if position.as_ref().is_ok_and(|position| are_water(&dashes, position)) {
        used.retain(|&mark| mark != DASH);
    }
    if let Some(pair) = marks.synonyms(&used) {
        let meaning = marks.meaning(pair[0]);
        let [one, other] = pair.map(|mark| match mark {
            Token::EMPTY => "an empty cell".into(),
            _ => quoted(&mark.text()),
        });
        let why = format!(
            "{one} and {other} would both mean {meaning}, so one of them may mean something else; \
             use {SHOT_MARKS_HELP}"
        );
        return Err(BadInput::new(why).with_remedy(Remedy::Marks));
    }
    position.map_err(|error| BadInput::new(error.to_string()))
}

/// Returns true if these unshot cells must be water, so that a miss there would change no odds.
fn are_water(cells: &[Cell], position: &Position) -> bool {
    let is_shown =
        |certain: Deductions| cells.iter().all(|&cell| certain.glyphs[cell] == Glyph::Water);
    !cells.is_empty()
        && !position.seen().rules().touch()
        && position
            .interpretations()
            .iter()
            .all(|each| Deductions::of(&each.seen).is_none_or(is_shown))
}
