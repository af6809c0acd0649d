//! Lists the explanations of the hits that are likely enough to matter.
//!
//! Each gets a *rough weight*: the ways to place its unhit ships, ignoring clashes between them.
//! The search skips any branch that cannot come near the best weight found so far.

use crate::board::MAX_SIDE;
use crate::cpu;
use crate::inference::{Evidence, Explanation, OutOfWork, Placements, Starts, Visitor, Work};

/// The limit on one search for explanations.
const STEPS: u64 = 1_000_000;
const MAX_EXPLANATIONS: usize = 20_000;
/// An explanation with less than this share of the best one's rough weight is dropped.
const NEGLIGIBLE: f64 = 1e-3;
/// With more struck placements than this, a first pass finds the best explanation. Knowing its
/// weight lets the second pass skip most of the others.
const MANY_PLACEMENTS: usize = 100;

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
    /// An index into [`LikelyExplanations::subfleets`].
    pub subfleet: usize,
}

/// The ships that some explanations leave unhit.
pub(super) struct Subfleet {
    /// A different number for each subfleet.
    key: u64,
    /// How many ships there are of each kind.
    pub ships: [u8; MAX_SIDE],
    /// The total rough weight of those explanations.
    pub rough_weight: f64,
}

/// One explanation, as ranges of the shared lists.
#[derive(Clone, Copy)]
struct Entry {
    struck: [u32; 2],
    unhit: [u32; 2],
    rough_weight: f64,
    subfleet_key: u64,
    subfleet: usize,
}

/// The likely explanations of a position. They share flat lists, which are reused from one position
/// to the next to avoid allocations.
#[derive(Default)]
pub(super) struct LikelyExplanations<const WORDS: usize> {
    lists: Lists<WORDS>,
    pub subfleets: Vec<Subfleet>,
    /// By kind, the placements that at least one explanation leaves for an unhit ship.
    pub available: Vec<Starts<WORDS>>,
    partial: Explanation<WORDS>,
}

#[derive(Default)]
struct Lists<const WORDS: usize> {
    entries: Vec<Entry>,
    struck: Vec<u32>,
    unhit: Vec<UnhitShips<WORDS>>,
}

impl<const WORDS: usize> LikelyExplanations<WORDS> {
    /// Lists the explanations of a position. Unhit ships may use only the `allowed` placements of
    /// their kind, and `evidence` must hold only allowed placements too.
    #[inline(always)]
    pub fn fill(
        &mut self,
        placements: &Placements<WORDS>,
        evidence: &Evidence<WORDS>,
        allowed: &[Starts<WORDS>],
    ) -> Result<(), OutOfWork> {
        let mut search = Search::new(placements, evidence, allowed, &mut self.lists);
        let first_pass = usize::from(evidence.struck.len() <= MANY_PLACEMENTS);
        for &share in &[1.0, NEGLIGIBLE][first_pass..] {
            search.restart(share);
            evidence.explain_some(placements, &mut self.partial, &mut Work(STEPS), &mut search)?;
        }
        let least = NEGLIGIBLE * search.best;
        self.lists.entries.retain(|entry| entry.rough_weight >= least);
        self.group(placements.kinds.len());
        Ok(())
    }

    /// Sets `subfleets` and `available`.
    #[inline(always)]
    fn group(&mut self, kinds: usize) {
        self.subfleets.clear();
        self.available.clear();
        self.available.resize(kinds, Starts::EMPTY);
        for entry in &mut self.lists.entries {
            let unhit = &self.lists.unhit[entry.unhit[0] as usize..entry.unhit[1] as usize];
            let known = self.subfleets.iter().rposition(|known| known.key == entry.subfleet_key);
            entry.subfleet = known.unwrap_or(self.subfleets.len());
            if known.is_none() {
                let mut ships = [0; MAX_SIDE];
                for each in unhit {
                    ships[each.kind] = each.ships;
                }
                self.subfleets.push(Subfleet { key: entry.subfleet_key, ships, rough_weight: 0.0 });
            }
            self.subfleets[entry.subfleet].rough_weight += entry.rough_weight;
            for each in unhit {
                self.available[each.kind] = self.available[each.kind] | each.starts;
            }
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = LikelyExplanation<'_, WORDS>> {
        self.lists.entries.iter().map(|entry| LikelyExplanation {
            struck: &self.lists.struck[entry.struck[0] as usize..entry.struck[1] as usize],
            unhit: &self.lists.unhit[entry.unhit[0] as usize..entry.unhit[1] as usize],
            subfleet: entry.subfleet,
        })
    }
}

/// Collects the explanations whose rough weight is above a share of the best so far.
struct Search<'a, const WORDS: usize> {
    placements: &'a Placements<WORDS>,
    allowed: &'a [Starts<WORDS>],
    lists: &'a mut Lists<WORDS>,
    /// By kind, 1 divided by the most placements that an unhit ship can have.
    rarities: [f64; MAX_SIDE],
    /// The most that striking one more ship can leave of a weight.
    most_left: f64,
    /// An upper bound on the rough weight if no ship is struck.
    full_weight: f64,
    best: f64,
    share: f64,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    #[inline(always)]
    fn new(
        placements: &'a Placements<WORDS>,
        evidence: &Evidence<WORDS>,
        allowed: &'a [Starts<WORDS>],
        lists: &'a mut Lists<WORDS>,
    ) -> Self {
        let mut rarities = [0.0; MAX_SIDE];
        let mut most_left: f64 = 0.0;
        let mut full_weight = 1.0;
        for (kind, ships) in placements.kinds.iter().enumerate() {
            let starts = placements.within(kind, evidence.unshot) & allowed[kind];
            let room = starts.len().max(ships.ships) as f64;
            rarities[kind] = 1.0 / room;
            most_left = most_left.max(ships.ships as f64 * rarities[kind]);
            full_weight *= room;
            for placed in 2..=ships.ships {
                full_weight *= room / placed as f64;
            }
        }
        Self { placements, allowed, lists, rarities, most_left, full_weight, best: 0.0, share: 1.0 }
    }

    fn restart(&mut self, share: f64) {
        self.share = share;
        self.lists.entries.clear();
        self.lists.struck.clear();
        self.lists.unhit.clear();
    }

    /// Keeps the explanation if its rough weight is high enough.
    #[inline(always)]
    fn add(&mut self, explanation: &Explanation<WORDS>) {
        let lists = &mut *self.lists;
        let first_unhit = lists.unhit.len();
        let mut rough_weight = 1.0;
        let mut subfleet_key = 0;
        for (kind, &ships) in explanation.unhit.iter().enumerate() {
            subfleet_key *= self.placements.kinds[kind].ships as u64 + 1;
            subfleet_key += u64::from(ships);
            if ships == 0 {
                continue;
            }
            let starts = self.placements.within(kind, explanation.free) & self.allowed[kind];
            let room = starts.len() as i32;
            rough_weight *= f64::from(room);
            for placed in 1..i32::from(ships) {
                rough_weight *= f64::from((room - placed).max(0)) / f64::from(placed + 1);
            }
            lists.unhit.push(UnhitShips { kind, ships, starts });
        }
        if rough_weight <= self.share * self.best {
            lists.unhit.truncate(first_unhit);
            return;
        }
        self.best = self.best.max(rough_weight);
        let first_struck = lists.struck.len();
        for &index in &explanation.struck {
            lists.struck.push(index);
        }
        lists.entries.push(Entry {
            struck: [first_struck as u32, lists.struck.len() as u32],
            unhit: [first_unhit as u32, lists.unhit.len() as u32],
            rough_weight,
            subfleet_key,
            subfleet: 0,
        });
    }
}

impl<const WORDS: usize> Visitor<WORDS> for Search<'_, WORDS> {
    #[inline(always)]
    fn visit(&mut self, explanation: &Explanation<WORDS>, _: &mut Work) -> Result<(), OutOfWork> {
        cpu::fastest(
            #[inline(always)]
            || self.add(explanation),
        );
        if self.lists.entries.len() > MAX_EXPLANATIONS { Err(OutOfWork) } else { Ok(()) }
    }

    /// The weight is an upper bound on the rough weight, as a share of `full_weight`.
    #[inline(always)]
    fn weigh(&self, weight: f64, kind: usize, unhit: u8, is_complete: bool) -> Option<f64> {
        let weight = weight * f64::from(unhit) * self.rarities[kind];
        let at_best = if is_complete { weight } else { weight * self.most_left };
        (at_best * self.full_weight > self.share * self.best).then_some(weight)
    }
}
