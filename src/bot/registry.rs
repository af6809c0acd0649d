//! Keeps a list of all running bots and their working folders, so that they can be cleaned up when
//! this program is told to stop.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::os;

struct Registry {
    /// The process ID of each bot, which is also the ID of its process group.
    bots: Vec<u32>,
    folders: Vec<PathBuf>,
    has_spawned: bool,
    /// See [`adopt_orphans`].
    adopts: bool,
    /// True if this process had children before its first bot started.
    has_other_children: bool,
    is_shut_down: bool,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    bots: Vec::new(),
    folders: Vec::new(),
    has_spawned: false,
    adopts: false,
    has_other_children: false,
    is_shut_down: false,
});

fn lock() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Locks the registry to add to it. Fails after [`shut_down`].
fn open() -> io::Result<MutexGuard<'static, Registry>> {
    Some(lock())
        .filter(|registry| !registry.is_shut_down)
        .ok_or(io::Error::other("the run has ended"))
}

pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
    os::isolate(command);
    let mut registry = open()?;
    if registry.adopts && !registry.has_spawned {
        registry.has_other_children = os::has_children();
        os::adopt_orphans();
    }
    registry.has_spawned = true;
    command.spawn().inspect(|child| registry.bots.push(child.id()))
}

/// Kills a bot's process group. Call it before waiting for the bot, because after that its ID may
/// be given to another process.
pub(super) fn kill(bot: u32) {
    let mut registry = lock();
    if let Some(index) = registry.bots.iter().position(|&live| live == bot) {
        os::kill_group(registry.bots.swap_remove(index));
    }
}

/// A private folder that is removed when dropped.
pub(super) struct Folder(TempDir);

impl Folder {
    /// No bot starts while `fill` runs. It would inherit the open files for a moment, and a program
    /// that is open for writing cannot be run.
    pub fn new(fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<Self> {
        let mut registry = open()?;
        let folder = TempDir::with_prefix("battleship-bot-")?;
        os::make_private(folder.path())?;
        fill(folder.path())?;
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

/// Lets [`shut_down`] kill a bot's children even if they leave its process group.
///
/// This affects the whole of our process, so only the command line calls it.
pub(crate) fn adopt_orphans() {
    lock().adopts = true;
}

/// Kills every bot, removes their folders, and lets no more start.
pub(crate) fn shut_down() {
    let mut registry = lock();
    registry.is_shut_down = true;
    for bot in registry.bots.drain(..) {
        os::kill_group(bot);
    }
    if registry.adopts && registry.has_spawned {
        os::kill_adopted(registry.has_other_children);
    }
    for folder in registry.folders.drain(..) {
        let _ = std::fs::remove_dir_all(folder);
    }
}
