//! Cores and explanations.

use xilab_models::{Kind, Machine, Model, Options, Query, RandomTrace, Test, TestBuilder};
use xilab_models::{decide, explain, parse_xi};

fn executable(test: &Test, model: &Model) -> bool {
    decide(test, model, &Options::default()).verdict.is_executable().unwrap()
}

fn without(test: &Test, dropped: u32) -> Test {
    let text = test.processes().map(|ids| {
        format!(
            ":{}\n",
            ids.filter(|&id| id != dropped).map(|id| test.show(id).to_string()).collect::<String>()
        )
    });
    parse_xi(&text.collect::<String>(), "T").unwrap().remove(0)
}

#[test]
fn no_read_can_be_removed_from_a_core() {
    let tests = parse_xi(include_str!("data/repeated.xi"), "").unwrap();
    let mut cores = 0;
    for (test, model) in
        tests.iter().flat_map(|test| Model::all().iter().map(move |model| (test, model)))
    {
        let query = Query::from(test.clone());
        let explanation = explain(&query, model, &Options::default()).unwrap();
        assert_eq!(explanation.is_executable(), executable(test, model));
        assert!(
            explanation.is_minimal() && !explanation.to_string().contains("No cycle is shown"),
            "{explanation}"
        );
        for core in explanation.cores() {
            cores += 1;
            assert!(!executable(core, model), "{model}\n{core}");
            for (id, read) in
                core.ids().map(|id| (id, core.operation(id))).filter(|(_, op)| op.is_read())
            {
                assert!(executable(&without(core, id), model), "{model}\n{core}");
                let source = format!(
                    "(w,{},{})",
                    core.variable_name(read.variable),
                    core.value_name(read.value)
                );
                let count = |test: &Test| test.to_string().matches(&source).count();
                assert_eq!(count(core), count(test), "a core keeps every possible source\n{test}");
            }
        }
    }
    assert!(cores > 1000, "{cores}");
}

/// The search for cycles reports a fault if it finds an execution where the engine found none.
#[test]
fn own_models_and_final_memory_have_proofs_too() {
    let lists = [
        "po",
        "local, do",
        "po-loc, rfe",
        "kept-tso, wo",
        "ppo, co",
        "sem, co",
        "po, so, ao",
        "co, fr, rf",
    ];
    let unions = ["", "[do]", "[po, wo]", "[kept-pso, rf, co, fr]", "[sem, co]"];
    let mut refuted = 0;
    for seed in 0..4000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let scope = rng.choice(["all", "variable", "process", "process-variable"]).unwrap();
        let views =
            format!("views: {{scope: {scope}, respects: [{}]}}", rng.choice(lists).unwrap());
        let text = format!(
            "{}\nacyclic: [{}]",
            if seed % 8 == 0 { "" } else { &views },
            rng.choice(unions).unwrap()
        );
        let Ok(model) = Model::from_yaml(&text, "own") else { continue };
        let mut builder = TestBuilder::new("T");
        let (variables, values) =
            (["x", "y"].map(|x| builder.variable(x)), ["0", "1", "1"].map(|v| builder.value(v)));
        for index in 0..9 {
            if index % 3 == 0 {
                builder.process("P");
            }
            let kind = rng.choice([Kind::Read, Kind::Write]).unwrap();
            builder.push(kind, variables[rng.usize(..2)], values[rng.usize(..3)]);
        }
        if model.has_final_memory() && rng.bool() {
            builder.require_final(variables[0], values[rng.usize(..3)]);
        }
        let query = Query::from(builder.finish());
        let explanation = explain(&query, &model, &Options::default())
            .unwrap_or_else(|stop| panic!("{text}\n{stop}"));
        refuted +=
            usize::from(explanation.to_string().contains(" → ") && !explanation.is_executable());
    }
    assert!(refuted > 200, "{refuted}");
}

#[test]
fn a_violation_in_ten_thousand_operations_has_a_small_core() {
    for (machine, name) in [(Machine::Sc, "SC"), (Machine::Tso, "TSO"), (Machine::Pso, "PSO")] {
        for values in [None, Some(4)] {
            let trace = RandomTrace::new(machine, 10_000).values(values).violation(true);
            let query = Query::from(trace.generate(1).unwrap());
            let explanation =
                explain(&query, Model::named(name).unwrap(), &Options::default()).unwrap();
            let sizes: Vec<usize> =
                explanation.cores().map(|core| core.operations().len()).collect();
            assert!(
                matches!(sizes[..], [2..=10]) && explanation.to_string().contains("fr →"),
                "{explanation}"
            );
        }
    }
}
