//! A bot's own files, held in memory, and the archive from which each copy of them is unpacked.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use tar::{EntryType, Header};

use crate::text::{grouped, hexadecimal, quoted};

const MAX_MEGABYTES: u64 = 50;
const MAX_FILES: usize = 10_000;
const MAX_NAME_BYTES: usize = 255;
/// Files get these times, in Unix seconds. Text is the newer, so that `make` does not take a program
/// that was built on its author's machine to be up to date.
const BINARY_MODIFIED: u64 = 1_000_000_000;
const TEXT_MODIFIED: u64 = 1_100_000_000;
/// What systems, editors and build tools leave in a folder. No bot needs it, and it changes when
/// the bot does not.
const LITTER: [&str; 11] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".idea",
    ".vscode",
    "__pycache__",
    ".venv",
    "venv",
    "target",
];

#[derive(Clone)]
enum Item {
    File(Vec<u8>),
    Folder,
    /// A link is kept and never followed, so that it cannot bring in a file from outside.
    Link(PathBuf),
}

/// Files by their relative paths.
#[derive(Clone, Default)]
pub(super) struct Files {
    items: BTreeMap<PathBuf, Item>,
    bytes: u64,
}

pub(super) fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

impl Files {
    /// Adds the file or the whole folder at `source`, under the name `path`.
    pub fn add(&mut self, path: &Path, source: &Path) -> io::Result<()> {
        if source.is_file() {
            return self.add_file(path, File::open(source)?);
        }
        self.add_folder(path)?;
        for child in fs::read_dir(source)? {
            let child = child?;
            if is_litter(&child.file_name().to_string_lossy()) {
                continue;
            }
            let kind = child.file_type()?;
            let path = path.join(child.file_name());
            if kind.is_symlink() {
                self.insert(&path, Item::Link(fs::read_link(child.path())?))?;
            } else if kind.is_file() || kind.is_dir() {
                self.add(&path, &child.path())?;
            }
        }
        Ok(())
    }

    pub fn add_file(&mut self, path: &Path, contents: impl Read) -> io::Result<()> {
        let room = (MAX_MEGABYTES << 20) - self.bytes;
        let mut bytes = Vec::new();
        if contents.take(room + 1).read_to_end(&mut bytes)? as u64 > room {
            return Err(io::Error::other(format!("they are over the limit of {MAX_MEGABYTES} MB")));
        }
        self.bytes += bytes.len() as u64;
        self.insert(path, Item::File(bytes))
    }

    pub fn add_folder(&mut self, path: &Path) -> io::Result<()> {
        if path.as_os_str().is_empty() { Ok(()) } else { self.insert(path, Item::Folder) }
    }

    fn insert(&mut self, path: &Path, item: Item) -> io::Result<()> {
        if path.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            let name = quoted(&with_slashes(path));
            return Err(io::Error::other(format!(
                "the name {name} is over {MAX_NAME_BYTES} bytes"
            )));
        }
        self.items.insert(path.into(), item);
        if self.items.len() > MAX_FILES {
            return Err(io::Error::other(format!("there are over {}", grouped(MAX_FILES))));
        }
        Ok(())
    }

    /// Each regular file, in the order of their paths.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.items.iter().filter_map(|(path, item)| match item {
            Item::File(bytes) => Some((path.as_path(), bytes.as_slice())),
            Item::Folder | Item::Link(_) => None,
        })
    }

    /// Lets `change` change the bytes of each file that has this extension.
    pub fn rewrite(&mut self, extension: &str, change: impl Fn(&[u8]) -> Vec<u8>) {
        for (path, item) in &mut self.items {
            if let Item::File(bytes) = item
                && path.extension().is_some_and(|its| its == extension)
            {
                *bytes = change(bytes);
            }
        }
    }

    /// The contents of one of its folders.
    pub fn within(self, folder: &Path) -> Self {
        let mut items = BTreeMap::new();
        for (path, item) in self.items {
            if let Ok(inner) = path.strip_prefix(folder)
                && !inner.as_os_str().is_empty()
            {
                items.insert(inner.into(), item);
            }
        }
        Self { items, ..self }
    }

    /// A SHA-256 of the names and contents, which is the same on every system.
    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for (path, item) in &self.items {
            let (kind, contents) = match item {
                Item::File(bytes) => ("file", bytes.as_slice()),
                Item::Folder => ("folder", &[][..]),
                Item::Link(target) => ("link", target.as_os_str().as_encoded_bytes()),
            };
            hasher.update(format!("{kind} {} {}\0", contents.len(), with_slashes(path)));
            hasher.update(contents);
        }
        hexadecimal(&hasher.finalize())
    }

    /// A tar archive. Every file in it is executable, because zips and uploads lose that mark.
    pub fn to_tar(&self) -> io::Result<Vec<u8>> {
        let mut archive = tar::Builder::new(Vec::new());
        for (path, item) in &self.items {
            let mut header = Header::new_gnu();
            header.set_mode(0o755);
            let is_binary = matches!(item, Item::File(bytes) if bytes.contains(&0));
            header.set_mtime(if is_binary { BINARY_MODIFIED } else { TEXT_MODIFIED });
            header.set_size(0);
            match item {
                Item::File(bytes) => {
                    header.set_size(bytes.len() as u64);
                    archive.append_data(&mut header, path, bytes.as_slice())?;
                }
                Item::Folder => {
                    header.set_entry_type(EntryType::Directory);
                    archive.append_data(&mut header, path, io::empty())?;
                }
                Item::Link(target) => {
                    header.set_entry_type(EntryType::Symlink);
                    archive.append_link(&mut header, path, target)?;
                }
            }
        }
        archive.into_inner()
    }
}

/// A relative path with `/` between its parts, on every system.
pub(super) fn with_slashes(path: &Path) -> String {
    Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/")
}
