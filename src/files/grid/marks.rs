//! What the marks of a grid mean, for every reader of boards and positions.
//!
//! | Use | Cells | Marks, in either letter case |
//! | --- | --- | --- |
//! | Board | Water | `.` `-` `~` `0` `W` or an empty field; see also [`Marks::AnyShips`] |
//! | Board | Ship | Any other mark |
//! | Position | Not shot | `.` `-` |
//! | Position | Miss | `o` `m` |
//! | Position | Hit | `X` `h` |
//! | Position | Sunk | `#` `d` |
//! | Position | Hit, and perhaps sunk | `%` |
//!
//! JSON has a few more spellings of a board's marks: see [`json_mark`].

use crate::board::picture::Glyph;
use crate::board::{Cell, Grid, Rules};
use crate::files::tokens::{Token, frequencies};

/// Which marks a grid is expected to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::files) enum Marks {
    /// A board with the usual marks for water. A ship's mark is one ASCII character or a number
    /// below 100.
    UsualShips,
    /// A board with any marks, such as words or emoji. Water is found by counting: it is the mark
    /// that fills as many cells as the fleet leaves free.
    AnyShips,
    /// A position, with one character for each cell.
    Shots,
}

const USUAL_WATER: [Token; 6] = [
    Token::EMPTY,
    Token::ascii(b'.'),
    Token::ascii(b'-'),
    Token::ascii(b'~'),
    Token::ascii(b'0'),
    Token::ascii(b'W'),
];

/// The usual marks for water that a comment seldom has. They show that a line which begins with `#`
/// may be a row of a board.
pub(in crate::files) const CLEAR_WATER: [char; 3] = ['.', '~', '0'];

/// The marks of a position: first our own, and then HackerRank's.
const SHOT_MARKS: [(u8, Glyph); 9] = [
    (b'.', Glyph::Unknown),
    (b'o', Glyph::Miss),
    (b'X', Glyph::Hit),
    (b'#', Glyph::Sunk),
    (b'%', Glyph::MaybeSunk),
    (b'-', Glyph::Unknown),
    (b'm', Glyph::Miss),
    (b'h', Glyph::Hit),
    (b'd', Glyph::Sunk),
];

/// How a message lists the marks of a position.
pub(in crate::files) const SHOT_MARKS_HELP: &str =
    ". not shot, o miss, X hit and # sunk (or HackerRank's -, m, h and d)";

/// Returns true if the token is one of the usual marks for water.
#[inline]
pub(super) fn is_usual_water(token: Token) -> bool {
    // `|` avoids a branch here, which is faster: the processor cannot predict where ships are.
    USUAL_WATER.iter().fold(false, |is_water, &water| is_water | (token == water))
}

/// The mark that a JSON value stands for, if it is one of the special values.
///
/// An empty item is water. It cannot be padding, as an empty field of a spreadsheet can.
#[inline]
pub(in crate::files) fn json_mark(value: &str) -> Option<Token> {
    match value {
        "null" | "false" | "\"\"" | "\" \"" => Some(Token::ascii(b'.')),
        "true" => Some(Token::ascii(b'1')),
        _ => None,
    }
}

/// What the token means in a position, or `None` if it is not a mark of positions.
pub(in crate::files) fn shot_mark(token: Token) -> Option<Glyph> {
    SHOT_MARKS.iter().find(|&&(mark, _)| Token::ascii(mark) == token).map(|&(_, glyph)| glyph)
}

/// One grid from a file, without its labels: a token for each cell, in reading order.
///
/// It may be of another size than the board.
#[derive(Clone, Copy)]
pub(in crate::files) struct TokenGrid<'a> {
    pub tokens: &'a [Token],
    pub width: usize,
}

impl TokenGrid<'_> {
    pub fn height(self) -> usize {
        self.tokens.len() / self.width.max(1)
    }

    /// Reads the grid as a board. Returns each cell of a ship with its mark, in reading order.
    pub fn ship_cells(self, marks: Marks, rules: &Rules) -> Vec<(Cell, Token)> {
        if marks == Marks::AnyShips
            && let Some(water) = self.unusual_water(rules)
        {
            return self.cells_where(|token| token != water && token > Token::SPACE);
        }
        self.cells_where(|token| !is_usual_water(token) & (token != Token::SPACE))
    }

    /// Reads the grid as a position. The caller has checked that [`shot_mark`] knows every token.
    pub fn shots(self) -> Grid<Glyph> {
        let mut glyphs = Grid::filled(Glyph::Unknown);
        for (cell, token) in self.cells_where(|_| true) {
            glyphs[cell] = shot_mark(token).expect("the marks were checked");
        }
        glyphs
    }

    /// The grid's own mark for water, or `None` if the usual marks are to be taken for water.
    fn unusual_water(self, rules: &Rules) -> Option<Token> {
        let fills_free_cells = |count| count + rules.ship_cells() == self.tokens.len();
        let usual = self.tokens.iter().filter(|&&token| is_usual_water(token)).count();
        if fills_free_cells(usual) {
            return None;
        }
        let counts = frequencies(self.tokens);
        let fitting: Vec<_> =
            counts.iter().filter(|&&(_, count)| fills_free_cells(count)).collect();
        match fitting[..] {
            [&(water, count)] if usual == 0 || 2 * count > self.tokens.len() => Some(water),
            // The board will be refused. Take its commonest mark for water, so that the message
            // describes the ships that its author meant.
            [] => counts.first().map(|&(token, _)| token).filter(|&token| !is_usual_water(token)),
            _ => None,
        }
    }

    /// The cells whose tokens pass the test. The grid must be no larger than the largest board.
    fn cells_where(self, test: impl Fn(Token) -> bool) -> Vec<(Cell, Token)> {
        let mut cells = Vec::with_capacity(32);
        for (row, tokens) in self.tokens.chunks(self.width.max(1)).enumerate() {
            // One bit for each column avoids a branch that the processor cannot predict.
            let mut columns =
                tokens.iter().rev().fold(0u32, |bits, &token| bits << 1 | u32::from(test(token)));
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                cells.push((Cell::at(row, column), tokens[column]));
                columns &= columns - 1;
            }
        }
        cells
    }
}
