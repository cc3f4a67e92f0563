//! `xilab pasts`.

use serde_json::Value;

use crate::xilab;

fn outcomes(sample: &Value) -> &[Value] {
    sample["outcomes"].as_array().unwrap()
}

#[test]
fn iriw_has_fifteen_outcomes() {
    let run = xilab(&["pasts", "examples/iriw.par", "--runs", "2000", "--seed", "7", "--json"], "");
    let found = run.json().remove(0);
    assert_eq!((run.status, outcomes(&found).len()), (0, 15));
    for outcome in outcomes(&found) {
        assert_ne!(["R1.a", "R1.b", "R2.c", "R2.d"].map(|x| &outcome["values"][x]), [1, 0, 1, 0]);
    }
    let tests = xilab(&["pasts", "examples/iriw.par", "--tests", "-"], "").out;
    let verdicts = xilab(&["check", "-", "--model", "SC", "--json"], tests).json();
    assert_eq!(Vec::from_iter(verdicts.iter().map(|line| &line["verdict"])), ["executable"; 15]);
}

#[test]
fn the_long_race_reaches_every_value() {
    let found = xilab(&["pasts", "examples/long-race.par", "--runs", "3030", "--json"], "")
        .json()
        .remove(0);
    assert_eq!(outcomes(&found).len(), 101);
    assert!(
        outcomes(&found)
            .iter()
            .all(|outcome| (10..60).contains(&outcome["count"].as_u64().unwrap()))
    );
    assert!(outcomes(&found["random"]).len() < 20);
}

#[test]
fn the_seed_decides_the_bytes() {
    let with = |seed| xilab(&["pasts", "examples/lost-update.par", "--seed", seed], "");
    assert_eq!(with("1").out, with("1").out);
    assert_ne!(with("1").out, with("2").out);
    assert_eq!(with("1").status, 1);
}

#[test]
fn an_endless_loop_is_unknown() {
    let run = xilab(
        &["pasts", "-", "--runs", "3", "--max-steps", "50"],
        "shared x; thread T { while (x == 0) {} }",
    );
    assert!(
        run.status == 3 && run.out.contains("unknown: a run passed the bound of 50 steps"),
        "{}",
        run.out
    );
}
