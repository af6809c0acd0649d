//! Finds the file at which a submission's program starts.

use super::language::Kind;
use super::{Language, Source, listed};
use crate::bot::files::{Files, with_slashes};
use crate::strategy::StrategyError;
use crate::text::quoted;

/// The usual names of a main file, the likeliest first.
const NAMES: [&str; 3] = ["main", "bot", "index"];

pub(super) fn find(files: &Files) -> Result<Source<'_>, StrategyError> {
    let mut candidates = Vec::from_iter(Source::all_in(files));
    narrow(&mut candidates, |source| source.language.kind != Kind::Shell || has_usual_name(source));
    // A compiled program can start only where `main` is, whatever the files are called.
    narrow(&mut candidates, |source| {
        source.language.kind != Kind::Compiled || source.looks_like_main()
    });
    // A stray script, such as `setup.py`, must not beat a `bot.py` one level down.
    if candidates.iter().any(has_usual_name) {
        candidates.retain(|source| has_usual_name(source) || source.looks_like_main());
    }
    let Some(least_depth) = candidates.iter().map(depth).min() else {
        return Err(StrategyError::new(format!(
            "it holds no file that ends in {}; add the bot, or a bot.toml that says how to run it",
            Language::extensions()
        )));
    };
    candidates.retain(|source| depth(source) == least_depth);
    let folder = candidates[0].project_folder();
    if candidates.iter().all(|source| source.project_folder() == folder) {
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

/// A warning, if another file beside the main one could be the bot, and is no module of it.
pub(super) fn rival_warning(main: &Source<'_>, files: &Files) -> Option<String> {
    let is_rival = |other: &Source<'_>| {
        other.path != main.path
            && other.folder() == main.folder()
            && other.looks_like_main()
            && !main.mentions(other)
    };
    let rivals = Vec::from_iter(Source::all_in(files).filter(is_rival).map(|other| other.path));
    (!rivals.is_empty()).then(|| {
        format!(
            "{} is taken for the bot, and not {}; if that is wrong, remove it or add a bot.toml",
            listed(&[main.path]),
            listed(&rivals),
        )
    })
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

fn has_usual_name(source: &Source<'_>) -> bool {
    NAMES.iter().any(|name| is_named(source, name))
}

fn is_named(source: &Source<'_>, name: &str) -> bool {
    source.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name))
}
