//! Pipes with time limits, process groups and permissions, on Unix.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};

/// An environment variable that identifies our bots. A bot's children inherit it.
const RUN_VARIABLE: &str = "BATTLESHIP_RUN";

pub struct Input(ChildStdin);
pub struct Output(ChildStdout);

impl Input {
    pub fn new(pipe: ChildStdin) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self(pipe))
    }

    /// Returns the number of bytes written, or `None` if the pipe stayed full.
    pub fn write(&mut self, bytes: &[u8], timeout: Duration) -> io::Result<Option<usize>> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                is_ready(&self.0, PollFlags::OUT, timeout);
                Ok(None)
            }
            written => written.map(Some),
        }
    }
}

impl Output {
    pub fn new(pipe: ChildStdout) -> Self {
        Self(pipe)
    }

    /// Returns the number of bytes read: 0 at the end of the output, or `None` if nothing came.
    pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> Option<usize> {
        is_ready(&self.0, PollFlags::IN, timeout).then(|| self.0.read(buffer).unwrap_or(0))
    }
}

fn is_ready(pipe: &impl AsFd, event: PollFlags, timeout: Duration) -> bool {
    let timeout = Timespec::try_from(timeout).ok();
    poll(&mut [PollFd::new(pipe, event)], timeout.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Gives the bot a process group, so that its children can be killed with it.
pub fn isolate(command: &mut Command) {
    command.process_group(0);
    command.env(RUN_VARIABLE, std::process::id().to_string());
}

pub fn is_root() -> bool {
    process::getuid().is_root()
}

/// Keeps other users out of a folder.
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// Lets any user who can reach a file read and write it.
pub fn open_to_all(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o666))
}

/// Returns true if a bot did not start because the machine ran out of files, processes or memory.
pub fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM];
    Errno::from_io_error(error).is_some_and(|errno| shortages.contains(&errno))
}

/// Raises this process's limit on open files, and returns the new limit.
pub fn raise_file_limit() -> usize {
    let limit = process::getrlimit(Resource::Nofile);
    let current = limit.current.unwrap_or(u64::MAX);
    // Do not go higher: bots inherit the limit, and some languages start slowly if it is huge.
    // macOS allows only the second number.
    for wanted in [1 << 16, 10_240] {
        let wanted = limit.maximum.unwrap_or(u64::MAX).min(wanted).max(current);
        if process::setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit }).is_ok() {
            return usize::try_from(wanted).unwrap_or(usize::MAX);
        }
    }
    usize::try_from(current).unwrap_or(usize::MAX)
}

/// Returns true if the process has exited. It is not reaped, so that its ID cannot be given to
/// another process before its group is killed.
pub fn has_exited(child: &mut Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

pub fn kill_group(leader: u32) {
    // An error means that nothing is left to kill.
    Pid::from_raw(leader as i32).map(|group| process::kill_process_group(group, Signal::KILL));
}

/// Waits for the processes of a killed group that this process has adopted.
pub fn reap_group(leader: u32) {
    let Some(group) = Pid::from_raw(leader as i32) else { return };
    while let Ok(Some(_)) = process::waitpgid(group, WaitOptions::empty()) {}
}

/// On Linux, makes this process the parent of any descendant whose own parent exits.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

pub fn has_children() -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    process::waitid(WaitId::All, options).is_ok()
}

/// Kills the adopted children that left their bot's group.
///
/// A shell can give this process children that are not bots, as in `> >(gzip)`. If it
/// `has_other_children`, a running process is killed only if it has [`RUN_VARIABLE`].
pub fn kill_adopted(has_other_children: bool) {
    let mark = format!("{RUN_VARIABLE}={}", std::process::id());
    let is_marked = |pid: Pid| {
        let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|variable| variable == mark.as_bytes())
    };
    // Killing a process makes its children ours, so repeat until none is left.
    for _ in 0..100 {
        let mut killed_any = false;
        for (pid, has_ended) in children_in_other_groups() {
            if !has_other_children || has_ended || is_marked(pid) {
                killed_any |= process::kill_process(pid, Signal::KILL).is_ok()
                    && process::waitpid(Some(pid), WaitOptions::empty()).is_ok();
            }
        }
        if !killed_any {
            break;
        }
    }
}

/// Our children outside our own process group, each with true if it has already exited. A bot is
/// never in our own group.
fn children_in_other_groups() -> Vec<(Pid, bool)> {
    let us = std::process::id().to_string();
    let our_group = process::getpgrp().to_string();
    let mut children = Vec::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let status = fs::read_to_string(entry.path().join("stat")).unwrap_or_default();
        let Some((_, fields)) = status.rsplit_once(") ") else { continue };
        let fields: Vec<&str> = fields.split(' ').collect();
        if let [state, parent, group, ..] = fields[..]
            && parent == us
            && group != our_group
            && let Some(pid) =
                entry.file_name().to_string_lossy().parse().ok().and_then(Pid::from_raw)
        {
            children.push((pid, state == "Z"));
        }
    }
    children
}
