//! The `--output` file: replaced atomically, and never by something that holds less.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::exit::{Exit, Outcome};
use crate::files::{name_of, read_text};
use crate::report::Report;
use crate::text::counted;

const MAX_RESULT_MEGABYTES: u64 = 256;

pub fn read_reports(path: &Path) -> Outcome<Vec<Report>> {
    let text = read_text(path, MAX_RESULT_MEGABYTES).map_err(Exit::Usage)?;
    Report::read_all(&text)
        .map_err(|why| Exit::usage(format!("cannot use {}: {why}", name_of(path))))
}

/// The path with its links followed, whether or not the file exists yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || {
        Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

pub struct OutputFile {
    name: String,
    path: PathBuf,
    /// Where unfinished results go: `path`, or beside it if that holds anything but such a result.
    checkpoint: PathBuf,
}

impl OutputFile {
    /// Checks that the file can be replaced, and changes nothing.
    pub fn open(given: &Path) -> Outcome<Self> {
        let (name, path) = (name_of(given), resolved(given));
        let refuse = |why: &str| Err(Exit::usage(format!("cannot write --output {name}: {why}")));
        let metadata = path.metadata().ok();
        if given == Path::new("-") || metadata.as_ref().is_some_and(|metadata| !metadata.is_file())
        {
            return refuse("it is not a regular file; name a file, or leave --output out");
        }
        if ["csv", "md"].iter().any(|other| path.extension().is_some_and(|ending| ending == *other))
        {
            return refuse(
                "it always holds JSON; for other formats use --format and redirect with >",
            );
        }
        if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return refuse("it is read-only; choose another file");
        }
        let scratch = with_suffix(&path, ".tmp");
        if let Err(error) = File::create(&scratch).and_then(|_| fs::remove_file(&scratch)) {
            return refuse(&format!("{error}; choose a folder that exists and can be written"));
        }
        let is_unfinished =
            || read_reports(&path).is_ok_and(|all| matches!(&all[..], [one] if !one.complete));
        let is_precious = metadata.is_some_and(|metadata| metadata.len() > 0) && !is_unfinished();
        let checkpoint = if is_precious { with_suffix(&path, ".partial") } else { path.clone() };
        Ok(Self { name, path, checkpoint })
    }

    /// The run to go on with. Without `resume` there is none, and none may be lost.
    pub fn earlier_run(&self, resume: bool) -> Outcome<Option<Report>> {
        let has_content =
            |path: &&PathBuf| path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        let Some(path) = [&self.checkpoint, &self.path].into_iter().find(has_content) else {
            return Ok(None);
        };
        match read_reports(path).map(|mut reports| reports.swap_remove(0)) {
            earlier if resume => earlier.map(Some),
            Ok(earlier) if !earlier.complete && earlier.run.games_played() > 0 => {
                Err(Exit::usage(format!(
                    "{} holds an unfinished run of {}; add --resume to go on with it, or delete it",
                    name_of(path),
                    counted(earlier.run.games_played(), "game")
                )))
            }
            _ => Ok(None),
        }
    }

    pub fn save(&self, report: &Report) -> Outcome {
        let target = if report.complete { &self.path } else { &self.checkpoint };
        let scratch = with_suffix(&self.path, ".tmp");
        let replace = || -> io::Result<()> {
            let mut file = File::create(&scratch)?;
            file.write_all(report.to_json().as_bytes())?;
            if let Ok(metadata) = target.metadata() {
                file.set_permissions(metadata.permissions())?;
            }
            file.sync_all()?;
            fs::rename(&scratch, target)
        };
        if let Err(error) = replace() {
            let _ = fs::remove_file(&scratch);
            let name = &self.name;
            return Err(Exit::failed(format!(
                "cannot write {name}: {error}. Its last good version is kept; make room, then add --resume"
            )));
        }
        if *target != self.checkpoint {
            let _ = fs::remove_file(&self.checkpoint);
        }
        Ok(())
    }

    /// Saves a result that was made in one go, unless it is unfinished and the file is not.
    pub fn save_whole(&self, report: &Report) -> Outcome {
        if !report.complete && self.checkpoint != self.path {
            let name = &self.name;
            return Err(Exit::usage(format!(
                "a partial result may not replace {name}; use another --output"
            )));
        }
        self.save(report)
    }

    pub fn how_to_resume(&self) -> String {
        format!(
            "they are saved in {}; run the same command with --resume to go on",
            name_of(&self.checkpoint)
        )
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
