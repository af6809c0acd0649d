use crate::support::*;

#[test]
fn it_is_within_half_a_percent_of_optimal_on_small_boards() {
    for (rules, optimal) in [
        ("--size 3 --fleet 2", 54.0),
        ("--size 4 --fleet 3", 90.0),
        ("--size 3 --fleet 3,2 --announce length", 239.0),
        ("--size 3 --fleet 3,2", 240.0),
        ("--size 4 --fleet 3,2 --announce length", 2311.0),
    ] {
        let result = run(&format!("simulate -s lookahead --exhaustive {rules}")).result();
        let total = number(&result["total_shots"]);
        assert!((optimal..=1.005 * optimal).contains(&total), "{rules}: {total}");
    }
}

#[test]
fn its_policy_beats_the_likeliest_cell() {
    let mean = |strategy: &str| {
        let command = format!("simulate -s {strategy} --announce length -n 10k --seed 77");
        number(&run(&command).result()["mean"])
    };
    let policy = mean("lookahead:effort=0");
    let likeliest = mean("exact");
    assert!(policy < 44.25, "{policy}");
    assert!(policy < likeliest - 0.2, "{policy} against {likeliest}");
}

#[test]
fn it_plays_on_where_counting_is_out_of_reach() {
    let result =
        run("simulate -s lookahead --size 26 --fleet 9,8,7,6,5,5,4,4,3 --announce cells -n 1")
            .result();
    assert!(number(&result["mean"]) < 300.0);
    assert_eq!(run("advise -f json").json()["strategy"], "lookahead");
}

#[test]
fn it_beats_the_likeliest_cell_under_rules_that_it_never_trained_on() {
    for rules in ["--size 7x9 --fleet 4,3,2", "--size 13x5 --fleet 5,3,2 --no-touch"] {
        let report =
            run(&format!("compare lookahead:effort=0 exact {rules} -n 2000 --luck -f json")).json();
        assert_eq!(report["comparisons"][0]["adjusted"]["verdict"], "a_better", "{rules}");
    }
}

#[test]
fn it_hunts_a_lone_ship_almost_as_well_as_is_possible() {
    let mean = number(&run("simulate -s lookahead --fleet 5 --exhaustive").result()["mean"]);
    assert!((13.633..=13.70).contains(&mean), "{mean}");
}

#[test]
fn effort_saves_shots() {
    let report = run("compare lookahead:effort=8 lookahead:effort=0 --size 5 --fleet 4,3 \
                      --exhaustive -f json")
    .json();
    let total = |index: usize| number(&report["results"][index]["total_shots"]);
    assert!(total(0) < total(1), "{report}");
}
