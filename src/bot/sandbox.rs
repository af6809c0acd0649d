//! The command line that runs a bot in a sandbox. Bubblewrap and the kernel's resource limits do all
//! of the confining. docs/sandbox.md says what they stop, and what they do not.
//!
//! A bot's folder is a file system in memory, into which `tar` unpacks an archive. So the only file
//! of the host's that a bot can ever write is that archive, and the limit on a file's size bounds it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::os;
use super::toolchain::{self, Toolchain};
use crate::text::in_binary_units;

/// The sandbox prints this line before it touches anything of the bot's, even its archive.
pub(super) const READY: &str = "ready";
const ARCHIVE: &str = "/folder.tar";
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Programs need the files in `/etc` whose names begin so.
const SYSTEM_SETTINGS: [&str; 4] = ["alternatives", "ld.so.cache", "java", "crypto-policies"];
/// Without `/dev/tty`, a bot cannot type into the user's terminal. A new session would stop that too,
/// but Linux schedules sessions apart, which slows quick bots by a sixth.
const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
const STREAMS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];
/// The size of each folder that a bot can write, and of any one file.
const DISK: u64 = 100 << 20;
const OPEN_FILES: u64 = 128;
/// Java and Node.js reserve up to this much address space that they never use.
const SPARE_ADDRESSES: u64 = 2 << 30;
const NOBODY: &str = "65534";

#[derive(Clone, Debug)]
pub(crate) struct Sandbox {
    /// The bytes for each process.
    pub memory: u64,
    /// The processes and threads together.
    processes: u64,
    /// Folders to cover, in case they lie within one that is shown, such as `/usr`.
    hidden: Vec<PathBuf>,
}

/// What is at a path in the sandbox.
enum Mount {
    ReadOnly,
    Link(PathBuf),
    /// An empty folder in memory, which the bot may write.
    Scratch,
}

/// A sandbox that is laid out for one program.
pub(super) struct Enclosure {
    pub sandbox: Sandbox,
    /// The order of paths puts each folder before its contents, as mounting needs.
    mounts: BTreeMap<PathBuf, Mount>,
    search_path: OsString,
    bubblewrap: PathBuf,
    /// Where the archive is unpacked.
    home: PathBuf,
    working_folder: PathBuf,
}

pub(super) fn is_in_system_folder(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

impl Sandbox {
    pub const DEFAULT_MEMORY: u64 = 1 << 30;

    pub fn new(memory: u64) -> Self {
        Self { memory, processes: 64, hidden: Vec::new() }
    }

    /// Keeps a folder out of sight, even if it is within a toolchain's.
    pub fn hide(&mut self, folder: &Path) {
        self.hidden.extend(folder.canonicalize());
    }

    /// Compilers need more than bots do, and start a thread for each core.
    pub(super) fn for_build(&self) -> Self {
        Self { memory: self.memory.max(2 << 30), processes: 512, ..self.clone() }
    }

    /// The limits, as a sentence for a bot's author.
    pub fn describe(&self) -> String {
        format!(
            "It ran in the sandbox, with only its own files, no network, {} of memory, {} \
             processes and {} to write.",
            in_binary_units(self.memory),
            self.processes,
            in_binary_units(DISK),
        )
    }

    /// `home` is the folder that the bot's archive fills. It must hold `working_folder`.
    pub(super) fn enclose(
        &self,
        toolchains: &[Toolchain],
        home: &Path,
        working_folder: &Path,
    ) -> Enclosure {
        let bubblewrap = toolchain::find("bwrap").unwrap_or_else(|| "bwrap".into());
        let mut mounts = system_mounts();
        let mut search_path = Vec::new();
        for toolchain in toolchains.iter().chain(&Toolchain::at(&bubblewrap)) {
            for path in toolchain.paths.iter().filter(|path| !is_in_system_folder(path)) {
                mounts.insert(path.clone(), Mount::ReadOnly);
            }
            if !SYSTEM_PATH.iter().any(|folder| toolchain.bin == Path::new(folder)) {
                search_path.push(toolchain.bin.clone());
            }
        }
        search_path.extend(SYSTEM_PATH.map(PathBuf::from));
        for folder in self.hidden.iter().map(PathBuf::as_path).chain([working_folder]) {
            if folder.ancestors().any(|above| matches!(mounts.get(above), Some(Mount::ReadOnly))) {
                mounts.insert(folder.into(), Mount::Scratch);
            }
        }
        mounts.insert("/tmp".into(), Mount::Scratch);
        mounts.insert(home.into(), Mount::Scratch);
        Enclosure {
            sandbox: self.clone(),
            mounts,
            search_path: std::env::join_paths(search_path).unwrap_or_default(),
            bubblewrap,
            home: home.into(),
            working_folder: working_folder.into(),
        }
    }
}

fn system_mounts() -> BTreeMap<PathBuf, Mount> {
    let mut mounts = BTreeMap::new();
    for folder in SYSTEM_FOLDERS.map(Path::new).into_iter().filter(|folder| folder.exists()) {
        mounts.insert(folder.into(), folder.read_link().map_or(Mount::ReadOnly, Mount::Link));
    }
    for file in std::fs::read_dir("/etc").into_iter().flatten().flatten() {
        let name = file.file_name();
        if SYSTEM_SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            mounts.insert(file.path(), Mount::ReadOnly);
        }
    }
    mounts
}

impl Enclosure {
    /// The command that runs these words on a copy of the archive's files. With `keeps_changes`, the
    /// copy is written back to the archive if they succeed.
    pub fn command(&self, words: &[String], archive: &Path, keeps_changes: bool) -> Command {
        // If the machine runs out of memory, the kernel is to kill bots first.
        let mut command = Command::new("choom");
        command.args(["-n", "1000", "--"]);
        self.set_environment(&mut command);
        if os::is_root() {
            self.become_nobody(&mut command, archive);
            self.isolate(&mut command, Path::new(ARCHIVE), keeps_changes);
        } else {
            self.isolate(&mut command, archive, keeps_changes);
        }
        self.limit(&mut command);
        let run = if keeps_changes {
            format!(r#""$@" && exec tar -c --one-file-system -f {ARCHIVE} -C "$0" ."#)
        } else {
            r#"exec "$@""#.into()
        };
        // The user's shell may have left files open for us, and they are not for the bot.
        let script = format!(
            r#"exec 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&-; echo {READY}
            tar -xf {ARCHIVE} -C "$0" && cd "$1" && shift && export LANG=C.UTF-8 && {run}"#
        );
        command.args(["sh", "-c", &script]).args([&self.home, &self.working_folder]).args(words);
        command
    }

    /// Bubblewrap's own process can be seen from inside, so it gets the clean environment too.
    fn set_environment(&self, command: &mut Command) {
        command.env_clear().env("PATH", &self.search_path).env("HOME", "/tmp");
        // Runtimes choose their heaps and threads by the size of the machine, unless they are told.
        let megabytes = self.sandbox.memory >> 20;
        let heap = u64::max(megabytes / 2, megabytes.saturating_sub(256));
        let java = format!("-Xms8m -Xmx{heap}m -XX:ActiveProcessorCount=1");
        command.env("JAVA_TOOL_OPTIONS", java);
        command.env("NODE_OPTIONS", format!("--max-old-space-size={heap}"));
        command.env("OMP_NUM_THREADS", "1").env("MALLOC_ARENA_MAX", "2");
    }

    /// The limit on processes does not hold for root, so root's bots run as nobody. That user may not
    /// be able to reach the toolchains, as under `/root`, so a first bubblewrap opens a way to them.
    fn become_nobody(&self, command: &mut Command, archive: &Path) {
        command.arg(&self.bubblewrap).arg("--die-with-parent");
        command.arg("--bind").arg(archive).arg(ARCHIVE);
        for (path, mount) in &self.mounts {
            match mount {
                Mount::ReadOnly => {
                    command.arg("--dir").arg(path.parent().unwrap_or(path));
                    command.arg("--bind").args([path, path]);
                }
                Mount::Link(target) => drop(command.arg("--symlink").args([target, path])),
                Mount::Scratch => {}
            }
        }
        command.args(["--bind", "/proc", "/proc", "--dev-bind", "/dev", "/dev"]);
        command.args(["--dir", "/tmp", "--chdir", "/"]);
        // A process dies with its parent only if that parent may kill it. Bubblewrap gives up that
        // right, so `--fork` leaves a parent that has it.
        command.args(["unshare", "--fork", "--setuid", NOBODY, "--setgid", NOBODY]);
    }

    fn isolate(&self, command: &mut Command, archive: &Path, keeps_changes: bool) {
        let size = DISK.to_string();
        command.arg(&self.bubblewrap);
        command.args(["--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"]);
        for (path, mount) in &self.mounts {
            match mount {
                Mount::ReadOnly => command.arg("--ro-bind").args([path, path]),
                Mount::Link(target) => command.arg("--symlink").args([target, path]),
                Mount::Scratch => command.args(["--size", &size, "--tmpfs"]).arg(path),
            };
        }
        command.arg(if keeps_changes { "--bind" } else { "--ro-bind" }).arg(archive).arg(ARCHIVE);
        command.args(["--proc", "/proc", "--remount-ro", "/proc"]);
        for device in DEVICES {
            command.args(["--dev-bind", device, device]);
        }
        for (link, target) in STREAMS {
            command.args(["--symlink", target, link]);
        }
        command.args(["--size", &size, "--tmpfs", "/dev/shm"]);
        if self.home != Path::new("/") {
            command.args(["--remount-ro", "/"]);
        }
        command.args(["--chdir", "/"]);
    }

    /// The limits are set inside the sandbox, where the kernel counts each bot's processes apart.
    fn limit(&self, command: &mut Command) {
        let Sandbox { memory, processes, .. } = self.sandbox;
        command.arg("prlimit").args([
            format!("--data={memory}"),
            // Shared memory does not count as data, so only this bounds it.
            format!("--as={}", memory + SPARE_ADDRESSES),
            format!("--nproc={processes}"),
            format!("--fsize={DISK}"),
            format!("--nofile={OPEN_FILES}"),
            "--core=0".into(),
        ]);
    }
}
