//! Writes a log's rows into a spool, for the run to append in order.

use std::io::Write;

use serde::Serialize;

use super::{LogFormat, LogSettings, Spool};
use crate::board::{Answer, Board, Grid, Layout, Rules, Shot};
use crate::stats::luck::PARTS;
use crate::strategy::{Failure, StrategyError};
use crate::text::inert;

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

/// What a row adds for one side of a duel.
#[derive(Serialize)]
pub(crate) struct DuelFields<Opponent = usize> {
    pub opponent: Opponent,
    #[serde(rename = "match")]
    pub match_number: u64,
    /// This and `won` are 0 or 1, which every spreadsheet saves unchanged.
    pub first: u8,
    pub won: u8,
}

/// How a game was scored.
pub(crate) struct Score<'a> {
    pub shots: usize,
    /// In [`PARTS`], if the luck is taken out.
    pub adjusted: Option<i64>,
    pub error: Option<&'a StrategyError>,
    pub duel: Option<DuelFields>,
}

pub(crate) struct LogWriter {
    format: LogFormat,
    has_reasons: bool,
    /// For CSV, these and the rules are quoted once. Layouts and moves never need quoting.
    names: Vec<String>,
    rules: String,
    /// The text of a miss and of a hit at each cell, as an index into `moves`.
    first_move: Box<Grid<u16>>,
    moves: Vec<String>,
}

impl LogWriter {
    pub fn new<'a>(
        settings: &LogSettings,
        rules: &Rules,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        let &LogSettings { format, has_reasons, .. } = settings;
        let mut first_move = Box::new(Grid::filled(0));
        let mut moves = Vec::new();
        for cell in rules.cells() {
            first_move[cell] = moves.len() as u16;
            moves.push(Shot::new(cell, Answer::Miss).to_string());
            moves.push(Shot::new(cell, Answer::Hit).to_string());
        }
        let field = |text: &str| match format {
            LogFormat::Csv => csv_field(text),
            LogFormat::JsonLines => text.to_owned(),
        };
        let names = names.map(field).collect();
        Self { format, has_reasons, names, rules: field(&rules.settings()), first_move, moves }
    }

    pub fn write(
        &self,
        spool: &mut Spool,
        game: u64,
        contestant: usize,
        board: &Board,
        score: Score<'_>,
    ) {
        let Score { shots, adjusted, error, duel } = score;
        let fields = Fields {
            game,
            strategy: &self.names[contestant],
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
            let miss = usize::from(self.first_move[shot.cell()]);
            match shot.answer() {
                Answer::Miss => text += &self.moves[miss],
                Answer::Hit => text += &self.moves[miss + 1],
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
    writer.write_record([inert(text)]).expect("memory takes any text");
    let line = writer.into_inner().expect("memory takes any text");
    String::from_utf8_lossy(&line[..line.len() - 1]).into_owned()
}
