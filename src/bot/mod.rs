//! Bots: outside programs that act as strategies and placers.
//!
//! `exec.rs` and `hackerrank.rs` are the two protocols. Both start a bot through `program.rs`,
//! which may put it in a sandbox, and talk to it through `process.rs`. `submission/` makes a
//! program from the files that a student hands in. `embedded.rs` holds the same conversation with
//! a bot inside this process.

mod embedded;
mod exec;
mod fault;
mod files;
mod hackerrank;
mod named_files;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(not(unix), path = "os/portable.rs")]
mod os;
mod process;
mod program;
mod registry;
mod sandbox;
mod settings;
mod submission;
mod timeouts;
mod toolchain;

use std::path::Path;

pub use embedded::Bot;
#[cfg(test)]
pub(crate) use hackerrank::read_move as read_hackerrank_move;
pub(crate) use named_files::files_named;
pub(crate) use os::make_private;
pub(crate) use program::check_sandbox;
pub(crate) use registry::{adopt_orphans, shut_down};
pub(crate) use sandbox::Sandbox;
pub use settings::BotSettings;
pub(crate) use settings::{MAX_DURATION, read_memory};
use sha2::{Digest, Sha256};
pub(crate) use submission::{Submission, is_never_an_entry, name_from_file};
pub(crate) use timeouts::Timeouts;

use self::files::Files;
use self::program::Program;
use crate::rng::Rng;
use crate::strategy::{Entry, Spec, StrategyError};
use crate::text::quoted;

/// `entry:PATH` names a [`Submission`].
pub(crate) const SUBMISSION: &str = "entry";

/// The most threads, up to `wanted`, that the limit on open files allows if each runs `bots` bots.
pub(crate) fn threads_with_room(wanted: usize, bots: usize) -> usize {
    /// A bot's standard input, output and error.
    const FILES_PER_BOT: usize = 3;
    /// Both ends of four pipes are open while a bot starts.
    const FILES_PER_START: usize = 8;
    const FILES_OF_OUR_OWN: usize = 32;
    if bots == 0 {
        return wanted;
    }
    let files = os::raise_file_limit().saturating_sub(FILES_OF_OUR_OWN);
    (files / (FILES_PER_BOT * bots + FILES_PER_START)).clamp(1, wanted)
}

/// The catalog entry for a bot, or `None` if `spec` does not name one.
pub(crate) fn entry(spec: &Spec<'_>, bots: &BotSettings) -> Option<Result<Entry, StrategyError>> {
    let program = |words| Program::of_command(words, bots.sandbox.as_ref());
    let timeouts = bots.timeouts.clone();
    Some(match spec.name {
        "exec" => command(spec).and_then(program).map(|program| exec::entry(program, timeouts)),
        "hackerrank" => {
            let program = command(spec).map(hackerrank::with_absolute_paths).and_then(program);
            program.map(|program| hackerrank::entry(program, timeouts))
        }
        SUBMISSION => {
            let read = Submission::read(Path::new(spec.arguments));
            read.and_then(|read| read.build(bots, None))
                .map_err(|error| error.context(quoted(spec.strategy)))
        }
        _ => return None,
    })
}

/// A digest of a bot's own files, which changes whenever they do.
pub(crate) fn digest(strategy: &str) -> Result<String, StrategyError> {
    let spec = Spec::parse(strategy)?;
    if spec.name == SUBMISSION {
        return Ok(Submission::read(Path::new(spec.arguments))?.digest());
    }
    let unreadable = |error| StrategyError::new(format!("its files cannot be read: {error}"));
    let here = std::env::current_dir().map_err(unreadable)?;
    let mut files = Files::default();
    for (index, path) in named_files::own_paths(&command(&spec)?, &here).iter().enumerate() {
        files.add(Path::new(&index.to_string()), path).map_err(unreadable)?;
    }
    Ok(files.digest())
}

/// The bot's seed for one game. It is hashed, because a bot could work out the run's seed from the
/// generator's raw output. It is below 2^53, so that languages with only floats hold it exactly.
fn private_seed(rng: &mut Rng) -> u64 {
    let secret = [rng.next_u64().to_le_bytes(), rng.next_u64().to_le_bytes()];
    let digest = Sha256::digest(secret.as_flattened());
    digest[..8].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)) >> 11
}

/// Splits the command into words as a shell would. The command is not run by a shell.
fn command(spec: &Spec<'_>) -> Result<Vec<String>, StrategyError> {
    let name = spec.name;
    let words = words_of(spec.arguments)?;
    if words.is_empty() {
        let message = format!("{name} needs a command, as in '{name}:python3 bot.py'");
        return Err(StrategyError::new(message));
    }
    Ok(words)
}

fn words_of(command: &str) -> Result<Vec<String>, StrategyError> {
    split(command, cfg!(windows)).map_err(|_| {
        let command = quoted(command);
        StrategyError::new(format!("the command {command} has a quote that is never closed"))
    })
}

/// Splits a command into words. On Windows a backslash is part of a path, and is not an escape.
fn split(command: &str, is_windows: bool) -> Result<Vec<String>, shell_words::ParseError> {
    if !is_windows {
        return shell_words::split(command);
    }
    // Hide each backslash as a NUL while splitting. No real argument can contain a NUL.
    let words = shell_words::split(&command.replace('\\', "\0"))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split(r#"python3 bots\mine.py "C:\My Bots\" '\\host\x'"#, true).unwrap();
        assert_eq!(words, ["python3", r"bots\mine.py", r"C:\My Bots\", r"\\host\x"]);
        assert_eq!(split(r"python3 my\ bot.py", false).unwrap(), ["python3", "my bot.py"]);
    }
}
