//! `xilab linearize`.

use serde_json::{Value, json};

use crate::xilab;

fn linearize(file: &str, more: &[&str]) -> (i32, Value) {
    let run =
        xilab(&[&["linearize", &format!("examples/{file}.par"), "--json"], more].concat(), "");
    (run.status, run.json().remove(0))
}

#[test]
fn the_sources_history_has_one_linearisation() {
    let history = |last| format!("β :ins(2); α :ins(1); β :=F; β :del; α :=T; β :={last}");
    let (status, found) = linearize("cell", &["--history", &history("T")]);
    assert_eq!(status, 0);
    assert_eq!(
        found["linearisations"],
        json!(["α:insert(1)=true; β:insert(2)=false; β:delete()=true"])
    );
    // The slide's line of text ends so, unlike its diagram and its linearisations.
    let (status, found) = linearize("cell", &["--history", &history("F")]);
    assert_eq!((status, &found["linearisations"]), (1, &json!([])));
}

#[test]
fn an_open_call_may_take_effect_or_not() {
    let orders = |history| linearize("cell", &["--history", history]).1["linearisations"].clone();
    assert_eq!(
        orders("a:insert(1); b:delete; b:=true"),
        json!(["a:insert(1)=true; b:delete()=true"])
    );
    assert_eq!(orders("a:insert(1); b:delete; b:=false"), json!(["b:delete()=false"]));
    assert_eq!(orders("b:delete; b:=true; a:insert(1)"), json!([]));
}

#[test]
fn the_cell_is_linearizable_and_its_bound_is_enough() {
    let (status, found) = linearize("cell", &[]);
    assert_eq!((status, &found["verdict"]), (0, &json!("holds")));
    let all = &found["bounds"][3];
    assert_eq!(all["threads"], json!(["alpha", "beta", "gamma"]));
    assert!(all["cycle_count"].as_u64().unwrap() < all["maximum"].as_u64().unwrap());
    assert_eq!(linearize("cell", &["--switches", &all["cycle_count"].to_string()]).0, 0);
    assert_eq!(linearize("cell", &["--switches", "1"]).0, 3);
    assert_eq!(linearize("cell", &["--max-visits", "50"]).0, 3);
}

#[test]
fn the_racy_cell_has_a_counterexample_that_replays() {
    let (status, found) = linearize("cell-racy", &[]);
    let trace = &found["counterexample"];
    assert_eq!(status, 1);
    for schedule in [&trace["schedule"], &trace["reordered"]] {
        let (status, again) = linearize("cell-racy", &["--replay", schedule.as_str().unwrap()]);
        assert_eq!((status, &again["history"]), (1, &trace["history"]));
    }
    assert_eq!(
        linearize("cell-racy", &["--history", trace["history"]["history"].as_str().unwrap()]).0,
        1
    );
    // Its runs without cycles are all fine, so the least number of cycles would be no bound.
    assert_eq!(linearize("cell-racy", &["--switches", "0"]).0, 3);
    assert_eq!(linearize("cell-racy", &["--switches", "1"]).0, 1);
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let table = [
        ("proc f() {} thread T { f(); }", "no `spec"),
        ("proc f() {} spec { proc g() {} } thread T { f(); }", "no procedure"),
        ("proc f() {} spec { proc f() {} } thread T {}", "no thread calls"),
        ("proc f() {} spec { proc f(a) {} } thread T { f(); }", "differs"),
        ("proc f() {} spec { proc f() { assert(false); } } thread T { f(); }", "itself fails"),
        (
            "proc f() {} spec { proc f() {} } thread T { parallel for (w in [1]) f(); }",
            "parallel for",
        ),
    ];
    for (text, cause) in table {
        let run = xilab(&["linearize", "-"], text);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
    for history in ["a:=true", "a:delete; a:delete", "a:push(1)", "a:insert", "insert(1)"] {
        assert_eq!(xilab(&["linearize", "examples/cell.par", "--history", history], "").status, 2);
    }
}
