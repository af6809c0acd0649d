//! Placers that react to a match, each in its own way.

use std::collections::HashMap;

use battleship_lab::{
    Board, Cell, Dealer, Debrief, Hider, Layout, Placer, Rng, Rules, Ship, StrategyError,
};

fn draw(dealer: &Dealer, rng: &mut Rng) -> Layout {
    dealer.deal(rng.next_u64()).layout()
}

/// Hides away from the cells that the opponent fires at early, as Dreadnought does. That bot won the
/// Stack Overflow contest of 2009.
pub struct Shy {
    dealer: Dealer,
    danger: HashMap<Cell, f64>,
}

impl Shy {
    /// It hides the safest of this many uniform fleets.
    const FLEETS: usize = 100;

    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        Ok(Self { dealer: Dealer::new(rules, Placer::Uniform, 0)?, danger: HashMap::new() })
    }

    fn danger(&self, fleet: &Layout) -> f64 {
        let cells = fleet.ships().iter().flat_map(|ship| ship.cells());
        cells.filter_map(|cell| self.danger.get(&cell)).sum()
    }
}

impl Hider for Shy {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        let mut safest = draw(&self.dealer, rng);
        for _ in 1..Self::FLEETS {
            let fleet = draw(&self.dealer, rng);
            if self.danger(&fleet) < self.danger(&safest) {
                safest = fleet;
            }
        }
        Ok(safest)
    }

    fn learn(&mut self, game: &Debrief) {
        for (earlier, &cell) in game.their_shots().iter().enumerate() {
            *self.danger.entry(cell).or_default() += 1.0 / (earlier + 1) as f64;
        }
    }
}

/// Searches for the fleet that the shots of the last game would have found latest.
pub struct Searcher {
    rules: Rules,
    dealer: Dealer,
    last_shots: Vec<Cell>,
}

impl Searcher {
    const MOVES: usize = 300;

    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        let dealer = Dealer::new(rules, Placer::Uniform, 0)?;
        Ok(Self { rules: rules.clone(), dealer, last_shots: Vec::new() })
    }

    /// The shots that were fired before one would have hit this ship.
    fn lateness(&self, ship: Ship) -> usize {
        self.last_shots.iter().take_while(|&&shot| ship.cells().all(|cell| cell != shot)).count()
    }

    fn is_legal(&self, ships: &[Ship]) -> bool {
        let mut board = Board::new(&self.rules);
        ships.iter().all(|ship| board.place(ship.start(), ship.length(), ship.direction()).is_ok())
    }
}

impl Hider for Searcher {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        let mut ships = draw(&self.dealer, rng).ships().to_vec();
        for _ in 0..Self::MOVES {
            let index = rng.below(ships.len());
            let mut moved = ships.clone();
            moved[index] = draw(&self.dealer, rng).ships()[index];
            if self.lateness(moved[index]) > self.lateness(ships[index]) && self.is_legal(&moved) {
                ships = moved;
            }
        }
        Ok(ships.into_iter().collect())
    }

    fn learn(&mut self, game: &Debrief) {
        self.last_shots = game.their_shots().to_vec();
    }
}

/// Keeps to one placer for a while, and then changes to another.
pub struct Switcher {
    dealers: Vec<Dealer>,
    habit: usize,
    games: usize,
}

impl Switcher {
    const GAMES_PER_HABIT: usize = 20;

    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        let mut dealers = Vec::new();
        for placer in [Placer::Edges, Placer::Clustered, Placer::Spread, Placer::Human] {
            dealers.push(Dealer::new(rules, placer, 0)?);
        }
        Ok(Self { dealers, habit: 0, games: 0 })
    }
}

impl Hider for Switcher {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        if self.games.is_multiple_of(Self::GAMES_PER_HABIT) {
            self.habit = (self.habit + 1 + rng.below(self.dealers.len() - 1)) % self.dealers.len();
        }
        self.games += 1;
        Ok(draw(&self.dealers[self.habit], rng))
    }
}
