use rayon::prelude::*;
use xilab_models::sat::Solver;
use xilab_models::{
    Deadline, Engine, Machine, Model, RandomTrace, Relation, Scope, Test, Views, parse_xi,
};

use crate::generators::{cases_only, own_model, stale_run};
use crate::{decision, executable, model, seeds};

fn agreed(test: &Test, model: &Model, oracles: &[Engine]) -> bool {
    let lazy = executable(test, model, Engine::Lazy);
    for &oracle in oracles {
        assert_eq!(
            lazy,
            executable(test, model, oracle),
            "lazy and {oracle} under {}\n{test}",
            model.definition()
        );
    }
    lazy
}

/// Agreement says little unless both verdicts are common.
fn assert_mixed(verdicts: Vec<bool>) {
    let (executable, all) = (verdicts.iter().filter(|&&verdict| verdict).count(), verdicts.len());
    assert!(executable > all / 10 && executable < all - all / 10, "{executable} of {all}");
}

fn agreed_under_all(test: &Test, oracles: &[Engine]) -> Vec<bool> {
    let models =
        Model::all().iter().filter(|model| test.finals().is_empty() || model.has_final_memory());
    let verdicts: Vec<(&Model, bool)> =
        models.map(|model| (model, agreed(test, model, oracles))).collect();
    for (strong, weak) in Model::arrows() {
        let broken = verdicts.contains(&(strong, true)) && verdicts.contains(&(weak, false));
        assert!(!broken, "{strong} → {weak}\n{test}");
    }
    verdicts.into_iter().map(|(_, verdict)| verdict).collect()
}

#[test]
fn three_engines_agree_and_each_arrow_holds_on_small_tests() {
    let oracles = [Engine::Enumerate, Engine::Uniform];
    assert_mixed(
        seeds(1000)
            .flat_map_iter(|seed| {
                agreed_under_all(&stale_run(seed, 4..=11, seed % 4 == 0), &oracles)
            })
            .collect(),
    );
}

#[test]
fn lazy_agrees_with_uniform_on_mid_sized_tests() {
    let tests = seeds(100).map(|seed| stale_run(seed, 15..=40, seed % 4 == 0));
    assert_mixed(tests.flat_map_iter(|test| agreed_under_all(&test, &[Engine::Uniform])).collect());
}

#[test]
fn the_engines_agree_under_users_own_models() {
    let verdicts = seeds(4000).map(|seed| {
        let model = own_model(seed);
        let with_finals = seed % 4 == 0 && model.has_final_memory();
        match seed % 5 {
            0 => agreed(&stale_run(seed, 12..=24, with_finals), &model, &[Engine::Uniform]),
            _ => agreed(
                &stale_run(seed, 4..=9, with_finals),
                &model,
                &[Engine::Enumerate, Engine::Uniform],
            ),
        }
    });
    assert_mixed(verdicts.collect());
}

/// Padding that can always run, on variables of its own, changes no verdict. It makes the test's
/// own processes short, which denies them clocks, or gives its reads many candidates, which puts
/// the forward search first.
#[test]
fn padding_past_the_thresholds_changes_no_verdict_under_users_own_models() {
    let paddings = ["(w,pad,1).".repeat(600) + "(w,pad,2)", "(w,pad,1).(r,pad,1)".repeat(30)];
    let verdicts = seeds(600).map(|seed| {
        let (model, test) = (own_model(seed), stale_run(seed, 6..=14, false));
        let expected = executable(&test, &model, Engine::Uniform);
        for padding in &paddings {
            let padded = &parse_xi(&format!("{test}Pad: {padding}"), "padded").unwrap()[0];
            let found = executable(padded, &model, Engine::Lazy);
            assert_eq!(found, expected, "{}\n{padded}", model.definition());
        }
        expected
    });
    assert_mixed(verdicts.collect());
}

#[test]
fn lazy_agrees_with_uniform_where_saturation_settles_nothing() {
    let verdicts = seeds(60).map(|seed| {
        let test = cases_only(seed, 3 + seed as usize % 2, 0.7);
        for name in ["TSO", "PC-G", "PC-D", "GAO"].into_iter().filter(|_| seed % 6 == 0) {
            agreed(&test, model(name), &[Engine::Uniform]);
        }
        agreed(&test, model("SC"), &[Engine::Uniform])
    });
    assert_mixed(verdicts.collect());
}

#[test]
fn pairs_that_linearising_leaves_to_the_solver_are_decided_rightly() {
    let results = seeds(30).map(|seed| {
        let test = cases_only(seed, 28, 0.11);
        let (decided, expected) =
            (decision(&test, model("SC"), Engine::Lazy), has_first_writes(&test));
        assert_eq!(decided.verdict.is_executable(), Some(expected), "{test}");
        (expected, decided.stats.rounds > 0)
    });
    let with_solver = results.filter(|&(_, used_solver)| used_solver);
    assert_mixed(with_solver.map(|(verdict, _)| verdict).collect());
}

/// A `cases_only` test is executable under SC exactly if each variable can be given a first write
/// so that no first writes' readers wait in a circle for each other's second writes.
fn has_first_writes(test: &Test) -> bool {
    let blocks = test.process_count() / 2;
    let flag = |block: usize| test.operation(test.process(2 * block).end - 1).variable;
    let needs = |reader: usize, block| {
        test.process(2 * reader + 1).any(|id| test.operation(id).variable == flag(block))
    };
    let is_first = |block: usize| (block as i32 / 2 + 1) * [1, -1][block % 2];
    let mut solver = Solver::new();
    while let Some(solution) = solver.solve(Deadline::default()).unwrap() {
        let mut waiting: Vec<usize> =
            (0..blocks).filter(|&block| solution.holds(is_first(block))).collect();
        let awaited = |waiting: &[usize], block| {
            waiting.iter().copied().find(|&other| needs(block, other ^ 1))
        };
        while let Some(place) = waiting.iter().position(|&block| awaited(&waiting, block).is_none())
        {
            waiting.remove(place);
        }
        if waiting.is_empty() {
            return true;
        }
        let path = std::iter::successors(Some(waiting[0]), |&block| awaited(&waiting, block));
        solver.add(path.skip(blocks).take(blocks).map(|block| -is_first(block)));
    }
    false
}

/// These are long enough for vector clocks, which small tests never use.
#[test]
fn long_traces_have_the_verdicts_of_their_machines() {
    seeds(36).for_each(|seed| {
        let (machine, name) =
            [(Machine::Sc, "SC"), (Machine::Tso, "TSO"), (Machine::Pso, "PSO")][seed as usize % 3];
        let repeated = seed % 2 == 0;
        let size = if repeated { 150 } else { 1200 };
        let trace = RandomTrace::new(machine, size)
            .processes(2 + seed as usize % 5)
            .variables(1 + seed as usize % 4);
        let trace = if repeated { trace.values(24) } else { trace };
        let valid = trace.generate(seed).unwrap();
        for weaker in Model::range(model(name), model("LOCAL")) {
            assert!(executable(&valid, weaker, Engine::Lazy), "{weaker}\n{valid}");
        }
        let broken = trace.violation(true).generate(seed).unwrap();
        assert!(!executable(&broken, model(name), Engine::Lazy), "{name}\n{broken}");
    });
}

/// With many candidates for each read, the lazy engine first runs the test forwards.
#[test]
fn lazy_agrees_with_uniform_where_values_repeat_often() {
    let verdicts = seeds(60).flat_map_iter(|seed| {
        let trace = RandomTrace::new(Machine::Pso, 44).processes(3).variables(2).values(2);
        let mut text = trace.generate(seed).unwrap().to_string();
        if seed % 2 == 0 {
            text += &format!(
                "final x0 = {}\n(r,x0,1).(r,x1,0).(r,x0,2).(r,x1,2).(r,x0,0)",
                1 + seed % 4 / 2
            );
        } else {
            text += &"(r,x0,1).(r,x1,2).(r,x0,2).(r,x1,1)".repeat(2);
        }
        let test = parse_xi(&text, "repeats").unwrap().remove(0);
        let names = ["SC", "TSO", "CC", "PRAM"].into_iter();
        let names = names.filter(move |&name| name != "PRAM" || seed % 2 == 1);
        names.map(move |name| agreed(&test, model(name), &[Engine::Uniform]))
    });
    assert_mixed(verdicts.collect());
}

#[test]
fn the_forward_search_finds_a_run_before_the_solver_is_asked() {
    let trace = RandomTrace::new(Machine::Sc, 1024).processes(4).variables(4).values(8);
    let decided = decision(&trace.generate(3).unwrap(), model("SC"), Engine::Lazy);
    assert_eq!(decided.verdict.is_executable(), Some(true));
    assert_eq!((decided.stats.rounds, decided.stats.clauses), (0, 0));
}

/// Whichever source the read has, `rwb` closes a cycle, with `rrb` in the second test. The first
/// stages of the encoding have neither.
#[test]
fn the_remote_parts_of_sem_refute_what_its_program_order_allows() {
    let views = Views::new(Scope::Process, vec![Relation::Ppo, Relation::Co]);
    let without = Model::new("own", Some(views), vec![vec![Relation::Ppo, Relation::Rf]]).unwrap();
    for text in [
        "(w,x,1).(w,y,1)\n(w,x,2).(w,y,1)\n(r,y,1).(w,z,1)\n(r,z,1).(r,x,0)",
        "(w,x,1).(w,u,1)\n(w,x,2).(w,u,1)\n(r,u,1).(r,y,0)\n(w,y,1).(w,z,1)\n(r,z,1).(r,x,0)",
    ] {
        let test = &parse_xi(text, "remote").unwrap()[0];
        assert!(!agreed(test, model("PC-D"), &[Engine::Enumerate]));
        assert!(agreed(test, &without, &[Engine::Enumerate]));
    }
}

/// The open read must not make a plain violation wait for the solver.
#[test]
fn a_cycle_through_rwb_is_found_at_the_root() {
    let text = "(w,x,1).(w,y,1)\n(r,y,1).(w,z,1)\n(r,z,1).(r,x,0)\n(w,u,1)\n(w,u,1)\n(r,u,1)";
    let decided = decision(&parse_xi(text, "root").unwrap()[0], model("PC-D"), Engine::Lazy);
    assert_eq!((decided.verdict.is_executable(), decided.stats.rounds), (Some(false), 0));
}

/// The test that docs/engines.md follows through the five steps.
#[test]
fn the_manuals_example_takes_one_round() {
    let text = "(r,x,1).(w,y,1).(w,x,1)\n(r,y,1).(w,x,1)\n(w,x,1)\n(w,y,1)";
    let decided = decision(&parse_xi(text, "example").unwrap()[0], model("SC"), Engine::Lazy);
    assert_eq!(decided.verdict.is_executable(), Some(true));
    assert_eq!((decided.stats.rounds, decided.stats.clauses), (1, 1));
}
