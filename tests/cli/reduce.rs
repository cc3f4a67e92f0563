use crate::xilab;

#[test]
fn the_talks_formula_gives_the_talks_test() {
    let run = xilab(&["reduce", "examples/talk.cnf"], "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let expected = "\
# source: examples/talk.cnf (p cnf 2 2), via xi
# range: SC ≤ SLOW
# size: 11 operations, 5 processes of length at most 4, 1 variable
test talk
True_1: (w,ξ,c1).(w,ξ,v1)
False_1: (w,ξ,c2).(w,ξ,v1)
True_2: (w,ξ,c1).(w,ξ,v2)
False_2: (w,ξ,v2)
Eval: (r,ξ,v1).(r,ξ,v2).(r,ξ,c1).(r,ξ,c2)
";
    assert_eq!(run.out, expected);
}

#[test]
fn a_shuffled_test_keeps_its_verdict_and_nothing_else() {
    for (formula, verdict) in [("1 2 0 -1 0", "executable"), ("1 0 -1 0", "not-executable")] {
        let shuffled =
            |seed| xilab(&["reduce", "-", "--via", "reader", "--shuffle", seed], formula).out;
        let test = shuffled("1");
        assert!(test == shuffled("1") && test != shuffled("2"));
        assert!(!test.contains('#') && !test.contains("Judge") && !test.contains("done"), "{test}");
        assert_eq!(
            xilab(&["check", "-", "--model", "SC", "--json"], test).json()[0]["verdict"],
            verdict
        );
    }
}

#[test]
fn a_wrong_header_is_a_warning() {
    let run = xilab(&["reduce", "-"], "p cnf 2 3\n1 2 0\n");
    assert_eq!(run.status, 0);
    assert_eq!(run.err, "warning: standard input:1: the header says 3 clauses, but there is 1\n");
}

#[test]
fn bad_input_leaves_the_output_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("kept.cnf");
    let path = file.to_str().unwrap();
    std::fs::write(&file, "p cnf 1 1\n1 0\n").unwrap();
    let run = xilab(&["reduce", "-", "-o", path], "p cnf 1 1\n1 one 0\n");
    assert!(
        run.status == 2 && run.err.starts_with("error: standard input:2: `one`"),
        "{}",
        run.err
    );
    assert_eq!(xilab(&["reduce", path, "-o", path], "").status, 2);
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "p cnf 1 1\n1 0\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
