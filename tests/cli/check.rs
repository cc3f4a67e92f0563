use crate::xilab;

#[test]
fn store_buffering_separates_sc_from_tso() {
    let run = xilab(&["check", "examples/sb.xi", "--model", "sc,TSO", "--json"], "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let verdicts: Vec<_> = run.json().iter().map(|line| line["verdict"].clone()).collect();
    assert_eq!(verdicts, ["not-executable", "executable"]);
}
