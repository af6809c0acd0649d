//! The value in one cell of a table, and how numbers are written for people.

use std::fmt::Display;

use crate::text::{formula_safe, grouped};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

/// The content of one cell. Words are aligned left, and numbers right.
pub struct Value {
    /// For people, in text and Markdown. A missing number is a dash.
    pub(super) text: String,
    /// For programs, so never rounded. A missing number is an empty field.
    pub(super) csv: String,
    pub(super) align: Align,
}

impl Value {
    /// Any text. It may be a user's, so CSV keeps a spreadsheet from reading it as a formula.
    pub fn words(text: &str) -> Self {
        Self { text: text.into(), csv: formula_safe(text), align: Align::Left }
    }

    /// A number, or `true` or `false`, written the same way in every format.
    pub fn plain(value: impl Display) -> Self {
        Self::optional(Some(value))
    }

    /// Like [`Value::plain`], for a number that may be missing.
    pub fn optional(number: Option<impl Display>) -> Self {
        Self::formatted(number, |number| number.to_string())
    }

    /// A count, with its thousands marked for people: `1,234`.
    pub fn count(count: u64) -> Self {
        Self::formatted(Some(count), grouped)
    }

    /// A number, rounded for people to this many decimals.
    pub fn rounded(number: Option<f64>, decimals: usize) -> Self {
        Self::formatted(number, |number| format!("{number:.decimals$}"))
    }

    /// A share from 0 to 1, which people see as a percentage: `12.5%`.
    pub fn share(share: Option<f64>) -> Self {
        Self::formatted(share, |share| percent(share, 1) + "%")
    }

    /// A number that `for_people` writes in text and Markdown.
    pub fn formatted<T: Display>(number: Option<T>, for_people: impl Fn(T) -> String) -> Self {
        let csv = number.as_ref().map_or(String::new(), T::to_string);
        Self { text: or_dash(number.map(for_people)), csv, align: Align::Right }
    }
}

pub(super) fn interval(ci95: Option<[f64; 2]>, is_exact: bool) -> Value {
    if is_exact {
        return Value::plain("exact");
    }
    let decimals = decimals_for(ci95);
    Value::optional(ci95.map(|[low, high]| format!("{low:.decimals$} to {high:.decimals$}")))
}

/// Enough decimals to show how wide the interval is.
pub(super) fn decimals_for(interval: Option<[f64; 2]>) -> usize {
    let width = interval.map_or(1.0, |[low, high]| high - low);
    2 + [0.05, 0.005].iter().filter(|&&limit| 0.0 < width && width < limit).count()
}

pub(super) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// A share from 0 to 1 as a percentage. Only none gives 0 and only all gives 100: a share that
/// would round to either is written like `<0.1` or `>99.9`.
pub(in crate::cli) fn percent(share: f64, decimals: usize) -> String {
    let step = 0.1f64.powi(decimals as i32);
    let percent = 100.0 * share;
    if 0.0 < percent && percent <= step / 2.0 {
        format!("<{step:.decimals$}")
    } else if 100.0 - step / 2.0 <= percent && share < 1.0 {
        format!(">{:.decimals$}", 100.0 - step)
    } else {
        format!("{percent:.decimals$}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shares = [0.0, 3e-5, 0.005, 0.006, 0.5, 0.994, 0.995, 0.99997, 1.0];
        let whole = ["0", "<1", "<1", "1", "50", "99", ">99", ">99", "100"];
        assert_eq!(shares.map(|share| percent(share, 0)), whole);
        let tenths = ["0.0", "<0.1", "0.5", "0.6", "50.0", "99.4", "99.5", ">99.9", "100.0"];
        assert_eq!(shares.map(|share| percent(share, 1)), tenths);
    }
}
