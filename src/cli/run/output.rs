//! The `--output` file: replaced atomically, and never by something that holds less.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::cli::exit::{Exit, Outcome, warn};
use crate::files::{HeldFile, name_of, read_text, read_text_from, with_suffix};
use crate::report::Report;
use crate::text::counted;

const MAX_RESULT_MEGABYTES: u64 = 256;

pub fn read_reports(path: &Path) -> Outcome<Vec<Report>> {
    parse_reports(read_text(path, MAX_RESULT_MEGABYTES), path)
}

fn parse_reports(text: Result<String, String>, path: &Path) -> Outcome<Vec<Report>> {
    Report::read_all(&text.map_err(Exit::Usage)?)
        .map_err(|why| Exit::usage(format!("cannot use {}: {why}", name_of(path))))
}

/// Keeps a copy of a file that is about to be replaced, and that this program did not write.
pub(super) fn back_up(file: &HeldFile) -> io::Result<()> {
    let backup = name_of(&file.back_up()?);
    warn(format!(
        "{} was not written by this program; it is kept as {backup}",
        name_of(file.path())
    ));
    Ok(())
}

pub(super) const IN_USE: &str =
    "another run is writing it; wait for that run, or name another file";

/// What a file held when it was opened.
enum Contents {
    Nothing,
    Finished(Box<Report>),
    Unfinished(Box<Report>),
    /// Not one result, and why.
    Other(Exit),
}

struct ResultFile {
    file: HeldFile,
    contents: Contents,
}

impl ResultFile {
    fn open(path: &Path) -> Outcome<Self> {
        let refuse =
            |why: &str| Exit::usage(format!("cannot write --output {}: {why}", name_of(path)));
        let metadata = path.metadata().ok();
        if path == Path::new("-") || metadata.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(refuse("it is not a regular file; name a file, or leave --output out"));
        }
        if metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(refuse("it is read-only; choose another file"));
        }
        let unwritable = |error: io::Error| match error.kind() {
            ErrorKind::WouldBlock => refuse(IN_USE),
            _ => refuse(&format!("{error}; choose a folder that exists and can be written")),
        };
        let file = HeldFile::open(path).map_err(unwritable)?;
        file.scratch().map_err(unwritable)?;
        if file.is_empty() {
            return Ok(Self { file, contents: Contents::Nothing });
        }
        let text = read_text_from(file.file(), &name_of(path), MAX_RESULT_MEGABYTES);
        let contents = match parse_reports(text, path).map(<[Report; 1]>::try_from) {
            Ok(Ok([report])) if report.complete => Contents::Finished(Box::new(report)),
            Ok(Ok([report])) => Contents::Unfinished(Box::new(report)),
            Ok(Err(_)) => {
                Contents::Other(Exit::usage(format!("{} holds several results", name_of(path))))
            }
            Err(why) => Contents::Other(why),
        };
        Ok(Self { file, contents })
    }

    /// Its run, if that is unfinished and has games to lose.
    fn unfinished(&self) -> Option<&Report> {
        match &self.contents {
            Contents::Unfinished(report) if report.run.games_played() > 0 => Some(report),
            _ => None,
        }
    }

    fn write(&mut self, report: &Report) -> io::Result<()> {
        if matches!(self.contents, Contents::Other(_)) {
            back_up(&self.file)?;
        }
        self.contents = Contents::Nothing;
        self.file.replace(report.to_json().as_bytes())
    }
}

pub struct OutputFile {
    name: String,
    result: ResultFile,
    /// Where unfinished results go, if `result` holds anything but such a result.
    partial: Option<ResultFile>,
}

impl OutputFile {
    /// Locks the file and checks that it can be replaced, and changes nothing.
    pub fn open(path: &Path) -> Outcome<Self> {
        let name = name_of(path);
        if path.extension().is_some_and(|ending| ending == "csv" || ending == "md") {
            return Err(Exit::usage(format!(
                "cannot write --output {name}: it always holds JSON; for other formats use \
                 --format and redirect with >"
            )));
        }
        let result = ResultFile::open(path)?;
        let partial = match result.contents {
            Contents::Nothing | Contents::Unfinished(_) => None,
            Contents::Finished(_) | Contents::Other(_) => {
                Some(ResultFile::open(&with_suffix(result.file.path(), ".partial"))?)
            }
        };
        Ok(Self { name, result, partial })
    }

    fn checkpoint(&self) -> &ResultFile {
        self.partial.as_ref().unwrap_or(&self.result)
    }

    /// The run to go on with. Without `resume` there is none, and none may be lost.
    pub fn earlier_run(&self, resume: bool) -> Outcome<Option<Report>> {
        if !resume {
            return match self.checkpoint().unfinished() {
                Some(earlier) => Err(Exit::usage(format!(
                    "{} holds an unfinished run of {}; add --resume to go on with it, or delete it",
                    name_of(self.checkpoint().file.path()),
                    counted(earlier.run.games_played(), "game")
                ))),
                None => Ok(None),
            };
        }
        match (&self.checkpoint().contents, &self.result.contents) {
            (Contents::Unfinished(report), _) | (_, Contents::Finished(report)) => {
                Ok(Some(Report::clone(report)))
            }
            (_, Contents::Other(Exit::Usage(why))) => Err(Exit::usage(why)),
            _ => Ok(None),
        }
    }

    pub fn save(&mut self, report: &Report) -> Outcome {
        let target = match &mut self.partial {
            Some(partial) if !report.complete => partial,
            _ => &mut self.result,
        };
        target.write(report).map_err(|error| {
            Exit::failed(format!(
                "cannot write {}: {error}. Its last good version is kept; make room, then add --resume",
                self.name
            ))
        })?;
        let is_superseded = |partial: &mut ResultFile| match &partial.contents {
            Contents::Nothing => true,
            Contents::Unfinished(earlier) => report.includes(earlier),
            Contents::Finished(_) | Contents::Other(_) => false,
        };
        if report.complete
            && let Some(partial) = self.partial.take_if(is_superseded)
        {
            partial.file.remove();
        }
        Ok(())
    }

    /// Saves a result that was made in one go, unless the file holds games that it lacks.
    pub fn save_whole(mut self, report: &Report) -> Outcome {
        let name = &self.name;
        if !report.complete && matches!(self.result.contents, Contents::Finished(_)) {
            return Err(Exit::usage(format!(
                "a partial result may not replace {name}; use another --output"
            )));
        }
        if self.result.unfinished().is_some_and(|earlier| !report.includes(earlier)) {
            return Err(Exit::usage(format!(
                "{name} holds an unfinished run, with games that this result lacks; use another \
                 --output, or delete it"
            )));
        }
        if !report.complete {
            self.partial = None;
        }
        self.save(report)
    }

    pub fn how_to_resume(&self) -> String {
        format!(
            "they are saved in {}; run the same command with --resume to go on",
            name_of(self.checkpoint().file.path())
        )
    }
}
