//! How the outside bots of a run are run.

use std::time::Duration;

use super::{Sandbox, Timeouts};
use crate::strategy::StrategyError;

pub(crate) const MAX_DURATION: Duration = Duration::from_secs(24 * 60 * 60);

/// The time limits of outside bots, and their sandbox. By default they have 2 s a move, and the
/// user's rights.
#[derive(Clone, Debug, Default)]
pub struct BotSettings {
    pub(crate) timeouts: Timeouts,
    pub(crate) sandbox: Option<Sandbox>,
}

impl BotSettings {
    /// Sets the time for a move, for the first move and for a whole game. `None` is the default.
    ///
    /// # Errors
    /// A time is 0, or more than a day.
    pub fn with_times(
        self,
        each_move: Option<Duration>,
        start: Option<Duration>,
        game: Option<Duration>,
    ) -> Result<Self, StrategyError> {
        let mut times = [each_move, start, game].into_iter().flatten();
        if times.any(|time| time.is_zero() || time > MAX_DURATION) {
            return Err(StrategyError::new("a time limit must be above 0, and at most a day"));
        }
        let mut timeouts = Timeouts::new(each_move.unwrap_or(Timeouts::default().each_move), start);
        timeouts.game = game;
        Ok(Self { timeouts, ..self })
    }

    /// Confines each bot, with this much memory, such as `512M`. `None` is `1G`.
    ///
    /// # Errors
    /// The size is unreadable, or out of range.
    pub fn with_sandbox(self, memory: Option<&str>) -> Result<Self, StrategyError> {
        let bytes = memory.map_or(Ok(Sandbox::DEFAULT_MEMORY), read_memory);
        let bytes = bytes.map_err(|fix| StrategyError::new(format!("for the memory, {fix}")))?;
        Ok(Self { sandbox: Some(Sandbox::new(bytes)), ..self })
    }
}

/// A size in bytes, from a number with a unit: `512M`, `1.5G`, `2GiB`. The units are powers of 1024.
pub(crate) fn read_memory(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit_bytes: u64 = match unit {
        "" | "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        _ => 0,
    };
    let bytes = (number.trim().parse().unwrap_or(0.0) * unit_bytes as f64) as u64;
    if !(16 << 20..=1 << 40).contains(&bytes) {
        return Err("give a size from 16M to 1024G, such as 512M or 2G");
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_unit_that_puts_them_in_range() {
        for text in ["512M", "512 mb", "0.5GiB", "536870912"] {
            assert_eq!(read_memory(text), Ok(512 << 20), "{text}");
        }
        assert!(
            ["512", "1X", "-1G", "G", "", "1e9", "2000G"]
                .iter()
                .all(|text| read_memory(text).is_err())
        );
    }
}
