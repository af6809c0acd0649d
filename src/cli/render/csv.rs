//! A result as CSV: one row for each strategy, entrant or pair.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal};

use crate::report::{PairResult, Report, Standing, StrategyResult, TournamentReport};
use crate::text::{inert, printable};

pub(super) fn results(report: &Report) -> String {
    let parameters: BTreeSet<&String> =
        report.results.iter().flat_map(|r| r.identity.parameters.keys()).collect();
    let mut rows = Vec::new();
    for result in &report.results {
        let mut fields =
            figures(result, report).map(|(name, value)| (name.to_owned(), value)).to_vec();
        fields.extend(parameters.iter().map(|&name| {
            let value = result.identity.parameters.get(name).map_or("", String::as_str);
            let is_number = value.parse().is_ok_and(f64::is_finite);
            (format!("parameter_{name}"), if is_number { value.into() } else { inert(value) })
        }));
        if let Some(adjusted) = &result.adjusted {
            let figures = [
                ("mean", adjusted.mean),
                ("stddev", adjusted.stddev),
                ("stderr", adjusted.stderr),
                ("ci95_low", adjusted.ci95.map(|ends| ends[0])),
                ("ci95_high", adjusted.ci95.map(|ends| ends[1])),
            ];
            fields
                .extend(figures.map(|(name, value)| (format!("adjusted_{name}"), or_empty(value))));
        }
        rows.push(fields);
    }
    table(rows)
}

/// Rows of named fields, under the names of the first.
fn table<Name: AsRef<str>>(rows: impl IntoIterator<Item = impl AsRef<[(Name, String)]>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, row) in rows.into_iter().enumerate() {
        let fields = row.as_ref().iter();
        if index == 0 {
            writer
                .write_record(fields.clone().map(|(name, _)| shown(name.as_ref())))
                .expect("memory takes any text");
        }
        writer.write_record(fields.map(|(_, value)| shown(value))).expect("memory takes any text");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes any text")).into_owned()
}

pub(super) fn standings(report: &TournamentReport) -> String {
    let rated = |elo: f64| or_empty(report.has_ratings().then_some(elo));
    let row = |standing: &Standing| {
        [
            ("name", inert(&standing.name)),
            ("games", standing.games.to_string()),
            ("wins", standing.wins.to_string()),
            ("elo", rated(standing.elo)),
            ("elo_ci95_low", rated(standing.elo_ci95[0])),
            ("elo_ci95_high", rated(standing.elo_ci95[1])),
            ("mean_shots", or_empty(standing.mean_shots)),
            ("mean_shots_against", or_empty(standing.mean_shots_against)),
            ("failures", standing.failures.total().to_string()),
            ("complete", report.complete.to_string()),
        ]
    };
    table(report.standings.iter().map(row))
}

pub(super) fn pairs(report: &TournamentReport) -> String {
    let row = |pair: &PairResult| {
        [
            ("a", inert(&pair.a)),
            ("b", inert(&pair.b)),
            ("games", pair.games.to_string()),
            ("a_wins", pair.a_wins.to_string()),
            ("b_wins", pair.b_wins.to_string()),
            ("a_win_rate", or_empty(pair.a_win_rate)),
            ("ci95_low", or_empty(pair.ci95.map(|ends| ends[0]))),
            ("ci95_high", or_empty(pair.ci95.map(|ends| ends[1]))),
            ("a_mean_shots", or_empty(pair.a_mean_shots)),
            ("b_mean_shots", or_empty(pair.b_mean_shots)),
            ("complete", report.complete.to_string()),
        ]
    };
    table(report.pairs.iter().map(row))
}

/// A terminal would obey a label's control characters, while a file must keep them.
fn shown(field: &str) -> String {
    if io::stdout().is_terminal() { printable(field) } else { field.into() }
}

fn figures(result: &StrategyResult, report: &Report) -> [(&'static str, String); 23] {
    [
        ("name", inert(result.name())),
        ("strategy", inert(&result.identity.strategy)),
        ("revision", result.identity.revision.to_string()),
        ("games", result.games.to_string()),
        ("total_shots", result.total_shots.to_string()),
        ("mean", or_empty(result.mean)),
        ("stddev", or_empty(result.stddev)),
        ("stderr", or_empty(result.stderr)),
        ("ci95_low", or_empty(result.ci95.map(|ends| ends[0]))),
        ("ci95_high", or_empty(result.ci95.map(|ends| ends[1]))),
        ("min", or_empty(result.min)),
        ("p5", or_empty(result.percentiles.p5)),
        ("p25", or_empty(result.percentiles.p25)),
        ("median", or_empty(result.median)),
        ("p75", or_empty(result.percentiles.p75)),
        ("p95", or_empty(result.percentiles.p95)),
        ("p99", or_empty(result.percentiles.p99)),
        ("max", or_empty(result.max)),
        ("best_game", or_empty(result.best_game)),
        ("worst_game", or_empty(result.worst_game)),
        ("failures", result.failures.total().to_string()),
        ("exact", result.exact.to_string()),
        ("complete", report.complete.to_string()),
    ]
}

fn or_empty(value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}
