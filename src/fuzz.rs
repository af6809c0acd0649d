//! Feeds every parser damaged copies of good input. No parser may panic, and whatever it
//! accepts must be valid.
//!
//! The rounds are seeded. `FUZZ_ROUNDS=10000000 cargo test --lib fuzz` runs many more.

use crate::bot::read_hackerrank_move;
use crate::files::{ShotMarks, log_rows, read_boards, read_position};
use crate::game::Resolver;
use crate::report::{Document, json, merge, read_all};
use crate::text::joined;
use crate::*;

/// Pieces of text that are inserted to damage a sample.
const FRAGMENTS: [&str; 32] = [
    "",
    " ",
    ",",
    ";",
    "\t",
    "\n",
    "\n\n",
    "#",
    "\"",
    "'",
    "-",
    ".",
    "=",
    ":",
    "/",
    "[",
    "]",
    "{",
    "}",
    "0",
    "1",
    "10",
    "27",
    "A",
    "z",
    "é",
    "null",
    "-1",
    "sunk:",
    "1e308",
    "18446744073709551615",
    "-9223372036854775808",
];

/// Runs `check` on damaged copies of the samples. `check` returns true if the text was accepted.
///
/// Each undamaged sample must be accepted, or its copies would test only the first error.
fn fuzz(samples: &[&str], mut check: impl FnMut(&str) -> bool) {
    for sample in samples {
        assert!(check(sample), "the sample is refused: {sample}");
    }
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut rng = Rng::new(1);
    for _ in 0..rounds {
        let mut text = rng.choose(samples).unwrap().as_bytes().to_vec();
        for _ in 0..=rng.below(4) {
            let start = rng.below(text.len() + 1);
            let source = rng.below(text.len() + 1);
            let most = *rng.choose(&[1, 2, 2, 12]).unwrap();
            let patch = match rng.below(4) {
                0 => text[source..].iter().take(rng.below(30)).copied().collect(),
                _ => rng.choose(&FRAGMENTS).unwrap().as_bytes().to_vec(),
            };
            text.splice(start..text.len().min(start + rng.below(most)), patch);
        }
        let text = String::from_utf8_lossy(&text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&text)));
        assert!(outcome.is_ok(), "on {text:?}");
    }
}

/// Checks a fleet by counting its cells, so that it shares no code with the readers' own check.
fn assert_legal(ships: &[Ship], rules: &Rules) {
    let lengths: Vec<usize> = ships.iter().map(|ship| ship.cells().count()).collect();
    assert_eq!(lengths, rules.fleet());
    let covered =
        rules.cells().filter(|&cell| ships.iter().any(|ship| ship.cells().any(|own| own == cell)));
    assert_eq!(covered.count(), lengths.iter().sum::<usize>());
}

#[test]
fn cells_and_bot_replies() {
    fuzz(&["C7", "10 10", "7c", "z,26", "3 4", "F6-F8"], |text| {
        for cell in text.parse::<Cell>().into_iter().chain(read_hackerrank_move(text).ok()) {
            assert_eq!(cell.to_string().parse(), Ok(cell));
        }
        if let Ok(layout) = text.parse::<Layout>() {
            assert_eq!(layout.to_string().parse(), Ok(layout));
        }
        text.parse::<Cell>().is_ok() || text.parse::<Layout>().is_ok()
    });
}

#[test]
fn positions() {
    let samples = [
        "A1=miss B2=hit;B3=sunk # x\nC1,hit",
        "A1=hit A2=sunk:2",
        "B1=hit\nB2=sunk:B1-B2 D4=miss",
        "  1 2 3 4\nA % # # .\nB . X . o\nC . . . .\nD - - . .",
        "4\nddd-\n-m--\n---h\n----",
        "cell,result\nA1,hit",
        "sep=;\nTitle;;\n;A;B;C;D\n0;;;o;\n1;;X;;\n2;;;;\n3;;;;\n;;;;",
        "array([[0, -1, 0, 0],\n [0, 0, 0, 0], [0, 0, 0, 0],\n [0, 0, 0, 0]], dtype=int8)",
        ",row,col,result\n0,0,3,miss\n1,1,B,-1",
        "MISS A4\nhit: B2",
    ];
    let marks: ShotMarks = "unshot=0,unshot=.,unshot=-,miss=-1".parse().unwrap();
    fuzz(&samples, |text| {
        let mut is_accepted = false;
        for level in Announce::ALL {
            let rules = Rules::new(4, 4, &[3, 2]).unwrap().with_announce(level);
            let read =
                |text: &str| read_position(text, &rules, &marks).map(|reading| reading.position);
            let Ok(position) = read(text) else { continue };
            is_accepted = true;
            if !position.is_from_grid() {
                let again = read(&joined(position.given(), " ")).unwrap();
                assert_eq!(again.seen().shots(), position.seen().shots());
            }
            assert!(position.count().ok().is_none_or(|counted| counted.odds.layouts() <= 264));
        }
        is_accepted
    });
}

#[test]
fn strategy_names() {
    let catalog = Catalog::default();
    let rules = Rules::new(3, 3, &[2]).unwrap().with_announce(Announce::Cells);
    let resolver = Resolver::new(&catalog, &rules, Default::default());
    // A bot is started at its first shot, so none of these commands runs.
    fuzz(
        &["a=hunt:lattice=2", "lookahead:effort=1,", "b=exec:bot 'a b'", "hackerrank:bot"],
        |text| {
            // `replay` needs the name in a result to give the same strategy again.
            let Ok(config) = resolver.strategy(text) else { return false };
            let again = resolver.strategy(&format!("label={}", config.strategy)).unwrap();
            assert_eq!(again.entry.name, config.entry.name);
            assert_eq!(again.parameters, config.parameters);
            true
        },
    );
}

#[test]
fn boards() {
    let rules = Rules::new(4, 4, &[3, 2]).unwrap();
    let samples = [
        "Title\nA1-A3 C4-D4\nb1-d1,A3-A4 # x\n",
        "AAA.\n....\n...B\n...B\n\n#...\n#.##\n#...\n....\n",
        ",1,2,3,4\nA,1,1,1,\nB,,,,\nC,,,,2\nD,,,,2\n",
        ",,,\nX,X,X,\n,,,\nX,X,,\n,,,\nX,,,\nX,,,X\nX,,,X\n,,,\n",
        "AAA........B...B\n",
        "owner,from,at,note\nred,A1-A3,,\nblue,B1,B3,x\n,C1,C2,\nred,\"C4,D4\"\n",
        "name,layout\nred,A1-A3 C4-D4\nblue: A1-C1 D3-D4\n",
        "{\"red\": [\"A1-A3\", \"C4-D4\"], \"blue\": {\"a\": \"A1-C1\", \"b\": \"D3-D4\"}}",
        "Cruiser A1 H 3\n2:C4:D4\n",
        "ship,row,col\na,0,0\na,0,1\na,0,2\nb,2,3\nb,3,3\n",
        " |А Б В Г\n-+-------\n1|🚢 🚢 🚢 _\n2|_ _ _ _\n3|_ _ _ 🚢\n4|_ _ _ 🚢\n",
        "[{\"x\": 0, \"y\": 0, \"size\": 3, \"vertical\": false}, {\"b\": [\"C4\", \"D4\"]}]",
        "{\"boards\": [[\"A1-A3\", \"C4-D4\"], [[1,1,1,0],[0,0,0,0],[0,0,0,2],[0,0,0,2]]]}",
    ];
    fuzz(&samples, |text| {
        let Ok(read) = read_boards(text, &rules, None) else { return false };
        for ships in read.ships.chunks(2) {
            assert_legal(ships, &rules);
        }
        true
    });
}

#[test]
fn results() {
    let experiment =
        Experiment::new(&Rules::new(2, 2, &[2]).unwrap()).strategy("hunt").strategy("random");
    let sample = serde_json::to_string(&Report {
        timing: Default::default(),
        ..experiment.games(9).run().unwrap()
    });
    fuzz(
        &[&sample.unwrap(), include_str!("../tests/data/v1/unfinished.json")],
        read_and_merge::<Report>,
    );
}

#[test]
fn tournaments() {
    let samples = [
        include_str!("../tests/data/v2/tournament.json"),
        include_str!("../tests/data/v2/tournament-shard.json"),
        include_str!("../tests/data/v3/contest/contest-results/result.json"),
    ];
    fuzz(&samples, read_and_merge::<TournamentReport>);
}

fn read_and_merge<D: Document>(text: &str) -> bool {
    let parts: Vec<_> =
        read_all::<D>(text).into_iter().flatten().map(|part| (String::new(), part)).collect();
    if !parts.is_empty() {
        let _ = merge(&parts, false);
        if let Ok(merged) = merge(&parts, true) {
            read_all::<D>(&json::to_text(&merged)).unwrap();
        }
    }
    !parts.is_empty()
}

#[test]
fn logs() {
    fuzz(
        &[
            include_str!("../tests/data/v1/log.csv"),
            include_str!("../tests/data/v1/log.jsonl"),
            include_str!("../tests/data/v2/duels.csv"),
            include_str!("../tests/data/v2/duels.jsonl"),
            "sep=;\nGames\nid;player;fleet;moves\n\ng1;ann;A1-A3 C1-C2;A1;A2=hit;A3 C1 C2\n",
            "[{\"game\": 1, \"layout\": [\"A1-A3\", \"C1-C2\"], \"moves\": [\"A1\", \"B2\"]}]",
        ],
        |text| {
            let rules = Rules::new(6, 6, &[3, 2]).unwrap();
            let _ = read_boards(text, &rules, None);
            let rows = log_rows::rows(text.as_bytes()).map_while(Result::ok);
            let boards: Vec<Board> =
                rows.flat_map(|row| row.play(&rules)).map(|game| game.board).collect();
            for board in &boards {
                assert_legal(board.ships(), board.observation().rules());
            }
            !boards.is_empty()
        },
    );
}
