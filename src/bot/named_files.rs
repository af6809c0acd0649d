//! The files that a bot's command names.

use std::path::{Component, Path, PathBuf};

use super::{command, sandbox};
use crate::strategy::Spec;

/// The files that a bot's command may read: its program, and any file that an argument names.
pub(crate) fn files_named(strategy: &str) -> Vec<PathBuf> {
    let spec = Spec::parse(strategy).ok().filter(Spec::is_command);
    let Some(Ok(words)) = spec.as_ref().map(command) else { return Vec::new() };
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let programs = std::env::split_paths(&search_path).map(|folder| folder.join(&words[0]));
    programs.filter(|program| program.is_file()).chain(files_in(&words)).collect()
}

/// The files that the words of a command name.
fn files_in(words: &[String]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for word in words {
        files.push(PathBuf::from(word));
        // A word may be `key=file`, a whole command for `sh -c`, or the name of a Python module.
        files.extend(word.split([' ', '=', ';', '<', '\'', '"']).map(PathBuf::from));
        files.push(format!("{word}.py").into());
    }
    files.retain(|file| file.is_file());
    files
}

/// The absolute paths of the files and folders that belong to a command's bot.
pub(super) fn own_paths(words: &[String], here: &Path) -> Vec<PathBuf> {
    let folders = words[1..].iter().map(PathBuf::from).filter(|path| path.is_dir());
    let mut paths = Vec::new();
    for path in files_in(words).into_iter().chain(folders) {
        let mut path = without_dots(&here.join(path));
        // A name such as `ann/bot.py` shows that the folder is this bot's alone.
        let is_main = path.extension().is_some()
            && path.file_stem().is_some_and(|stem| stem == "bot" || stem == "main");
        if is_main && path.parent().is_some_and(|folder| folder != here && folder.starts_with(here))
        {
            path.pop();
        }
        if path.starts_with(here) || !sandbox::is_in_system_folder(&path) {
            paths.push(path);
        }
    }
    paths.sort();
    paths.dedup_by(|later, earlier| later.starts_with(earlier));
    paths
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
