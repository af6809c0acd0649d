//! `strategies`

use clap::Args;

use crate::cli::args::Format;
use crate::cli::exit::Outcome;
use crate::cli::render::{print_json, print_plain};
use crate::strategy::{Catalog, Entry};

const BOTS: [(&str, &str); 2] = [
    ("exec:COMMAND", "A bot in any language that speaks the line protocol"),
    ("hackerrank:COMMAND", "A bot written for HackerRank"),
];

/// List the strategies, with their parameters and defaults
#[derive(Args)]
#[command(after_help = "Examples:
  battleship strategies --format json")]
pub struct Strategies {
    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,
}

impl Strategies {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        if self.format == Format::Json {
            return print_json(&catalog.entries());
        }
        let describe = |entry: &Entry| {
            let parameters = entry
                .parameters
                .iter()
                .map(|p| format!("    {}={}: {}\n", p.name, p.default, p.about));
            format!("{}\n    {}\n{}", entry.name, entry.about, parameters.collect::<String>())
        };
        let bots = BOTS.iter().map(|(name, about)| format!("{name}\n    {about}\n"));
        let list: String = catalog.entries().iter().map(describe).chain(bots).collect();
        print_plain(&format!(
            "{list}\nSet a parameter as NAME:key=value. The values shown are the defaults.\n"
        ))
    }
}

/// A line for each strategy, for `--help`.
pub fn strategy_summary(catalog: &Catalog) -> String {
    let listed = catalog.entries().iter().map(|entry| (entry.name.as_str(), entry.about.as_str()));
    let lines = listed.chain(BOTS).map(|(name, about)| format!("  {name:<19} {about}\n"));
    format!("Strategies:\n{}", lines.collect::<String>())
}
