//! Where people put their ships.
//!
//! The weights are fitted to 59,708 people's classic fleets, as cliambrown published them in
//! `cliambrown/battleship-data` (MIT licence). The test below holds the figures, and fits them again.

use crate::board::{Cell, Rules};

/// By a cell's steps to the rim, in rows and in columns. Frozen, since they decide a seed's fleets.
const WEIGHTS: [[f64; 5]; 5] = [
    [2.183, 1.315, 1.165, 1.094, 1.179],
    [1.315, 1.216, 1.116, 1.129, 1.047],
    [1.165, 1.116, 1.069, 1.009, 0.975],
    [1.094, 1.129, 1.009, 0.981, 0.962],
    [1.179, 1.047, 0.975, 0.962, 1.000],
];

/// A layout's chance under [`Placer::Human`](super::Placer::Human) is in proportion to the product
/// of this over its ships' cells.
pub(crate) fn human_weight(rules: &Rules, cell: Cell) -> f64 {
    let [rows, columns] = rules.steps_to_rim(cell).map(|steps| steps.min(WEIGHTS.len() - 1));
    WEIGHTS[rows][columns]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::{Fleets, Placer};

    /// The percentage of people's fleets with a ship on each cell of the top left quarter, averaged
    /// over the board's symmetries.
    const PUBLISHED: [[f64; 5]; 5] = [
        [17.5, 17.8, 19.2, 18.9, 19.0],
        [17.8, 16.3, 16.7, 17.1, 17.0],
        [19.2, 16.7, 15.8, 15.6, 15.4],
        [18.9, 17.1, 15.6, 15.4, 15.4],
        [19.0, 17.0, 15.4, 15.4, 15.9],
    ];

    /// Iterative scaling (Darroch and Ratcliff), on a sample of the placer's own fleets. It finds
    /// the factors by which the weights would have to change to give the published figures.
    #[test]
    fn scaling_to_the_published_figures_leaves_the_weights_as_they_are() {
        let rules = Rules::default();
        let fleets = Fleets::drawn(&rules, Placer::Human).unwrap();
        let mut sample: Vec<Vec<[usize; 2]>> = Vec::new();
        for game in 0..50_000 {
            let layout = fleets.layout(1, game);
            let cells = layout.ships().iter().flat_map(|ship| ship.cells());
            sample.push(cells.map(|cell| rules.steps_to_rim(cell)).collect());
        }
        let mut factors = [[1.0; 5]; 5];
        for _ in 0..20 {
            let percentages = percentages(&sample, &factors);
            for row in 0..5 {
                for column in 0..5 {
                    let ratio = PUBLISHED[row][column] / percentages[row][column];
                    factors[row][column] *= ratio.powf(0.3);
                }
            }
        }
        for factor in factors.as_flattened() {
            assert!((factor - 1.0).abs() < 0.03, "{factors:.3?}");
        }
    }

    fn percentages(sample: &[Vec<[usize; 2]>], factors: &[[f64; 5]; 5]) -> [[f64; 5]; 5] {
        let mut sums = [[0.0; 5]; 5];
        let mut total = 0.0;
        for cells in sample {
            let weight: f64 = cells.iter().map(|&[row, column]| factors[row][column]).product();
            total += weight;
            for &[row, column] in cells {
                sums[row][column] += weight;
                sums[column][row] += weight;
            }
        }
        sums.map(|row| row.map(|sum| 100.0 * sum / (8.0 * total)))
    }
}
