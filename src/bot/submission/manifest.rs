//! `bot.toml`, in which a submission may give its name, and how to build and run it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::bot::files::{Files, with_slashes};
use crate::strategy::StrategyError;
use crate::text::{printable, quoted};

const MAX_NAME_CHARACTERS: usize = 60;
const MAX_COMMAND_BYTES: usize = 4000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub name: Option<String>,
    pub build: Option<String>,
    pub run: Option<String>,
    #[serde(default)]
    pub protocol: Protocol,
    pub placer: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Protocol {
    #[default]
    Exec,
    Hackerrank,
}

impl Manifest {
    /// Notepad adds `.txt` to a name, and Windows then hides it.
    pub fn is_at(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
        name == "bot.toml" || name == "bot.toml.txt"
    }

    /// The manifest nearest the top, with the folder that holds it.
    pub fn find(files: &Files) -> Result<Option<(PathBuf, Self)>, StrategyError> {
        let mut found: Vec<_> = files.iter().filter(|(path, _)| Self::is_at(path)).collect();
        found.sort_by_key(|(path, _)| path.iter().count());
        match found[..] {
            [] => Ok(None),
            [(one, _), (other, _), ..] if one.iter().count() == other.iter().count() => {
                let [one, other] = [one, other].map(|path| quoted(&with_slashes(path)));
                Err(StrategyError::new(format!("it holds both {one} and {other}; hand in one bot")))
            }
            [(path, bytes), ..] => {
                let manifest = Self::parse(&encoding_rs::UTF_8.decode(bytes).0)
                    .map_err(|why| StrategyError::new(format!("its bot.toml {why}")))?;
                Ok(Some((path.parent().unwrap_or(path).into(), manifest)))
            }
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut manifest: Self = toml::from_str(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            let why = printable(error.message());
            format!("is wrong on line {line}: {why}; write each line as key = \"text\"")
        })?;
        if let Some(name) = &mut manifest.name {
            *name = name.trim().into();
            let length = name.chars().count();
            if !(1..=MAX_NAME_CHARACTERS).contains(&length) || name.contains(char::is_control) {
                return Err(format!(
                    "has the name {}; give one line of 1 to {MAX_NAME_CHARACTERS} characters",
                    quoted(name)
                ));
            }
        }
        if manifest.run.as_ref().is_some_and(|run| run.trim().is_empty()) {
            return Err("has an empty run; give a command, or leave the key out".into());
        }
        // The system would refuse to start these, which would look like its own fault.
        let mut commands = manifest.build.iter().chain(&manifest.run);
        if commands.any(|command| command.len() > MAX_COMMAND_BYTES || command.contains('\0')) {
            return Err(format!(
                "has a command of over {MAX_COMMAND_BYTES} bytes, or with a NUL; put it in a script"
            ));
        }
        Ok(manifest)
    }
}
