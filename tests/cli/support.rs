use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run the program in.
pub struct Lab(TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Lab {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_battleship"));
        command
            .args(shell_words::split(line).unwrap())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: impl Into<Vec<u8>>) -> Run {
        Run::of(self.command(line), input)
    }

    /// Runs a script with the program on the path.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Run {
        let program = std::path::Path::new(env!("CARGO_BIN_EXE_battleship"));
        let path =
            format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path()).env("PATH", path);
        Run::of(command, "")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

pub fn run(line: &str) -> Run {
    Lab::new().run(line)
}

impl Run {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(input).timeout(Duration::from_secs(200)).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The first result of a result document.
    #[track_caller]
    pub fn result(self) -> Value {
        self.json()["results"][0].take()
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> String {
        assert_eq!(self.code, Some(code), "{}", self.err);
        assert_has(&self.err, words);
        self.err
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "no {words:?} in:\n{text}");
}

/// A run that goes on after failures exits 0, and can give the same bytes twice, even if all fail.
#[track_caller]
pub fn assert_no_failures(document: &Value) {
    let rows = document.get("standings").unwrap_or(&document["results"]).as_array().unwrap();
    assert!(!rows.is_empty());
    for row in rows {
        assert!(row["failures"].as_object().unwrap().values().all(|games| games == 0), "{row}");
    }
}

/// A result document's bytes, up to its timing.
pub fn untimed(document: &str) -> &str {
    document.split_once("\"timing\"").unwrap().0
}

/// Indexing would give null for a missing key too.
pub fn is_null(object: &Value, key: &str) -> bool {
    object.get(key) == Some(&Value::Null)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
