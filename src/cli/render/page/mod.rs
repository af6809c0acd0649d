//! The HTML page of a tournament, a contest or a single game: one file that needs nothing else.
//!
//! `page.html` draws the standings, and holds all other data as JSON, from which the scripts draw each
//! view when it is opened. Users' text is escaped by the template, and the scripts only ever set text.

mod entrant;
mod tournament;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

pub(in crate::cli) use self::entrant::Incident;
use self::entrant::Profile;
pub(in crate::cli) use self::tournament::TournamentPage;
use self::tournament::{Pair, RejectedEntry, Row};
use crate::board::Rules;
use crate::stats::StoredGame;

/// Every page has this near its start, which tells it from a user's own files.
pub(in crate::cli) const MARK: &str = r#"<meta name="generator" content="battleship-lab">"#;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("common.js"),
    include_str!("tables.js"),
    include_str!("viewer.js"),
    include_str!("router.js"),
);

/// Everything on a page. `common.js` has the same type, as the scripts see it.
#[derive(Default, Serialize)]
struct Content<'a> {
    title: String,
    caption: Vec<String>,
    notes: Vec<String>,
    #[serde(flatten)]
    labels: Labels,
    /// The entrants, best first. Everything else refers to them by their index here.
    standings: Vec<Row>,
    /// For each entrant, its own view, if this page has it.
    profiles: Vec<Option<Profile>>,
    pairs: Vec<Pair<'a>>,
    rejected: Vec<RejectedEntry>,
    /// The name of the entry whose private report this is.
    author: Option<&'a str>,
    replay: Option<Replay<'a>>,
}

/// The label of each row and column. A page's games are stored in the default notation.
#[derive(Default, Serialize)]
struct Labels {
    rows: Vec<String>,
    columns: Vec<String>,
}

impl Labels {
    fn of(rules: &Rules) -> Self {
        let notation = rules.notation();
        Self {
            rows: (0..rules.height()).map(|row| notation.row_label(row)).collect(),
            columns: (0..rules.width()).map(|column| notation.column_label(column)).collect(),
        }
    }
}

#[derive(Serialize)]
struct Replay<'a> {
    names: Vec<&'a str>,
    game: StoredGame,
}

/// The page of one game, with a name for each of its sides.
pub(in crate::cli) fn of_game(
    title: String,
    rules: &Rules,
    names: Vec<&str>,
    game: StoredGame,
) -> String {
    render(&Content {
        title,
        caption: vec![format!("Rules: {rules}.")],
        labels: Labels::of(rules),
        replay: Some(Replay { names, game }),
        ..Content::default()
    })
}

fn render(content: &Content<'_>) -> String {
    let values = context!(page => Serde(content), mark => MARK, style => STYLE, script => SCRIPT);
    // The ending of the template's name turns escaping on.
    Environment::new()
        .render_named_str("page.html", TEMPLATE, values)
        .expect("the template is valid")
}
