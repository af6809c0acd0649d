//! Pipes with time limits, and process groups, on Unix.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

pub struct Input(ChildStdin);
pub struct Output(ChildStdout);

impl Input {
    pub fn new(pipe: ChildStdin) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self(pipe))
    }

    /// The bytes written, or `None` if the pipe stayed full.
    pub fn write(&mut self, bytes: &[u8], patience: Duration) -> io::Result<Option<usize>> {
        match self.0.write(bytes) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                is_ready(&self.0, PollFlags::OUT, patience);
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

    /// The bytes read, 0 at the end, or `None` if nothing came.
    pub fn read(&mut self, buffer: &mut [u8], patience: Duration) -> Option<usize> {
        is_ready(&self.0, PollFlags::IN, patience).then(|| self.0.read(buffer).unwrap_or(0))
    }
}

fn is_ready(pipe: &impl AsFd, event: PollFlags, patience: Duration) -> bool {
    let patience = Timespec::try_from(patience).ok();
    poll(&mut [PollFd::new(pipe, event)], patience.as_ref()).is_ok_and(|ready| ready > 0)
}

/// Gives the bot a process group, so that its children can be killed with it.
pub fn isolate(command: &mut Command) {
    command.process_group(0);
}

/// Leaves the process unreaped, so that its number cannot go to another before its group is killed.
pub fn has_exited(child: &mut Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

pub fn kill_group(leader: u32) {
    // An error means that nothing is left to kill.
    Pid::from_raw(leader as i32).map(|group| process::kill_process_group(group, Signal::KILL));
}

/// Collects a killed group's orphans, if they were adopted.
pub fn reap_group(leader: u32) {
    let Some(group) = Pid::from_raw(leader as i32) else { return };
    while let Ok(Some(_)) = process::waitpgid(group, WaitOptions::empty()) {}
}

/// On Linux, makes this process the parent of any bot's child that loses its own.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(process::getpid()));
}

/// Kills every child of this process, and so the adopted ones that left their bot's group.
pub fn kill_children() {
    let parent = std::process::id().to_string();
    let child = |entry: io::Result<std::fs::DirEntry>| {
        let status = std::fs::read_to_string(entry.ok()?.path().join("stat")).ok()?;
        let (head, fields) = status.rsplit_once(") ")?;
        let pid = Pid::from_raw(head.split(' ').next()?.parse().ok()?)?;
        (fields.split(' ').nth(1)? == parent).then_some(pid)
    };
    // Each round orphans the next generation.
    for _ in 0..100 {
        let mut killed_any = false;
        for pid in std::fs::read_dir("/proc").into_iter().flatten().filter_map(child) {
            killed_any |= process::kill_process(pid, Signal::KILL).is_ok()
                && process::waitpid(Some(pid), WaitOptions::empty()).is_ok();
        }
        if !killed_any {
            break;
        }
    }
}
