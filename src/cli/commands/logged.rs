//! Picks one strategy's games out of a log, for `replay` and `review`.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::board::Board;
use crate::cli::exit::{Exit, Outcome};
use crate::files::log::{self, LogRow, Rows};
use crate::files::name_of;
use crate::text::{is_spelling_of, quoted};

/// The most other strategies that a message names.
const OTHERS_NAMED: usize = 10;

/// A game that was played to its end, or to a failure.
pub(super) struct Played {
    pub number: u64,
    pub strategy: String,
    pub board: Board,
    pub failure: Option<String>,
    /// One line on what it did wrong, such as the cell that it fired at twice.
    pub reason: Option<String>,
    /// In a duel, whether it moved first.
    pub is_first: Option<bool>,
}

pub(super) struct Logged {
    name: String,
    rows: Rows<'static>,
    path: PathBuf,
    /// If none was named, that of the first game found.
    strategy: Option<String>,
    game: Option<u64>,
    others: Vec<String>,
}

impl Logged {
    pub fn open(path: &Path, strategy: Option<String>, game: Option<u64>) -> Outcome<Self> {
        let name = name_of(path);
        let file = File::open(path)
            .map_err(|error| Exit::usage(format!("{name}: {error}; check the path")))?;
        Ok(Self {
            name,
            rows: log::rows(file),
            path: path.into(),
            strategy,
            game,
            others: Vec::new(),
        })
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
        while let Some(row) = self.next_row()? {
            if self.game.is_some_and(|game| game != row.game) {
                continue;
            }
            if is_spelling_of(
                &row.strategy,
                self.strategy.get_or_insert_with(|| row.strategy.clone()),
            ) {
                return self.played(row).map(Some);
            }
            let other = quoted(&row.strategy);
            if self.others.len() < OTHERS_NAMED && !self.others.contains(&other) {
                self.others.push(other);
            }
        }
        Ok(None)
    }

    /// The other side of the duel that was just read. Its row may have been sorted away.
    pub fn opponent_of(&mut self, one: &Played) -> Outcome<Played> {
        let is_opponent =
            |row: &LogRow| row.game == one.number && row.opponent.as_ref() == Some(&one.strategy);
        self.rows = Self::open(&self.path, None, None)?.rows;
        let mut row = None;
        while row.is_none()
            && let Some(next) = self.next_row()?
        {
            row = Some(next).filter(is_opponent);
        }
        let other = row.map(|row| self.played(row)).transpose()?;
        let fits = |other: &Played| {
            other.is_first != one.is_first
                && other.board.observation().rules() == one.board.observation().rules()
        };
        other.filter(fits).ok_or_else(|| {
            self.refusal(&format!(
                "game {} needs its two rows; restore them, or add --heat to see one side",
                one.number
            ))
        })
    }

    fn next_row(&mut self) -> Outcome<Option<LogRow>> {
        let row = self.rows.next().transpose();
        row.map_err(|why| self.refusal(&format!("this is not a game log, or is damaged: {why}")))
    }

    fn played(&self, row: LogRow) -> Outcome<Played> {
        let damaged =
            |why| self.refusal(&format!("the row of game {} is damaged: {why}", row.game));
        let board = row.board().map_err(damaged)?;
        let is_first = row.opponent.map(|_| row.first == Some(1.0));
        Ok(Played {
            number: row.game,
            strategy: row.strategy,
            board,
            failure: row.failure,
            reason: row.reason,
            is_first,
        })
    }

    fn refusal(&self, why: &str) -> Exit {
        Exit::usage(format!("{}: {why}", self.name))
    }
}
