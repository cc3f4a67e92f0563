//! Both versions of a program against the exhaustive explorer.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::random::{DECLARATIONS, Generator, parse, seeds};
use crate::{Method, explore};

/// The shared values in the exhaustive explorer's outcomes.
fn explored(text: &str) -> Option<BTreeSet<Vec<i64>>> {
    let found = explore(&parse(text), Method::All, &Limits::default().visits(3000));
    let shared =
        |values: &Values| values.iter().filter(|(x, _)| !x.contains('.')).map(|(_, v)| v).collect();
    found
        .reason
        .is_none()
        .then(|| found.outcomes.iter().map(|outcome| shared(&outcome.values)).collect())
}

#[test]
fn the_sequential_version_is_the_loop_with_atomic_iterations() {
    let mut verdicts = Vec::new();
    for seed in seeds(300) {
        let body = Generator::new(seed, false).parallel_for(3);
        let text = format!("{DECLARATIONS}thread main {{ local r; {body} }}");
        let serial = ["unlock(m);", "unlock(n);", "lock(m);", "lock(n);"]
            .iter()
            .fold(text.replace("&& *", "&& (0 + *)"), |text, lock| text.replace(lock, ""))
            .replace("[0, 1]) {", "[0, 1]) atomic {");
        let (Some(parallel), Some(sequential)) = (explored(&text), explored(&serial)) else {
            continue;
        };
        let (program, limits) = (parse(&text), Limits::default());
        let found = ndseq(&program, None, &limits);
        assert_eq!(
            (found.outcomes.len(), found.sequential_outcomes),
            (parallel.len(), sequential.len()),
            "{text}"
        );
        assert_eq!(found.verdict == Verdict::Holds, parallel.is_subset(&sequential), "{text}");
        for outcome in &found.outcomes {
            let twins = ndseq_run(&program, &outcome.schedule, &limits).unwrap();
            assert_eq!(twins.verdict == Verdict::Holds, outcome.twin.is_some());
            if let Some(twin) = twins.twin {
                assert_eq!(twin.outcome, twins.run.outcome);
                let iterations =
                    twin.steps.iter().map(|step| &step.thread).dedup().filter(|t| *t != "main");
                assert!(iterations.clone().all_unique(), "{text}");
            }
        }
        verdicts.push(found.verdict);
    }
    let fails = verdicts.iter().filter(|&&verdict| verdict == Verdict::Fails).count();
    assert!(fails > 10 && verdicts.len() - fails > 100, "{fails} of {} fail", verdicts.len());
}

#[test]
fn a_deterministic_block_compares_runs_that_start_alike() {
    let verdict = |pre: &str, post: &str| {
        let text = format!(
            "shared data[2], sum, last; thread main {{ data[0] = *; deterministic {pre} {{
             parallel for (w in 0..2) {{ atomic {{ sum += data[w]; last = w; }} }} }} assert ({post}); }}"
        );
        ndseq(&parse(&text), None, &Limits::default()).verdict
    };
    assert_eq!(verdict("assume (data == data')", "sum == sum'"), Verdict::Holds);
    assert_eq!(verdict("assume (data[0] < data'[0])", "sum + 1 == sum'"), Verdict::Holds);
    assert_eq!(verdict("", "sum == sum'"), Verdict::Fails);
    assert_eq!(verdict("assume (data == data')", "last == last'"), Verdict::Fails);
}

#[test]
fn an_incomplete_sequential_search_refutes_nothing() {
    // Only the sequential version can take the long way, and it does reach the lost update's 1.
    let text = "shared x; thread main { parallel for (w in 0..2) { x++; }
                if (!(true && *)) { for (i in 0..50) x = 1; } }";
    let verdict = |steps| ndseq(&parse(text), None, &Limits::default().steps(steps)).verdict;
    assert_eq!((verdict(20), verdict(100)), (Verdict::Unknown, Verdict::Holds));
}
