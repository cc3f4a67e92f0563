use serde_json::{Value, json};

use crate::xilab;

const IRIW: &str = "examples/iriw.xi";

fn witness(file: &str, model: &str) -> Value {
    xilab(&["check", file, "--model", model, "--witness", "-"], "").json().remove(0)
}

#[test]
fn every_saved_witness_is_certified() {
    let saved = tempfile::NamedTempFile::new().unwrap();
    let (file, saved) = ("models/tests/data/separating.xi", saved.path().to_str().unwrap());
    let checked = xilab(&["check", file, "--json", "--witness", saved], "").json();
    let executable = checked.iter().filter(|line| line["verdict"] == "executable");
    let line = |line: &Value| {
        format!(
            "{}: certified executable under {}\n",
            line["test"].as_str().unwrap(),
            line["model"].as_str().unwrap()
        )
    };
    let run = xilab(&["certify", file, saved], "");
    assert_eq!((run.status, run.out), (0, executable.map(line).collect()));
}

#[test]
fn tampered_witnesses_are_rejected() {
    type Change = fn(&mut Value);
    let changes: [(Change, &str); 6] = [
        (|w| w["sources"][0][1] = json!(1), "no source of its variable and value"),
        (|w| w["views"][2]["order"].as_array_mut().unwrap().swap(0, 1), "not its source"),
        (|w| w["views"][2]["order"] = json!([3, 0, 2, 1]), "too early for `po`"),
        (|w| drop(w["views"].as_array_mut().unwrap().pop()), "missing from the view of P3"),
        (|w| w["model"] = json!("SC"), "rejected under SC"),
        (|w| w["sha256"] = json!("00"), "no test in"),
    ];
    let genuine = witness(IRIW, "PRAM");
    assert_eq!(xilab(&["certify", IRIW, "-"], genuine.to_string()).status, 0);
    for (change, cause) in changes {
        let mut forged = genuine.clone();
        change(&mut forged);
        let run = xilab(&["certify", IRIW, "-"], format!("{genuine}\n{forged}"));
        assert!(run.status == 1 && run.out.contains(cause), "{cause}: {}{}", run.out, run.err);
    }
}

#[test]
fn a_witness_of_another_test_or_model_is_rejected() {
    let mut other = witness("examples/sb.xi", "PRAM");
    assert_eq!(xilab(&["certify", IRIW, "-"], other.to_string()).status, 1);
    let run = xilab(&["certify", "examples/sb.xi", "-", "--model", "Causal"], other.to_string());
    assert!(run.status == 1 && run.out.contains("under PRAM, not Causal"), "{}", run.out);
    other["sha256"] = witness(IRIW, "PRAM")["sha256"].clone();
    assert_eq!(xilab(&["certify", IRIW, "-"], other.to_string()).status, 1);
}

#[test]
fn an_own_model_must_be_given() {
    let own = ["--model-file", "examples/models/gdo.yaml"];
    let saved = xilab(&[&["check", IRIW, "--witness", "-"], &own[..]].concat(), "").out;
    assert_eq!(xilab(&[&["certify", IRIW, "-"], &own[..]].concat(), &saved).status, 0);
    let run = xilab(&["certify", IRIW, "-"], &saved);
    assert!(run.status == 2 && run.err.contains("--model-file"), "{}", run.err);
}

#[test]
fn what_is_no_witness_is_bad_input() {
    let mut later = witness(IRIW, "PRAM");
    later["version"] = json!(2);
    for text in [String::new(), "{".to_owned(), later.to_string()] {
        assert_eq!(xilab(&["certify", IRIW, "-"], text).status, 2);
    }
}
