//! Fleets as the JSON that `layouts` prints.

use std::io::{self, Write};
use std::ops::Range;

use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::fleet::Fleets;
use crate::report::RulesRecord;

/// Its layouts are drawn as they are written, since the list may be larger than memory.
#[derive(Serialize)]
pub(crate) struct LayoutList<'a> {
    /// On one line.
    rules: Box<RawValue>,
    placer: &'a str,
    seed: u64,
    layouts: Drawn<'a>,
}

struct Drawn<'a> {
    fleets: &'a Fleets,
    seed: u64,
    games: Range<u64>,
}

impl<'a> LayoutList<'a> {
    pub fn new(fleets: &'a Fleets, seed: u64, games: Range<u64>) -> Self {
        let layouts = Drawn { fleets, seed, games };
        let rules = to_raw_value(&RulesRecord::from(fleets.rules())).expect("rules have text keys");
        Self { rules, placer: fleets.name(), seed, layouts }
    }

    pub fn write(&self, mut file: impl Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut file, self)?;
        writeln!(file)
    }
}

impl Serialize for Drawn<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let layout = |game| self.fleets.layout(self.seed, game).to_string();
        serializer.collect_seq(self.games.clone().map(layout))
    }
}
