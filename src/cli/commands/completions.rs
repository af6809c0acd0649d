//! `completions`

use clap::Args;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::cli::args::program_name;
use crate::cli::exit::Outcome;
use crate::cli::render::print_plain;
use crate::strategy::Catalog;

/// Print shell completions
#[derive(Args)]
#[command(after_help = "Examples:
  source <(battleship completions bash)
  battleship completions fish > battleship.fish")]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub fn run(self, catalog: &Catalog) -> Outcome {
        let offer_names = |argument: clap::Arg| match argument.get_id().as_str() {
            "strategy" | "strategies" | "versus" => {
                argument.value_parser(PossibleValuesParser::new(catalog.names().map(String::from)))
            }
            _ => argument,
        };
        let mut command =
            crate::cli::command(catalog).mut_subcommands(|each| each.mut_args(offer_names));
        // Into memory first, because the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, program_name(), &mut script);
        print_plain(&String::from_utf8_lossy(&script))
    }
}
