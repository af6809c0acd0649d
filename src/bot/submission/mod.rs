//! A submission: a bot as its author hands it in, as a file, a folder or a zip. The manual calls it an
//! entry, a word that in the code belongs to the catalog.

mod build;
mod language;
mod main_file;
mod manifest;
mod source;
mod unpack;

use std::path::{Path, PathBuf};

use self::language::Commands;
pub(crate) use self::language::Language;
use self::manifest::{Manifest, Protocol};
use self::source::Source;
pub(crate) use self::unpack::{is_never_an_entry, name_from_file};
use super::files::{Files, with_slashes};
use super::program::Program;
use super::{BotSettings, exec, hackerrank};
use crate::board::{HasRemedy, Remedy};
use crate::strategy::{Entry, Failure, StrategyError};
use crate::text::{joined, quoted};

pub(crate) struct Submission {
    manifest: Manifest,
    files: Files,
    commands: Commands,
    /// The language whose toolchain runs it, unless its manifest names some other program.
    language: Option<&'static Language>,
    /// Each guess about its files that its author should check.
    pub warnings: Vec<String>,
}

impl Submission {
    /// Reads the files, and works out how to build and run them. Nothing of theirs is run.
    pub fn read(path: &Path) -> Result<Self, StrategyError> {
        let files = unpack::read(path)?;
        let (folder, manifest) = find_project(&files)?;
        let mut warnings = Vec::from_iter(left_out_warning(&files, &folder));
        let files = files.within(&folder);
        let main = main_file::find(&files);
        if let (Ok(main), None) = (&main, &manifest.run) {
            warnings.extend(main_file::rival_warning(main, &files));
        }
        let usual = main.map(|main| (main.language, main.commands(&files)));
        let (language, mut commands) = match (&manifest.run, usual) {
            (None, usual) => usual.map(|(language, commands)| (Some(language), commands))?,
            // `run = "java Bot"` still needs the usual build.
            (Some(run), Ok((language, usual))) if first_word(run) == first_word(&usual.run) => {
                (Some(language), Commands { run: run.clone(), ..usual })
            }
            (Some(run), _) => (None, Commands { build: None, run: run.clone() }),
        };
        if let Some(build) = &manifest.build {
            commands.build = Some(build.clone()).filter(|build| !build.trim().is_empty());
        }
        Ok(Self { manifest, files, commands, language, warnings })
    }

    /// The name that its manifest gives it.
    pub fn name(&self) -> Option<&str> {
        self.manifest.name.as_deref()
    }

    pub fn placer(&self) -> Option<&str> {
        self.manifest.placer.as_deref()
    }

    pub fn build_command(&self) -> Option<&str> {
        self.commands.build.as_deref()
    }

    pub fn run_command(&self) -> &str {
        &self.commands.run
    }

    /// It changes whenever any of the files does.
    pub fn digest(&self) -> String {
        self.files.digest()
    }

    /// Builds the bot. A build is kept in the private folder `cache`, and is not made again.
    pub fn build(&self, bots: &BotSettings, cache: Option<&Path>) -> Result<Entry, StrategyError> {
        let sandbox = bots.sandbox.as_ref();
        if sandbox.is_some() {
            super::check_sandbox()?;
        }
        for command in self.commands.build.iter().chain([&self.commands.run]) {
            build::check_installed(first_word(command), &self.files)?;
        }
        let archive = build::archive(&self.files, self.build_command(), sandbox, cache);
        let archive = archive.map_err(|error| self.check_toolchain(bots).err().unwrap_or(error))?;
        let run = self.run_command();
        let program = Program::in_folder(shell_words(run)?, first_word(run), archive, sandbox);
        // Files that cannot be copied must keep this bot out, and not stop a run later.
        program.workspace().map_err(|fault| fault.explain(&[], ""))?;
        let entry = match self.manifest.protocol {
            Protocol::Exec => exec::entry,
            Protocol::Hackerrank => hackerrank::entry,
        };
        Ok(entry(program, bots.timeouts.clone()))
    }

    /// If the machine may be to blame for this failure of the bot's, the error that says so.
    pub fn excuse(&self, error: &StrategyError, bots: &BotSettings) -> Option<StrategyError> {
        if !matches!(error.failure(), Some(Failure::Crash | Failure::Timeout)) {
            return None;
        }
        if error.remedy() != Some(Remedy::MissingProgram) {
            return self.check_toolchain(bots).err();
        }
        let excuse = StrategyError::external("it calls a program that cannot be found");
        Some(excuse.with_remedy(Remedy::MissingProgram).with_private(error.private().into()))
    }

    /// Fails if this machine cannot build and run even an empty program in the bot's language. Then
    /// the bot's own failure says nothing about the bot.
    fn check_toolchain(&self, bots: &BotSettings) -> Result<(), StrategyError> {
        self.language.map_or(Ok(()), |language| build::try_out(language, bots))
    }
}

/// The folder in which the bot runs, and its manifest.
fn find_project(files: &Files) -> Result<(PathBuf, Manifest), StrategyError> {
    let main = main_file::find(files);
    let Some((folder, manifest)) = Manifest::find(files)? else {
        return Ok((main?.project_folder(), Manifest::default()));
    };
    match main {
        Ok(main) if !main.path.starts_with(&folder) => Err(StrategyError::new(format!(
            "both {} and the bot.toml in {} could be the bot; keep one, or move the bot.toml to the top",
            listed(&[main.path]),
            listed(&[&folder]),
        ))),
        _ => Ok((folder, manifest)),
    }
}

fn left_out_warning(files: &Files, folder: &Path) -> Option<String> {
    let mut paths = Vec::from_iter(files.iter().map(|(path, _)| path));
    paths.retain(|path| {
        !path.starts_with(folder)
            && !is_never_an_entry(&path.file_name().unwrap_or_default().to_string_lossy())
    });
    (!paths.is_empty()).then(|| {
        format!(
            "the bot runs in {}, without {}; move in any file that it needs",
            listed(&[folder]),
            listed(&paths)
        )
    })
}

/// The first few paths, for a message.
fn listed(paths: &[&Path]) -> String {
    const SHOWN: usize = 3;
    let more = if paths.len() > SHOWN { " and more" } else { "" };
    joined(paths.iter().take(SHOWN).map(|path| quoted(&with_slashes(path))), ", ") + more
}

fn first_word(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or_default()
}

/// The words that have a shell run the command. Windows has no such shell, so there it is only split.
fn shell_words(command: &str) -> Result<Vec<String>, StrategyError> {
    if cfg!(windows) {
        return super::words_of(command);
    }
    Ok(vec!["/bin/sh".into(), "-c".into(), command.into()])
}

#[cfg(test)]
mod tests;
