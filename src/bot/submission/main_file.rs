//! Finds the file at which a submission's program starts.

use super::language::Kind;
use super::{Language, Source};
use crate::bot::files::{Files, with_slashes};
use crate::strategy::StrategyError;
use crate::text::quoted;

/// The usual names of a main file, the likeliest first.
const NAMES: [&str; 3] = ["main", "bot", "index"];

pub(super) fn find(files: &Files) -> Result<Source<'_>, StrategyError> {
    let mut candidates = Vec::from_iter(Source::all_in(files));
    narrow(&mut candidates, |source| {
        source.language.kind != Kind::Shell || NAMES.iter().any(|name| is_named(source, name))
    });
    let Some(least_depth) = candidates.iter().map(depth).min() else {
        return Err(StrategyError::new(format!(
            "it holds no file that ends in {}; add the bot, or a bot.toml that says how to run it",
            Language::extensions()
        )));
    };
    candidates.retain(|source| depth(source) == least_depth);
    let folder = candidates[0].project_folder();
    if candidates.iter().all(|source| source.project_folder() == folder) {
        // A compiled program can start only where `main` is, whatever the files are called.
        narrow(&mut candidates, |source| {
            source.looks_like_main() || source.language.kind != Kind::Compiled
        });
        for name in NAMES {
            narrow(&mut candidates, |source| is_named(source, name));
        }
        narrow(&mut candidates, Source::looks_like_main);
    }
    if let [one, other, ..] = &candidates[..] {
        let [one, other] = [one, other].map(|source| quoted(&with_slashes(source.path)));
        return Err(StrategyError::new(format!(
            "both {one} and {other} could be the bot; keep one, or say which to run in a bot.toml"
        )));
    }
    Ok(candidates.swap_remove(0))
}

/// Keeps the candidates that pass the test, unless none does.
fn narrow<'a>(candidates: &mut Vec<Source<'a>>, test: impl Fn(&Source<'a>) -> bool) {
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

fn depth(source: &Source<'_>) -> usize {
    source.folder().iter().filter(|part| *part != "src").count()
}

fn is_named(source: &Source<'_>, name: &str) -> bool {
    source.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}
