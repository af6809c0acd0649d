//! The languages that need no manifest, and the commands that build and run each.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use shell_words::quote;

use crate::bot::files::{Files, with_slashes};
use crate::bot::toolchain::BUILT_PROGRAM;
use crate::text::joined;

pub(crate) struct Language {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// Text that a program's main file has, and its other files rarely do.
    marks_of_main: &'static [&'static str],
    pub(super) kind: Kind,
    /// A program that does nothing.
    pub(super) empty_program: &'static str,
    commands: fn(&Source<'_>, &Files) -> Commands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Compiled,
    Interpreted,
    /// Beside other code, a shell script is usually a helper, such as `build.sh`.
    Shell,
}

/// Shell commands, to be run in a bot's folder.
pub(super) struct Commands {
    pub build: Option<String>,
    pub run: String,
}

/// A file of source code.
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub language: &'static Language,
    text: Cow<'a, str>,
}

const C_MAIN: &[&str] = &["int main(", "int main (", "void main(", "\nmain(", "\nmain ("];

static LANGUAGES: [Language; 7] = [
    Language {
        name: "Python",
        extensions: &["py"],
        marks_of_main: &["stdin", "input("],
        kind: Kind::Interpreted,
        empty_program: "",
        commands: |main, _| main.interpreted_by(if cfg!(windows) { "python" } else { "python3" }),
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        marks_of_main: &["stdin"],
        kind: Kind::Interpreted,
        empty_program: "",
        commands: |main, _| main.interpreted_by("node"),
    },
    Language {
        name: "Java",
        extensions: &["java"],
        marks_of_main: &["void main"],
        kind: Kind::Compiled,
        empty_program: "class Bot { public static void main(String[] words) {} }",
        commands: java_commands,
    },
    Language {
        name: "C",
        extensions: &["c"],
        marks_of_main: C_MAIN,
        kind: Kind::Compiled,
        empty_program: "#include <stdio.h>\nint main(void) { return 0; }",
        commands: |main, files| c_commands("cc", main, files),
    },
    Language {
        name: "C++",
        extensions: &["cpp", "cc", "cxx"],
        marks_of_main: C_MAIN,
        kind: Kind::Compiled,
        empty_program: "#include <cstdio>\nint main() {}",
        commands: |main, files| c_commands("c++ -std=gnu++20", main, files),
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        marks_of_main: &["fn main"],
        kind: Kind::Compiled,
        empty_program: "fn main() {}",
        commands: rust_commands,
    },
    Language {
        name: "shell",
        extensions: &["sh"],
        marks_of_main: &[],
        kind: Kind::Shell,
        empty_program: "",
        commands: |main, _| {
            let first_line = main.text.lines().next().unwrap_or_default();
            main.interpreted_by(if first_line.ends_with("bash") { "bash" } else { "sh" })
        },
    },
];

impl Language {
    pub(super) fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension.as_str()))
    }

    /// One extension of each language, for a message.
    pub(super) fn extensions() -> String {
        joined(LANGUAGES.iter().map(|language| format!(".{}", language.extensions[0])), ", ")
    }

    pub(super) fn plain_file_name(&self) -> String {
        format!("bot.{}", self.extensions[0])
    }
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

    fn java_package(&self) -> Option<&str> {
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
    fn argument(&self) -> String {
        let path = with_slashes(self.path);
        let start = if path.starts_with(char::is_alphanumeric) { "" } else { "./" };
        quote(&format!("{start}{path}")).into()
    }

    fn interpreted_by(&self, interpreter: &str) -> Commands {
        Commands { build: None, run: format!("{interpreter} {}", self.argument()) }
    }

    /// The files of the same language in its folder or below, or in its packages, itself among them.
    fn relatives<'b>(&self, files: &'b Files) -> impl Iterator<Item = Source<'b>> {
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

fn c_commands(compiler: &str, main: &Source<'_>, files: &Files) -> Commands {
    // Another file with a `main` is a test or an old version, and would not link with this one.
    let sources =
        main.relatives(files).filter(|other| other.path == main.path || !other.looks_like_main());
    let sources = joined(sources.map(|source| source.argument()), " ");
    let has_headers = files.iter().any(|(path, _)| path.starts_with("include"));
    let include = if has_headers { " -Iinclude" } else { "" };
    Commands {
        build: Some(format!("{compiler} -O2{include} -o bot {sources} -lm")),
        run: BUILT_PROGRAM.into(),
    }
}

/// A Cargo project is built without Cargo, since there is no network to fetch crates from.
fn rust_commands(main: &Source<'_>, files: &Files) -> Commands {
    let is_2024 = files.iter().any(|(path, bytes)| {
        path == "Cargo.toml" && String::from_utf8_lossy(bytes).contains("edition = \"2024\"")
    });
    let edition = if is_2024 { 2024 } else { 2021 };
    let flags = format!("-O -C strip=symbols --edition {edition} --crate-name bot -o bot");
    Commands {
        build: Some(format!("rustc {flags} {}", main.argument())),
        run: BUILT_PROGRAM.into(),
    }
}

fn java_commands(main: &Source<'_>, files: &Files) -> Commands {
    // A second upload, such as `Bot (1).java`, would declare the same class again.
    let is_class = |other: &Source<'_>| {
        !other
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .contains(is_outside_identifier)
    };
    let sources = main.relatives(files).filter(|other| other.path == main.path || is_class(other));
    let sources = joined(sources.map(|source| source.argument()), " ");
    let before_main = main.text.split("void main").next().unwrap_or_default();
    let file_stem = main.path.file_stem().unwrap_or_default().to_string_lossy();
    let mut class =
        java_classes(before_main).last().map_or(&*file_stem, |(_, class)| class).to_owned();
    if let Some(package) = main.java_package() {
        class = format!("{package}.{class}");
    }
    Commands {
        build: Some(format!("javac -d . {sources}")),
        run: format!("java -cp . {}", quote(&class)),
    }
}

/// The line and the name of each outermost class, which is one that is declared with no indent.
fn java_classes(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter(|line| line.starts_with(char::is_alphabetic)).filter_map(|line| {
        let mut words = line.split(is_outside_identifier);
        let first = words.find(|word| !["public", "final", "abstract", ""].contains(word))?;
        words.find(|word| !word.is_empty()).filter(|_| first == "class").map(|class| (line, class))
    })
}

fn is_outside_identifier(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}
