//! Runs that go on in the background while a test watches their files.

use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::support::Lab;

pub fn start(lab: &Lab, line: &str) -> Child {
    let mut command = lab.command(line);
    #[cfg(unix)]
    allow_hangups(&mut command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

/// Under `nohup`, or in the background of a script, a child would inherit SIGHUP or SIGQUIT as ignored.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call sets how a child handles a signal")]
fn allow_hangups(command: &mut std::process::Command) {
    use std::os::unix::process::CommandExt;
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
            libc::signal(libc::SIGQUIT, libc::SIG_DFL);
            Ok(())
        });
    }
}

/// Ends it with no chance to save.
pub fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

#[cfg(unix)]
pub fn signal(mut child: Child, signal: rustix::process::Signal) -> Option<i32> {
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), signal).unwrap();
    child.wait().unwrap().code()
}

/// Asks it to save and stop. On Windows, where a test cannot press Ctrl-C, kills it.
pub fn interrupt(child: Child) {
    #[cfg(unix)]
    assert_eq!(signal(child, rustix::process::Signal::INT), Some(130));
    #[cfg(not(unix))]
    kill(child);
}

pub fn wait_for(what: &str, mut is_ready: impl FnMut() -> bool) {
    let became_ready = (0..12_000).any(|_| {
        sleep(Duration::from_millis(5));
        is_ready()
    });
    assert!(became_ready, "gave up waiting for {what}");
}

pub fn stored(lab: &Lab, name: &str) -> Value {
    serde_json::from_str(&lab.read(name)).unwrap()
}

pub fn size(lab: &Lab, name: &str) -> u64 {
    lab.path(name).metadata().map_or(0, |metadata| metadata.len())
}
