//! The terminal's own signals, and its settings, which line editing changes.

pub(super) use self::os::{hangups, remember, restore};

#[cfg(unix)]
mod os {
    use std::ffi::c_int;
    use std::io::{self, Write};
    use std::sync::OnceLock;

    use rustix::termios::{OptionalActions, Termios, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGQUIT};

    const END_BRACKETED_PASTE: &str = "\x1b[?2004l";

    static SETTINGS: OnceLock<Termios> = OnceLock::new();

    /// SIGHUP and SIGQUIT, unless they were turned off for this process, as `nohup` does.
    pub fn hangups() -> Vec<c_int> {
        [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal)).collect()
    }

    #[allow(unsafe_code, reason = "no safe call reads how a signal is handled")]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with a null action the call only fills it in.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut current) == 0
                && current.sa_sigaction == libc::SIG_IGN
        }
    }

    pub fn remember() {
        if let Ok(settings) = tcgetattr(io::stdin()) {
            let _ = SETTINGS.set(settings);
        }
    }

    /// Restores the terminal's settings, in case the program exits during a prompt.
    pub fn restore() {
        if let Some(settings) = SETTINGS.get() {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, settings);
            let _ = writeln!(io::stderr(), "{END_BRACKETED_PASTE}");
        }
    }
}

/// Other systems have no hangup signals, and their shells reset the console.
#[cfg(not(unix))]
mod os {
    pub fn hangups() -> Vec<std::ffi::c_int> {
        Vec::new()
    }

    pub fn remember() {}
    pub fn restore() {}
}
