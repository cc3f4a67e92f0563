use std::fs;

use crate::xilab;

/// The output with single spaces, as its columns are not the point.
fn explained(args: &[&str], input: &str) -> String {
    let run = xilab(&[&["explain"], args].concat(), input);
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    run.out.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_manual_shows_what_explain_prints() {
    let manual = fs::read_to_string("docs/explain.md").unwrap();
    for (file, model) in [("examples/sb.xi", "SC"), ("examples/sb.xi", "TSO")] {
        let out = xilab(&["explain", file, "--model", model], "").out;
        assert!(manual.contains(&out) && out.lines().count() > 10, "{out}");
    }
    let picture =
        xilab(&["explain", "examples/wrc.xi", "--model", "SC", "--format", "svg"], "").out;
    assert_eq!(picture, fs::read_to_string("docs/cycle.svg").unwrap());
}

#[test]
fn a_view_is_shown_step_by_step() {
    let text = explained(&["-", "-m", "SC"], "(w,x,1).(w,x,2)\n(r,x,1)");
    assert!(text.contains("◄ (w,x,1).(r,x,1).(w,x,2)"), "{text}");
    assert!(text.ends_with("2 P1[1] (r,x,1) x: 1 from P0[1] 3 P0[2] (w,x,2) x: 2"), "{text}");
}

#[test]
fn a_choice_of_sources_gives_cases() {
    let text = explained(&["-", "-m", "CC"], "(w,x,1)\n(w,x,1)\n(w,y,1).(r,x,1).(r,x,0)");
    assert!(text.contains("A core of 4 of the 5 operations"), "{text}");
    assert!(
        text.contains("Case 1: P2[2] (r,x,1) reads from P0[1].") && text.contains("Case 2:"),
        "{text}"
    );
    assert!(explained(&["-", "-m", "LOCAL"], "(w,x,1).(r,x,2)").contains("nobody writes 2 to x"));
}

#[test]
fn the_core_of_a_long_trace_can_be_saved() {
    let core = tempfile::NamedTempFile::with_suffix(".axe").unwrap();
    let trace = xilab(
        &["generate", "trace", "--machine", "TSO", "--operations", "10000", "--violation"],
        "",
    )
    .out;
    explained(&["-", "-m", "TSO", "--core", core.path().to_str().unwrap()], &trace);
    assert!(fs::read_to_string(&core).unwrap().matches(": M[").count() <= 10);
    let run = xilab(&["check", core.path().to_str().unwrap(), "-m", "TSO", "--json"], "");
    assert_eq!(run.json()[0]["verdict"], "not-executable");
}

#[test]
fn names_stay_text_in_pictures() {
    let test = "test \"<script>\"\n\"a_b%\\\\\": (r,\"=1+1\",\"\\\"&\").(w,\"=1+1\",\"\\\"&\")\n\"\\u0000]]>\":";
    for model in ["SC", "LOCAL"] {
        let svg = explained(&["-", "-m", model, "--format", "svg"], test);
        assert!(
            svg.contains(">&lt;script&gt; is not") && svg.contains(r#">(r,"=1+1","\"&amp;")<"#),
            "{svg}"
        );
        assert!(!svg.contains("<script") && !svg.contains('\0') && !svg.contains("]]>"));
        let dot = explained(&["-", "-m", model, "--format", "dot"], test);
        assert!(dot.contains(r#"label="(r,\"=1+1\",\"\\\"&amp;\")\na_b%\\[1]""#), "{dot}");
    }
}

#[test]
fn unknown_and_too_large_are_said() {
    let run = xilab(&["explain", "examples/sb.xi", "-m", "SC", "--timeout", "0"], "");
    assert!(run.status == 3 && run.err.contains("timeout"), "{}", run.err);
    let run = xilab(&["explain", "-", "-m", "SC", "--format", "svg"], "(w,x,1)".repeat(301));
    assert!(
        run.status == 2 && run.out.is_empty() && run.err.contains("at most 300"),
        "{}",
        run.err
    );
}
