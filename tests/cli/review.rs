use serde_json::json;

use crate::support::*;

#[test]
fn a_known_game_is_counted_shot_by_shot() {
    let lab = Lab::new();
    let rules = "\"size=6x1 fleet=3 touch=yes announce=sunk\"";
    let moves = "A2=miss A1=miss A5=hit A3=miss A4=hit A6=sunk";
    let header = "game,strategy,shots,layout,moves,failure,rules";
    lab.write(
        "log.csv",
        format!("{header}\n7,me,6,A4-A6,{moves},,{rules}\n8,me,6,A4-A6,,crash,{rules}\n"),
    );
    let review = lab.run("review --log log.csv -s me -f json").json();
    let keys =
        ["games", "failed_games", "shots", "hunting_misses", "targeting_misses", "wasted_shots"];
    assert_eq!(keys.map(|key| number(&review[key])), [1.0, 1.0, 6.0, 2.0, 1.0, 1.0]);
    let worst = json!({"game": 7, "move": 2, "cell": "A1", "chance": 0.0, "best_cell": "A4", "best_chance": 1.0, "estimated": false});
    assert_eq!(review["worst"], json!([worst]));
    lab.run("review --log log.csv -s you").fails(2, "one of 'me'");
}

#[test]
fn exact_wastes_nothing_and_the_reference_plays_the_same_fleets() {
    let review = run("review -s exact -n 10 --seed 3 -f json").json();
    assert_eq!(review["wasted_shots"], 0.0);
    assert_eq!(review["worst"], json!([]));
    assert_eq!(
        review["reference"]["shots"],
        run("simulate -s lookahead -n 10 --seed 3").result()["mean"]
    );
}

#[test]
fn the_text_fits_a_screen_and_its_commands_show_the_moves() {
    let text = run("review -s hunt -n 10 --size 7").ok();
    assert!(text.lines().count() <= 23 && text.lines().all(|line| line.len() <= 80), "{text}");
    let (before, command) = text.split_once("\n  battleship ").unwrap();
    let cell = before.lines().last().unwrap().split(' ').nth(4).unwrap();
    let shown = run(command.lines().next().unwrap()).ok();
    assert_has(&shown, &format!(": {cell}, miss (0.0% to hit"));
    assert_eq!(shown.matches("Shot ").count(), 1);
}

#[test]
fn threads_do_not_change_a_review() {
    let review = |threads| run(&format!("review -s hunt -n 12 --size 7 -f json -j {threads}")).ok();
    assert_eq!(review(1), review(5));
    run("review -s hunt -j 2000").fails(2, "1024");
}

#[test]
fn odds_that_cost_too_much_are_estimated_and_it_says_so() {
    for rules in ["--size 26", "--size 12 --fleet 5,4,4,3,3,3,2,2"] {
        let review = run(&format!("review -s hunt -n 1 {rules} -f json")).json();
        assert!(number(&review["estimated_shots"]) > 0.0, "{review}");
        assert_eq!(review["unjudged_shots"], 0.0);
        assert_has(&run(&format!("review -s hunt -n 1 {rules}")).ok(), "judged by estimated odds");
    }
    let review = run("review -s hunt -n 3 --size 6 --fleet 3,2 -f json").json();
    assert_eq!(review["estimated_shots"], 0.0);
}

#[test]
fn the_command_for_an_estimated_move_works() {
    let text = run("review -s hunt -n 2 --size 12 --fleet 5,4,4,3,3,3,2,2").ok();
    let (before, command) = text.split_once("\n  battleship ").unwrap();
    let (_, weak) = before.rsplit_once(", shot ").unwrap();
    let (number_and_cell, _) = weak.split_once(" had about").unwrap();
    assert_has(&run(command.lines().next().unwrap()).ok(), &format!("Shot {number_and_cell},"));
}
