//! Fits the strategy's weights while one search after another looks for its hardest fleets.
//!
//! Every game of a search is a lesson, so the weights rise wherever the search finds a weakness. Uniform
//! fleets are mixed in, and so are the hardest of earlier searches, so that none is forgotten.

use super::fit::Fit;
use super::luck::{Outcome, Worths};
use super::{
    GAMES_PER_STEP, PLAYERS, SEED, STEPS_PER_REPORT, Scores, first_guess, play_all, terms,
};
use crate::board::Symmetry;
use crate::fleet::surroundings::{Surroundings, contact_term};
use crate::fleet::{FleetSearch, Fleets};
use crate::rng::Purpose;
use crate::strategies::guarded::hedger::Hedger;
use crate::strategies::lookahead::train::Progress;
use crate::strategies::lookahead::weighing::Weighing;
use crate::{Announce, Board, Layout, Placer, Rng, Rules};

const SHARPNESS: f32 = 6.0;
const RATE: f32 = 0.025;
/// The most by which a term for other ships may raise the logarithm of a weight.
const MOST_RAISED: f32 = 0.8;
/// The logarithm that each cell of a nearby ship adds to the floor of a ship of two cells, and the most
/// that they add.
const RAISED_PER_CELL: f32 = 0.17;
const MOST_FLOOR: f32 = 0.7;
const SCORES_PER_SEARCH: u64 = 25_000;
/// A score is the mean of this many games. They are followed by one on a uniform fleet, or on a hard one.
const GAMES_PER_SCORE: usize = 2;
const WINNERS_PER_SEARCH: usize = 8;
/// A search begins with this many of the latest winners, beside its uniform fleets.
const KNOWN_FOUNDERS: usize = 64;

/// The rules that the searches take in turn.
fn lessons(touch: bool) -> Vec<Rules> {
    let classic = Rules::default();
    if touch {
        vec![classic.clone().with_announce(Announce::Length), classic]
    } else {
        vec![classic.with_touch(false)]
    }
}

/// Fits the table for rules under which ships may `touch`, or may not. Plays about this many games, and
/// reports along the way and at the end.
pub fn train<E>(
    touch: bool,
    games: u64,
    mut report: impl FnMut(Progress) -> Result<(), E>,
) -> Result<(), E> {
    let mut training = Training {
        fit: Fit::new(floors(touch), SHARPNESS),
        worths: Worths::new(),
        scores: Scores::default(),
        played: 0,
        hard: Vec::new(),
    };
    let lessons = lessons(touch);
    training.fit.limits = limits(&lessons[0]);
    let mut next_report = 0;
    for (number, rules) in lessons.iter().cycle().enumerate() {
        let uniform = Fleets::drawn(rules, Placer::Uniform).expect("the fleet fits");
        let mut arena = Arena::new(&uniform, &training.fit);
        let views = Symmetry::all(rules);
        let search = FleetSearch::new(&uniform, &views, SEED + number as u64, SCORES_PER_SEARCH);
        let known = training.hard[training.hard.len().saturating_sub(KNOWN_FOUNDERS)..].to_vec();
        let winners = search.beginning_with(known).evolve(WINNERS_PER_SEARCH, &mut |layouts| {
            if training.played < games {
                training.judge(layouts, &mut arena, games)
            } else {
                Vec::new()
            }
        });
        training.hard.extend(winners);
        if training.played >= next_report.min(games) {
            report(training.scores.report(training.played, training.fit.to_bytes()))?;
            next_report += STEPS_PER_REPORT * GAMES_PER_STEP;
        }
        if training.played >= games {
            break;
        }
    }
    Ok(())
}

/// The logarithms that training starts from. The misses that finish a ship fall beside any placement
/// that is two steps away, and leave it in a pocket. The fit alone raises those too little.
fn floors(touch: bool) -> Vec<f32> {
    let mut logs = first_guess();
    if touch {
        for ends in 0..=2 {
            for corners in 0..=2 {
                for beyond in 0..=3 {
                    let log = RAISED_PER_CELL * (corners + beyond) as f32;
                    logs[contact_term(1, [0, ends, corners, beyond])] = log.min(MOST_FLOOR);
                }
            }
        }
    }
    logs
}

/// Other ships may raise a placement's weight, but never lower it. Lowering it saves almost nothing,
/// and a search then finds some rare surroundings in which the placement is left until last.
fn limits(rules: &Rules) -> Vec<[f32; 2]> {
    let first = floors(rules.touch());
    let mut limits: Vec<[f32; 2]> = first.iter().map(|&log| [log, log + MOST_RAISED]).collect();
    let empty = Surroundings::new(rules);
    for placement in rules.kinds().flat_map(|(length, _)| empty.open(length)) {
        let [by_edge, by_ships @ ..] = empty.terms(placement);
        limits[by_edge] = [f32::MIN, f32::MAX];
        // Raising these would lower every placement that has a ship near it.
        for term in by_ships {
            limits[term] = [first[term]; 2];
        }
    }
    limits
}

/// The players and the uniform fleets for one set of rules.
struct Arena<'a> {
    players: Vec<(Hedger, Board)>,
    uniform: &'a Fleets,
    empty: Surroundings,
}

impl<'a> Arena<'a> {
    fn new(uniform: &'a Fleets, fit: &Fit) -> Self {
        let rules = uniform.rules();
        let player = |_| (Hedger::new(rules, fit.table()), Board::new(rules));
        Self {
            players: (0..PLAYERS).map(player).collect(),
            empty: Surroundings::new(rules),
            uniform,
        }
    }
}

struct Training {
    fit: Fit,
    worths: Worths,
    /// Those of the uniform fleets.
    scores: Scores,
    played: u64,
    /// The winners of the searches so far.
    hard: Vec<Layout>,
}

impl Training {
    /// Scores these fleets, and learns from the games. Training ends after `games`.
    fn judge(&mut self, layouts: &[Layout], arena: &mut Arena, games: u64) -> Vec<Option<f64>> {
        let each = GAMES_PER_SCORE + 1;
        let play = |(hedger, board): &mut (Hedger, Board), index: usize| {
            let game = self.played + index as u64;
            let rng = &mut Rng::stream(SEED, game, Purpose::Strategy);
            let fleet = match rng.choose(&self.hard) {
                _ if index % each < GAMES_PER_SCORE => &layouts[index / each],
                Some(hard) if !is_uniform_turn(index / each) => hard,
                _ => &arena.uniform.layout(SEED, game),
            };
            (Outcome::of(hedger, board, fleet.ships(), rng), terms(&arena.empty, fleet.ships()))
        };
        let results = play_all(&mut arena.players, each * layouts.len(), play);
        let mut costs = Vec::new();
        for (outcome, terms) in &results {
            let shots = self.worths.settle(outcome);
            self.fit.add(terms, shots);
            costs.push(shots);
        }
        self.played += results.len() as u64;
        if self.fit.games() >= GAMES_PER_STEP {
            self.fit.step(RATE, (self.played as f32 / games as f32).min(1.0));
            let weighing = Weighing::new(arena.uniform.rules(), self.fit.table());
            for (hedger, _) in &mut arena.players {
                hedger.weighing = weighing.clone();
            }
        }
        let mut scores = Vec::new();
        for (score, costs) in costs.chunks(each).enumerate() {
            if is_uniform_turn(score) {
                self.scores.add(costs[GAMES_PER_SCORE]);
            }
            let total: f32 = costs[..GAMES_PER_SCORE].iter().sum();
            scores.push(Some(f64::from(total) / GAMES_PER_SCORE as f64));
        }
        scores
    }
}

/// Returns true if the game that follows a batch's score of this index is on a uniform fleet.
fn is_uniform_turn(score: usize) -> bool {
    score.is_multiple_of(2)
}
