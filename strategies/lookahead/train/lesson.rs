//! The *lessons*: the sets of rules and placers that each network is trained on.

use super::episode::Learner;
use super::gradient::uniform;
use crate::fleet::Fleets;
use crate::rng::Purpose;
use crate::strategies::lookahead::family::Family;
use crate::strategies::lookahead::mixture::{DEFAULT_SHARES, Mixture};
use crate::strategies::lookahead::network::Network;
use crate::strategies::lookahead::policy::Policy;
use crate::{Announce, Board, Placer, Rng, Rules, cpu};

/// The seed of the training games. No figure in the manual is measured on it.
pub(super) const SEED: u64 = 0x7261_696e;
/// The weight of the latest step in a lesson's `noise`.
const NOISE_RATE: f32 = 0.01;
const CLASSIC: &[usize] = &[5, 4, 3, 3, 2];

/// The placers that hide a lesson's fleets, with their shares of the games. The policy knows them.
type Placers = &'static [(Placer, f64)];

const UNIFORM: Placers = &[(Placer::Uniform, 1.0)];
const EDGES: Placers = &[(Placer::Edges, 1.0)];
const SPREAD: Placers = &[(Placer::Spread, 1.0)];
const MIXED: Placers = &DEFAULT_SHARES;

/// The board's side, the fleet, whether ships may touch, the announcement level, the placers, and
/// the games in each step of training.
type LessonPlan = (usize, &'static [usize], bool, Announce, Placers, u64);

pub(super) fn plans(family: Family) -> &'static [LessonPlan] {
    use Announce::{Cells, HitLength, Length, None, Sunk};
    match family {
        Family::Touching => &[
            (10, CLASSIC, true, Length, UNIFORM, 11),
            (10, CLASSIC, true, Sunk, UNIFORM, 21),
            (8, CLASSIC, true, Sunk, UNIFORM, 19),
            (12, CLASSIC, true, Sunk, UNIFORM, 2),
            (10, CLASSIC, true, HitLength, UNIFORM, 2),
            (10, CLASSIC, true, Sunk, EDGES, 1),
            (10, CLASSIC, true, Sunk, SPREAD, 1),
            (10, CLASSIC, true, Sunk, MIXED, 1),
            (10, &[5, 4, 3, 2, 2, 1, 1], true, Cells, UNIFORM, 1),
            (6, &[4, 3, 2], true, Sunk, UNIFORM, 2),
            (11, &[6, 4, 3], true, Length, UNIFORM, 2),
            (14, &[2], true, Sunk, UNIFORM, 1),
        ],
        Family::Silent => &[
            (10, CLASSIC, true, None, UNIFORM, 50),
            (8, CLASSIC, true, None, UNIFORM, 6),
            (6, &[3, 2, 2], true, None, UNIFORM, 3),
            (11, &[6, 4, 3], true, None, UNIFORM, 2),
            (8, &[4, 3, 2, 1, 1], true, None, UNIFORM, 2),
            (10, CLASSIC, true, None, MIXED, 1),
        ],
        Family::Apart => &[
            (10, CLASSIC, false, Sunk, UNIFORM, 48),
            (10, CLASSIC, false, None, UNIFORM, 6),
            (8, &[4, 3, 2, 2], false, Cells, UNIFORM, 4),
            (12, &[5, 4, 3, 2, 1], false, Cells, UNIFORM, 3),
            (11, &[6, 4, 3], false, Length, UNIFORM, 3),
        ],
        Family::Packed => &[
            (8, &[4, 3, 3, 3, 2, 2, 2], false, Cells, UNIFORM, 20),
            (9, &[4, 4, 4, 3, 3, 3, 3, 3], false, Cells, UNIFORM, 14),
            (7, CLASSIC, false, Sunk, UNIFORM, 14),
            (8, CLASSIC, false, Sunk, UNIFORM, 6),
            (7, &[3, 2, 2, 1, 1, 1], false, Cells, UNIFORM, 6),
            (6, CLASSIC, true, Sunk, UNIFORM, 4),
        ],
    }
}

/// One lesson, with the results of its latest games.
pub(super) struct Lesson {
    /// The fleets of each placer, with that placer's share of the games.
    fleets: Vec<(Fleets, f64)>,
    board: Board,
    pub learner: Learner,
    pub games: u64,
    pub shots: usize,
    pub squared_errors: f32,
    /// The running mean of the squared error of a shot.
    pub noise: f32,
}

impl Lesson {
    /// `networks` are the policy and the critic.
    pub fn new(plan: LessonPlan, [policy, critic]: &[Network; 2]) -> Self {
        let (side, fleet, touch, announce, placers, games) = plan;
        let rules = Rules::new(side, side, fleet).expect("the lessons' rules are valid");
        let rules = rules.with_touch(touch).with_announce(announce);
        let fleets =
            |&(placer, share)| (Fleets::drawn(&rules, placer).expect("the fleet fits"), share);
        let policy = Policy::new(&rules, policy.clone());
        Self {
            fleets: placers.iter().map(fleets).collect(),
            board: Board::new(&rules),
            learner: Learner::new(Mixture::new(&rules, placers), policy, critic.clone()),
            games,
            shots: 0,
            squared_errors: 0.0,
            noise: 10.0,
        }
    }

    /// Plays this lesson's games for one step, and replaces the results of the last step.
    pub fn play(&mut self, [policy, critic]: &[Network; 2], first_game: u64, temperature: f32) {
        self.learner.policy.network.clone_from(policy);
        self.learner.critic.clone_from(critic);
        self.shots = 0;
        self.squared_errors = 0.0;
        for game in first_game..first_game + self.games {
            let rng = &mut Rng::stream(SEED, game, Purpose::Strategy);
            let mut ticket = f64::from(uniform(rng));
            let mut placer = 0;
            while placer + 1 < self.fleets.len() && ticket >= self.fleets[placer].1 {
                ticket -= self.fleets[placer].1;
                placer += 1;
            }
            self.fleets[placer].0.with(SEED, game, |ships| self.board.reset(ships));
            self.squared_errors += cpu::fastest_on(
                &mut self.learner,
                &mut self.board,
                #[inline(always)]
                |learner, board| learner.learn(board, temperature, rng),
            );
            self.shots += self.board.shots_used();
        }
        self.noise += NOISE_RATE * (self.squared_errors / self.shots as f32 - self.noise);
    }
}
