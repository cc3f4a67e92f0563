//! `encode` and `decode`.

use xilab_models::sat::Solver;
use xilab_models::{Deadline, Model};

use crate::xilab;

const SB: &str = "examples/sb.xi";

/// What a solver would print.
fn solve(dimacs: &str) -> String {
    let mut solver = Solver::new();
    let mut lines = dimacs.lines().filter(|line| !line.starts_with('c'));
    let header: Vec<i32> =
        lines.next().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    assert_eq!(lines.clone().count(), header[1] as usize);
    lines.for_each(|line| {
        solver.add(line.split(' ').map(|word| word.parse().unwrap()).take_while(|&l| l != 0))
    });
    let Some(solution) = solver.solve(Deadline::default()).unwrap() else {
        return "s UNSATISFIABLE".into();
    };
    let literals =
        (1..=header[0]).map(|v| format!("v {}\n", if solution.holds(v) { v } else { -v }));
    format!("s SATISFIABLE\n{}v 0\n", literals.collect::<String>())
}

#[test]
fn a_solution_becomes_a_witness_that_certify_accepts() {
    for model in Model::all().iter().map(Model::name) {
        let answer = solve(&xilab(&["encode", SB, "--model", model], "").out);
        let run = xilab(&["decode", SB, "--model", model, "--witness", "-"], answer);
        assert_eq!(run.status, 0);
        if ["SC", "GAO"].contains(&model) {
            assert!(run.out.is_empty() && run.err.contains("not-executable"), "{}", run.err);
        } else {
            assert_eq!(xilab(&["certify", SB, "-", "--model", model], run.out).status, 0);
        }
    }
}

#[test]
fn the_variable_map_says_what_the_solution_means() {
    let dimacs = xilab(&["encode", "-", "--model", "SC"], "(r,x,1)\n(w,x,1)").out;
    let answer = solve(&dimacs);
    let holds = |meaning: &str| {
        let variable =
            dimacs.lines().find_map(|line| line.strip_prefix("c variable ")?.strip_suffix(meaning));
        answer.contains(&format!("v {}\n", variable.unwrap().trim()))
    };
    assert!(dimacs.contains("c operation 1 (w,x,1) P1\n"));
    assert!(holds("source 0 1") && !holds("view all 0 1"), "{dimacs}");
}

#[test]
fn a_wrong_answer_is_not_believed() {
    let decode = |answer: &str| xilab(&["decode", SB, "--model", "SC"], answer).status;
    assert_eq!(["SAT\n1 2 3 0", "SAT\n9999 0", "", "s UNKNOWN"].map(decode), [1, 2, 2, 3]);
}

#[test]
fn one_test_must_be_chosen() {
    let run = xilab(&["encode", "examples/traces.axe", "--model", "SC"], "");
    assert!(run.status == 2 && run.err.contains("--test NAME"), "{}", run.err);
    assert_eq!(
        xilab(&["encode", "examples/traces.axe", "-m", "SC", "--test", "two writes each"], "")
            .status,
        0
    );
}
