//! Every live bot and working folder, so that none outlives a program that is told to stop.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::os;

struct Registry {
    leaders: Vec<u32>,
    folders: Vec<PathBuf>,
    has_spawned: bool,
    adopts: bool,
    /// Whether this process had children before its first bot.
    has_strangers: bool,
    is_shut: bool,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    leaders: Vec::new(),
    folders: Vec::new(),
    has_spawned: false,
    adopts: false,
    has_strangers: false,
    is_shut: false,
});

fn lock() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open() -> io::Result<MutexGuard<'static, Registry>> {
    Some(lock()).filter(|registry| !registry.is_shut).ok_or(io::Error::other("the run has ended"))
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    os::isolate(command);
    let mut registry = open()?;
    if registry.adopts && !registry.has_spawned {
        registry.has_strangers = os::has_children();
        os::adopt_orphans();
    }
    registry.has_spawned = true;
    command.spawn().inspect(|child| registry.leaders.push(child.id()))
}

/// Kills a bot's group. Call it before the bot is reaped, while its number is still its own.
pub(super) fn kill(leader: u32) {
    let mut registry = lock();
    if let Some(index) = registry.leaders.iter().position(|&live| live == leader) {
        os::kill_group(registry.leaders.swap_remove(index));
    }
}

/// An empty folder that is removed when dropped.
pub(super) struct Folder(TempDir);

impl Folder {
    pub fn new() -> io::Result<Self> {
        let mut registry = open()?;
        let folder = TempDir::with_prefix("battleship-bot-")?;
        registry.folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.path());
        lock().folders.retain(|folder| folder != self.path());
    }
}

/// Lets [`shut_down`] reach children that leave their bot's group. This changes the whole process,
/// so only the command line asks for it.
pub(crate) fn adopt_orphans() {
    lock().adopts = true;
}

/// Kills every bot, removes their folders, and lets no more start.
pub(crate) fn shut_down() {
    let mut registry = lock();
    registry.is_shut = true;
    for leader in registry.leaders.drain(..) {
        os::kill_group(leader);
    }
    if registry.adopts && registry.has_spawned {
        os::kill_adopted(registry.has_strangers);
    }
    for folder in registry.folders.drain(..) {
        let _ = std::fs::remove_dir_all(folder);
    }
}
