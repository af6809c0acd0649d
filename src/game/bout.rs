//! A match: games between two entrants, who remember them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Seat, Side};
use crate::board::{Board, Layout};
use crate::strategy::{Debrief, StrategyError};
use crate::text::printable;

/// One finished game of a match. Both sides fired to the end, so neither's shots are cut short.
pub(crate) struct Bout<'a> {
    pub number: u64,
    pub first: Side,
    /// `None` if both failed.
    pub winner: Option<Side>,
    seats: [&'a Seat; 2],
}

impl<'a> Bout<'a> {
    #[inline]
    fn new(number: u64, seats: [&'a Seat; 2]) -> Self {
        let first = if number.is_multiple_of(2) { Side::A } else { Side::B };
        let second = first.other();
        let mut bout = Self { number, first, winner: None, seats };
        bout.winner = match (bout.failure(first), bout.failure(second)) {
            (None, None) if bout.shots(first) <= bout.shots(second) => Some(first),
            (_, None) => Some(second),
            (None, Some(_)) => Some(first),
            (Some(_), Some(_)) => None,
        };
        bout
    }

    /// The shots that `side` needed, or the board's area if it failed.
    #[inline]
    pub fn shots(&self, side: Side) -> usize {
        let seat = self.seat(side);
        if seat.failure.is_some() {
            seat.game.observation().rules().area()
        } else {
            seat.game.shots()
        }
    }

    #[inline]
    pub fn failure(&self, side: Side) -> Option<&'a StrategyError> {
        self.seat(side).failure.as_ref()
    }

    /// The board that `side` fired at, with all its shots. It is made anew for each call.
    pub fn board(&self, side: Side) -> Board {
        self.seat(side).true_board(&self.seat(side.other()).fleet)
    }

    #[inline]
    fn seat(&self, side: Side) -> &'a Seat {
        self.seats[side as usize]
    }

    /// What `side` is told, if it learns.
    fn debrief(&self, side: Side) -> Option<Debrief> {
        if !self.seat(side).entrant().learns() {
            return None;
        }
        let them = self.seat(side.other());
        let is_win = self.winner == Some(side);
        let turns =
            if is_win { self.shots(side) - usize::from(self.first == side) } else { usize::MAX };
        let shots = them.game.observation().shots().iter().take(turns);
        Some(Debrief {
            own_fleet: Layout::new(&self.seat(side).fleet[..]),
            their_fleet: Layout::new(&them.fleet[..]),
            their_shots: shots.map(|shot| them.view.inverse().cell(shot.cell())).collect(),
            is_win,
        })
    }
}

/// Plays `games`, or as many as come before `stop`. The result depends only on the entrants, the
/// seed and the games' numbers, which must be below 2^63. Side A moves first in the even ones.
///
/// # Errors
/// An entrant reached a stated limit, or the machine ran short. A failure only loses its game.
pub(crate) fn play_match(
    seats: [&mut Seat; 2],
    seed: u64,
    games: Range<u64>,
    stop: &AtomicBool,
    mut record: impl FnMut(&Bout<'_>),
) -> Result<(), StrategyError> {
    let [a, b] = seats;
    let mut outcome = Ok(());
    for number in games {
        if outcome.is_err() || stop.load(Ordering::Relaxed) {
            break;
        }
        outcome = play_bout(a, b, seed, number, &mut record);
    }
    a.forget();
    b.forget();
    outcome
}

#[inline]
fn play_bout(
    a: &mut Seat,
    b: &mut Seat,
    seed: u64,
    number: u64,
    record: &mut impl FnMut(&Bout<'_>),
) -> Result<(), StrategyError> {
    // Each side has random streams of its own.
    a.hide(seed, 2 * number);
    b.hide(seed, 2 * number + 1);
    a.fire(&b.fleet, seed, 2 * number);
    b.fire(&a.fleet, seed, 2 * number + 1);
    for seat in [&*a, &*b] {
        if let Some(error) = &seat.failure
            && error.failure().is_none()
        {
            let name = printable(&seat.entrant().name);
            return Err(error.clone().after(format!("{name}, in game {number}")));
        }
    }
    let bout = Bout::new(number, [a, b]);
    record(&bout);
    let for_a = bout.debrief(Side::A);
    let for_b = bout.debrief(Side::B);
    if let Some(debrief) = &for_a {
        a.learn(debrief);
    }
    if let Some(debrief) = &for_b {
        b.learn(debrief);
    }
    Ok(())
}
