//! `schema`

use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;

use crate::cli::exit::Outcome;
use crate::cli::render::print_json;
use crate::report::{ExploitReport, Report, SolveReport, TournamentReport};

/// Print the JSON Schema of a result document
#[derive(Args)]
#[command(after_help = "Examples:
  battleship schema > result.schema.json
  battleship schema tournament > tournament.schema.json")]
pub struct Schema {
    /// Which document
    #[arg(default_value = "result")]
    kind: DocumentKind,
}

#[derive(Clone, Copy, ValueEnum)]
enum DocumentKind {
    /// Of simulate and compare
    Result,
    /// Of tournament and contest
    Tournament,
    /// Of exploit
    Exploit,
    /// Of solve
    Solve,
}

impl Schema {
    pub fn run(self) -> Outcome {
        // Formats such as uint32 are not part of the standard, and strict validators refuse them.
        let drop_format = |schema: &mut schemars::Schema| drop(schema.remove("format"));
        let settings = SchemaSettings::draft2020_12()
            .for_serialize()
            .with_transform(RecursiveTransform(drop_format));
        let generator = settings.into_generator();
        print_json(&match self.kind {
            DocumentKind::Result => generator.into_root_schema_for::<Report>(),
            DocumentKind::Tournament => generator.into_root_schema_for::<TournamentReport>(),
            DocumentKind::Exploit => generator.into_root_schema_for::<ExploitReport>(),
            DocumentKind::Solve => generator.into_root_schema_for::<SolveReport>(),
        })
    }
}
