//! A table, described once and written as text, Markdown or CSV.
//!
//! To add a column to every format, add one call of [`Table::column`] where the table is described:
//! in `experiment/tables.rs` or `tournament/tables.rs`. CSV is read by programs, so a new column
//! goes after the existing ones.
//!
//! Two summaries are made to fit a terminal, and take no new column by themselves: `combined`, for
//! mid-sized tournaments, and `Pair::paragraph`.

use std::io::{self, IsTerminal};

use unicode_width::UnicodeWidthStr;

use super::value::{Align, Value};
use crate::text::printable;

/// Each column takes one [`Value`] from each `Row`.
pub struct Table<Row> {
    rows: Vec<Row>,
    columns: Vec<Column>,
}

pub struct Column {
    /// The column's name in text and Markdown. Without one, it is only in CSV.
    heading: Option<String>,
    /// The column's name in CSV. Without one, it is only in text and Markdown.
    key: Option<String>,
    values: Vec<Value>,
}

impl Column {
    /// Leaves the column out of text and Markdown unless `condition` holds. CSV keeps it.
    pub fn show_if(&mut self, condition: bool) {
        if !condition {
            self.heading = None;
        }
    }

    fn align(&self) -> Align {
        self.values.first().map_or(Align::Left, |value| value.align)
    }

    /// The heading and then the values, escaped and padded to one width. `None` without a heading.
    fn padded(&self, escape: fn(&str) -> String) -> Option<Vec<String>> {
        let mut cells = vec![escape(self.heading.as_ref()?)];
        cells.extend(self.values.iter().map(|value| escape(&printable(&value.text))));
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        for cell in &mut cells {
            let spaces = " ".repeat(width - cell.width());
            match self.align() {
                Align::Left => cell.push_str(&spaces),
                Align::Right => cell.insert_str(0, &spaces),
            }
        }
        Some(cells)
    }
}

impl<Row> Table<Row> {
    pub fn new(rows: impl IntoIterator<Item = Row>) -> Self {
        Self { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    /// Adds a column to every format: under `heading` in text and Markdown, and under `key` in CSV.
    pub fn column(
        &mut self,
        heading: &str,
        key: &str,
        value: impl Fn(&Row) -> Value,
    ) -> &mut Column {
        self.add(Some(heading), Some(key), value)
    }

    /// Adds a column to text and Markdown only.
    pub fn text_column(&mut self, heading: &str, value: impl Fn(&Row) -> Value) -> &mut Column {
        self.add(Some(heading), None, value)
    }

    /// Adds a column to CSV only.
    pub fn csv_column(&mut self, key: &str, value: impl Fn(&Row) -> Value) {
        self.add(None, Some(key), value);
    }

    /// Adds the two ends of an interval to CSV only, as `KEY_low` and `KEY_high`.
    pub fn csv_interval(&mut self, key: &str, interval: impl Fn(&Row) -> Option<[f64; 2]>) {
        for (end, name) in ["low", "high"].into_iter().enumerate() {
            let value = |row: &Row| Value::optional(interval(row).map(|ends| ends[end]));
            self.csv_column(&format!("{key}_{name}"), value);
        }
    }

    fn add(
        &mut self,
        heading: Option<&str>,
        key: Option<&str>,
        value: impl Fn(&Row) -> Value,
    ) -> &mut Column {
        self.columns.push(Column {
            heading: heading.map(String::from),
            key: key.map(String::from),
            values: self.rows.iter().map(value).collect(),
        });
        self.columns.last_mut().expect("a column was just added")
    }

    pub fn text(&self) -> String {
        self.text_with_gap("  ")
    }

    /// Text with `gap` between the columns.
    pub fn text_with_gap(&self, gap: &str) -> String {
        let columns = self.columns.iter().filter_map(|column| column.padded(str::to_owned));
        lines(columns).iter().map(|cells| cells.join(gap).trim_end().to_owned() + "\n").collect()
    }

    pub fn markdown(&self) -> String {
        let columns = self.columns.iter().filter_map(|column| {
            let mut cells = column.padded(escape_markdown)?;
            let dashes = "-".repeat(cells[0].width().max(2) - 1);
            cells.insert(1, dashes + if column.align() == Align::Left { "-" } else { ":" });
            Some(cells)
        });
        lines(columns).iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
    }

    pub fn csv(&self) -> String {
        // A terminal would obey the control characters in a label, but a file must keep them.
        let escape = if io::stdout().is_terminal() { printable } else { str::to_owned };
        let columns = self.columns.iter().filter_map(|column| {
            let mut cells = vec![escape(column.key.as_ref()?)];
            cells.extend(column.values.iter().map(|value| escape(&value.csv)));
            Some(cells)
        });
        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in lines(columns) {
            writer.write_record(cells).expect("writing to memory cannot fail");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Turns columns of cells into lines of cells.
fn lines(columns: impl Iterator<Item = Vec<String>>) -> Vec<Vec<String>> {
    let mut lines = Vec::new();
    for column in columns {
        lines.resize(column.len(), Vec::new());
        for (line, cell) in lines.iter_mut().zip(column) {
            line.push(cell);
        }
    }
    lines
}

/// Puts a backslash before each character that Markdown would read as markup.
pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        escaped.extend("\\`*_[]<>|&~$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_description_gives_every_format() {
        let mut table = Table::new([("=a*", Some(1.26)), ("b", None)]);
        table.column("Name", "name", |row| Value::words(row.0));
        table.column("Mean", "mean", |row| Value::rounded(row.1, 1));
        table.column("Failed", "failures", |_| Value::count(1000)).show_if(false);
        table.text_column("Won", |_| Value::share(Some(0.5)));
        table.csv_interval("ci95", |row| row.1.map(|mean| [0.0, mean]));
        assert_eq!(table.text(), "Name  Mean    Won\n=a*    1.3  50.0%\nb        -  50.0%\n");
        assert_eq!(
            table.markdown(),
            "| Name | Mean |   Won |\n\
             | ---- | ---: | ----: |\n\
             | =a\\* |  1.3 | 50.0% |\n\
             | b    |    - | 50.0% |\n"
        );
        assert_eq!(
            table.csv(),
            "name,mean,failures,ci95_low,ci95_high\n'=a*,1.26,1000,0,1.26\nb,,1000,,\n"
        );
    }
}
