//! A run's result file: replaced atomically, and never by something that holds less.

use std::io;
use std::path::{Path, PathBuf};

use super::error::Unwritable;
use super::{FileWarning, StoreError};
use crate::files::{LockedFile, name_of, read_text, read_text_from, with_suffix};
use crate::report::{Document, Kind, ReportError, json, kind_of, read_all};

const MAX_RESULT_MEGABYTES: u64 = 256;

/// Refuses a name whose ending promises another format than JSON.
pub(crate) fn check_output_name(path: &Path) -> Result<(), StoreError> {
    if path.extension().is_some_and(|ending| ending == "csv" || ending == "md") {
        return Err(StoreError::OutputEnding(name_of(path)));
    }
    Ok(())
}

pub(crate) fn read_results(path: &Path) -> Result<String, StoreError> {
    Ok(read_text(path, MAX_RESULT_MEGABYTES)?)
}

pub(crate) fn parse_reports<D: Document>(text: &str, path: &Path) -> Result<Vec<D>, StoreError> {
    read_all(text).map_err(|why| StoreError::NotAResult(name_of(path), why))
}

fn only_report<D: Document>(file: &LockedFile, path: &Path) -> Result<Box<D>, StoreError> {
    let text = read_text_from(file.file(), name_of(path), MAX_RESULT_MEGABYTES)?;
    match <[D; 1]>::try_from(parse_reports(&text, path)?) {
        Ok([report]) => Ok(Box::new(report)),
        Err(_) => Err(StoreError::SeveralResults(name_of(path))),
    }
}

/// Locks a file, and checks that it can be replaced.
fn lock(path: &Path) -> Result<LockedFile, StoreError> {
    try_lock(path).map_err(|why| StoreError::Output(name_of(path), why))
}

fn try_lock(path: &Path) -> Result<LockedFile, Unwritable> {
    let metadata = path.metadata().ok();
    if path == Path::new("-") || metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(Unwritable::Irregular);
    }
    if metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(Unwritable::ReadOnly);
    }
    let file = LockedFile::open(path)?;
    file.temporary_file()?;
    Ok(file)
}

/// What a file held when it was opened.
enum Contents<D> {
    Nothing,
    Finished(Box<D>),
    Unfinished(Box<D>),
    /// Anything but a single result. The error says what is wrong with it.
    Other(StoreError),
}

struct ResultFile<D> {
    file: LockedFile,
    contents: Contents<D>,
}

impl<D: Document> ResultFile<D> {
    fn open(path: &Path) -> Result<Self, StoreError> {
        let file = lock(path)?;
        let contents = match only_report::<D>(&file, path) {
            _ if file.is_empty() => Contents::Nothing,
            Ok(report) if report.is_complete() => Contents::Finished(report),
            Ok(report) => Contents::Unfinished(report),
            Err(why @ StoreError::NotAResult(_, ReportError::OtherKind { .. })) => return Err(why),
            Err(why) => Contents::Other(why),
        };
        Ok(Self { file, contents })
    }

    /// The file's run, if that is unfinished and has played some games.
    fn unfinished(&self) -> Option<&D> {
        match &self.contents {
            Contents::Unfinished(report) if report.games_played() > 0 => Some(report),
            _ => None,
        }
    }

    fn write(&mut self, report: &D, warnings: &mut Vec<FileWarning>) -> io::Result<()> {
        if matches!(self.contents, Contents::Other(_)) {
            warnings.push(FileWarning::back_up(&self.file)?);
        }
        self.contents = Contents::Nothing;
        self.file.replace(json::to_text(report).as_bytes())
    }
}

pub(crate) struct OutputFile<D> {
    pub(super) name: String,
    pub(super) warnings: Vec<FileWarning>,
    result: ResultFile<D>,
    /// `NAME.partial`. Checkpoints go there while `result` holds something worth keeping.
    partial: Option<ResultFile<D>>,
}

impl<D: Document> OutputFile<D> {
    /// Locks the file and checks that it can be replaced. Nothing is written yet.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let result = ResultFile::open(path)?;
        let partial = match result.contents {
            Contents::Nothing | Contents::Unfinished(_) => None,
            Contents::Finished(_) | Contents::Other(_) => {
                Some(ResultFile::open(&with_suffix(result.file.path(), ".partial"))?)
            }
        };
        let warnings = Vec::from_iter(FileWarning::if_unlocked(&result.file));
        Ok(Self { name: name_of(path), warnings, result, partial })
    }

    fn checkpoint(&self) -> &ResultFile<D> {
        self.partial.as_ref().unwrap_or(&self.result)
    }

    /// The run to resume. Without `resume`, an unfinished run is an error, as it would be lost.
    pub(super) fn earlier_run(&mut self, resume: bool) -> Result<Option<D>, StoreError> {
        if !resume {
            return match self.checkpoint().unfinished() {
                Some(earlier) => {
                    Err(StoreError::Unfinished(self.checkpoint_name(), earlier.games_played()))
                }
                None => Ok(None),
            };
        }
        if let (Contents::Unfinished(report), _) | (_, Contents::Finished(report)) =
            (&self.checkpoint().contents, &self.result.contents)
        {
            return Ok(Some(D::clone(report)));
        }
        match std::mem::replace(&mut self.result.contents, Contents::Nothing) {
            Contents::Other(why) => Err(why),
            _ => Ok(None),
        }
    }

    pub(super) fn save(&mut self, report: &D) -> Result<(), StoreError> {
        let target = match &mut self.partial {
            Some(partial) if !report.is_complete() => partial,
            _ => &mut self.result,
        };
        target
            .write(report, &mut self.warnings)
            .map_err(|error| StoreError::WritingOutput(self.name.clone(), error))?;
        let is_superseded = |partial: &mut ResultFile<D>| match &partial.contents {
            Contents::Nothing => true,
            Contents::Unfinished(earlier) => report.includes(earlier),
            Contents::Finished(_) | Contents::Other(_) => false,
        };
        if report.is_complete()
            && let Some(partial) = self.partial.take_if(is_superseded)
        {
            partial.file.remove();
        }
        Ok(())
    }

    /// Saves a result that has no checkpoints, such as a merge. Refuses to lose games that the file
    /// holds.
    pub fn save_whole(mut self, report: &D) -> Result<Vec<FileWarning>, StoreError> {
        if !report.is_complete() && matches!(self.result.contents, Contents::Finished(_)) {
            return Err(StoreError::WouldReplaceFinished(self.name));
        }
        if self.result.unfinished().is_some_and(|earlier| !report.includes(earlier)) {
            return Err(StoreError::WouldLoseGames(self.name));
        }
        if !report.is_complete() {
            self.partial = None;
        }
        self.save(report)?;
        Ok(self.warnings)
    }

    pub(super) fn checkpoint_name(&self) -> String {
        name_of(self.checkpoint().file.path())
    }
}

/// The file for a result that cannot be resumed, and so is written once, at the end.
pub(crate) struct WholeOutput {
    file: LockedFile,
    /// True if it holds something that is not a result.
    is_foreign: bool,
}

impl WholeOutput {
    /// Locks the file, and refuses one that holds another kind of result. Nothing is written yet.
    pub fn open(path: &Path, wanted: Kind) -> Result<Self, StoreError> {
        check_output_name(path)?;
        let file = lock(path)?;
        let text = read_text_from(file.file(), name_of(path), MAX_RESULT_MEGABYTES);
        match text.ok().as_deref().and_then(kind_of) {
            Some(found) if found != wanted => {
                Err(StoreError::NotAResult(name_of(path), ReportError::OtherKind { found, wanted }))
            }
            found => Ok(Self { is_foreign: found.is_none() && !file.is_empty(), file }),
        }
    }

    /// Writes the result. An incomplete one replaces nothing: it goes to a new file instead.
    pub fn save(mut self, text: &str, is_complete: bool) -> Result<Vec<FileWarning>, StoreError> {
        let mut warnings = Vec::from_iter(FileWarning::if_unlocked(&self.file));
        let name = name_of(self.file.path());
        let failed = |error| StoreError::WritingWhole(name.clone(), error);
        if !is_complete && !self.file.is_empty() {
            self = Self { file: lock(&self.free_partial_name())?, is_foreign: false };
            warnings.push(FileWarning::Partial(name_of(self.file.path())));
        }
        if self.is_foreign {
            warnings.push(FileWarning::back_up(&self.file).map_err(failed)?);
        }
        self.file.replace(text.as_bytes()).map_err(failed)?;
        Ok(warnings)
    }

    /// The first free name of `NAME.partial`, `NAME.partial2` and so on.
    fn free_partial_name(&self) -> PathBuf {
        let mut name = with_suffix(self.file.path(), ".partial");
        let mut number = 1;
        while name.symlink_metadata().is_ok() {
            number += 1;
            name = with_suffix(self.file.path(), &format!(".partial{number}"));
        }
        name
    }
}
