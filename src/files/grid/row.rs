//! One line of a grid, cut into squares.

use std::cmp::Reverse;

use crate::board::Rules;
use crate::files::tokens::whole_number;

/// A square as it was written: the first eight bytes of its mark, with ASCII in upper case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square(u64);

impl Square {
    pub const EMPTY: Self = Self(0);
    /// A space among joined marks, which is water or else a fault.
    pub const SPACE: Self = Self(b' ' as u64);

    /// Any mark: a character, a word, or a number however it is spelt.
    pub fn named(text: &str) -> Self {
        let text = text.trim().trim_matches('"').trim();
        let float = whole_number(text).filter(|_| text.contains(".0"));
        let text = float.map_or_else(|| text.to_ascii_uppercase(), |number| number.to_string());
        Self(text.bytes().take(8).rev().fold(0, |bytes, byte| bytes << 8 | u64::from(byte)))
    }

    /// A usual mark: nothing, an ASCII character or a number below 100.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [] => Some(Self::EMPTY),
            [byte] | [b' ', byte] if byte.is_ascii_graphic() && byte != b'"' => Self::of(byte),
            _ => {
                Some(Self::named(text)).filter(|square| square.0 < 128 || square.number().is_some())
            }
        }
    }

    fn of(byte: u8) -> Option<Self> {
        byte.is_ascii_graphic().then_some(Self(byte.to_ascii_uppercase().into()))
    }

    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.0.to_le_bytes()).trim_end_matches(['\0', '\u{fffd}']).into()
    }

    /// Whether it shows a ship, where water has its usual marks.
    pub fn is_mark(self) -> bool {
        // No branch, since marks fall unpredictably.
        b"\0.-~0W".iter().fold(true, |is_mark, &water| is_mark & (self.0 != u64::from(water)))
    }

    fn number(self) -> Option<u64> {
        match self.0.to_le_bytes() {
            [ones @ b'0'..=b'9', 0, ..] => Some((ones - b'0').into()),
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9', 0, ..] => {
                Some((10 * (tens - b'0') + (ones - b'0')).into())
            }
            _ => None,
        }
    }

    /// Whether this is label number `index` on an axis that begins with `first`.
    pub fn continues(self, first: Self, index: usize) -> bool {
        let index = index as u64;
        let letter = |square: Self| square.text().parse().ok().filter(|c: &char| c.is_alphabetic());
        match first.0.to_le_bytes() {
            [b'A', 0, ..] => index < 26 && self.0 == first.0 + index,
            [digit @ (b'0' | b'1'), 0, ..] => {
                self.number() == Some(u64::from(digit - b'0') + index)
            }
            // Other alphabets skip a letter or two, as Russian boards skip Й.
            [128..=255, ..] => letter(first).zip(letter(self)).is_some_and(|(first, this)| {
                (index..index + 3).contains(&u64::from(this).wrapping_sub(first.into()))
            }),
            _ => false,
        }
    }
}

/// Each mark and how often it occurs, commonest first.
pub(crate) fn tally(squares: &[Square]) -> Vec<(Square, usize)> {
    let mut sorted = squares.to_vec();
    sorted.sort_unstable();
    let mut tally: Vec<_> = sorted.chunk_by(Square::eq).map(|run| (run[0], run.len())).collect();
    tally.sort_by_key(|&(_, count)| Reverse(count));
    tally
}

#[derive(Clone, Debug)]
pub(crate) struct GridRow {
    pub line: usize,
    pub squares: Vec<Square>,
}

impl GridRow {
    /// The line as a row of any width, if it can be read as one.
    pub fn parse(text: &str, line: usize, rules: &Rules) -> Option<Self> {
        let separator = text.bytes().find(|byte| matches!(byte, b',' | b';' | b'\t'));
        let squares = match separator {
            Some(separator) => separated(text, separator.into()),
            None => None,
        };
        // A spreadsheet pads a row that sits in one of its cells.
        let unpadded = || text.trim_matches([',', ';', '\t', '"', ' ']);
        Some(Self { line, squares: squares.or_else(|| spaced(unpadded(), rules))? })
    }

    /// What [`parse`](Self::parse) gives for the commonest kind of row, found more quickly: as wide
    /// as the board, a third or more dots, and otherwise letters and digits.
    #[inline]
    pub fn plain(text: &str, line: usize, rules: &Rules) -> Option<Self> {
        if text.len() != rules.width() {
            return None;
        }
        let mut dots = 0;
        let mut is_plain = true;
        for byte in text.bytes() {
            dots += usize::from(byte == b'.');
            is_plain &= (byte == b'.') | byte.is_ascii_alphanumeric();
        }
        let squares =
            || text.bytes().map(|byte| Square(byte.to_ascii_uppercase().into())).collect();
        (is_plain && 3 * dots >= text.len()).then(|| Self { line, squares: squares() })
    }

    /// The line as a row in any marks: cut into fields, words or characters, whichever fits the
    /// board. Failing that, it is a row of another width if it is mostly one mark.
    pub fn free(text: &str, line: usize, rules: &Rules) -> Option<Self> {
        if text.trim().is_empty() && text.len() != rules.width() {
            return None;
        }
        let text = text.replace('\u{fe0f}', "").replace(['│', '┃', '║'], "|");
        let framed =
            text.trim().strip_suffix('|').map(|text| text.strip_prefix('|').unwrap_or(text));
        let text = framed.unwrap_or(&text);
        let separator =
            ['|', '\t', ';', ','].into_iter().max_by_key(|&each| text.matches(each).count())?;
        // A spreadsheet pads a title with empty fields, so a field of several words is no square.
        let fields = text.split(separator).filter(|field| !field.trim().contains(' '));
        let words = text.split([' ', separator]).filter(|word| !word.is_empty());
        let mut cuts =
            vec![fields.map(Square::named).collect(), words.map(Square::named).collect()];
        if !text.contains([',', ';', '\t']) {
            cuts.push(characters(text, rules).collect());
            let labelled = text.split_once('|').or(text.trim().split_once(' '));
            cuts.extend(labelled.map(|(label, rest)| {
                [Square::named(label)].into_iter().chain(characters(rest, rules)).collect()
            }));
        }
        let rows: Vec<Self> = cuts.into_iter().map(|squares| Self { line, squares }).collect();
        let fits = |row: &&Self| {
            let is_repetitive =
                tally(&row.squares).len() < row.squares.len().min(rules.fleet().len() + 3);
            [rules.width(), rules.width() + 1, rules.area()].contains(&row.squares.len())
                && (is_repetitive || row.is_heading())
        };
        let is_mostly_one = |row: &&Self| {
            let is_most =
                |&(_, count): &(Square, usize)| count > 2 && 2 * count > row.squares.len();
            tally(&row.squares).first().is_some_and(|most| is_most(most) && most.0.is_mark())
        };
        rows.iter().find(fits).or_else(|| rows.iter().find(is_mostly_one)).cloned()
    }

    /// The squares from the first that is not empty to the last.
    pub fn written(&self) -> &[Square] {
        let is_written = |square: &Square| *square != Square::EMPTY;
        let last = self.squares.iter().rposition(is_written).map_or(0, |last| last + 1);
        &self.squares[self.indent().min(last)..last]
    }

    pub fn indent(&self) -> usize {
        self.squares.iter().take_while(|&&square| square == Square::EMPTY).count()
    }

    pub fn is_empty(&self) -> bool {
        self.indent() == self.squares.len()
    }

    pub fn marks(&self) -> usize {
        self.squares.iter().filter(|square| square.is_mark()).count()
    }

    /// Whether it counts along the columns: 1 2 3, 0 1 2 or A B C.
    pub fn is_heading(&self) -> bool {
        let labels = self.written();
        labels.len() > 1
            && labels.iter().enumerate().all(|(index, label)| label.continues(labels[0], index))
    }
}

fn characters(text: &str, rules: &Rules) -> impl Iterator<Item = Square> {
    let text = if text.trim().chars().count() < rules.width() { text } else { text.trim() };
    text.split_inclusive(|_| true)
        .map(|each| if each == " " { Square::SPACE } else { Square::named(each) })
}

fn separated(text: &str, separator: char) -> Option<Vec<Square>> {
    let mut fields = text.split(separator);
    let corner = Square::parse(fields.next()?);
    let mut squares = Vec::with_capacity(text.len() / 2 + 2);
    squares.push(corner.unwrap_or(Square::EMPTY));
    for field in fields {
        squares.push(Square::parse(field)?);
    }
    // Only a heading may begin with a word, such as "row".
    let row = GridRow { line: 0, squares };
    (corner.is_some() || row.is_heading()).then_some(row.squares)
}

/// Squares with spaces between them, or joined, perhaps after a label.
fn spaced(text: &str, rules: &Rules) -> Option<Vec<Square>> {
    if !text.bytes().any(|byte| matches!(byte, b' ' | b'|' | b'/' | b',' | b';' | b'\t')) {
        return Square::parse(text)
            .map(|lone| vec![lone])
            .filter(|_| text.len() == 1 || rules.width() == 1)
            .or_else(|| joined(text, rules));
    }
    let words: Vec<&str> =
        text.split([' ', '|', '/', ',', ';', '\t', '"']).filter(|word| !word.is_empty()).collect();
    if words.len() == rules.height() && words.iter().all(|word| word.len() == rules.width()) {
        return joined(&words.concat(), rules);
    }
    let apart = words.iter().map(|word| Square::parse(word)).collect::<Option<_>>();
    match words[..] {
        [label, squares] if squares.len() == rules.width() || apart.is_none() => {
            Some([vec![Square::parse(label)?], joined(squares, rules)?].concat())
        }
        [squares] => joined(squares, rules),
        _ => apart,
    }
}

/// A word is a row if it is mostly water, or has the board's width and few enough marks.
fn joined(word: &str, rules: &Rules) -> Option<Vec<Square>> {
    if word.starts_with("123456789") && "1234567890123456789012345678".starts_with(word) {
        return (1..=word.len()).map(|number| Square::parse(&number.to_string())).collect();
    }
    let mut squares = Vec::with_capacity(word.len());
    let mut water = 0;
    let mut marks = 0u128;
    for byte in word.bytes() {
        let square = Square::of(byte)?;
        water += usize::from(!square.is_mark());
        marks |= u128::from(square.is_mark()) << square.0;
        squares.push(square);
    }
    let has_width = [rules.width(), rules.area()].contains(&word.len());
    let row = GridRow { line: 0, squares };
    let is_row = (has_width && marks.count_ones() as usize <= rules.fleet().len())
        || 3 * water >= word.len()
        || (word.len() > 2 && (marks.count_ones() == 1 || row.is_heading()));
    is_row.then_some(row.squares)
}
