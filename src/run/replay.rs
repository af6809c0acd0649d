//! The command that shows one game again. Documents hold it, so the library must be able to write it.

use crate::board::{Layout, Notation, Rules};
use crate::bot::{BotSettings, Sandbox, Timeouts};
use crate::strategy::StrategyConfig;
use crate::text::{in_binary_units, joined};

/// The part of a `replay` command that is the same for all the games of one strategy.
pub(super) struct ReplayCommand {
    start: String,
    notation: Notation,
}

impl ReplayCommand {
    pub fn new(program: &str, config: &StrategyConfig, bots: &BotSettings) -> Self {
        // Documents keep the default notation, but a bot may know only its own.
        let notation = if config.is_bot { config.rules().notation() } else { Notation::default() };
        let mut words =
            vec![shell_words::join([program, "replay", "--strategy", &config.strategy])];
        words.extend(flags_for(&config.rules().clone().with_notation(notation)));
        words.extend(flags_for_bots(bots));
        Self { start: words.join(" "), notation }
    }

    /// The whole command. The seed and the game's number decide the strategy's randomness.
    pub fn of(&self, layout: &Layout, seed: u64, game: u64) -> String {
        let layout = self.notation.write(layout);
        format!("{} --layout '{layout}' --seed {seed} --game {game}", self.start)
    }
}

/// The fewest flags that run bots in this way.
pub(crate) fn flags_for_bots(bots: &BotSettings) -> Vec<String> {
    let timeouts = &bots.timeouts;
    let mut flags = Vec::new();
    if timeouts.each_move != Timeouts::default().each_move {
        flags.push(format!("--move-timeout {}", timeouts.each_move.as_secs_f64()));
    }
    if timeouts.start != Timeouts::new(timeouts.each_move, None).start {
        flags.push(format!("--start-timeout {}", timeouts.start.as_secs_f64()));
    }
    if let Some(time) = timeouts.game {
        flags.push(format!("--game-time {}", time.as_secs_f64()));
    }
    if let Some(sandbox) = &bots.sandbox {
        flags.push("--sandbox".into());
        if sandbox.memory != Sandbox::DEFAULT_MEMORY {
            flags.push(format!("--memory {}", in_binary_units(sandbox.memory)));
        }
    }
    flags
}

/// The fewest flags that give these rules.
pub(crate) fn flags_for(rules: &Rules) -> Vec<String> {
    let from_preset = |(name, preset): (&str, Rules)| {
        let mut flags = Vec::new();
        if name != "classic" {
            flags.push(format!("--rules {name}"));
        }
        if rules.last_cell() != preset.last_cell() {
            flags.push(format!("--size {}x{}", rules.width(), rules.height()));
        }
        if rules.fleet() != preset.fleet() {
            flags.push(format!("--fleet {}", joined(rules.fleet(), ",")));
        }
        if rules.touch() != preset.touch() {
            flags.push(if rules.touch() { "--touch" } else { "--no-touch" }.into());
        }
        if rules.announce() != preset.announce() {
            flags.push(format!("--announce {}", rules.announce()));
        }
        flags
    };
    let fewest = Rules::presets().map(from_preset).min_by_key(Vec::len).unwrap_or_default();
    [fewest, flags_for_notation(rules.notation())].concat()
}

pub(crate) fn flags_for_notation(notation: Notation) -> Vec<String> {
    let letters = notation.has_lettered_columns().then(|| "--letters columns".into());
    let first = notation.stated_first_number().map(|first| format!("--first-number {first}"));
    letters.into_iter().chain(first).collect()
}
