//! The ranking, the crosstable and the pairs.

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use crate::cli::render::figures::{or_dash, percent};
use crate::cli::render::table::Align::{self, Left, Right};
use crate::cli::render::table::Table;
use crate::report::{Standing, TournamentReport};
use crate::stats::ELO_LIMIT;
use crate::text::{grouped, printable};

const SCREEN_WIDTH: usize = 80;
const SHORTEST_NAME: usize = 8;

pub(super) fn ranking(report: &TournamentReport) -> Table {
    let mut columns = vec![
        ("#", Right),
        ("Entrant", Left),
        ("Elo", Right),
        ("95% interval", Right),
        ("Won", Right),
        ("Shots", Right),
        ("Against", Right),
    ];
    if report.standings.iter().any(|standing| standing.failures.total() > 0) {
        columns.push(("Failed", Right));
    }
    let mut table = Table::new(&columns);
    for (number, standing) in (1..).zip(&report.standings) {
        let [elo, interval] = rating(report, standing);
        let won = share(standing.wins, standing.games);
        table.push([
            format!("{number}"),
            standing.name.clone(),
            elo,
            interval,
            or_dash(won.map(|rate| percent(rate, 1) + "%")),
            shots(standing.mean_shots),
            shots(standing.mean_shots_against),
            grouped(standing.failures.total()),
        ]);
    }
    table
}

pub(super) fn crosstable(report: &TournamentReport) -> Table {
    crossed(report, &[("Entrant", Left)], |standing| vec![standing.name.clone()])
}

/// The ranking and the crosstable in one, with names cut to fit the screen.
pub(super) fn combined(report: &TournamentReport) -> String {
    let columns = [("Entrant", Left), ("Elo", Right), ("", Left), ("Shots", Right), ("", Left)];
    let draw = |name_width: usize| {
        let cells = |standing: &Standing| {
            let [elo, _] = rating(report, standing);
            vec![
                shortened(&standing.name, name_width),
                elo,
                margin(standing),
                shots(standing.mean_shots),
                "|".into(),
            ]
        };
        crossed(report, &columns, cells).text_with_gap(" ")
    };
    let fits = |text: &String| text.lines().all(|line| line.width() <= SCREEN_WIDTH);
    (SHORTEST_NAME..SCREEN_WIDTH).rev().map(draw).find(fits).unwrap_or_else(|| draw(SHORTEST_NAME))
}

/// A numbered row for each entrant: its `cells`, then its share of the games against each other.
fn crossed(
    report: &TournamentReport,
    columns: &[(&str, Align)],
    cells: impl Fn(&Standing) -> Vec<String>,
) -> Table {
    let mut shares = HashMap::new();
    for pair in &report.pairs {
        let won = |wins| or_dash(share(wins, pair.games).map(|share| percent(share, 0)));
        shares.insert((&pair.a, &pair.b), won(pair.a_wins));
        shares.insert((&pair.b, &pair.a), won(pair.b_wins));
    }
    let numbers: Vec<String> = (1..=report.standings.len()).map(|n| n.to_string()).collect();
    let mut columns = [&[("#", Right)], columns].concat();
    columns.extend(numbers.iter().map(|number| (number.as_str(), Right)));
    let mut table = Table::new(&columns);
    for (number, standing) in numbers.iter().zip(&report.standings) {
        let share = |other: &Standing| {
            shares.get(&(&standing.name, &other.name)).cloned().unwrap_or(".".into())
        };
        table.push(
            [number.clone()]
                .into_iter()
                .chain(cells(standing))
                .chain(report.standings.iter().map(share)),
        );
    }
    table
}

pub(super) fn pairs(report: &TournamentReport) -> Table {
    let mut table = Table::new(&[
        ("A", Left),
        ("B", Left),
        ("A won", Right),
        ("B won", Right),
        ("A's share", Right),
        ("95% interval", Right),
    ]);
    for pair in &report.pairs {
        table.push([
            pair.a.clone(),
            pair.b.clone(),
            grouped(pair.a_wins),
            grouped(pair.b_wins),
            or_dash(pair.a_win_rate.map(|rate| percent(rate, 1) + "%")),
            or_dash(
                pair.ci95.map(|[low, high]| format!("{} to {}", percent(low, 1), percent(high, 1))),
            ),
        ]);
    }
    table
}

/// The Elo rating and its interval.
fn rating(report: &TournamentReport, standing: &Standing) -> [String; 2] {
    let [low, high] = standing.elo_ci95;
    let interval = match [low > -ELO_LIMIT, high < ELO_LIMIT] {
        [true, true] => format!("{} to {}", whole(low), whole(high)),
        [true, false] => format!("over {}", whole(low)),
        [false, true] => format!("under {}", whole(high)),
        [false, false] => "-".into(),
    };
    [or_dash(report.has_ratings().then(|| whole(standing.elo))), interval]
}

/// The longer side of the interval, for a table with no room for both.
fn margin(standing: &Standing) -> String {
    let [low, high] = standing.elo_ci95;
    if low <= -ELO_LIMIT || high >= ELO_LIMIT {
        return "±?".into();
    }
    format!("±{}", whole(f64::max(standing.elo - low, high - standing.elo)))
}

fn whole(elo: f64) -> i64 {
    elo.round() as i64
}

fn shots(mean: Option<f64>) -> String {
    or_dash(mean.map(|mean| format!("{mean:.1}")))
}

fn share(wins: u64, games: u64) -> Option<f64> {
    (games > 0).then(|| wins as f64 / games as f64)
}

/// Cut in the middle, since commands tend to differ at their ends.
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
