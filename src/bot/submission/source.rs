//! A file of source code, and what can be guessed from its path and its text.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use shell_words::quote;

use super::language::{Commands, Kind, Language};
use crate::bot::files::{Files, with_slashes};
use crate::text::joined;

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub language: &'static Language,
    pub text: Cow<'a, str>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, language: &'static Language, bytes: &'a [u8]) -> Self {
        Self { path, language, text: encoding_rs::UTF_8.decode(bytes).0 }
    }

    pub fn all_in(files: &'a Files) -> impl Iterator<Item = Self> {
        files.iter().filter_map(|(path, bytes)| Some(Self::new(path, Language::of(path)?, bytes)))
    }

    pub fn commands(&self, files: &Files) -> Commands {
        (self.language.commands)(self, files)
    }

    pub fn looks_like_main(&self) -> bool {
        let is_compiled = self.language.kind == Kind::Compiled;
        let code = if is_compiled { &without_comments(&self.text) } else { &*self.text };
        self.language.marks_of_main.iter().any(|mark| code.contains(mark))
    }

    /// The folder in which its author ran it: its own, or the one that holds `src` or its packages.
    pub fn project_folder(&self) -> PathBuf {
        self.source_root().iter().take_while(|part| *part != "src").collect()
    }

    /// Its folder, without the folders that spell its Java package.
    fn source_root(&self) -> &Path {
        let package = PathBuf::from_iter(self.java_package().unwrap_or_default().split('.'));
        let levels = if self.folder().ends_with(&package) { package.iter().count() } else { 0 };
        self.folder().ancestors().nth(levels).unwrap_or(self.folder())
    }

    pub fn java_package(&self) -> Option<&str> {
        let line = self.text.lines().find_map(|line| line.trim().strip_prefix("package "))?;
        Some(line.split_once(';')?.0.trim())
    }

    /// Returns true if it has the other's name as a word, as it would to import it.
    pub fn mentions(&self, other: &Source<'_>) -> bool {
        let name = other.path.file_stem().unwrap_or_default();
        self.text.split(is_outside_identifier).any(|word| word == name)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    /// The name that a lone file is given. Java insists on that of the public class.
    pub fn plain_name(&self) -> String {
        let extension = self.path.extension().unwrap_or_default().to_ascii_lowercase();
        if extension == "java" {
            let public = java_classes(&self.text).find(|(line, _)| line.starts_with("public"));
            return format!("{}.java", public.map_or("Bot", |(_, class)| class));
        }
        format!("bot.{}", extension.display())
    }

    /// Its path as a word of a command. `./` keeps a name from being taken for a flag.
    pub fn argument(&self) -> String {
        let path = with_slashes(self.path);
        let start = if path.starts_with(char::is_alphanumeric) { "" } else { "./" };
        quote(&format!("{start}{path}")).into()
    }

    pub fn interpreted_by(&self, interpreter: &str) -> Commands {
        Commands { build: None, run: format!("{interpreter} {}", self.argument()) }
    }

    /// The files of the same language in its folder or below, or in its packages, itself among them.
    pub fn relatives<'b>(&self, files: &'b Files) -> impl Iterator<Item = Source<'b>> {
        Source::all_in(files).filter(|other| {
            other.language.name == self.language.name && other.path.starts_with(self.source_root())
        })
    }
}

/// Drops the comments of a language like C. It is only for guessing, so it takes no care over strings.
fn without_comments(text: &str) -> String {
    let lines = joined(text.lines().map(|line| line.split("//").next().unwrap_or_default()), "\n");
    joined(lines.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, code)| code)), "")
}

/// The line and the name of each outermost class, which is one that is declared with no indent.
pub(super) fn java_classes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter(|line| line.starts_with(char::is_alphabetic)).filter_map(|line| {
        let mut words = line.split(is_outside_identifier);
        let first = words.find(|word| !["public", "final", "abstract", ""].contains(word))?;
        words.find(|word| !word.is_empty()).filter(|_| first == "class").map(|class| (line, class))
    })
}

pub(super) fn is_outside_identifier(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
