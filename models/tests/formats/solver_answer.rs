use xilab_models::SolverAnswer::{self, *};

use crate::{assert_fails, saved_otherwise};

#[test]
fn competition_and_minisat_answers_are_read() {
    let competition = "c 12 clauses\ns SATISFIABLE\nv 3 -2\nv 1 0\nc exit 10\n";
    let others = ["SAT\n1 -2 3 0\n", "| 1 2 |\nsat\nV 3 1"].map(String::from);
    for text in saved_otherwise(competition).into_iter().chain(others) {
        assert_eq!(SolverAnswer::parse(&text, 3), Ok(Satisfiable(vec![1, 3])), "{text:?}");
    }
    assert_eq!(SolverAnswer::parse("c SAT\ns UNSATISFIABLE", 3), Ok(Unsatisfiable));
    assert_eq!(SolverAnswer::parse("UNSAT\n", 3), Ok(Unsatisfiable));
    assert_eq!(SolverAnswer::parse("INDET\n", 3), Ok(Unknown));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("SAT\n1 4 0", 2, "answers another one"),
        ("v 1\nv -1", 2, "both true and false"),
        ("v 1 x", 1, "a literal"),
        ("v -2147483648", 1, "answers another one"),
        ("SAT\nUNSAT", 2, "contradicts"),
        ("UNSAT\n1 0", 2, "denies"),
        ("CPU time: 0 s\nSATISFIABLE", 2, "no solution"),
        ("c a formula\np cnf 3 1\n1 2 3 0", 2, "a formula"),
        ("", 1, "no answer"),
    ] {
        assert_fails(SolverAnswer::parse(text, 3), line, cause);
    }
}
