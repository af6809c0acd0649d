//! The game log: one row for each game and strategy, or each side of a duel, as CSV or JSON Lines.
//!
//! Each thread writes its rows to a [`Spool`] with a [`LogWriter`]. `log_rows.rs` reads them.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::{SpooledTempFile, spooled_tempfile_in};
use thiserror::Error;

use super::log_rows::{HEAD_BYTES, rows};
use crate::board::{Answer, Board, Grid, Layout, Rules, Shot};
use crate::stats::luck::PARTS;
use crate::strategy::{Failure, StrategyError};
use crate::text::formula_safe;

pub(crate) const LUCK_COLUMNS: &str = ",adjusted";
pub(crate) const DUEL_COLUMNS: &str = ",opponent,match,first,won";
const REASON_COLUMN: &str = ",reason";

/// The most bytes of rows that a [`Spool`] keeps in memory.
const BYTES_IN_MEMORY: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Csv,
    JsonLines,
}

/// How a run's threads write their rows.
#[derive(Clone, Debug)]
pub(crate) struct LogSettings {
    pub format: LogFormat,
    /// The folder for large spools. It is the log's own, because the system's temporary folder may
    /// be in memory.
    folder: PathBuf,
    /// True if a CSV log has the column `reason`.
    has_reasons: bool,
}

impl LogSettings {
    /// `has_reasons` is for a run that goes on after a bot fails, and so logs why the bot failed.
    pub fn new(path: &Path, has_reasons: bool) -> Result<Self, UnknownEnding> {
        let is_pipe = path.exists() && !path.is_file();
        let folder = if is_pipe { std::env::temp_dir() } else { path.with_file_name(".") };
        Ok(Self { format: LogFormat::of(path)?, folder, has_reasons })
    }

    /// The first line of the log. `more` is the columns that follow the usual ones.
    pub fn header(&self, more: &str) -> String {
        let reason = if self.has_reasons { REASON_COLUMN } else { "" };
        match self.format {
            LogFormat::Csv => {
                format!("game,strategy,shots,layout,moves,failure,rules{more}{reason}\n")
            }
            LogFormat::JsonLines => String::new(),
        }
    }

    pub fn spool(&self) -> Spool {
        Spool::new(&self.folder)
    }
}

#[derive(Debug, Error)]
#[error("the log {} must end in .csv or .jsonl", .0.display())]
pub(crate) struct UnknownEnding(PathBuf);

impl LogFormat {
    pub fn of(path: &Path) -> Result<Self, UnknownEnding> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl" | "ndjson") => Ok(Self::JsonLines),
            _ => Err(UnknownEnding(path.into())),
        }
    }

    /// Returns true if the file begins exactly as a log that a run wrote. A log that another
    /// program saved again does not count, because its user may have added work to it.
    pub fn is_unedited_log(self, file: impl Read) -> bool {
        let start = if self == Self::Csv { "game,strategy," } else { "{\"game\":" };
        let mut head = Vec::new();
        file.take(HEAD_BYTES).read_to_end(&mut head).is_ok()
            && head.starts_with(start.as_bytes())
            && rows(&head[..]).next().is_some_and(|row| row.is_ok_and(|row| !row.rules.is_empty()))
    }
}

/// One row, as it is written.
#[derive(Serialize)]
struct Fields<'a> {
    game: u64,
    strategy: &'a str,
    shots: usize,
    layout: String,
    moves: String,
    failure: Option<&'a str>,
    rules: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    adjusted: Option<f64>,
    #[serde(flatten)]
    duel: Option<DuelFields<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

/// The extra columns for one side of a duel.
#[derive(Serialize)]
pub(crate) struct DuelFields<Opponent = usize> {
    pub opponent: Opponent,
    #[serde(rename = "match")]
    pub match_number: u64,
    /// `first` and `won` are 0 or 1, because some spreadsheets change `true` and `false`.
    pub first: u8,
    pub won: u8,
}

/// How a game was scored.
pub(crate) struct Score<'a> {
    pub shots: usize,
    /// The shots adjusted for luck, multiplied by [`PARTS`], if the run measures luck.
    pub adjusted: Option<i64>,
    pub error: Option<&'a StrategyError>,
    pub duel: Option<DuelFields>,
}

pub(crate) struct LogWriter {
    format: LogFormat,
    has_reasons: bool,
    /// The players' names. For CSV they are already quoted, and so is `rules`. Layouts and moves
    /// never need quotes.
    names: Vec<String>,
    rules: String,
    /// For each cell, the index in `move_texts` of a miss there. The text of a hit comes next.
    miss_index: Box<Grid<u16>>,
    /// Texts such as `A1=miss`. They are made once, because formatting each shot is slow.
    move_texts: Vec<String>,
}

impl LogWriter {
    pub fn new<'a>(
        settings: &LogSettings,
        rules: &Rules,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let &LogSettings { format, has_reasons, .. } = settings;
        let mut miss_index = Box::new(Grid::filled(0));
        let mut move_texts = Vec::new();
        for cell in rules.cells() {
            miss_index[cell] = move_texts.len() as u16;
            move_texts.push(Shot::new(cell, Answer::Miss).to_string());
            move_texts.push(Shot::new(cell, Answer::Hit).to_string());
        }
        let field = |text: &str| match format {
            LogFormat::Csv => csv_field(text),
            LogFormat::JsonLines => text.to_owned(),
        };
        let names = names.map(field).collect();
        Self { format, has_reasons, names, rules: field(&rules.settings()), miss_index, move_texts }
    }

    pub fn write(
        &self,
        spool: &mut Spool,
        game: u64,
        player: usize,
        board: &Board,
        score: Score<'_>,
    ) {
        let Score { shots, adjusted, error, duel } = score;
        let fields = Fields {
            game,
            strategy: &self.names[player],
            shots,
            layout: Layout::new(board.ships()).to_string(),
            moves: self.moves(board.observation().shots()),
            failure: error.and_then(StrategyError::failure).map(Failure::name),
            rules: &self.rules,
            adjusted: adjusted.map(|parts| parts as f64 / PARTS),
            duel: duel.map(|DuelFields { opponent, match_number, first, won }| DuelFields {
                opponent: self.names[opponent].as_str(),
                match_number,
                first,
                won,
            }),
            reason: error.map(StrategyError::first_line),
        };
        let mut row = Vec::with_capacity(fields.moves.len() + 256);
        let written = match self.format {
            LogFormat::Csv => {
                let Fields { strategy, layout, moves, rules, .. } = &fields;
                let failure = fields.failure.unwrap_or_default();
                let mut more = match (&fields.duel, fields.adjusted) {
                    (Some(DuelFields { opponent, match_number, first, won }), _) => {
                        format!(",{opponent},{match_number},{first},{won}")
                    }
                    (None, Some(shots)) => format!(",{shots}"),
                    (None, None) => String::new(),
                };
                if self.has_reasons {
                    more.push(',');
                    more.extend(fields.reason.as_deref().map(csv_field));
                }
                write!(row, "{game},{strategy},{shots},{layout},{moves},{failure},{rules}{more}")
            }
            LogFormat::JsonLines => serde_json::to_writer(&mut row, &fields).map_err(Into::into),
        };
        written.expect("memory takes any text");
        row.push(b'\n');
        spool.push(&row);
    }

    fn moves(&self, shots: &[Shot]) -> String {
        let mut text = String::with_capacity(10 * shots.len());
        for shot in shots {
            let miss = usize::from(self.miss_index[shot.cell()]);
            match shot.answer() {
                Answer::Miss => text += &self.move_texts[miss],
                Answer::Hit => text += &self.move_texts[miss + 1],
                _ => text += &shot.to_string(),
            }
            text.push(' ');
        }
        text.pop();
        text
    }
}

fn csv_field(text: &str) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([formula_safe(text)]).expect("memory takes any text");
    let line = writer.into_inner().expect("memory takes any text");
    String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
}

/// Rows that wait for their turn to be written to the log.
pub(crate) struct Spool {
    rows: SpooledTempFile,
    bytes: u64,
    /// The first error in writing. It is returned when the rows are read, and then ends the run.
    error: Option<io::Error>,
}

impl Spool {
    /// An empty spool. If its rows grow too large for memory, they move to a file in `folder`.
    pub fn new(folder: &Path) -> Self {
        Self { rows: spooled_tempfile_in(BYTES_IN_MEMORY, folder), bytes: 0, error: None }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    fn push(&mut self, row: &[u8]) {
        if self.error.is_none() {
            self.error = self.rows.write_all(row).err();
        }
        self.bytes += row.len() as u64;
    }

    /// Keeps only the first `bytes` bytes. No rows may be added afterwards.
    pub fn truncate(&mut self, bytes: u64) {
        self.bytes = bytes;
    }

    pub fn into_rows(mut self) -> io::Result<impl Read> {
        if let Some(error) = self.error {
            return Err(error);
        }
        self.rows.rewind()?;
        Ok(BufReader::with_capacity(1 << 17, self.rows.take(self.bytes)))
    }
}

/// Returns true if a CSV log has the column `reason`. Logs from release 2 do not.
pub(crate) fn has_reasons(log: impl Read) -> bool {
    let header = BufReader::new(log.take(HEAD_BYTES)).lines().next();
    header.is_some_and(|header| header.is_ok_and(|header| header.ends_with(REASON_COLUMN)))
}
