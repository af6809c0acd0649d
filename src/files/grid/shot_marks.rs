//! What the marks of a position's grid mean.

use std::str::FromStr;

use crate::board::Answer;
use crate::board::picture::Glyph;
use crate::files::tokens::{EMOJI_SUFFIX, Token};
use crate::text::quoted;

/// The marks that need no explaining, in either letter case. They include HackerRank's.
const USUAL: [(Glyph, &[&str]); 5] = [
    (Glyph::Unknown, &[".", "-", "?", "_", ""]),
    (Glyph::Miss, &["o", "m", "miss"]),
    (Glyph::Hit, &["X", "h", "hit"]),
    (Glyph::Sunk, &["#", "d", "sunk"]),
    (Glyph::MaybeSunk, &["%"]),
];

/// How a message lists the usual marks.
pub(in crate::files) const SHOT_MARKS_HELP: &str =
    ". not shot, o miss, X hit and # sunk (or HackerRank's -, m, h and d)";

/// What a user calls each meaning.
const MEANINGS: [(&str, Glyph); 4] =
    [("unshot", Glyph::Unknown), ("miss", Glyph::Miss), ("hit", Glyph::Hit), ("sunk", Glyph::Sunk)];

/// The marks that a user has explained. Any other mark has its usual meaning.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShotMarks(Vec<(Token, Glyph)>);

impl ShotMarks {
    pub(in crate::files) fn glyph(&self, token: Token) -> Option<Glyph> {
        let is_token = |mark: &&str| Token::new(mark) == token.uppercase();
        let usual = || USUAL.iter().find(|(_, marks)| marks.iter().any(is_token)).map(|it| it.0);
        self.own_glyph(token).or_else(usual)
    }

    /// Letter case matters only if both cases were explained.
    fn own_glyph(&self, token: Token) -> Option<Glyph> {
        let exact = self.0.iter().find(|own| own.0 == token);
        let alike = || self.0.iter().find(|own| own.0.uppercase() == token.uppercase());
        exact.or_else(alike).map(|own| own.1)
    }

    /// The answer that the user's own mark stands for in a list of shots.
    pub(in crate::files) fn answer(&self, word: &str) -> Option<Answer> {
        match self.own_glyph(Token::cased(word)).filter(|_| !word.is_empty())? {
            Glyph::Miss => Some(Answer::Miss),
            Glyph::Hit => Some(Answer::Hit),
            Glyph::Sunk => Some(Answer::Sunk),
            _ => None,
        }
    }

    /// Two of these different marks that would mean the same, unless the user said that they do.
    pub(in crate::files) fn synonyms(&self, marks: &[Token]) -> Option<[Token; 2]> {
        let is_own = |mark| self.0.iter().any(|own| own.0 == mark);
        for (index, &later) in marks.iter().enumerate() {
            for &earlier in &marks[..index] {
                if self.glyph(earlier) == self.glyph(later) && !(is_own(earlier) && is_own(later)) {
                    return Some([earlier, later]);
                }
            }
        }
        None
    }

    /// The user's word for what the mark means.
    pub(in crate::files) fn meaning(&self, mark: Token) -> &'static str {
        MEANINGS.iter().find(|it| Some(it.1) == self.glyph(mark)).map_or("the same", |it| it.0)
    }
}

/// Reads a list such as `miss=-,hit=X`.
impl FromStr for ShotMarks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut marks = Vec::new();
        for entry in text.split(',') {
            let known = entry.split_once('=').and_then(|(name, mark)| {
                let meaning = MEANINGS.iter().find(|it| it.0.eq_ignore_ascii_case(name.trim()))?;
                Some((Token::cased(&mark.trim().replace(EMOJI_SUFFIX, "")), meaning.1))
            });
            let Some((mark, glyph)) = known else {
                return Err(format!(
                    "{} explains no mark; give unshot, miss, hit or sunk, as in miss=-,hit=X",
                    quoted(entry)
                ));
            };
            if marks.iter().any(|&(other, meaning)| other == mark && meaning != glyph) {
                return Err(format!("{} has two meanings; give it one", quoted(&mark.text())));
            }
            marks.push((mark, glyph));
        }
        Ok(Self(marks))
    }
}
