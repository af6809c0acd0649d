//! Groups of flags that several commands share.

mod fleets;
pub(super) mod numbers;
mod position;
mod rules;

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
pub(super) use fleets::FleetArgs;
pub(super) use position::PositionArgs;
pub(super) use rules::RulesArgs;

use crate::board::{Notation, Rules};
use crate::bot::{BotSettings, Sandbox, Timeouts, read_memory};
use crate::game::Resolver;
use crate::report::Schedule;
pub(super) use crate::run::DEFAULT_ADVISER;
use crate::run::{Tournament, flags_for_bots};
use crate::strategy::Catalog;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// The formats of a result document.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum ReportFormat {
    Text,
    Json,
    Csv,
    Markdown,
}

/// The formats of a tournament, which can also be a page.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum TournamentFormat {
    Text,
    Json,
    Csv,
    Markdown,
    Html,
}

/// The flags that `tournament` and `contest` share.
#[derive(Args)]
pub struct MatchArgs {
    /// Games for each pair, such as 500, 1e4 or 100k
    #[arg(long, short = 'n', value_name = "N", value_parser = numbers::games)]
    #[arg(default_value_t = Tournament::DEFAULT_GAMES, allow_negative_numbers = true)]
    pub games: u64,

    /// Games in a match, up to 100k. Entrants remember within a match, never between matches
    #[arg(long = "match", value_name = "M", value_parser = numbers::games_up_to(Schedule::MAX_MATCH))]
    #[arg(default_value_t = Tournament::DEFAULT_MATCH, allow_negative_numbers = true)]
    pub match_length: u64,

    /// What to print
    #[arg(long, short, default_value = "text")]
    format: TournamentFormat,

    /// Add each pair's figures to text; in CSV, print them instead of the standings
    #[arg(long)]
    pairs: bool,
}

impl MatchArgs {
    /// How to print the document, or `None` if a page is wanted instead.
    pub(super) fn printing(&self) -> Option<Printing> {
        let format = match self.format {
            TournamentFormat::Text => ReportFormat::Text,
            TournamentFormat::Json => ReportFormat::Json,
            TournamentFormat::Csv => ReportFormat::Csv,
            TournamentFormat::Markdown => ReportFormat::Markdown,
            TournamentFormat::Html => return None,
        };
        Some(Printing::new(format, self.pairs))
    }

    /// The flags that set the games, ready for a shell.
    pub fn flags(&self) -> String {
        format!("--games {} --match {}", self.games, self.match_length)
    }
}

/// How to print a result document.
#[derive(Clone, Copy)]
pub(super) struct Printing {
    pub format: ReportFormat,
    /// Whether text gives every pair, however many strategies there are.
    pub pairs: bool,
    /// For the labels of any boards that are drawn.
    pub notation: Notation,
}

impl Printing {
    pub fn new(format: ReportFormat, pairs: bool) -> Self {
        Self { format, pairs, notation: Notation::default() }
    }
}

#[derive(Args)]
pub struct ListArgs {
    /// Repeat each strategy that contains {NAME}, once for each value
    #[arg(long, short = 'L', num_args = 2, value_names = ["NAME", "V1,V2"])]
    parameter_list: Vec<String>,
}

impl ListArgs {
    /// Each list's name and values.
    pub fn lists(&self) -> Vec<(&str, Vec<String>)> {
        let mut lists = Vec::new();
        for [name, values] in self.parameter_list.as_chunks().0 {
            lists.push((
                name.as_str(),
                values.split(',').map(|value| value.trim().into()).collect(),
            ));
        }
        lists
    }
}

#[derive(Args)]
#[command(next_help_heading = "Bots")]
pub struct BotArgs {
    /// The time a bot has for a move, such as 0.5 or 200ms [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = numbers::timeout)]
    move_timeout: Option<Duration>,

    /// The time a bot has to start and make its first move [default: 5 moves' time, at least 10s]
    #[arg(long, value_name = "TIME", value_parser = numbers::timeout)]
    start_timeout: Option<Duration>,

    /// The time a bot has for all its moves of one game [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = numbers::timeout)]
    game_time: Option<Duration>,

    /// Confine each bot to its own files, with no network. It needs Linux and bubblewrap
    #[arg(long, overrides_with = "no_sandbox")]
    sandbox: bool,

    /// Run bots with your own rights. Only contest and check-bot PATH need to be told so
    #[arg(long, overrides_with = "sandbox")]
    no_sandbox: bool,

    /// The memory for each bot, such as 512M. It turns the sandbox on [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = read_memory, conflicts_with = "no_sandbox")]
    memory: Option<u64>,
}

impl BotArgs {
    pub fn settings(&self) -> BotSettings {
        self.settings_with(self.sandbox || self.memory.is_some())
    }

    /// The settings for a contest's entries, which are in the sandbox unless the user says otherwise.
    pub fn for_contest(&self) -> BotSettings {
        self.settings_with(!self.no_sandbox)
    }

    fn settings_with(&self, is_sandboxed: bool) -> BotSettings {
        let each_move = self.move_timeout.unwrap_or(Timeouts::default().each_move);
        let mut timeouts = Timeouts::new(each_move, self.start_timeout);
        timeouts.game = self.game_time;
        let memory = self.memory.unwrap_or(Sandbox::DEFAULT_MEMORY);
        BotSettings { timeouts, sandbox: is_sandboxed.then(|| Sandbox::new(memory)) }
    }

    pub fn resolver<'a>(&self, catalog: &'a Catalog, rules: &'a Rules) -> Resolver<'a> {
        Resolver::new(catalog, rules, self.settings())
    }

    /// The flags, ready for a shell.
    pub fn flags(&self) -> Vec<String> {
        flags_for_bots(&self.settings())
    }
}

/// A parser from each of these names to its value. Help and completions list the names.
pub(super) fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |name| {
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&name));
        chosen.expect("the parser admits only these names").1.clone()
    })
}

/// The name that this program was run by, which another crate's `main` chooses.
static PROGRAM: OnceLock<String> = OnceLock::new();

pub(super) fn set_program(path: &Path) {
    if let Some(name) = path.file_stem().and_then(|stem| stem.to_str()) {
        let _ = PROGRAM.set(name.into());
    }
}

pub(super) fn program_name() -> String {
    PROGRAM.get().map_or("battleship", String::as_str).into()
}

/// A command line that a shell would pass on unchanged. `flags` are quoted already.
pub(super) fn command_line(words: &[&str], flags: impl IntoIterator<Item = String>) -> String {
    let start = shell_words::join([program_name().as_str()].iter().chain(words));
    crate::text::joined([start].into_iter().chain(flags), " ")
}
