//! Elsewhere than on Unix there are no hangups, and the shell resets the console.

pub fn hangups() -> Vec<std::ffi::c_int> {
    Vec::new()
}

pub fn remember() {}
pub fn restore() {}
