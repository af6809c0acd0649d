//! Placers that react to a match, each in its own way.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Display;

use battleship_lab::{
    Board, Cell, Dealer, Debrief, Direction, Hider, Layout, Placer, Rng, Rules, Ship, StrategyError,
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

/// Hides the fleets of a file in order, each turned or mirrored at random. With the fleets that
/// `exploit` finds for its opponent, it is a hider who knows that opponent.
pub struct Scripted {
    rules: Rules,
    fleets: Vec<Layout>,
    games: usize,
}

impl Scripted {
    /// The environment variable that names the file, which has a layout on each line.
    const FILE: &str = "SPARRING_FLEETS";

    pub fn new(rules: &Rules) -> Result<Self, StrategyError> {
        let path = std::env::var(Self::FILE).map_err(|_| {
            StrategyError::new(format!("set {} to a file with a layout on each line", Self::FILE))
        })?;
        let refuse = |cause: &dyn Display| StrategyError::new(format!("{path}: {cause}"));
        let bytes = std::fs::read(&path).map_err(|error| refuse(&error))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mut fleets = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            if !line.trim().is_empty() {
                let at_line = |error| refuse(&format!("line {}: {error}", index + 1));
                fleets.push(Self::read(rules, line).map_err(at_line)?);
            }
        }
        if fleets.is_empty() {
            return Err(refuse(&"it has no layouts; write one on each line"));
        }
        Ok(Self { rules: rules.clone(), fleets, games: 0 })
    }

    fn read(rules: &Rules, line: &str) -> Result<Layout, Box<dyn Error>> {
        let fleet: Layout = line.parse()?;
        let mut board = Board::new(rules);
        for ship in fleet.ships() {
            board.place(ship.start(), ship.length(), ship.direction()).map_err(|error| {
                format!("{ship} breaks the rules; move it, or play by the file's rules: {error}")
            })?;
        }
        if fleet.ships().len() < rules.fleet().len() {
            return Err(format!("the fleet needs {} ships", rules.fleet().len()).into());
        }
        Ok(fleet)
    }

    fn image(&self, ship: Ship, [flips, mirrors, transposes]: [bool; 3]) -> Option<Ship> {
        let rows_below = self.rules.height() - ship.end().row() - 1;
        let columns_after = self.rules.width() - ship.end().column() - 1;
        let row = if flips { rows_below } else { ship.start().row() };
        let column = if mirrors { columns_after } else { ship.start().column() };
        if !transposes || self.rules.width() != self.rules.height() {
            return Ship::new(Cell::new(row, column)?, ship.length(), ship.direction());
        }
        let is_across = ship.direction() == Direction::Across;
        let direction = if is_across { Direction::Down } else { Direction::Across };
        Ship::new(Cell::new(column, row)?, ship.length(), direction)
    }
}

impl Hider for Scripted {
    fn place(&mut self, rng: &mut Rng) -> Result<Layout, StrategyError> {
        let fleet = &self.fleets[self.games % self.fleets.len()];
        self.games += 1;
        let view = [(); 3].map(|()| rng.below(2) == 1);
        let image = |&ship| self.image(ship, view).expect("the image is on the board");
        Ok(fleet.ships().iter().map(image).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_takes_only_legal_fleets_and_hides_every_image() {
        let rules = Rules::new(5, 5, &[3, 2]).unwrap();
        for bad in ["junk", "A1-A3", "A1-A3 A1-B1", "A1-A3 F1-F2", "A1-A4 C1-C2"] {
            assert!(Scripted::read(&rules, bad).is_err(), "{bad}");
        }
        let off_board = Scripted::read(&rules, "A1-A3 F1-F2").unwrap_err();
        assert!(off_board.to_string().starts_with("F1-F2 breaks the rules"));
        let fleets = vec![Scripted::read(&rules, "A1-A3 C2-D2").unwrap()];
        let mut scripted = Scripted { rules: rules.clone(), fleets, games: 0 };
        let mut rng = Rng::new(1);
        let images: std::collections::HashSet<String> =
            (0..100).map(|_| scripted.place(&mut rng).unwrap().to_string()).collect();
        assert_eq!(images.len(), 8);
        assert!(images.iter().all(|image| Scripted::read(&rules, image).is_ok()));
    }
}
