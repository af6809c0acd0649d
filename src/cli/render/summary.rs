//! A result in words and tables, for a terminal or for Markdown.

use std::fmt::Display;

use super::histogram;
use super::table::Align::{Left, Right};
use super::table::{Table, escape_markdown};
use crate::board::{Rules, picture};
use crate::experiment::TRIAL_GAMES;
use crate::report::{Comparison, Report, Stop, StrategyResult};
use crate::text::{counted, grouped, joined, printable};

pub(super) fn text(report: &Report) -> String {
    let mut parts = vec![caption(report).join("\n") + "\n", ranking(report).text()];
    if let [only] = &report.results[..]
        && only.games > 0
    {
        parts.extend([spread(only), histogram::draw(&only.histogram)]);
    }
    parts.extend(by_rank(report).iter().map(Pair::text));
    parts.extend(footnote(report));
    if let Ok(rules) = report.rules.rules() {
        parts.extend(report.results.iter().filter_map(|result| details(result, &rules)));
    }
    parts.join("\n")
}

pub(super) fn markdown(report: &Report) -> String {
    let mut parts =
        vec![escape_markdown(&caption(report).join("\n")) + "\n", ranking(report).markdown()];
    if !report.comparisons.is_empty() {
        let mut table = Table::new(&[
            ("A", Left),
            ("B", Left),
            ("A - B", Right),
            ("95% interval", Right),
            ("Verdict", Left),
            ("A wins moving first", Right),
            ("B wins moving first", Right),
        ]);
        for pair in by_rank(report).iter() {
            table.push(pair.cells());
        }
        parts.push(table.markdown());
    }
    parts.extend(footnote(report).as_deref().map(escape_markdown));
    parts.join("\n")
}

fn caption(report: &Report) -> Vec<String> {
    let run = &report.run;
    let fleets = match report.placer.as_str() {
        "boards" => "fleets from a file".into(),
        "exhaustive" => "every layout in order".into(),
        placer => format!("{} fleets", printable(placer)),
    };
    let shard = run.shard.map_or(String::new(), |[part, parts]| format!(", shard {part}/{parts}"));
    let mut lines = vec![
        format!("Rules: {}.", report.rules.describe()),
        format!(
            "{} on {fleets}, seed {}{shard}.",
            counted(run.games_played(), "game"),
            report.seed
        ),
    ];
    lines.extend(match (run.stopped, run.precision) {
        (Stop::Unfinished, _) => {
            Some("INCOMPLETE: some of the games asked for are missing.".into())
        }
        (Stop::Precision, Some(margin)) => {
            Some(format!("Stopped once every 95% interval was within ±{margin}."))
        }
        (Stop::Games, Some(margin)) => {
            Some(format!("Stopped at the last game, before a check found ±{margin}."))
        }
        _ => None,
    });
    lines
}

fn ranked(report: &Report) -> Vec<&StrategyResult> {
    let mut results: Vec<_> = report.results.iter().collect();
    results.sort_by_key(|result| result.total_shots);
    results
}

fn ranking(report: &Report) -> Table {
    let any_failed = report.results.iter().any(|result| result.failures.total() > 0);
    let columns = [
        ("Rank", Right),
        ("Strategy", Left),
        ("Mean shots", Right),
        ("95% interval", Right),
        ("Min", Right),
        ("Median", Right),
        ("Max", Right),
        ("Failed", Right),
    ];
    let alone = usize::from(report.results.len() == 1);
    let mut table = Table::new(&columns[alone..columns.len() - usize::from(!any_failed)]);
    let results = ranked(report);
    for result in &results {
        let rank = 1 + results.partition_point(|other| other.total_shots < result.total_shots);
        let digits = digits_for(result.ci95);
        let cells = [
            rank.to_string(),
            result.name().into(),
            or_dash(result.mean.map(|mean| format!("{mean:.digits$}"))),
            if result.exact { "exact".into() } else { or_dash(result.ci95.map(interval)) },
            or_dash(result.min),
            or_dash(result.median),
            or_dash(result.max),
            grouped(result.failures.total()),
        ];
        table.push(cells.into_iter().skip(alone));
    }
    table
}

fn spread(result: &StrategyResult) -> String {
    let p = &result.percentiles;
    let stddev = or_dash(result.stddev.map(|stddev| format!("{stddev:.2}")));
    format!(
        "Standard deviation {stddev}. Percentiles 5, 25, 75, 95, 99: {}.\n\
         {} in all. The best game is number {}, and the worst number {}.\n",
        joined([p.p5, p.p25, p.p75, p.p95, p.p99].map(or_dash), ", "),
        counted(result.total_shots, "shot"),
        or_dash(result.best_game),
        or_dash(result.worst_game),
    )
}

struct Pair<'a> {
    comparison: &'a Comparison,
    is_exact: bool,
}

/// The pairs in the order of the ranking.
fn by_rank<'a>(report: &'a Report) -> Vec<Pair<'a>> {
    let results = ranked(report);
    let place = |name: &str| results.iter().position(|result| result.name() == name);
    let mut pairs: Vec<_> = report.comparisons.iter().collect();
    pairs.sort_by_cached_key(|pair| {
        (place(&pair.a).min(place(&pair.b)), place(&pair.a).max(place(&pair.b)))
    });
    let is_exact = |name| place(name).is_some_and(|place| results[place].exact);
    let pair = |comparison: &'a Comparison| Pair {
        comparison,
        is_exact: is_exact(&comparison.a) && is_exact(&comparison.b),
    };
    pairs.into_iter().map(pair).collect()
}

impl Pair<'_> {
    fn cells(&self) -> [String; 7] {
        let pair = self.comparison;
        let digits = digits_for(self.comparison.ci95);
        let percent =
            |chance: Option<f64>| or_dash(chance.map(|chance| format!("{:.1}%", 100.0 * chance)));
        [
            pair.a.clone(),
            pair.b.clone(),
            or_dash(pair.mean_difference.map(|mean| format!("{mean:+.digits$}"))),
            if self.is_exact { "exact".into() } else { or_dash(pair.ci95.map(interval)) },
            pair.verdict_in_words(),
            percent(pair.a_wins_moving_first),
            percent(pair.b_wins_moving_first),
        ]
    }

    fn text(&self) -> String {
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

fn footnote(report: &Report) -> Option<String> {
    let pairs = report.comparisons.len();
    let mut lines = Vec::new();
    if pairs > 0 {
        lines.push(
            "A difference is the first strategy's shots minus the second's, fleet by fleet.".into(),
        );
    }
    if pairs > 1 {
        lines.push(format!("Verdicts hold at 95% for all {pairs} pairs together (Bonferroni)."));
    }
    if let Some(result) = report.results.iter().find(|result| result.failures.total() > 0) {
        lines.push(format!("A failed game counts as {} shots.", result.histogram.len() - 1));
    }
    lines.extend(report.results.iter().filter(|result| result.given_up > 0).map(given_up));
    (!lines.is_empty()).then(|| lines.join("\n") + "\n")
}

pub fn given_up(result: &StrategyResult) -> String {
    format!(
        "{} failed each of the first {TRIAL_GAMES} games, so {} scored as failed and not played.",
        printable(result.name()),
        if result.given_up == 1 {
            "1 game was".into()
        } else {
            counted(result.given_up, "game") + " were"
        },
    )
}

fn details(result: &StrategyResult, rules: &Rules) -> Option<String> {
    let details = result.details.as_ref()?;
    let name = printable(result.name());
    let whole = |value: Option<f64>, scale: f64| {
        or_dash(value.map(|value| format!("{:.0}", scale * value)))
    };
    let grid = |rows: &[Vec<Option<f64>>], scale| {
        let draw =
            |cell: crate::Cell| format!("{:>4}", whole(rows[cell.row()][cell.column()], scale));
        picture::lines(rules, 4, draw).join("\n")
    };
    let rates: Vec<_> =
        details.hit_rate.iter().map_while(|&rate| rate.map(|_| whole(rate, 100.0))).collect();
    let tens = rates.chunks(10).enumerate().map(|(ten, rates)| {
        format!("{:>4}:{}", 10 * ten + 1, joined(rates.iter().map(|rate| format!("{rate:>4}")), ""))
    });
    Some(format!(
        "{name}: percent of games in which each cell is shot\n{}\n\n\
         {name}: mean shot number at each cell\n{}\n\n\
         {name}: percent of shots that hit, by shot number\n{}\n",
        grid(&details.shot_rate, 100.0),
        grid(&details.mean_shot_number, 1.0),
        joined(tens, "\n"),
    ))
}

fn interval([low, high]: [f64; 2]) -> String {
    let digits = digits_for(Some([low, high]));
    format!("{low:.digits$} to {high:.digits$}")
}

/// Enough decimals to show how wide the interval is.
fn digits_for(interval: Option<[f64; 2]>) -> usize {
    let width = interval.map_or(1.0, |[low, high]| high - low);
    2 + [0.05, 0.005].iter().filter(|&&wide| 0.0 < width && width < wide).count()
}

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}
