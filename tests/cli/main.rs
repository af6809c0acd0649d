//! Tests that run the program as a user does.

mod adaptive;
mod advise;
mod boards;
#[cfg(unix)]
mod bots;
mod compare;
#[cfg(unix)]
mod contest;
mod contract;
mod deciding;
mod density;
mod exploit;
#[cfg(unix)]
mod exploit_bots;
mod fleets;
mod formats;
mod guarded;
mod long_runs;
mod lookahead;
mod luck;
mod notation;
mod people;
#[cfg(unix)]
mod placing_bots;
mod play;
mod positions;
#[cfg(unix)]
mod processes;
mod program;
mod ratings;
mod review;
mod running;
mod safety;
mod simulate;
mod solve;
mod support;
mod tournament;
