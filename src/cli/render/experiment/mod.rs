//! The result of `simulate` or `compare` in each format: its tables and the words around them.

mod tables;

use self::tables::{FEW_STRATEGIES, Pair};
use super::table::escape_markdown;
use super::value::{or_dash, percent};
use super::{Printable, print_plain};
use crate::board::{Rules, picture};
use crate::cli::args::{Printing, ReportFormat};
use crate::cli::exit::{Outcome, warn};
use crate::game::TRIAL_GAMES;
use crate::report::{Report, Stop, StrategyResult, Verdict};
use crate::stats::luck;
use crate::text::{counted, joined, printable};

/// The most bars in a histogram.
const MAX_BARS: usize = 24;
/// The characters in the longest bar.
const BAR_WIDTH: f64 = 56.0;
const STOPPED_TOO_SOON: &str =
    "An earlier version stopped this run too soon to be trusted. Run it anew.";

impl Printable for Report {
    fn print(&self, printing: Printing) -> Outcome {
        let has_notes = matches!(printing.format, ReportFormat::Text | ReportFormat::Markdown);
        if !has_notes && self.stopped_too_soon() {
            warn(STOPPED_TOO_SOON);
        }
        print_plain(&match printing.format {
            ReportFormat::Json => self.to_json(),
            ReportFormat::Text => text(self, printing),
            ReportFormat::Markdown => markdown(self),
            ReportFormat::Csv => tables::strategies(self, 0..self.results.len()).csv(),
        })
    }

    fn warn_of_failures(&self) {
        for result in self.results.iter().filter(|result| result.failures.total() > 0) {
            warn(format!(
                "{} failed {} ({}); each counts as {} shots",
                printable(result.name()),
                counted(result.failures.total(), "game"),
                result.failures.describe(),
                result.histogram.len() - 1
            ));
            if result.given_up > 0 {
                warn(given_up(result));
            }
        }
    }
}

fn text(report: &Report, printing: Printing) -> String {
    let mut parts = vec![caption(report).join("\n") + "\n", tables::ranking(report).text()];
    if let [only] = &report.results[..]
        && only.games > 0
    {
        parts.extend([spread(only), histogram(&only.histogram)]);
    }
    let has_pairs = printing.pairs || report.results.len() <= FEW_STRATEGIES;
    if has_pairs {
        parts.extend(tables::ranked_pairs(report).iter().map(Pair::paragraph));
    }
    parts.extend(footnote(report, has_pairs));
    if let Ok(rules) = report.rules.rules() {
        let rules = rules.with_notation(printing.notation);
        parts.extend(report.results.iter().filter_map(|result| details(result, &rules)));
    }
    parts.join("\n")
}

fn markdown(report: &Report) -> String {
    let caption = escape_markdown(&caption(report).join("\n")) + "\n";
    let mut parts = vec![caption, tables::ranking(report).markdown()];
    if !report.comparisons.is_empty() {
        parts.push(tables::pairs(report).markdown());
    }
    parts.extend(footnote(report, true).as_deref().map(escape_markdown));
    parts.join("\n")
}

/// The lines above the tables: what was played, and why the run stopped.
fn caption(report: &Report) -> Vec<String> {
    let run = &report.run;
    let fleets = match report.placer.as_str() {
        "boards" if run.shuffled => "fleets from a file, in random order".into(),
        "boards" => "fleets from a file".into(),
        "exhaustive" => "every layout in order".into(),
        placer => format!("{} fleets", printable(placer)),
    };
    let shard = run.shard.map_or(String::new(), |[part, parts]| format!(", shard {part}/{parts}"));
    let mut lines = vec![
        format!("Rules: {}.", report.rules.describe()),
        format!(
            "{} on {fleets}, seed {}{shard}.",
            counted(run.units_played(), "game"),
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
    let is_in_order = !run.is_random_sample() || report.placer == "exhaustive";
    if is_in_order && run.games != Some(run.units_played()) {
        lines.push("These are only part of an ordered list, so they may not be typical.".into());
    }
    match (run.stopped, run.decide) {
        (Stop::Decided, Some(margin)) => lines.push(format!(
            "Stopped once every pair had a winner or was within {}.",
            counted(margin, "shot")
        )),
        (Stop::Games, Some(_)) => {
            lines.push("Stopped at the last game, before every pair was decided.".into())
        }
        _ => {}
    }
    lines
}

/// How much the shots of one strategy vary from game to game.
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

/// The notes below the tables. `has_pairs` is true if every pair is shown.
fn footnote(report: &Report, has_pairs: bool) -> Option<String> {
    let pairs = report.comparisons.len();
    let mut lines = Vec::new();
    if report.results.len() > FEW_STRATEGIES {
        lines.push("Strategies that share a letter cannot be told apart.".into());
    }
    if !has_pairs {
        lines.push("Add --pairs to see every pair.".into());
    } else if pairs > 0 {
        lines.push(
            "A difference is the first strategy's shots minus the second's, fleet by fleet.".into(),
        );
    }
    if report.is_adjusted() {
        lines.push("Intervals, differences and verdicts have the luck taken out.".into());
    } else if luck::PLACERS.iter().any(|placer| placer.name() == report.placer)
        && report
            .comparisons
            .iter()
            .any(|pair| pair.best_verdict(report.run.decide.is_some()) == Verdict::Unclear)
    {
        lines.push("Add --luck to tell close strategies apart with far fewer games.".into());
    }
    if report.stopped_too_soon() {
        lines.push(STOPPED_TOO_SOON.into());
    } else if report.run.decide.is_some() {
        lines.push("Verdicts hold at 95% for all pairs and all checks together.".into());
        lines.push("The intervals do not allow for stopping early, so quote the verdicts.".into());
    } else if pairs > 1 {
        lines.push(format!("Verdicts hold at 95% for all {pairs} pairs together (Bonferroni)."));
    }
    if let Some(result) = report.results.iter().find(|result| result.failures.total() > 0) {
        lines.push(format!("A failed game counts as {} shots.", result.histogram.len() - 1));
    }
    lines.extend(report.results.iter().filter(|result| result.given_up > 0).map(given_up));
    (!lines.is_empty()).then(|| lines.join("\n") + "\n")
}

fn given_up(result: &StrategyResult) -> String {
    format!(
        "{} failed all {TRIAL_GAMES} trial games, so {} scored as failed and not played.",
        printable(result.name()),
        if result.given_up == 1 {
            "1 game was".into()
        } else {
            counted(result.given_up, "game") + " were"
        },
    )
}

/// Draws a histogram of the shots to win. It must have at least one game.
fn histogram(histogram: &[u64]) -> String {
    let least = histogram.iter().position(|&games| games > 0).unwrap_or(0);
    let most = histogram.iter().rposition(|&games| games > 0).unwrap_or(0);
    let step = (most - least + 1).div_ceil(MAX_BARS);
    // Bars are cut from the high end, so that only the first can cover fewer values than the rest.
    let mut bars: Vec<(String, u64)> = Vec::new();
    for (index, games) in histogram[least..=most].rchunks(step).enumerate().rev() {
        let high = most - index * step;
        let label = if games.len() == 1 {
            high.to_string()
        } else {
            format!("{}-{high}", high + 1 - games.len())
        };
        bars.push((label, games.iter().sum()));
    }
    let total = histogram.iter().sum::<u64>() as f64;
    let tallest = bars.iter().map(|bar| bar.1).max().unwrap_or(1) as f64;
    let mut text = format!("{:>7}  {:>6}\n", "Shots", "Games");
    for (label, games) in bars {
        let bar = "#".repeat((games as f64 / tallest * BAR_WIDTH).round() as usize);
        text += format!("{label:>7}  {:>5}%  {bar}", percent(games as f64 / total, 1)).trim_end();
        text.push('\n');
    }
    text
}

/// The figures of `--details`, by cell and by shot number.
fn details(result: &StrategyResult, rules: &Rules) -> Option<String> {
    let details = result.details.as_ref()?;
    let name = printable(result.name());
    let grid = |rows: &[Vec<Option<f64>>], write: fn(f64) -> String| {
        let draw = |cell: crate::Cell| {
            format!("{:>4}", or_dash(rows[cell.row()][cell.column()].map(write)))
        };
        picture::lines(rules, 4, draw).join("\n")
    };
    let rates: Vec<_> =
        details.hit_rate.iter().map_while(|&rate| Some(percent(rate?, 0))).collect();
    let tens = rates.chunks(10).enumerate().map(|(ten, rates)| {
        format!("{:>4}:{}", 10 * ten + 1, joined(rates.iter().map(|rate| format!("{rate:>4}")), ""))
    });
    Some(format!(
        "{name}: percent of games in which each cell is shot\n{}\n\n\
         {name}: mean shot number at each cell\n{}\n\n\
         {name}: percent of shots that hit, by shot number\n{}\n",
        grid(&details.shot_rate, |rate| percent(rate, 0)),
        grid(&details.mean_shot_number, |number| format!("{number:.0}")),
        joined(tens, "\n"),
    ))
}
