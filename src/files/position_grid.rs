//! Positions as a picture: a line for each row, and a mark for each cell.

use super::{BadInput, BadLine};
use crate::board::picture::Glyph;
use crate::board::{Cell, Grid, Remedy, Rules};
use crate::inference::Position;
use crate::text::{counted, is_separator, joined, quoted};

/// `None` if the text is no grid. What stands above and below the rows is passed over.
///
/// A title and comments can look like rows, so text that `reads_as_shots` is a grid only if those
/// rows have just the board's shape.
pub(super) fn read_grid(
    text: &str,
    rules: &Rules,
    reads_as_shots: bool,
) -> Option<Result<Position, BadLine>> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !is_frame(line));
    let lines: Vec<(usize, Vec<char>)> = lines.map(|(at, line)| (at, marks(line))).collect();
    let is_clean = |row: &[char]| row[1..].iter().all(|&mark| Glyph::read(mark).is_some());
    let is_known = |row: &[char]| row.len() >= rules.width().min(2) && is_clean(row);
    let is_whole = lines.iter().filter(|(_, row)| is_known(row)).count() == rules.height();
    let is_row = |(_, row): &(usize, Vec<char>)| {
        let is_as_wide = (rules.width()..=rules.width() + 1).contains(&row.len());
        let digits = row.iter().filter(|mark| mark.is_ascii_digit()).count();
        is_known(row) || !is_whole && is_as_wide && [0, row.len()].contains(&digits)
    };
    let rows = &lines[lines.iter().position(is_row)?..=lines.iter().rposition(is_row)?];
    let has_shape = rows.len() == rules.height()
        && rows.iter().all(|(_, row)| row.len() == rules.width() && is_clean(row));
    if rows.len() < rules.height().min(2) || reads_as_shots && !has_shape {
        return None;
    }
    let Some(index) = text.lines().position(may_be_shots) else {
        return Some(read_rows(rows, rules));
    };
    let why = "a file has either a grid or shots; give the later shots as arguments";
    (is_whole && rows.iter().any(|(_, row)| row[0] != '#'))
        .then(|| Err(BadInput::new(why).at(index + 1)))
}

fn may_be_shots(line: &str) -> bool {
    let words = line.split('#').next().unwrap_or_default();
    let first = words.split(is_separator).find(|word| !word.is_empty()).unwrap_or_default();
    !is_frame(line) && (words.contains('=') || first.parse::<Cell>().is_ok())
}

/// A blank or ruled line, the columns' numbers, or HackerRank's line with the size.
fn is_frame(line: &str) -> bool {
    let marks = marks(line);
    let is_ruled = line.contains(['+', '=']) || line.contains('|') && line.contains("---");
    let is_numbering =
        marks.len() <= 2 || marks.starts_with(&['1', '2']) || marks.starts_with(&['0', '1', '2']);
    is_numbering && marks.iter().all(char::is_ascii_digit)
        || is_ruled && marks.iter().all(|&c| "-+=:".contains(c))
}

fn marks(line: &str) -> Vec<char> {
    // The last is what follows some emoji unseen.
    line.chars().filter(|&mark| !is_separator(mark) && !matches!(mark, '|' | '\u{fe0f}')).collect()
}

fn read_rows(rows: &[(usize, Vec<char>)], rules: &Rules) -> Result<Position, BadLine> {
    let (first_line, first_row) = &rows[0];
    let labels = usize::from(first_row[0].eq_ignore_ascii_case(&'A'));
    let mut strange = Vec::new();
    for (line, row) in rows {
        for &mark in &row[labels..] {
            if Glyph::read(mark).is_none() && strange.iter().all(|&(_, known)| known != mark) {
                strange.push((*line, mark));
            }
        }
    }
    if let Some(&(line, _)) = strange.first() {
        let found = quoted(&joined(strange.iter().map(|&(_, mark)| mark), " "));
        let marks = ". not shot, o miss, X hit and # sunk (or HackerRank's -, m, h and d)";
        let why = format!("the grid has the marks {found}; use {marks}, in rows lettered from A");
        return Err(BadInput::new(why).at(line));
    }
    let misfit = |what: String| {
        let why = format!("{what}, but the board is {}x{}", rules.width(), rules.height());
        BadInput::new(why).with_remedy(Remedy::CheckSize)
    };
    if rows.len() != rules.height() {
        return Err(misfit(format!("the grid has {}", counted(rows.len(), "row"))).at(*first_line));
    }
    let mut glyphs = Grid::filled(Glyph::Unknown);
    for (index, (line, row)) in rows.iter().enumerate() {
        let letter = Cell::row_letter(index);
        if labels == 1 && !row[0].eq_ignore_ascii_case(&letter) {
            return Err(BadInput::new(format!("this row should begin with {letter}")).at(*line));
        }
        if row.len() - labels != rules.width() {
            let cells = counted(row.len() - labels, "cell");
            return Err(misfit(format!("row {letter} has {cells}")).at(*line));
        }
        for (column, glyph) in row[labels..].iter().flat_map(|&m| Glyph::read(m)).enumerate() {
            glyphs[Cell::at(index, column)] = glyph;
        }
    }
    Position::pictured(rules, &glyphs)
        .map_err(|error| BadInput::new(error.to_string()).at(*first_line))
}
