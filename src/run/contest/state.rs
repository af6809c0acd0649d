//! What a contest keeps for its next run, in the private folder `state`: the seed, each entry's build,
//! and each pair's record. Builds and records are named by a hash of all that decides them, and are
//! replaced atomically. So shards can share the folder, and nothing in it is ever out of date.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::bot::make_private;
use crate::files::{LockedFile, name_of};
use crate::run::error::Unwritable;
use crate::run::{ContestError, RunError, Seed, StoreError};

const BUILDS: &str = "builds";
const PAIRS: &str = "pairs";

pub(super) struct State {
    folder: PathBuf,
    /// Keeps the same contest, or the same shard of it, from running twice at once.
    pub lock: LockedFile,
}

impl State {
    pub fn open(output: &Path, shard: Option<[u64; 2]>) -> Result<Self, StoreError> {
        let [part, parts] = shard.unwrap_or([1, 1]);
        let open = || {
            // Bots run in other folders, and are given paths within this one.
            let folder = std::path::absolute(output.join("state"))?;
            for inner in [BUILDS, PAIRS] {
                fs::create_dir_all(folder.join(inner))?;
            }
            // Some file systems have no permissions, and a contest must still work there.
            let _ = make_private(&folder);
            let lock = LockedFile::open(&folder.join(format!("lock-{part}-of-{parts}")))?;
            Ok(Self { folder, lock })
        };
        open().map_err(|error: io::Error| {
            StoreError::Output(name_of(output), Unwritable::from(error))
        })
    }

    pub fn builds(&self) -> PathBuf {
        self.folder.join(BUILDS)
    }

    pub fn pair_file(&self, key: &str) -> PathBuf {
        self.folder.join(PAIRS).join(key).with_extension("json")
    }

    /// The seed that was given, or else the one that was kept, or else a new one. It is then kept.
    pub fn seed(&self, asked: Seed) -> Result<u64, RunError> {
        let path = self.folder.join("seed");
        let failed = |error| StoreError::WritingWhole(name_of(&path), error);
        let seed = asked.draw();
        let mut file = NamedTempFile::new_in(&self.folder).map_err(failed)?;
        writeln!(file, "{seed}").and_then(|()| file.as_file().sync_all()).map_err(failed)?;
        // Of shards that start together, the first to get here decides the seed.
        let kept =
            if asked == Seed::Random { file.persist_noclobber(&path) } else { file.persist(&path) };
        match kept {
            Ok(_) => Ok(seed),
            Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => {
                let kept = fs::read_to_string(&path).ok().and_then(|text| text.trim().parse().ok());
                Ok(kept.ok_or(ContestError::Seed(path))?)
            }
            Err(refused) => Err(failed(refused.error).into()),
        }
    }
}
