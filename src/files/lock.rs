//! Locks a file while a run writes it, so that no other run can write it too.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use same_file::Handle;
use tempfile::{NamedTempFile, TempPath};

/// The most symbolic links that are followed. Linux has the same limit.
const MAX_LINKS: usize = 40;
/// Windows refuses to replace a file while another program reads it, as a virus scanner may.
const RENAME_RETRIES: usize = if cfg!(windows) { 100 } else { 0 };
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// An open file that is locked until this value is dropped.
pub(crate) struct LockedFile {
    path: PathBuf,
    file: File,
    /// True if the file was created only to be locked. It is then removed, unless it gets written.
    is_placeholder: bool,
    /// The lock on Windows. See `lock_name`.
    _name_lock: Option<File>,
    /// Why the file could not be locked. Some network file systems have no locks, and a run must
    /// still work there.
    pub lock_error: Option<io::Error>,
}

impl LockedFile {
    /// Locks a regular file, and creates it if it is missing. Its contents are not changed.
    ///
    /// The error is of the kind `WouldBlock` if another run holds the file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let path = resolved(path);
        let mut lock_error = None;
        let name_lock = fail_only_if_held(lock_name(&path), &mut lock_error)?;
        loop {
            let is_placeholder = !path.exists();
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            fail_only_if_held(lock_file(&file), &mut lock_error)?;
            // Another run may have replaced the file after we opened it. If so, open the new one.
            if Handle::from_path(&path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
                return Ok(Self { path, file, is_placeholder, _name_lock: name_lock, lock_error });
            }
        }
    }

    /// The file's path, after following symbolic links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn is_empty(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.len() == 0)
    }

    /// The file, to be read from its start.
    pub fn rewound(&self) -> io::Result<&File> {
        (&self.file).rewind()?;
        Ok(&self.file)
    }

    /// Replaces the contents atomically. The new file is locked before it replaces the old one.
    pub fn replace(&mut self, contents: &[u8]) -> io::Result<()> {
        let mut temporary = self.temporary_file()?;
        temporary.write_all(contents)?;
        temporary.as_file().sync_all()?;
        fail_only_if_held(lock_file(temporary.as_file()), &mut self.lock_error)?;
        let (file, name) = temporary.into_parts();
        let old = std::mem::replace(&mut self.file, file);
        // Windows cannot replace an open file. Elsewhere, keep the old one locked until the rename.
        let _old = (!cfg!(windows)).then_some(old);
        rename(name, &self.path)?;
        self.is_placeholder = false;
        self.sync_folder();
        Ok(())
    }

    /// Copies the file to the first free name of `FILE.bak`, `FILE.bak2` and so on.
    pub fn back_up(&self) -> io::Result<PathBuf> {
        let mut temporary = self.temporary_file()?;
        io::copy(&mut self.rewound()?, &mut temporary)?;
        temporary.as_file().sync_all()?;
        let mut backup = with_suffix(&self.path, ".bak");
        for number in 2.. {
            match temporary.persist_noclobber(&backup) {
                Ok(_) => break,
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {
                    temporary = taken.file
                }
                Err(failure) => return Err(failure.error),
            }
            backup = with_suffix(&self.path, &format!(".bak{number}"));
        }
        self.sync_folder();
        Ok(backup)
    }

    /// Keeps the file when the lock is dropped, even if it is empty.
    pub fn keep(&mut self) {
        self.is_placeholder = false;
    }

    pub fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }

    /// Creates a temporary file in the same folder as this file, with the same permissions.
    pub fn temporary_file(&self) -> io::Result<NamedTempFile> {
        let temporary = NamedTempFile::with_prefix_in(".battleship-", self.folder())?;
        temporary.as_file().set_permissions(self.file.metadata()?.permissions())?;
        Ok(temporary)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    /// Writes the folder to disk, so that a rename survives a power cut. Not all systems can.
    fn sync_folder(&self) {
        if let Ok(folder) = File::open(self.folder()) {
            let _ = folder.sync_all();
        }
    }
}

impl Drop for LockedFile {
    fn drop(&mut self) {
        if self.is_placeholder && self.is_empty() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Locks the file itself, except on Windows.
fn lock_file(file: &File) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { Ok(file.try_lock()?) }
}

/// Takes the lock on Windows, where a locked file cannot be read nor an open one replaced.
///
/// The lock is a second file. Only one run can have it open, and it is deleted when it is closed.
#[cfg(windows)]
fn lock_name(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let mut options = File::options();
    options.append(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(path.with_added_extension("battleship-lock")) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
            Err(io::ErrorKind::WouldBlock.into())
        }
        opened => opened.map(Some),
    }
}

#[cfg(not(windows))]
fn lock_name(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}

/// Returns an error only if another run has the lock. Any other error is stored in `noted`.
fn fail_only_if_held<T: Default>(
    locked: io::Result<T>,
    noted: &mut Option<io::Error>,
) -> io::Result<T> {
    match locked {
        Err(error) if error.kind() != ErrorKind::WouldBlock => {
            *noted = Some(error);
            Ok(T::default())
        }
        locked => locked,
    }
}

fn rename(mut from: TempPath, to: &Path) -> io::Result<()> {
    for pause in std::iter::repeat_n(RENAME_PAUSE, RENAME_RETRIES) {
        let Err(refused) = from.persist(to) else { return Ok(()) };
        from = refused.path;
        thread::sleep(pause);
    }
    Ok(from.persist(to)?)
}

/// Replaces a file atomically, with no lock and no wait for the disk. It suits a file that can be
/// made again.
pub(crate) fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name(".");
    // A temporary file would otherwise be readable only by its owner.
    let mut temporary = tempfile::Builder::new()
        .prefix(".battleship-")
        .make_in(folder, |path| File::create_new(path))?;
    temporary.write_all(contents)?;
    rename(temporary.into_temp_path(), path)
}

/// The absolute path after following symbolic links. The file need not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent().map(dunce::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}

/// Returns true if two paths lead to the same file, through any links. `-` is standard input.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    match (handle(one), handle(other)) {
        (Some(one), Some(other)) => one == other,
        _ => resolved(one) == resolved(other),
    }
}

fn handle(path: &Path) -> Option<Handle> {
    if path == Path::new("-") {
        return Handle::stdin().ok();
    }
    // Opening a named pipe would wait for its other end.
    if path.is_file() { Handle::from_path(path).ok() } else { None }
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
