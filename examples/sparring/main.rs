//! The whole command line, with sparring partners for the match player.
//!
//! ```text
//! cargo run --release --example sparring -- tournament evasive/adaptive shy/sampler --games 1k
//! ```

mod hiders;
mod shooters;

use std::process::ExitCode;

use battleship_lab::{Catalog, Entry, cli};

use self::hiders::{Scripted, Searcher, Shy, Switcher};
use self::shooters::{Counter, Sampler};

fn main() -> ExitCode {
    let sampler = Entry::new("sampler", "Samples layouts, and doubts ships that touch", |setup| {
        Sampler::new(setup.rules())
    });
    let counter = Entry::new("counter", "Learns how often each cell holds a ship", |setup| {
        Counter::new(setup.rules())
    });
    let catalog = Catalog::default()
        .with(sampler)
        .with(counter.learns())
        .with_placer("shy", Shy::new)
        .with_placer("searcher", Searcher::new)
        .with_placer("scripted", Scripted::new)
        .with_placer("switcher", Switcher::new);
    cli::main(catalog)
}
