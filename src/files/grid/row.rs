//! The tokenizer of grids: splits one line into a token for each cell.

use super::marks::{Marks, is_usual_water};
use crate::board::Rules;
use crate::files::tokens::{
    EMOJI_SUFFIX, FIELD_SEPARATORS, Token, counts_up, frequencies, separated_fields,
};
use crate::text::{is_separator, words};

/// One line of a grid. It may be of any width, and may begin with a label.
#[derive(Clone, Debug)]
pub(in crate::files) struct GridRow {
    /// The number of the line in its file, from 1.
    pub line: usize,
    pub tokens: Vec<Token>,
}

/// A way to split the rows of a position. Unlike a board, it has no fleet to show which is right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::files) enum Split {
    Characters,
    /// For marks such as `-1`, and labels such as `10`.
    Words,
    /// For a spreadsheet, in which an empty field is a cell too.
    Fields,
}

impl Split {
    pub const ALL: [Self; 3] = [Self::Characters, Self::Words, Self::Fields];
}

impl GridRow {
    /// Splits a line of a position. The brackets and quotes of a printed array are dropped.
    pub fn of_shots(text: &str, line: usize, split: Split, rules: &Rules) -> Self {
        let text =
            text.replace(EMOJI_SUFFIX, "").replace(['│', '┃', '║'], "|").replace(['[', ']'], " ");
        let unbarred = text.replace('|', " ");
        let mut pieces = Vec::from_iter(words(&unbarred));
        match split {
            Split::Characters => pieces = pieces.into_iter().flat_map(characters).collect(),
            // A whole row may be one word, perhaps after its label.
            Split::Words => {
                let is_whole_row = pieces.len() <= 2 && pieces.len() < rules.width();
                let row =
                    pieces.pop_if(|last| is_whole_row && characters(last).count() == rules.width());
                pieces.extend(row.into_iter().flat_map(characters));
            }
            Split::Fields if text.trim_matches(' ').is_empty() => {}
            Split::Fields => {
                let text = unframed(&text);
                // A row that has no shot may be just its label.
                let alone = if rules.height() > 1 { vec![text, ""] } else { vec![text] };
                pieces = separated_fields(text).unwrap_or(alone);
            }
        }
        let token = |piece: &str| {
            Token::cased(piece.trim_matches(|each| is_separator(each) || each == '\''))
        };
        Self { line, tokens: pieces.into_iter().map(token).collect() }
    }

    /// Splits a line into tokens. Returns `None` if it cannot be a row in these marks.
    pub fn read(text: &str, line: usize, marks: Marks, rules: &Rules) -> Option<Self> {
        let tokens = match marks {
            Marks::UsualShips => split_fields(text).or_else(|| split_words(text, rules))?,
            Marks::AnyShips => best_split(text, rules)?,
        };
        Some(Self { line, tokens })
    }

    /// A fast path of [`read`](Self::read) for the commonest row of a board, such as `..AAA...B.`.
    ///
    /// Such a row is as wide as the board, at least a third dots, and otherwise letters and digits.
    #[inline]
    pub fn read_plain(text: &str, line: usize, rules: &Rules) -> Option<Self> {
        if text.len() != rules.width() {
            return None;
        }
        let mut dots = 0;
        let mut is_plain = true;
        for byte in text.bytes() {
            dots += usize::from(byte == b'.');
            is_plain &= (byte == b'.') | byte.is_ascii_alphanumeric();
        }
        if !is_plain || 3 * dots < text.len() {
            return None;
        }
        Some(Self { line, tokens: text.bytes().map(Token::ascii).collect() })
    }

    /// The tokens without the empty ones at each end.
    pub fn trimmed(&self) -> &[Token] {
        trim(&self.tokens)
    }

    /// The number of empty tokens at the start.
    pub fn indent(&self) -> usize {
        self.tokens.iter().take_while(|&&token| token == Token::EMPTY).count()
    }

    pub fn is_empty(&self) -> bool {
        self.indent() == self.tokens.len()
    }

    /// The number of tokens that are not a usual mark for water.
    pub fn ship_marks(&self) -> usize {
        self.tokens.iter().filter(|&&token| !is_usual_water(token)).count()
    }

    /// Returns true if the row could be the labels of the columns: `1 2 3`, `0 1 2` or `A B C`.
    pub fn is_heading(&self) -> bool {
        is_heading(&self.tokens)
    }
}

fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|_| true).filter(|&each| each != "'")
}

/// The line without the bars at its ends.
fn unframed(text: &str) -> &str {
    match text.trim().strip_suffix('|') {
        Some(inside_frame) => inside_frame.strip_prefix('|').unwrap_or(inside_frame),
        None => text,
    }
}

fn trim(mut tokens: &[Token]) -> &[Token] {
    while let [Token::EMPTY, rest @ ..] | [rest @ .., Token::EMPTY] = tokens {
        tokens = rest;
    }
    tokens
}

fn is_heading(tokens: &[Token]) -> bool {
    let labels = trim(tokens);
    labels.len() > 1 && counts_up(labels)
}

/// Splits a spreadsheet's row of short marks, such as `A,,1,1,`.
fn split_fields(text: &str) -> Option<Vec<Token>> {
    let separator = text.bytes().map(char::from).find(|each| FIELD_SEPARATORS.contains(each))?;
    let mut fields = text.split(separator);
    let first = Token::short(fields.next()?);
    let mut tokens = Vec::with_capacity(text.len() / 2 + 2);
    tokens.push(first.unwrap_or(Token::EMPTY));
    for field in fields {
        tokens.push(Token::short(field)?);
    }
    // Only a heading may begin with a word, as in `row,1,2,3`.
    (first.is_some() || is_heading(&tokens)).then_some(tokens)
}

/// Splits a row of short marks such as `. X X .`, `.XX.` or, with a label, `A .XX.`.
fn split_words(text: &str, rules: &Rules) -> Option<Vec<Token>> {
    // A whole row may be in one field of a spreadsheet, with empty fields around it.
    let text = text.trim_matches([',', ';', '\t', '"', ' ']);
    if !text.bytes().any(|byte| matches!(byte, b' ' | b'|' | b'/' | b',' | b';' | b'\t')) {
        return match Token::short(text) {
            Some(token) if text.len() == 1 || rules.width() == 1 => Some(vec![token]),
            _ => split_word(text, rules),
        };
    }
    let words: Vec<&str> =
        text.split([' ', '|', '/', ',', ';', '\t', '"']).filter(|word| !word.is_empty()).collect();
    // A whole board may be on one line, with a word for each row.
    if words.len() == rules.height() && words.iter().all(|word| word.len() == rules.width()) {
        return split_word(&words.concat(), rules);
    }
    let token_per_word: Option<Vec<Token>> = words.iter().map(|word| Token::short(word)).collect();
    match words[..] {
        [label, word] if word.len() == rules.width() || token_per_word.is_none() => {
            Some([vec![Token::short(label)?], split_word(word, rules)?].concat())
        }
        [word] => split_word(word, rules),
        _ => token_per_word,
    }
}

/// Splits a word such as `.XX.` into its characters. Returns `None` if it looks like an ordinary
/// word and not like a row.
fn split_word(word: &str, rules: &Rules) -> Option<Vec<Token>> {
    // A heading with one character for each column writes only the last digit of 10, 11 and so on.
    if word.starts_with("123456789") && "1234567890123456789012345678".starts_with(word) {
        return (1..=word.len()).map(|number| Token::short(&number.to_string())).collect();
    }
    let mut tokens = Vec::with_capacity(word.len());
    let mut water = 0;
    // One bit for each ASCII character that is used as a ship's mark.
    let mut ship_marks = 0u128;
    for byte in word.bytes() {
        if !byte.is_ascii_graphic() {
            return None;
        }
        let token = Token::ascii(byte);
        let is_water = is_usual_water(token);
        water += usize::from(is_water);
        ship_marks |= u128::from(!is_water) << byte.to_ascii_uppercase();
        tokens.push(token);
    }
    let different_marks = ship_marks.count_ones() as usize;
    let has_width = [rules.width(), rules.area()].contains(&word.len());
    let is_row = (has_width && different_marks <= rules.fleet().len())
        || 3 * water >= word.len()
        || (word.len() > 2 && (different_marks == 1 || is_heading(&tokens)));
    is_row.then_some(tokens)
}

/// Splits a row of any marks in the first way that fits the board.
///
/// If no way fits, a line that is mostly one unusual mark is still a row, of the wrong width.
fn best_split(text: &str, rules: &Rules) -> Option<Vec<Token>> {
    if text.trim().is_empty() && text.len() != rules.width() {
        return None;
    }
    let fits = |tokens: &Vec<Token>| {
        let has_few_marks = frequencies(tokens).len() < tokens.len().min(rules.fleet().len() + 3);
        [rules.width(), rules.width() + 1, rules.area()].contains(&tokens.len())
            && (has_few_marks || is_heading(tokens))
    };
    let is_mostly_one_mark = |tokens: &Vec<Token>| {
        let Some(&(commonest, count)) = frequencies(tokens).first() else { return false };
        count > 2 && 2 * count > tokens.len() && !is_usual_water(commonest)
    };
    let mut splits = possible_splits(text, rules);
    let best = splits.iter().position(fits).or_else(|| splits.iter().position(is_mostly_one_mark));
    Some(splits.swap_remove(best?))
}

/// The line split into fields, into words, into characters, and into a label and characters.
fn possible_splits(text: &str, rules: &Rules) -> Vec<Vec<Token>> {
    let text = text.replace(EMOJI_SUFFIX, "").replace(['│', '┃', '║'], "|");
    let text = unframed(&text);
    let separators = ['|', '\t', ';', ','].into_iter();
    let separator = separators.max_by_key(|&each| text.matches(each).count()).unwrap_or(',');
    // A field of several words is a title and not a mark. A spreadsheet pads a title with empty
    // fields, so without this test its line would be as wide as a row.
    let fields = text.split(separator).filter(|field| !field.trim().contains(' '));
    let words = text.split([' ', separator]).filter(|word| !word.is_empty());
    let mut splits = vec![fields.map(Token::new).collect(), words.map(Token::new).collect()];
    if !text.contains(FIELD_SEPARATORS) {
        splits.push(split_keeping_spaces(text, rules));
        if let Some((label, rest)) = text.split_once('|').or(text.trim().split_once(' ')) {
            splits.push([vec![Token::new(label)], split_keeping_spaces(rest, rules)].concat());
        }
    }
    splits
}

/// A token for each character, since a space may be water. Spaces at the ends are dropped if the
/// row is wide enough without them.
fn split_keeping_spaces(text: &str, rules: &Rules) -> Vec<Token> {
    let text = if text.trim().chars().count() < rules.width() { text } else { text.trim() };
    let token = |each| if each == " " { Token::SPACE } else { Token::new(each) };
    text.split_inclusive(|_| true).map(token).collect()
}
