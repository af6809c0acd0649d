//! What the page of a tournament or a contest holds, for everyone and for one entry's author.

use serde::Serialize;

use super::entrant::{Incident, Profile, time_in_words};
use super::{Content, Labels, render};
use crate::board::Rules;
use crate::bot::Submission;
use crate::cli::render::tournament::{caption, ratings_note, tables};
use crate::cli::render::value::{Value, or_dash};
use crate::report::{Document, Standing, TournamentReport};
use crate::run::{PairRecord, explain, flags_for_notation};
use crate::stats::{ELO_LIMIT, PairTally, Reason, StoredGame, pairs};
use crate::strategy::StrategyError;
use crate::text::counted;

pub(in crate::cli) struct TournamentPage<'a> {
    pub title: String,
    pub report: &'a TournamentReport,
    pub rules: &'a Rules,
    /// For each pair.
    pub records: &'a [PairRecord],
    /// For each entrant of a contest, what was handed in, unless it is the host's.
    pub submissions: Vec<Option<&'a Submission>>,
    /// The names of the entries that did not play, and why.
    pub rejected: Vec<(&'a str, &'a StrategyError)>,
    /// Gives the command that plays a failed game again.
    pub repeat: &'a dyn Fn(&Incident<'_>) -> String,
}

/// A line of the standings, in words.
#[derive(Serialize)]
pub(super) struct Row {
    name: String,
    elo: String,
    interval: String,
    /// The interval's low end, the rating and the high end, in percent of the chart's width.
    bar: Option<[f64; 3]>,
    /// For each end, true if the games set no bound there.
    is_open: [bool; 2],
    won: String,
    shots: String,
    against: String,
    time: String,
    failed: String,
}

/// Each array has a value for each side.
#[derive(Serialize)]
pub(super) struct Pair<'a> {
    entrants: [usize; 2],
    games: u64,
    wins: [u64; 2],
    /// The 95% interval of the win rate.
    intervals: [Option<[f64; 2]>; 2],
    shots: [Option<f64>; 2],
    telling: &'a [(Reason, StoredGame)],
}

#[derive(Serialize)]
pub(super) struct RejectedEntry {
    name: String,
    reason: String,
    private: String,
}

impl<'a> TournamentPage<'a> {
    /// The page for everyone. It has no seed of a contest, and no bot's standard error.
    pub fn public(&self) -> String {
        render(&self.content(None))
    }

    /// The report for the author of one entry: the standings, and all about that entry alone.
    pub fn private(&self, name: &'a str) -> String {
        render(&self.content(Some(name)))
    }

    fn content(&self, author: Option<&'a str>) -> Content<'a> {
        let report = self.report;
        let is_shown = |name: &str| author.is_none_or(|author| author == name);
        let mut places = vec![0; report.entrants.len()];
        let mut standings = Vec::new();
        let mut profiles = Vec::new();
        for (place, standing) in report.standings.iter().enumerate() {
            let listed =
                report.entrants.iter().position(|each| each.identity.name == standing.name);
            let entrant = listed.expect("the standings are of the entrants");
            places[entrant] = place;
            standings.push(self.row(entrant, standing));
            let profile = || Profile::new(self, entrant, standing, author.is_some());
            profiles.push(is_shown(&standing.name).then(profile));
        }
        let mut shown_pairs = Vec::new();
        for (((a, b), pair), record) in pairs(places.len()).zip(&report.pairs).zip(self.records) {
            if is_shown(&pair.a) || is_shown(&pair.b) {
                let [of_a, of_b] = pair.counts.sides;
                let reversed = PairTally { sides: [of_b, of_a], ..pair.counts };
                shown_pairs.push(Pair {
                    entrants: [places[a], places[b]],
                    games: pair.games,
                    wins: [pair.a_wins, pair.b_wins],
                    intervals: [pair.ci95, reversed.ci95()]
                        .map(|ends| ends.map(|ends| ends.map(short))),
                    shots: [pair.a_mean_shots, pair.b_mean_shots].map(|mean| mean.map(short)),
                    telling: &record.highlights.games,
                });
            }
        }
        let rejected = |&(name, error): &(&str, &StrategyError)| RejectedEntry {
            name: name.into(),
            reason: explain(error).lines().next().unwrap_or_default().into(),
            private: if author.is_some() {
                error.private().trim_start().into()
            } else {
                String::new()
            },
        };
        Content {
            title: self.title.clone(),
            caption: caption(report).lines().map(String::from).collect(),
            notes: [ratings_note(report), self.coverage_note(), self.notation_note()]
                .into_iter()
                .flatten()
                .collect(),
            labels: Labels::of(self.rules),
            standings,
            profiles,
            pairs: shown_pairs,
            rejected: self
                .rejected
                .iter()
                .filter(|(name, _)| is_shown(name))
                .map(rejected)
                .collect(),
            author,
            replay: None,
        }
    }

    fn row(&self, entrant: usize, standing: &Standing) -> Row {
        let [low, high] = standing.elo_ci95;
        let time = self.report.timing.entrants.get(entrant).and_then(|time| time.seconds_per_move);
        Row {
            name: standing.name.clone(),
            elo: tables::elo(self.report, standing).text,
            interval: tables::elo_interval(standing).text,
            bar: self
                .report
                .has_ratings()
                .then(|| [low, standing.elo, high].map(|elo| self.on_chart(elo))),
            is_open: [low <= -ELO_LIMIT, high >= ELO_LIMIT],
            won: Value::share(tables::share(standing.wins, standing.games)).text,
            shots: Value::rounded(standing.mean_shots, 1).text,
            against: Value::rounded(standing.mean_shots_against, 1).text,
            time: or_dash(time.map(time_in_words)),
            failed: Value::count(standing.failures.total()).text,
        }
    }

    /// The chart spans the ratings of the entrants that won a game. Others would squeeze it.
    fn on_chart(&self, elo: f64) -> f64 {
        let mut least = -1.0;
        let mut most = 1.0;
        for standing in self.report.standings.iter().filter(|standing| standing.wins > 0) {
            let ends = standing.elo_ci95.into_iter().filter(|end| end.abs() < ELO_LIMIT);
            for value in ends.chain([standing.elo]) {
                least = f64::min(least, value);
                most = f64::max(most, value);
            }
        }
        short((4.0 + 92.0 * (elo - least) / (most - least)).clamp(0.0, 100.0))
    }

    /// An entry's author needs these flags to check it.
    fn notation_note(&self) -> Option<String> {
        let flags = flags_for_notation(self.rules.notation());
        (!flags.is_empty()).then(|| format!("Cells are named as under {}.", flags.join(" ")))
    }

    /// A resumed tournament has the counts of its earlier games, but nothing else of them.
    fn coverage_note(&self) -> Option<String> {
        let recorded: u64 = self.records.iter().map(|record| record.counts.games).sum();
        (recorded < self.report.games_played()).then(|| {
            let games = counted(recorded, "game");
            format!(
                "The maps, failures and games shown are from the {games} played since resuming."
            )
        })
    }
}

/// Rounded to keep the page small.
fn short(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
