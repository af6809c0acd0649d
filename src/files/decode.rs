//! Turns a file into plain text, however an editor or a spreadsheet saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::text::printable;

/// How messages refer to the file.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        printable(&path.to_string_lossy())
    }
}

/// Reads a file, or standard input for `-`, of at most this many megabytes.
pub(crate) fn read_text(path: &Path, megabytes: u64) -> Result<String, String> {
    let name = name_of(path);
    if path == Path::new("-") {
        return read_text_from(io::stdin(), &name, megabytes);
    }
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > megabytes << 20) {
        return Err(too_large(&name, megabytes));
    }
    read_text_from(file, &name, megabytes)
}

pub(crate) fn read_text_from(
    source: impl Read,
    name: &str,
    megabytes: u64,
) -> Result<String, String> {
    let limit = megabytes << 20;
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name, megabytes));
    }
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(format!("{name} is not a text file; save it as CSV or plain text"));
    }
    Ok(text)
}

fn unreadable(name: &str, error: &io::Error) -> String {
    format!("cannot read {name}: {error}; check the path")
}

fn too_large(name: &str, megabytes: u64) -> String {
    format!(
        "{name} is over the limit of {megabytes} MB; check that it is the right file, or split it"
    )
}

/// UTF-8 or UTF-16, with no byte-order mark and with `\n` for every kind of line ending.
fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|each| each.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let mut text: String = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        // Other encodings agree with UTF-8 on all that matters outside titles and comments.
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|e| String::from_utf8_lossy(e.as_bytes()).into()),
    };
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_ascii() {
        text = text.replace(['\u{feff}', '\u{200b}'], "").replace('\u{a0}', " ");
    }
    // Old Windows tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        for bytes in [
            "\u{feff}A1\r\nB2\r".into(),
            utf16("\u{feff}A1\r\nB2\n", u16::to_le_bytes),
            utf16("\u{feff}A1\nB2\n", u16::to_be_bytes),
            utf16("A1\nB2\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(bytes), "A1\nB2\n");
        }
    }
}
