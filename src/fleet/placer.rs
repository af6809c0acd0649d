//! The placers, and the prior over fleets that each stands for.
//!
//! To add a prior, give [`Placer`] a variant, list it in [`Placer::ALL`], name it, and describe it in
//! [`Placer::prior`]. Its fleets are then drawn from that description, and `adaptive` can be told to
//! expect it. Only a prior with [`Spacing::Together`] also needs a sampler of its own.
//!
//! The descriptions decide which fleet a seed gives, so they must never change. Only `Guarded` may,
//! under a higher revision.

use std::fmt;
use std::str::FromStr;

use super::guarded::{self, Gibbs};
use super::samplers::{self, NoSampler, Sampler};
use super::surroundings::Table;
use crate::board::{BadRules, Cell, Remedy, Rules, RulesError, Ship};
use crate::inference::Spacing;
use crate::text::joined;

/// A probability distribution over layouts.
///
/// A layout's chance is in proportion to the product of its ships' weights, times a factor from
/// `spacing` for each pair of ships.
pub(crate) struct Prior {
    /// The weight of a placement. A weight of 0 forbids it.
    pub weight: Box<dyn Fn(Ship) -> f64 + Send>,
    pub spacing: Spacing,
    /// If there is a table, a placement's weight comes from it instead, and depends on the other ships.
    pub table: Option<Table>,
}

impl Prior {
    /// Gives every legal layout the same chance.
    pub fn uniform() -> Self {
        Self::weighted(|_| 1.0)
    }

    /// Gives each placement a weight that does not depend on where the other ships lie.
    pub fn weighted(weight: impl Fn(Ship) -> f64 + Send + 'static) -> Self {
        Self { weight: Box::new(weight), spacing: Spacing::Indifferent, table: None }
    }

    /// Weighs each placement by its surroundings.
    pub fn by_surroundings(table: Table) -> Self {
        Self { table: Some(table), ..Self::uniform() }
    }
}

/// How the hidden fleets are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Placer {
    /// Every legal layout is equally likely.
    #[default]
    Uniform,
    /// The textbook way: longest ship first, each retried until it fits. It is not uniform.
    Sequential,
    /// Uniform over the layouts in which every ship has a cell on the edge.
    Edges,
    /// Uniform over the layouts in which no two ships touch.
    Spread,
    /// Uniform over the layouts in which every ship lies against another's side.
    Clustered,
    /// As people hide them: more often along the edge, by weights fitted to 59,708 real fleets.
    Human,
    /// Trained to cost the most to a shooter who knows it. A later release may retrain it.
    Guarded,
}

impl Placer {
    pub(crate) const ALL: [Self; 7] = [
        Self::Uniform,
        Self::Sequential,
        Self::Edges,
        Self::Spread,
        Self::Clustered,
        Self::Human,
        Self::Guarded,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Sequential => "sequential",
            Self::Edges => "edges",
            Self::Spread => "spread",
            Self::Clustered => "clustered",
            Self::Human => "human",
            Self::Guarded => "guarded",
        }
    }

    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Uniform => "Every legal layout is equally likely",
            Self::Sequential => "Longest ship first, each retried until it fits",
            Self::Edges => "Every ship has a cell on the edge",
            Self::Spread => "No two ships touch",
            Self::Clustered => "Every ship lies against another's side",
            Self::Human => "As people hide them: more often along the edge",
            Self::Guarded => "Trained to cost the most to a shooter who knows it",
        }
    }

    /// For a trained placer, a number that rises whenever its fleets change.
    pub(crate) fn revision(self) -> Option<u32> {
        (self == Self::Guarded).then_some(guarded::REVISION)
    }

    /// The prior that this placer's fleets follow. For `Sequential`, `Clustered` and `Guarded` it is only an
    /// approximation, which is good enough for a strategy to aim by.
    pub(crate) fn prior(self, rules: &Rules) -> Prior {
        let rules = rules.clone();
        match self {
            // The bias of `Sequential` is too slight for a strategy to use.
            Self::Uniform | Self::Sequential => Prior::uniform(),
            Self::Edges => Prior::weighted(move |ship| f64::from(rules.is_on_edge(ship))),
            Self::Spread => Prior { spacing: Spacing::Apart, ..Prior::uniform() },
            Self::Clustered if !rules.touch() => Prior::uniform(),
            Self::Clustered => Prior { spacing: Spacing::Together(6.0), ..Prior::uniform() },
            Self::Human => Prior::weighted(move |ship| {
                ship.cells().map(|cell| human_weight(&rules, cell)).product()
            }),
            Self::Guarded => Prior::by_surroundings(guarded::table()),
        }
    }

    /// The sampler that draws this placer's fleets. It follows `prior`, where that is exact.
    pub(super) fn sampler(
        self,
        rules: &Rules,
        prior: Prior,
    ) -> Result<Box<dyn Sampler>, RulesError> {
        let Prior { weight, spacing, table } = prior;
        if let Some(table) = table {
            let uniform = Self::Uniform.sampler(rules, Prior::uniform())?;
            return Ok(Box::new(Gibbs::new(rules, uniform, table)));
        }
        let sampler = match (self, spacing) {
            (Self::Sequential, _) => samplers::sequential(rules),
            (Self::Clustered, _) => samplers::clustered(rules),
            (_, Spacing::Indifferent) => samplers::weighted(rules, &weight),
            (_, Spacing::Apart) => samplers::weighted(&rules.clone().with_touch(false), &weight),
            (_, Spacing::Together(_)) => unreachable!("{self} needs a sampler of its own"),
        };
        sampler.map_err(|reason| self.explain(reason, rules))
    }

    fn explain(self, reason: NoSampler, rules: &Rules) -> RulesError {
        let fleet = format!("the fleet {}", joined(rules.fleet(), ","));
        let touch = if rules.touch() { "" } else { " without touching" };
        let placer =
            if self == Self::Uniform { String::new() } else { format!(" with the placer {self}") };
        let board = format!("on {}x{}{touch}{placer}", rules.width(), rules.height());
        let needs_uniform = matches!(self, Self::Uniform | Self::Guarded);
        let other = if needs_uniform { Self::Sequential } else { Self::Uniform };
        let (cause, remedy) = match reason {
            NoSampler::CannotFit => (format!("{fleet} cannot fit {board}"), Remedy::MoreRoom),
            NoSampler::TooCrowded => (
                format!("{fleet} fits, but is too crowded to sample {board}"),
                Remedy::MoreRoomOrPlacer(other.name()),
            ),
            NoSampler::Undecided => (
                format!("{fleet} is too crowded to decide whether it fits {board}"),
                Remedy::MoreRoom,
            ),
            NoSampler::NeverClusters => (
                "the placer clustered needs two or more ships that may touch".into(),
                Remedy::ShipsThatTouch,
            ),
            NoSampler::RarelyClusters => {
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

/// The weight of a cell under [`Placer::Human`], by its distance from the edge in rows and columns.
///
/// The weights are fitted to 59,708 people's classic fleets, as cliambrown published them in
/// `cliambrown/battleship-data` (MIT licence). A test holds those figures, and repeats the fit.
const HUMAN_WEIGHTS: [[f64; 5]; 5] = [
    [2.183, 1.315, 1.165, 1.094, 1.179],
    [1.315, 1.216, 1.116, 1.129, 1.047],
    [1.165, 1.116, 1.069, 1.009, 0.975],
    [1.094, 1.129, 1.009, 0.981, 0.962],
    [1.179, 1.047, 0.975, 0.962, 1.000],
];

fn human_weight(rules: &Rules, cell: Cell) -> f64 {
    let [rows, columns] = rules.steps_to_edge(cell).map(|steps| steps.min(HUMAN_WEIGHTS.len() - 1));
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
            sample.push(cells.map(|cell| rules.steps_to_edge(cell)).collect());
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
