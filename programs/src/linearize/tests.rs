//! The monitor, the reordering and CycleCount against the exhaustive explorer.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::*;
use crate::explore::{Visit, for_each_run};
use crate::machine::Step;
use crate::random::{DECLARATIONS, Generator, parse, seeds};

/// Two operations with random bodies, specified by the same bodies.
fn random_object(seed: u64) -> String {
    let mut generator = Generator::new(seed, seed.is_multiple_of(4));
    let procedures: String = ["f", "g"]
        .map(|name| format!("proc {name}(r) {{ {} return r; }}\n", generator.block(2, 1, false)))
        .concat();
    // Without a common variable, most operations would be linearizable for no good reason.
    let procedures = match seed % 3 {
        0 => procedures,
        1 => procedures.replace('y', "x").replace("a[0]", "x"),
        _ => procedures.replace("(r) {", "(r) { r += x;").replace('y', "x"),
    };
    let threads = match generator.rng.usize(..4) {
        0 => "thread A { f(0); } thread B { g(1); } thread C { f(1); }",
        1 => "thread A { f(0); g(0); } thread B { g(1); }",
        2 => "thread A { f(0); } thread B { f(1); }",
        _ => "thread A { f(0); } thread B { g(1); }",
    };
    // A run that cannot go on is one that the specification does not allow.
    let ideal = ["lock(m);", "lock(n);"]
        .iter()
        .fold(procedures.replace("unlock", "lock"), |text, lock| text.replace(lock, ""));
    let ideal = ideal.replace("assert", "assume").replace("2 / ", "").replace("a[(r + 0)]", "0");
    format!("{DECLARATIONS}{procedures}spec {{ {DECLARATIONS}{ideal} }}\n{threads}")
}

/// Every run with its history and its preemptions, if there are not too many.
fn all_runs(program: &Program) -> Option<Vec<(Schedule, String, usize)>> {
    let budget = Budget::new(&Limits::default().visits(6000));
    let machine = &mut Machine::new(program, &budget, Mode::Object);
    let (initial, mut runs) = (State::initial(machine).unwrap(), Vec::new());
    for_each_run(machine, initial.clone(), usize::MAX, |_, what, _, run| {
        if what == Visit::End {
            budget.visit("runs")?;
            runs.push(run.iter().map(|step| (**step).clone()).collect_vec());
        }
        Ok(ControlFlow::Continue(()))
    })
    .ok()?;
    let describe = |run: Vec<Step>| {
        let (mut state, mut switches) = (initial.clone(), Switches::default());
        for step in &run {
            switches = switches.after(machine, &state, step.task).unwrap();
            state.apply(machine, step);
        }
        let history = History::of(machine, &run).show(program.specification.as_ref().unwrap());
        (machine.schedule(&run), history, switches.count)
    };
    Some(runs.into_iter().map(describe).collect())
}

#[test]
fn the_bound_loses_no_history() {
    let limits = Limits::default();
    let (mut verdicts, mut bounds_that_cut, mut tight) = (Vec::new(), 0, 0);
    for seed in seeds(150) {
        let text = random_object(seed);
        let program = parse(&text);
        let Some(runs) = all_runs(&program) else { continue };
        let found = linearize(&program, None, &limits).unwrap();
        let row = found.bounds.last().unwrap();
        let bound = row.cycle_count.unwrap();

        let mut fewest = BTreeMap::new();
        for (_, history, switches) in &runs {
            let least = fewest.entry(history).or_insert(*switches);
            *least = *switches.min(least);
        }
        let needed = *fewest.values().max().unwrap();
        assert!(needed <= bound, "a history needs {needed} preemptions, not {bound}\n{text}");
        assert_eq!(row.maximum, runs.iter().map(|run| run.2).max(), "{text}");
        bounds_that_cut += usize::from(Some(bound) < row.maximum);
        tight += usize::from(needed == bound);

        for (schedule, history, _) in runs.iter().step_by(1 + runs.len() / 25) {
            let trace = linearize_run(&program, schedule, &limits).unwrap();
            let again = linearize_run(&program, &trace.reordered, &limits).unwrap();
            assert_eq!((&again.history.history, again.run.outcome), (history, trace.run.outcome));
            assert!(again.switches <= trace.cycles.len() && trace.cycles.len() <= bound, "{text}");
            for cycle in &trace.cycles {
                let thread = |step: usize| &trace.run.steps[step - 1].thread;
                assert!(
                    cycle
                        .iter()
                        .circular_tuple_windows()
                        .all(|(a, b)| thread(a[1]) == thread(b[0]))
                );
                assert!(cycle.iter().map(|arc| thread(arc[0])).all_unique(), "{text}");
            }
        }

        let verdict =
            |history: &&String| linearize_history(&program, history, &limits).unwrap().verdict;
        let linearizable = fewest.keys().all(|history| verdict(history) == Verdict::Holds);
        assert_eq!(found.counterexample.is_none(), linearizable, "{text}");
        assert_eq!(
            linearize(&program, Some(bound), &limits).unwrap().verdict,
            found.verdict,
            "{text}"
        );
        verdicts.push(linearizable);
    }
    let linearizable = verdicts.iter().filter(|&&holds| holds).count();
    assert!(
        linearizable > 20 && verdicts.len() - linearizable > 10,
        "{linearizable} of {}",
        verdicts.len()
    );
    assert!(bounds_that_cut > 20 && tight > 20, "{bounds_that_cut} cut, {tight} tight");
}

/// Counted as loops through the threads, or as disjoint cycles, there would be too few.
#[test]
fn a_ping_pong_needs_a_preemption_for_each_independent_cycle() {
    let program = parse(
        "shared x; proc f() {} spec { proc f() {} } thread A { x = 1; x = 1; } thread B { x = 2; x = 2; }",
    );
    let trace = linearize_run(&program, &"A,B,A,B".parse().unwrap(), &Limits::default()).unwrap();
    assert_eq!(trace.cycles, [[[1, 2], [2, 3]], [[3, 4], [2, 3]]]);
    assert_eq!(trace.reordered_switches, 2);
}

#[test]
fn a_spin_lock_is_decided_and_an_endless_wait_is_not() {
    let with = |release: &str| {
        let text = format!(
            "shared busy, n; proc take() {{ atomic {{ local was = busy; busy = 1; return was == 0; }} }}
             proc next() {{ while (!take()) {{}} local old = n; n = old + 1; {release} return old; }}
             spec {{ shared n; proc next() {{ n++; return n - 1; }} }} thread T(i in 0..2) {{ next(); }}"
        );
        let found = linearize(&parse(&text), None, &Limits::default().visits(20_000)).unwrap();
        (found.verdict, found.reason)
    };
    assert_eq!(with("busy = 0;"), (Verdict::Holds, None));
    assert_eq!(with(""), (Verdict::Unknown, Some(Bound::Endless)));
}
