//! The flags that set the rules and the notation.

use clap::{Args, ValueEnum};

use super::one_of;
use crate::board::{Announce, Layout, Notation, Rules, RulesError};
use crate::cli::exit::{Exit, Outcome};
use crate::run::explain;
use crate::text::is_separator;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RulesArgs {
    /// A preset, whose parts the flags below override [default: classic]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = one_of(Rules::presets()))]
    rules: Option<Rules>,

    /// Columns by rows, each 1 to 26, or one number for a square [classic: 10x10]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(usize, usize)>,

    /// The lengths of 1 to 32 ships [classic: 5,4,3,3,2]
    #[arg(long, value_name = "LENGTHS", value_parser = fleet)]
    fleet: Option<Box<[usize]>>,

    /// Ships may touch, as in classic
    #[arg(long, overrides_with = "no_touch")]
    touch: bool,

    /// Ships may not touch, at a side or a corner
    #[arg(long, overrides_with = "touch")]
    no_touch: bool,

    /// What a sinking is told: hit, sunk, sunk:3 or sunk:F6-F8. hit-length also tells each hit, as
    /// hit:3 [classic: sunk]
    #[arg(long, value_name = "LEVEL", ignore_case = true)]
    #[arg(value_parser = one_of(Announce::ALL.map(|level| (level.name(), level))))]
    announce: Option<Announce>,

    /// What a cell's letter names. The letter is written first either way
    #[arg(long, value_name = "AXIS", default_value = "rows", ignore_case = true)]
    #[arg(help_heading = "Notation")]
    letters: Letters,

    /// The number of the first row or column [default: 1]
    #[arg(long, value_name = "1|0", value_parser = clap::value_parser!(u8).range(..=1))]
    #[arg(help_heading = "Notation")]
    first_number: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Letters {
    Rows,
    Columns,
}

impl RulesArgs {
    pub fn rules(&self) -> Result<Rules, RulesError> {
        let preset = self.rules.clone().unwrap_or_default();
        let (width, height) = self.size.unwrap_or((preset.width(), preset.height()));
        Ok(Rules::new(width, height, self.fleet.as_deref().unwrap_or(preset.fleet()))?
            .with_touch(self.touch || (preset.touch() && !self.no_touch))
            .with_announce(self.announce.unwrap_or(preset.announce()))
            .with_notation(self.notation()))
    }

    /// Returns true if any rule was given. The notation is no rule of the game.
    pub fn are_given(&self) -> bool {
        self.rules.is_some()
            || self.size.is_some()
            || self.fleet.is_some()
            || self.touch
            || self.no_touch
            || self.announce.is_some()
    }

    pub fn notation(&self) -> Notation {
        let notation = Notation::default().with_lettered_columns(self.letters == Letters::Columns);
        self.first_number.map_or(notation, |first| notation.with_numbers_from_zero(first == 0))
    }

    /// Reads the layout that was given to this flag. It may still break the rules.
    pub fn layout(&self, flag: &str, text: &str) -> Outcome<Layout> {
        let layout = self.notation().layout(text);
        layout.map_err(|why| Exit::usage(format!("{flag}: {}", explain(&why))))
    }

    /// Whether the preset is of a game in which a hit earns another shot.
    pub fn shoots_again(&self) -> bool {
        let has_rule = |name: &str| name == "russian" || name.starts_with("gamepigeon");
        Rules::presets().any(|(name, preset)| has_rule(name) && Some(preset) == self.rules)
    }
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.ok_or("give columns by rows, each 1 to 26, such as 12x8, or one number for a square")
}

fn fleet(text: &str) -> Result<Box<[usize]>, &'static str> {
    let lengths = text.split(is_separator).filter(|length| !length.is_empty()).map(str::parse);
    lengths.collect::<Result<_, _>>().map_err(|_| "give the ships' lengths, such as 5,4,3,3,2")
}
