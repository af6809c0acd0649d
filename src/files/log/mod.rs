//! The game log: one row for each game and strategy, as CSV or JSON Lines.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use serde::Deserialize;

use crate::board::{Answer, Board, Grid, Layout, Rules, Shot};
use crate::experiment::Plan;
use crate::report::Report;
use crate::strategy::{Contestant, Failure};
use crate::text::{inert, is_spelling_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    JsonLines,
}

/// A row as it is read back.
#[derive(Debug, Deserialize)]
pub(crate) struct Row {
    pub game: u64,
    pub strategy: String,
    pub shots: Option<f64>,
    pub layout: String,
    pub moves: String,
    pub failure: Option<String>,
    pub rules: String,
}

impl Row {
    /// The board after the logged moves are fired at the logged fleet, with every answer checked.
    pub fn board(&self) -> Result<Board, String> {
        let rules = Rules::from_settings(&self.rules)?;
        let layout = self.layout.parse::<Layout>().map_err(|error| error.to_string())?;
        rules.check_layout(layout.ships())?;
        let mut board = Board::new(&rules);
        board.reset(layout.ships());
        for shot in self.moves.split_whitespace().map(str::parse::<Shot>) {
            let shot = shot.map_err(|error| error.to_string())?;
            if board.all_sunk() || board.fire(shot.cell()) != Ok(shot) {
                return Err(format!("its fleet would not give {shot}"));
            }
        }
        if board.all_sunk() || self.failure.is_some() {
            Ok(board)
        } else {
            Err("its moves end before the fleet is sunk".into())
        }
    }
}

impl LogFormat {
    pub fn of(path: &Path) -> Result<Self, String> {
        match path
            .extension()
            .map(|ending| ending.to_ascii_lowercase())
            .as_ref()
            .and_then(|e| e.to_str())
        {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl" | "ndjson") => Ok(Self::JsonLines),
            _ => Err(format!("the log {} must end in .csv or .jsonl", path.display())),
        }
    }

    pub fn header(self) -> &'static str {
        match self {
            Self::Csv => "game,strategy,shots,layout,moves,failure,rules\n",
            Self::JsonLines => "",
        }
    }

    /// Reads rows one at a time, since a log may be larger than memory.
    pub fn rows<'a>(
        self,
        log: impl Read + 'a,
    ) -> Box<dyn Iterator<Item = Result<Row, String>> + 'a> {
        let log = BufReader::new(ShortLines { source: log, unbroken: 0 });
        match self {
            Self::Csv => {
                let mut reader = csv::Reader::from_reader(log);
                if let Err(error) = reader.headers() {
                    return Box::new(std::iter::once(Err(error.to_string())));
                }
                let rows = reader.into_deserialize();
                Box::new(rows.map(|row| row.map_err(|error| error.to_string())))
            }
            Self::JsonLines => {
                let rows = serde_json::Deserializer::from_reader(log).into_iter();
                Box::new(rows.map(|row| row.map_err(|error| error.to_string())))
            }
        }
    }

    /// Whether the file begins as a log does.
    pub fn begins(self, file: impl Read) -> bool {
        let mut head = Vec::new();
        let _ = file.take(1 << 18).read_to_end(&mut head);
        head == self.header().as_bytes()
            || self.rows(&head[..]).next().is_some_and(|row| row.is_ok())
    }

    /// Whether the log holds just the games of this result, on their fleets and with their scores.
    pub fn holds(self, log: impl Read, plan: &Plan, report: &Report) -> bool {
        let mut rows = self.rows(log);
        let mut totals = vec![0.0; report.results.len()];
        let rules = plan.rules.settings();
        for game in report.run.played.iter().flat_map(|&[first, end]| first..end) {
            let layout = plan.fleets.layout(plan.seed, game).to_string();
            for (result, total) in report.results.iter().zip(&mut totals) {
                let Some(Ok(row)) = rows.next() else { return false };
                let is_ours = row.game == game && row.rules == rules && row.layout == layout;
                if !is_ours || !is_spelling_of(&row.strategy, result.name()) {
                    return false;
                }
                *total += row.shots.unwrap_or(0.0);
            }
        }
        let expected = report.results.iter().map(|result| result.total_shots as f64);
        rows.next().is_none() && expected.eq(totals)
    }

    fn quote(self, text: &str) -> String {
        match self {
            Self::JsonLines => serde_json::Value::from(text).to_string(),
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                writer.write_record([inert(text)]).expect("memory takes any text");
                let line = writer.into_inner().expect("memory takes any text");
                String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
            }
        }
    }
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

/// Writes rows from parts that are quoted once. Layouts and moves never need quoting.
pub(crate) struct RowWriter {
    format: LogFormat,
    names: Vec<String>,
    rules: String,
    /// The text of a miss and of a hit at each cell, as an index into `moves`.
    first_move: Box<Grid<u16>>,
    moves: Vec<String>,
}

impl RowWriter {
    pub fn new(format: LogFormat, rules: &Rules, contestants: &[Contestant]) -> Self {
        let mut first_move = Box::new(Grid::filled(0));
        let mut moves = Vec::new();
        for cell in rules.cells() {
            first_move[cell] = moves.len() as u16;
            moves.extend(
                [Answer::Miss, Answer::Hit].map(|answer| Shot::new(cell, answer).to_string()),
            );
        }
        let names = contestants.iter().map(|contestant| format.quote(&contestant.name)).collect();
        Self { format, names, rules: format.quote(&rules.settings()), first_move, moves }
    }

    pub fn write(
        &self,
        log: &mut Vec<u8>,
        game: u64,
        contestant: usize,
        shots: usize,
        board: &Board,
        failure: Option<Failure>,
    ) {
        let name = &self.names[contestant];
        let rules = &self.rules;
        let layout = Layout::new(board.ships());
        let moves = self.moves(board.observation().shots());
        let failure = failure.map(Failure::name);
        let written = match self.format {
            LogFormat::Csv => {
                let failure = failure.unwrap_or_default();
                writeln!(log, "{game},{name},{shots},{layout},{moves},{failure},{rules}")
            }
            LogFormat::JsonLines => {
                let failure = serde_json::Value::from(failure);
                writeln!(
                    log,
                    "{{\"game\":{game},\"strategy\":{name},\"shots\":{shots},\"layout\":\"{layout}\",\
                     \"moves\":\"{moves}\",\"failure\":{failure},\"rules\":{rules}}}"
                )
            }
        };
        written.expect("memory takes any text");
    }

    fn moves(&self, shots: &[Shot]) -> String {
        let mut text = String::with_capacity(10 * shots.len());
        for shot in shots {
            let index = usize::from(self.first_move[shot.cell()]) + usize::from(shot.is_hit());
            if shot.is_sunk() {
                text += &shot.to_string()
            } else {
                text += &self.moves[index]
            }
            text.push(' ');
        }
        text.pop();
        text
    }
}
