#![no_main]

use xilab_models::{Model, SavedWitness, parse_xi};

// No witness may be accepted under SC or GAO, which forbid this test.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let test = parse_xi(include_str!("../../examples/sb.xi"), "SB").unwrap().remove(0);
    for saved in SavedWitness::parse_all(text).unwrap_or_default() {
        if let Some(model) = Model::named(saved.model()) {
            let accepted = saved.certify(&test, model).is_ok();
            assert!(!accepted || !["SC", "GAO"].contains(&model.name()));
        }
    }
});
