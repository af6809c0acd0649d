//! `strategies`

use clap::Args;

use crate::cli::args::Format;
use crate::cli::exit::Outcome;
use crate::cli::render::{print_json, print_plain};
use crate::game::{ListedPlacer, placers};
use crate::strategy::{Catalog, Entry};

const BOTS: [(&str, &str); 2] = [
    ("exec:COMMAND", "A bot in any language that speaks the line protocol"),
    ("hackerrank:COMMAND", "A bot written for HackerRank"),
];

/// List the strategies, with their parameters and defaults, and the placers
#[derive(Args)]
#[command(after_help = "Examples:
  battleship strategies --format json
  battleship strategies --placers --format json")]
pub struct Strategies {
    /// What to print
    #[arg(long, short, default_value = "text")]
    format: Format,

    /// List only the placers. Without this, JSON has only the strategies
    #[arg(long)]
    placers: bool,
}

impl Strategies {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        match (self.format == Format::Json, self.placers) {
            (true, true) => print_json(&placers(catalog)),
            (true, false) => print_json(&catalog.entries()),
            (false, true) => print_plain(&placer_list(catalog)),
            (false, false) => {
                print_plain(&format!("{}\n{}", strategy_list(catalog), placer_list(catalog)))
            }
        }
    }
}

fn strategy_list(catalog: &Catalog) -> String {
    let describe = |entry: &Entry| {
        let parameters =
            entry.parameters.iter().map(|p| format!("    {}={}: {}\n", p.name, p.default, p.about));
        format!("{}\n    {}\n{}", entry.name, entry.about, parameters.collect::<String>())
    };
    let bots = BOTS.iter().map(|(name, about)| format!("{name}\n    {about}\n"));
    let list: String = catalog.entries().iter().map(describe).chain(bots).collect();
    format!("{list}\nSet a parameter as NAME:key=value. The values shown are the defaults.\n")
}

fn placer_list(catalog: &Catalog) -> String {
    let mut list = String::from("Placers, for --placer or PLACER/STRATEGY:\n");
    for ListedPlacer { name, about, revision, needs_match, .. } in placers(catalog) {
        let only = if needs_match { "; only in a match" } else { "" };
        let revision = revision.map_or(String::new(), |number| format!(" (revision {number})"));
        list += &format!("  {name:<11} {about}{only}{revision}\n");
    }
    list
}

/// A line for each strategy, for `--help`.
pub fn strategy_summary(catalog: &Catalog) -> String {
    let listed = catalog.entries().iter().map(|entry| (entry.name.as_str(), entry.about.as_str()));
    let lines = listed.chain(BOTS).map(|(name, about)| format!("  {name:<19} {about}\n"));
    format!("Strategies:\n{}", lines.collect::<String>())
}
