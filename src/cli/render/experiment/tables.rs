//! The tables of `simulate` and `compare`: the strategies, and the pairs of strategies.

use std::collections::BTreeSet;

use crate::cli::render::table::Table;
use crate::cli::render::value::{Value, decimals_for, interval};
use crate::report::{Comparison, Report, StrategyResult, Verdict};
use crate::stats;
use crate::text::{counted, grouped, printable};

/// With more strategies than this, text shows a letter for each group instead of every pair.
pub(super) const FEW_STRATEGIES: usize = 4;

/// A strategy's index among the results, and its figures.
type Row<'a> = (usize, &'a StrategyResult);

/// The table of strategies, best first.
pub(super) fn ranking(report: &Report) -> Table<Row<'_>> {
    strategies(report, best_first(report))
}

/// The table of strategies, with a row for each of these indices of the results.
pub(super) fn strategies(
    report: &Report,
    order: impl IntoIterator<Item = usize>,
) -> Table<Row<'_>> {
    let results = &report.results;
    let is_adjusted = report.is_adjusted();
    let has_failures = results.iter().any(|result| result.failures.total() > 0);
    let has_groups = results.len() > FEW_STRATEGIES;
    let groups = group_letters(report);

    let mut table = Table::new(order.into_iter().map(|index| (index, &results[index])));
    table
        .text_column("Rank", |(_, row)| Value::plain(rank(report, row)))
        .show_if(results.len() > 1);
    table.column("Strategy", "name", |(_, row)| Value::words(row.name()));
    table.csv_column("strategy", |(_, row)| Value::words(&row.identity.strategy));
    table.csv_column("revision", |(_, row)| Value::plain(row.identity.revision));
    table.csv_column("games", |(_, row)| Value::count(row.games));
    table.csv_column("total_shots", |(_, row)| Value::count(row.total_shots));
    table.column("Plain mean", "mean", |(_, row)| Value::rounded(row.mean, 2)).show_if(is_adjusted);
    table.text_column(if is_adjusted { "Without luck" } else { "Mean shots" }, |(_, row)| {
        let (mean, ci95) = row.best_estimate();
        Value::rounded(mean, decimals_for(ci95))
    });
    table.csv_column("stddev", |(_, row)| Value::optional(row.stddev));
    table.csv_column("stderr", |(_, row)| Value::optional(row.stderr));
    table.text_column("95% interval", |(_, row)| interval(row.best_estimate().1, row.exact));
    table.csv_interval("ci95", |(_, row)| row.ci95);
    table.column("Min", "min", |(_, row)| Value::optional(row.min));
    table.csv_column("p5", |(_, row)| Value::optional(row.percentiles.p5));
    table.csv_column("p25", |(_, row)| Value::optional(row.percentiles.p25));
    table.column("Median", "median", |(_, row)| Value::optional(row.median));
    table.csv_column("p75", |(_, row)| Value::optional(row.percentiles.p75));
    table.csv_column("p95", |(_, row)| Value::optional(row.percentiles.p95));
    table.csv_column("p99", |(_, row)| Value::optional(row.percentiles.p99));
    table.column("Max", "max", |(_, row)| Value::optional(row.max));
    table.csv_column("best_game", |(_, row)| Value::optional(row.best_game));
    table.csv_column("worst_game", |(_, row)| Value::optional(row.worst_game));
    table
        .column("Failed", "failures", |(_, row)| Value::count(row.failures.total()))
        .show_if(has_failures);
    table.text_column("Group", |&(index, _)| Value::words(&groups[index])).show_if(has_groups);
    table.csv_column("exact", |(_, row)| Value::plain(row.exact));
    table.csv_column("complete", |_| Value::plain(report.complete));
    let parameters: BTreeSet<_> =
        results.iter().flat_map(|result| result.identity.parameters.keys()).collect();
    for name in parameters {
        table.csv_column(&format!("parameter_{name}"), |(_, row)| parameter(row, name));
    }
    if is_adjusted {
        table.csv_column("adjusted_mean", |(_, row)| {
            Value::optional(row.adjusted.as_ref().and_then(|it| it.mean))
        });
        table.csv_column("adjusted_stddev", |(_, row)| {
            Value::optional(row.adjusted.as_ref().and_then(|it| it.stddev))
        });
        table.csv_column("adjusted_stderr", |(_, row)| {
            Value::optional(row.adjusted.as_ref().and_then(|it| it.stderr))
        });
        table.csv_interval("adjusted_ci95", |(_, row)| row.adjusted.as_ref()?.ci95);
    }
    table
}

/// The table of pairs, in the order of the ranking.
pub(super) fn pairs(report: &Report) -> Table<Pair<'_>> {
    let mut table = Table::new(ranked_pairs(report));
    table.text_column("A", |pair| Value::words(&pair.comparison.a));
    table.text_column("B", |pair| Value::words(&pair.comparison.b));
    table.text_column("A - B", Pair::difference);
    table.text_column("95% interval", Pair::interval);
    table.text_column("Verdict", |pair| Value::words(&pair.verdict()));
    table.text_column("A wins moving first", |pair| {
        Value::share(pair.comparison.a_wins_moving_first)
    });
    table.text_column("B wins moving first", |pair| {
        Value::share(pair.comparison.b_wins_moving_first)
    });
    table
}

/// A parameter's value. A number such as `-2` is not a formula, so CSV leaves it as it is.
fn parameter(result: &StrategyResult, name: &str) -> Value {
    let value = result.identity.parameters.get(name).map_or("", String::as_str);
    if value.parse().is_ok_and(f64::is_finite) { Value::plain(value) } else { Value::words(value) }
}

/// The mean by which strategies are ranked.
fn mean(result: &StrategyResult) -> f64 {
    result.best_estimate().0.unwrap_or(0.0)
}

/// A strategy's rank, from 1. Equal means share a rank.
fn rank(report: &Report, result: &StrategyResult) -> usize {
    1 + report.results.iter().filter(|other| mean(other) < mean(result)).count()
}

/// The index of each result, best first.
fn best_first(report: &Report) -> Vec<usize> {
    let mut order: Vec<usize> = (0..report.results.len()).collect();
    order.sort_by(|&a, &b| mean(&report.results[a]).total_cmp(&mean(&report.results[b])));
    order
}

/// The letters of each result's groups, in the order of the results. A group is a run of
/// neighbours in the ranking, as long as possible, in which no pair has a winner.
fn group_letters(report: &Report) -> Vec<String> {
    let order = best_first(report);
    let count = order.len();
    let mut has_winner = vec![vec![false; count]; count];
    for (pair, (a, b)) in report.comparisons.iter().zip(stats::pairs(count)) {
        let verdict = pair.best_verdict(report.run.decide.is_some());
        has_winner[a][b] = matches!(verdict, Verdict::ABetter | Verdict::BBetter);
        has_winner[b][a] = has_winner[a][b];
    }
    let mut letters = vec![String::new(); count];
    let mut groups = 0;
    let mut end = 0;
    for first in 0..count {
        let earlier_end = end;
        while end < count && order[first..end].iter().all(|&a| !has_winner[a][order[end]]) {
            end += 1;
        }
        // A run that ends where the last one did lies inside it, and gets no letter.
        if end > earlier_end {
            for &member in &order[first..end] {
                letters[member].push(char::from(b'a' + groups % 26));
                if groups >= 26 {
                    letters[member].push(char::from(b'1' + groups / 26));
                }
            }
            groups += 1;
        }
    }
    letters
}

/// A comparison, with what its row needs from the rest of the report.
pub(super) struct Pair<'a> {
    comparison: &'a Comparison,
    /// True if neither mean has any error.
    is_exact: bool,
    /// The margin of `--decide`, if the run had one.
    margin: Option<f64>,
}

/// The pairs in the order of the ranking.
pub(super) fn ranked_pairs(report: &Report) -> Vec<Pair<'_>> {
    let order = best_first(report);
    let rank = |index| order.iter().position(|&each| each == index);
    let mut ranked = Vec::new();
    for (comparison, (a, b)) in report.comparisons.iter().zip(stats::pairs(order.len())) {
        let is_exact = report.results[a].exact && report.results[b].exact;
        let pair = Pair { comparison, is_exact, margin: report.run.decide };
        ranked.push((rank(a).min(rank(b)), rank(a).max(rank(b)), pair));
    }
    ranked.sort_by_key(|&(better, worse, _)| (better, worse));
    ranked.into_iter().map(|(_, _, pair)| pair).collect()
}

impl Pair<'_> {
    fn verdict(&self) -> String {
        let pair = self.comparison;
        match (pair.best_verdict(self.margin.is_some()), self.margin) {
            (Verdict::ABetter, _) => format!("{} is better", pair.a),
            (Verdict::BBetter, _) => format!("{} is better", pair.b),
            (Verdict::Equal, Some(margin)) => {
                format!("within {} of each other", counted(margin, "shot"))
            }
            (Verdict::Equal, None) if pair.a_fewer + pair.b_fewer == 0 => {
                "they tie every game".into()
            }
            (Verdict::Equal, None) => "their exact means are equal".into(),
            (Verdict::Unclear, Some(_)) => "not decided yet".into(),
            (Verdict::Unclear, None) => "no clear difference".into(),
        }
    }

    fn difference(&self) -> Value {
        let (difference, ci95) = self.comparison.best_estimate();
        let decimals = decimals_for(ci95);
        Value::formatted(difference, |difference| format!("{difference:+.decimals$}"))
    }

    fn interval(&self) -> Value {
        interval(self.comparison.best_estimate().1, self.is_exact)
    }

    /// The pair as a paragraph, since its row is too wide for a terminal.
    pub fn paragraph(&self) -> String {
        let pair = self.comparison;
        format!(
            "{} vs {}: {}\n  \
             Difference in shots: {} ({}{})\n  \
             Games with fewer shots: {} vs {}, and {} tied\n  \
             Chance of each to win a two-player game if it moves first: {} vs {}\n",
            printable(&pair.a),
            printable(&pair.b),
            printable(&self.verdict()),
            self.difference().text,
            if self.is_exact { "" } else { "95% interval " },
            self.interval().text,
            grouped(pair.a_fewer),
            grouped(pair.b_fewer),
            grouped(pair.ties),
            Value::share(pair.a_wins_moving_first).text,
            Value::share(pair.b_wins_moving_first).text,
        )
    }
}
