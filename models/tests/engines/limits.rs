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

/// An algorithm may run one short loop for each of many views, and nothing else that looks.
#[test]
fn a_tight_loop_looks_at_the_deadline_on_its_first_step() {
    let passed = xilab_models::Deadline::after(Some(Duration::ZERO));
    assert_eq!([0, 1].map(|step| passed.check_at(step)), [Err(StopReason::Timeout), Ok(())]);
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

/// Each read has six candidates, and each two candidates on different variables could clash.
#[test]
fn crossing_candidates_take_far_fewer_clauses_than_their_pairs() {
    let clauses = |variables: usize| {
        let each = |text: &dyn Fn(usize) -> String| (0..variables).map(text).collect::<String>();
        let writer = each(&|x| format!("(w,x{x},1)")).repeat(6);
        let reader = each(&|x| format!("(w,x{0},2).(r,x{0},1)", variables - 1 - x));
        let test = &parse_xi(&format!("{writer}\n{reader}"), "crossing").unwrap()[0];
        let decided = decision(test, model("SC"), Engine::Lazy);
        // The reader goes against the writer's order, so it needs one pass for each variable.
        assert_eq!(decided.verdict.is_executable(), Some(false));
        decided.stats.clauses
    };
    let (small, large) = (clauses(100), clauses(1000));
    assert!(small > 0 && large < 20 * small, "{small} and {large}");
}
