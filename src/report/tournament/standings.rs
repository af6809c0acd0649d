//! A tournament's entrants, and the figures of each entrant and of each pair.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::report::header::Identity;
use crate::stats::{Failures, PairTally, SideTally, pairs, ratings};

/// Who played.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct EntrantRecord {
    #[serde(flatten)]
    pub identity: Identity,
    pub placer: String,
    /// Rises whenever the fleets of a placer that learns or is trained change. Other placers have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placer_revision: Option<u32>,
    /// Whether it may remember within a match. Older documents do not say, so any of their entrants may.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learns: Option<bool>,
}

impl EntrantRecord {
    pub fn may_learn(&self) -> bool {
        self.learns != Some(false)
    }
}

/// How one entrant did. A figure that no game gives is null.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Standing {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    /// By Bradley and Terry's model, from -2400 to 2400, with the middle of the field at 0.
    pub elo: f64,
    /// An end at -2400 or 2400 means that the games set no bound on that side.
    pub elo_ci95: [f64; 2],
    /// The shots that it needed. A failed game counts as every cell of the board.
    pub mean_shots: Option<f64>,
    /// The shots that its opponents needed, in the games that they did not fail.
    pub mean_shots_against: Option<f64>,
    /// The games that it failed, by kind. `illegal_fleet` counts fleets that broke the rules.
    #[schemars(extend("properties" = {"illegal_fleet": {"type": "integer", "minimum": 0}}))]
    pub failures: Failures,
    /// The failed games for which it was never started.
    pub given_up: u64,
}

/// The games between two entrants. If both fail a game, neither wins it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct PairResult {
    /// The one given first.
    pub a: String,
    pub b: String,
    pub games: u64,
    pub a_wins: u64,
    pub b_wins: u64,
    pub a_win_rate: Option<f64>,
    /// The 95% interval for `a_win_rate`, by match.
    pub ci95: Option<[f64; 2]>,
    pub a_mean_shots: Option<f64>,
    pub b_mean_shots: Option<f64>,
    /// The sums from which every figure is made.
    pub counts: PairTally,
}

fn mean(total: u64, games: u64) -> Option<f64> {
    (games > 0).then(|| total as f64 / games as f64)
}

/// The mean shots of one side. A failed game counts as every cell of the board.
fn mean_shots(side: &SideTally, games: u64, cells: u64) -> Option<f64> {
    mean(side.shots + cells * side.failures.total(), games)
}

impl PairResult {
    pub(super) fn new([a, b]: [&EntrantRecord; 2], counts: PairTally, cells: u64) -> Self {
        Self {
            a: a.identity.name.clone(),
            b: b.identity.name.clone(),
            games: counts.games,
            a_wins: counts.sides[0].wins,
            b_wins: counts.sides[1].wins,
            a_win_rate: counts.win_rate(),
            ci95: counts.ci95(),
            a_mean_shots: mean_shots(&counts.sides[0], counts.games, cells),
            b_mean_shots: mean_shots(&counts.sides[1], counts.games, cells),
            counts,
        }
    }
}

/// The figures of each entrant, best first. Entrants that tie keep the order in which they were given.
pub(super) fn standings(
    entrants: &[EntrantRecord],
    tallies: &[PairTally],
    cells: u64,
) -> Vec<Standing> {
    let mut standings = Vec::new();
    let learns: Vec<bool> = entrants.iter().map(EntrantRecord::may_learn).collect();
    for (entrant, rating) in ratings(tallies, &learns).into_iter().enumerate() {
        let mut games = 0;
        let mut own = SideTally::default();
        let mut theirs = SideTally::default();
        for ((a, b), tally) in pairs(entrants.len()).zip(tallies) {
            if let Some(side) = [a, b].iter().position(|&each| each == entrant) {
                games += tally.games;
                own.merge(&tally.sides[side]);
                theirs.merge(&tally.sides[1 - side]);
            }
        }
        own.failures.illegal_fleet.get_or_insert(0);
        standings.push(Standing {
            name: entrants[entrant].identity.name.clone(),
            games,
            wins: own.wins,
            elo: rating.elo,
            elo_ci95: rating.ci95,
            mean_shots: mean_shots(&own, games, cells),
            mean_shots_against: mean(theirs.shots, games - theirs.failures.total()),
            failures: own.failures,
            given_up: own.given_up,
        });
    }
    standings.sort_by(|a, b| b.elo.total_cmp(&a.elo).then(b.wins.cmp(&a.wins)));
    standings
}
