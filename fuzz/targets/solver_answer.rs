#![no_main]

use xilab_models::SolverAnswer;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match SolverAnswer::parse(text, 100) {
        Err(error) => xilab_fuzz::check_line(&error, text),
        Ok(SolverAnswer::Satisfiable(solution)) => {
            assert!(solution.is_sorted() && solution.iter().all(|v| (1..=100).contains(v)));
        }
        Ok(_) => {}
    }
});
