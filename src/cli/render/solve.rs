//! The result of `solve` in each format.

use super::table::{Table, escape_markdown};
use super::value::Value;
use crate::board::Notation;
use crate::inference::Endgame;
use crate::report::{HiddenFleet, Objective, SolveEnding, SolveReport};
use crate::run::MAX_STATES;
use crate::text::{counted, grouped};

/// Text lists at most this many of the hider's layouts.
const MAX_LISTED: usize = 40;

pub fn text(report: &SolveReport, notation: Notation) -> String {
    let mut parts = vec![caption(report), bounds(report).text(), notation.write(verdict(report))];
    parts.extend(hider(report, notation).map(|(words, table)| words + &table.text()));
    parts.join("\n")
}

pub fn markdown(report: &SolveReport, notation: Notation) -> String {
    let mut parts = vec![escape_markdown(&caption(report)), bounds(report).markdown()];
    parts.push(escape_markdown(&notation.write(verdict(report))));
    parts.extend(
        hider(report, notation).map(|(words, table)| format!("{words}\n{}", table.markdown())),
    );
    parts.join("\n")
}

pub fn csv(report: &SolveReport) -> String {
    bounds(report).csv()
}

fn caption(report: &SolveReport) -> String {
    let objective = match report.objective {
        Objective::Mean => "the least mean shots, with every layout equally likely",
        Objective::Worst => "the fewest shots that a strategy can guarantee",
        Objective::Minimax => "the mean shots when both hider and shooter may use chance",
    };
    format!("Rules: {}.\nSolving for {objective}.\n", report.rules.describe())
}

/// A bound in six decimals at most. An unsolved one is rounded outwards, so that it stays true.
fn bound(shots: Option<f64>, is_solved: bool, outwards: fn(f64) -> f64) -> Value {
    let round = if is_solved { f64::round } else { outwards };
    Value::formatted(shots, |shots| (round(shots * 1e6) / 1e6).to_string())
}

fn bounds(report: &SolveReport) -> Table<&SolveReport> {
    let mut table = Table::new([report]);
    table.column("Objective", "objective", |it| Value::words(it.objective.name()));
    table.column("Layouts", "layouts", |it| Value::formatted(it.layouts, grouped));
    table.column("Lower bound", "lower", |it| bound(Some(it.lower), it.solved, f64::floor));
    table.column("Upper bound", "upper", |it| bound(it.upper, it.solved, f64::ceil));
    table.csv_column("solved", |it| Value::plain(it.solved));
    table.csv_column("first_shots", |it| Value::words(&it.first_shots.join(" ")));
    table
}

fn verdict(report: &SolveReport) -> String {
    let mut text = match report.stopped {
        SolveEnding::Solved if report.objective == Objective::Minimax => {
            "Solved, to within 0.000001.".into()
        }
        SolveEnding::Solved => "Solved.".into(),
        SolveEnding::Size => format!(
            "Not solved: the limits of a search are {} layouts and {} cells.\n\
             The lower bound is a proven floor, and best play may need more.",
            Endgame::MAX_LAYOUTS,
            Endgame::MAX_CELLS,
        ),
        SolveEnding::Effort => format!(
            "Not solved: the effort ran out after {}. Raise --effort to go further.",
            counted(report.states, "state")
        ),
        SolveEnding::Memory => {
            format!("Not solved: one search holds at most {}.", counted(MAX_STATES, "state"))
        }
        SolveEnding::Precision => "Not solved: rounding errors stopped the linear program.".into(),
        SolveEnding::Unfinished => {
            "INCOMPLETE: it was interrupted. The bounds hold even so.".into()
        }
    };
    let cells = report.first_shots.join(" ");
    if !cells.is_empty() {
        let player = if report.solved { "Best play" } else { "The play behind the upper bound" };
        let verb = match report.objective {
            Objective::Minimax => "draws its first shot from",
            Objective::Mean | Objective::Worst => "may begin at",
        };
        let is_listed_whole = (1..report.effort.min(MAX_STATES)).contains(&report.states);
        let is_partial =
            report.solved && report.objective != Objective::Minimax && !is_listed_whole;
        let more = if is_partial { ", and perhaps elsewhere" } else { "" };
        text += &format!("\n{player} {verb} {cells}{more}.");
    }
    text + "\n"
}

/// The hider's mixture under minimax, with the words that go before it.
fn hider(report: &SolveReport, notation: Notation) -> Option<(String, Table<&HiddenFleet>)> {
    let fleets = report.hider.as_ref().filter(|fleets| !fleets.is_empty())?;
    let mut words = format!(
        "This mixture of {} costs every strategy at least the lower bound.\n",
        counted(fleets.len(), "layout")
    );
    if fleets.len() > MAX_LISTED {
        words += &format!("Here are the likeliest {MAX_LISTED}; --format json gives them all.\n");
    }
    let mut table = Table::new(fleets.iter().take(MAX_LISTED));
    table.text_column("Chance", |fleet| Value::rounded(Some(fleet.probability), 6));
    table.text_column("Fleet", |fleet| Value::words(&notation.write(&fleet.layout)));
    Some((words, table))
}
