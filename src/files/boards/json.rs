//! Boards in JSON and JSON Lines.
//!
//! A board is a layout or a whole grid in a string, a list of ships, a list of rows, or an object
//! that holds one of those. A file is boards, lists of boards, or objects that hold such a list.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use super::fleets::Boards;
use super::lines::{self, Line, classify};
use super::listed::{self, finish_list};
use super::ship::{self, Field};
use crate::board::{Layout, Notation, Rules, Ship};
use crate::files::grid::{GridReader, GridRow, Marks, json_mark};
use crate::files::role::Role;
use crate::files::tokens::{Token, is_comment};
use crate::files::{BadInput, BadLine};
use crate::report::RulesRecord;
use crate::text::{joined, quoted, words};

/// The keys under which an object may have its boards.
const KEYS: [&str; 7] = ["layouts", "boards", "layout", "board", "grid", "ships", "fleet"];
/// The deepest nesting of lists and objects that is read.
const MAX_DEPTH: usize = 8;

/// The byte at which the JSON begins, or `None` if the file is not JSON. Comments and one title may
/// come before it.
pub(super) fn start(content: &str, notation: Notation) -> Option<usize> {
    let written =
        content.split_inclusive('\n').filter(|line| !line.trim().is_empty() && !is_comment(line));
    let opens = |line: &&str| {
        let rest = line.trim_start().strip_prefix(['[', '{']).map(str::trim_start);
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let mut first_two = written.take(2).take_while(|line| notation.layout(line).is_err());
    first_two.find(opens).map(|line| offset(content, line))
}

pub(super) fn read(content: &str, start: usize, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    // Replace titles and comments with empty lines, so that the line numbers stay right.
    let mut json = "\n".repeat(content[..start].matches('\n').count());
    json.extend(
        content[start..]
            .split_inclusive('\n')
            .map(|line| if line.trim_start().starts_with(['#', '/']) { "\n" } else { line }),
    );
    for value in serde_json::Deserializer::from_str(&json).into_iter::<&RawValue>() {
        let value = value
            .map_err(|why| BadInput::new(format!("bad JSON: {why}; correct it")).at(why.line()))?;
        let line = |value: &RawValue| json[..offset(&json, value.get())].matches('\n').count() + 1;
        add(value, 0, boards).map_err(|(value, cause)| cause.at(line(value)))?;
    }
    finish_list(boards).map_err(|cause| cause.at(json.trim_end().lines().count()))
}

/// The byte of `whole` at which `part` begins. `part` must be a slice of `whole`.
fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// Adds the boards in a value. An error comes with the inner value that caused it.
fn add<'a>(
    value: &'a RawValue,
    depth: usize,
    boards: &mut Boards<'_>,
) -> Result<(), (&'a RawValue, BadInput)> {
    let here = |cause| (value, cause);
    let fix = "write a layout in quotes, or a list of ships or rows";
    let not_a_board =
        || here(BadInput::new(format!("{} is not a board; {fix}", quoted(value.get()))));
    if boards.allows_lists() && is_ship(value, boards.notation) {
        return add_ship(value, vec![], boards).map_err(here);
    }
    if let Some(text) = string(value) {
        return match classify(&text, 0, boards) {
            _ if text.trim().contains('\n') => {
                lines::read(&text, boards).map_err(|error| here(error.cause))
            }
            Ok(Line::Layout(layout)) => boards.add(&layout).map_err(here),
            Ok(Line::Row(row)) if !row.is_empty() => add_rows(vec![row], boards).map_err(here),
            Ok(_) => Err(not_a_board()),
            Err(cause) => Err(here(cause)),
        };
    }
    if depth == MAX_DEPTH {
        return Err(not_a_board());
    }
    if let Some(object) = object(value) {
        let notation = boards.notation;
        let mut is_ours = false;
        for stated in object.iter().filter_map(|(name, value)| stated_rules(name, value)) {
            boards.check_stated_size(&stated).map_err(here)?;
            is_ours = true;
        }
        if is_ours {
            boards.notation = stated_notation(&object).map_err(here)?;
        }
        let mut containers = object.iter().filter(|(name, value)| {
            KEYS.iter().any(|key| name.eq_ignore_ascii_case(key))
                && value.get().starts_with(['"', '[', '{'])
        });
        match (containers.next(), containers.next()) {
            (Some((key, inner)), None) => {
                add(inner, depth + 1, boards)?;
                note_unread(object.iter().filter(|entry| entry.0 != *key && !is_ours), boards);
            }
            (None, _) if boards.allows_lists() && !object.is_empty() => {
                let named = add_named_boards(&object, depth, boards);
                return named.unwrap_or_else(|| add_ships(value, &object, boards).map_err(here));
            }
            _ => {
                return Err(here(BadInput::new(format!(
                    "give it just one of the keys {}, once",
                    joined(KEYS, ", ")
                ))));
            }
        }
        boards.notation = notation;
        return finish_list(boards).map_err(here);
    }
    let items = list(value).filter(|items| !items.is_empty()).ok_or_else(not_a_board)?;
    let ships: Option<Vec<Ship>> =
        items.iter().map(|item| boards.notation.ship(&string(item)?).ok()).collect();
    if let Some(ships) = ships.filter(|_| boards.rules.fleet().len() > 1) {
        return boards.add(&Layout::new(ships)).map_err(here);
    }
    let rows: Option<Vec<GridRow>> = items.iter().map(|item| row(item, boards)).collect();
    match rows.or_else(|| Some(vec![GridRow { line: 0, tokens: tokens(value, boards)? }])) {
        Some(rows) => add_rows(rows, boards).map_err(here),
        None => items.into_iter().try_for_each(|item| add(item, depth + 1, boards)),
    }
}

/// Reads an object that maps names, such as its players', to boards. Returns `None` and changes
/// nothing if its first entry is no whole board.
fn add_named_boards<'a>(
    object: &[(String, &'a RawValue)],
    depth: usize,
    boards: &mut Boards<'_>,
) -> Option<Result<(), (&'a RawValue, BadInput)>> {
    let is_place = |key: &str| [Role::Place, Role::Row, Role::Column].contains(&Role::of(key));
    if !boards.listed.is_empty() || object.iter().any(|(key, _)| is_place(key)) {
        return None;
    }
    let notation = boards.notation;
    let could_be_board = |value: &RawValue| {
        let has_cell = |text: String| words(&text).any(|word| notation.ship(word).is_ok());
        value.get().starts_with(['[', '{'])
            || string(value).is_some_and(|text| text.contains('\n') || has_cell(text))
    };
    let (named, others): (Vec<_>, Vec<_>) =
        object.iter().partition(|(_, value)| could_be_board(value));
    let before = boards.ships.len();
    let unused = boards.unused.clone();
    for (index, &(_, value)) in named.iter().enumerate() {
        let added = add(value, depth + 1, boards)
            .and_then(|()| finish_list(boards).map_err(|cause| (*value, cause)));
        match added {
            Err(_) if index == 0 && boards.ships.len() == before => {
                boards.listed = Default::default();
                boards.unused = unused;
                return None;
            }
            Err(error) => return Some(Err(error)),
            Ok(()) => {}
        }
    }
    if named.is_empty() {
        return None;
    }
    note_unread(others.into_iter(), boards);
    Some(Ok(()))
}

/// Records the keys beside a board, but not those that only name it.
fn note_unread<'a>(
    entries: impl Iterator<Item = &'a (String, &'a RawValue)>,
    boards: &mut Boards<'_>,
) {
    for (key, value) in entries {
        let is_name = [Role::Name, Role::Owner, Role::Fleet].contains(&Role::of(key));
        if !is_name || value.get().contains(['[', '{', '-']) {
            boards.unused.add(key);
        }
    }
}

/// Returns true if the value is one ship, written as a string or as a list of words.
fn is_ship(value: &RawValue, notation: Notation) -> bool {
    let is_word = |item: &&RawValue| !item.get().contains([' ', ',', '-', '[', '{']);
    let is_flat =
        string(value).is_some() || list(value).is_some_and(|items| items.iter().all(is_word));
    is_flat && ship::is_ship(&value.get().replace(['[', ']'], ""), notation)
}

/// Reads an object that has one ship's fields, or maps names to ships, or maps cells to names.
fn add_ships(
    value: &RawValue,
    object: &[(String, &RawValue)],
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let keys = quoted(&joined(object.iter().map(|entry| &entry.0), ", "));
    let is_field = |(key, value): &(String, &RawValue)| match Role::of(key) {
        Role::Owner => !value.get().starts_with(['[', '{']),
        role => role.describes_ship() && role != Role::Name,
    };
    let added = if object.iter().any(is_field) {
        add_ship(value, vec![], boards)
    } else {
        object.iter().try_for_each(|(key, value)| match boards.notation.cell(key) {
            Ok(_) if !value.get().starts_with(['[', '{']) && !is_ship(value, boards.notation) => {
                listed::add_ship(
                    key,
                    vec![Field::new("", Role::Place, key), Field::new("", Role::Name, value.get())],
                    boards,
                )
            }
            _ => add_ship(value, vec![Field::new("", Role::Name, key)], boards),
        })
    };
    added.map_err(|cause| cause.with_note(&format!("the keys are {keys}")))
}

/// Reads everything inside the value as one ship. The nearest key gives each field its role.
fn add_ship(
    value: &RawValue,
    mut fields: Vec<Field>,
    boards: &mut Boards<'_>,
) -> Result<(), BadInput> {
    let mut unread = vec![(String::new(), Role::Unnamed, value, 0)];
    while let Some((name, role, inner, depth)) = unread.pop() {
        if depth == MAX_DEPTH {
            return Err(BadInput::new("it is nested too deeply for a ship"));
        }
        if let Some(object) = object(inner) {
            for (key, each) in object {
                // The fields of an owner, such as its name, are not the ship's.
                let role = if role == Role::Owner { role } else { Role::of(&key) };
                unread.push((key, role, each, depth + 1));
            }
        } else if let Some(items) = list(inner) {
            unread.extend(items.into_iter().map(|each| (name.clone(), role, each, depth + 1)));
        } else {
            fields.push(Field::new(
                &name,
                role,
                &string(inner).unwrap_or_else(|| inner.get().into()),
            ));
        }
    }
    listed::add_ship(&joined(value.get().split_whitespace(), " "), fields, boards)
}

/// Reads the entry `rules`, which `battleship layouts` writes beside its boards.
fn stated_rules(name: &str, value: &RawValue) -> Option<Rules> {
    let record: RulesRecord =
        (name == "rules").then(|| serde_json::from_str(value.get()).ok())??;
    record.rules().ok()
}

/// The notation of a file that `battleship layouts` wrote. It states any but the default.
fn stated_notation(object: &[(String, &RawValue)]) -> Result<Notation, BadInput> {
    let Some((_, value)) = object.iter().find(|(name, _)| name == "notation") else {
        return Ok(Notation::default());
    };
    let unknown =
        || BadInput::new(format!("its notation {} is unknown; correct it", quoted(value.get())));
    string(value).and_then(|text| Notation::from_settings(&text)).ok_or_else(unknown)
}

/// Reads the value as one row of a grid. A whole board on one line gives `None`.
fn row(value: &RawValue, boards: &Boards<'_>) -> Option<GridRow> {
    let row = match string(value).map(|text| classify(&text, 0, boards)) {
        Some(Ok(Line::Row(row))) if row.tokens.len() > 1 || boards.rules.width() == 1 => row,
        Some(_) => return None,
        None => GridRow { line: 0, tokens: tokens(value, boards)? },
    };
    (row.tokens.len() != boards.rules.area()).then_some(row)
}

/// Reads a flat list as a token for each item.
fn tokens(value: &RawValue, boards: &Boards<'_>) -> Option<Vec<Token>> {
    let token = |item: &RawValue| match item.get() {
        text if let Some(mark) = json_mark(text) => Some(mark),
        text if text.starts_with(['[', '{']) => None,
        text if boards.marks == Marks::AnyShips
            && !text.contains([' ', ','])
            && text.len() < boards.rules.width().max(12)
            && !ship::is_ship(text, boards.notation) =>
        {
            Some(Token::new(text))
        }
        text => Token::short(text),
    };
    list(value)?.into_iter().map(token).collect()
}

fn add_rows(rows: Vec<GridRow>, boards: &mut Boards<'_>) -> Result<(), BadInput> {
    let before = boards.ships.len();
    let reader = GridReader::new(boards.marks, boards.rules);
    reader.read_all(rows, boards).map_err(|error| error.cause)?;
    if boards.ships.len() > before {
        Ok(())
    } else {
        Err(BadInput::new("this grid is empty; correct it"))
    }
}

fn string(value: &RawValue) -> Option<String> {
    value.get().starts_with('"').then(|| serde_json::from_str(value.get()).ok())?
}

fn list(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

fn object(value: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    value.get().starts_with('{').then(|| value.deserialize_map(AllEntries).ok())?
}

/// Reads every entry of an object. A map would keep only the last of a repeated key.
struct AllEntries;

impl<'a> Visitor<'a> for AllEntries {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }
}
