use std::time::Duration;

use xilab_models::{Engine, Machine, Options, RandomTrace, StopReason, Verdict, decide, parse_xi};

use crate::{decision, model};

fn reason(verdict: Verdict) -> StopReason {
    match verdict {
        Verdict::Unknown(reason) => reason,
        known => panic!("expected unknown, found {}", known.name()),
    }
}

#[test]
fn small_engines_refuse_large_tests() {
    for size in [1000, 5000] {
        let test = RandomTrace::new(Machine::Sc, size).generate(1).unwrap();
        for engine in [Engine::Enumerate, Engine::Uniform] {
            let reason = reason(decision(&test, model("SC"), engine).verdict);
            assert!(matches!(reason, StopReason::TooLarge(_)), "{reason}");
        }
    }
}

#[test]
fn a_deadline_ends_each_engine_in_unknown() {
    let test = RandomTrace::new(Machine::Sc, 400).values(4).generate(1).unwrap();
    for engine in [Engine::Lazy, Engine::Uniform] {
        let options = Options::default().engine(engine).timeout(Duration::from_micros(20));
        assert_eq!(reason(decide(&test, model("SC"), &options).verdict), StopReason::Timeout);
    }
}

#[test]
fn final_memory_is_unknown_where_a_model_has_none() {
    let test = &parse_xi("(w,x,1)\n(w,x,2)\nfinal x = 1", "two").unwrap()[0];
    for model in xilab_models::Model::all() {
        let has_one = ["SC", "TSO", "PSO", "PC-G", "PC-D", "CC"].contains(&model.name());
        assert_eq!(
            decision(test, model, Engine::Auto).verdict.is_executable(),
            has_one.then_some(true),
            "{model}"
        );
    }
}
