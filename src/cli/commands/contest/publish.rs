//! Writes a finished contest's page, result and reports.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::cli::exit::{Exit, Outcome, note};
use crate::cli::render::page::{MARK, TournamentPage};
use crate::files::{name_of, replace_file};
use crate::report::TournamentReport;
use crate::run::{Field, parse_reports, read_results};
use crate::text::printable;

const PAGE: &str = "index.html";
const RESULT: &str = "result.json";
const REPORTS: &str = "reports";
/// The most characters of a name in its report's file name. File systems allow 255 bytes.
const NAME_CHARACTERS: usize = 60;

/// Refuses a folder in which a contest would replace a file that no contest wrote.
pub(super) fn check_folder(output: &Path) -> Outcome {
    let mut pages = reports_in(output);
    pages.push(output.join(PAGE));
    let result = output.join(RESULT);
    let foreign_page = pages.into_iter().find(|path| is_foreign_page(path));
    let foreign_result = Some(result).filter(|path| path.exists() && !is_contest_result(path));
    let Some(path) = foreign_page.or(foreign_result) else { return Ok(()) };
    Err(Exit::usage(format!(
        "{} was not written by a contest, and would be replaced; move it, or use another --output",
        name_of(&path)
    )))
}

pub(super) fn write(output: &Path, page: &TournamentPage<'_>, field: &Field) -> Outcome {
    let failed = |path: &Path, error: io::Error| {
        Exit::failed(format!(
            "cannot write {}: {error}; put that right and run again, which plays nothing twice",
            name_of(path)
        ))
    };
    let write = |path: &Path, text: String| {
        replace_file(path, text.as_bytes()).map_err(|error| failed(path, error))
    };
    let folder = output.join(REPORTS);
    fs::create_dir_all(&folder).map_err(|error| failed(&folder, error))?;
    let mut authors: Vec<&str> = field.entrants.iter().map(|entrant| entrant.name()).collect();
    authors.extend(
        field.rejections.iter().filter(|each| each.has_author).map(|each| each.name.as_str()),
    );
    let reports = file_names(authors);
    // The reports of entries that have gone are removed first, in case names ignore case here.
    for path in reports_in(output) {
        if !reports.iter().any(|(_, file)| path.ends_with(file)) && !is_foreign_page(&path) {
            let _ = fs::remove_file(path);
        }
    }
    for (name, file) in &reports {
        write(&folder.join(file), page.private(name))?;
        if *file != format!("{name}.html") {
            note(format!("the report of {} is {}", printable(name), name_of(&folder.join(file))));
        }
    }
    write(&output.join(RESULT), page.report.to_json())?;
    write(&output.join(PAGE), page.public())
}

/// A file name for each name. They have no character that any system forbids, and they differ even
/// where case is ignored.
fn file_names(mut names: Vec<&str>) -> Vec<(&str, String)> {
    // A name that needs no change has the first right to its file.
    names.sort_by_key(|&name| (file_stem(name) != name, name));
    let mut taken = HashSet::new();
    let mut files = Vec::new();
    for name in names {
        let mut stem = file_stem(name);
        let mut number = 1;
        while !taken.insert(stem.to_lowercase()) {
            number += 1;
            stem = format!("{}~{number}", file_stem(name));
        }
        files.push((name, stem + ".html"));
    }
    files
}

fn file_stem(name: &str) -> String {
    let mut stem = String::new();
    for character in name.chars().take(NAME_CHARACTERS) {
        let is_reserved = character.is_control() || r#"/\<>:"|?*"#.contains(character);
        let would_hide = stem.is_empty() && character == '.';
        stem.push(if is_reserved || would_hide { '_' } else { character });
    }
    stem
}

fn reports_in(output: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(output.join(REPORTS)).into_iter().flatten().flatten();
    let is_page = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "html");
    files.map(|file| file.path()).filter(is_page).collect()
}

/// An empty file, as a power cut can leave, holds nothing that could be lost.
fn is_foreign_page(path: &Path) -> bool {
    let mut head = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(200).read_to_end(&mut head));
    !head.is_empty() && !String::from_utf8_lossy(&head).contains(MARK)
}

fn is_contest_result(path: &Path) -> bool {
    let Ok(text) = read_results(path) else { return false };
    let reports = parse_reports::<TournamentReport>(&text, path);
    text.is_empty() || reports.is_ok_and(|reports| reports.iter().all(TournamentReport::is_contest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_the_folder_or_takes_the_file_of_another() {
        let files = file_names(vec!["a/b", "ann", "Ann", "../x", "a_b", "José"]);
        let expected = [
            ("Ann", "Ann.html"),
            ("José", "José.html"),
            ("a_b", "a_b.html"),
            ("ann", "ann~2.html"),
            ("../x", "_._x.html"),
            ("a/b", "a_b~2.html"),
        ];
        assert_eq!(files, expected.map(|(name, file)| (name, file.to_owned())));
    }
}
