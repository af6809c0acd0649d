//! Reads the rows of a game log.

use std::fmt::Display;
use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Number, Value};

use super::BadInput;
use super::tokens::whole_number;
use crate::board::{Board, Layout, Rules, Shot};

/// How much of a file is read to decide if it is a log. This is enough for any first row.
pub(super) const HEAD_BYTES: u64 = 1 << 18;

pub(crate) type Rows<'a> = Box<dyn Iterator<Item = Result<LogRow, BadInput>> + 'a>;

/// One row, as it is read.
#[derive(Debug, Deserialize)]
pub(crate) struct LogRow {
    #[serde(deserialize_with = "game_number")]
    pub game: u64,
    pub strategy: String,
    pub shots: Option<f64>,
    pub layout: String,
    /// `moves` and `rules` may be missing, because the fleets can be read without them.
    #[serde(default)]
    pub moves: String,
    pub failure: Option<String>,
    /// The first line of the failure's message.
    pub reason: Option<String>,
    #[serde(default)]
    pub rules: String,
    /// Only a tournament's rows have `opponent` and `first`.
    pub opponent: Option<String>,
    /// 1 for the side that moved first.
    pub first: Option<f64>,
}

impl LogRow {
    /// Fires the row's moves at its fleet, and returns the board. Every answer is checked.
    pub fn board(&self) -> Result<Board, BadInput> {
        if self.rules.is_empty() {
            return Err(BadInput::new("it has lost its rules; keep every column of a log"));
        }
        let rules = Rules::from_settings(&self.rules)?;
        let layout: Layout = self.layout.parse()?;
        rules.check_layout(layout.ships())?;
        let mut board = Board::new(&rules);
        board.reset(layout.ships());
        for shot in self.moves.split_whitespace() {
            let shot: Shot = shot.parse()?;
            if board.all_sunk() || board.shoot(shot.cell()) != Ok(shot.answer()) {
                return Err(BadInput::new(format!("its fleet would not give {shot}")));
            }
        }
        if !board.all_sunk() && self.failure.is_none() {
            return Err(BadInput::new("its moves end before the fleet is sunk"));
        }
        let moves = self.moves.split_whitespace().count();
        if self.failure.is_none() && self.shots.is_some_and(|shots| shots != moves as f64) {
            return Err(BadInput::new(format!("it has {moves} moves, but its shots differ")));
        }
        Ok(board)
    }
}

/// Reads the rows of a log. The log may have been saved again by pandas or a spreadsheet.
pub(crate) fn rows<'a>(log: impl Read + 'a) -> Rows<'a> {
    let log = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(log);
    let mut log = BufReader::new(LineLimit { source: log, line_bytes: 0 });
    let mut head = Vec::new();
    let read = log.by_ref().take(1024).read_to_end(&mut head);
    let is_json = matches!(head.trim_ascii_start().first(), Some(b'[' | b'{'));
    let delimiter = head.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut log = io::Cursor::new(head).chain(log);
    if is_json && read.is_ok() {
        return Box::new(std::iter::from_fn(move || {
            // Skip brackets and commas, so that a JSON list is also read one row at a time.
            let first = log
                .by_ref()
                .bytes()
                .find(|byte| !matches!(byte, Ok(b'[' | b']' | b',' | ..=b' ')))?;
            Some(first.map_err(unreadable).and_then(|first| json_row([first].chain(&mut log))))
        }));
    }
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).trim(csv::Trim::Headers).from_reader(log);
    let header: csv::StringRecord = match read.and_then(|_| Ok(reader.headers()?)) {
        Ok(header) => header.iter().map(str::to_lowercase).collect(),
        Err(error) => return Box::new(std::iter::once(Err(unreadable(error)))),
    };
    let records = reader
        .into_records()
        .filter(|row| !row.as_ref().is_ok_and(|row| row.as_slice().is_empty()));
    Box::new(
        records
            .map(move |row| row.and_then(|row| row.deserialize(Some(&header))).map_err(unreadable)),
    )
}

fn json_row(log: impl Read) -> Result<LogRow, BadInput> {
    let fields =
        Map::deserialize(&mut serde_json::Deserializer::from_reader(log)).map_err(unreadable)?;
    let fields = fields.into_iter().map(|(key, value)| match (key.to_lowercase(), value) {
        // pandas turns a label such as "1" into a number.
        (key, Value::Number(label)) if key == "strategy" || key == "opponent" => {
            (key, label.to_string().into())
        }
        field => field,
    });
    serde_json::from_value(fields.collect()).map_err(unreadable)
}

/// Returns true if the file's first row is a row of a log. If it is damaged, the second may be.
pub(crate) fn is_log(content: &str) -> bool {
    let head = rows(content.as_bytes().take(HEAD_BYTES)).take(2);
    head.flatten().any(|row| row.layout.parse::<Layout>().is_ok())
}

fn game_number<'a, D: Deserializer<'a>>(field: D) -> Result<u64, D::Error> {
    let number = Number::deserialize(field)?.to_string();
    whole_number(&number).ok_or_else(|| D::Error::custom(format!("{number} is no game's number")))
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
