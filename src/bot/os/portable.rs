//! Pipes with time limits, for systems without `poll` or process groups. Each pipe has a thread.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

const CHUNKS_IN_FLIGHT: usize = 16;

pub struct Input(SyncSender<Vec<u8>>);

pub struct Output {
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Input {
    pub fn new(mut pipe: ChildStdin) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel::<Vec<u8>>(CHUNKS_IN_FLIGHT);
        thread::Builder::new().spawn(move || chunks.iter().try_for_each(|c| pipe.write_all(&c)))?;
        Ok(Self(sender))
    }

    /// Returns the number of bytes written, or `None` if the pipe stayed full.
    pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<Option<usize>> {
        match self.0.try_send(bytes.to_vec()) {
            Ok(()) => Ok(Some(bytes.len())),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(timeout);
                Ok(None)
            }
        }
    }
}

impl Output {
    pub fn new(mut pipe: ChildStdout) -> Self {
        let (sender, chunks) = mpsc::sync_channel(CHUNKS_IN_FLIGHT);
        // If the thread cannot start, the output reads as ended.
        let _ = thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Self { chunks, unread: VecDeque::new() }
    }

    /// Returns the number of bytes read: 0 at the end of the output, or `None` if nothing came.
    pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> Option<usize> {
        if self.unread.is_empty() {
            match self.chunks.recv_timeout(timeout) {
                Err(RecvTimeoutError::Timeout) => return None,
                chunk => self.unread = chunk.unwrap_or_default().into(),
            }
        }
        self.unread.read(buffer).ok()
    }
}

pub fn has_exited(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

// Without process groups only the bot itself is killed, when its `Process` is dropped.
pub fn isolate(_: &mut Command) {}
pub fn kill_group(_: u32) {}
pub fn reap_group(_: u32) {}
pub fn adopt_orphans() {}
pub fn kill_adopted(_: bool) {}

pub fn is_root() -> bool {
    false
}

pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn open_to_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn has_children() -> bool {
    false
}

pub fn is_shortage(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::OutOfMemory | ErrorKind::WouldBlock)
}

pub fn raise_file_limit() -> usize {
    usize::MAX
}
