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

#[test]
fn views_without_operations_cost_nothing() {
    let text: String = (0..5000).map(|index| format!("(r,x{index},0)\n")).collect();
    let test = &parse_xi(&text, "apart").unwrap()[0];
    let Verdict::Executable(witness) = decision(test, model("SLOW"), Engine::Lazy).verdict else {
        panic!("reads of 0 can run");
    };
    assert_eq!(witness.views().len(), 5000);
}

#[test]
fn probing_gives_the_solver_a_bounded_number_of_clauses() {
    let (writer, reader) = ("(w,x,1).(w,x,2)".repeat(120), "(r,x,1).(r,x,2)".repeat(120));
    let text = format!("{writer}\n{reader}\n{}", "(w,y,1)\n".repeat(65));
    let options = Options::default().timeout(Duration::from_secs(3));
    let decided = decide(&parse_xi(&text, "dense").unwrap()[0], model("SC"), &options);
    assert_ne!(decided.verdict.is_executable(), Some(false));
    assert!(decided.stats.clauses < 2_000_000, "{}", decided.stats.clauses);
}
