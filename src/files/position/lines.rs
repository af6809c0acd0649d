//! Finds a position's grid among the lines of a file.

use super::list::could_be_shots;
use crate::board::Rules;
use crate::files::grid::{GridRow, ShotMarks, Split};
use crate::files::tokens::{Token, counts_up};
use crate::files::{BadInput, BadLine};

/// The rows that look like a grid, when the lines are split in one way.
pub(super) struct FoundGrid {
    pub split: Split,
    pub rows: Vec<GridRow>,
    /// The labels of the columns.
    pub heading: Option<GridRow>,
}

pub(super) struct GridFinder<'a> {
    pub rules: &'a Rules,
    pub marks: &'a ShotMarks,
    /// True if the text can be read as a list of shots. A title and comments can look like rows, so
    /// such a text has a grid only if they have exactly the board's shape.
    pub is_list: bool,
}

impl GridFinder<'_> {
    /// Returns `None` if there is no grid. Lines above the first row and below the last are ignored.
    pub fn find(&self, text: &str, split: Split) -> Result<Option<FoundGrid>, BadLine> {
        let height = self.rules.height();
        let (mut rows, headings) = self.rows_and_headings(text, split);
        self.drop_borders(&mut rows);
        let has_every_row = self.has_every_row(&rows);
        // If rows are missing, take lines of the right width too, so that the error names their marks.
        let is_row = |row: &GridRow| {
            self.has_known_marks(row) || (!has_every_row && self.has_row_shape(row))
        };
        rows.truncate(rows.iter().rposition(is_row).map_or(0, |last| last + 1));
        rows.drain(..rows.iter().position(is_row).unwrap_or(0));

        let filled = rows.iter().filter(|row| !row.is_empty()).count();
        let has_shape =
            (filled..=rows.len()).contains(&height) && rows.iter().all(|row| self.is_full(row));
        if filled == 0 || rows.len() < height.min(2) || (self.is_list && !has_shape) {
            return Ok(None);
        }
        if let Some(line) = self.line_of_shots(text) {
            let are_all_comments = rows.iter().all(|row| row.tokens[0] == Token::ascii(b'#'));
            let is_title = self.is_list && self.marks.synonyms(&marks_of(&rows)).is_some();
            if !has_every_row || are_all_comments || is_title {
                return Ok(None);
            }
            let why = "a file has either a grid or shots; give the later shots as arguments";
            return Err(BadInput::new(why).at(line));
        }
        let heading =
            headings.into_iter().min_by_key(|heading| heading.line.abs_diff(rows[0].line));
        self.drop_empty_rows(&mut rows, heading.as_ref());
        Ok(Some(FoundGrid { split, rows, heading }))
    }

    /// Splits each line, and leaves out the frames.
    fn rows_and_headings(&self, text: &str, split: Split) -> (Vec<GridRow>, Vec<GridRow>) {
        let mut rows = Vec::new();
        let mut headings = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            for text in rows_of_array(line) {
                let row = GridRow::of_shots(text, number, split, self.rules);
                if let Some(heading) = self.heading(text, number) {
                    headings.push(heading);
                } else if !self.is_frame(text, &row) {
                    rows.push(row);
                }
            }
        }
        (rows, headings)
    }

    /// Removes lines such as `_____` or `|-|-|`, if the grid is whole without them and has no such mark.
    fn drop_borders(&self, rows: &mut Vec<GridRow>) {
        let is_stroke = |row: &GridRow, stroke| row.trimmed().iter().all(|&token| token == stroke);
        let mut others = rows.clone();
        for stroke in [b'_', b'-', b'?'].map(Token::ascii) {
            let has_mark = |row: &GridRow| {
                row.tokens.contains(&stroke) && !is_stroke(row, stroke) && self.has_known_marks(row)
            };
            if !rows.iter().any(has_mark) {
                others.retain(|row| row.is_empty() || !is_stroke(row, stroke));
            }
        }
        if !self.has_every_row(rows) && self.has_every_row(&others) {
            *rows = others;
        }
    }

    /// Returns true if just enough rows have known marks. An empty one may count or not.
    fn has_every_row(&self, rows: &[GridRow]) -> bool {
        let known = || rows.iter().filter(|row| self.has_known_marks(row));
        (known().filter(|row| !row.is_empty()).count()..=known().count())
            .contains(&self.rules.height())
    }

    /// Returns true if the line could be a row in other marks: all numbers, or none.
    fn has_row_shape(&self, row: &GridRow) -> bool {
        let width = self.rules.width();
        // The first token may be a label.
        let marks = Vec::from_iter(
            row.trimmed().iter().skip(1).map(|token| token.text()).filter(|text| !text.is_empty()),
        );
        let numbers = marks.iter().filter(|mark| mark.parse::<f64>().is_ok()).count();
        (width..=width + 1).contains(&row.tokens.len())
            && !marks.is_empty()
            && [0, marks.len()].contains(&numbers)
            && !row.tokens.iter().any(|token| self.rules.notation().is_cell(&token.text()))
    }

    fn line_of_shots(&self, text: &str) -> Option<usize> {
        let index = text
            .lines()
            .position(|line| rows_of_array(line).any(|text| could_be_shots(text, self.rules)))?;
        Some(index + 1)
    }

    /// Removes a spreadsheet's empty rows around the grid, where they cannot be rows of it.
    fn drop_empty_rows(&self, rows: &mut Vec<GridRow>, heading: Option<&GridRow>) {
        let height = self.rules.height();
        let top =
            heading.map(|heading| heading.line).filter(|&line| line < rows[rows.len() - 1].line);
        rows.retain(|row| !row.is_empty() || top.is_none_or(|top| row.line > top));
        let Some(spare) = rows.len().checked_sub(height) else { return };
        let above = rows.iter().take_while(|row| row.is_empty()).count();
        let below = rows.iter().rev().take_while(|row| row.is_empty()).count();
        let earliest = spare.saturating_sub(below);
        let latest = spare.min(above);
        if earliest == latest || (earliest == 0 && top.is_some()) {
            rows.truncate(earliest + height);
            rows.drain(..earliest);
        }
    }

    /// Returns true if the row is just marks, with perhaps a label before them.
    fn has_known_marks(&self, row: &GridRow) -> bool {
        let could_be_label =
            |token: Token| token.could_be_label() || token.text().chars().count() == 1;
        let is_known = |(index, &token): (usize, &Token)| {
            self.marks.glyph(token).is_some() || (index == 0 && could_be_label(token))
        };
        row.tokens.len() >= self.rules.width().min(2)
            && row.trimmed().iter().enumerate().all(is_known)
    }

    /// Returns true if the row is a known mark for each column, and no more.
    fn is_full(&self, row: &GridRow) -> bool {
        row.tokens.len() == self.rules.width()
            && row.tokens.iter().all(|&token| self.marks.glyph(token).is_some())
    }

    /// Returns true for a blank line, a line such as `+---+`, HackerRank's line with the size of the
    /// board, and the numbers of the columns with no gaps between them.
    fn is_frame(&self, text: &str, row: &GridRow) -> bool {
        let strokes = GridRow::of_shots(text, 0, Split::Characters, self.rules).tokens;
        let strokes: String = strokes.into_iter().map(Token::text).collect();
        if strokes.is_empty() {
            return row.tokens.len() < 2;
        }
        if strokes.bytes().all(|byte| byte.is_ascii_digit()) {
            let is_labelled_row =
                row.tokens.len() > self.rules.width() && self.has_known_marks(row);
            let is_numbering = strokes.starts_with("12") || strokes.starts_with("012");
            return (strokes.len() <= 2 || is_numbering) && !self.is_full(row) && !is_labelled_row;
        }
        let has_joints = text.contains(['+', '=', '─']) && !self.is_full(row);
        let is_ruled = has_joints || (text.contains('|') && text.contains("---"));
        is_ruled && strokes.chars().all(|each| matches!(each, '-' | '+' | '=' | ':' | '─'..='╿'))
    }

    /// Reads the line as a label for each column. A word in the corner becomes an empty token.
    fn heading(&self, text: &str, line: usize) -> Option<GridRow> {
        let width = self.rules.width();
        let read = |split| {
            let mut row = GridRow::of_shots(text, line, split, self.rules);
            if row.trimmed().len() == width + 1 && !are_labels(row.trimmed()) {
                let corner = row.indent();
                row.tokens[corner] = Token::EMPTY;
            }
            let labels = row.trimmed();
            let is_unusual = labels.iter().any(|&label| self.marks.glyph(label).is_none());
            (width > 1 && labels.len() == width && is_unusual && are_labels(labels)).then_some(row)
        };
        read(Split::Fields).or_else(|| read(Split::Words))
    }
}

/// Only the first nine labels are checked, since later ones may show just their last digit.
fn are_labels(tokens: &[Token]) -> bool {
    counts_up(&tokens[..tokens.len().min(9)])
}

/// Each different token of the rows, in the order in which they first appear.
pub(super) fn marks_of(rows: &[GridRow]) -> Vec<Token> {
    let mut marks = Vec::new();
    for &token in rows.iter().flat_map(|row| &row.tokens) {
        if marks.len() < MAX_MARKS && !marks.contains(&token) {
            marks.push(token);
        }
    }
    marks
}

/// More than a position can mean, so a grid with this many is refused.
const MAX_MARKS: usize = 100;

/// The rows on a line such as `array([[0, 1], [0, 0]], dtype=int8)`. Any other line is one row.
fn rows_of_array(line: &str) -> impl Iterator<Item = &str> {
    let line = line.find("[[").map_or(line, |start| &line[start..]);
    let line = line.rfind("]]").map_or(line, |end| &line[..end]);
    line.split("],")
}
