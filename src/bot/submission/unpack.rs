//! Reads the files of a submission, in whatever wrapping they came.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::{Language, Manifest, Source};
use crate::bot::files::{Files, is_litter};
use crate::strategy::StrategyError;

/// Returns true for a name that no student's work has, such as `__MACOSX` or `README.md`.
pub(crate) fn is_never_an_entry(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    is_litter(name) || stem.is_empty() || stem.eq_ignore_ascii_case("readme")
}

/// The name of the file or folder, without an extension that only says how to run it.
pub(crate) fn name_from_file(path: &Path) -> String {
    let has_known_extension = !path.is_dir() && (is_zip(path) || Language::of(path).is_some());
    let name = if has_known_extension { path.file_stem() } else { path.file_name() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub(super) fn read(path: &Path) -> Result<Files, StrategyError> {
    let mut files = unwrap(path)?;
    // javac and sh, unlike the other tools, refuse text as editors on Windows save it.
    let text = |bytes: &[u8]| encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").into_bytes();
    files.rewrite("java", text);
    files.rewrite("sh", text);
    Ok(files)
}

fn unwrap(path: &Path) -> Result<Files, StrategyError> {
    let mut files = Files::default();
    if path.metadata().map_err(unreadable)?.is_dir() {
        files.add(Path::new(""), path).map_err(unreadable)?;
    } else if !path.is_file() {
        return Err(StrategyError::new("it is not a regular file; hand in a file or a folder"));
    } else if is_zip(path) {
        files = unzip(File::open(path).map_err(unreadable)?)?;
    } else {
        return read_source(path);
    }
    // Upload forms put each student's zip in a folder, or in a zip of their own.
    let has_code =
        files.iter().any(|(path, _)| Language::of(path).is_some() || Manifest::is_at(path));
    let zips: Vec<_> = files.iter().filter(|(path, _)| is_zip(path)).collect();
    match zips[..] {
        [(_, zip)] if !has_code => unzip(Cursor::new(zip)),
        _ => Ok(files),
    }
}

/// A lone file gets a plain name, because a student's name is rarely one that a compiler accepts.
fn read_source(path: &Path) -> Result<Files, StrategyError> {
    let Some(language) = Language::of(path) else {
        return Err(StrategyError::new(format!(
            "it is not a folder, a zip, or a file that ends in {}. Unpack any other archive; put a \
             program in another language in a folder, with a bot.toml",
            Language::extensions(),
        )));
    };
    let mut original = Files::default();
    original.add(Path::new("original"), path).map_err(unreadable)?;
    let mut files = Files::default();
    for (_, bytes) in original.iter() {
        let name = Source::new(path, language, bytes).plain_name();
        files.add_file(Path::new(&name), bytes).map_err(unreadable)?;
    }
    Ok(files)
}

fn unzip(zip: impl Read + Seek) -> Result<Files, StrategyError> {
    let damaged = |error| {
        StrategyError::new(format!("its zip cannot be opened: {error}; hand in a folder instead"))
    };
    let mut zip = ZipArchive::new(zip).map_err(damaged)?;
    let mut files = Files::default();
    for index in 0..zip.len() {
        let file = zip.by_index(index).map_err(damaged)?;
        let Some(path): Option<PathBuf> = file.enclosed_name() else {
            return Err(StrategyError::new(
                "its zip names a file outside its own folder; make the zip again",
            ));
        };
        if path.iter().any(|part| is_litter(&part.to_string_lossy())) {
            continue;
        }
        let added =
            if file.is_dir() { files.add_folder(&path) } else { files.add_file(&path, file) };
        added.map_err(unreadable)?;
    }
    Ok(files)
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn unreadable(error: io::Error) -> StrategyError {
    let fix = match error.kind() {
        io::ErrorKind::NotFound => "check the path",
        io::ErrorKind::PermissionDenied => "check their permissions",
        _ => "hand in only what the bot needs, undamaged",
    };
    StrategyError::new(format!("its files cannot be read: {error}; {fix}"))
}
