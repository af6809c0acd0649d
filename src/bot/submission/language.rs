//! The languages that need no manifest, and the commands that build and run each.

use std::path::Path;

use shell_words::quote;

use super::source::{Source, is_outside_identifier, java_classes};
use crate::bot::files::Files;
use crate::bot::toolchain::BUILT_PROGRAM;
use crate::text::joined;

pub(crate) struct Language {
    pub name: &'static str,
    extensions: &'static [&'static str],
    /// Text that a program's main file has, and its other files rarely do.
    pub(super) marks_of_main: &'static [&'static str],
    pub(super) kind: Kind,
    /// A program that does nothing.
    pub(super) empty_program: &'static str,
    pub(super) commands: fn(&Source<'_>, &Files) -> Commands,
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
