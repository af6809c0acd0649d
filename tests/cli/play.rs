use battleship_lab::{Layout, Rules};

use crate::support::*;

const MY_FLEET: &str = "A1-A5 C3-F3 B9-D9 H2-H4 J6-J7";

/// The hidden ships' cells, a line each.
fn winning_shots(arguments: &str) -> String {
    let layout: Layout =
        run(&format!("layouts {arguments}")).ok().lines().last().unwrap().parse().unwrap();
    layout.ships().iter().flat_map(|ship| ship.cells()).map(|cell| format!("{cell}\n")).collect()
}

fn rematch(said: &str) -> &str {
    said.lines().find_map(|line| line.strip_prefix("  battleship ")).unwrap()
}

#[test]
fn bad_lines_cost_no_shot() {
    let shots = winning_shots("--seed 5 --games 4");
    let (first, rest) = shots.split_once('\n').unwrap();
    let mut input = format!(
        "\u{feff} {} \r\n\na\nA0\nA11\nK1\n{first}\nhelp\nhint\nheat\n{}\n",
        first.to_lowercase(),
        "x".repeat(100_000)
    )
    .into_bytes();
    input.extend(b"\xff\xfe\n".iter().chain(rest.trim_end().as_bytes()));
    let said = Lab::new().feed("play --seed 5 --game 3", input).ok();
    assert!(
        said.ends_with("You sank the fleet in 17 shots.\n") && !said.contains('\u{1b}'),
        "{said}"
    );
    for words in [
        "already shot",
        "K1 is off the board",
        "numbers start at 1",
        "too long",
        "Try ",
        "in percent",
        "  density ",
        "Your misses: 0 while hunting",
    ] {
        assert_has(&said, words);
    }
}

#[test]
fn a_game_shows_only_what_its_level_allows() {
    let play = |level: &str| {
        let lab = Lab::new();
        lab.write("fleet", "A1-A2 C1-C3");
        let run = lab.feed(
            &format!("play --size 3 --fleet 3,2 --boards fleet --announce {level}"),
            "A1\nA2\n",
        );
        assert_eq!(run.code, Some(1));
        run.out
    };
    for (level, row, answer) in [
        ("none", "A  X  X  .", "A2: hit."),
        ("sunk", "A  #  #  .", "A2: sunk."),
        ("length", "A  #  #  .", "A2: sunk, a ship of length 2."),
        ("cells", "A  #  #  .", "A2: sunk, the ship at A1-A2."),
        ("hit-length", "A  #  #  .", "A2: sunk, a ship of length 2."),
    ] {
        assert_has(&play(level), &format!("{row}\nB  .  .  .\nC  .  .  .\n\n{answer}"));
    }
}

#[test]
fn quitting_reveals_the_fleet_and_the_command_repeats_it() {
    let said = Lab::new().feed("play --size 8x9 --no-touch --placer edges", "A1\nquit\n").ok();
    assert_has(&said, "The fleet was ");
    assert_eq!(Lab::new().feed(rematch(&said), "A1\nquit\n").ok(), said);
}

#[test]
fn a_two_player_game_runs_from_placing_to_the_end() {
    let placing = "A1 down\nundo\nA1-A5\nA3 down\nJ9 across\nc3 down\nB9-C10\nJ6-J7\nrandom\n";
    let line = "play --versus density --first computer --seed 2";
    let said = Lab::new()
        .feed(line, format!("{placing}hint\n{}", winning_shots("--seed 2 --games 1")))
        .ok();
    for words in [
        "it overlaps A1-A5",
        "runs off the board",
        "share a row",
        "Enemy waters",
        "density fired at",
    ] {
        assert_has(&said, words);
    }
    assert!(said.ends_with("You win: you sank the fleet in 17 shots.\n"), "{said}");
    assert!(
        said.lines().all(|line| line.len() <= 80 || line.starts_with("  battleship")),
        "{said}"
    );
    assert_has(rematch(&said), "A1-A5 C3-F3");

    let sweep: String = Rules::default().cells().map(|cell| format!("{cell}\n")).collect();
    let said = Lab::new().feed(&format!("{line} --my-fleet '{MY_FLEET}'"), sweep.clone()).ok();
    assert_has(said.lines().last().unwrap(), "You lose: density sank your fleet in ");
    assert_eq!(Lab::new().feed(rematch(&said), sweep).ok(), said);
    run("play --versus hunt --my-fleet A1-A5").fails(2, "--my-fleet: its ships have lengths 5,");
}

#[test]
fn a_deterministic_opponent_varies_its_opening() {
    let opening = |seed| {
        let line =
            format!("play --versus density --first computer --my-fleet '{MY_FLEET}' --seed {seed}");
        let said = Lab::new().feed(&line, "quit\n").ok();
        said.lines().find(|line| line.starts_with("density fired")).unwrap().to_owned()
    };
    assert!((0..12).map(opening).collect::<std::collections::HashSet<_>>().len() > 2);
}

#[test]
fn random_completes_even_a_crowded_fleet() {
    let said = Lab::new()
        .feed("play --rules gamepigeon-9 --versus hunt --seed 1", "A1-A4\nrandom\nquit\n")
        .ok();
    assert_has(rematch(&said), "A1-A4");
}

#[test]
fn an_opponent_that_refuses_the_rules_does_so_before_placement() {
    let refused = run("play --versus optimal");
    assert_eq!(refused.out, "");
    refused.fails(2, "optimal cannot play these rules");
}

#[test]
fn a_match_alternates_the_first_shot_and_its_command_repeats_it() {
    let shots =
        winning_shots("--seed 2 --games 1") + &winning_shots("--seed 2 --games 2") + "quit\n";
    let line = format!("play --versus hunt --match 3 --seed 2 --my-fleet '{MY_FLEET}'");
    let said = Lab::new().feed(&line, shots.clone()).ok();
    let games: Vec<&str> = said.split("\nGame ").skip(1).collect();
    let replies: Vec<usize> = games.iter().map(|game| game.matches("hunt fired").count()).collect();
    assert_eq!(replies, [16, 17, 0]);
    assert!(games[2].starts_with("3 of 3. You 2, hunt 0."));
    assert!(said.ends_with("You left the match at 2 to 0.\n"), "{said}");
    assert_eq!(Lab::new().feed(rematch(&said), shots).ok(), said);
}

#[test]
fn each_games_final_boards_stay_on_a_screen_of_80_by_24() {
    let sweep: String = Rules::default().cells().map(|cell| format!("{cell}\n")).collect();
    let fleet = format!("--my-fleet '{MY_FLEET}'");
    for (flags, placing) in [("", "random\n"), (&fleet, ""), ("--shoot-again", "random\n")] {
        // Cells that are left over from one game are refused as ships, or are shots of the next.
        let input = format!("{placing}{sweep}").repeat(3);
        let line = format!("play --versus evasive/adaptive --match 3 --seed 12345678901 {flags}");
        let said = Lab::new().feed(&line, input).ok();
        let lines: Vec<&str> = said.lines().chain(["$ > "]).collect();
        let ends = (0..lines.len()).filter(|&at| lines[at].starts_with("The enemy's fleet was"));
        assert_eq!(ends.clone().count(), 3);
        for end in ends {
            let top = lines[..end].iter().rposition(|line| line.contains("Enemy waters")).unwrap();
            let prompt = end + lines[end..].iter().position(|line| line.ends_with("> ")).unwrap();
            let screen = &lines[top..=prompt];
            let rows: usize = screen.iter().map(|line| line.len().div_ceil(80).max(1)).sum();
            assert!(rows <= 24, "{}", screen.join("\n"));
        }
    }
}

#[test]
fn an_evasive_opponent_hides_where_the_player_looks_last() {
    // What is left of a sweep is no ship, so the next game passes over it.
    let sweep: String =
        Rules::new(10, 6, &[2]).unwrap().cells().map(|cell| format!("{cell}\n")).collect();
    let input = format!("random\n{sweep}").repeat(6);
    let line = "play --versus evasive/random --size 10x6 --fleet 9,2 --match 6 --seed 1";
    let said = Lab::new().feed(line, input).ok();
    let last =
        said.lines().filter_map(|line| line.strip_prefix("The enemy's fleet was ")).next_back();
    let layout: Layout = last.unwrap().trim_end_matches('.').parse().unwrap();
    assert!(layout.ships().iter().all(|ship| ship.start().row() >= 3), "{layout}");
}

#[test]
fn a_match_that_cannot_be_played_is_refused() {
    let lab = Lab::new();
    lab.write("fleets", format!("{MY_FLEET}\n{MY_FLEET}\n"));
    lab.run("play --versus hunt --boards fleets --match 3").fails(2, "more fleets than the 2");
    lab.run("play --versus edges/hunt --boards fleets").fails(2, "leave that flag out");
    lab.run("play --versus evasiv/hunt").fails(2, "did you mean 'evasive'?");
    lab.run("play --match 3").fails(2, "--versus");
}

#[test]
fn the_board_and_the_fleet_show_what_is_certain_and_no_more() {
    let play = |flags: &str, fleet: &str, lines: &str| {
        let lab = Lab::new();
        lab.write("fleet", fleet);
        lab.feed(&format!("play --size 6x4 --fleet 4,3,2 --boards fleet {flags}"), lines).out
    };
    let said = play("", "A1-C1 A2-A3 D3-D6", "A1\nA2\nA3\nfleet\nB1\nC1\nstatus\n");
    assert_has(&said, "A  %  #  #  .");
    assert_has(&said, "% hit, and perhaps sunk");
    assert_has(&said, "Afloat: 4.\nIn doubt, with 1 of them sunk: 3, 2.\n");
    assert_has(&said, "Afloat: 4.\nSunk: 3, 2.\n");
    let said = play("--no-touch", "A1-C1 A3-A4 D3-D6", "A3\nA4\n");
    assert_has(&said, "A  .  -  #  #  -  .\nB  .  -  -  -  -  .\n");
    let said = play("--announce none", "A1-A4 B1-B3 C1-C2", "A1\nA2\nA3\nA4\nB1\nB2\nB3\nC1\nC2\n");
    assert_has(&said, "A  #  #  #  #  .  .\nB  #  #  #  .  .  .\nC  #  #  .");
}

#[test]
fn a_hit_earns_another_shot_where_the_game_says_so() {
    let lab = Lab::new();
    lab.write("fleet", "A1-A3");
    let game = "play --versus hunt --size 5 --fleet 3 --boards fleet --my-fleet E1-E3 --seed 1";
    for (flags, replies) in [
        ("", true),
        ("--shoot-again", false),
        ("--rules gamepigeon-10", false),
        ("--rules russian --alternate", true),
    ] {
        let said = lab.feed(&format!("{game} {flags}"), "A1\nA2\nA3\n").ok();
        assert_eq!(said.contains("hunt fired"), replies, "{flags}");
        assert!(said.ends_with("You win: you sank the fleet in 3 shots.\n"), "{said}");
        assert_eq!(lab.feed(rematch(&said), "A1\nA2\nA3\n").ok(), said);
    }
}
