//! The result of `review` as text.

use super::table::Table;
use super::value::{Value, percent};
use crate::board::Notation;
use crate::game::WeakMove;
use crate::report::ReviewReport;
use crate::run::DEFAULT_ADVISER;
use crate::text::{counted, printable};

/// The most players that the text lists.
const MAX_PLAYERS: usize = 20;

/// `replay` gives the command that shows a move's game.
pub fn text(
    report: &ReviewReport,
    notation: Notation,
    replay: impl Fn(&WeakMove) -> String,
) -> String {
    let own = &report.means;
    let reference = &report.reference;
    let name = printable(&report.strategy);
    let mut rows = vec![
        ("Shots", own.shots, reference.shots),
        ("Misses while hunting", own.hunting_misses, reference.hunting_misses),
        ("Misses while a ship is wounded", own.targeting_misses, reference.targeting_misses),
        ("Misses where no ship could be", own.wasted_shots, reference.wasted_shots),
    ];
    let inexact = [
        ("Shots judged by estimated odds", own.estimated_shots, reference.estimated_shots),
        ("Shots too hard to judge", own.unjudged_shots, reference.unjudged_shots),
    ];
    rows.extend(inexact.into_iter().filter(|&(_, own, reference)| own + reference > 0.0));
    let mut table = Table::new(rows);
    table.text_column("Mean a game", |&(label, _, _)| Value::words(label));
    table.text_column(&name, |&(_, own, _)| Value::rounded(Some(own), 2));
    table.text_column(DEFAULT_ADVISER, |&(_, _, reference)| Value::rounded(Some(reference), 2));
    let mut text = format!("{} each, on the same fleets.", counted(report.games, "game"));
    if report.failed_games > 0 {
        text +=
            &format!(" Left out: {}.", counted(report.failed_games, "failed or unfinished game"));
    }
    text += &format!(
        "\nRules: {}.\n\n{}{}\n\n",
        report.rules.describe(),
        table.text(),
        difference(report)
    );
    text += &players(report);
    if report.worst.is_empty() {
        let is_exact = own.estimated_shots + own.unjudged_shots == 0.0;
        let verdict = if is_exact {
            "Every shot was at a likeliest cell.\n"
        } else {
            "No shot was found to be far from a likeliest cell.\n"
        };
        return text + verdict;
    }
    text += "The worst moves, by the odds:\n";
    for weak in &report.worst {
        // `--move` draws the exact odds, which may be out of reach.
        let only = if weak.estimated { String::new() } else { format!(" --move {}", weak.number) };
        let command = printable(&(replay(weak) + &only));
        let by = weak.player.as_ref().map(|name| format!(" of {}", printable(name)));
        text += &format!(
            "Game {}{}, {}\n  {command}\n",
            weak.game,
            by.unwrap_or_default(),
            in_words(weak, notation)
        );
    }
    text + "A lower chance is not always a worse shot: it may leave less to search later.\n"
}

fn difference(report: &ReviewReport) -> String {
    let interval = report
        .difference
        .ci95
        .map(|[low, high]| format!(" (95% interval {low:+.2} to {high:+.2})"));
    format!(
        "Shots more than {DEFAULT_ADVISER}: {:+.2}{}.",
        report.difference.mean,
        interval.unwrap_or_default()
    )
}

/// Each player's mean, with a blank line after it. Empty unless there are several.
fn players(report: &ReviewReport) -> String {
    if report.players.is_empty() {
        return String::new();
    }
    let mut table = Table::new(report.players.iter().take(MAX_PLAYERS));
    table.text_column("Player", |player| Value::words(&player.name));
    table.text_column("Games", |player| Value::count(player.games));
    table.text_column("Shots", |player| Value::rounded(Some(player.shots), 2));
    table.text_column(DEFAULT_ADVISER, |player| Value::rounded(Some(player.reference_shots), 2));
    let mut text = table.text();
    if report.players.len() > MAX_PLAYERS {
        let all = counted(report.players.len(), "player");
        text += &format!("These have the most games, of {all}; --format json gives them all.\n");
    }
    text + "\n"
}

pub fn in_words(weak: &WeakMove, notation: Notation) -> String {
    let about = if weak.estimated { "about " } else { "" };
    format!(
        "shot {}: {} had {about}{}% to hit, and {} had {about}{}%.",
        weak.number,
        notation.write(weak.cell),
        percent(weak.chance, 0),
        notation.write(weak.best_cell),
        percent(weak.best_chance, 0)
    )
}
