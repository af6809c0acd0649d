//! Checks that the counts of a stored tournament agree.

use std::collections::HashSet;

use super::{Schedule, TournamentReport};
use crate::report::Stop;
use crate::report::read::{Damage, check_run};
use crate::stats::{PairTally, SideTally, pairs};

pub(super) fn check(report: &TournamentReport, cells: u64) -> Result<(), Damage> {
    let entrants = report.entrants.len();
    let schedule =
        Schedule::new(entrants, report.games, report.match_length).map_err(|_| Damage::Range)?;
    if report.run.games != Some(schedule.matches())
        || !matches!(report.run.stopped, Stop::Games | Stop::Unfinished)
    {
        return Err(Damage::Range);
    }
    check_run(&report.run)?;
    let name = |entrant: usize| &report.entrants[entrant].identity.name;
    let names: HashSet<_> = (0..entrants).map(name).collect();
    if names.len() != entrants || report.pairs.len() != pairs(entrants).count() {
        return Err(Damage::Missing);
    }
    for (index, (pair, (a, b))) in report.pairs.iter().zip(pairs(entrants)).enumerate() {
        let mut due = (0, 0);
        for &[first, end] in &report.run.played {
            let (matches, games) = schedule.share_of(index, first..end);
            due = (due.0 + matches, due.1 + games);
        }
        let counts = &pair.counts;
        let agrees = (&pair.a, &pair.b) == (name(a), name(b))
            && (counts.matches, counts.games) == due
            && [pair.games, pair.a_wins, pair.b_wins]
                == [counts.games, counts.sides[0].wins, counts.sides[1].wins];
        if !agrees || !is_sound(counts, schedule.match_length, cells) {
            return Err(Damage::PairCounts(pair.a.clone(), pair.b.clone()));
        }
    }
    Ok(())
}

fn is_sound(counts: &PairTally, match_length: u64, cells: u64) -> bool {
    let most = counts.games * match_length;
    let is_sound_side = |side: &SideTally| {
        let Some(finished) = counts.games.checked_sub(side.failures.total()) else { return false };
        side.wins <= finished
            && (finished..=finished * cells).contains(&side.shots)
            && side.given_up <= side.failures.total()
            && [side.wins, side.wins_squared, side.wins_times_games, counts.games_squared, most]
                .is_sorted()
    };
    let [a, b] = &counts.sides;
    counts.sides.iter().all(is_sound_side)
        && a.wins + b.wins <= counts.games
        && counts.wins_product <= most
}
