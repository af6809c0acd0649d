//! A tournament in each format: its tables and the words around them.

pub(super) mod tables;

use super::table::escape_markdown;
use super::{Printable, print_plain};
use crate::cli::args::{Printing, ReportFormat};
use crate::cli::exit::{Outcome, warn};
use crate::game::TRIAL_GAMES;
use crate::report::{Document, EntrantRecord, TournamentReport};
use crate::text::{counted, grouped, joined, printable};

/// With this many entrants, the standings and the crosstable fit a screen of 80 by 24 only if they
/// are joined into one table.
const ONE_TABLE: std::ops::RangeInclusive<usize> = 7..=12;
/// With fewer matches for each pair than this, the variance between matches is poorly known.
const ENOUGH_MATCHES: u64 = 5;

const SHOTS_NOTE: &str =
    "Shots is the mean that the entrant needed, and Against that of its opponents.";
const CROSSTABLE_NOTE: &str =
    "A numbered column has the percent of games won against that entrant.";

impl Printable for TournamentReport {
    fn print(&self, printing: Printing) -> Outcome {
        print_plain(&match printing.format {
            ReportFormat::Json => self.to_json(),
            ReportFormat::Text => text(self, printing.pairs),
            ReportFormat::Markdown => markdown(self),
            ReportFormat::Csv if printing.pairs => tables::pairs(self).csv(),
            ReportFormat::Csv => tables::standings(self).csv(),
        })
    }

    fn warn_of_failures(&self) {
        for standing in self.standings.iter().filter(|standing| standing.failures.total() > 0) {
            let mut warning = format!(
                "{} failed {} ({})",
                printable(&standing.name),
                counted(standing.failures.total(), "game"),
                standing.failures.describe(),
            );
            if standing.given_up > 0 {
                warning += &format!(
                    "; it failed all {TRIAL_GAMES} trial games, so it was not started again"
                );
            }
            warn(warning);
        }
    }
}

fn text(report: &TournamentReport, every_pair: bool) -> String {
    let entrants = report.standings.len();
    let mut parts = vec![caption(report)];
    let mut notes = Vec::new();
    if ONE_TABLE.contains(&entrants) {
        parts.push(tables::combined(report));
        notes.push(
            "Elo has its 95% margin, or ±? if unbounded. Shots is the entrant's mean.".into(),
        );
        notes.push(CROSSTABLE_NOTE.into());
        notes.extend(failures_note(report));
    } else {
        parts.push(tables::standings(report).text());
        notes.push(SHOTS_NOTE.into());
        // A contest has a page, which has room for a large crosstable.
        if entrants > 2 && !(report.is_contest() && entrants > *ONE_TABLE.end()) {
            parts.push(tables::crosstable(report).text());
            notes.push(CROSSTABLE_NOTE.into());
        }
    }
    if every_pair || entrants == 2 {
        parts.push(tables::pairs(report).text());
    }
    notes.extend(ratings_note(report));
    parts.push(notes.join("\n") + "\n");
    parts.join("\n")
}

fn markdown(report: &TournamentReport) -> String {
    let notes = [SHOTS_NOTE.into(), CROSSTABLE_NOTE.into()].into_iter().chain(ratings_note(report));
    let parts = [
        escape_markdown(&caption(report)),
        tables::standings(report).markdown(),
        tables::crosstable(report).markdown(),
        joined(notes, "\n") + "\n",
        tables::pairs(report).markdown(),
    ];
    parts.join("\n")
}

/// The lines above the tables, which say what was played.
pub(super) fn caption(report: &TournamentReport) -> String {
    // A contest may run again with new entries, so its seed stays a secret.
    let seed = if report.is_contest() { String::new() } else { format!(", seed {}", report.seed) };
    let mut caption = format!(
        "Rules: {}.\n{} for each pair, in matches of {}{seed}.\n",
        report.rules.describe(),
        counted(report.games, "game"),
        grouped(report.match_length),
    );
    let played = counted(report.games_played(), "game");
    if let Some([part, parts]) = report.run.shard {
        caption += &format!("Shard {part}/{parts}, with {played} in all.\n");
    }
    if !report.complete {
        caption += &format!("INCOMPLETE: only {played} in all.\n");
    }
    caption
}

/// Lists the failed games, for the joined table, which has no column for them.
fn failures_note(report: &TournamentReport) -> Option<String> {
    let mut failed = Vec::new();
    for (number, standing) in (1..).zip(&report.standings) {
        if standing.failures.total() > 0 {
            failed.push(format!("{} by number {number}", grouped(standing.failures.total())));
        }
    }
    (!failed.is_empty()).then(|| format!("Failed games: {}.", failed.join("; ")))
}

/// A warning about the ratings, if they need one.
pub(super) fn ratings_note(report: &TournamentReport) -> Option<String> {
    if report.complete && report.games_played() == 0 {
        return Some(
            "This shard has no match to play; use fewer shards or a lower --match.".into(),
        );
    }
    if !report.has_ratings() {
        return Some("There are no ratings until every pair has played.".into());
    }
    let finishers = report.standings.iter().filter(|each| each.failures.total() < each.games);
    if finishers.count() < 2 {
        return Some("Fewer than two entrants finished a game, so the ratings say nothing.".into());
    }
    let has_few_matches = report.pairs.iter().any(|pair| pair.counts.matches < ENOUGH_MATCHES);
    let may_learn = report.match_length > 1 && report.entrants.iter().any(EntrantRecord::may_learn);
    if has_few_matches && may_learn {
        return Some(format!(
            "With under {ENOUGH_MATCHES} matches a pair, intervals may be too narrow if entrants learn."
        ));
    }
    None
}
