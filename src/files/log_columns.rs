//! Which column of a log, or of anyone's table of games, holds what.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Game,
    Strategy,
    /// Unlike strategies, a table's players are reviewed together.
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
        &["player", "playerid", "playername", "user", "userid", "participant", "name"],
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

/// The columns that a run writes and no reader needs, and the index that pandas adds.
const HARMLESS: [&str; 6] = ["adjusted", "match", "won", "", "index", "unnamed0"];

#[derive(Debug)]
pub(super) struct Columns {
    /// For each [`Column`], its place in a row.
    places: [Option<usize>; NAMES.len()],
    /// True if it has a run's columns `game`, `strategy` and `layout`.
    pub is_of_run: bool,
    /// The names that mean nothing here, as they were written.
    pub unused: Vec<String>,
}

impl Columns {
    pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names);
        let key =
            |name: &&str| name.to_lowercase().replace(|each: char| !each.is_alphanumeric(), "");
        let keys = Vec::from_iter(names.iter().map(key));
        let place_of = |name: &&str| keys.iter().position(|key| key == name);
        let is_of_run = ["game", "strategy", "layout"].iter().all(|name| place_of(name).is_some());
        let mut places = [None; NAMES.len()];
        for (column, known) in NAMES {
            let is_wanted = match column {
                Column::Player => places[Column::Strategy as usize].is_none(),
                Column::Reason | Column::Opponent | Column::First => is_of_run,
                _ => true,
            };
            let place = known.iter().find_map(place_of);
            places[column as usize] = place.filter(|_| is_wanted && !places.contains(&place));
        }
        let is_unused =
            |&place: &usize| !places.contains(&Some(place)) && !HARMLESS.contains(&&*keys[place]);
        let unused =
            (0..names.len()).filter(is_unused).map(|place| names[place].trim().into()).collect();
        Self { places, is_of_run, unused }
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    pub fn has(&self, column: Column) -> bool {
        self.place(column).is_some()
    }
}
