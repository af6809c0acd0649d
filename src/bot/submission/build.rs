//! Builds a submission, and tells the machine's faults from its author's.

use std::env::consts::ARCH;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use super::{Language, Source, first_word, shell_words};
use crate::bot::fault::{Fault, indented};
use crate::bot::files::Files;
use crate::bot::process::NOT_FOUND;
use crate::bot::program::{Archive, Program, write_archive};
use crate::bot::timeouts::Deadline;
use crate::bot::{BotSettings, Sandbox, toolchain};
use crate::strategy::StrategyError;
use crate::text::{quoted, sha256};

const TIME_TO_BUILD: Duration = Duration::from_secs(120);
const NO_FAULT: &str = "That is no fault of the entry's";

/// Fails if a command begins with the name of a program that this machine lacks.
pub(super) fn check_installed(word: &str, files: &Files) -> Result<(), StrategyError> {
    let is_name = !word.contains(['/', '\\', '=', '(', '{', '"', '\'', '$', ';']);
    let is_built_in =
        ["cd", "exec", "export", "set", "if", "for", "while", "exit", ".", ":"].contains(&word);
    if !is_name || is_built_in || toolchain::find(word).is_some() {
        return Ok(());
    }
    if files.iter().any(|(path, _)| path == word) {
        return Err(StrategyError::new(format!(
            "its command begins with its own file {}; put ./ or an interpreter, such as python3, \
             before that",
            quoted(word)
        )));
    }
    Err(StrategyError::external(format!(
        "{} is not installed on this machine. {NO_FAULT}; install it, and run again",
        quoted(word)
    )))
}

/// The archive of the files after the command has built them.
pub(super) fn archive(
    files: &Files,
    command: Option<&str>,
    sandbox: Option<&Sandbox>,
    cache: Option<&Path>,
) -> Result<Archive, StrategyError> {
    let build = || {
        let tar = files.to_tar().map_err(|error| {
            StrategyError::new(format!("its files cannot be packed: {error}; rename them"))
        })?;
        let Some(command) = command else { return Ok(tar) };
        run_build(command, &tar, sandbox)
    };
    let Some(cache) = cache else { return Archive::temporary(&build()?).map_err(unwritable) };
    // A compiler's date changes when it is replaced, and what the old one built may then not run.
    let compiler = command.and_then(|command| toolchain::find(first_word(command)));
    let compiler_date = compiler.and_then(|path| path.metadata().ok()?.modified().ok());
    let compiler_date = compiler_date.and_then(|date| date.duration_since(UNIX_EPOCH).ok());
    let key = sha256(&(files.digest(), command, compiler_date, sandbox.is_some(), ARCH));
    let path = cache.join(key).with_extension("tar");
    // Shards that start together wait for one of them to build. If that fails, they all try at once.
    let lock = File::create(path.with_extension("lock")).map_err(unwritable)?;
    if lock.try_lock().is_err() {
        let _ = lock.lock_shared();
    }
    if !path.exists() {
        let partial = path.with_extension(format!("{}.partial", std::process::id()));
        write_archive(&partial, &build()?).map_err(unwritable)?;
        File::open(&partial).and_then(|file| file.sync_all()).ok();
        fs::rename(&partial, &path).map_err(unwritable)?;
    }
    Ok(Archive::at(path))
}

/// Builds and runs a program that does nothing.
pub(super) fn try_out(
    language: &'static Language,
    bots: &BotSettings,
) -> Result<(), StrategyError> {
    let sandbox = bots.sandbox.as_ref();
    let name = language.plain_file_name();
    let code = language.empty_program.as_bytes();
    let mut files = Files::default();
    files.add_file(Path::new(&name), code).map_err(unwritable)?;
    let commands = Source::new(Path::new(&name), language, code).commands(&files);
    let mut built = files.to_tar().map_err(unwritable);
    if let Some(build) = &commands.build {
        built = built.and_then(|tar| run_build(build, &tar, sandbox));
    }
    built.and_then(|tar| run(&commands.run, &tar, sandbox, bots.timeouts.start)).map(drop).map_err(|error| {
        let message = format!(
            "the {} toolchain of this machine fails even on an empty program. {NO_FAULT}; repair it, \
             or give bots more memory or time to start",
            language.name
        );
        StrategyError::external(message).with_private(error.private().into())
    })
}

fn run_build(
    command: &str,
    tar: &[u8],
    sandbox: Option<&Sandbox>,
) -> Result<Vec<u8>, StrategyError> {
    run(command, tar, sandbox.map(Sandbox::for_build).as_ref(), TIME_TO_BUILD)
}

/// Runs a command in a copy of an archive's files, and returns the archive of what it leaves.
fn run(
    command: &str,
    tar: &[u8],
    sandbox: Option<&Sandbox>,
    time: Duration,
) -> Result<Vec<u8>, StrategyError> {
    // Only standard error is kept, and some compilers complain on standard output.
    let script = if cfg!(windows) { command.into() } else { format!("{{ {command}\n}} >&2") };
    let archive = Archive::temporary(tar).map_err(unwritable)?;
    let program = Program::in_folder(shell_words(&script)?, first_word(command), archive, sandbox);
    let explain = |fault: Fault| fault.explain(&[], "");
    let workspace = program.workspace().map_err(explain)?;
    let mut process = program.start_in(&workspace).map_err(explain)?;
    process.close_input();
    let command = quoted(command);
    let error = match process.wait(&mut Deadline::after(time)) {
        Some(status) if status.success() => return program.pack(&workspace).map_err(unwritable),
        Some(status) if status.code() == Some(NOT_FOUND) => StrategyError::external(format!(
            "its build, {command}, calls a program that this machine lacks; install it, or correct \
             the command"
        )),
        Some(status) => {
            StrategyError::new(format!("its build, {command}, failed ({status}); correct the code"))
        }
        None => {
            StrategyError::new(format!("its build, {command}, took over {time:?}; make it quicker"))
        }
    };
    let output = process.stop_and_read_errors();
    Err(error
        .with_private(indented("End of its output", &Vec::from_iter(output.trim_end().lines()))))
}

fn unwritable(error: io::Error) -> StrategyError {
    StrategyError::external(format!(
        "its files cannot be copied: {error}. {NO_FAULT}; make room, or check TMPDIR"
    ))
}
