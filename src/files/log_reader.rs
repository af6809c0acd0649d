//! Picks one strategy's games out of a log, for `replay` and `review`.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::log_rows::{self, LogRow, Rows};
use super::{BadInput, name_of};
use crate::board::{Board, Remedy};
use crate::text::{is_spelling_of, quoted};

/// The most other strategies that a message names.
const OTHERS_NAMED: usize = 10;

/// A game that was played to its end, or to a failure.
pub(crate) struct PlayedGame {
    pub number: u64,
    pub strategy: String,
    pub board: Board,
    pub failure: Option<String>,
    /// One line on what the strategy did wrong, such as the cell that it fired at twice.
    pub reason: Option<String>,
    /// Whether the strategy moved first. `None` if the game was not a duel.
    pub is_first: Option<bool>,
}

pub(crate) struct LogReader {
    name: String,
    rows: Rows<'static>,
    path: PathBuf,
    /// The strategy whose games are wanted. If none was named, it is that of the first game found.
    strategy: Option<String>,
    game: Option<u64>,
    /// The other strategies seen so far, for an error message.
    others: Vec<String>,
}

impl LogReader {
    pub fn open(
        path: &Path,
        strategy: Option<String>,
        game: Option<u64>,
    ) -> Result<Self, BadInput> {
        let name = name_of(path);
        let file = File::open(path)
            .map_err(|error| BadInput::new(format!("{name}: {error}; check the path")))?;
        Ok(Self {
            name,
            rows: log_rows::rows(file),
            path: path.into(),
            strategy,
            game,
            others: Vec::new(),
        })
    }

    /// The first wanted game. If there is none, the error says what the log holds instead.
    pub fn first(&mut self) -> Result<PlayedGame, BadInput> {
        if let Some(played) = self.next()? {
            return Ok(played);
        }
        Err(if !self.others.is_empty() {
            let remedy = Remedy::LoggedStrategy(self.others.join(", "));
            self.error("it has no such strategy").with_remedy(remedy)
        } else if let Some(game) = self.game {
            self.error(&format!("it has no game {game}")).with_remedy(Remedy::LoggedGame)
        } else {
            self.error("it has no games")
        })
    }

    pub fn next(&mut self) -> Result<Option<PlayedGame>, BadInput> {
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

    /// The other side of this duel. The whole log is searched, because a user may have sorted it.
    pub fn opponent_of(&mut self, one: &PlayedGame) -> Result<PlayedGame, BadInput> {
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
        let fits = |other: &PlayedGame| {
            other.is_first != one.is_first
                && other.board.observation().rules() == one.board.observation().rules()
        };
        other.filter(fits).ok_or_else(|| {
            self.error(&format!("game {} needs its two rows", one.number))
                .with_remedy(Remedy::BothRows)
        })
    }

    fn next_row(&mut self) -> Result<Option<LogRow>, BadInput> {
        let row = self.rows.next().transpose();
        row.map_err(|why| self.error(&format!("this is not a game log, or is damaged: {why}")))
    }

    fn played(&self, row: LogRow) -> Result<PlayedGame, BadInput> {
        let damaged = |why| self.error(&format!("the row of game {} is damaged: {why}", row.game));
        let board = row.board().map_err(damaged)?;
        let is_first = row.opponent.map(|_| row.first == Some(1.0));
        Ok(PlayedGame {
            number: row.game,
            strategy: row.strategy,
            board,
            failure: row.failure,
            reason: row.reason,
            is_first,
        })
    }

    fn error(&self, why: &str) -> BadInput {
        BadInput::new(format!("{}: {why}", self.name))
    }
}
