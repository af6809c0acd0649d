//! A histogram drawn with text.

use super::percent;

const MAX_BARS: usize = 24;
const BAR_WIDTH: f64 = 56.0;

/// Draws games by shots to win. There must be a game.
pub(super) fn draw(histogram: &[u64]) -> String {
    let least = histogram.iter().position(|&games| games > 0).unwrap_or(0);
    let most = histogram.iter().rposition(|&games| games > 0).unwrap_or(0);
    let step = (most - least + 1).div_ceil(MAX_BARS);
    // Counted back from the top, so that only the first bar can span fewer values than the rest.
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
