//! Numbers as tables show them.

use std::fmt::Display;

pub(super) fn interval([low, high]: [f64; 2]) -> String {
    let digits = digits_for(Some([low, high]));
    format!("{low:.digits$} to {high:.digits$}")
}

/// Enough decimals to show how wide the interval is.
pub(super) fn digits_for(interval: Option<[f64; 2]>) -> usize {
    let width = interval.map_or(1.0, |[low, high]| high - low);
    2 + [0.05, 0.005].iter().filter(|&&wide| 0.0 < width && width < wide).count()
}

pub(super) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}
