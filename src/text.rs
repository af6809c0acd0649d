//! Small helpers for reading and quoting people's text.

use std::fmt::{Display, Write};

/// The most of a user's text that a message repeats.
const QUOTED_CHARACTERS: usize = 60;

/// Text in quotes for a message: short, and with no control character to upset a terminal.
pub(crate) fn quoted(text: &str) -> String {
    let head: String = text.chars().take(QUOTED_CHARACTERS).collect();
    let more = if head.len() < text.len() { "..." } else { "" };
    format!("'{}{more}'", printable(&head))
}

/// The text with its control characters escaped.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let separator = if index == 0 { "" } else { separator };
        write!(text, "{separator}{item}").expect("a String takes any text");
    }
    text
}

/// What may stand between ships or shots. Spreadsheets add the quotes.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// The words of the text, between the characters that [`is_separator`] accepts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A whole number with its thousands marked: `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    let number = number.to_string();
    let (digits, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    joined(groups, ",") + fraction
}

/// `1 game`, `2 games`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// The text as a spreadsheet cell that cannot be taken for a formula, even where semicolons or tabs
/// begin a new cell.
pub(crate) fn inert(text: &str) -> String {
    let mut safe = String::from(if text.starts_with(['\t', '\r']) { "'" } else { "" });
    for cell in text.split_inclusive([';', '\t', '\r', '\n']) {
        let start = cell.trim_start_matches(|each: char| each.is_whitespace() || each == '"');
        if start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            safe.push('\'');
        }
        safe.push_str(cell);
    }
    safe
}

/// Whether `stored` is `text`, as it is or as any release made it [`inert`].
pub(crate) fn is_spelling_of(stored: &str, text: &str) -> bool {
    stored == text || stored == inert(text) || stored.strip_prefix('\'') == Some(text)
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The candidate that `typed` most plausibly misspells.
pub(crate) fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = names.map(|name| (strsim::jaro_winkler(&typed, name), name));
    scored.filter(|&(score, _)| score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_inert() {
        assert_eq!(quoted("a\u{1b}[2J"), "'a\\u{1b}[2J'");
        assert_eq!(quoted(&"é".repeat(100)), format!("'{}...'", "é".repeat(60)));
    }

    #[test]
    fn numbers_are_grouped_and_nouns_agree() {
        assert_eq!(counted(1, "game"), "1 game");
        assert_eq!(counted(1_234_567, "game"), "1,234,567 games");
    }
}
