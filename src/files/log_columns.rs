//! Which column of a log, or of anyone's table of games, holds what.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Game,
    Strategy,
    Player,
    Layout,
    Moves,
    Shots,
    Failure,
    Rules,
    Reason,
    Opponent,
    First,
}

/// Each column's names, in order of preference. The first is the one that a run writes.
const NAMES: [(Column, &[&str]); 11] = [
    (Column::Game, &["game", "gameid", "gamenumber", "gameno", "id"]),
    (Column::Strategy, &["strategy"]),
    (
        Column::Player,
        &[
            "player",
            "playerid",
            "playername",
            "user",
            "userid",
            "participant",
            "participantid",
            "subject",
            "subjectid",
            "name",
        ],
    ),
    (Column::Layout, &["layout", "fleet", "ships", "board"]),
    (Column::Moves, &["moves", "guesses", "shots"]),
    (Column::Shots, &["shots"]),
    (Column::Failure, &["failure"]),
    (Column::Rules, &["rules"]),
    (Column::Reason, &["reason"]),
    (Column::Opponent, &["opponent"]),
    (Column::First, &["first"]),
];

/// The columns that are read from a table that no run wrote.
const OF_TABLES: [Column; 4] = [Column::Game, Column::Layout, Column::Moves, Column::Shots];
/// The columns that a run writes and no reader needs.
const UNREAD_IN_LOGS: [&str; 3] = ["adjusted", "match", "won"];
/// The names of the index that pandas adds.
const INDEX: [&str; 3] = ["", "index", "unnamed0"];

#[derive(Debug)]
pub(super) struct Columns {
    names: Vec<String>,
    /// For each [`Column`], its place in a row.
    places: [Option<usize>; NAMES.len()],
    /// True if it has a run's columns `game`, `strategy` and `layout`.
    pub is_of_run: bool,
}

impl Columns {
    pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names.map(|name| name.trim().to_owned()));
        let keys = Vec::from_iter(names.iter().map(|name| key(name)));
        let place_of = |name: &&str| keys.iter().position(|key| key == name);
        let is_of_run = ["game", "strategy", "layout"].iter().all(|name| place_of(name).is_some());
        let mut places = [None; NAMES.len()];
        for (column, known) in NAMES {
            places[column as usize] =
                known.iter().find_map(place_of).filter(|&place| !places.contains(&Some(place)));
        }
        Self { names, places, is_of_run }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    pub fn has(&self, column: Column) -> bool {
        self.place(column).is_some()
    }

    /// Returns true if it has every column of a log, so that unreadable rules are damage. In other
    /// tables they may be a person's word, such as `classic`.
    pub fn is_whole_log(&self) -> bool {
        let others = [Column::Shots, Column::Moves, Column::Failure, Column::Rules];
        self.is_of_run && others.into_iter().all(|column| self.has(column))
    }

    /// The column that says who played. A person's `strategy` is only what they said that they did.
    pub fn of_player(&self, is_table: bool) -> Column {
        let is_person = self.has(Column::Player) && (is_table || !self.has(Column::Strategy));
        if is_person { Column::Player } else { Column::Strategy }
    }

    /// The places of the columns that have no name.
    pub fn unnamed(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&place| self.names[place].is_empty())
    }

    /// The names from which nothing is read.
    pub fn unused(&self, is_table: bool) -> impl Iterator<Item = &str> {
        let is_read = move |column| match column {
            Column::Strategy | Column::Player => column == self.of_player(is_table),
            _ => !is_table || OF_TABLES.contains(&column),
        };
        let is_unused = move |&(place, name): &(usize, &String)| {
            let is_harmless = || {
                INDEX.contains(&&*key(name)) || (!is_table && UNREAD_IN_LOGS.contains(&&*key(name)))
            };
            !NAMES.iter().any(|&(column, _)| is_read(column) && self.place(column) == Some(place))
                && !is_harmless()
        };
        self.names.iter().enumerate().filter(is_unused).map(|(_, name)| &name[..])
    }
}

/// A name without its letter case, and without what people put between its words.
fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-', ':', '#', '"'], "")
}
