//! The strategies of a result, best first.

use super::figures::{digits_for, interval, or_dash};
use super::table::Align::{Left, Right};
use super::table::Table;
use crate::report::{Report, StrategyResult, Verdict};
use crate::stats::pairs;
use crate::text::grouped;

/// With more strategies than this, groups stand in for the pairs.
pub(super) const FEW_STRATEGIES: usize = 4;

fn mean(result: &StrategyResult) -> f64 {
    result.best_estimate().0.unwrap_or(0.0)
}

/// The index of each result, best first.
pub(super) fn order(report: &Report) -> Vec<usize> {
    let mut order: Vec<usize> = (0..report.results.len()).collect();
    order.sort_by(|&a, &b| mean(&report.results[a]).total_cmp(&mean(&report.results[b])));
    order
}

pub(super) fn table(report: &Report) -> Table {
    let results = &report.results;
    let is_adjusted = report.is_adjusted();
    let columns = [
        ("Rank", Right, results.len() > 1),
        ("Strategy", Left, true),
        ("Plain mean", Right, is_adjusted),
        (if is_adjusted { "Without luck" } else { "Mean shots" }, Right, true),
        ("95% interval", Right, true),
        ("Min", Right, true),
        ("Median", Right, true),
        ("Max", Right, true),
        ("Failed", Right, results.iter().any(|result| result.failures.total() > 0)),
        ("Group", Left, results.len() > FEW_STRATEGIES),
    ];
    let shown = columns.iter().filter(|column| column.2);
    let mut table = Table::new(&shown.map(|column| (column.0, column.1)).collect::<Vec<_>>());
    let order = order(report);
    for (&index, groups) in order.iter().zip(groups(report, &order)) {
        let result = &results[index];
        let rank = 1 + results.iter().filter(|other| mean(other) < mean(result)).count();
        let (best, ci95) = result.best_estimate();
        let digits = digits_for(ci95);
        let cells = [
            rank.to_string(),
            result.name().into(),
            or_dash(result.mean.map(|mean| format!("{mean:.2}"))),
            or_dash(best.map(|mean| format!("{mean:.digits$}"))),
            if result.exact { "exact".into() } else { or_dash(ci95.map(interval)) },
            or_dash(result.min),
            or_dash(result.median),
            or_dash(result.max),
            grouped(result.failures.total()),
            groups,
        ];
        table.push(
            cells.into_iter().zip(columns).filter(|(_, column)| column.2).map(|(cell, _)| cell),
        );
    }
    table
}

/// By rank, a letter for each longest stretch of the ranking in which no pair has a winner.
fn groups(report: &Report, order: &[usize]) -> Vec<String> {
    let count = order.len();
    let mut has_winner = vec![vec![false; count]; count];
    for (pair, (a, b)) in report.comparisons.iter().zip(pairs(count)) {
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
        if end > earlier_end {
            for letters in &mut letters[first..end] {
                letters.push(char::from(b'a' + groups % 26));
                if groups >= 26 {
                    letters.push(char::from(b'1' + groups / 26));
                }
            }
            groups += 1;
        }
    }
    letters
}
