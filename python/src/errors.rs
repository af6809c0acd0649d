//! The library's errors as exceptions, with keywords in place of flags.

use battleship_lab::ExperimentError;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn exception(error: ExperimentError) -> PyErr {
    let message = in_keywords(&error);
    if error.is_failure() {
        PyRuntimeError::new_err(message)
    } else {
        PyValueError::new_err(message)
    }
}

/// Its explanation, with keywords. The words that the plain message has too stay as they are, since
/// those may be a bot's command or its output.
pub fn in_keywords(error: &ExperimentError) -> String {
    let plain = error.to_string();
    let explained = error.explain();
    let (first, rest) = explained.split_at(explained.find('\n').unwrap_or(explained.len()));
    let mut plain_words = plain.split(' ');
    let mut words = first.split(' ').peekable();
    let mut written = Vec::new();
    let mut is_shared = true;
    while let Some(word) = words.next() {
        is_shared &= plain_words.next() == Some(word);
        let (bare, mut ending) = split_ending(word);
        let Some(flag) = bare.strip_prefix("--").filter(|_| !is_shared) else {
            written.push(word.to_owned());
            continue;
        };
        let mut keyword = switch(flag).unwrap_or_else(|| flag.replace('-', "_"));
        if let Some((next, after)) = words.peek().map(|next| split_ending(next))
            && let Some(value) = literal(flag, next).filter(|_| ending.is_empty())
        {
            keyword += &format!("={value}");
            ending = after;
            words.next();
        }
        written.push(keyword + ending);
    }
    written.join(" ") + rest
}

/// A word, and the punctuation after it.
fn split_ending(word: &str) -> (&str, &str) {
    word.split_at(word.trim_end_matches([',', ';', '.', ':']).len())
}

fn switch(flag: &str) -> Option<String> {
    match flag.strip_prefix("no-") {
        Some(name) => Some(format!("{name}=False")),
        None => ["touch", "resume"].contains(&flag).then(|| format!("{flag}=True")),
    }
}

/// The word after a flag as Python writes it, if it is the flag's value.
fn literal(flag: &str, word: &str) -> Option<String> {
    let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
    match flag {
        "fleet" if is_number => Some(format!("[{word}]")),
        "size" if is_number => Some(format!("'{word}'")),
        "announce" | "letters" | "placer" | "rules" => Some(format!("'{word}'")),
        _ => is_number.then(|| word.into()),
    }
}
