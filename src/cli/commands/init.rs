//! `init`

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::program_name;
use crate::cli::exit::{Exit, Outcome};
use crate::cli::render::print_plain;
use crate::files::name_of;
use crate::text::printable;

/// The files that `init` writes. They are all that the manual's commands need.
const FILES: [(&str, &str); 5] = [
    ("bot.py", include_str!("../../../strategies/bots/learner.py")),
    ("plot.py", include_str!("../../../results/plot.py")),
    ("bots/minimal.py", include_str!("../../../strategies/bots/minimal.py")),
    ("bots/density.py", include_str!("../../../strategies/bots/density.py")),
    ("bots/sweep.c", include_str!("../../../strategies/bots/sweep.c")),
];

/// Write a starter bot, example bots and the plotting script into a folder
#[derive(Args)]
#[command(after_help = "Examples:
  battleship init mybot")]
pub struct Init {
    /// It is made if it is missing. Nothing in it is overwritten
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Outcome {
        let mut missing = Vec::new();
        for (name, text) in FILES {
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
        fs::create_dir_all(self.folder.join("bots")).map_err(|error| {
            Exit::usage(format!("cannot make the folder {folder}: {error}; name another"))
        })?;
        for (path, text) in missing {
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
