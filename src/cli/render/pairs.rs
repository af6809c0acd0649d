//! The pairs of a result, in words and as a table.

use super::figures::{digits_for, interval, or_dash, percent};
use super::ranking;
use super::table::Align::{Left, Right};
use super::table::Table;
use crate::report::{Comparison, Report, Verdict};
use crate::stats::pairs;
use crate::text::{counted, grouped, printable};

pub(super) struct Pair<'a> {
    comparison: &'a Comparison,
    is_exact: bool,
    margin: Option<f64>,
}

/// The pairs in the order of the ranking.
pub(super) fn by_rank(report: &Report) -> Vec<Pair<'_>> {
    let order = ranking::order(report);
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

pub(super) fn table(report: &Report) -> Table {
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
