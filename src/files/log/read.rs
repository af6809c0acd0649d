//! Reads a log's rows one at a time, since a log may be larger than memory.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Number, Value};

use super::{LogFormat, REASON};
use crate::board::{Board, Layout, Rules, Shot};
use crate::files::{BadInput, whole_number};

/// Room for any first row, without reading the whole of a file that is no log.
const HEAD_BYTES: u64 = 1 << 18;

pub(crate) type Rows<'a> = Box<dyn Iterator<Item = Result<LogRow, BadInput>> + 'a>;

#[derive(Debug, Deserialize)]
pub(crate) struct LogRow {
    #[serde(deserialize_with = "whole")]
    pub game: u64,
    pub strategy: String,
    pub shots: Option<f64>,
    pub layout: String,
    /// A log that has lost this column or `rules` still gives its fleets.
    #[serde(default)]
    pub moves: String,
    pub failure: Option<String>,
    /// The first line of the failure's message.
    pub reason: Option<String>,
    #[serde(default)]
    pub rules: String,
    /// Only a tournament's rows have this and `first`.
    pub opponent: Option<String>,
    /// 1 for the side that moved first.
    pub first: Option<f64>,
}

impl LogRow {
    /// The board after the logged moves are fired at the logged fleet, with every answer checked.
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

/// The rows of a log, as it was written or as pandas or a spreadsheet saved it again.
pub(crate) fn rows<'a>(log: impl Read + 'a) -> Rows<'a> {
    let log = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(log);
    let mut log = BufReader::new(ShortLines { source: log, unbroken: 0 });
    let mut head = Vec::new();
    let read = log.by_ref().take(1024).read_to_end(&mut head);
    let is_json = matches!(head.trim_ascii_start().first(), Some(b'[' | b'{'));
    let delimiter = head.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut log = io::Cursor::new(head).chain(log);
    if is_json && read.is_ok() {
        return Box::new(std::iter::from_fn(move || {
            // Whatever lies between the records, so that a list of them is streamed too.
            let first = log
                .by_ref()
                .bytes()
                .find(|byte| !matches!(byte, Ok(b'[' | b']' | b',' | ..=b' ')))?;
            Some(first.map_err(unreadable).and_then(|first| record([first].chain(&mut log))))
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

fn record(log: impl Read) -> Result<LogRow, BadInput> {
    let fields =
        Map::deserialize(&mut serde_json::Deserializer::from_reader(log)).map_err(unreadable)?;
    let fields = fields.into_iter().map(|(key, value)| match (key.to_lowercase(), value) {
        // pandas takes a label such as 1 for a number.
        (key, Value::Number(label)) if key == "strategy" || key == "opponent" => {
            (key, label.to_string().into())
        }
        field => field,
    });
    serde_json::from_value(fields.collect()).map_err(unreadable)
}

/// Whether a row of a log is first in the file, or follows a damaged one.
pub(crate) fn is_log(content: &str) -> bool {
    let head = rows(content.as_bytes().take(HEAD_BYTES)).take(2);
    head.flatten().any(|row| row.layout.parse::<Layout>().is_ok())
}

/// Whether a CSV log has the column `reason`, which release 2 never wrote.
pub(crate) fn has_reasons(log: impl Read) -> bool {
    let header = BufReader::new(log.take(HEAD_BYTES)).lines().next();
    header.is_some_and(|header| header.is_ok_and(|header| header.ends_with(REASON)))
}

impl LogFormat {
    /// Whether the file begins as a run writes a log. One that was saved again may hold more work.
    pub fn begins(self, file: impl Read) -> bool {
        let start = if self == Self::Csv { "game,strategy," } else { "{\"game\":" };
        let mut head = Vec::new();
        file.take(HEAD_BYTES).read_to_end(&mut head).is_ok()
            && head.starts_with(start.as_bytes())
            && rows(&head[..]).next().is_some_and(|row| row.is_ok_and(|row| !row.rules.is_empty()))
    }
}

fn whole<'a, D: Deserializer<'a>>(field: D) -> Result<u64, D::Error> {
    let number = Number::deserialize(field)?.to_string();
    whole_number(&number).ok_or_else(|| D::Error::custom(format!("{number} is no game's number")))
}

fn unreadable(error: impl Display) -> BadInput {
    BadInput::new(error.to_string())
}

/// Refuses a line far longer than any row, so that the wrong file cannot use up memory.
struct ShortLines<R> {
    source: R,
    unbroken: usize,
}

impl<R: Read> Read for ShortLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let is_broken = buffer[..count].contains(&b'\n')
            || buffer[..count].windows(2).any(|pair| pair == b"},");
        self.unbroken = if is_broken { 0 } else { self.unbroken + count };
        if self.unbroken > 1 << 20 {
            Err(io::Error::other("a line runs past 1 MB"))
        } else {
            Ok(count)
        }
    }
}
