//! Reads a log's rows one at a time, since a log may be larger than memory.

use std::fmt::Display;
use std::io::{self, BufReader, Read};

use serde::Deserialize;

use super::LogFormat;
use crate::board::{Board, Layout, Rules, Shot};
use crate::files::BadInput;

/// Room for any first row, without reading the whole of a file that is no log.
const HEAD_BYTES: u64 = 1 << 18;

pub(crate) type Rows<'a> = Box<dyn Iterator<Item = Result<LogRow, BadInput>> + 'a>;

#[derive(Debug, Deserialize)]
pub(crate) struct LogRow {
    pub game: u64,
    pub strategy: String,
    pub shots: Option<f64>,
    pub layout: String,
    pub moves: String,
    pub failure: Option<String>,
    pub rules: String,
    /// Only a tournament's rows have this and `first`.
    pub opponent: Option<String>,
    /// 1 for the side that moved first.
    pub first: Option<u8>,
}

impl LogRow {
    /// The board after the logged moves are fired at the logged fleet, with every answer checked.
    pub fn board(&self) -> Result<Board, BadInput> {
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
        Ok(board)
    }
}

impl LogFormat {
    pub fn rows<'a>(self, log: impl Read + 'a) -> Rows<'a> {
        let log = BufReader::new(ShortLines { source: log, unbroken: 0 });
        match self {
            Self::Csv => {
                let mut reader = csv::Reader::from_reader(log);
                if let Err(error) = reader.headers() {
                    return Box::new(std::iter::once(Err(unreadable(error))));
                }
                Box::new(reader.into_deserialize().map(|row| row.map_err(unreadable)))
            }
            Self::JsonLines => {
                let rows = serde_json::Deserializer::from_reader(log).into_iter();
                Box::new(rows.map(|row| row.map_err(unreadable)))
            }
        }
    }

    /// Whether the file begins with a row of a log.
    pub fn begins(self, file: impl Read) -> bool {
        self.rows(file.take(HEAD_BYTES)).next().is_some_and(|row| row.is_ok())
    }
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
        self.unbroken = if buffer[..count].contains(&b'\n') { 0 } else { self.unbroken + count };
        if self.unbroken > 1 << 20 {
            Err(io::Error::other("a line runs past 1 MB"))
        } else {
            Ok(count)
        }
    }
}
