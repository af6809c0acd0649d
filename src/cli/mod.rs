//! The `battleship` command line.

mod args;
mod commands;
mod console;
mod errors;
mod exit;
mod interrupt;
mod render;
mod run;
mod spinner;
mod terminal;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};

use self::commands::Cli;
use self::exit::{Exit, Outcome};
use crate::bot;
use crate::strategy::Catalog;

/// Runs the whole command line on this process's arguments, with the strategies of `catalog`.
///
/// It takes over Ctrl-C and the other signals that end a program, so call it once, from your `main`.
///
/// ```no_run
/// use battleship_lab::{Catalog, cli};
///
/// fn main() -> std::process::ExitCode {
///     cli::main(Catalog::default())
/// }
/// ```
pub fn main(catalog: Catalog) -> ExitCode {
    ExitCode::from(run(catalog, std::env::args_os().collect()))
}

/// [`main`] on these arguments, of which the first is the program's name. Returns the exit code.
pub fn run(catalog: Catalog, arguments: Vec<OsString>) -> u8 {
    if let Some(program) = arguments.first() {
        args::set_program(program.as_ref());
    }
    interrupt::install();
    bot::adopt_orphans();
    let mut outcome = parse_and_run(&catalog, arguments);
    // The signal may have killed a bot first, which is not the bot's failure.
    if matches!(outcome, Err(Exit::Failed(_))) && interrupt::is_signalled() {
        outcome = Err(Exit::Interrupted);
    }
    bot::shut_down();
    exit::conclude(outcome)
}

fn parse_and_run(catalog: &Catalog, arguments: Vec<OsString>) -> Outcome {
    match command(catalog)
        .try_get_matches_from(arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli.run(catalog),
        Err(error)
            if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) =>
        {
            Ok(write!(anstream::stdout(), "{}", error.render().ansi())?)
        }
        Err(error) => Err(Exit::Arguments(error)),
    }
}

/// The parser, with the catalog listed in the help of each command that takes a strategy.
fn command(catalog: &Catalog) -> clap::Command {
    let strategies = commands::strategy_summary(catalog);
    let list = |command: clap::Command| {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        command.after_help(format!("{strategies}\n{examples}"))
    };
    let commands = [
        "simulate",
        "compare",
        "tournament",
        "contest",
        "exploit",
        "replay",
        "review",
        "advise",
        "play",
    ];
    commands.into_iter().fold(list(Cli::command()), |all, name| all.mut_subcommand(name, list))
}
