//! A Battleship bot that shoots and hides its own fleet. Check it with:
//!
//!     battleship check-bot .
//!
//! Start from here: `shoot` and `place` are the two methods to improve.
//! Print only shots and fleets with `println!`. Use `eprintln!` for anything else.

use std::collections::HashSet;
use std::io;

/// A row and a column, from 0.
type Cell = (i32, i32);

#[derive(Default)]
struct Bot {
    width: i32,
    height: i32,
    fleet: Vec<i32>,
    may_touch: bool,
    letters_are_columns: bool,
    first_number: i32,
    shot: HashSet<Cell>,
    hits: HashSet<Cell>,
    random_state: u64,
}

impl Bot {
    /// A random number from 0 up to `bound`. It repeats for the same seed.
    fn random_below(&mut self, bound: i32) -> i32 {
        let product = self.random_state.wrapping_mul(6364136223846793005);
        self.random_state = product.wrapping_add(1442695040888963407);
        (self.random_state >> 33) as i32 % bound
    }

    /// Fires beside a hit, or else on a dark square of a chessboard.
    fn shoot(&mut self) -> String {
        let mut best = (0, 0);
        let mut best_score = -1;
        for row in 0..self.height {
            for column in 0..self.width {
                if self.shot.contains(&(row, column)) {
                    continue;
                }
                let mut score = self.random_below(100) + 100 * ((row + column) % 2);
                for (down, across) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                    if self.hits.contains(&(row + down, column + across)) {
                        score += 200;
                    }
                }
                if score > best_score {
                    best = (row, column);
                    best_score = score;
                }
            }
        }
        self.spell(best)
    }

    /// Places the ships at random, and starts over if one finds no room.
    fn place(&mut self) -> String {
        let gap = if self.may_touch { 0 } else { 1 };
        let mut ships: Vec<(Cell, Cell)> = Vec::new();
        let mut tries = 0;
        while ships.len() < self.fleet.len() {
            tries += 1;
            if tries % 10_000 == 0 {
                ships.clear();
            }
            let reach = self.fleet[ships.len()] - 1;
            let top = self.random_below(self.height);
            let left = self.random_below(self.width);
            let is_down = self.random_below(2) == 0;
            let bottom = if is_down { top + reach } else { top };
            let right = if is_down { left } else { left + reach };
            let clashes = ships.iter().any(|(start, end)| {
                top <= end.0 + gap
                    && start.0 <= bottom + gap
                    && left <= end.1 + gap
                    && start.1 <= right + gap
            });
            if bottom < self.height && right < self.width && !clashes {
                ships.push(((top, left), (bottom, right)));
            }
        }
        let names =
            ships.iter().map(|&(start, end)| format!("{}-{}", self.spell(start), self.spell(end)));
        names.collect::<Vec<String>>().join(" ")
    }

    /// Reads a setting such as `size=10x10`.
    fn read_rule(&mut self, setting: &str) {
        let (key, value) = setting.split_once('=').unwrap_or_default();
        let numbers: Vec<i32> = value.split(['x', ',']).flat_map(str::parse).collect();
        match key {
            "size" => (self.width, self.height) = (numbers[0], numbers[1]),
            "fleet" => self.fleet = numbers,
            "touch" => self.may_touch = value == "yes",
            "letters" => self.letters_are_columns = value == "columns",
            "first" => self.first_number = numbers[0],
            _ => {}
        }
    }

    fn spell(&self, (row, column): Cell) -> String {
        let (letter, number) = if self.letters_are_columns { (column, row) } else { (row, column) };
        format!("{}{}", char::from(b'A' + letter as u8), number + self.first_number)
    }

    fn parse(&self, name: &str) -> Cell {
        let letter = i32::from(name.as_bytes()[0] - b'A');
        let number =
            name[1..].parse::<i32>().expect("a cell ends with a number") - self.first_number;
        if self.letters_are_columns { (number, letter) } else { (letter, number) }
    }
}

fn main() {
    let mut bot = Bot { first_number: 1, ..Bot::default() };
    for line in io::stdin().lines().map_while(Result::ok) {
        let words: Vec<&str> = line.split(' ').collect();
        match words[0] {
            "battleship" => {
                for setting in words {
                    bot.read_rule(setting);
                }
            }
            "game" => {
                bot.random_state = words[1].parse().expect("a seed is a number");
                bot.shot.clear();
                bot.hits.clear();
            }
            "place" => println!("{}", bot.place()),
            "shoot" => println!("{}", bot.shoot()),
            "answer" => {
                let cell = bot.parse(words[1]);
                bot.shot.insert(cell);
                if words[2].starts_with("hit") {
                    bot.hits.insert(cell);
                }
            }
            // After each game come their-fleet, their-shots and result, which a bot may learn from.
            _ => {}
        }
    }
}
