//! Every placer that an entrant may name.

use serde::Serialize;

use super::OWN;
use super::entrant::PlacerKind;
use crate::fleet::{Placer, evasive};
use crate::strategy::Catalog;

/// A placer, as `strategies --placers` lists it.
#[derive(Serialize)]
pub(crate) struct ListedPlacer {
    pub name: String,
    pub about: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
    pub needs_match: bool,
    #[serde(skip)]
    pub(super) kind: PlacerKind,
    /// The random placer for its entrant's dealer: itself, or else `Uniform`.
    #[serde(skip)]
    pub(super) dealt_by: Placer,
}

impl ListedPlacer {
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// The built-in placers, and then those of the catalog, which take the place of any of the same name.
pub(crate) fn placers(catalog: &Catalog) -> Vec<ListedPlacer> {
    let random = |placer: Placer| ListedPlacer {
        name: placer.name().into(),
        about: placer.about(),
        revision: placer.revision(),
        needs_match: false,
        kind: PlacerKind::Random,
        dealt_by: placer,
    };
    let for_matches = |name: &str, about, revision, kind| ListedPlacer {
        name: name.into(),
        about,
        revision,
        needs_match: true,
        kind,
        dealt_by: Placer::Uniform,
    };
    let mut placers = Vec::from(Placer::ALL.map(random));
    placers.push(for_matches(OWN, "The bot places its own ships", None, PlacerKind::Own));
    for hider in [&evasive()].into_iter().chain(catalog.hiders()) {
        let kind = PlacerKind::Hider(hider.clone());
        placers.retain(|listed| !listed.is_named(&hider.name));
        placers.push(for_matches(&hider.name, hider.about, hider.revision, kind));
    }
    placers
}
