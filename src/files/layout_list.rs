//! Writes a list of layouts as JSON.

use std::io::{self, Write};
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::fleet::Fleets;
use crate::report::RulesRecord;

/// The JSON that `battleship layouts` prints.
#[derive(Serialize)]
pub(crate) struct LayoutList<'a> {
    /// Already serialized, so that the rules are printed on one line.
    rules: Box<RawValue>,
    #[serde(skip_serializing_if = "String::is_empty")]
    notation: String,
    placer: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    placer_revision: Option<u32>,
    seed: u64,
    layouts: LazyLayouts<'a>,
}

/// Draws each layout as it is written, since the whole list may be larger than memory.
struct LazyLayouts<'a> {
    fleets: &'a Fleets,
    seed: u64,
    games: Range<u64>,
}

impl<'a> LayoutList<'a> {
    pub fn new(fleets: &'a Fleets, seed: u64, games: Range<u64>) -> Self {
        let layouts = LazyLayouts { fleets, seed, games };
        let rules = to_raw_value(&RulesRecord::from(fleets.rules())).expect("rules have text keys");
        let notation = fleets.rules().notation().settings().join(" ");
        Self {
            rules,
            notation,
            placer: fleets.name(),
            placer_revision: fleets.revision(),
            seed,
            layouts,
        }
    }

    pub fn write(&self, mut file: impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut file, self)?;
        writeln!(file)
    }
}

impl Serialize for LazyLayouts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let notation = self.fleets.rules().notation();
        let layout = |game| notation.write(self.fleets.layout(self.seed, game));
        serializer.collect_seq(self.games.clone().map(layout))
    }
}
