//! One line of a grid, cut into squares.

use crate::board::Rules;

/// A square as it was written: an upper-case ASCII character, a number from 10 up, or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square(u8);

/// Numbers from 10 to 99 are kept above the ASCII characters.
const NUMBERS: u8 = 128;

impl Square {
    pub const EMPTY: Self = Self(0);

    pub fn parse(text: &str) -> Option<Self> {
        if let &[byte] = text.as_bytes()
            && byte.is_ascii_alphanumeric()
        {
            return Self::of(byte);
        }
        let text = text.trim().trim_matches('"').trim();
        // Programs that hold a grid as floats write 1.0.
        match *text
            .strip_suffix(".0")
            .filter(|n| n.parse::<u8>().is_ok())
            .unwrap_or(text)
            .as_bytes()
        {
            [] => Some(Self::EMPTY),
            [byte] => Self::of(byte),
            [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
                Some(Self(NUMBERS + 10 * (tens - b'0') + (ones - b'0')))
            }
            _ => None,
        }
    }

    fn of(byte: u8) -> Option<Self> {
        byte.is_ascii_graphic().then_some(Self(byte.to_ascii_uppercase()))
    }

    /// Whether it shows a ship.
    pub fn is_mark(self) -> bool {
        // No branch, since marks fall unpredictably.
        b"\0.-~0W".iter().fold(true, |is_mark, &water| is_mark & (self.0 != water))
    }

    pub fn code(self) -> usize {
        self.0.into()
    }

    /// As a label: which scale it is on (letters or not), and its value.
    fn label(self) -> Option<(bool, usize)> {
        match self.0 {
            b'A'..=b'Z' => Some((true, usize::from(self.0 - b'A') + 1)),
            b'0'..=b'9' => Some((false, usize::from(self.0 - b'0'))),
            NUMBERS.. => Some((false, usize::from(self.0 - NUMBERS))),
            _ => None,
        }
    }

    /// Whether this is label number `index` on an axis that begins with `first`: A, 1 or 0.
    pub fn continues(self, first: Self, index: usize) -> bool {
        matches!(first.label(), Some((scale, start @ 0..=1)) if self.label() == Some((scale, start + index)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct GridRow {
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
        let squares = || text.bytes().map(|byte| Square(byte.to_ascii_uppercase())).collect();
        (is_plain && 3 * dots >= text.len()).then(|| Self { line, squares: squares() })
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
