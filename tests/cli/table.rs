use crate::xilab;

const EXPECTED: &str = include_str!("../data/table.csv");

#[test]
fn all_cells_follow_from_the_checks() {
    let run = xilab(&["table", "--format", "csv"], "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    assert_eq!(run.out, EXPECTED);
}

#[test]
fn the_published_results_give_the_talks_cells_and_marks() {
    let run = xilab(&["table", "--published", "--format", "markdown"], "");
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    let rows = run.out.lines().skip(2).take(14);
    let cells = rows.flat_map(|row| row.split('|').skip(2).take(4).map(str::trim));
    let expected =
        EXPECTED.lines().skip(1).map(|row| match row.split(',').collect::<Vec<_>>()[2..] {
            [_, _, "no", _] => String::new(),
            [class, result, _, "no"] => format!("{class} (by {result})"),
            [class, result, ..] => {
                format!("{class}{}", "₀₁₂₃₄₅₆₇".chars().nth(result.parse().unwrap()).unwrap())
            }
            _ => unreachable!(),
        });
    assert_eq!(cells.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    assert!(!run.out.contains('†') && !run.out.contains("reader"));
}

#[test]
fn without_verdicts_there_are_no_cells() {
    let run = xilab(&["table", "--timeout", "0", "--format", "json"], "");
    assert_eq!(run.status, 3);
    let table = &run.json()[0];
    assert_eq!(table["cells"], serde_json::json!([]));
    let results = table["results"].as_array().unwrap();
    assert_eq!(results.len(), 12);
    assert!(results.iter().all(|result| result["outcome"] == "unknown"));
}
