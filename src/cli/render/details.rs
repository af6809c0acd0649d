//! The figures by cell and by shot number, as text.

use super::figures::{or_dash, percent};
use crate::board::{Rules, picture};
use crate::report::StrategyResult;
use crate::text::{joined, printable};

pub(super) fn details(result: &StrategyResult, rules: &Rules) -> Option<String> {
    let details = result.details.as_ref()?;
    let name = printable(result.name());
    let grid = |rows: &[Vec<Option<f64>>], spell: fn(f64) -> String| {
        let draw = |cell: crate::Cell| {
            format!("{:>4}", or_dash(rows[cell.row()][cell.column()].map(spell)))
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
