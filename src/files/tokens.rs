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
/// It keeps the first eight bytes of the text. ASCII letters are in upper case, unless it is
/// [`cased`](Self::cased).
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
            _ => Self::pack(text).uppercase(),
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

    /// A token that keeps its letters' case, since a position may have `x` for a miss and `X` for a
    /// hit. A number has one token, whether it is written `-1`, `-1.` or `-1.0e+00`.
    pub fn cased(text: &str) -> Self {
        let number = text.parse::<f64>().ok().filter(|_| text.contains('.'));
        let text = number.map_or(text.into(), |number| number.to_string());
        // Long names such as STATE_HIT and STATE_MISS differ at their ends.
        match text.len() {
            length @ 9.. if text.is_ascii() => {
                Self::pack(&format!("{}..{}", &text[..3], &text[length - 3..]))
            }
            _ => Self::pack(&text),
        }
    }

    pub fn uppercase(self) -> Self {
        Self(u64::from_le_bytes(self.0.to_le_bytes().map(|byte| byte.to_ascii_uppercase())))
    }

    #[inline]
    pub const fn ascii(byte: u8) -> Self {
        Self(byte.to_ascii_uppercase() as u64)
    }

    fn pack(text: &str) -> Self {
        let bytes = text.bytes().take(8).rev();
        Self(bytes.fold(0, |packed, byte| packed << 8 | u64::from(byte)))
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

    /// Returns true if the token is one letter, or a number below 100.
    pub fn could_be_label(self) -> bool {
        self.number().is_some() || self.text().parse().is_ok_and(char::is_alphabetic)
    }

    /// Returns true if this token is the label of row or column `index`, where the label of row or
    /// column 0 is `first`. Labels count from A, from 0, from 1, or in another alphabet.
    pub fn is_label(self, first: Self, index: usize) -> bool {
        let index = index as u64;
        let letter = |token: Self| token.text().parse().ok().filter(|c: &char| c.is_alphabetic());
        match first.0.to_le_bytes() {
            [b'A' | b'a', 0, ..] => index < 26 && self.uppercase().0 == u64::from(b'A') + index,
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

/// Returns true if the tokens are labels in order, such as `A B C` or `0 1 2`.
pub(super) fn counts_up(labels: &[Token]) -> bool {
    labels.iter().enumerate().all(|(index, label)| label.is_label(labels[0], index))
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
    separated_fields(text).unwrap_or_else(|| text.split_whitespace().collect())
}

/// The fields between the first kind of separator that the line has outside quotes.
pub(super) fn separated_fields(text: &str) -> Option<Vec<&str>> {
    let split = |separator: char, heeds_quotes: bool| {
        let mut is_quoted = false;
        let fields = Vec::from_iter(text.split(|each: char| {
            is_quoted ^= heeds_quotes && each == '"';
            each == separator && !is_quoted
        }));
        (fields.len() > 1).then_some(fields)
    };
    let first_split = |heeds_quotes| {
        [';', '\t', '|', ','].into_iter().find_map(|separator| split(separator, heeds_quotes))
    };
    // A spreadsheet may have put the whole line in quotes.
    first_split(true).or_else(|| first_split(false))
}

/// The runs of letters and digits in the text.
pub(super) fn alphanumeric_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty())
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

/// Returns true if the line begins like a comment, but with a value that a formula failed to give.
pub(super) fn is_spreadsheet_error(line: &str) -> bool {
    let errors = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!"];
    errors.iter().any(|error| line.trim_start_matches([' ', '"']).starts_with(error))
}

/// The line without the comment at its end. Such a comment must follow a space or a separator.
pub(super) fn uncommented(text: &str) -> &str {
    let starts_comment =
        |&at: &usize| text[..at].ends_with(is_separator) && is_comment(&text[at..]);
    let comment = text.match_indices(['#', '/']).map(|(at, _)| at).find(starts_comment);
    comment.map_or(text, |at| text[..at].trim_end_matches(' '))
}
