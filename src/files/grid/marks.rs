//! What the marks of a board's grid mean, in either letter case.
//!
//! Water is `.` `-` `~` `0` `W` or an empty field, and any other mark is a ship. See also
//! [`Marks::AnyShips`], and [`json_mark`] for a few more spellings in JSON.

use crate::board::{Cell, Rules};
use crate::files::tokens::{Token, frequencies};

/// Which marks a board is expected to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::files) enum Marks {
    /// A board with the usual marks for water. A ship's mark is one ASCII character or a number
    /// below 100.
    UsualShips,
    /// A board with any marks, such as words or emoji. Water is found by counting: it is the mark
    /// that fills as many cells as the fleet leaves free.
    AnyShips,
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
