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

/// A share as a percentage with this many decimals. 0 and 100 are kept for none and all.
pub(in crate::cli) fn percent(share: f64, digits: usize) -> String {
    let step = 0.1f64.powi(digits as i32);
    let percent = 100.0 * share;
    if 0.0 < percent && percent <= step / 2.0 {
        format!("<{step:.digits$}")
    } else if 100.0 - step / 2.0 <= percent && share < 1.0 {
        format!(">{:.digits$}", 100.0 - step)
    } else {
        format!("{percent:.digits$}")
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
