//! Numbers as people type them.

use std::time::Duration;

use crate::bot::MAX_DURATION;
use crate::report::MAX_GAMES;
use crate::run::Seed;
use crate::text::grouped;

/// A number of games: `1000000`, `1_000_000`, `1e6`, `1M` or `2.5k`.
pub fn games(text: &str) -> Result<u64, &'static str> {
    match whole_number(text) {
        Some(games) if (1..=MAX_GAMES.into()).contains(&games) => Ok(games as u64),
        _ => Err("give a whole number from 1 to 1e12, such as 5000, 1_000_000, 1e6, 100k or 1M"),
    }
}

/// Like [`games`], but the error gives `most` as the maximum. The caller must enforce it.
pub fn games_up_to(most: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| games(text).map_err(|_| format!("give a whole number from 1 to {}", grouped(most)))
}

/// A game's number, spelt like [`games`].
pub fn game(text: &str) -> Result<u64, &'static str> {
    let number = whole_number(text).and_then(|number| number.try_into().ok());
    number.ok_or("give a game's number; games count from 0")
}

/// Works in integers, so that no count is ever rounded.
fn whole_number(text: &str) -> Option<u128> {
    let text = text.trim().replace('_', "").to_ascii_lowercase();
    let suffixes = [('k', 3), ('m', 6), ('g', 9), ('b', 9), ('t', 12)];
    let suffixed =
        suffixes.iter().find_map(|&(letter, power)| Some((text.strip_suffix(letter)?, power)));
    let (mantissa, power): (&str, u32) = match text.split_once('e') {
        Some((mantissa, power)) => (mantissa, power.parse().ok()?),
        None => suffixed.unwrap_or((&text, 0)),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // A point needs a power of ten to go with it, because 1.000 alone might mean a thousand.
    let zeros = power.checked_sub(fraction.len() as u32)?;
    format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(10u128.checked_pow(zeros)?)
}

pub fn seed(text: &str) -> Result<Seed, &'static str> {
    match text.parse() {
        Ok(seed) => Ok(Seed::Fixed(seed)),
        Err(_) if text.eq_ignore_ascii_case("random") => Ok(Seed::Random),
        Err(_) => Err("give a whole number from 0 to 18446744073709551615, or 'random'"),
    }
}

/// `K/N`
pub fn shard(text: &str) -> Result<[u64; 2], &'static str> {
    let parts = text
        .split_once('/')
        .and_then(|(k, n)| Some([k.trim().parse().ok()?, n.trim().parse().ok()?]));
    let is_valid = |&[part, parts]: &[u64; 2]| (1..=parts).contains(&part);
    parts.filter(is_valid).ok_or("give K/N with K from 1 to N, such as 1/8")
}

pub fn precision(text: &str) -> Result<f64, &'static str> {
    let margin = text.parse().ok().filter(|margin: &f64| margin.is_finite() && *margin > 0.0);
    margin.ok_or("give a positive number of shots, such as 0.05")
}

/// Seconds, or a time with its unit. It may be 0.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    let within_limit = duration.filter(|&duration| duration <= MAX_DURATION);
    within_limit.ok_or("give a time of at most a day, such as 0.5, 200ms or 2s")
}

pub fn timeout(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|time| !time.is_zero()).ok_or("give a time above 0")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_take_every_spelling_and_round_none() {
        for text in ["1000000", "1e6", "1_000_000", "1000k", "1M", "0.001G", "1.0E+6"] {
            assert_eq!(games(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(games("1e12"), Ok(MAX_GAMES));
        for text in ["0", "", "-1", "1.5", "1.000", "1,000", "1e13", "1e99", "1.2345k", "k", "1e-1"]
        {
            assert!(games(text).is_err(), "{text}");
        }
    }

    #[test]
    fn times_are_seconds_unless_they_name_a_unit() {
        for text in ["0.25", "250ms"] {
            assert_eq!(duration(text), Ok(Duration::from_millis(250)));
        }
        assert!(["-1", "nan", "1e99", "2days", "soon"].iter().all(|text| duration(text).is_err()));
    }
}
