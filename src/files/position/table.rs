//! A position as a table with a row, a column and an answer for each shot.

use super::list::{add_shot, could_be_shots, extra_columns};
use super::{Reading, notes_on_labels};
use crate::board::{Cell, Remedy, Rules, Shot};
use crate::files::grid::ShotMarks;
use crate::files::role::{Role, read_index};
use crate::files::tokens::{Token, alphanumeric_words, fields, is_comment, uncommented};
use crate::files::{BadInput, BadLine};
use crate::inference::Position;
use crate::text::is_separator;

/// A line of the table, with its number in the file.
struct Line<'a> {
    number: usize,
    fields: Vec<&'a str>,
}

/// Returns `None` unless the text begins with a header that names a row and a column. A title may
/// come before it.
pub(super) fn read_table(
    text: &str,
    rules: &Rules,
    marks: &ShotMarks,
) -> Option<Result<Reading, BadLine>> {
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(text.lines().map(uncommented)) {
        if alphanumeric_words(text).next().is_some() && !is_comment(text) {
            let fields = fields(text).into_iter().map(|field| field.trim_matches(is_separator));
            lines.push(Line { number, fields: fields.collect() });
        }
    }
    let place = |line: &Line<'_>, role| line.fields.iter().position(|name| Role::of(name) == role);
    for (index, line) in lines.iter().enumerate().take(2) {
        // A grid's line may have X and Y too, as marks or as labels. It has no word, but in a corner.
        let has_word = line.fields.iter().skip(1).any(|name| name.len() > 1)
            || (line.fields.len() == 3 && line.fields[0].len() > 1);
        if let Some((row, column)) = place(line, Role::Row).zip(place(line, Role::Column))
            && has_word
        {
            return Some(read_lines(line, [row, column], &lines[index + 1..], rules, marks));
        }
        if could_be_shots(&line.fields.join(" "), rules.notation()) {
            break;
        }
    }
    None
}

/// `axes` are the places in the header of the row and the column.
fn read_lines(
    header: &Line<'_>,
    axes: [usize; 2],
    lines: &[Line<'_>],
    rules: &Rules,
    marks: &ShotMarks,
) -> Result<Reading, BadLine> {
    let answer = answer_place(header, axes).map_err(|why| why.at(header.number))?;
    for line in lines {
        // The first field may be the index that pandas adds, which has no name.
        let is_unnamed = |place| header.fields.get(place).is_none_or(|name: &&str| name.is_empty());
        let has_stray =
            (1..line.fields.len()).any(|place| is_unnamed(place) && !line.fields[place].is_empty());
        if has_stray || line.fields.len() <= answer.max(axes[0]).max(axes[1]) {
            return Err(BadInput::new("this row does not have the header's columns; correct it")
                .at(line.number));
        }
    }
    let first_number = first_number(lines, axes, rules).map_err(|why| why.at(header.number))?;
    let mut position = Position::new(rules);
    for line in lines {
        let here = |why: BadInput| why.at(line.number);
        let [row, column] =
            axes.map(|place| read_index(line.fields[place], first_number).map_err(here));
        let word = line.fields[answer];
        let answer = marks.answer(word).map_or_else(|| rules.notation().answer(word), Ok);
        let answer = answer.map_err(|why| here(BadInput::from(why).with_remedy(Remedy::Marks)))?;
        add_shot(Shot::new(Cell::at(row?, column?), answer), &mut position).map_err(here)?;
    }
    let [first_row, first_column] = axes.map(|place| {
        let is_letter = lines.first()?.fields[place].starts_with(char::is_alphabetic);
        Some(Token::ascii(if is_letter { b'A' } else { b'0' + first_number as u8 }))
    });
    Ok(Reading { position, notes: notes_on_labels(first_row, first_column, rules.notation()) })
}

/// The place of the one other column. Any more might be the opponent's shots.
fn answer_place(header: &Line<'_>, axes: [usize; 2]) -> Result<usize, BadInput> {
    let names = &header.fields;
    let mut others = Vec::from_iter(
        (0..names.len()).filter(|place| !axes.contains(place) && !names[*place].is_empty()),
    );
    match others[..] {
        [only] => Ok(only),
        [] => Err(BadInput::new(
            "the table has no column of answers; add one, with miss, hit or sunk",
        )),
        _ => {
            others.retain(|&place| Role::of(names[place]) != Role::Answer);
            Err(extra_columns(others.into_iter().map(|place| names[place])))
        }
    }
}

/// The number of the first row and column: as the user said, or else as the values show.
fn first_number(lines: &[Line<'_>], axes: [usize; 2], rules: &Rules) -> Result<usize, BadInput> {
    if let Some(stated) = rules.notation().stated_first_number() {
        return Ok(stated);
    }
    let mut is_from_one = lines.is_empty();
    for line in lines {
        for (place, side) in axes.into_iter().zip([rules.height(), rules.width()]) {
            match Token::cased(line.fields[place]).number() {
                Some(0) => return Ok(0),
                // With a letter, the two fields are the usual name of a cell.
                number => is_from_one |= number.is_none_or(|number| number >= side as u64),
            }
        }
    }
    let cause = BadInput::new("its rows and columns could count from 0 or from 1");
    if is_from_one { Ok(1) } else { Err(cause.with_remedy(Remedy::WhichFirstNumber)) }
}
