//! The figures by cell and by shot number, as text.

use super::figures::or_dash;
use crate::board::{Rules, picture};
use crate::report::StrategyResult;
use crate::text::{joined, printable};

pub(super) fn details(result: &StrategyResult, rules: &Rules) -> Option<String> {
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
