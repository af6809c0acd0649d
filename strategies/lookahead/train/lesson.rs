//! The *lessons*: the sets of rules and placers that the policy is trained on.

use super::episode::{self, Learner, Networks, OddsSource};
use crate::fleet::Fleets;
use crate::rng::Purpose;
use crate::strategies::adaptive::mixture::{DEFAULT_SHARES, Mixture};
use crate::strategies::lookahead::planner::Forecaster;
use crate::strategies::lookahead::policy::Policy;
use crate::{Announce, Board, Placer, Rng, Rules, cpu};

/// The seed of the training games. No figure in the manual is measured on it.
pub(super) const SEED: u64 = 0x7261_696e;
const CLASSIC: &[usize] = &[5, 4, 3, 3, 2];
const RUSSIAN: &[usize] = &[4, 3, 3, 2, 2, 2, 1, 1, 1, 1];
/// The most steps for an exact count. It is lower than in real games, to make training faster.
const COUNTING_STEPS: u64 = 10_000;

/// The placers that hide a lesson's fleets, with their shares of the games. The policy knows them.
type Placers = &'static [(Placer, f64)];

const UNIFORM: Placers = &[(Placer::Uniform, 1.0)];
const EDGES: Placers = &[(Placer::Edges, 1.0)];

/// The board's side, the fleet, whether ships may touch, the announcement level, the placers, and
/// the games in each step of training.
type LessonPlan = (usize, &'static [usize], bool, Announce, Placers, u64);

pub(super) const LESSONS: [LessonPlan; 12] = [
    (10, CLASSIC, true, Announce::Length, UNIFORM, 20),
    (10, CLASSIC, true, Announce::Sunk, UNIFORM, 18),
    (10, CLASSIC, true, Announce::None, UNIFORM, 3),
    (10, CLASSIC, false, Announce::Sunk, UNIFORM, 5),
    (8, CLASSIC, true, Announce::Sunk, UNIFORM, 6),
    (12, CLASSIC, true, Announce::Sunk, UNIFORM, 2),
    (10, RUSSIAN, false, Announce::Cells, UNIFORM, 2),
    (8, &[4, 3, 3, 2, 2], false, Announce::Cells, UNIFORM, 1),
    (9, &[5, 4, 2, 2, 1], true, Announce::Cells, UNIFORM, 1),
    (10, CLASSIC, true, Announce::HitLength, UNIFORM, 3),
    (10, CLASSIC, true, Announce::Length, EDGES, 2),
    (10, CLASSIC, true, Announce::Length, &DEFAULT_SHARES, 1),
];

/// One lesson, with the results of its latest games.
pub(super) struct Lesson {
    /// The fleets of each placer, with that placer's share of the games.
    fleets: Vec<(Fleets, f64)>,
    board: Board,
    learner: Learner,
    pub games: u64,
    pub gradient: Networks,
    pub shots: usize,
    pub squared_errors: f32,
}

impl Lesson {
    pub fn new(
        (side, fleet, touch, announce, placers, games): LessonPlan,
        networks: &Networks,
    ) -> Self {
        let rules = Rules::new(side, side, fleet).expect("the lessons' rules are valid");
        let rules = rules.with_touch(touch).with_announce(announce);
        let odds = if placers == UNIFORM {
            OddsSource::Uniform(Forecaster::new(&rules, COUNTING_STEPS))
        } else {
            OddsSource::Mixed(Mixture::new(&rules, placers))
        };
        let fleets =
            |&(placer, share)| (Fleets::drawn(&rules, placer).expect("the fleet fits"), share);
        Self {
            fleets: placers.iter().map(fleets).collect(),
            board: Board::new(&rules),
            learner: Learner { odds, policy: Policy::new(&rules, networks.policy.clone()) },
            games,
            gradient: networks.clone(),
            shots: 0,
            squared_errors: 0.0,
        }
    }

    /// Plays this lesson's games for one step, and replaces the results of the last step.
    pub fn play(&mut self, networks: &Networks, first_game: u64, temperature: f32) {
        self.learner.policy.network.clone_from(&networks.policy);
        for part in self.gradient.parts() {
            part.fill(0.0);
        }
        self.shots = 0;
        self.squared_errors = 0.0;
        for game in first_game..first_game + self.games {
            let rng = &mut Rng::stream(SEED, game, Purpose::Strategy);
            let mut ticket = f64::from(super::descent::uniform(rng));
            let mut placer = 0;
            while placer + 1 < self.fleets.len() && ticket >= self.fleets[placer].1 {
                ticket -= self.fleets[placer].1;
                placer += 1;
            }
            self.fleets[placer].0.with(SEED, game, |ships| self.board.reset(ships));
            let Self { learner, board, gradient, .. } = self;
            self.squared_errors += cpu::fastest(
                #[inline(always)]
                || episode::learn(networks, learner, board, temperature, rng, gradient),
            );
            self.shots += self.board.shots_used();
        }
    }
}
