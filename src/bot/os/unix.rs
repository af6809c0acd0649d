//! Pipes with time limits, and process groups, on Unix.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};

/// Set in the environment of each bot, and so of its descendants.
const MARK: &str = "BATTLESHIP_RUN";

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
    command.env(MARK, std::process::id().to_string());
}

/// Whether the machine, and not the command, is why a bot did not start.
pub fn is_shortage(error: &io::Error) -> bool {
    let shortages = [Errno::MFILE, Errno::NFILE, Errno::AGAIN, Errno::NOMEM];
    Errno::from_io_error(error).is_some_and(|errno| shortages.contains(&errno))
}

/// Allows this process as many open files as it may ask for, within reason, and returns how many.
pub fn raise_file_limit() -> usize {
    let limit = process::getrlimit(Resource::Nofile);
    let current = limit.current.unwrap_or(u64::MAX);
    // Bots inherit the limit, and some languages start slowly under a vast one. macOS stops here.
    for wanted in [1 << 16, 10_240] {
        let wanted = limit.maximum.unwrap_or(u64::MAX).min(wanted).max(current);
        if process::setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), ..limit }).is_ok() {
            return usize::try_from(wanted).unwrap_or(usize::MAX);
        }
    }
    usize::try_from(current).unwrap_or(usize::MAX)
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

pub fn has_children() -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    process::waitid(WaitId::All, options).is_ok()
}

/// Kills the adopted children that left their bot's group.
///
/// A shell can leave this process children of its own, as in `> >(gzip)`, whose orphans are adopted
/// too. Where there are such `strangers`, only those with the mark are taken for a bot's.
pub fn kill_adopted(strangers: bool) {
    let mark = format!("{MARK}={}", std::process::id());
    let is_marked = |pid: Pid| {
        let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        environment.split(|&byte| byte == 0).any(|variable| variable == mark.as_bytes())
    };
    // Each round orphans the next generation.
    for _ in 0..100 {
        let mut killed_any = false;
        for (pid, has_ended) in children_in_other_groups() {
            if !strangers || has_ended || is_marked(pid) {
                killed_any |= process::kill_process(pid, Signal::KILL).is_ok()
                    && process::waitpid(Some(pid), WaitOptions::empty()).is_ok();
            }
        }
        if !killed_any {
            break;
        }
    }
}

/// Each with whether it has ended already. No bot is ever in this process's own group.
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
