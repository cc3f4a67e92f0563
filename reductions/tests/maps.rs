//! Sizes, bounds and both certificate maps of every reduction.

use fastrand::Rng;
use xilab_models::{Deadline, Model, Options};
use xilab_reductions::{Assignment, Formula, Reduction, Size};

/// Any width from 0 up, with repeated and opposite literals and gaps between the variables.
fn untidy(rng: &mut Rng) -> Formula {
    let (variables, widest) = (rng.i32(1..7), rng.usize(1..9));
    let mut formula = Formula::default();
    for _ in 0..rng.usize(0..7) {
        let width = if rng.u8(..20) == 0 { 0 } else { rng.usize(1..=widest) };
        formula.push((0..width).map(|_| 2 * rng.i32(1..=variables) * [1, -1][rng.usize(..2)]));
    }
    formula
}

#[test]
fn the_stated_size_is_exact_and_within_the_claimed_bounds() {
    let mut rng = Rng::with_seed(1);
    for formula in (0..1000).map(|_| untidy(&mut rng)) {
        for reduction in Reduction::all() {
            let test = reduction.reduce(&formula, "t").unwrap().into_test();
            assert_eq!(reduction.size(&formula), Size::of(&test), "{reduction}\n{formula}");
            assert!(reduction.bounds().iter().all(|bound| bound.holds_of(&test)), "{reduction}");
            assert!(test.processes().all(|ids| !ids.is_empty()), "{reduction}\n{formula}");
        }
    }
}

#[test]
fn an_assignment_gives_a_certified_witness_and_comes_back() {
    let mut rng = Rng::with_seed(2);
    for seed in 0..150 {
        let formula = untidy(&mut rng);
        let Some(assignment) = formula.solve(Deadline::default()).unwrap() else { continue };
        for reduction in Reduction::all() {
            let mut reduced = reduction.reduce(&formula, "t").unwrap();
            if seed % 2 == 0 {
                reduced = reduced.shuffled(seed);
            }
            let strong = reduction.claims()[0].range.strong();
            for model in Model::all().iter().filter(|model| strong.implies(model)) {
                let witness = reduced.witness(&assignment, model).unwrap();
                assert_eq!(witness.check(reduced.test(), model), Ok(()), "{reduction} {model}");
                let back = reduced.assignment(&witness);
                // `distinct` reads an order of writes, which models outside its ranges need not have.
                let promised = reduction.is_sound_under(model) || reduction.name() != "distinct";
                assert!(
                    !promised || formula.is_satisfied_by(&back),
                    "{reduction} {model}\n{formula}"
                );
                assert_eq!(back.literals().len(), formula.variable_count() as usize);
            }
        }
    }
}

#[test]
fn ten_thousand_clauses_are_certified_without_a_solver() {
    let mut rng = Rng::with_seed(3);
    let mut literal = |x: i32| if rng.bool() { x } else { -x };
    let planted = Assignment::new((1..=2500).map(&mut literal));
    let mut formula = Formula::default();
    while formula.clause_count() < 10_000 {
        let clause: Vec<i32> =
            (0..rng.usize(2..6)).map(|_| rng.i32(1..=2500) * [1, -1][rng.usize(..2)]).collect();
        if clause.iter().any(|&literal| planted.holds(literal)) {
            formula.push(clause);
        }
    }
    // `lineage` has a view for each of its 100,000 processes, which is past the size limit.
    for reduction in Reduction::all().iter().filter(|reduction| reduction.name() != "lineage") {
        let reduced = reduction.reduce(&formula, "t").unwrap();
        let model = reduction.claims()[0].range.strong();
        let witness = reduced.witness(&planted, model).unwrap();
        assert_eq!(witness.check(reduced.test(), model), Ok(()), "{reduction}");
        assert!(formula.is_satisfied_by(&reduced.assignment(&witness)), "{reduction}");
    }
}

#[test]
fn a_falsifying_assignment_gives_no_witness() {
    let formula = Formula::new([vec![1, -2, 3, -4, 5], vec![-1]]);
    for reduction in Reduction::all() {
        let reduced = reduction.reduce(&formula, "t").unwrap();
        assert!(reduced.witness(&Assignment::new([2, 4]), reduction.models()[0]).is_err());
    }
}

/// Probing must leave the solver the formula itself, in whatever order the test's lines come.
#[test]
fn a_shuffled_test_takes_the_solver_one_round() {
    let family = xilab_reductions::Family::Planted { width: 3, variables: 150, clauses: 600 };
    let formula = family.generate(1).unwrap();
    for reduction in &Reduction::all()[..7] {
        let reduced = reduction.reduce(&formula, "t").unwrap().shuffled(1);
        let decided =
            xilab_models::decide(reduced.test(), reduction.models()[0], &Default::default());
        assert_eq!(
            (decided.verdict.is_executable(), decided.stats.rounds),
            (Some(true), 1),
            "{reduction}"
        );
    }
}

/// These tests are too large for probing to compare all candidates in pairs.
#[test]
fn large_easy_formulas_keep_their_answers_and_take_one_round() {
    let mut formula =
        xilab_reductions::Family::Planted { width: 3, variables: 1000, clauses: 2500 }
            .generate(1)
            .unwrap();
    for satisfiable in [true, false] {
        for reduction in &Reduction::all()[..7] {
            let reduced = reduction.reduce(&formula, "t").unwrap().shuffled(1);
            let decided =
                xilab_models::decide(reduced.test(), reduction.models()[0], &Default::default());
            let found = (decided.verdict.is_executable(), decided.stats.rounds);
            assert_eq!(found, (Some(satisfiable), 1), "{reduction}");
        }
        for clause in [[1, 2], [1, -2], [-1, 3], [-1, -3]] {
            formula.push(clause);
        }
    }
}

/// The encoding must have the cycles that make a test hard, and little else.
#[test]
fn where_writes_must_be_ordered_too_one_more_round_and_few_clauses_do() {
    let narrow = xilab_reductions::Family::Planted { width: 3, variables: 60, clauses: 240 };
    let wide = xilab_reductions::Family::Pigeonhole { holes: 6 };
    for (family, satisfiable) in [(narrow, true), (wide, false)] {
        let formula = family.generate(1).unwrap();
        for reduction in Reduction::all() {
            let reduced = reduction.reduce(&formula, "t").unwrap().shuffled(1);
            let decided =
                xilab_models::decide(reduced.test(), reduction.models()[0], &Default::default());
            let (stats, operations) = (&decided.stats, reduced.test().operations().len() as u64);
            assert_eq!(decided.verdict.is_executable(), Some(satisfiable), "{reduction}");
            assert!(stats.rounds <= 2, "{reduction}: {stats:?}");
            assert!(stats.clauses <= 4 * operations, "{reduction}: {operations}, {stats:?}");
        }
    }
}

/// By `distinct`, a wide clause is a long ring of short chains, each of them tied to long ones.
#[test]
fn a_wide_clause_is_encoded_before_the_first_round() {
    for width in [30, 60] {
        // Each variable implies the next eight, so the wide clause makes them all true.
        let mut formula = Formula::new([Vec::from_iter(1..=width), vec![-1, -2]]);
        for variable in 1..=width {
            (variable..variable + 8).for_each(|next| formula.push([-variable, next % width + 1]));
        }
        let distinct = Reduction::named("distinct").unwrap();
        let reduced = distinct.reduce(&formula, "t").unwrap().shuffled(1);
        let options = Options::default().certify(true);
        let decided = xilab_models::decide(reduced.test(), distinct.models()[0], &options);
        assert_eq!((decided.verdict.is_executable(), decided.stats.rounds), (Some(false), 1));
        assert!(decided.is_certified());
    }
}

/// The last stage would give several times as many clauses, above all under PC-D.
#[test]
fn no_model_of_a_range_needs_many_more_clauses_to_refute_a_test() {
    let formula = xilab_reductions::Family::Pigeonhole { holes: 5 }.generate(1).unwrap();
    for reduction in Reduction::all() {
        let reduced = reduction.reduce(&formula, "t").unwrap().shuffled(1);
        for model in reduction.models() {
            let options = Options::default().certify(true);
            let decided = xilab_models::decide(reduced.test(), model, &options);
            let (stats, operations) = (&decided.stats, reduced.test().operations().len() as u64);
            assert_eq!(decided.verdict.is_executable(), Some(false), "{reduction}, {model}");
            assert!(decided.is_certified() && stats.rounds <= 3, "{reduction}, {model}: {stats:?}");
            assert!(2 * stats.clauses <= 5 * operations, "{reduction}, {model}: {stats:?}");
        }
    }
}

/// Under PC-D the solver has many choices that fail only in some view, and would try them one by one.
#[test]
fn a_run_on_one_memory_ends_the_rounds_under_a_weaker_model() {
    let (distinct, model) = (Reduction::named("distinct").unwrap(), Model::named("PC-D").unwrap());
    for seed in 1..=3 {
        let family = xilab_reductions::Family::Planted { width: 3, variables: 30, clauses: 125 };
        let reduced = distinct.reduce(&family.generate(seed).unwrap(), "t").unwrap().shuffled(1);
        let decided = xilab_models::decide(reduced.test(), model, &Default::default());
        assert_eq!((decided.verdict.is_executable(), decided.stats.rounds), (Some(true), 1));
    }
}
