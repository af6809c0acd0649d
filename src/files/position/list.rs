//! A position as a list of shots, in the order fired.

use super::Reading;
use crate::board::{Announce, HasRemedy, Notation, NotationError, Remedy, Rules, Shot, ShotError};
use crate::files::grid::ShotMarks;
use crate::files::role::{BARE_NUMBERS, Role};
use crate::files::tokens::{FIELD_SEPARATORS, alphanumeric_words, fields, is_comment};
use crate::files::unused::MAX_NAMED;
use crate::files::{BadInput, BadLine};
use crate::inference::Position;
use crate::text::{is_separator, joined, quoted, words};

pub(super) fn read_list(text: &str, rules: &Rules, marks: &ShotMarks) -> Result<Reading, BadLine> {
    let notation = rules.notation();
    let lines: Vec<_> =
        (1..).zip(text.lines()).filter(|(_, line)| words(line).next().is_some()).collect();
    let read_line = |line: &str| read_shots(&with_usual_answers(line, marks), notation);
    // Words at the top are a title only if shots follow them. Otherwise they are an error.
    let has_shots = |(_, line): &(usize, &str)| read_line(line) != Ok(Vec::new());
    let is_heading = |index: usize| {
        lines.get(index).is_some_and(|(_, line)| is_title(line, notation))
            && lines[index + 1..].iter().any(has_shots)
    };
    // Only a table's header may follow the title.
    let names_answers =
        |index: usize| words(lines[index].1).any(|name| Role::of(name) == Role::Answer);
    let start = match is_heading(0) {
        true if is_heading(1) && names_answers(1) && !is_comment(lines[1].1) => 2,
        has_title => usize::from(has_title),
    };
    let mut notes = Vec::new();
    if let [.., (number, title)] = lines[..start] {
        let row = lines[start].1;
        check_columns(title, row, notation).map_err(|why| why.at(number))?;
        let is_table = title.contains(FIELD_SEPARATORS) && fields(title).len() == fields(row).len();
        if is_table && read_line(row).is_ok_and(|shots| shots.len() > 1) {
            let title = quoted(title.trim());
            notes.push(BadInput::new(format!("the shots in all the columns of {title} were taken as yours; remove any that are not")));
        }
    }
    let mut position = Position::new(rules);
    for &(number, line) in &lines[start..] {
        for shot in read_line(line).map_err(|error| not_shots(line, error).at(number))? {
            add_shot(shot, &mut position).map_err(|why| why.at(number))?;
        }
    }
    Ok(Reading { position, notes })
}

/// The line without its comment, and with an answer in place of each of the user's own marks.
fn with_usual_answers(line: &str, marks: &ShotMarks) -> String {
    let is_boundary = |each| is_separator(each) || each == '=';
    let mut text = String::new();
    for piece in line.split('#').next().unwrap_or_default().split_inclusive(is_boundary) {
        let (word, boundary) = piece.split_at(piece.trim_end_matches(is_boundary).len());
        text += &marks.answer(word).map_or(word.into(), |answer| answer.to_string());
        text += boundary;
    }
    text
}

fn not_shots(line: &str, error: NotationError) -> BadInput {
    if words(line).filter(|word| word.parse::<u8>().is_ok()).count() == 2 {
        return BadInput::new(format!("{} is not a shot: {BARE_NUMBERS}", quoted(line.trim())));
    }
    match error.remedy() {
        Some(_) => error.into(),
        None => BadInput::new(format!("{error}. Begin a comment with #")),
    }
}

/// Refuses a table that has more columns than a cell and its answer. The other columns may be the
/// opponent's shots.
fn check_columns(title: &str, row: &str, notation: Notation) -> Result<(), BadInput> {
    let [names, fields] = [title, row].map(|line| {
        line.split(FIELD_SEPARATORS)
            .map(|field| field.trim_matches(is_separator))
            .collect::<Vec<_>>()
    });
    let is_shot = |pair: &[&str]| {
        let reads = |cell: &str, answer: &str| notation.shot(&format!("{cell}={answer}")).is_ok();
        reads(pair[0], pair[1]) || reads(pair[1], pair[0])
    };
    let Some(at) = fields.windows(2).position(is_shot) else { return Ok(()) };
    let Some(&[cell, answer]) = names.get(at..at + 2) else { return Ok(()) };
    let extra: Vec<_> = names.iter().filter(|name| ![cell, answer, ""].contains(name)).collect();
    let is_just_shots = read_shots(row, notation).is_ok_and(|shots| shots.len() == 1);
    if extra.is_empty() || names.len() != fields.len() || is_just_shots {
        return Ok(());
    }
    Err(extra_columns(extra.into_iter().copied()))
}

pub(super) fn extra_columns<'a>(names: impl Iterator<Item = &'a str>) -> BadInput {
    let extra = joined(names.take(MAX_NAMED).map(quoted), ", ");
    BadInput::new(format!(
        "the table has the extra columns {extra}; keep just your cells and their answers"
    ))
}

/// Returns true if the line begins with a cell of the board, or has a cell and an `=`.
pub(super) fn could_be_shots(line: &str, rules: &Rules) -> bool {
    let notation = rules.notation();
    let line = line.split('#').next().unwrap_or_default();
    let first_word = words(line).next().unwrap_or_default();
    notation.cell(first_word).is_ok_and(|cell| rules.contains(cell))
        || (line.contains('=')
            && alphanumeric_words(line).any(|word| is_meant_as_cell(word, notation)))
}

fn is_meant_as_cell(word: &str, notation: Notation) -> bool {
    notation.cell(word).err().is_none_or(|why| why.is_off_every_board())
}

/// Returns true if the line is words such as `cell,result`, and none could be a misspelt shot.
fn is_title(line: &str, notation: Notation) -> bool {
    !line.contains('=')
        && !notation.is_cell(line)
        && words(line).all(|word| notation.answer(word).is_err())
        && !line
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|word| resembles_shot(word, notation))
}

/// Returns true if the word is a cell, alone or joined to some of an answer: `E5`, `E5m`, `E5miss`.
fn resembles_shot(word: &str, notation: Notation) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_number = word.trim_start_matches(|c| !is_digit(c)).trim_start_matches(is_digit);
    let number_end = word.len() - after_number.len();
    // A cell ends with its number, as in C7, or one letter later, as in 7C.
    (number_end..=number_end + 1).filter_map(|at| word.split_at_checked(at)).any(|(cell, rest)| {
        let rest = rest.to_ascii_lowercase();
        let is_like = |answer: &&str| answer.starts_with(&rest) || rest.starts_with(*answer);
        notation.is_cell(cell) && ["miss", "hit", "sunk"].iter().any(is_like)
    })
}

/// Reads the shots on one line. The `=` of `E5=miss` may have spaces around it. It may also be left
/// out, as in `E5 miss` or `E5,miss`, and then the answer may come first.
pub(crate) fn read_shots(line: &str, notation: Notation) -> Result<Vec<Shot>, NotationError> {
    let line = line.split('#').next().unwrap_or_default();
    // A cell such as `A 2` has no answer. Parse it whole, so that the error quotes all of it.
    if notation.is_cell(line) {
        return Ok(vec![notation.shot(line.trim())?]);
    }
    let mut words = words(line).peekable();
    // A line keeps one order. Otherwise `A1,miss,hit,B2` could be a shot and the opponent's reply.
    let is_answer_first =
        words.peek().is_some_and(|word| notation.answer(word.trim_end_matches(':')).is_ok());
    let mut shots = Vec::new();
    while let Some(word) = words.next() {
        let mut shot = word.strip_suffix(':').unwrap_or(word).to_owned();
        if is_answer_first
            && let Some(cell) = words.next_if(|next| is_meant_as_cell(next, notation))
        {
            shot = format!("{cell}={shot}");
        }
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
