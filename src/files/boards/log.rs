//! The fleets of a game log, in the order of their games' numbers.

use std::collections::BTreeMap;

use super::{BadInput, BadLine, Boards};
use crate::board::{Layout, Rules};
use crate::files::log;

pub(super) fn read(content: &str, boards: &mut Boards<'_>) -> Result<(), BadLine> {
    let has_header = !content.trim_start().starts_with(['[', '{']);
    let mut checked = String::new();
    let mut fleets = BTreeMap::new();
    for (line, row) in (1 + usize::from(has_header)..).zip(log::rows(content.as_bytes())) {
        let row = row.map_err(|error| BadInput::new(format!("{error}; correct it")).at(line))?;
        if row.rules != checked && !row.rules.is_empty() {
            let stated = Rules::from_settings(&row.rules).map_err(BadInput::from);
            stated.and_then(|stated| boards.check_stated(&stated)).map_err(|why| why.at(line))?;
            checked = row.rules;
        }
        let layout = row.layout.parse::<Layout>().map_err(|why| BadInput::from(why).at(line))?;
        // A game has a row for each strategy. Counted twice, it would narrow the intervals. But each
        // side of a duel has its own fleet, and another fleet under one number is another run's.
        let key = |run: usize| (run, row.game, row.first == Some(0.0));
        let is_own = |&run: &usize| fleets.get(&key(run)).is_none_or(|(known, _)| *known == layout);
        let run = (0..fleets.len()).find(is_own).unwrap_or(fleets.len());
        fleets.entry(key(run)).or_insert((layout, line));
    }
    fleets.values().try_for_each(|(layout, line)| boards.add(layout).map_err(|why| why.at(*line)))
}
