//! A position as a list of shots, in the order fired.

use crate::board::{Announce, HasRemedy, Notation, NotationError, Remedy, Rules, Shot, ShotError};
use crate::files::tokens::FIELD_SEPARATORS;
use crate::files::{BadInput, BadLine};
use crate::inference::Position;
use crate::text::{is_separator, joined, quoted, words};

pub(super) fn read_list(text: &str, rules: &Rules) -> Result<Position, BadLine> {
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
pub(super) fn is_cell_from_any_number(text: &str) -> bool {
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
