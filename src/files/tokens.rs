//! Splits a line of a file into tokens.

use crate::text::is_separator;

/// A whole number, which programs that hold floats write as `1.0` or `1.0e+00`.
pub(super) fn whole_number(text: &str) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    text.parse().ok().or_else(|| text.parse().ok().filter(is_whole).map(|number| number as u64))
}

/// The line without its comment, if it ends in one.
pub(super) fn uncommented(text: &str) -> &str {
    let starts_comment =
        |&at: &usize| text[..at].ends_with(is_separator) && is_comment(&text[at..]);
    let comment = text.match_indices(['#', '/']).map(|(at, _)| at).find(starts_comment);
    comment.map_or(text, |at| text[..at].trim_end_matches(' '))
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with('#') || line.starts_with("//")
}
