//! The pieces of a line of text: fields, words, characters, comments and numbers.
//!
//! Nothing here knows what a piece means. For that, see `grid/marks.rs`.

use std::cmp::Reverse;

use crate::text::is_separator;

/// What a spreadsheet writes between its fields.
pub(super) const FIELD_SEPARATORS: [char; 3] = [',', ';', '\t'];

/// An invisible character that follows some emoji.
pub(super) const EMOJI_SUFFIX: char = '\u{fe0f}';

/// One mark or label of a grid, as it was written.
///
/// It keeps the first eight bytes of the text, with ASCII letters in upper case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Token(u64);

impl Token {
    /// An empty field of a spreadsheet.
    pub const EMPTY: Self = Self(0);
    /// A space in a row that has one character for each cell. It is water, or else a mistake.
    pub const SPACE: Self = Self::ascii(b' ');

    /// The token for any text. Quotes around it are dropped, and `1.0` is the same token as `1`.
    pub fn new(text: &str) -> Self {
        let text = text.trim().trim_matches('"').trim();
        match whole_number(text) {
            Some(number) if text.contains(".0") => Self::pack(&number.to_string()),
            _ => Self::pack(text),
        }
    }

    /// The token for text that is empty, one ASCII character or a number below 100. Other text
    /// gives `None`.
    #[inline]
    pub fn short(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [] => Some(Self::EMPTY),
            [byte] | [b' ', byte] if byte.is_ascii_graphic() && byte != b'"' => {
                Some(Self::ascii(byte))
            }
            _ => Some(Self::new(text)).filter(|token| token.0 < 128 || token.number().is_some()),
        }
    }

    pub fn character(character: char) -> Self {
        Self::pack(character.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    pub const fn ascii(byte: u8) -> Self {
        Self(byte.to_ascii_uppercase() as u64)
    }

    fn pack(text: &str) -> Self {
        let bytes = text.bytes().take(8).rev();
        Self(bytes.fold(0, |packed, byte| packed << 8 | Self::ascii(byte).0))
    }

    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.0.to_le_bytes()).trim_end_matches(['\0', '\u{fffd}']).into()
    }

    /// The token's value, if it is a number from 0 to 99.
    pub fn number(self) -> Option<u64> {
        match self.0.to_le_bytes() {
            [ones @ b'0'..=b'9', 0, ..] => Some((ones - b'0').into()),
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', 0, ..] => {
                Some((10 * (tens - b'0') + (ones - b'0')).into())
            }
            _ => None,
        }
    }

    /// Returns true if this token is the label of row or column `index`, where the label of row or
    /// column 0 is `first`. Labels count from A, from 0, from 1, or in another alphabet.
    pub fn is_label(self, first: Self, index: usize) -> bool {
        let index = index as u64;
        let letter = |token: Self| token.text().parse().ok().filter(|c: &char| c.is_alphabetic());
        match first.0.to_le_bytes() {
            [b'A', 0, ..] => index < 26 && self.0 == first.0 + index,
            [digit @ (b'0' | b'1'), 0, ..] => {
                self.number() == Some(u64::from(digit - b'0') + index)
            }
            // Labels in other alphabets may skip a letter or two. Russian boards skip Й.
            [128..=255, ..] => letter(first).zip(letter(self)).is_some_and(|(first, this)| {
                (index..index + 3).contains(&u64::from(this).wrapping_sub(first.into()))
            }),
            _ => false,
        }
    }
}

/// Each different token and how often it occurs, commonest first.
pub(super) fn frequencies(tokens: &[Token]) -> Vec<(Token, usize)> {
    let mut sorted = tokens.to_vec();
    sorted.sort_unstable();
    let mut counts: Vec<_> = sorted.chunk_by(Token::eq).map(|run| (run[0], run.len())).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

/// The fields of a line of a table. A line with no `;`, tab, `|` or `,` is split at spaces.
pub(super) fn fields(text: &str) -> Vec<&str> {
    match [';', '\t', '|', ','].into_iter().find(|&each| text.contains(each)) {
        Some(separator) => text.split(separator).collect(),
        None => text.split_whitespace().collect(),
    }
}

/// The runs of letters and digits in the text.
pub(super) fn alphanumeric_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The characters of the text, without the spaces, separators and `|` between them.
pub(super) fn characters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&each| !is_separator(each) && !matches!(each, '|' | EMOJI_SUFFIX))
}

/// Reads a whole number. Programs that store floats may write it as `1.0` or `1.0e+00`.
pub(super) fn whole_number(text: &str) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    text.parse().ok().or_else(|| text.parse().ok().filter(is_whole).map(|number| number as u64))
}

/// Returns true if the line begins with `#` or `//`.
pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    line.starts_with('#') || line.starts_with("//")
}

/// The line without the comment at its end. Such a comment must follow a space or a separator.
pub(super) fn uncommented(text: &str) -> &str {
    let starts_comment =
        |&at: &usize| text[..at].ends_with(is_separator) && is_comment(&text[at..]);
    let comment = text.match_indices(['#', '/']).map(|(at, _)| at).find(starts_comment);
    comment.map_or(text, |at| text[..at].trim_end_matches(' '))
}
