//! Joins the shards of one run into one document.

use thiserror::Error;

use super::document::{Difference, Document};
use super::header::{Stop, Timing};
use crate::board::{HasRemedy, Remedy};
use crate::text::joined;

/// The most gaps that a message lists.
const MAX_GAPS_LISTED: usize = 10;

/// Why documents cannot be merged. The errors name the files.
#[derive(Debug, Error)]
pub(crate) enum MergeError {
    #[error("{0} and {1} differ in {2}; merge only shards of one experiment")]
    DifferentRuns(String, String, Difference),
    #[error("{one} and {other} overlap: both hold {units} {first} to {last}; give each shard once")]
    Overlap { one: String, other: String, units: &'static str, first: u64, last: u64 },
    #[error("{0} {1} are missing")]
    Gaps(&'static str, String),
}

impl HasRemedy for MergeError {
    fn remedy(&self) -> Option<Remedy> {
        matches!(self, Self::Gaps(..)).then_some(Remedy::MissingShards)
    }
}

/// Merges documents, each given with its file's name. There must be at least one.
pub(crate) fn merge<D: Document>(parts: &[(String, D)], allow_gaps: bool) -> Result<D, MergeError> {
    let (first_name, first) = &parts[0];
    for (name, part) in parts {
        if let Some(difference) = first.difference(part) {
            return Err(MergeError::DifferentRuns(first_name.clone(), name.clone(), difference));
        }
    }
    let mut merged = first.clone();
    let run = merged.run_mut();
    run.played = join_ranges(parts)?;
    run.shard = None;
    run.log = None;
    let gaps = gaps(&run.played, run.units_to_play().end);
    let mut stops = parts.iter().map(|(_, part)| part.run().stopped);
    run.stopped =
        if let Some(early) = stops.find(|stop| matches!(stop, Stop::Precision | Stop::Decided)) {
            early
        } else if gaps.is_empty() {
            Stop::Games
        } else if allow_gaps {
            Stop::Unfinished
        } else {
            return Err(MergeError::Gaps(D::KIND.units(), describe_gaps(&gaps, parts)));
        };

    let mut tally = first.tally();
    for (_, part) in &parts[1..] {
        part.merge_tally(&mut tally);
    }
    merged.summarise(&tally);
    let timings = || parts.iter().map(|(_, part)| part.timing());
    let seconds = timings().map(|timing| timing.seconds).sum::<f64>().clamp(0.0, f64::MAX);
    let threads = timings().map(|timing| timing.threads).max().unwrap_or(0);
    merged.set_timing(Timing::new(seconds, threads, merged.games_played()));
    Ok(merged)
}

/// The ranges played by all the parts, sorted, with neighbours joined. Overlaps are refused.
fn join_ranges<D: Document>(parts: &[(String, D)]) -> Result<Vec<[u64; 2]>, MergeError> {
    let mut ranges = Vec::new();
    for (name, part) in parts {
        ranges.extend(part.run().played.iter().map(|&range| (range, name)));
    }
    ranges.sort();
    for pair in ranges.windows(2) {
        let [([_, earlier_end], one), ([first, end], other)] = [pair[0], pair[1]];
        if first < earlier_end {
            let last = earlier_end.min(end) - 1;
            return Err(MergeError::Overlap {
                one: one.clone(),
                other: other.clone(),
                units: D::KIND.units(),
                first,
                last,
            });
        }
    }
    let runs = ranges.chunk_by(|(earlier, _), (later, _)| earlier[1] == later[0]);
    Ok(runs.map(|run| [run[0].0[0], run[run.len() - 1].0[1]]).collect())
}

/// The ranges below `games` that were not played.
fn gaps(played: &[[u64; 2]], games: u64) -> Vec<[u64; 2]> {
    let ends = [&[0], played.as_flattened(), &[games]].concat();
    ends.as_chunks().0.iter().copied().filter(|[first, end]| first < end).collect()
}

/// Lists the missing ranges for a message, with the shards that would hold them.
fn describe_gaps(gaps: &[[u64; 2]], parts: &[(String, impl Document)]) -> String {
    let run = parts[0].1.run();
    let shards = parts.iter().find_map(|(_, part)| part.run().shard).zip(run.games);
    let describe = |&[first, end]: &[u64; 2]| {
        let shards = shards.map_or(String::new(), |([_, count], games)| {
            let shard_of = |game| (u128::from(game) * u128::from(count)).div_ceil(games.into());
            match (shard_of(first + 1), shard_of(end)) {
                (low, high) if low == high => format!(" (shard {low}/{count})"),
                (low, high) => format!(" (shards {low}/{count} to {high}/{count})"),
            }
        });
        match run.games {
            Some(_) => format!("{first} to {}{shards}", end - 1),
            None => format!("from {first} on"),
        }
    };
    let more = if gaps.len() > MAX_GAPS_LISTED { " and more" } else { "" };
    joined(gaps.iter().take(MAX_GAPS_LISTED).map(describe), ", ") + more
}
