//! Picks the wanted games out of a log, or out of a table of people's games, for `replay` and `review`.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::log_columns::Column;
use super::log_rows::{self, LogRow, Rows};
use super::unused::{MAX_NAMED, Unused};
use super::{BadInput, PlayedGame, name_of};
use crate::board::{Remedy, Rules};
use crate::text::{is_spelling_of, quoted};

/// What a table's players are called together, and one whom it does not name.
pub(crate) const PLAYERS: &str = "players";
const UNNAMED: &str = "player";

/// What the user asked of a log.
#[derive(Clone, Debug)]
pub(crate) struct Wanted {
    /// If none is named, it is a log's first strategy, or all of a table's players.
    pub strategy: Option<String>,
    pub game: Option<u64>,
    /// The notation, and the rules of a file that states none.
    pub rules: Rules,
    /// True if the user gave rules, which a file may then not contradict.
    pub has_rules: bool,
}

pub(crate) struct LogReader {
    name: String,
    rows: Rows<'static>,
    path: PathBuf,
    wanted: Wanted,
    /// The other strategies seen so far, for an error message.
    others: Vec<String>,
    /// False once a row has come with no rules of its own.
    pub states_rules: bool,
    has_numbers: bool,
    has_names: bool,
    unused: Unused,
    /// The number and the player of each game of a table, and the first number that came twice.
    seen: HashSet<(u64, String)>,
    repeated: Option<u64>,
}

impl LogReader {
    pub fn open(path: &Path, wanted: Wanted) -> Result<Self, BadInput> {
        let name = name_of(path);
        let file = File::open(path)
            .map_err(|error| BadInput::new(format!("{name}: {error}; check the path")))?;
        Ok(Self {
            name,
            rows: log_rows::rows(file),
            path: path.into(),
            wanted,
            others: Vec::new(),
            states_rules: true,
            has_numbers: true,
            has_names: true,
            unused: Unused::default(),
            seen: HashSet::new(),
            repeated: None,
        })
    }

    /// Returns true if the games that are read may be those of several players.
    pub fn is_pooled(&self) -> bool {
        self.wanted.strategy.is_none()
    }

    /// What the user should know about how the rows so far were read.
    pub fn warnings(&self) -> Vec<BadInput> {
        let mut warnings = Vec::new();
        if !self.states_rules && !self.wanted.has_rules {
            warnings.push(
                self.error("it states no rules, so the classic ones were taken")
                    .with_remedy(Remedy::GiveRules),
            );
        }
        if !self.has_numbers {
            warnings
                .push(self.error("a game that has no number was given that of its row, from 1"));
        }
        if !self.has_names {
            let cause = format!("a row that names nobody was given to '{UNNAMED}'");
            warnings.push(self.error(&format!("{cause}; name the player in every row")));
        }
        if let Some(game) = self.repeated {
            let cause = format!("several rows are game {game}, and a replay shows only the first");
            warnings.push(self.error(&cause).with_remedy(Remedy::OneRow));
        }
        warnings.extend(self.unused.warning().map(|warning| warning.after(&self.name)));
        warnings
    }

    /// The first wanted game. If there is none, the error says what the log holds instead.
    pub fn first(&mut self) -> Result<PlayedGame, BadInput> {
        if let Some(played) = self.next()? {
            return Ok(played);
        }
        Err(if !self.others.is_empty() {
            let remedy = Remedy::LoggedStrategy(self.others.join(", "));
            self.error("it has no such strategy").with_remedy(remedy)
        } else if let Some(game) = self.wanted.game {
            self.error(&format!("it has no game {game}")).with_remedy(Remedy::LoggedGame)
        } else {
            self.error("it has no games")
        })
    }

    pub fn next(&mut self) -> Result<Option<PlayedGame>, BadInput> {
        while let Some(row) = self.next_row()? {
            if self.wanted.game.is_some_and(|game| game != row.game) {
                continue;
            }
            if !row.is_table && row.columns.has(Column::Strategy) {
                self.wanted.strategy.get_or_insert_with(|| row.strategy.clone());
            }
            if self.wanted.strategy.as_ref().is_none_or(|name| is_spelling_of(&row.strategy, name))
            {
                // If a game was asked for, any second row makes it ambiguous.
                let player = if self.wanted.game.is_some() { "" } else { &row.strategy };
                if row.is_table && !self.seen.insert((row.game, player.into())) {
                    self.repeated.get_or_insert(row.game);
                }
                return self.played(row).map(Some);
            }
            let other = quoted(&row.strategy);
            if self.others.len() < MAX_NAMED && !self.others.contains(&other) {
                self.others.push(other);
            }
        }
        Ok(None)
    }

    /// The other side of this duel. The whole log is searched, because a user may have sorted it.
    pub fn opponent_of(&mut self, one: &PlayedGame) -> Result<PlayedGame, BadInput> {
        let is_opponent =
            |row: &LogRow| row.game == one.number && row.opponent.as_ref() == Some(&one.strategy);
        self.rows = Self::open(&self.path, self.wanted.clone())?.rows;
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
        let row = row.map_err(|why| self.error(&format!(
            "this is not a game log, or is damaged: {why}; each row needs a game, a layout and its moves"
        )));
        let Some(mut row) = row? else { return Ok(None) };
        if row.strategy.is_empty() {
            row.strategy = UNNAMED.into();
            self.has_names &= !row.columns.has(row.columns.of_player(row.is_table));
        }
        self.states_rules &= !row.is_table;
        self.has_numbers &= row.is_numbered || !row.columns.has(Column::Game);
        for name in row.unused() {
            self.unused.add(name);
        }
        Ok(Some(row))
    }

    fn played(&self, row: LogRow) -> Result<PlayedGame, BadInput> {
        let verdict = if self.states_rules { "is damaged" } else { "cannot be played" };
        let number = row.game;
        let wanted = &self.wanted.rules;
        let played = row.play(wanted).map_err(|why| {
            why.after(&format!("{}: the row of game {number} {verdict}", self.name))
        })?;
        let rules = played.board.observation().rules();
        if self.wanted.has_rules && rules != wanted {
            let cause = format!("it states other rules than those given ({rules})");
            return Err(self.error(&cause).with_remedy(Remedy::LoggedRules));
        }
        Ok(played)
    }

    fn error(&self, why: &str) -> BadInput {
        BadInput::new(format!("{}: {why}", self.name))
    }
}
