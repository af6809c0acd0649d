//! Plays game 7 of seed 42 with `density`, and shows the odds of each shot.
//!
//! ```text
//! cargo run --no-default-features --example seeded_game
//! ```

use std::error::Error;

use battleship_lab::{Catalog, Dealer, OddsCounter, Placer, Rules, Shooter};

fn main() -> Result<(), Box<dyn Error>> {
    let rules = Rules::default();
    let mut game = Dealer::new(&rules, Placer::Uniform, 42)?.deal(7);
    let mut density = Shooter::new(&Catalog::default(), "density", &rules)?;
    let mut counter = OddsCounter::new(&rules);
    while !game.is_won() {
        let odds = counter.odds(game.observation())?;
        let shot = game.step(&mut density)?;
        println!("{shot} ({:.0}% to hit)", 100.0 * odds.probability(shot.cell()));
    }
    println!("{}\nThe fleet was {}.", game.observation(), game.layout());
    Ok(())
}
