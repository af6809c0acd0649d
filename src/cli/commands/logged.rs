//! Picks one strategy's games out of a log, for `replay` and `review`.

use std::fs::File;
use std::path::Path;

use crate::board::Board;
use crate::cli::exit::{Exit, Outcome};
use crate::files::log::{LogFormat, LogRow};
use crate::files::{BadInput, name_of};
use crate::text::{is_spelling_of, quoted};

/// The most other strategies that a message names.
const OTHERS_NAMED: usize = 10;

/// A game that was played to its end, or to a failure.
pub(super) struct Played {
    pub number: u64,
    pub strategy: String,
    pub board: Board,
    pub failure: Option<String>,
}

pub(super) struct Logged {
    name: String,
    rows: Box<dyn Iterator<Item = Result<LogRow, BadInput>>>,
    /// If none was named, that of the first game found.
    strategy: Option<String>,
    game: Option<u64>,
    others: Vec<String>,
}

impl Logged {
    pub fn open(path: &Path, strategy: Option<String>, game: Option<u64>) -> Outcome<Self> {
        let name = name_of(path);
        let format =
            LogFormat::of(path).map_err(|error| Exit::usage(format!("{name}: {error}")))?;
        let file = File::open(path)
            .map_err(|error| Exit::usage(format!("{name}: {error}; check the path")))?;
        Ok(Self { name, rows: format.rows(file), strategy, game, others: Vec::new() })
    }

    /// The first game, or else what the log holds in its place.
    pub fn first(&mut self) -> Outcome<Played> {
        if let Some(played) = self.next()? {
            return Ok(played);
        }
        Err(self.refusal(&if !self.others.is_empty() {
            format!("it has no such strategy; give --strategy one of {}", self.others.join(", "))
        } else if let Some(game) = self.game {
            format!("it has no game {game}; give a --game from its first column")
        } else {
            "it has no games".into()
        }))
    }

    pub fn next(&mut self) -> Outcome<Option<Played>> {
        while let Some(row) = self.rows.next() {
            let row = row.map_err(|why| {
                self.refusal(&format!("this is not a game log, or is damaged: {why}"))
            })?;
            if self.game.is_some_and(|game| game != row.game) {
                continue;
            }
            if is_spelling_of(
                &row.strategy,
                self.strategy.get_or_insert_with(|| row.strategy.clone()),
            ) {
                let damaged =
                    |why| self.refusal(&format!("the row of game {} is damaged: {why}", row.game));
                let board = row.board().map_err(damaged)?;
                return Ok(Some(Played {
                    number: row.game,
                    strategy: row.strategy,
                    board,
                    failure: row.failure,
                }));
            }
            let other = quoted(&row.strategy);
            if self.others.len() < OTHERS_NAMED && !self.others.contains(&other) {
                self.others.push(other);
            }
        }
        Ok(None)
    }

    fn refusal(&self, why: &str) -> Exit {
        Exit::usage(format!("{}: {why}", self.name))
    }
}
