//! Keeps what each way of hiding has cost the opponent, and chooses among them.
//!
//! This is a bandit with discounted upper confidence bounds. Costs are in shares of the board's cells.

use crate::board::{Cell, Layout, Rules};

/// The weight of a game, as a share of the weight of the game after it.
const DECAY: f64 = 0.98;
/// Each way starts as if it had cost the usual shots, plus its head start, in this many games.
const STARTING_GAMES: f64 = 4.0;
/// A way is favoured by this much, divided by the root of its games, and times the fourth root of
/// the match's games up to a limit. So each is tried in time.
const CURIOSITY: f64 = 0.02;
const MOST_GAMES: f64 = 200.0;

#[derive(Clone, Copy)]
struct Account {
    head_start: f64,
    games: f64,
    total: f64,
}

pub struct Ledger {
    accounts: Vec<Account>,
    pub games: usize,
}

impl Ledger {
    /// Each way is first expected to cost this much more than is usual.
    pub fn new(head_starts: impl Iterator<Item = f64>) -> Self {
        let account = |head_start| Account { head_start, games: 0.0, total: 0.0 };
        Self { accounts: head_starts.map(account).collect(), games: 0 }
    }

    pub fn record(&mut self, way: usize, cost: f64) {
        self.games += 1;
        for account in &mut self.accounts {
            account.games *= DECAY;
            account.total *= DECAY;
        }
        self.accounts[way].games += 1.0;
        self.accounts[way].total += cost;
    }

    /// The index of the most promising way. A game must have been recorded.
    pub fn choose(&self) -> usize {
        // Each way counts for at most one game here, so that a long run of success with one does
        // not raise what is expected of the others.
        let mut usual = 0.0;
        let mut weights = 0.0;
        for account in &self.accounts {
            usual += (account.total - account.games * account.head_start) / (account.games + 1.0);
            weights += account.games / (account.games + 1.0);
        }
        usual /= weights;
        let curiosity = CURIOSITY * (self.games as f64).min(MOST_GAMES).sqrt().sqrt();
        let promise = |way: usize| {
            let Account { head_start, games, total } = self.accounts[way];
            let mean = (total + STARTING_GAMES * (usual + head_start)) / (games + STARTING_GAMES);
            mean + curiosity / (games + 1.0).sqrt()
        };
        (0..self.accounts.len())
            .max_by(|&one, &other| promise(one).total_cmp(&promise(other)))
            .unwrap_or(0)
    }
}

/// What this fleet cost an opponent who fired these shots. If the game ended before the fleet sank,
/// the rest is estimated: every cell left, and a search by diagonals for each ship not yet hit.
pub fn cost(rules: &Rules, fleet: &Layout, shots: &[Cell]) -> f64 {
    let unshot = (rules.area() - shots.len()) as f64;
    let mut cost = shots.len() as f64;
    let mut searches = 0.0;
    // A longer ship is mostly found during the search for a shorter one.
    for ship in fleet.ships().iter().rev() {
        let cells_left = ship.cells().filter(|cell| !shots.contains(cell)).count();
        cost += cells_left as f64;
        if cells_left == ship.length() {
            searches += 1.0;
            cost += unshot / (3.0 * searches * ship.length() as f64);
        }
    }
    cost / rules.area() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn it_settles_on_the_costliest_way_and_follows_a_change() {
        let mut rng = Rng::new(1);
        let mut ledger = Ledger::new([0.0, 0.03, 0.0].into_iter());
        let mut way = 0;
        for (costs, best) in [([0.45, 0.40, 0.55], 2), ([0.45, 0.40, 0.25], 0)] {
            let mut late_choices = 0;
            for game in 0..200 {
                ledger.record(way, costs[way] + 0.2 * (rng.fraction() - 0.5));
                way = ledger.choose();
                late_choices += usize::from(game >= 100 && way == best);
            }
            assert!(late_choices >= 85, "{late_choices}");
        }
    }

    #[test]
    fn a_finished_game_costs_its_shots_and_an_unfinished_one_more() {
        let rules = Rules::new(10, 1, &[3, 2]).unwrap();
        let fleet = "A1-A3 A5-A6".parse().unwrap();
        let shots: Vec<Cell> = rules.cells().take(6).collect();
        assert_eq!(cost(&rules, &fleet, &shots), 0.6);
        assert_eq!(cost(&rules, &fleet, &shots[..5]), 0.6);
        // Two hits are left, and a sixth of the six unshot cells must be searched.
        assert_eq!(cost(&rules, &fleet, &shots[..4]), 0.7);
    }
}
