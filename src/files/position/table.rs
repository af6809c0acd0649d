//! A position as a table with a row for each shot.

use super::list::{add_shot, could_be_shots, extra_columns};
use super::{Reading, notes_on_labels};
use crate::board::{Cell, Remedy, Rules, Shot};
use crate::files::grid::ShotMarks;
use crate::files::role::{Role, read_index};
use crate::files::tokens::{
    FIELD_SEPARATORS, Token, alphanumeric_words, fields, is_comment, uncommented, whole_number,
};
use crate::files::{BadInput, BadLine};
use crate::inference::Position;
use crate::text::is_separator;

const CELL_NAMES: [&str; 6] = ["cell", "shot", "move", "guess", "target", "square"];
const TURN_NAMES: [&str; 6] = ["turn", "move", "shot", "n", "no", "number"];

/// A line of the table, with its number in the file.
struct Line<'a> {
    number: usize,
    fields: Vec<&'a str>,
}

/// Returns `None` unless the text begins with a header that names a cell, or a row and a column.
/// A title may come before it.
pub(super) fn read_table(
    text: &str,
    rules: &Rules,
    marks: &ShotMarks,
) -> Option<Result<Reading, BadLine>> {
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(text.lines().map(uncommented)) {
        let fields = fields(text.trim_start_matches('#')).into_iter();
        let line =
            Line { number, fields: fields.map(|field| field.trim_matches(is_separator)).collect() };
        // numpy writes its header as a comment, and people name an index `#`.
        let is_header = lines.is_empty()
            && line.fields.len() > 2
            && text.contains(FIELD_SEPARATORS)
            && cell_places(&line).is_some();
        if alphanumeric_words(text).next().is_some() && (is_header || !is_comment(text)) {
            lines.push(line);
        }
    }
    for index in 0..lines.len().min(2) {
        let (header, rows) = lines[index..].split_first_mut()?;
        if let Some(mut places) = cell_places(header) {
            // pandas and R print an index, but no name above it.
            let is_longer = |row: &Line<'_>| {
                row.fields.len() == header.fields.len() + 1 && row.fields.last() != Some(&"")
            };
            if rows.len() > 1 && rows.iter().all(is_longer) && is_count(rows, 0) {
                header.fields.insert(0, "");
                places = cell_places(header)?;
            }
            return Some(read_rows(header, &places, rows, rules, marks));
        }
        if could_be_shots(&header.fields.join(" "), rules) {
            break;
        }
    }
    None
}

/// The places in a header of the row and the column, or else of the cell.
fn cell_places(header: &Line<'_>) -> Option<Vec<usize>> {
    let names = &header.fields;
    let place = |role| names.iter().position(|name| Role::of(name) == role);
    // A grid's line may have X and Y too, as marks or as labels. It has no word, but in a corner.
    let has_word =
        names.iter().skip(1).any(|name| name.len() > 1) || (names.len() == 3 && names[0].len() > 1);
    if let Some((row, column)) = place(Role::Row).zip(place(Role::Column)) {
        return has_word.then(|| vec![row, column]);
    }
    let is_cell = |name: &&str| CELL_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    let cell = names.iter().rposition(is_cell).filter(|_| names.len() > 1)?;
    Some(vec![cell])
}

/// The column's values, if they are all whole numbers.
fn numbers(rows: &[Line<'_>], place: usize) -> Option<Vec<u64>> {
    rows.iter().map(|row| whole_number(row.fields.get(place)?)).collect()
}

/// Returns true if the column only numbers the shots, in rising order.
fn is_count(rows: &[Line<'_>], place: usize) -> bool {
    numbers(rows, place).is_some_and(|numbers| numbers.is_sorted_by(|one, other| one < other))
}

fn is_name_of_turns(name: &str) -> bool {
    TURN_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Refuses shots whose numbers fall. The order decides which ship a shot sank.
fn check_order(header: &Line<'_>, places: &[usize], rows: &[Line<'_>]) -> Result<(), BadLine> {
    for (place, name) in header.fields.iter().enumerate() {
        let is_turn = is_name_of_turns(name) || (place == 0 && name.is_empty());
        if is_turn
            && !places.contains(&place)
            && let Some(numbers) = numbers(rows, place)
            && let Some(index) = numbers.windows(2).position(|pair| pair[0] > pair[1])
        {
            let why =
                "this shot's number is below the last; list one player's shots, in the order fired";
            return Err(BadInput::new(why).at(rows[index + 1].number));
        }
    }
    Ok(())
}

/// `places` are as [`cell_places`] gives them.
fn read_rows(
    header: &Line<'_>,
    places: &[usize],
    rows: &[Line<'_>],
    rules: &Rules,
    marks: &ShotMarks,
) -> Result<Reading, BadLine> {
    let notation = rules.notation();
    check_order(header, places, rows)?;
    let answer = answer_place(header, places, rows).map_err(|why| why.at(header.number))?;
    let has_index = is_count(rows, 0);
    for row in rows {
        let is_unnamed =
            |place: usize| header.fields.get(place).is_none_or(|name: &&str| name.is_empty());
        let is_stray = |place: usize| is_unnamed(place) && !row.fields[place].is_empty();
        if (usize::from(has_index)..row.fields.len()).any(is_stray)
            || places.iter().chain([&answer]).any(|&place| place >= row.fields.len())
        {
            let why = "this row does not have the header's columns; correct it";
            return Err(BadInput::new(why).at(row.number));
        }
    }
    let axes = <[usize; 2]>::try_from(places).ok();
    let first_number = axes
        .map_or(Ok(1), |axes| first_number(rows, axes, rules))
        .map_err(|why| why.at(header.number))?;
    let read_shot = |row: &Line<'_>| -> Result<Shot, BadInput> {
        let index = |place: usize| read_index(row.fields[place], first_number);
        let cell = match axes {
            Some([row, column]) => Cell::at(index(row)?, index(column)?),
            None => notation.cell(row.fields[places[0]])?,
        };
        let word = row.fields[answer];
        let answer = marks.answer(word).map_or_else(|| notation.answer(word), Ok);
        Ok(Shot::new(cell, answer.map_err(|why| BadInput::from(why).with_remedy(Remedy::Marks))?))
    };
    let mut position = Position::new(rules);
    for row in rows {
        read_shot(row)
            .and_then(|shot| add_shot(shot, &mut position))
            .map_err(|why| why.at(row.number))?;
    }
    let first_label = |axis: usize| {
        let is_letter = rows.first()?.fields[axes?[axis]].starts_with(char::is_alphabetic);
        Some(Token::ascii(if is_letter { b'A' } else { b'0' + first_number as u8 }))
    };
    Ok(Reading { position, notes: notes_on_labels(first_label(0), first_label(1), notation) })
}

/// The place of the one other column, apart from any that numbers the turns. Any more might be the
/// opponent's shots.
fn answer_place(header: &Line<'_>, places: &[usize], rows: &[Line<'_>]) -> Result<usize, BadInput> {
    let names = &header.fields;
    let is_turn = |place: usize| is_name_of_turns(names[place]) && is_count(rows, place);
    let is_other =
        |&place: &usize| !places.contains(&place) && !names[place].is_empty() && !is_turn(place);
    let mut others = Vec::from_iter((0..names.len()).filter(is_other));
    match others[..] {
        [only] => Ok(only),
        [] => Err(BadInput::new(
            "the table has no column of answers; add one, with miss, hit or sunk",
        )),
        _ => {
            let answer = others.iter().position(|&place| Role::of(names[place]) == Role::Answer);
            others.remove(answer.unwrap_or(0));
            Err(extra_columns(others.into_iter().map(|place| names[place])))
        }
    }
}

/// The number of the first row and column: as the user said, or else as the values show.
fn first_number(rows: &[Line<'_>], axes: [usize; 2], rules: &Rules) -> Result<usize, BadInput> {
    if let Some(stated) = rules.notation().stated_first_number() {
        return Ok(stated);
    }
    let mut is_from_one = rows.is_empty();
    for row in rows {
        for (place, side) in axes.into_iter().zip([rules.height(), rules.width()]) {
            match Token::cased(row.fields[place]).number() {
                Some(0) => return Ok(0),
                // With a letter, the two fields are the usual name of a cell.
                number => is_from_one |= number.is_none_or(|number| number >= side as u64),
            }
        }
    }
    let cause = BadInput::new("its rows and columns could count from 0 or from 1");
    if is_from_one { Ok(1) } else { Err(cause.with_remedy(Remedy::WhichFirstNumber)) }
}
