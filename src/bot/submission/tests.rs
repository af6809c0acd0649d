use std::fs;

use super::*;

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The commands for a folder with these files, as `BUILD | RUN`, or else the error.
fn commands(files: &[(&str, &str)]) -> String {
    describe(folder_of(files).path())
}

fn describe(path: &Path) -> String {
    match Submission::read(path) {
        Ok(read) => format!("{} | {}", read.build_command().unwrap_or("-"), read.run_command()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_main_file_is_found_in_the_usual_layouts() {
    let java = "package a.b;\nclass Cell {}\npublic final class Player {\n  static class In {}\n  public static void main";
    let cases: [(&[(&str, &str)], &str); 14] = [
        (&[("run.sh", "#!/bin/bash")], "- | bash run.sh"),
        (
            &[
                ("a.c", "int\nmain(void)"),
                ("b.c", "int ships_remain(); // int main(\n/* a\nint main( */"),
            ],
            "cc -O2 -o bot a.c b.c -lm | ./bot",
        ),
        (&[("helper.js", "stdin"), ("bot.js", "")], "- | node bot.js"),
        (&[("bot.js", ""), ("Main.js", "")], "- | node Main.js"),
        (&[("grid.js", ""), ("my player.js", "stdin")], "- | node 'my player.js'"),
        (&[("README.md", ""), ("a/b/-x.js", ""), ("__MACOSX/a/y.js", "")], "- | node ./-x.js"),
        (&[("player.js", "stdin"), ("old/bot.js", "")], "- | node player.js"),
        (&[("setup.js", ""), ("kraken/bot.js", "")], "- | node bot.js"),
        (
            &[("p/a/b/Player.java", java), ("p/a/b/Player (1).java", ""), ("p/a/util/U.java", "")],
            "javac -d . a/b/Player.java a/util/U.java | java -cp . a.b.Player",
        ),
        (&[("build.sh", ""), ("p/src/bot.js", "")], "- | node src/bot.js"),
        (
            &[("bot.c", ""), ("play.c", "int main("), ("tests/t.c", "int main(")],
            "cc -O2 -o bot bot.c play.c -lm | ./bot",
        ),
        (
            &[("src/a/b/Player.java", java), ("src/a/b/Bot.java", "")],
            "javac -d . src/a/b/Bot.java src/a/b/Player.java | java -cp . a.b.Player",
        ),
        (
            &[("Bot.java", ""), ("bot.toml", "run = 'java -ea Bot'")],
            "javac -d . Bot.java | java -ea Bot",
        ),
        (&[("in/x.c", ""), ("in/Bot.toml.txt", "\u{feff}run = 'ruby b.rb'\r\n")], "- | ruby b.rb"),
    ];
    for (files, expected) in cases {
        assert_eq!(commands(files), expected);
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    let cases: [(&[(&str, &str)], &str); 11] = [
        (&[("bot.js", ""), ("v1/bot.toml", "")], "both 'bot.js' and the bot.toml in 'v1'"),
        (&[("a.js", ""), ("b.js", "")], "both 'a.js' and 'b.js' could be the bot"),
        (&[("v1/bot.js", ""), ("v2/main.js", "")], "both 'v1/bot.js' and 'v2/main.js'"),
        (&[("a/bot.toml", ""), ("b/bot.toml", "")], "both 'a/bot.toml' and 'b/bot.toml'"),
        (&[("essay.pdf", "")], "it holds no file that ends in .py"),
        (&[("bot.toml", "\nrn = 'x'")], "line 2: unknown field `rn`"),
        (&[("bot.toml", "name = Kraken")], "line 1"),
        (&[("bot.toml", "name = ' '")], "give one line of 1 to 60 characters"),
        (&[("bot.toml", "protocol = 'uci'")], "expected `exec` or `hackerrank`"),
        (&[("bot.toml", r#"run = "a\u0000""#)], "or with a NUL"),
        (&[("bot.zip", "not a zip")], "its zip cannot be opened"),
    ];
    for (files, expected) in cases {
        assert!(commands(files).contains(expected), "{}", commands(files));
    }
}

#[test]
fn a_rival_main_file_and_files_left_out_get_a_warning() {
    let warnings = |files| Submission::read(folder_of(files).path()).unwrap().warnings.join("\n");
    let rival = warnings(&[("bot.js", "stdin"), ("mybot.js", "stdin"), ("grid.js", "")]);
    assert!(rival.starts_with("'bot.js' is taken for the bot, and not 'mybot.js';"), "{rival}");
    let left_out = warnings(&[("code/bot.js", ""), ("weights.txt", ""), ("README.md", "")]);
    assert!(left_out.starts_with("the bot runs in 'code', without 'weights.txt';"), "{left_out}");
    assert_eq!(warnings(&[("bot.js", "require('./brain')"), ("brain.js", "stdin")]), "");
}

#[test]
fn a_zip_that_could_not_be_unpacked_is_refused_before_it_plays() {
    let long_name = "船".repeat(90);
    let cases = [
        (["../bot.sh", "a"], "outside its own folder"),
        (["bot.sh", &long_name], "is over 255 bytes"),
        (["bot.sh", "bot.sh/inner"], "its working folder cannot be made"),
    ];
    for (names, expected) in cases {
        let file = tempfile::NamedTempFile::with_suffix(".zip").unwrap();
        let mut zip = zip::ZipWriter::new(file.as_file());
        for name in names {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        }
        zip.finish().unwrap();
        let built = Submission::read(file.path())
            .and_then(|read| read.build(&BotSettings::default(), None));
        let error = built.map(drop).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_lone_java_file_takes_the_name_of_its_public_class() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("José García.JAVA");
    fs::write(&path, "// class Old\nclass Cell {}\npublic class Kraken{\n  void main").unwrap();
    assert_eq!(describe(&path), "javac -d . Kraken.java | java -cp . Kraken");
    assert_eq!(name_from_file(&path), "José García");
}
