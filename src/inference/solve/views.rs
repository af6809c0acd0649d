//! The board's symmetries, as they act on the states of a game that is searched from its first shot.

use super::{Endgame, State};
use crate::board::{Layout, Symmetry};
use crate::rng::Rng;

/// A square board has this many symmetries. Another has each of its four twice.
pub(super) const VIEWS: usize = 8;

/// One symmetry: the index of the image of each layout, and of each target.
pub(super) struct View {
    pub layouts: Vec<u16>,
    pub targets: Vec<usize>,
}

pub(super) struct Views {
    all: Vec<View>,
    /// For each layout, a random number that stands for its image in each view.
    layout_hashes: Vec<[u32; VIEWS]>,
    target_hashes: Vec<[u32; VIEWS]>,
}

impl Views {
    /// `layouts` are those of the endgame, which must be every layout of its rules.
    pub fn new(endgame: &Endgame, layouts: &[Layout]) -> Self {
        let cells: Vec<_> = endgame.targets.iter().map(|target| target.cell).collect();
        let mut views = Vec::new();
        for symmetry in Symmetry::all(endgame.seen.rules()).into_iter().cycle().take(VIEWS) {
            let images = layouts.iter().map(|layout| index_of(layouts, symmetry.layout(layout)));
            views.push(View {
                layouts: images.map(|index| index as u16).collect(),
                targets: cells.iter().map(|&cell| index_of(&cells, symmetry.cell(cell))).collect(),
            });
        }
        let mut rng = Rng::new(0);
        let mut hashes = |count: usize, image: fn(&View, usize) -> usize| {
            let plain: Vec<u32> = (0..count).map(|_| rng.next_u64() as u32).collect();
            let in_each_view =
                |index| std::array::from_fn(|view| plain[image(&views[view], index)]);
            (0..count).map(in_each_view).collect()
        };
        let layout_hashes = hashes(layouts.len(), |view, index| view.layouts[index].into());
        let target_hashes = hashes(cells.len(), |view, index| view.targets[index]);
        Self { all: views, layout_hashes, target_hashes }
    }

    pub fn all(&self) -> &[View] {
        &self.all
    }

    /// The view in which this state has the least hash, so that all its images look alike in theirs.
    /// Two images with one hash only cost time, since a key holds the whole state.
    pub fn usual_view(&self, state: &State) -> &View {
        let mut hashes = [0; VIEWS];
        let mut add = |more: &[u32; VIEWS]| {
            for (hash, more) in hashes.iter_mut().zip(more) {
                *hash ^= more;
            }
        };
        for &layout in &state.layouts {
            add(&self.layout_hashes[usize::from(layout)]);
        }
        for target in state.hits.iter() {
            add(&self.target_hashes[target]);
        }
        &self.all[(0..VIEWS).min_by_key(|&view| hashes[view]).unwrap_or(0)]
    }
}

fn index_of<T: PartialEq>(all: &[T], image: T) -> usize {
    all.iter().position(|each| *each == image).expect("the rules look the same in every view")
}
