//! The tables of a tournament: the standings, the crosstable and the pairs.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use crate::cli::render::table::Table;
use crate::cli::render::value::{Value, percent};
use crate::report::{PairResult, Standing, TournamentReport};
use crate::stats::ELO_LIMIT;
use crate::text::printable;

const SCREEN_WIDTH: usize = 80;
/// Names are never cut to fewer columns than this.
const MIN_NAME_WIDTH: usize = 8;

/// An entrant's place in the standings, from 1, and its figures.
type Row<'a> = (usize, &'a Standing);

pub(super) fn standings(report: &TournamentReport) -> Table<Row<'_>> {
    let has_failures = report.standings.iter().any(|standing| standing.failures.total() > 0);
    let mut table = numbered_entrants(report);
    table.column("Entrant", "name", |(_, row)| Value::words(&row.name));
    table.csv_column("games", |(_, row)| Value::count(row.games));
    table.csv_column("wins", |(_, row)| Value::count(row.wins));
    table.column("Elo", "elo", |(_, row)| elo(report, row));
    table.text_column("95% interval", |(_, row)| elo_interval(row));
    table.csv_interval("elo_ci95", |(_, row)| report.has_ratings().then_some(row.elo_ci95));
    table.text_column("Won", |(_, row)| Value::share(share(row.wins, row.games)));
    table.column("Shots", "mean_shots", |(_, row)| Value::rounded(row.mean_shots, 1));
    table.column("Against", "mean_shots_against", |(_, row)| {
        Value::rounded(row.mean_shots_against, 1)
    });
    table
        .column("Failed", "failures", |(_, row)| Value::count(row.failures.total()))
        .show_if(has_failures);
    table.csv_column("complete", |_| Value::plain(report.complete));
    table
}

pub(super) fn pairs(report: &TournamentReport) -> Table<&PairResult> {
    let percents = |[low, high]: [f64; 2]| format!("{} to {}", percent(low, 1), percent(high, 1));
    let mut table = Table::new(&report.pairs);
    table.column("A", "a", |pair| Value::words(&pair.a));
    table.column("B", "b", |pair| Value::words(&pair.b));
    table.csv_column("games", |pair| Value::count(pair.games));
    table.column("A won", "a_wins", |pair| Value::count(pair.a_wins));
    table.column("B won", "b_wins", |pair| Value::count(pair.b_wins));
    table.column("A's share", "a_win_rate", |pair| Value::share(pair.a_win_rate));
    table.text_column("95% interval", |pair| Value::optional(pair.ci95.map(percents)));
    table.csv_interval("ci95", |pair| pair.ci95);
    table.csv_column("a_mean_shots", |pair| Value::optional(pair.a_mean_shots));
    table.csv_column("b_mean_shots", |pair| Value::optional(pair.b_mean_shots));
    table.csv_column("complete", |_| Value::plain(report.complete));
    table
}

pub(super) fn crosstable(report: &TournamentReport) -> Table<Row<'_>> {
    let mut table = numbered_entrants(report);
    table.text_column("Entrant", |(_, row)| Value::words(&row.name));
    add_opponents(&mut table, report);
    table
}

/// A summary of the standings, joined to the crosstable, with names cut to fit the screen.
pub(super) fn combined(report: &TournamentReport) -> String {
    let draw = |name_width: usize| {
        let mut table = numbered_entrants(report);
        table.text_column("Entrant", |(_, row)| Value::words(&shortened(&row.name, name_width)));
        table.text_column("Elo", |(_, row)| elo(report, row));
        table.text_column("", |(_, row)| Value::words(&elo_margin(row)));
        table.text_column("Shots", |(_, row)| Value::rounded(row.mean_shots, 1));
        table.text_column("", |_| Value::words("|"));
        add_opponents(&mut table, report);
        table.text_with_gap(" ")
    };
    let fits = |text: &String| text.lines().all(|line| line.width() <= SCREEN_WIDTH);
    let widest_first = (MIN_NAME_WIDTH..SCREEN_WIDTH).rev();
    widest_first.map(draw).find(fits).unwrap_or_else(|| draw(MIN_NAME_WIDTH))
}

/// A table with a row for each entrant, best first, and so far only the column of their numbers.
fn numbered_entrants(report: &TournamentReport) -> Table<Row<'_>> {
    let mut table = Table::new((1..).zip(&report.standings));
    table.text_column("#", |(number, _)| Value::plain(number));
    table
}

/// Adds a column for each opponent: the percent of games that the row's entrant won against it.
fn add_opponents(table: &mut Table<Row<'_>>, report: &TournamentReport) {
    let mut shares = HashMap::new();
    for pair in &report.pairs {
        shares.insert((&pair.a, &pair.b), share(pair.a_wins, pair.games));
        shares.insert((&pair.b, &pair.a), share(pair.b_wins, pair.games));
    }
    for (number, opponent) in (1..).zip(&report.standings) {
        table.text_column(&format!("{number}"), |(_, row)| {
            match shares.get(&(&row.name, &opponent.name)) {
                Some(&share) => Value::formatted(share, |share| percent(share, 0)),
                None => Value::plain("."),
            }
        });
    }
}

pub(in crate::cli::render) fn elo(report: &TournamentReport, standing: &Standing) -> Value {
    Value::formatted(report.has_ratings().then_some(standing.elo), |elo| whole(elo).to_string())
}

/// The interval of a rating. An end at the limit of the scale means no bound on that side.
pub(in crate::cli::render) fn elo_interval(standing: &Standing) -> Value {
    let [low, high] = standing.elo_ci95;
    Value::optional(match [low > -ELO_LIMIT, high < ELO_LIMIT] {
        [true, true] => Some(format!("{} to {}", whole(low), whole(high))),
        [true, false] => Some(format!("over {}", whole(low))),
        [false, true] => Some(format!("under {}", whole(high))),
        [false, false] => None,
    })
}

/// The longer side of a rating's interval, for a table with no room for both ends.
fn elo_margin(standing: &Standing) -> String {
    let [low, high] = standing.elo_ci95;
    if low <= -ELO_LIMIT || high >= ELO_LIMIT {
        return "±?".into();
    }
    format!("±{}", whole(f64::max(standing.elo - low, high - standing.elo)))
}

fn whole(elo: f64) -> i64 {
    elo.round() as i64
}

pub(in crate::cli::render) fn share(wins: u64, games: u64) -> Option<f64> {
    (games > 0).then(|| wins as f64 / games as f64)
}

/// Cuts a name to `width` columns. It cuts the middle, since bots' commands often differ at the end.
fn shortened(name: &str, width: usize) -> String {
    let name = printable(name);
    if name.width() <= width {
        return name;
    }
    let letters: Vec<char> = name.chars().collect();
    let cut = |kept: usize| {
        let head = &letters[..kept / 3];
        let tail = &letters[letters.len() - (kept - kept / 3)..];
        head.iter().chain(&['…']).chain(tail).collect::<String>()
    };
    (0..width.min(letters.len()))
        .rev()
        .map(cut)
        .find(|cut| cut.width() <= width)
        .unwrap_or_default()
}
