//! Small functions for text: splitting what a user wrote, and wording messages.

use std::fmt::{Display, Write};

use serde::Serialize;
use sha2::{Digest, Sha256};

/// The most characters of a user's text that a message quotes.
const QUOTED_CHARACTERS: usize = 60;

/// The text in quotes, for a message. Long text is cut short, and control characters are escaped.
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

/// Returns true if the character may stand between two ships or two shots. A quote counts, because
/// spreadsheets add quotes.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// The words of the text, between the characters that [`is_separator`] accepts.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The number with commas between its thousands: `1,234,567`.
pub(crate) fn grouped(number: impl Display) -> String {
    let number = number.to_string();
    let (digits, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    joined(groups, ",") + fraction
}

/// The number with its noun, in the singular or the plural: `1 game`, `2 games`.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let plural = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// A number of bytes in the largest unit that keeps it whole: `512M`, `1G`.
pub(crate) fn in_binary_units(bytes: u64) -> String {
    for (unit, bits) in [("G", 30), ("M", 20), ("K", 10)] {
        if bytes.trailing_zeros() >= bits {
            return format!("{}{unit}", bytes >> bits);
        }
    }
    bytes.to_string()
}

/// The text with `'` added wherever a spreadsheet could take it for a formula. That includes text
/// after a semicolon or a tab, where some spreadsheets begin a new cell.
pub(crate) fn formula_safe(text: &str) -> String {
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

/// Returns true if `stored` is `text`, either unchanged or made [`formula_safe`] by any release.
pub(crate) fn is_spelling_of(stored: &str, text: &str) -> bool {
    stored == text || stored == formula_safe(text) || stored.strip_prefix('\'') == Some(text)
}

pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The SHA-256 of a value's JSON, in hexadecimal.
pub(crate) fn sha256(value: &impl Serialize) -> String {
    hexadecimal(&Sha256::digest(serde_json::to_vec(value).expect("our values have text keys")))
}

/// The name that is most like `typed`, if one is close enough to suggest.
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
