//! The placers, and which sampler serves each for a set of rules.
//!
//! The choice of sampler decides the fleet that a seed gives, so every number here is frozen.

use std::fmt;
use std::str::FromStr;

use super::samplers::{self, Clustered, Sampler, succeeds};
use crate::board::{BadRules, Cell, Observation, Remedy, Rules, RulesError, Ship};
use crate::inference::{Frame, LayoutIndex};
use crate::text::joined;

/// How the hidden fleets are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Placer {
    /// Every legal layout is equally likely.
    #[default]
    Uniform,
    /// The textbook way: longest ship first, each retried until it fits. It is not uniform.
    Sequential,
    /// Uniform over the layouts in which every ship has a cell on the rim.
    Edges,
    /// Uniform over the layouts in which no two ships touch.
    Spread,
    /// Uniform over the layouts in which every ship lies against another's side.
    Clustered,
    /// As people hide them: more often along the rim, by weights fitted to 59,708 real fleets.
    Human,
}

impl Placer {
    pub(crate) const ALL: [Self; 6] =
        [Self::Uniform, Self::Sequential, Self::Edges, Self::Spread, Self::Clustered, Self::Human];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Sequential => "sequential",
            Self::Edges => "edges",
            Self::Spread => "spread",
            Self::Clustered => "clustered",
            Self::Human => "human",
        }
    }

    pub(super) fn sampler(self, rules: &Rules) -> Result<Box<dyn Sampler>, RulesError> {
        let sampler = match self {
            Self::Uniform => uniform(rules, &|_| true),
            Self::Sequential => sequential(rules),
            Self::Edges => uniform(rules, &|ship| rules.is_on_rim(ship)),
            Self::Spread => uniform(&rules.clone().with_touch(false), &|_| true),
            Self::Clustered => clustered(rules),
            Self::Human => human(rules),
        };
        sampler.map_err(|trouble| self.explain(trouble, rules))
    }

    fn explain(self, trouble: Trouble, rules: &Rules) -> RulesError {
        let fleet = format!("the fleet {}", joined(rules.fleet(), ","));
        let touch = if rules.touch() { "" } else { " without touching" };
        let placer =
            if self == Self::Uniform { String::new() } else { format!(" with the placer {self}") };
        let board = format!("on {}x{}{touch}{placer}", rules.width(), rules.height());
        let other = if self == Self::Uniform { Self::Sequential } else { Self::Uniform };
        let (cause, remedy) = match trouble {
            Trouble::CannotFit => (format!("{fleet} cannot fit {board}"), Remedy::MoreRoom),
            Trouble::TooCrowded => (
                format!("{fleet} fits, but is too crowded to sample {board}"),
                Remedy::MoreRoomOrPlacer(other.name()),
            ),
            Trouble::Undecided => (
                format!("{fleet} is too crowded to decide whether it fits {board}"),
                Remedy::MoreRoom,
            ),
            Trouble::NeverClusters => (
                "the placer clustered needs two or more ships that may touch".into(),
                Remedy::ShipsThatTouch,
            ),
            Trouble::RarelyClusters => {
                (format!("{fleet} clusters too rarely to sample {board}"), Remedy::SmallerBoard)
            }
        };
        BadRules::NoFleets(cause, remedy).into()
    }
}

/// Reads the name of a placer.
impl FromStr for Placer {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        RulesError::choose(name, "placer", Self::ALL.map(|placer| (placer.name(), placer)))
    }
}

impl fmt::Display for Placer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

enum Trouble {
    CannotFit,
    TooCrowded,
    Undecided,
    NeverClusters,
    RarelyClusters,
}

type Choice = Result<Box<dyn Sampler>, Trouble>;

/// Rejection where it is quick, else a census, else rejection where it is bearable.
fn uniform(rules: &Rules, allowed: &dyn Fn(Ship) -> bool) -> Choice {
    let rejection = samplers::rejection(rules, allowed);
    if succeeds(&*rejection, rules, 20, 10_000) {
        return Ok(rejection);
    }
    match census(rules, allowed)? {
        Some(census) => Ok(Box::new(census)),
        None if succeeds(&*rejection, rules, 10, 2_000_000) => Ok(rejection),
        None => {
            let is_unrestricted = rules.cells().all(|cell| allowed(Ship::single(cell)));
            if is_unrestricted && succeeds(&*samplers::sequential(rules), rules, 1, 1_000) {
                Err(Trouble::TooCrowded)
            } else {
                Err(Trouble::Undecided)
            }
        }
    }
}

fn sequential(rules: &Rules) -> Choice {
    let sequential = samplers::sequential(rules);
    // An attempt takes time in proportion to the board and the fleet.
    let attempts = 50_000_000 / (rules.area() * rules.fleet().len()).max(1_000);
    if succeeds(&*sequential, rules, 3, attempts) {
        return Ok(sequential);
    }
    Err(census(rules, &|_| true)?.map_or(Trouble::Undecided, |_| Trouble::TooCrowded))
}

fn clustered(rules: &Rules) -> Choice {
    if !rules.touch() || rules.fleet().len() < 2 {
        return Err(Trouble::NeverClusters);
    }
    let clustered = Clustered(uniform(rules, &|_| true)?);
    if succeeds(&clustered, rules, 5, 200_000) {
        Ok(Box::new(clustered))
    } else {
        Err(Trouble::RarelyClusters)
    }
}

fn human(rules: &Rules) -> Choice {
    let weight = |ship: Ship| ship.cells().map(|cell| human_weight(rules, cell)).product();
    let weighted = samplers::weighted(rules, &weight);
    if succeeds(&*weighted, rules, 10, 2_000_000) {
        return Ok(weighted);
    }
    Err(census(rules, &|_| true)?.map_or(Trouble::Undecided, |_| Trouble::TooCrowded))
}

/// `None` if the census is beyond its limits.
fn census(rules: &Rules, allowed: &dyn Fn(Ship) -> bool) -> Result<Option<LayoutIndex>, Trouble> {
    let frame = Frame::new(rules);
    if rules.fleet().iter().map(|&length| frame.footprint_area(length)).sum::<usize>() > frame.area
    {
        return Err(Trouble::CannotFit);
    }
    match LayoutIndex::new(&Observation::new(rules), allowed) {
        Ok(census) if census.layouts() == 0 => Err(Trouble::CannotFit),
        census => Ok(census.ok()),
    }
}

/// By a cell's steps to the rim, in rows and in columns. Frozen, since they decide a seed's fleets.
///
/// The weights are fitted to 59,708 people's classic fleets, as cliambrown published them in
/// `cliambrown/battleship-data` (MIT licence). The test below holds the figures, and fits them again.
const HUMAN_WEIGHTS: [[f64; 5]; 5] = [
    [2.183, 1.315, 1.165, 1.094, 1.179],
    [1.315, 1.216, 1.116, 1.129, 1.047],
    [1.165, 1.116, 1.069, 1.009, 0.975],
    [1.094, 1.129, 1.009, 0.981, 0.962],
    [1.179, 1.047, 0.975, 0.962, 1.000],
];

/// A layout's chance under [`Placer::Human`] is in proportion to the product
/// of this over its ships' cells.
pub(crate) fn human_weight(rules: &Rules, cell: Cell) -> f64 {
    let [rows, columns] = rules.steps_to_rim(cell).map(|steps| steps.min(HUMAN_WEIGHTS.len() - 1));
    HUMAN_WEIGHTS[rows][columns]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fleet::Fleets;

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
