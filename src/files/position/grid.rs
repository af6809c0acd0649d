//! A position as a grid of marks.

use std::cmp::Reverse;

use super::lines::{FoundGrid, GridFinder, marks_of};
use super::{Reading, notes_on_labels};
use crate::board::picture::Glyph;
use crate::board::{Cell, Grid, Remedy, Rules};
use crate::files::grid::{GridRow, Labels, SHOT_MARKS_HELP, ShotMarks, Split, find_columns};
use crate::files::tokens::{Token, alphanumeric_words, counts_up};
use crate::files::unused::MAX_NAMED;
use crate::files::{BadInput, BadLine};
use crate::inference::{Deductions, Position};
use crate::text::{counted, joined, quoted};

/// How `play` draws a cell that was not shot, but must be water.
const DASH: Token = Token::ascii(b'-');

/// Reads the text's grid, in the first split that makes sense of it. Returns `None` if it has none.
pub(super) fn read_grid(text: &str, finder: &GridFinder<'_>) -> Option<Result<Reading, BadLine>> {
    let GridFinder { rules, marks, .. } = *finder;
    let height = rules.height();
    let mut failures = Vec::new();
    for split in Split::ALL {
        let found = match finder.find(text, split).transpose() {
            None => continue,
            Some(Ok(found)) => found,
            Some(Err(error)) => {
                failures.push(Failure { has_height: true, fitting_rows: height, error });
                continue;
            }
        };
        let rows = found.rows.len();
        let fitting_rows = rows_of_right_width(&found.rows, rules);
        let ignored = ignored_lines(text, &found, rules, marks);
        match read_rows(found, rules, marks) {
            Ok(mut reading) => {
                let fix = "check that the board is drawn and labelled as you meant";
                for (number, line) in ignored {
                    let note = format!("line {number}, {}, was not used; {fix}", quoted(line));
                    reading.notes.push(BadInput::new(note));
                }
                return Some(Ok(reading));
            }
            // Another split might take the extra row for a title, and so hide the mistake.
            Err(error) if fitting_rows >= height && rows > height && split == Split::Characters => {
                return Some(Err(error));
            }
            Err(mut error) => {
                // A legend beside a row hides that row.
                if rows < height
                    && let Some(&(number, line)) =
                        ignored.iter().find(|(_, line)| begins_with_row(line, rules, marks))
                {
                    error = error.cause.after(&format!("{} is not a row", quoted(line))).at(number);
                }
                failures.push(Failure { has_height: rows == height, fitting_rows, error })
            }
        }
    }
    // The split that fits the board best has the error that helps most.
    let best =
        failures.into_iter().min_by_key(|each| Reverse((each.has_height, each.fitting_rows)));
    best.map(|failure| Err(failure.error))
}

/// Why a split gave no position, and how well it fitted the board.
struct Failure {
    has_height: bool,
    fitting_rows: usize,
    error: BadLine,
}

/// The numbered lines around the grid that could change its meaning: a legend, more shots, labels that
/// were not understood, or a row with an unknown mark.
fn ignored_lines<'a>(
    text: &'a str,
    found: &FoundGrid,
    rules: &Rules,
    marks: &ShotMarks,
) -> Vec<(usize, &'a str)> {
    let width = rules.width();
    let inside = found.rows[0].line..=found.rows[found.rows.len() - 1].line;
    let heading = found.heading.as_ref().map(|heading| heading.trimmed());
    let mut ignored = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(number, _)| !inside.contains(number)) {
        let words = Vec::from_iter(alphanumeric_words(line));
        // The legend that this program prints has the usual marks.
        let is_ours = line.contains("not shot") && line.contains("o miss");
        let is_legend = !is_ours && words.iter().any(|word| is_about_shots(word, rules, marks));
        let short_words =
            words.iter().filter(|word| word.len() == 1 || word.parse::<u8>().is_ok()).count();
        let row = GridRow::of_shots(line, number, found.split, rules);
        let is_heading = found.heading.as_ref().is_some_and(|heading| heading.line == number)
            || Some(GridRow::of_shots(line, number, Split::Words, rules).trimmed()) == heading;
        let known = row.trimmed().iter().filter(|&&token| marks.glyph(token).is_some()).count();
        let is_row = row.tokens.len() == width && 2 * known > width && known < row.trimmed().len();
        if !is_heading && (is_legend || is_row || short_words >= width.max(3)) {
            ignored.push((number, line.trim()));
        }
        if ignored.len() == MAX_NAMED {
            break;
        }
    }
    ignored
}

/// Returns true if the line has a whole row's marks, perhaps after a label, and then more.
fn begins_with_row(line: &str, rules: &Rules, marks: &ShotMarks) -> bool {
    let width = rules.width();
    let tokens = GridRow::of_shots(line, 0, Split::Characters, rules).tokens;
    let known = tokens.iter().take(width + 1).filter(|&&token| marks.glyph(token).is_some());
    tokens.len() > width + 1 && known.count() >= width
}

/// Returns true for a mark, a cell of the board, or a word such as `hits`.
fn is_about_shots(word: &str, rules: &Rules, marks: &ShotMarks) -> bool {
    let lowercase = word.to_lowercase();
    // A number may be a mark, but in a title it is more likely a game's.
    (word.starts_with(char::is_alphabetic) && marks.glyph(Token::cased(word)).is_some())
        || rules.notation().cell(word).is_ok_and(|cell| rules.contains(cell))
        || rules.notation().answer(word).is_ok()
        || ["miss", "hit", "sunk", "sank"].iter().any(|answer| lowercase.starts_with(answer))
}

fn rows_of_right_width(rows: &[GridRow], rules: &Rules) -> usize {
    let count = |width| rows.iter().filter(|row| row.tokens.len() == width).count();
    count(rules.width()).max(count(rules.width() + 1))
}

fn read_rows(found: FoundGrid, rules: &Rules, marks: &ShotMarks) -> Result<Reading, BadLine> {
    let FoundGrid { split, mut rows, heading } = found;
    let top = rows[0].line;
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
            // A labelled row may stop at its last shot. Any other that is short has lost a cell.
            if labels.first_row.is_some() || row.tokens.len() > columns.end {
                row.tokens.resize(columns.end, Token::EMPTY);
            }
            row.tokens.drain(..columns.start.min(row.tokens.len()));
        }
    }
    check_rows(&rows, rules, marks)?;
    let position = position_of(&rows, rules, marks).map_err(|why| why.at(top))?;
    let first_column = heading.map(|heading| heading.trimmed()[0]);
    let notes = notes_on_labels(labels.first_row, first_column, rules.notation());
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
    if rows.len() > 1
        && is_unknown(&first)
        && counts_up(&Vec::from_iter(rows.iter().rev().map(first_of)))
    {
        let why = "its rows are labelled from the bottom up; put the first row at the top";
        return Err(BadInput::new(why).at(rows[0].line));
    }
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
