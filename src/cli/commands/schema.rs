//! `schema`

use clap::Args;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;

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
        // Formats such as uint32 are no part of the standard, and strict validators refuse them.
        let drop_format = |schema: &mut schemars::Schema| drop(schema.remove("format"));
        let settings = SchemaSettings::draft2020_12()
            .for_serialize()
            .with_transform(RecursiveTransform(drop_format));
        print_json(&settings.into_generator().into_root_schema_for::<Report>())
    }
}
