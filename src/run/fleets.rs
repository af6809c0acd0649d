//! Where a run's fleets come from, and the order in which they are played.

use std::path::{Path, PathBuf};

use super::{ExperimentError, RunError};
use crate::board::{HasRemedy, Layout, Refit, Remedy, Rules, Ship, Symmetry};
use crate::files::{BadInput, BadLine, BoardsRead, name_of, read_boards, read_text};
use crate::fleet::{Fleets, Placer};
use crate::game::Dealer;
use crate::rng::{Purpose, Rng};

const MAX_BOARDS_MEGABYTES: u64 = 1024;
/// How often a refused file is read again in search of rules that fit it.
const MAX_REFITS: usize = 6;

/// Where the hidden fleets of a run come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum FleetSource {
    /// A placer draws them.
    Placer(Placer),
    /// Every layout, in a fixed order.
    Exhaustive,
    /// A file of boards, in any of the formats that are read.
    File {
        /// The file, or `-` for standard input.
        path: PathBuf,
        /// The number of the first row and column, where the file does not show it.
        count_from: Option<usize>,
        /// If true, each board is followed by its turns and mirror images.
        turn: bool,
    },
    /// These layouts, in order.
    List {
        /// At least one, and all legal.
        layouts: Vec<Layout>,
        /// If true, each is followed by its turns and mirror images.
        turn: bool,
    },
}

impl Dealer {
    /// A dealer of these fleets. `warn` is told of any part of a file that was not used.
    ///
    /// # Errors
    /// The fleets cannot be drawn, listed or read, or break the rules.
    pub fn of_source(
        rules: &Rules,
        source: &FleetSource,
        seed: u64,
        warn: impl FnOnce(ExperimentError),
    ) -> Result<Self, ExperimentError> {
        let fleets = source.load(rules, |_| (), |warning| warn(ExperimentError::new(warning)));
        Ok(Self::of(fleets.map_err(ExperimentError::new)?, seed))
    }
}

impl FleetSource {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::Placer(_) | Self::Exhaustive | Self::List { .. } => None,
        }
    }

    /// `show_step` is told of a step that may be slow. What it returns, such as a spinner, is kept
    /// until the step ends. `warn` is told of any part of a file that was not used.
    pub(crate) fn load<Guard>(
        &self,
        rules: &Rules,
        show_step: impl Fn(&'static str) -> Guard,
        warn: impl FnOnce(BadInput),
    ) -> Result<Fleets, RunError> {
        match self {
            Self::Placer(placer) => {
                let _guard = show_step("Preparing fleets");
                Ok(Fleets::drawn(rules, *placer)?)
            }
            Self::Exhaustive => {
                let _guard = show_step("Preparing fleets");
                Ok(Fleets::exhaustive(rules)?)
            }
            Self::File { count_from: Some(2..), .. } => Err(RunError::CountFrom),
            Self::File { path, count_from, turn } => {
                let text = read_text(path, MAX_BOARDS_MEGABYTES)?;
                let _guard = show_step("Reading boards");
                let read = |rules: &Rules| read_boards(&text, rules, *count_from);
                let BoardsRead { ships, warning } = read(rules).map_err(|mut problem| {
                    if let Some(Remedy::Refit(refit)) = problem.remedy() {
                        let refit = refit_for_file(refit, rules, read).unwrap_or_default();
                        problem.cause = problem.cause.clone().with_remedy(Remedy::Refit(refit));
                    }
                    RunError::Boards(name_of(path), problem)
                })?;
                if let Some(warning) = warning {
                    warn(warning.after(&name_of(path)));
                }
                Ok(stored(rules, ships, *turn))
            }
            Self::List { layouts, .. } if layouts.is_empty() => Err(RunError::NoLayouts),
            Self::List { layouts, turn } => {
                let mut ships = Vec::new();
                for (index, layout) in layouts.iter().enumerate() {
                    rules
                        .check_layout(layout.ships())
                        .map_err(|why| RunError::Layout(index, why))?;
                    ships.extend(layout.ships());
                }
                Ok(stored(rules, ships, *turn))
            }
        }
    }
}

/// `ships` holds legal layouts, one after another.
fn stored(rules: &Rules, ships: Vec<Ship>, turn: bool) -> Fleets {
    if turn {
        Fleets::turned(rules, ships.chunks(rules.fleet().len()), &Symmetry::all(rules))
    } else {
        Fleets::stored(rules, ships)
    }
}

/// The change of rules under which a whole file can be read, if there is one. `refit` is the change
/// that one board suggests, and later boards may add to it.
fn refit_for_file(
    mut refit: Refit,
    rules: &Rules,
    read: impl Fn(&Rules) -> Result<BoardsRead, BadLine>,
) -> Option<Refit> {
    let changed = |refit: &Refit| {
        let (width, height) = refit.size.unwrap_or((rules.width(), rules.height()));
        let changed = Rules::new(width, height, refit.fleet.as_deref().unwrap_or(rules.fleet()));
        Some(changed.ok()?.with_touch(rules.touch() || refit.touch).with_notation(rules.notation()))
    };
    // Ships that share a mark and touch look like longer ones, so try the same fleet first.
    let resized = Refit { fleet: None, ..refit.clone() };
    if refit.size.is_some()
        && refit.fleet.is_some()
        && changed(&resized).is_some_and(|rules| read(&rules).is_ok())
    {
        return Some(resized);
    }
    // A fleet of mostly single cells is probably a misreading, as of ships' ends as whole ships.
    let fleet = refit.fleet.clone().unwrap_or_default();
    if refit == Refit::default()
        || 2 * fleet.iter().filter(|&&length| length == 1).count() > fleet.len()
    {
        return None;
    }
    for _ in 0..MAX_REFITS {
        let Err(problem) = read(&changed(&refit)?) else { return Some(refit) };
        match problem.remedy()? {
            Remedy::CountFrom => return Some(refit),
            Remedy::Refit(more) if more.fleet.is_none() && more != Refit::default() => {
                refit.size = more.size.or(refit.size);
                refit.touch |= more.touch;
            }
            _ => return None,
        }
    }
    None
}

/// How many games to play: as many as were asked for, or else one for each fleet of a finite list.
pub(crate) fn games_from(fleets: &Fleets, asked: Option<u64>) -> Result<Option<u64>, RunError> {
    match (asked, fleets.games()) {
        (Some(games), Some(boards)) if games > boards => {
            Err(RunError::TooFewBoards { games, boards })
        }
        (asked, boards) => Ok(asked.or(boards)),
    }
}

/// The order in which a run plays its games. By default it is that of their numbers.
#[derive(Default)]
pub(crate) struct Order {
    /// Empty unless it is shuffled.
    games: Vec<u64>,
}

impl Order {
    /// For a run that may stop early, because the start of a file is not a random sample of it.
    pub fn shuffled(games: u64, seed: u64) -> Self {
        let mut rng = Rng::stream(seed, 0, Purpose::Order);
        let mut games = Vec::from_iter(0..games);
        for last in (1..games.len()).rev() {
            games.swap(last, rng.below(last + 1));
        }
        Self { games }
    }

    pub fn is_shuffled(&self) -> bool {
        !self.games.is_empty()
    }

    /// The number of the game that is played after `earlier` others.
    #[inline(always)]
    pub fn game(&self, earlier: u64) -> u64 {
        if self.is_shuffled() { self.games[earlier as usize] } else { earlier }
    }
}
