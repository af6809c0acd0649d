//! Reviews finished games: what kinds of miss they had, and which shots went against the odds.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::board::{Board, Cell, Observation, Rules};
use crate::inference::{Counter, Crowding, Estimate, Estimator, Spacing, Work};

const WORST_MOVES: usize = 5;
/// A move is weak only if it gives up more chance than this. A smaller gap may be rounding, or the
/// error of an estimate.
const ROUNDING: f64 = 1e-5;
const ESTIMATE_ERROR: f64 = 0.02;

/// Counts over all the games reviewed.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReviewTally {
    pub games: u64,
    pub shots: u64,
    /// The misses while no ship was wounded: hit, but still afloat.
    pub hunting_misses: u64,
    pub targeting_misses: u64,
    /// The misses at cells where no layout had a ship.
    pub wasted_shots: u64,
    /// The shots that were judged by estimated odds, and those for which even that was too hard.
    pub estimated_shots: u64,
    pub unjudged_shots: u64,
    /// The weakest moves, worst first, with at most one from each game.
    pub worst: Vec<WeakMove>,
}

/// The review of some games, and that of the reference strategy on the same fleets.
#[derive(Default)]
pub(crate) struct Reviews {
    pub own: ReviewTally,
    pub reference: ReviewTally,
    /// How many games took each number of shots more than the reference.
    pub differences: BTreeMap<i64, u64>,
    /// For each of several players: their games, their shots, and the reference's shots.
    pub players: BTreeMap<String, [u64; 3]>,
}

impl Reviews {
    /// Counts the shots of a game, and of the reference's game on the same fleet.
    pub fn count(&mut self, player: Option<String>, own: &Board, reference: &Board) {
        self.own.count(own);
        self.reference.count(reference);
        let [own, reference] = [own, reference].map(|board| board.shots_used() as u64);
        *self.differences.entry(own as i64 - reference as i64).or_default() += 1;
        self.add_players(player.map(|name| (name, [1, own, reference])));
    }

    /// Adds a review of other games. The order of adding does not matter.
    pub fn add(&mut self, other: Self) {
        self.own.add(other.own);
        self.reference.add(other.reference);
        for (difference, games) in other.differences {
            *self.differences.entry(difference).or_default() += games;
        }
        self.add_players(other.players);
    }

    fn add_players(&mut self, players: impl IntoIterator<Item = (String, [u64; 3])>) {
        for (name, counts) in players {
            for (total, count) in self.players.entry(name).or_default().iter_mut().zip(counts) {
                *total += count;
            }
        }
    }
}

/// A shot that was less likely to hit than another.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct WeakMove {
    pub game: u64,
    /// Who made it, if several players are reviewed together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// The shot's number, from 1.
    #[serde(rename = "move")]
    pub number: usize,
    #[serde(serialize_with = "as_text")]
    pub cell: Cell,
    pub chance: f64,
    #[serde(serialize_with = "as_text")]
    pub best_cell: Cell,
    pub best_chance: f64,
    /// True if the two chances are estimates.
    pub estimated: bool,
}

fn as_text<S: serde::Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(cell)
}

impl WeakMove {
    fn loss(&self) -> f64 {
        self.best_chance - self.chance
    }
}

impl ReviewTally {
    /// Counts the game's shots and misses.
    pub fn count(&mut self, game: &Board) {
        self.games += 1;
        let mut struck = Vec::new();
        let mut wounds = 0;
        for shot in game.observation().shots() {
            self.shots += 1;
            match game.ship_at(shot.cell()) {
                None if wounds == 0 => self.hunting_misses += 1,
                None => self.targeting_misses += 1,
                Some(ship) => {
                    struck.push(ship);
                    wounds += 1;
                    if struck.iter().filter(|&&other| other == ship).count() == ship.length() {
                        wounds -= ship.length();
                    }
                }
            }
        }
    }

    /// Judges each of the game's shots by the odds.
    pub fn judge(
        &mut self,
        number: u64,
        player: Option<&str>,
        game: &Observation,
        judge: &mut Judge,
    ) {
        let mut work = Work(judge.steps);
        let mut seen = game.clone();
        let mut worst: Option<WeakMove> = None;
        // Later positions are cheaper to count, so going backward makes the work last longest.
        while let Some(shot) = seen.pop() {
            let Some((chances, estimated)) = judge.chances(&seen, &mut work) else {
                self.unjudged_shots += 1;
                continue;
            };
            let chance_at = |cell| chances[game.rules().index(cell)];
            let cell = shot.cell();
            let better = |best, cell| if chance_at(cell) > chance_at(best) { cell } else { best };
            let best_cell = seen.unshot().reduce(better).unwrap_or(cell);
            let weak = WeakMove {
                game: number,
                player: None,
                number: seen.shots().len() + 1,
                cell,
                chance: chance_at(cell),
                best_cell,
                best_chance: chance_at(best_cell),
                estimated,
            };
            self.estimated_shots += u64::from(estimated);
            self.wasted_shots += u64::from(weak.chance == 0.0 && !shot.is_hit());
            if weak.loss() > if estimated { ESTIMATE_ERROR } else { ROUNDING }
                && worst.as_ref().is_none_or(|worst| weak.loss() >= worst.loss())
            {
                worst = Some(weak);
            }
        }
        self.keep_worst(worst.map(|weak| WeakMove { player: player.map(String::from), ..weak }));
    }

    fn add(&mut self, other: Self) {
        self.games += other.games;
        self.shots += other.shots;
        self.hunting_misses += other.hunting_misses;
        self.targeting_misses += other.targeting_misses;
        self.wasted_shots += other.wasted_shots;
        self.estimated_shots += other.estimated_shots;
        self.unjudged_shots += other.unjudged_shots;
        self.keep_worst(other.worst);
    }

    fn keep_worst(&mut self, moves: impl IntoIterator<Item = WeakMove>) {
        let place = |weak: &WeakMove| (weak.game, weak.number, weak.cell, weak.player.clone());
        self.worst.extend(moves);
        self.worst.sort_by(|a, b| b.loss().total_cmp(&a.loss()).then(place(a).cmp(&place(b))));
        self.worst.truncate(WORST_MOVES);
    }
}

/// Works out the odds for uniform fleets: exactly while a game's work lasts, and then by estimate.
pub(crate) struct Judge {
    counter: Counter,
    estimator: Box<dyn Estimator>,
    estimate: Estimate,
    /// The steps of exact counting that one game may take.
    steps: u64,
}

impl Judge {
    /// The steps for each of many games: a few hundredths of a second.
    pub const QUICK: u64 = 8_000_000;

    pub fn new(rules: &Rules, steps: u64) -> Self {
        Self {
            counter: Counter::new(rules, steps),
            estimator: Crowding::of(rules).estimator(rules, Spacing::Indifferent),
            estimate: Estimate::new(rules),
            steps,
        }
    }

    /// Each cell's chance of a hit in reading order, and whether those are estimates.
    fn chances(&mut self, seen: &Observation, work: &mut Work) -> Option<(Vec<f64>, bool)> {
        if work.0 > 0
            && let Some(counts) = self.counter.search(seen, work)
        {
            let chance = |&count| count as f64 / counts.layouts as f64;
            return Some((counts.by_cell.iter().map(chance).collect(), false));
        }
        *work = Work(0);
        if !self.estimator.estimate(seen, &mut self.estimate) {
            return None;
        }
        let chances = self.estimate.chances(seen.rules()).into_iter();
        Some((chances.map(|chance| chance.min(1.0).into()).collect(), !self.estimator.is_exact()))
    }
}
