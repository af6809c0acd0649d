//! A result in words and tables, for a terminal or for Markdown.

use super::details::details;
use super::figures::or_dash;
use super::ranking::FEW_STRATEGIES;
use super::table::escape_markdown;
use super::{histogram, pairs, ranking};
use crate::cli::exit::warn;
use crate::game::TRIAL_GAMES;
use crate::report::{Report, Stop, StrategyResult, Verdict};
use crate::text::{counted, joined, printable};

pub(super) const UNPROVEN: &str =
    "An earlier version stopped this run too soon to be trusted. Run it anew.";

pub(super) fn text(report: &Report, every_pair: bool) -> String {
    let mut parts = vec![caption(report).join("\n") + "\n", ranking::table(report).text()];
    if let [only] = &report.results[..]
        && only.games > 0
    {
        parts.extend([spread(only), histogram::draw(&only.histogram)]);
    }
    let has_pairs = every_pair || report.results.len() <= FEW_STRATEGIES;
    if has_pairs {
        parts.extend(pairs::by_rank(report).iter().map(|pair| pair.text()));
    }
    parts.extend(footnote(report, has_pairs));
    if let Ok(rules) = report.rules.rules() {
        parts.extend(report.results.iter().filter_map(|result| details(result, &rules)));
    }
    parts.join("\n")
}

pub(super) fn markdown(report: &Report) -> String {
    let caption = escape_markdown(&caption(report).join("\n")) + "\n";
    let mut parts = vec![caption, ranking::table(report).markdown()];
    if !report.comparisons.is_empty() {
        parts.push(pairs::table(report).markdown());
    }
    parts.extend(footnote(report, true).as_deref().map(escape_markdown));
    parts.join("\n")
}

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
    } else if ["uniform", "edges", "spread"].contains(&report.placer.as_str())
        && report
            .comparisons
            .iter()
            .any(|pair| pair.best_verdict(report.run.decide.is_some()) == Verdict::Unclear)
    {
        lines.push("Add --luck to tell close strategies apart with far fewer games.".into());
    }
    if report.stopped_too_soon() {
        lines.push(UNPROVEN.into());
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

pub(super) fn warn_of_failures(report: &Report) {
    for result in report.results.iter().filter(|result| result.failures.total() > 0) {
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
