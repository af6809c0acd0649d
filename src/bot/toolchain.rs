//! Finds where interpreters and compilers are installed, so that the sandbox can show just those.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// The toolchains that a script or a makefile may call.
const USUAL: [&str; 5] = ["python3", "node", "javac", "cc", "rustc"];
/// The program that the usual build of a compiled language makes.
pub(super) const BUILT_PROGRAM: &str = "./bot";
/// The parts of an installation that are shown. The rest may be private, as in `~/.local/share`.
const PARTS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];

/// Asking a program where it is takes a while, so each is asked once.
static FOUND: Mutex<BTreeMap<String, Option<Toolchain>>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
pub(super) struct Toolchain {
    /// The folder of its program, for the search path.
    pub bin: PathBuf,
    /// The files and folders that it needs.
    pub paths: Vec<PathBuf>,
}

/// The toolchains for a command that begins with this program. Each slows the start of a sandbox a
/// little, so a runtime gets only its own. Any other program gets the usual ones too.
pub(super) fn toolchains_for(program: &str) -> Vec<Toolchain> {
    let others = match program {
        "python3" | "python" | "node" | "java" | BUILT_PROGRAM => &[][..],
        _ => &USUAL,
    };
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    let mut toolchains = Vec::new();
    for &name in [program].iter().chain(others) {
        toolchains
            .extend(found.entry(name.into()).or_insert_with(|| Toolchain::named(name)).clone());
    }
    toolchains
}

/// Looks a bare name up on the search path. The current folder may be a student's, so it never counts.
pub(super) fn find(program: &str) -> Option<PathBuf> {
    if program.contains(std::path::is_separator) {
        return None;
    }
    which::which_all_global(program).ok()?.find(|path| path.is_absolute())
}

impl Toolchain {
    fn named(program: &str) -> Option<Self> {
        let found = find(program)?;
        // What is on the search path may be only a version manager's stand-in, as with pyenv, volta
        // and rustup. So the program is asked where it really is.
        let real = match program {
            "python3" | "python" => ask(&found, &["-c", "import sys; print(sys.executable)"]),
            "node" => ask(&found, &["-p", "process.execPath"]),
            "rustc" => ask(&found, &["--print", "sysroot"]).map(|root| root.join("bin/rustc")),
            // Cargo is in the same folder as the real rustc.
            "cargo" => return None,
            _ => None,
        };
        Self::at(&real.unwrap_or(found))
    }

    /// The installation around the program at this absolute path. Nothing is run.
    pub fn at(program: &Path) -> Option<Self> {
        let mut paths = Vec::new();
        // A link, such as a virtual environment's python, needs the installation at each end.
        for program in [program.into(), program.canonicalize().ok()?] {
            match program.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent) {
                Some(prefix) => paths.extend(PARTS.map(|part| prefix.join(part))),
                None => paths.push(program),
            }
        }
        paths.retain(|path| path.exists());
        Some(Self { bin: program.parent()?.into(), paths })
    }
}

/// Runs a program that prints a path. It runs in `/`, where no student's file can redirect it.
fn ask(program: &Path, arguments: &[&str]) -> Option<PathBuf> {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let path = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end());
    (path.is_absolute() && path.exists()).then_some(path)
}
