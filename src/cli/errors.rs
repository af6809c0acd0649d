//! Adds to the library's errors the flags that would put them right.

use super::exit::Exit;
use crate::board::{HasRemedy, Refit, Remedy, RulesError};
use crate::files::TextError;
use crate::game::GameError;
use crate::report::{Difference, MergeError, ScheduleError};
use crate::run::{ContestError, ResumeError, RunError, RunFile, StoreError};
use crate::strategy::StrategyError;
use crate::text::joined;

/// The error's message with its remedy. The remedy ends the first line, because a bot's transcript
/// may follow.
pub(crate) fn explain(error: &impl HasRemedy) -> String {
    let mut text = error.to_string();
    if let Some(remedy) = error.remedy() {
        let end = text.find('\n').unwrap_or(text.len());
        text.insert_str(end, &format!("; {}", in_flags(&remedy)));
    }
    text
}

fn in_flags(remedy: &Remedy) -> String {
    const MORE_ROOM: &str = "use a larger --size or a smaller --fleet";
    match remedy {
        Remedy::ShorterShips => "use a larger --size or a shorter --fleet".into(),
        Remedy::MoreRoom => MORE_ROOM.into(),
        Remedy::MoreRoomOrPlacer(placer) => format!("{MORE_ROOM}, or --placer {placer}"),
        Remedy::ShipsThatTouch => "use --touch, a larger --fleet or another placer".into(),
        Remedy::SmallerBoard => "use a smaller --size or another placer".into(),
        Remedy::Sample => "use --games to play a sample, or a smaller --size or --fleet".into(),
        Remedy::SmallerGame => {
            "use a smaller --size or --fleet, or lookahead or exact instead".into()
        }
        Remedy::Refit(refit) if *refit == Refit::default() => "correct it".into(),
        Remedy::Refit(refit) => format!("correct it, or use {}", refit_flags(refit)),
        Remedy::Stated(refit) => format!("use {}", refit_flags(refit)),
        Remedy::CountFrom => "add --count-from 0 or --count-from 1".into(),
        Remedy::Announce(level) => format!("write it so, or use --announce {level}"),
        Remedy::CheckFleet => "correct it or --fleet".into(),
        Remedy::CheckSize => "correct it or --size".into(),
        Remedy::AnnounceCells => "add --announce cells or --rules hackerrank".into(),
        Remedy::SquareBoard => "use a square --size".into(),
        Remedy::MoveTime => "if it is just slow, raise --move-timeout".into(),
        Remedy::GameTime => "if it is just slow, raise --game-time".into(),
        Remedy::StartTime => {
            "if it is just slow, raise --move-timeout, or --start-timeout for its first move".into()
        }
        Remedy::TimeToPlace => {
            "if it only shoots, leave out own/, or give an entry a bot.toml with placer = \"uniform\". \
             If it is just slow, raise --move-timeout, or --start-timeout for its first fleet"
                .into()
        }
        Remedy::MissingProgram => "install the program that it calls, or correct the command".into(),
        Remedy::Bubblewrap => {
            "it needs the package bubblewrap, 0.8 or later, and permission to make user namespaces. To \
             run the bots with your own rights instead, use --no-sandbox"
                .into()
        }
        Remedy::MissingShards => {
            "add their shards, finish them with --resume, or accept the gaps with --partial".into()
        }
    }
}

fn refit_flags(refit: &Refit) -> String {
    let mut flags = Vec::new();
    if let Some((width, height)) = refit.size {
        flags.push(format!("--size {width}x{height}"));
    }
    if let Some(fleet) = &refit.fleet {
        flags.push(format!("--fleet {}", joined(fleet, ",")));
    }
    if refit.touch {
        flags.push("--touch".into());
    }
    flags.join(" ")
}

/// The difference in words. A setting that has a flag of the same name is written as that flag.
fn differing(difference: &Difference) -> String {
    let is_flag = ["details", "games", "precision", "decide", "luck", "shard", "match"]
        .contains(&difference.setting);
    format!("{}{difference}", if is_flag { "--" } else { "" })
}

impl Exit {
    /// For a failed game that ends the command. `how_to_replay` follows the error's message.
    pub fn of_game(failed: GameError, how_to_replay: Option<String>) -> Self {
        if failed.refuses_rules() {
            return failed.error.refusal_of_rules(&failed.name).into();
        }
        Self::Failed(joined([explain(&failed)].into_iter().chain(how_to_replay), "\n"))
    }
}

impl From<RulesError> for Exit {
    fn from(error: RulesError) -> Self {
        Self::Usage(explain(&error))
    }
}

/// For a strategy that cannot be built. For one that fails in play, see [`Exit::of_game`].
impl From<StrategyError> for Exit {
    fn from(error: StrategyError) -> Self {
        Self::Usage(explain(&error))
    }
}

impl From<TextError> for Exit {
    fn from(error: TextError) -> Self {
        Self::usage(error)
    }
}

impl From<RunError> for Exit {
    fn from(error: RunError) -> Self {
        Self::Usage(match error {
            RunError::Rules(error) => return error.into(),
            RunError::Strategy(error) => return error.into(),
            RunError::Store(error) => return error.into(),
            RunError::ThreadsRefused(..) | RunError::Fatal(_) => return Self::failed(error),
            RunError::Boards(name, problem) => format!("{name}, {}", explain(&problem)),
            RunError::TooFewBoards { .. } => {
                format!("--games {error}; leave --games out to play each once")
            }
            RunError::Decide => {
                "--decide needs two or more strategies; use --precision for one".into()
            }
            RunError::NothingToCompare => {
                "compare needs two or more strategies; use simulate for one".into()
            }
            RunError::SearchGames => format!("{error}; lower --games"),
            RunError::Top => format!("{error}; give such a --top"),
            RunError::SmallBudget { top: 1, .. } => format!("{error}; raise --games"),
            RunError::SmallBudget { .. } => format!("{error}; raise --games, or lower --top"),
            RunError::RandomSeedForShard => format!("{error}; give --seed a number"),
            RunError::SameFile { has_boards } => {
                let boards = if has_boards { "--boards, " } else { "" };
                format!("{boards}--output and --log must name different files")
            }
            RunError::FileOfBot { file: RunFile::Output, .. } => format!("--output {error}"),
            RunError::FileOfBot { file: RunFile::Log, .. } => format!("--log {error}"),
            RunError::Contest(ContestError::OutputInEntries) => {
                format!("{error}; use another --output")
            }
            RunError::Contest(ContestError::FewEntrants(_)) => {
                format!("{error}; add entries, or a house entrant such as --with density")
            }
            RunError::Contest(ContestError::Seed(_)) => {
                format!("{error}; give --seed the one in result.json, or delete the file")
            }
            RunError::Luck(_) => format!("{error}; leave out --luck"),
            RunError::Schedule(ScheduleError::Games(_)) => format!("{error}; lower --games"),
            RunError::Schedule(ScheduleError::Match) => format!("{error}; lower --match"),
            _ => error.to_string(),
        })
    }
}

impl From<MergeError> for Exit {
    fn from(error: MergeError) -> Self {
        Self::Usage(match &error {
            MergeError::DifferentRuns(one, other, difference) => format!(
                "{one} and {other} differ in {}; merge only shards of one experiment",
                differing(difference)
            ),
            _ => explain(&error),
        })
    }
}

impl From<StoreError> for Exit {
    fn from(error: StoreError) -> Self {
        Self::Usage(match &error {
            StoreError::WritingOutput(..) => {
                return Self::Failed(format!("{error}; make room, then add --resume"));
            }
            StoreError::WritingLog(..) | StoreError::WritingWhole(..) => {
                return Self::failed(error);
            }
            StoreError::Output(name, why) => format!("cannot write --output {name}: {why}"),
            StoreError::OutputEnding(name) => format!(
                "cannot write --output {name}: it always holds JSON; for other formats use \
                 --format and redirect with >"
            ),
            StoreError::Unfinished(..) => {
                format!("{error}; add --resume to go on with it, or delete it")
            }
            StoreError::WouldReplaceFinished(_) => format!("{error}; use another --output"),
            StoreError::WouldLoseGames(_) => format!("{error}; use another --output, or delete it"),
            StoreError::Resume(name, ResumeError::Differs(difference))
                if difference.setting.contains("revision") =>
            {
                format!(
                    "cannot resume '{name}': it and this release differ in {difference}; finish it with \
                     the release that began it, or use another --output"
                )
            }
            StoreError::Resume(name, reason) => {
                let reason = match reason {
                    ResumeError::Differs(difference) => {
                        format!("it and this command differ in {}", differing(difference))
                    }
                    ResumeError::NeedsLog => "it was begun with --log".into(),
                    ResumeError::HasNoLog => "it was begun without --log".into(),
                    ResumeError::Finished | ResumeError::Gaps => reason.to_string(),
                };
                format!(
                    "cannot resume '{name}': {reason}; repeat its command, or use another --output"
                )
            }
            _ => error.to_string(),
        })
    }
}
