//! Lists the explanations of the hits that are likely enough to matter.
//!
//! Each gets a *rough weight*: the ways to place its unhit ships, ignoring clashes between them.
//! The search skips any branch that cannot come near the best weight found so far.

use std::cell::Cell;

use crate::board::MAX_SIDE;
use crate::cpu;
use crate::inference::{Evidence, Explanation, OutOfWork, Placements, Starts, Work};

/// The limit on one search for explanations.
const STEPS: u64 = 1_000_000;
const MAX_EXPLANATIONS: usize = 20_000;
/// An explanation with less than this share of the best one's rough weight is dropped.
const NEGLIGIBLE: f64 = 1e-3;
/// With more struck placements than this, a first pass finds the best explanation. Knowing its
/// weight lets the second pass skip most of the others.
const MANY_PLACEMENTS: usize = 60;

/// The unhit ships of one kind, in one explanation.
#[derive(Clone, Copy)]
pub(super) struct UnhitShips<const WORDS: usize> {
    pub kind: usize,
    pub ships: u8,
    /// The placements that the explanation leaves for them.
    pub starts: Starts<WORDS>,
}

pub(super) struct LikelyExplanation<'a, const WORDS: usize> {
    /// Indices into [`Evidence::struck`].
    pub struck: &'a [u32],
    pub unhit: &'a [UnhitShips<WORDS>],
    /// The number of ways to place the unhit ships, if they could not clash with each other.
    pub rough_weight: f64,
}

/// Where one explanation's entries end in the shared lists, and its rough weight.
#[derive(Clone, Copy, Default)]
struct ListEnds {
    struck: usize,
    unhit: usize,
    rough_weight: f64,
}

/// The likely explanations of a position. They share flat lists, which are reused from one position
/// to the next to avoid allocations.
#[derive(Default)]
pub(super) struct LikelyExplanations<const WORDS: usize> {
    /// Starts with an entry of zeros, so each explanation lies between two neighbouring entries.
    ends: Vec<ListEnds>,
    struck: Vec<u32>,
    unhit: Vec<UnhitShips<WORDS>>,
    /// Explanations with a lower rough weight than this are skipped.
    least_weight: f64,
}

impl<const WORDS: usize> LikelyExplanations<WORDS> {
    /// Lists the explanations of a position. Unhit ships may use only the `allowed` placements of
    /// their kind, and `evidence` must hold only allowed placements too.
    pub fn fill(
        &mut self,
        placements: &Placements<WORDS>,
        evidence: &Evidence<WORDS>,
        allowed: &[Starts<WORDS>],
    ) -> Result<(), OutOfWork> {
        let mut most_room = [1.0; MAX_SIDE];
        for (kind, &allowed) in allowed.iter().enumerate() {
            most_room[kind] =
                (placements.within(kind, evidence.unshot) & allowed).len().max(1) as f64;
        }
        let best = Cell::new(0.0);
        let shares: &[f64] = if evidence.struck.len() > MANY_PLACEMENTS {
            &[1.0, NEGLIGIBLE]
        } else {
            &[NEGLIGIBLE]
        };
        for &share in shares {
            self.ends.clear();
            self.ends.push(ListEnds::default());
            self.struck.clear();
            self.unhit.clear();
            let is_promising = |partial: &Explanation<WORDS>| {
                weight_bound(partial, &most_room) > share * best.get()
            };
            evidence.explain_some(
                placements,
                &mut Work(STEPS),
                &is_promising,
                &mut |explanation, _| {
                    let weight = cpu::fastest(
                        #[inline(always)]
                        || self.add(placements, explanation, allowed, share * best.get()),
                    );
                    best.set(weight.max(best.get()));
                    if self.ends.len() > MAX_EXPLANATIONS { Err(OutOfWork) } else { Ok(()) }
                },
            )?;
        }
        self.least_weight = NEGLIGIBLE * best.get();
        Ok(())
    }

    /// Returns the explanation's rough weight, and keeps the explanation if that is above `least`.
    #[inline(always)]
    fn add(
        &mut self,
        placements: &Placements<WORDS>,
        explanation: &Explanation<WORDS>,
        allowed: &[Starts<WORDS>],
        least: f64,
    ) -> f64 {
        let before = self.unhit.len();
        let mut rough_weight = 1.0;
        for (kind, &ships) in explanation.unhit.iter().enumerate().filter(|&(_, &ships)| ships > 0)
        {
            let starts = placements.within(kind, explanation.free) & allowed[kind];
            let room = starts.len() as i32;
            rough_weight *= f64::from(room);
            for placed in 1..i32::from(ships) {
                rough_weight *= f64::from((room - placed).max(0)) / f64::from(placed + 1);
            }
            self.unhit.push(UnhitShips { kind, ships, starts });
        }
        if rough_weight > least {
            self.struck.extend(explanation.struck.iter().copied());
            self.ends.push(ListEnds {
                struck: self.struck.len(),
                unhit: self.unhit.len(),
                rough_weight,
            });
        } else {
            self.unhit.truncate(before);
        }
        rough_weight
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = LikelyExplanation<'_, WORDS>> {
        let kept = self.ends.windows(2).filter(|ends| ends[1].rough_weight >= self.least_weight);
        kept.map(|ends| LikelyExplanation {
            struck: &self.struck[ends[0].struck..ends[1].struck],
            unhit: &self.unhit[ends[0].unhit..ends[1].unhit],
            rough_weight: ends[1].rough_weight,
        })
    }

    /// The placements that at least one explanation leaves for an unhit ship of this kind.
    #[inline(always)]
    pub fn available_to(&self, kind: usize) -> Starts<WORDS> {
        let mut available = Starts::EMPTY;
        for unhit in self.unhit.iter().filter(|unhit| unhit.kind == kind) {
            available = available | unhit.starts;
        }
        available
    }
}

/// An upper bound on the rough weight of any explanation that extends `partial`. At least one more
/// ship must be struck, so the smallest factor is divided out.
#[inline(always)]
fn weight_bound<const WORDS: usize>(partial: &Explanation<WORDS>, most_room: &[f64]) -> f64 {
    let mut weight = 1.0;
    let mut least_factor = f64::MAX;
    for (&ships, &room) in partial.unhit.iter().zip(most_room) {
        for placed in 1..=ships {
            let factor = if placed == 1 { room } else { room / f64::from(placed) };
            weight *= factor;
            if placed == ships && factor < least_factor {
                least_factor = factor;
            }
        }
    }
    weight / least_factor
}
