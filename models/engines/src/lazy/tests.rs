//! No tuning changes a verdict. Small tests never reach the default thresholds, so they are run
//! here with thresholds that treat them as huge.

use xilab_core::{Model, Test};
use xilab_formats::parse_xi;

use super::{Tuning, decide};
use crate::outcome::Outcome;
use crate::{Engine, Machine, Options, RandomTrace, Stats};

pub fn tunings() -> [Tuning; 8] {
    let plain = Tuning { forward: false, one_memory: false, ..Tuning::default() };
    let weak = Tuning {
        root_levels: 0,
        levels: 0,
        joins_per_link: 0,
        presolve_effort: 0,
        cycle_effort: 1,
        quick_effort: 0,
        full_effort: 0,
        ..plain
    };
    let eager =
        Tuning { long_share: 5, root_levels: 0, few_writes: 99, joins_per_link: 64, ..plain };
    [
        plain,
        // The forward search goes first.
        Tuning { dense_candidates: 0, ..Tuning::default() },
        // Every process is short, and no path is known.
        Tuning { long_share: 0, clock_entries: 0, ..plain },
        // Some are long, and every variable has too many writes.
        Tuning { long_share: 4, clock_entries: 0, few_writes: 0, ..plain },
        // Nothing is inferred or contracted, and the lineariser gives up at once.
        weak,
        // So rounds fail, and the search under SC has its turns.
        Tuning { one_memory: true, ..weak },
        // Everything is encoded: at once, or after a round has learnt something.
        Tuning { patience: 0, ..eager },
        Tuning { patience: 1, ..eager },
    ]
}

fn is_executable(test: &Test, model: &Model, tuning: Tuning) -> bool {
    let context = || format!("{} with {tuning:?}\n{test}", model.name());
    let is_refuted = super::justify::tests::is_refuted(test, model, tuning);
    match decide(test, model, tuning, Options::default().deadline(), &mut Stats::default()) {
        Outcome::Found(witness) => {
            assert!(!is_refuted, "{}", context());
            witness.check(test, model).unwrap_or_else(|fault| panic!("{fault}: {}", context()));
            true
        }
        Outcome::Refuted(_) => {
            assert!(is_refuted, "{}", context());
            false
        }
        Outcome::Undecided(stop) => panic!("{stop}: {}", context()),
    }
}

/// How often each verdict came.
fn compare_with_uniform(tests: impl Iterator<Item = Test>) -> [usize; 2] {
    let mut counts = [0, 0];
    for test in tests {
        for model in Model::all() {
            let uniform = crate::decide(&test, model, &Options::default().engine(Engine::Uniform));
            let Some(expected) = uniform.verdict.is_executable() else { continue };
            for tuning in tunings() {
                assert_eq!(
                    is_executable(&test, model, tuning),
                    expected,
                    "{} with {tuning:?}\n{test}",
                    model.name()
                );
            }
            counts[usize::from(expected)] += 1;
        }
    }
    counts
}

#[test]
fn no_tuning_changes_the_verdict_on_a_trace_with_one_more_reader() {
    let counts = compare_with_uniform((0..40).map(|seed| {
        let trace = RandomTrace::new(Machine::Pso, 30).processes(5).variables(2).values(4);
        let text = format!(
            "{}(r,x0,1).(r,x1,2).(r,x0,2).(r,x1,1).(r,x0,1)",
            trace.generate(seed).unwrap()
        );
        parse_xi(&text, "t").unwrap().remove(0)
    }));
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn no_tuning_changes_the_verdict_on_random_operations() {
    let counts = compare_with_uniform((0..300).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let (variables, values) = (random.u8(1..4), random.u8(2..4));
        let mut text = String::new();
        for _ in 0..random.u8(2..7) {
            let operations =
                (0..random.u8(1..6)).map(|_| match (random.bool(), random.u8(..variables)) {
                    (true, variable) => format!("(w,x{variable},{})", random.u8(1..values)),
                    (false, variable) => format!("(r,x{variable},{})", random.u8(..values)),
                });
            text += &(operations.collect::<Vec<_>>().join(".") + "\n");
        }
        parse_xi(&text, "t").unwrap().remove(0)
    }));
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn no_tuning_loses_a_run() {
    for seed in 0..60 {
        let trace = RandomTrace::new(Machine::Sc, 100).processes(8).variables(3).values(24);
        let test = trace.generate(seed).unwrap();
        for tuning in tunings() {
            assert!(
                is_executable(&test, Model::named("SC").unwrap(), tuning),
                "{tuning:?}\n{test}"
            );
        }
    }
}
