//! A bot's program: its command, and the folder and the sandbox in which it runs.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::fault::Fault;
use super::files::Files;
use super::named_files::own_paths;
use super::os;
use super::process::Process;
use super::registry::Folder;
use super::sandbox::{Enclosure, READY, Sandbox};
use super::timeouts::Deadline;
use super::toolchain::{self, BUILT_PROGRAM, Toolchain};
use crate::board::Remedy;
use crate::strategy::StrategyError;
use crate::text::printable;

/// Where an entry's folder is, in the sandbox.
const HOME: &str = "/bot";
const ARCHIVE_NAME: &str = "folder.tar";
const TIME_TO_ENCLOSE: Duration = Duration::from_secs(60);

/// A tar file with a bot's own files.
pub(super) struct Archive {
    path: PathBuf,
    _temporary_folder: Option<Folder>,
}

#[derive(Clone)]
pub(super) struct Program {
    words: Vec<String>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    /// The current folder, with the user's rights.
    Here,
    /// A copy of its own files, with the user's rights.
    Copy(Arc<Archive>),
    Sandbox(Arc<Archive>, Arc<Enclosure>),
}

/// A copy of a program's files, which lasts from one process to the next. For a program in the
/// sandbox, the copy is an archive.
pub(super) struct Workspace(Folder);

impl Archive {
    pub fn at(path: PathBuf) -> Self {
        Self { path, _temporary_folder: None }
    }

    /// An archive with these bytes, which is removed when it is dropped.
    pub fn temporary(bytes: &[u8]) -> io::Result<Self> {
        let folder = Folder::new(|folder| write_archive(&folder.join(ARCHIVE_NAME), bytes))?;
        Ok(Self { path: folder.path().join(ARCHIVE_NAME), _temporary_folder: Some(folder) })
    }
}

/// Writes an archive that root's bots can use too, as they run as nobody. Its folder must be private.
pub(super) fn write_archive(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)?;
    os::open_to_all(path)
}

impl Program {
    /// A command that a user typed. In the sandbox it gets copies of the files that it names, at the
    /// same paths.
    pub fn of_command(
        words: Vec<String>,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self, StrategyError> {
        let Some(sandbox) = sandbox else { return Ok(Self { words, place: Place::Here }) };
        check_sandbox()?;
        let place = enclose_command(&words, sandbox).map_err(|error| {
            StrategyError::new(format!(
                "the files that the command names cannot be copied into the sandbox: {error}; name \
                 only the bot's own"
            ))
        })?;
        Ok(Self { words, place })
    }

    /// A program that runs in a copy of the archive's files. `tool` is what its command calls.
    pub fn in_folder(
        words: Vec<String>,
        tool: &str,
        archive: Archive,
        sandbox: Option<&Sandbox>,
    ) -> Self {
        let archive = Arc::new(archive);
        let Some(sandbox) = sandbox else { return Self { words, place: Place::Copy(archive) } };
        let home = Path::new(HOME);
        let enclosure = sandbox.enclose(&toolchain::toolchains_for(tool), home, home);
        Self { words, place: Place::Sandbox(archive, Arc::new(enclosure)) }
    }

    pub fn sandbox(&self) -> Option<&Sandbox> {
        match &self.place {
            Place::Sandbox(_, enclosure) => Some(&enclosure.sandbox),
            Place::Here | Place::Copy(_) => None,
        }
    }

    /// A fresh copy of its files. It is empty if the program has none.
    pub fn workspace(&self) -> Result<Workspace, Fault> {
        let folder = Folder::new(|folder| match &self.place {
            Place::Here => Ok(()),
            Place::Copy(archive) => tar::Archive::new(File::open(&archive.path)?).unpack(folder),
            Place::Sandbox(archive, _) => {
                write_archive(&folder.join(ARCHIVE_NAME), &fs::read(&archive.path)?)
            }
        });
        folder.map(Workspace).map_err(|error| {
            Fault::external(format!(
                "its working folder cannot be made: {error}; check its files, and TMPDIR"
            ))
        })
    }

    /// The tar archive of what a workspace holds now.
    pub fn pack(&self, Workspace(folder): &Workspace) -> io::Result<Vec<u8>> {
        if self.sandbox().is_some() {
            return fs::read(folder.path().join(ARCHIVE_NAME));
        }
        let mut archive = tar::Builder::new(Vec::new());
        archive.follow_symlinks(false);
        archive.append_dir_all(".", folder.path())?;
        archive.into_inner()
    }

    /// Starts a process. If the program has files of its own, its changes to them end with it.
    pub fn start(&self) -> Result<Process, Fault> {
        match &self.place {
            Place::Here => Process::start(self.plain_command(None)),
            Place::Copy(_) => {
                let workspace = self.workspace()?;
                Ok(self.start_in(&workspace)?.owning(workspace.0))
            }
            Place::Sandbox(archive, enclosure) => {
                start_sandbox(enclosure.command(&self.words, &archive.path, false))
            }
        }
    }

    /// Starts a process whose changes to its files stay in the workspace.
    pub fn start_in(&self, Workspace(folder): &Workspace) -> Result<Process, Fault> {
        if let Place::Sandbox(_, enclosure) = &self.place {
            let archive = folder.path().join(ARCHIVE_NAME);
            return start_sandbox(enclosure.command(&self.words, &archive, true));
        }
        Process::start(self.plain_command(Some(folder.path())))
    }

    fn plain_command(&self, folder: Option<&Path>) -> Command {
        // Windows would look for `./bot` in our own current folder.
        let mut command = match folder.zip(self.words[0].strip_prefix("./")) {
            Some((folder, name)) if cfg!(windows) => Command::new(folder.join(name)),
            _ => Command::new(&self.words[0]),
        };
        command.args(&self.words[1..]);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        if matches!(self.place, Place::Copy(_)) {
            make_repeatable(&mut command);
        }
        command
    }
}

/// Python would otherwise order a set of strings differently in each process.
fn make_repeatable(command: &mut Command) {
    command.env("PYTHONHASHSEED", "0");
}

/// Waits until the sandbox is up, so that its failure is never taken for the bot's.
fn start_sandbox(mut command: Command) -> Result<Process, Fault> {
    make_repeatable(&mut command);
    let mut process = Process::start(command).map_err(|fault| cannot_start(fault.message()))?;
    if process.announces(READY, &mut Deadline::after(TIME_TO_ENCLOSE)) {
        return Ok(process);
    }
    Err(cannot_start(&process.stop_and_read_errors()))
}

fn cannot_start(why: &str) -> Fault {
    let why = printable(why.lines().next().unwrap_or("it gave no reason"));
    Fault::external(format!("the sandbox cannot start: {why}"))
}

/// Checks that this machine can run the sandbox.
pub(crate) fn check_sandbox() -> Result<(), StrategyError> {
    static CHECK: OnceLock<Result<(), StrategyError>> = OnceLock::new();
    CHECK
        .get_or_init(|| try_sandbox().map_err(|error| error.with_remedy(Remedy::Bubblewrap)))
        .clone()
}

fn try_sandbox() -> Result<(), StrategyError> {
    if !cfg!(target_os = "linux") {
        return Err(StrategyError::external("the sandbox works only on Linux"));
    }
    if toolchain::find("bwrap").is_none() {
        return Err(StrategyError::external("the sandbox cannot start: bwrap is not installed"));
    }
    let archive =
        Files::default().to_tar().and_then(|tar| Archive::temporary(&tar)).map_err(|error| {
            StrategyError::external(format!(
                "the sandbox cannot start: TMPDIR cannot be written: {error}"
            ))
        })?;
    let sandbox = Sandbox::new(Sandbox::DEFAULT_MEMORY);
    let program = Program::in_folder(vec!["true".into()], BUILT_PROGRAM, archive, Some(&sandbox));
    let mut process = program.start().map_err(|fault| fault.explain(&[], ""))?;
    match process.wait(&mut Deadline::after(TIME_TO_ENCLOSE)) {
        Some(status) if status.success() => Ok(()),
        _ => Err(cannot_start(&process.stop_and_read_errors()).explain(&[], "")),
    }
}

fn enclose_command(words: &[String], sandbox: &Sandbox) -> io::Result<Place> {
    let here = std::env::current_dir()?;
    let mut toolchains = toolchain::toolchains_for(&words[0]);
    let program = Path::new(&words[0]);
    if program.is_absolute() && program.parent().is_some_and(|folder| folder.ends_with("bin")) {
        toolchains.extend(Toolchain::at(program));
    }
    let mut paths = own_paths(words, &here);
    // A toolchain's files are there already, unless the working folder covers them.
    for shown in toolchains.iter().flat_map(|toolchain| &toolchain.paths) {
        if !here.starts_with(shown) {
            paths.retain(|path| !path.starts_with(shown));
        }
    }
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    let home = here.ancestors().find(holds_all).unwrap_or(&here);
    let mut files = Files::default();
    let within_home = |path: &Path| path.strip_prefix(home).unwrap_or(path).to_owned();
    files.add_folder(&within_home(&here))?;
    for path in &paths {
        files.add(&within_home(path), path)?;
    }
    let archive = Archive::temporary(&files.to_tar()?)?;
    Ok(Place::Sandbox(Arc::new(archive), Arc::new(sandbox.enclose(&toolchains, home, &here))))
}
