//! `xilab ndseq`.

use serde_json::{Value, json};

use crate::xilab;

const SEARCH: &str = include_str!("../../examples/branch-and-bound.par");
const RACY: &str = include_str!("../../examples/branch-and-bound-racy.par");
const COUNTING: &str = include_str!("../../examples/branch-and-bound-counting.par");

fn ndseq(text: &str, more: &[&str]) -> (i32, Value) {
    let run = xilab(&[&["ndseq", "-", "--json"], more].concat(), text);
    (run.status, run.json().remove(0))
}

#[test]
fn the_search_passes_and_each_outcome_has_a_twin() {
    let (status, found) = ndseq(SEARCH, &[]);
    assert_eq!((status, &found["deterministic"][0]["verdict"]), (0, &json!("holds")));
    let outcomes = found["outcomes"].as_array().unwrap();
    let values = Vec::from_iter(outcomes.iter().map(|outcome| &outcome["values"]));
    assert_eq!(values, [&json!({"best": 3, "solution": 4}), &json!({"best": 3, "solution": 6})]);
    for outcome in outcomes {
        let (status, twins) = ndseq(SEARCH, &["--replay", outcome["schedule"].as_str().unwrap()]);
        assert_eq!((status, &twins["twin"]["outcome"]), (0, &outcome["values"]));
    }
}

#[test]
fn the_choice_makes_pruning_a_right_mover() {
    let claims = |text: &str| {
        let reduction = &ndseq(text, &[]).1["reduction"];
        (reduction["movers"][1]["right"]["moves"].clone(), reduction["blocks"][0]["atomic"].clone())
    };
    assert_eq!(claims(SEARCH), (json!("yes"), json!(true)));
    assert_eq!(claims(&SEARCH.replace(" && *", "")), (json!("no"), json!(false)));
}

#[test]
fn without_atomic_it_fails() {
    let (status, found) = ndseq(RACY, &[]);
    let added = &found["counterexample"];
    assert_eq!(status, 1);
    let (status, twins) = ndseq(RACY, &["--replay", added["schedule"].as_str().unwrap()]);
    assert_eq!(
        (status, &twins["run"]["outcome"], &twins["twin"]),
        (1, &added["values"], &Value::Null)
    );
}

#[test]
fn counting_needs_the_choice() {
    assert_eq!(ndseq(COUNTING, &[]).0, 0);
    let (status, found) = ndseq(&COUNTING.replace(" && *", ""), &[]);
    assert_eq!(
        (status, &found["counterexample"]["values"]),
        (1, &json!({"best": 3, "searched": 2}))
    );
}

#[test]
fn the_best_solution_is_not_deterministic() {
    let text = SEARCH.replace("assert (best == best')", "assert (solution == solution')");
    let (status, found) = ndseq(&text, &[]);
    let pair = &found["deterministic"][0]["counterexample"];
    assert_eq!(
        (status, [&pair[0]["after"], &pair[1]["after"]]),
        (1, [&json!("solution=4"), &json!("solution=6")])
    );
}

#[test]
fn bounds_end_in_unknown() {
    assert_eq!(ndseq(SEARCH, &["--max-visits", "20"]).0, 3);
    assert_eq!(ndseq("shared x; thread T { while (true) x = 1; }", &[]).0, 3);
}
