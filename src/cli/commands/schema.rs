//! `schema`

use clap::Args;

use crate::cli::exit::Outcome;
use crate::cli::render::print_json;
use crate::report::Report;

/// Print the JSON Schema of the result document
#[derive(Args)]
#[command(after_help = "Examples:
  battleship schema > result.schema.json")]
pub struct Schema;

impl Schema {
    pub fn run(self) -> Outcome {
        let settings = schemars::generate::SchemaSettings::draft2020_12().for_serialize();
        print_json(&settings.into_generator().into_root_schema_for::<Report>())
    }
}
