//! Positions: shots in the order fired, or a grid.

use thiserror::Error;

use super::{BadInput, BadLine};
use crate::board::picture::Glyph;
use crate::board::{Announce, Answer, Cell, Grid, NotationError, Remedy, Rules, Shot, ShotError};
use crate::inference::{Odds, Position, PositionError};
use crate::text::{counted, is_separator, joined, quoted};

/// A written position is unreadable, or has no odds.
#[derive(Debug, Error)]
#[error(transparent)]
pub struct ReadError(Cause);

#[derive(Debug, Error)]
enum Cause {
    #[error(transparent)]
    Text(BadLine),
    #[error(transparent)]
    Position(PositionError),
}

impl Odds {
    /// The odds of shots or a grid, as `advise --position` reads them: `E5=miss F6=hit`.
    ///
    /// # Errors
    /// The text is unreadable, no layout fits it, or it is beyond a limit.
    pub fn read(rules: &Rules, text: &str) -> Result<Self, ReadError> {
        let position = read_position(text, rules).map_err(|error| ReadError(Cause::Text(error)))?;
        Ok(position.count().map_err(|error| ReadError(Cause::Position(error)))?.odds)
    }
}

/// A grid, or shots. A title may come before them.
pub(crate) fn read_position(text: &str, rules: &Rules) -> Result<Position, BadLine> {
    let shots = read_list(text, rules);
    read_grid(text, rules, shots.is_ok()).unwrap_or(shots)
}

fn read_list(text: &str, rules: &Rules) -> Result<Position, BadLine> {
    let lines: Vec<_> =
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    // Words with no shot after them are an error, not a title.
    let has_shots = |(_, line): &(usize, &str)| read_shots(line) != Ok(Vec::new());
    let has_title = matches!(&lines[..], [(_, first), rest @ ..] if is_title(first) && rest.iter().any(has_shots));
    if has_title {
        check_columns(lines[0].1, lines[1].1).map_err(|why| why.at(lines[0].0))?;
    }
    let mut position = Position::new(rules);
    for &(number, line) in &lines[usize::from(has_title)..] {
        let shots = read_shots(line).map_err(|error| {
            BadInput::new(format!("{error}. Begin a comment with #")).at(number)
        })?;
        for shot in shots {
            add_shot(shot, &mut position).map_err(|why| why.at(number))?;
        }
    }
    Ok(position)
}

/// Refuses a table with more than cells and their answers, which may hold the other side's shots.
fn check_columns(title: &str, row: &str) -> Result<(), BadInput> {
    let [names, fields] = [title, row].map(|line| {
        line.split([',', ';', '\t'])
            .map(|field| field.trim_matches(is_separator))
            .collect::<Vec<_>>()
    });
    let is_shot = |pair: &[&str]| pair.join("=").parse::<Shot>().is_ok();
    let Some(at) = fields.windows(2).position(is_shot) else { return Ok(()) };
    let Some(&[cell, answer]) = names.get(at..at + 2) else { return Ok(()) };
    let extra: Vec<_> = names.iter().filter(|name| ![cell, answer, ""].contains(name)).collect();
    let is_just_shots = read_shots(row).is_ok_and(|shots| shots.len() == 1);
    if extra.is_empty() || names.len() != fields.len() || is_just_shots {
        return Ok(());
    }
    let extra = joined(extra.iter().map(|name| quoted(name)), ", ");
    let why =
        format!("the table has the extra columns {extra}; keep just your cells and their answers");
    Err(BadInput::new(why))
}

/// Words such as `cell,result`, with nothing in them that could be a misspelt shot.
fn is_title(line: &str) -> bool {
    !line.contains('=')
        && line.parse::<Cell>().is_err()
        && line.split(is_separator).all(|word| word.parse::<Answer>().is_err())
        && !line.split(|c: char| !c.is_ascii_alphanumeric()).any(resembles_shot)
}

/// A cell, alone or run together with an answer or the start of one.
fn resembles_shot(word: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_number = word.trim_start_matches(|c| !is_digit(c)).trim_start_matches(is_digit);
    let number_end = word.len() - after_number.len();
    // A cell ends with its number, as in C7, or one letter later, as in 7C.
    (number_end..=number_end + 1).filter_map(|at| word.split_at_checked(at)).any(|(cell, rest)| {
        let rest = rest.to_ascii_lowercase();
        let is_like = |answer: &&str| answer.starts_with(&rest) || rest.starts_with(*answer);
        cell.parse::<Cell>().is_ok() && ["miss", "hit", "sunk"].iter().any(is_like)
    })
}

/// The shots on one line. The `=` may have spaces around it, or be left out, as between columns.
pub(crate) fn read_shots(line: &str) -> Result<Vec<Shot>, NotationError> {
    let line = line.split('#').next().unwrap_or_default();
    // A cell with no answer is refused whole, though it may have a space in it.
    if line.parse::<Cell>().is_ok() {
        return Ok(vec![line.trim().parse()?]);
    }
    let mut words = line.split(is_separator).filter(|word| !word.is_empty()).peekable();
    let mut shots = Vec::new();
    while let Some(word) = words.next() {
        let mut shot = word.to_owned();
        if let Some(rest) = words.next_if(|next| next.starts_with('=')) {
            shot += rest;
        }
        let is_meant_as_answer = |next: &&str| !next.contains('=') && next.parse::<Cell>().is_err();
        if (shot.ends_with('=') || shot.parse::<Cell>().is_ok())
            && let Some(answer) = words.next_if(is_meant_as_answer)
        {
            shot = format!("{}={answer}", shot.trim_end_matches('='));
        }
        shots.push(shot.parse()?);
    }
    Ok(shots)
}

/// Adds a shot, unless the rules could never give it.
pub(crate) fn add_shot(shot: Shot, position: &mut Position) -> Result<(), BadInput> {
    let rules = position.seen().rules();
    let number = position.given().len() + 1;
    let refusal = |why: String| BadInput::new(format!("shot {number} ({shot}): {why}"));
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

/// `None` if the text is no grid. What stands above and below the rows is passed over.
///
/// A title and comments can look like rows, so text that `reads_as_shots` is a grid only if those
/// rows have just the board's shape.
fn read_grid(text: &str, rules: &Rules, reads_as_shots: bool) -> Option<Result<Position, BadLine>> {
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
    fn comments_alone_are_no_grid() {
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
    fn faults_are_named_with_their_line() {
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
