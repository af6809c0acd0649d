//! Gives every entry of a contest a name of its own.

use std::collections::HashSet;
use std::path::Path;

use crate::bot::{Submission, name_from_file};
use crate::game::unique_name;

/// The name that an entry wants.
pub(super) struct Claim {
    pub name: String,
    file: String,
    /// True if the name is that of its file. A manifest could claim anybody's.
    is_from_file: bool,
}

impl Claim {
    pub fn new(path: &Path, submission: Option<&Submission>) -> Self {
        let from_file = name_from_file(path);
        let name = submission.and_then(Submission::name).unwrap_or(&from_file).to_owned();
        Self { is_from_file: name == from_file, name, file: file_name(path) }
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// A name for each claim. Unless it has the best right to its name, the name of its file is added.
pub(super) fn settle<'a>(house: impl Iterator<Item = &'a str>, claims: &[Claim]) -> Vec<String> {
    let house: HashSet<String> = house.map(String::from).collect();
    let keeps_name = |claim: &Claim| {
        let is_rival = |other: &&Claim| {
            other.name == claim.name && (other.is_from_file || !claim.is_from_file)
        };
        claims.iter().filter(is_rival).count() == 1 && !house.contains(&claim.name)
    };
    let mut taken = house.clone();
    taken.extend(claims.iter().filter(|claim| keeps_name(claim)).map(|claim| claim.name.clone()));
    let mut names = Vec::new();
    for claim in claims {
        if keeps_name(claim) {
            names.push(claim.name.clone());
        } else {
            names.push(unique_name(&format!("{} ({})", claim.name, claim.file), &mut taken));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_cannot_take_a_name_and_equal_claims_both_give_way() {
        let claims = [
            ("ann", "ann.c", true),
            ("ann", "ann.js", true),
            ("bob", "bob.js", true),
            ("bob", "eve", false),
            ("Bob", "Bob.js", true),
            ("hunt", "hunt", true),
            ("ann (ann.c)", "mal", false),
        ];
        let claims = claims.map(|(name, file, is_from_file)| Claim {
            name: name.into(),
            file: file.into(),
            is_from_file,
        });
        assert_eq!(
            settle(["hunt"].into_iter(), &claims),
            [
                "ann (ann.c)#2",
                "ann (ann.js)",
                "bob",
                "bob (eve)",
                "Bob",
                "hunt (hunt)",
                "ann (ann.c)"
            ]
        );
    }
}
