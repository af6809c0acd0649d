//! Adds to errors the flags that would put them right. Python has a keyword for each of those.

use super::{ContestError, Fatal, ResumeError, RunError, RunFile, StoreError};
use crate::board::{HasRemedy, Refit, Remedy};
use crate::inference::{OddsError, PositionError};
use crate::report::{Difference, ScheduleError};
use crate::text::joined;

/// The error's message with its remedy. The remedy ends the first line, because a bot's transcript
/// may follow.
pub(crate) fn explain(error: &impl HasRemedy) -> String {
    with_remedy(error.to_string(), error.remedy())
}

fn with_remedy(mut text: String, remedy: Option<Remedy>) -> String {
    if let Some(remedy) = remedy {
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
        Remedy::NumbersFromZero => "if its numbers begin at 0, use --first-number 0".into(),
        Remedy::WhichFirstNumber => "add --first-number 0 or --first-number 1".into(),
        Remedy::Letters { has_lettered_columns } => {
            let axis = if *has_lettered_columns { "columns" } else { "rows" };
            format!("to name cells as it does, use --letters {axis}")
        }
        Remedy::FirstNumber(first) => format!("to name cells as it does, use --first-number {first}"),
        Remedy::Marks => "or say what its marks mean with --marks, as in --marks unshot=0,miss=-,hit=X".into(),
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
        Remedy::LoggedStrategy(names) => format!("give --strategy one of {names}"),
        Remedy::LoggedGame => "give a --game from its first column".into(),
        Remedy::LoggedRules => "give none, since a log's own are used".into(),
        Remedy::GiveRules => "if its games had others, give --rules, --size or --fleet".into(),
        Remedy::MoreGames => "to review more, raise --games".into(),
        Remedy::OneRow => "number them apart, or name the player with --strategy".into(),
        Remedy::BothRows => "restore them, or add --heat to see one side".into(),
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
pub(crate) fn differing(difference: &Difference) -> String {
    let is_flag = ["details", "games", "precision", "decide", "luck", "shard", "match"]
        .contains(&difference.setting);
    format!("{}{difference}", if is_flag { "--" } else { "" })
}

impl RunError {
    /// Its message, with the flags that would put it right.
    pub fn explain(&self) -> String {
        match self {
            Self::Rules(error) => explain(error),
            Self::Strategy(error) | Self::NoAdvice(error) | Self::Fatal(Fatal::Match(error)) => {
                explain(error)
            }
            Self::Fatal(Fatal::Game(failed)) if failed.refuses_rules() => {
                explain(&failed.error.clone().refusal_of_rules(&failed.name))
            }
            Self::Fatal(Fatal::Game(failed)) => explain(failed),
            Self::Store(error) => error.explain(),
            Self::Boards(name, problem) => format!("{name}, {}", explain(problem)),
            Self::TooFewBoards { .. } => {
                format!("--games {self}; leave --games out to play each once")
            }
            Self::Decide => "--decide needs two or more strategies; use --precision for one".into(),
            Self::NothingToCompare => {
                "compare needs two or more strategies; use simulate for one".into()
            }
            Self::Conflict(one, other) => {
                format!("--{one} and --{other} do not go together; drop one")
            }
            Self::NothingToResume => format!("{self}; name it with --output"),
            Self::Layout(_, error) => with_remedy(self.to_string(), error.remedy()),
            Self::CountFrom => format!("{self}; give such a --count-from"),
            Self::Input(problem) => explain(problem),
            // Only the command line takes a position's own marks.
            Self::PositionText(problem) if problem.remedy() == Some(Remedy::Marks) => {
                self.to_string()
            }
            Self::PositionText(problem) => explain(problem),
            Self::Position(PositionError::Odds(OddsError::TooMuchWork | OddsError::Overflow)) => {
                format!("{self}; add --no-odds to get just a shot, from lookahead or density")
            }
            Self::Position(PositionError::Odds(OddsError::NoLayout)) => {
                with_remedy(self.to_string(), Some(Remedy::MoreRoom))
            }
            Self::SearchGames => format!("{self}; lower --games"),
            Self::Top => format!("{self}; give such a --top"),
            Self::SmallBudget { top: 1, .. } => format!("{self}; raise --games"),
            Self::SmallBudget { .. } => format!("{self}; raise --games, or lower --top"),
            Self::RandomSeedForShard => format!("{self}; give --seed a number"),
            Self::SameFile { has_boards } => {
                let boards = if *has_boards { "--boards, " } else { "" };
                format!("{boards}--output and --log must name different files")
            }
            Self::FileOfBot { file: RunFile::Output, .. } => format!("--output {self}"),
            Self::FileOfBot { file: RunFile::Log, .. } => format!("--log {self}"),
            Self::Contest(ContestError::OutputInEntries) => {
                format!("{self}; use another --output")
            }
            Self::Contest(ContestError::FewEntrants(_)) => {
                format!("{self}; add entries, or a house entrant such as --with density")
            }
            Self::Contest(ContestError::Seed(_)) => {
                format!("{self}; give --seed the one in result.json, or delete the file")
            }
            Self::Luck(_) => format!("{self}; leave out --luck"),
            Self::Schedule(ScheduleError::Games(_)) => format!("{self}; lower --games"),
            Self::Schedule(ScheduleError::Match) => format!("{self}; lower --match"),
            _ => self.to_string(),
        }
    }
}

impl StoreError {
    fn explain(&self) -> String {
        match self {
            Self::WritingOutput(..) => format!("{self}; make room, then add --resume"),
            Self::Output(name, why) => format!("cannot write --output {name}: {why}"),
            Self::OutputEnding(name) => format!(
                "cannot write --output {name}: it always holds JSON; for other formats use \
                 --format and redirect with >"
            ),
            Self::Unfinished(..) => {
                format!("{self}; add --resume to go on with it, or delete it")
            }
            Self::WouldReplaceFinished(_) => format!("{self}; use another --output"),
            Self::WouldLoseGames(_) => format!("{self}; use another --output, or delete it"),
            Self::Resume(name, ResumeError::Differs(difference))
                if difference.setting.contains("revision") =>
            {
                format!(
                    "cannot resume '{name}': it and this release differ in {difference}; finish it with \
                     the release that began it, or use another --output"
                )
            }
            Self::Resume(name, reason) => {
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
            _ => self.to_string(),
        }
    }
}
