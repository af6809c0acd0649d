//! The tables of `simulate` and `compare`: the strategies, and the pairs of strategies.

use crate::cli::render::figures::{digits_for, interval, or_dash, percent};
use crate::cli::render::table::Align::{Left, Right};
use crate::cli::render::table::Table;
use crate::report::{Comparison, Report, StrategyResult, Verdict};
use crate::stats::pairs;
use crate::text::{counted, grouped, printable};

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

pub(super) fn ranking(report: &Report) -> Table {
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

pub(super) struct Pair<'a> {
    comparison: &'a Comparison,
    is_exact: bool,
    margin: Option<f64>,
}

/// The pairs in the order of the ranking.
pub(super) fn by_rank(report: &Report) -> Vec<Pair<'_>> {
    let order = order(report);
    let rank = |index| order.iter().position(|&each| each == index);
    let mut ranked = Vec::new();
    for (comparison, (a, b)) in report.comparisons.iter().zip(pairs(order.len())) {
        let is_exact = report.results[a].exact && report.results[b].exact;
        let pair = Pair { comparison, is_exact, margin: report.run.decide };
        ranked.push((rank(a).min(rank(b)), rank(a).max(rank(b)), pair));
    }
    ranked.sort_by_key(|&(better, worse, _)| (better, worse));
    ranked.into_iter().map(|(_, _, pair)| pair).collect()
}

pub(super) fn pairs_table(report: &Report) -> Table {
    let mut table = Table::new(&[
        ("A", Left),
        ("B", Left),
        ("A - B", Right),
        ("95% interval", Right),
        ("Verdict", Left),
        ("A wins moving first", Right),
        ("B wins moving first", Right),
    ]);
    for pair in by_rank(report) {
        table.push(pair.cells());
    }
    table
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

    fn cells(&self) -> [String; 7] {
        let pair = self.comparison;
        let (difference, ci95) = pair.best_estimate();
        let digits = digits_for(ci95);
        let chance = |chance: Option<f64>| or_dash(chance.map(|chance| percent(chance, 1) + "%"));
        [
            pair.a.clone(),
            pair.b.clone(),
            or_dash(difference.map(|mean| format!("{mean:+.digits$}"))),
            if self.is_exact { "exact".into() } else { or_dash(ci95.map(interval)) },
            self.verdict(),
            chance(pair.a_wins_moving_first),
            chance(pair.b_wins_moving_first),
        ]
    }

    pub fn text(&self) -> String {
        let [a, b, difference, interval, verdict, a_wins, b_wins] =
            self.cells().map(|cell| printable(&cell));
        let pair = self.comparison;
        let [a_fewer, ties, b_fewer] = [pair.a_fewer, pair.ties, pair.b_fewer].map(grouped);
        let label = if self.is_exact { "" } else { "95% interval " };
        format!(
            "{a} vs {b}: {verdict}\n  \
             Difference in shots: {difference} ({label}{interval})\n  \
             Games with fewer shots: {a_fewer} vs {b_fewer}, and {ties} tied\n  \
             Chance of each to win a two-player game if it moves first: {a_wins} vs {b_wins}\n"
        )
    }
}
