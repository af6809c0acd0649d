//! Keeps other runs away from a file. The lock is the system's, so it ends with the process however
//! that ends. Each function's error is of the kind `WouldBlock` if another run has the lock.

use std::fs::File;
use std::io;
use std::path::Path;

/// Locks the file itself, except on Windows.
pub(super) fn lock_file(file: &File) -> io::Result<()> {
    if cfg!(windows) { Ok(()) } else { Ok(file.try_lock()?) }
}

/// Windows lets nobody read a locked file, or replace an open one. So there the lock is a file
/// beside it, which only one run can have open, and which goes when it is closed.
#[cfg(windows)]
pub(super) fn lock_name(path: &Path) -> io::Result<Option<File>> {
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
pub(super) fn lock_name(_: &Path) -> io::Result<Option<File>> {
    Ok(None)
}
