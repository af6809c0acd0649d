//! Reads the rows of a game log, or of anyone's table of games.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::BadInput;
use super::log_columns::{Column, Columns};
use super::tokens::{FIELD_SEPARATORS, whole_number};
use crate::board::Notation;
use crate::text::quoted;

/// How much of a file is read to decide if it is a log. This is enough for any first row.
pub(super) const HEAD_BYTES: u64 = 1 << 18;
/// How much of a file is searched for its header, which may follow a title.
const TITLE_BYTES: u64 = 4096;

/// How R, pandas and spreadsheets may write an empty value.
const MISSING: [&str; 8] = ["", "NA", "<NA>", "N/A", "#N/A", "NaN", "None", "null"];

pub(crate) type Rows<'a> = Box<dyn Iterator<Item = Result<LogRow, BadInput>> + 'a>;

/// One row, as it is read. The text of a column that the file lacks is empty.
#[derive(Debug)]
pub(crate) struct LogRow {
    pub game: u64,
    /// False if the file gives the game no number, so that `game` is its place, from 1.
    pub is_numbered: bool,
    /// True if the row does not state its rules as a run does, and so is from anyone's table.
    pub is_table: bool,
    /// The strategy or the player.
    pub strategy: String,
    pub shots: Option<f64>,
    pub layout: String,
    pub moves: String,
    pub failure: Option<String>,
    /// The first line of the failure's message.
    pub reason: Option<String>,
    pub rules: String,
    /// Only a tournament's rows have `opponent` and `first`.
    pub opponent: Option<String>,
    /// 1 for the side that moved first.
    pub first: Option<f64>,
    /// A value in a column with no name, if it is more than an index.
    stray: Option<String>,
    pub(super) columns: Rc<Columns>,
}

impl LogRow {
    fn new(values: &[impl AsRef<str>], columns: Rc<Columns>, place: u64) -> Result<Self, BadInput> {
        if !columns.has(Column::Layout) {
            return Err(BadInput::new("it has no column named layout"));
        }
        let raw =
            |column| columns.place(column).and_then(|at| values.get(at)).map_or("", AsRef::as_ref);
        let text = |column| raw(column).trim().to_owned();
        let is_missing = |text: &str| MISSING.iter().any(|word| word.eq_ignore_ascii_case(text));
        let optional = |column| Some(text(column)).filter(|text| !is_missing(text));
        let not_a = |column, what| {
            BadInput::new(format!("in row {place}, {} is no {what}", quoted(raw(column))))
        };
        let game = whole_number(raw(Column::Game).trim());
        let has_settings = raw(Column::Rules).contains("size=");
        let is_table = !(has_settings || columns.is_whole_log());
        if !is_table && columns.is_of_run && game.is_none() {
            return Err(not_a(Column::Game, "game's number"));
        }
        // A run's labels are kept to the letter.
        let name = |column| if is_table { text(column) } else { raw(column).to_owned() };
        // Some people fill every empty value with 0.
        let of_log =
            |column| optional(column).filter(|text| !is_table && whole_number(text) != Some(0));
        let is_duel = !is_table && !text(Column::Opponent).is_empty();
        // A table may count its moves under `moves`, and list them under `shots`.
        let is_count = whole_number(&text(Column::Moves)).is_some() && columns.has(Column::Shots);
        let [moves, shots] =
            if is_count { [Column::Shots, Column::Moves] } else { [Column::Moves, Column::Shots] };
        let number = |column| {
            let number = optional(column).map(|text| text.parse());
            number.transpose().map_err(|_| not_a(column, "number"))
        };
        let stray = columns
            .unnamed()
            .filter_map(|at| Some(values.get(at)?.as_ref().trim()))
            .find(|text| !is_missing(text) && whole_number(text).is_none());
        Ok(Self {
            game: game.unwrap_or(place),
            is_numbered: game.is_some(),
            is_table,
            strategy: name(columns.of_player(is_table)),
            shots: number(shots)?,
            layout: text(Column::Layout),
            moves: optional(moves).unwrap_or_default(),
            failure: of_log(Column::Failure),
            reason: of_log(Column::Reason),
            rules: of_log(Column::Rules).unwrap_or_default(),
            opponent: is_duel.then(|| name(Column::Opponent)),
            // A duel's log that has lost its rules still orders its fleets by this.
            first: if is_table {
                number(Column::First).unwrap_or(None)
            } else {
                number(Column::First)?
            },
            stray: stray.map(String::from),
            columns,
        })
    }

    /// The columns from which nothing is read.
    pub(super) fn unused(&self) -> impl Iterator<Item = &str> {
        self.columns.unused(self.is_table).chain(self.stray.as_deref())
    }

    /// A log that states its rules is in the default notation. Any other is in the user's.
    pub(super) fn notation(&self, users: Notation) -> Notation {
        if self.is_table { users } else { Notation::default() }
    }
}

/// Reads the rows of a log. The log may have been saved again by pandas or a spreadsheet.
pub(crate) fn rows<'a>(log: impl Read + 'a) -> Rows<'a> {
    let log = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(log);
    let mut log = BufReader::new(LineLimit { source: log, line_bytes: 0 });
    let mut head = Vec::new();
    if let Err(error) = log.by_ref().take(TITLE_BYTES).read_to_end(&mut head) {
        return Box::new(std::iter::once(Err(unreadable(error))));
    }
    if matches!(head.trim_ascii_start().first(), Some(b'[' | b'{')) {
        return json_rows(io::Cursor::new(head).chain(log));
    }
    head.drain(..header_start(&head));
    let delimiter = head.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    csv_rows(io::Cursor::new(head).chain(log), delimiter)
}

/// The byte at which the header begins, after any title or line such as `sep=;`.
fn header_start(head: &[u8]) -> usize {
    let mut start = 0;
    for line in head.split_inclusive(|byte| b"\r\n".contains(byte)) {
        let columns = Columns::named(String::from_utf8_lossy(line).split(FIELD_SEPARATORS));
        if columns.has(Column::Layout) && (columns.has(Column::Game) || columns.has(Column::Moves))
        {
            return start;
        }
        start += line.len();
    }
    0
}

fn csv_rows<'a>(log: impl Read + 'a, delimiter: u8) -> Rows<'a> {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(log);
    let (columns, width) = match reader.headers() {
        Ok(header) => (Rc::new(Columns::named(header.iter())), header.len()),
        Err(error) => return Box::new(std::iter::once(Err(unreadable(error)))),
    };
    let is_blank = |record: &csv::StringRecord| record.as_slice().trim().is_empty();
    let records = reader.into_records().filter(move |record| !record.as_ref().is_ok_and(is_blank));
    Box::new((1..).zip(records).map(move |(place, record)| {
        let record = record.map_err(unreadable)?;
        let mut values = Vec::from_iter(record.iter());
        let rest;
        if values.len() > width && columns.place(Column::Moves).is_some_and(|at| at + 1 == width) {
            // Moves may be separated like the columns, if they come last.
            rest = values[width - 1..].join(" ");
            values[width - 1] = &rest;
        } else if (values.len() < width && columns.is_of_run && columns.has(Column::Rules))
            || values.iter().skip(width).any(|value| !value.trim().is_empty())
        {
            return Err(BadInput::new(format!(
                "row {place} has {} fields, and the header {width}",
                values.len()
            )));
        }
        LogRow::new(&values, Rc::clone(&columns), place)
    }))
}

fn json_rows<'a>(mut log: impl BufRead + 'a) -> Rows<'a> {
    Box::new((1..).map_while(move |place| {
        // Skip brackets and commas, so that a JSON list is also read one row at a time.
        let first =
            log.by_ref().bytes().find(|byte| !matches!(byte, Ok(b'[' | b']' | b',' | ..=b' ')))?;
        Some(first.map_err(unreadable).and_then(|first| json_row([first].chain(&mut log), place)))
    }))
}

fn json_row(log: impl Read, place: u64) -> Result<LogRow, BadInput> {
    let fields =
        Map::deserialize(&mut serde_json::Deserializer::from_reader(log)).map_err(unreadable)?;
    let columns = Columns::named(fields.keys().map(String::as_str));
    let text = |value| match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    };
    LogRow::new(&Vec::from_iter(fields.into_values().map(text)), Rc::new(columns), place)
}

/// Returns true if the file's first row is a row of a run's log. If it is damaged, the second may be.
pub(super) fn is_log(content: &str, notation: Notation) -> bool {
    rows(content.as_bytes().take(HEAD_BYTES)).take(2).flatten().any(|row| {
        (row.columns.is_of_run || !row.is_table)
            && row.is_numbered
            && row.notation(notation).layout(&row.layout).is_ok()
    })
}

fn unreadable(error: impl Display) -> BadInput {
    BadInput::new(error.to_string())
}

/// A reader that refuses a line far longer than any row, so that a wrong file cannot fill memory.
struct LineLimit<R> {
    source: R,
    /// The bytes read since the last end of a line or of a JSON row.
    line_bytes: usize,
}

impl<R: Read> Read for LineLimit<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let has_line_end = buffer[..count].contains(&b'\n')
            || buffer[..count].windows(2).any(|pair| pair == b"},");
        self.line_bytes = if has_line_end { 0 } else { self.line_bytes + count };
        if self.line_bytes > 1 << 20 {
            Err(io::Error::other("a line runs past 1 MB"))
        } else {
            Ok(count)
        }
    }
}
