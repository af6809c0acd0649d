//! `init`

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::bot::check_sandbox;
use crate::cli::args::program_name;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::print_plain;
use crate::files::name_of;
use crate::text::printable;

/// A file's name and text.
type Template = (&'static str, &'static str);

const PYTHON_STARTER: Template = ("bot.py", include_str!("../../../strategies/bots/learner.py"));

/// The files that `init` writes if it is given no language. They are all that the manual's commands need.
const FILES: [Template; 5] = [
    PYTHON_STARTER,
    ("plot.py", include_str!("../../../results/plot.py")),
    ("bots/minimal.py", include_str!("../../../strategies/bots/minimal.py")),
    ("bots/density.py", include_str!("../../../strategies/bots/density.py")),
    ("bots/sweep.c", include_str!("../../../strategies/bots/sweep.c")),
];

/// Write a starter bot, example bots and the plotting script into a folder
#[derive(Args)]
#[command(after_help = "Examples:
  battleship init mybot
  battleship init kraken --language java")]
pub struct Init {
    /// It is made if it is missing. Nothing in it is overwritten
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,

    /// Write only a starter bot in this language, as an entry for a contest
    #[arg(long, short, ignore_case = true)]
    language: Option<Language>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Python,
    #[value(alias = "js")]
    Javascript,
    Java,
    C,
    Rust,
}

impl Language {
    fn starter(self) -> Template {
        match self {
            Self::Python => PYTHON_STARTER,
            Self::Javascript => ("bot.js", include_str!("../../../strategies/bots/starter.js")),
            Self::Java => ("Bot.java", include_str!("../../../strategies/bots/Bot.java")),
            Self::C => ("bot.c", include_str!("../../../strategies/bots/starter.c")),
            Self::Rust => ("bot.rs", include_str!("../../../strategies/bots/starter.rs")),
        }
    }
}

impl Init {
    pub fn run(self) -> Outcome {
        let starter = self.language.map(Language::starter);
        let mut missing = Vec::new();
        for &(name, text) in if starter.is_some() { starter.as_slice() } else { &FILES } {
            let path = self.folder.join(name);
            if path.symlink_metadata().is_err() {
                missing.push((path, text));
            } else if !path.is_file() || fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
                return Err(Exit::usage(format!(
                    "{} is there already, so nothing was written; name another folder",
                    name_of(&path)
                )));
            }
        }
        let folder = printable(&shell_words::quote(&self.folder.to_string_lossy()));
        for (path, text) in missing {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder)).map_err(|error| {
                Exit::usage(format!("cannot make the folder {folder}: {error}; name another"))
            })?;
            let written =
                File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
            written.map_err(|error| {
                Exit::failed(format!(
                    "cannot write {}: {error}; name another folder",
                    name_of(&path)
                ))
            })?;
        }
        let program = program_name();
        if let Some((name, _)) = starter {
            let flag = if check_sandbox().is_ok() { "" } else { " --no-sandbox" };
            return print_plain(&format!(
                "Wrote {}, which shoots and places. Improve it, and check it with:\n\n  \
                 {program} check-bot {folder}{flag}\n",
                name_of(&self.folder.join(name)),
            ));
        }
        let enter = if folder == "." { String::new() } else { format!("cd {folder}\n  ") };
        print_plain(&format!(
            "Wrote bot.py, which shoots and places, more examples in bots/, and plot.py.\nNext:\n\n  \
             {enter}{program} check-bot 'own/exec:python3 bot.py'\n  \
             {program} review --strategy 'exec:python3 bot.py' --games 20\n  \
             {program} tournament 'me=own/exec:python3 bot.py' hunt parity --games 200\n  \
             {program} simulate --strategy 'exec:python3 bot.py' -n 500 | python3 plot.py\n\n\
             The last one needs matplotlib, and writes battleship.png.\n"
        ))
    }
}
