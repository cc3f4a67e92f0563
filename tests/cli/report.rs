use serde_json::{Value, json};

use crate::lab::Lab;

/// Two inputs of three samples, with these times in place of the measured ones. `None` is a timeout.
fn with_times(times: [Option<f64>; 6]) -> Lab {
    let lab = Lab::new(
        "formulas: {family: planted, variables: [3, 4], ratio: 1, samples: 3}\nreductions: xi\nmodels: SC",
    );
    assert_eq!(lab.xilab("run grid.yaml --out out --jobs 1").status, 0);
    let timed = |(mut record, seconds): (Value, Option<f64>)| {
        record["decide_seconds"] = json!(seconds);
        record["cadical"]["seconds"] = json!(0.5);
        if seconds.is_none() {
            (record["outcome"], record["verdict"]) = (json!("timeout"), json!("unknown"));
        }
        format!("{record}\n")
    };
    lab.write(
        "out/results.jsonl",
        &lab.records().into_iter().zip(times).map(timed).collect::<String>(),
    );
    lab
}

#[test]
fn timeouts_are_shown_and_never_averaged_in() {
    let lab = with_times([Some(1.0), Some(2.0), None, Some(4.0), None, None]);
    let summary = &lab.xilab("report out --format json").json()[0]["summary"];
    let of = |key: &str| json!([summary[0][key], summary[1][key]]);
    assert_eq!(of("timeouts"), json!([1, 2]));
    assert_eq!(of("median_seconds"), json!([2.0, null]));
    assert_eq!(of("median_ratio"), json!([4.0, null]));

    let text = lab.xilab("report out").out;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        text.contains("Jobs: 6 (3 decided, 3 timeout)") && text.contains("SC | 3/3 +3?"),
        "{text}"
    );
    assert!(text.contains("| 2/3 | 1 | 0 | 2.00 s | timeout | 4.00"), "{text}");
    assert!(text.contains("| 1/3 | 2 | 0 | timeout | timeout | timeout"), "{text}");
    assert_eq!(lab.rows("out")[2]["decide_seconds"], "");

    let page = lab.xilab("report out --format html").out;
    assert_eq!((page.matches("<svg").count(), page.matches("limit reached").count()), (3, 2));
}

#[test]
fn a_page_is_drawn_even_if_no_job_finished() {
    let page = with_times([None; 6]).xilab("report out --format html");
    assert!(page.status == 0 && page.out.contains("limit reached") && !page.out.contains("NaN"));
}

#[test]
fn users_text_stays_text_and_the_page_loads_nothing() {
    let lab = Lab::new(
        "name: \"<script>\\e[2J\"\nformulas: {files: '*/*.cnf'}\nreductions: xi\nmodels: own.yaml",
    );
    lab.write("=<img>,\"/a.cnf", "p cnf 1 1\n1 0\n");
    lab.write("own.yaml", "name: <b>&\nviews: {scope: all, respects: [po]}");
    lab.run(0);
    assert_eq!(lab.rows("out")[0]["file"], "'=<img>,\"/a.cnf");
    assert!(!lab.xilab("report out").out.contains('\x1b'));
    assert_eq!(lab.xilab("report out -o page.html").status, 0);
    let page = lab.read("page.html");
    assert!(page.contains("&lt;b&gt;&amp;"));
    for markup in ["<script", "<img", "<b>", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(markup), "{markup}");
    }
}

#[test]
fn missing_jobs_and_missing_folders_are_told() {
    let lab = with_times([Some(1.0); 6]);
    assert_eq!(lab.xilab("report out -o out/results.jsonl").status, 2);
    lab.write("out/results.jsonl", &format!("{}\n", lab.records()[0]));
    assert!(lab.xilab("report out").out.contains("Jobs: 6 (1 decided, 5 not run yet)"));
    for (folder, cause) in [("gone", "cannot read the results folder"), ("tmp", "has no results")] {
        let run = lab.xilab(&format!("report {folder}"));
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}
