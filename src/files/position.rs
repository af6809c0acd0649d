//! Files of positions: a list of shots in the order fired, or a grid.

use thiserror::Error;

use super::grid::{GridReader, GridRow, GridSink, Marks, SHOT_MARKS_HELP, TokenGrid, shot_mark};
use super::tokens::{FIELD_SEPARATORS, Token, characters};
use super::{BadInput, BadLine};
use crate::board::{
    Announce, Cell, HasRemedy, Notation, NotationError, Remedy, Rules, Shot, ShotError,
};
use crate::fleet::Fleets;
use crate::game::Dealer;
use crate::inference::{Odds, Position, PositionError};
use crate::text::{counted, is_separator, joined, quoted, words};

/// A written position cannot be read, or its odds cannot be found.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct ReadError(ReadFailure);

#[derive(Debug, Error)]
enum ReadFailure {
    #[error(transparent)]
    Text(#[from] BadLine),
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl ReadError {
    fn new(failure: impl Into<ReadFailure>) -> Self {
        Self(failure.into())
    }
}

impl Odds {
    /// The odds of a position, written as a grid or as shots such as `E5=miss F6=hit`. The text is
    /// the same as for `advise --position`.
    ///
    /// # Errors
    /// The text cannot be read, no layout fits the position, or the position is too large to count.
    pub fn read(rules: &Rules, text: &str) -> Result<Self, ReadError> {
        let position = read_position(text, rules).map_err(ReadError::new)?;
        Ok(position.count().map_err(ReadError::new)?.odds)
    }
}

impl Dealer {
    /// A dealer of the layouts that fit a position, each drawn with exactly the same chance. The
    /// position is written as for [`Odds::read`]. Its games have had none of those shots.
    ///
    /// ```
    /// use battleship_lab::{Dealer, Rules};
    ///
    /// let dealer = Dealer::fitting(&Rules::new(4, 1, &[2])?, "A1=hit", 0)?;
    /// assert_eq!(dealer.layout(7).to_string(), "A1-A2");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Odds::read`].
    pub fn fitting(rules: &Rules, position: &str, seed: u64) -> Result<Self, ReadError> {
        let position = read_position(position, rules).map_err(ReadError::new)?;
        Ok(Self::of(Fleets::fitting(&position).map_err(ReadError::new)?, seed))
    }
}

/// Reads a grid or a list of shots. A title may come before either.
pub(crate) fn read_position(text: &str, rules: &Rules) -> Result<Position, BadLine> {
    let list = read_list(text, rules);
    let Some(rows) = find_grid(text, rules, list.is_ok())? else { return list };
    check_marks(&rows, text)?;
    check_shape(&rows, rules)?;
    let mut position = Position::new(rules);
    GridReader::new(Marks::Shots, rules).read_all(rows, &mut position)?;
    Ok(position)
}

impl GridSink for Position {
    fn add_grid(&mut self, grid: TokenGrid<'_>) -> Result<(), BadInput> {
        let position = Self::from_grid(self.seen().rules(), &grid.shots());
        *self = position.map_err(|error| BadInput::new(error.to_string()))?;
        Ok(())
    }
}

fn read_list(text: &str, rules: &Rules) -> Result<Position, BadLine> {
    let lines: Vec<_> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let notation = rules.notation();
    // A first line of words is a title only if shots follow it. Otherwise it is an error.
    let has_shots = |(_, line): &(usize, &str)| read_shots(line, notation) != Ok(Vec::new());
    let has_title = match &lines[..] {
        [(_, first), rest @ ..] => is_title(first, notation) && rest.iter().any(has_shots),
        [] => false,
    };
    if has_title {
        check_columns(lines[0].1, lines[1].1, notation).map_err(|why| why.at(lines[0].0))?;
    }
    let mut position = Position::new(rules);
    for &(number, line) in &lines[usize::from(has_title)..] {
        let shots = read_shots(line, notation).map_err(|error| match error.remedy() {
            Some(_) => BadInput::from(error).at(number),
            None => BadInput::new(format!("{error}. Begin a comment with #")).at(number),
        })?;
        for shot in shots {
            add_shot(shot, &mut position).map_err(|why| why.at(number))?;
        }
    }
    Ok(position)
}

/// Refuses a table that has more columns than a cell and its answer. The other columns may be the
/// opponent's shots.
fn check_columns(title: &str, row: &str, notation: Notation) -> Result<(), BadInput> {
    let [names, fields] = [title, row].map(|line| {
        line.split(FIELD_SEPARATORS)
            .map(|field| field.trim_matches(is_separator))
            .collect::<Vec<_>>()
    });
    let is_shot = |pair: &[&str]| notation.shot(&pair.join("=")).is_ok();
    let Some(at) = fields.windows(2).position(is_shot) else { return Ok(()) };
    let Some(&[cell, answer]) = names.get(at..at + 2) else { return Ok(()) };
    let extra: Vec<_> = names.iter().filter(|name| ![cell, answer, ""].contains(name)).collect();
    let is_just_shots = read_shots(row, notation).is_ok_and(|shots| shots.len() == 1);
    if extra.is_empty() || names.len() != fields.len() || is_just_shots {
        return Ok(());
    }
    let extra = joined(extra.iter().map(|name| quoted(name)), ", ");
    let why =
        format!("the table has the extra columns {extra}; keep just your cells and their answers");
    Err(BadInput::new(why))
}

/// Returns true if the line is words such as `cell,result`, and none could be a misspelt shot.
fn is_title(line: &str, notation: Notation) -> bool {
    !line.contains('=')
        && !notation.is_cell(line)
        && words(line).all(|word| notation.answer(word).is_err())
        && !line.split(|c: char| !c.is_ascii_alphanumeric()).any(resembles_shot)
}

/// Returns true if the word is a cell, alone or joined to some of an answer: `E5`, `E5m`, `E5miss`.
fn resembles_shot(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_number = word.trim_start_matches(|c| !is_digit(c)).trim_start_matches(is_digit);
    let number_end = word.len() - after_number.len();
    // A cell ends with its number, as in C7, or one letter later, as in 7C.
    (number_end..=number_end + 1).filter_map(|at| word.split_at_checked(at)).any(|(cell, rest)| {
        let rest = rest.to_ascii_lowercase();
        let is_like = |answer: &&str| answer.starts_with(&rest) || rest.starts_with(*answer);
        is_cell_from_any_number(cell) && ["miss", "hit", "sunk"].iter().any(is_like)
    })
}

/// A0 counts too, so that a shot in the wrong notation is refused and not taken for a title.
fn is_cell_from_any_number(text: &str) -> bool {
    [false, true].iter().any(|&zero| Notation::default().with_numbers_from_zero(zero).is_cell(text))
}

/// Reads the shots on one line. The `=` of `E5=miss` may have spaces around it. It may also be left
/// out, as in `E5 miss` or `E5,miss`.
pub(crate) fn read_shots(line: &str, notation: Notation) -> Result<Vec<Shot>, NotationError> {
    let line = line.split('#').next().unwrap_or_default();
    // A cell such as `A 2` has no answer. Parse it whole, so that the error quotes all of it.
    if notation.is_cell(line) {
        return Ok(vec![notation.shot(line.trim())?]);
    }
    let mut words = words(line).peekable();
    let mut shots = Vec::new();
    while let Some(word) = words.next() {
        let mut shot = word.to_owned();
        if let Some(rest) = words.next_if(|next| next.starts_with('=')) {
            shot += rest;
        }
        let is_meant_as_answer = |next: &&str| !next.contains('=') && !notation.is_cell(next);
        if (shot.ends_with('=') || notation.is_cell(&shot))
            && let Some(answer) = words.next_if(is_meant_as_answer)
        {
            shot = format!("{}={answer}", shot.trim_end_matches('='));
        }
        shots.push(notation.shot(&shot)?);
    }
    Ok(shots)
}

/// Adds a shot to the position. Refuses a shot or an answer that the rules do not allow.
pub(crate) fn add_shot(shot: Shot, position: &mut Position) -> Result<(), BadInput> {
    let rules = position.seen().rules();
    let number = position.given().len() + 1;
    let notation = rules.notation();
    let refusal =
        |why: String| BadInput::new(notation.write(format!("shot {number} ({shot}): {why}")));
    let announce = rules.announce();
    let level = announce.nearest_giving(shot.answer());
    if level != announce {
        let mut why = format!("at the level {announce} {}", announce.wording(shot.is_sunk()));
        if announce == Announce::Cells && shot.is_sunk() && rules.fleet().contains(&1) {
            why += &format!(", or 'sunk:{}' for a ship of one cell", shot.cell());
        }
        return Err(refusal(why).with_remedy(Remedy::Announce(level)));
    }
    if let Some(length) = shot.answer().length().filter(|length| !rules.fleet().contains(length)) {
        let fleet = joined(rules.fleet(), ",");
        let why = format!("the fleet {fleet} has no ship of length {length}");
        return Err(refusal(why).with_remedy(Remedy::CheckFleet));
    }
    let last = rules.last_cell();
    position.record(shot).map_err(|error| match error {
        ShotError::OffBoard(_) => {
            refusal(format!("{error}, which ends at {last}")).with_remedy(Remedy::CheckSize)
        }
        ShotError::Repeated(_) => refusal(format!("{error}; give each cell once")),
    })
}

/// Returns the rows of the text's grid, or `None` if it has no grid. Lines above the first row and
/// below the last are ignored.
///
/// A title and comments can look like rows. So if the text `is_list` of shots as well, it has a
/// grid only if the rows have exactly the board's shape.
fn find_grid(text: &str, rules: &Rules, is_list: bool) -> Result<Option<Vec<GridRow>>, BadLine> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if !is_frame(line) {
            rows.extend(GridRow::read(line, number, Marks::Shots, rules));
        }
    }
    // The first token is not tested, because it may be a label.
    let has_known_marks = |row: &GridRow| {
        row.tokens.len() >= rules.width().min(2)
            && row.tokens[1..].iter().all(|&token| shot_mark(token).is_some())
    };
    let has_every_row = rows.iter().filter(|row| has_known_marks(row)).count() == rules.height();
    // If rows are missing, take lines of the right width too, so that the error names their marks.
    let is_row = |row: &GridRow| {
        let has_width = (rules.width()..=rules.width() + 1).contains(&row.tokens.len());
        let digits = row.tokens.iter().filter(|token| token.number().is_some()).count();
        has_known_marks(row)
            || (!has_every_row && has_width && [0, row.tokens.len()].contains(&digits))
    };
    let Some(last) = rows.iter().rposition(is_row) else { return Ok(None) };
    rows.truncate(last + 1);
    let rows: Vec<GridRow> = rows.into_iter().skip_while(|row| !is_row(row)).collect();

    let has_shape = rows.len() == rules.height()
        && rows.iter().all(|row| row.tokens.len() == rules.width() && has_known_marks(row));
    if rows.len() < rules.height().min(2) || (is_list && !has_shape) {
        return Ok(None);
    }
    let Some(shots_index) = text.lines().position(could_be_shots) else { return Ok(Some(rows)) };
    let are_all_comments = rows.iter().all(|row| row.tokens[0] == Token::ascii(b'#'));
    if has_every_row && !are_all_comments {
        let why = "a file has either a grid or shots; give the later shots as arguments";
        return Err(BadInput::new(why).at(shots_index + 1));
    }
    Ok(None)
}

fn could_be_shots(line: &str) -> bool {
    let uncommented = line.split('#').next().unwrap_or_default();
    let first_word = words(uncommented).next().unwrap_or_default();
    !is_frame(line) && (uncommented.contains('=') || is_cell_from_any_number(first_word))
}

/// Returns true for a blank line, a line such as `+---+`, the numbers of the columns, and
/// HackerRank's line with the size of the board.
fn is_frame(line: &str) -> bool {
    let text: String = characters(line).collect();
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.len() <= 2 || text.starts_with("12") || text.starts_with("012");
    }
    let is_ruled = line.contains(['+', '=']) || (line.contains('|') && line.contains("---"));
    is_ruled && text.chars().all(|each| "-+=:".contains(each))
}

/// The number of tokens in each row's label: 1 if the first row begins with A, or else 0.
fn label_width(rows: &[GridRow]) -> usize {
    usize::from(rows[0].tokens[0] == Token::ascii(b'A'))
}

/// Refuses a grid with marks that mean nothing in a position, and lists them.
fn check_marks(rows: &[GridRow], text: &str) -> Result<(), BadLine> {
    // Tokens are in upper case, so take the marks from the text to quote them as they were written.
    let lines: Vec<&str> = text.lines().collect();
    let mut unknown = Vec::new();
    let mut first_line = None;
    for row in rows {
        for mark in characters(lines[row.line - 1]).skip(label_width(rows)) {
            if shot_mark(Token::character(mark)).is_none() && !unknown.contains(&mark) {
                unknown.push(mark);
                first_line.get_or_insert(row.line);
            }
        }
    }
    let Some(line) = first_line else { return Ok(()) };
    let found = quoted(&joined(unknown, " "));
    let why =
        format!("the grid has the marks {found}; use {SHOT_MARKS_HELP}, in rows lettered from A");
    Err(BadInput::new(why).at(line))
}

/// Refuses a grid that is not the size of the board, or whose rows have the wrong labels.
fn check_shape(rows: &[GridRow], rules: &Rules) -> Result<(), BadLine> {
    let wrong_size = |what: String| {
        let why = format!("{what}, but the board is {}x{}", rules.width(), rules.height());
        BadInput::new(why).with_remedy(Remedy::CheckSize)
    };
    if rows.len() != rules.height() {
        let found = counted(rows.len(), "row");
        return Err(wrong_size(format!("the grid has {found}")).at(rows[0].line));
    }
    let label_width = label_width(rows);
    for (index, row) in rows.iter().enumerate() {
        let letter = Cell::letter(index);
        if label_width > 0 && row.tokens[0] != Token::character(letter) {
            return Err(BadInput::new(format!("this row should begin with {letter}")).at(row.line));
        }
        let cells = row.tokens.len() - label_width;
        if cells != rules.width() {
            let found = counted(cells, "cell");
            return Err(wrong_size(format!("row {letter} has {found}")).at(row.line));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, BadLine> {
        read_position(text, &Rules::default()).map(|position| joined(position.given(), " "))
    }

    #[test]
    fn separators_case_and_comments_change_nothing() {
        for text in [
            "e5=MISS,f6=Hit;F7=sunk",
            "Our 2nd game, 25 December\nE5=miss F6=hit F7=sunk",
            "# a game\n\nE5=miss # first, F1=hit\n\tF6 = hit\nF7= sunk",
            "#.........\n#..o......\nE5=miss F6=hit F7=sunk",
            "cell,result\n\"E5\",\"miss\"\nF6;hit\nF7\tsunk,,",
        ] {
            assert_eq!(read(text).unwrap(), "E5=miss F6=hit F7=sunk");
        }
    }

    #[test]
    fn comments_alone_are_not_a_grid() {
        for text in
            ["", "# new game\n# by Ann Lee", "##########\n# ours\n##########", "#-----\n#-----"]
        {
            assert_eq!(read(text).unwrap(), "", "{text}");
        }
        let small = Rules::new(4, 4, &[4]).unwrap();
        let shots = |text: &str| read_position(text, &small).unwrap().seen().shots().len();
        for text in ["# note\n# ...", "# ...\n# ...", "# ...\n# ...\n# etc\n# ...", "# o.\n#.\n#."]
        {
            assert_eq!(shots(text), 0, "{text}");
        }
        assert_eq!(shots(&"# . . .\n".repeat(4)), 4);
        assert_eq!(shots("xoxo\n# hmm\n# ...\n# odd\n# oh\nA1=miss"), 1);
        assert_eq!(shots("xoxo\n# ..\n# ...\n# ooo\nA1=miss"), 1);
    }

    #[test]
    fn errors_are_named_with_their_line() {
        for (text, line, words) in [
            ("E5=miss\nE5=hit", 2, "shot 2 (E5=hit): E5 was already shot"),
            ("E5=sunk:3", 1, "a sinking reads like 'sunk'"),
            ("F6,hitt", 1, "'hitt' is not an answer"),
            ("nonsense", 1, "'nonsense' is not a shot"),
            ("K1=miss", 1, "K1 is off the board"),
            ("E5=miss\nF6 F7=hit", 2, "'F6' is not a shot"),
            ("E 5=miss", 1, "'E' is not a shot"),
            ("E5:hit E6:hit\nF6=miss", 1, "'E5:hit' is not a shot"),
            ("E5-miss\nF6=miss", 1, "'E5-miss' is not a shot"),
            ("e10MISS\nF6=miss", 1, "'e10MISS' is not a shot"),
            ("E005\nF6=miss", 1, "'E005' is not a shot"),
            ("005Ehit\nF6=miss", 1, "'005Ehit' is not a shot"),
            ("(E5)\nF6=miss", 1, "'(E5)' is not a shot"),
        ] {
            let BadLine { line: number, cause } = read(text).unwrap_err();
            let message = cause.to_string();
            assert!(number == line && message.contains(words), "{text}: {number}: {message}");
        }
    }
}
