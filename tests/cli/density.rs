//! The strength of `density` and `parity` where they must guess which ships are sunk.

use crate::support::*;

fn mean(arguments: &str) -> f64 {
    number(&run(&format!("simulate -n 20k --seed 5 -s {arguments}")).result()["mean"])
}

#[test]
fn they_cope_with_clusters_when_no_sinking_is_announced() {
    for (arguments, most) in
        [("density --placer clustered", 48.26), ("parity --placer clustered", 49.0)]
    {
        let mean = mean(&format!("{arguments} --announce none"));
        assert!(mean <= most, "{arguments}: {mean}");
    }
}

#[test]
fn density_copes_with_ten_ships_when_no_sinking_is_announced() {
    let mean = mean("density --announce none --fleet 4,3,3,2,2,2,1,1,1,1");
    assert!(mean < 86.0, "{mean}");
}

#[test]
fn density_uses_the_length_of_a_hit() {
    let report = |level| run(&format!("simulate -s density -n 20k --luck --announce {level}"));
    let mean = |level| number(&report(level).result()["adjusted"]["mean"]);
    assert!(mean("hit-length") < mean("length") - 0.05);
}

#[test]
fn a_length_that_tells_nothing_costs_density_nothing() {
    let mean = |level| mean(&format!("density --fleet 2,2,2,2 --announce {level}"));
    assert!(mean("hit-length") < mean("length") + 0.1);
}
