#![no_main]

use std::time::Duration;

use xilab_programs::{Limits, Method, Program, draw, explore, linearize, ndseq, pasts, replay};

// A program that parses also goes briefly through each analysis.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<xilab_programs::Schedule>();
    let Ok(program) = Program::parse("fuzz", text) else { return };
    let limits = Limits::default().steps(30).visits(60).timeout(Duration::from_millis(20));
    let [all, unfolding, lfs] =
        [Method::All, Method::Unfolding, Method::Lfs].map(|by| explore(&program, by, &limits));
    for found in [unfolding, lfs] {
        if all.reason.or(found.reason).is_none() {
            assert_eq!((found.verdict, found.events), (all.verdict, all.events));
        }
        if let Some(failure) = found.failures.first() {
            assert!(replay(&program, &failure.schedule).unwrap().failures.contains(failure));
        }
    }
    assert_eq!(pasts(&program, 2, 1, &limits).rejected_tests, 0);
    let _ = draw(&program, &limits.clone().steps(2)).map(|drawing| drawing.svg());
    let _ = linearize(&program, None, &limits);
    let _ = xilab_programs::linearize_history(&program, text.lines().next().unwrap_or(""), &limits);
    ndseq(&program, None, &limits);
});
