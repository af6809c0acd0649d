//! What a page shows of one entrant alone.

use serde::Serialize;

use super::TournamentPage;
use crate::bot::Submission;
use crate::report::Standing;
use crate::stats::{FailureExample, HeatMaps, pairs};

/// A failed game, and who played it.
pub(in crate::cli) struct Incident<'a> {
    /// The index of the pair, of the entrant that failed, and of its opponent.
    pub pair: usize,
    pub entrant: usize,
    opponent: usize,
    pub example: &'a FailureExample,
}

#[derive(Serialize)]
pub(super) struct Profile {
    build: Option<String>,
    /// The command, or else the strategy.
    run: String,
    placer: String,
    warnings: Vec<String>,
    slowest: Option<String>,
    maps: HeatMaps,
    failures: Vec<FailureKind>,
}

#[derive(Serialize)]
struct FailureKind {
    kind: &'static str,
    games: u64,
    example: Option<Example>,
}

#[derive(Serialize)]
struct Example {
    /// None for a trial game.
    opponent: Option<String>,
    game: u64,
    message: String,
    private: String,
    command: String,
}

impl Profile {
    pub fn new(
        page: &TournamentPage<'_>,
        entrant: usize,
        standing: &Standing,
        is_private: bool,
    ) -> Self {
        let listed = &page.report.entrants;
        let mut maps = HeatMaps::default();
        let mut incidents = Vec::new();
        for (pair, ((a, b), record)) in pairs(listed.len()).zip(page.records).enumerate() {
            let Some(side) = [a, b].iter().position(|&each| each == entrant) else { continue };
            let highlights = &record.highlights.sides[side];
            maps.merge(&highlights.maps);
            for example in &highlights.failures {
                incidents.push(Incident { pair, entrant, opponent: [b, a][side], example });
            }
        }
        // A student can repeat a game against a built-in strategy, but has no other student's bot.
        incidents.sort_by_key(|incident| {
            (listed[incident.opponent].identity.revision == 0, incident.example.game)
        });
        let example = |incident: &Incident<'_>| Example {
            opponent: (!incident.example.is_given_up)
                .then(|| listed[incident.opponent].identity.name.clone()),
            game: incident.example.game,
            message: incident.example.message.clone(),
            private: if is_private {
                incident.example.private.trim_start().into()
            } else {
                String::new()
            },
            command: (page.repeat)(incident),
        };
        let mut failures = Vec::new();
        for (kind, games) in standing.failures.by_kind().into_iter().filter(|&(_, games)| games > 0)
        {
            let first = incidents.iter().find(|each| each.example.kind == kind);
            failures.push(FailureKind {
                kind: kind.in_words(),
                games,
                example: first.map(example),
            });
        }
        let submission = page.submissions.get(entrant).copied().flatten();
        let timing = page.report.timing.entrants.get(entrant);
        Self {
            build: submission.and_then(Submission::build_command).map(String::from),
            run: submission
                .map_or(&*listed[entrant].identity.strategy, Submission::run_command)
                .into(),
            placer: listed[entrant].placer.clone(),
            warnings: submission.map(|each| each.warnings.clone()).unwrap_or_default(),
            slowest: timing.and_then(|timing| timing.slowest_move).map(time_in_words),
            maps,
            failures,
        }
    }
}

/// Such as `35 µs` or `1.2 s`.
pub(super) fn time_in_words(seconds: f64) -> String {
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (unit, size) = units.into_iter().find(|&(_, size)| seconds >= size).unwrap_or(("ns", 1e-9));
    let number = seconds / size;
    let decimals = usize::from(number < 10.0);
    format!("{number:.decimals$} {unit}")
}
