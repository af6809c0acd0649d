//! Indented JSON in which a list of plain values stays on one line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The value as JSON, with a final newline.
pub(crate) fn to_text(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, Compact::default());
    value.serialize(&mut serializer).expect("our documents have text keys");
    String::from_utf8(bytes).expect("JSON is UTF-8") + "\n"
}

#[derive(Default)]
struct Compact {
    /// For each open list or object, true if each of its items goes on a line of its own.
    is_multiline: Vec<bool>,
    /// True just before a list's first item. If that item is a list or an object, the list gets
    /// one line for each item.
    at_first_item: bool,
}

impl Compact {
    fn new_line<W: Write + ?Sized>(&self, writer: &mut W) -> io::Result<()> {
        write!(writer, "\n{}", "  ".repeat(self.is_multiline.len()))
    }

    fn open<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.at_first_item) {
            self.break_line(writer)?;
        }
        self.is_multiline.push(false);
        writer.write_all(bracket)
    }

    fn break_line<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        if let Some(is_multiline) = self.is_multiline.last_mut() {
            *is_multiline = true;
        }
        self.new_line(writer)
    }

    fn close<W: Write + ?Sized>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if self.is_multiline.pop() == Some(true) {
            self.new_line(writer)?;
        }
        writer.write_all(bracket)
    }
}

impl Formatter for Compact {
    fn begin_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        self.at_first_item = first;
        match (first, self.is_multiline.last()) {
            (true, _) => Ok(()),
            (false, Some(true)) => writer.write_all(b",").and_then(|()| self.new_line(writer)),
            (false, _) => writer.write_all(b", "),
        }
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.at_first_item = false;
        Ok(())
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(
        &mut self,
        writer: &mut W,
        first: bool,
    ) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        self.break_line(writer)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lists_of_plain_values_stay_on_one_line() {
        let value = serde_json::json!({"a": [1, 2], "b": [[1], []], "c": {}});
        let text = "{\n  \"a\": [1, 2],\n  \"b\": [\n    [1],\n    []\n  ],\n  \"c\": {}\n}\n";
        assert_eq!(super::to_text(&value), text);
    }
}
