//! Tables for a terminal and for Markdown, in which users' text stays text.

use unicode_width::UnicodeWidthStr;

use crate::text::{joined, printable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    aligns: Vec<Align>,
    /// The headings, then the body.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: &[(&str, Align)]) -> Self {
        let headings = columns.iter().map(|column| column.0.to_owned()).collect();
        Self { aligns: columns.iter().map(|column| column.1).collect(), rows: vec![headings] }
    }

    /// Cells beyond the last column are left out.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows
            .push(cells.into_iter().take(self.aligns.len()).map(|cell| printable(&cell)).collect());
    }

    pub fn text(&self) -> String {
        self.text_with_gap("  ")
    }

    pub fn text_with_gap(&self, gap: &str) -> String {
        let lines = self.padded(&self.rows).into_iter();
        lines.map(|cells| cells.join(gap).trim_end().to_owned() + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let escape = |row: &Vec<String>| row.iter().map(|cell| escape_markdown(cell)).collect();
        let mut rows = self.padded(&self.rows.iter().map(escape).collect::<Vec<_>>());
        let rule = |(heading, align): (&String, &Align)| match (
            align,
            "-".repeat(heading.width().max(2) - 1),
        ) {
            (Align::Left, dashes) => dashes + "-",
            (Align::Right, dashes) => dashes + ":",
        };
        rows.insert(1, rows[0].iter().zip(&self.aligns).map(rule).collect());
        rows.iter().map(|cells| format!("| {} |\n", joined(cells, " | "))).collect()
    }

    fn padded(&self, rows: &[Vec<String>]) -> Vec<Vec<String>> {
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.aligns.len()).map(widest).collect();
        let pad = |(column, cell): (usize, &String)| {
            let space = " ".repeat(widths[column] - cell.width());
            if self.aligns[column] == Align::Left { format!("{cell}{space}") } else { space + cell }
        };
        rows.iter().map(|row| row.iter().enumerate().map(pad).collect()).collect()
    }
}

pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend("\\`*_[]<>|&~$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
