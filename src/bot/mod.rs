//! Outside programs as strategies and placers.

mod exec;
mod fault;
mod hackerrank;
#[cfg_attr(unix, path = "os/unix.rs")]
#[cfg_attr(not(unix), path = "os/portable.rs")]
mod os;
mod process;
mod registry;
mod timeouts;

use std::path::PathBuf;

#[cfg(test)]
pub(crate) use hackerrank::read_move as read_hackerrank_move;
pub(crate) use registry::{adopt_orphans, shut_down};
pub(crate) use timeouts::Timeouts;

use crate::strategy::{Entry, Spec, StrategyError};
use crate::text::quoted;

/// The most threads, up to `wanted`, that can each keep this many bots open.
pub(crate) fn threads_with_room(wanted: usize, bots: usize) -> usize {
    /// Three pipes a bot, and both ends of four while one starts.
    const FILES_PER_BOT: usize = 3;
    const FILES_PER_START: usize = 8;
    const FILES_OF_OUR_OWN: usize = 32;
    if bots == 0 {
        return wanted;
    }
    let files = os::raise_file_limit().saturating_sub(FILES_OF_OUR_OWN);
    (files / (FILES_PER_BOT * bots + FILES_PER_START)).clamp(1, wanted)
}

/// The entry for a bot, or `None` if `spec` does not name one.
pub(crate) fn entry(spec: &Spec<'_>, timeouts: Timeouts) -> Option<Result<Entry, StrategyError>> {
    let entry = match spec.name {
        "exec" => exec::entry,
        "hackerrank" => hackerrank::entry,
        _ => return None,
    };
    Some(command(spec).map(|command| entry(command, timeouts).revision(0)))
}

/// The files that a bot's command may read: its program, and each word or `key=word` that is one.
pub(crate) fn files_named(strategy: &str) -> Vec<PathBuf> {
    let spec = Spec::parse(strategy).ok().filter(Spec::is_bot);
    let Some(Ok(words)) = spec.as_ref().map(command) else { return Vec::new() };
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut files: Vec<PathBuf> =
        std::env::split_paths(&search_path).map(|folder| folder.join(&words[0])).collect();
    for word in &words {
        files.push(word.into());
        // A word may be a shell's own command, or a module's name.
        files.extend(word.split([' ', '=', ';', '<', '\'', '"']).map(PathBuf::from));
        files.push(format!("{word}.py").into());
    }
    files.retain(|file| file.is_file());
    files
}

/// Splits the command as a shell would. No shell runs it.
fn command(spec: &Spec<'_>) -> Result<Vec<String>, StrategyError> {
    let name = spec.name;
    let text = quoted(spec.arguments);
    match split(spec.arguments, cfg!(windows)) {
        Ok(words) if !words.is_empty() => Ok(words),
        Ok(_) => Err(StrategyError::new(format!(
            "{name} needs a command, as in '{name}:python3 bot.py'"
        ))),
        Err(_) => {
            Err(StrategyError::new(format!("the command {text} has a quote that is never closed")))
        }
    }
}

/// On Windows a backslash is part of a path, and escapes nothing.
fn split(command: &str, is_windows: bool) -> Result<Vec<String>, shell_words::ParseError> {
    if !is_windows {
        return shell_words::split(command);
    }
    // No argument can hold a NUL, so one can stand in for each backslash.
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
