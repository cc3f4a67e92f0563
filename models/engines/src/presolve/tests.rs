//! The presolver beside the solver alone, on random clauses that come in several batches.

use fastrand::Rng;
use xilab_core::Deadline;

use super::{Because, Presolver};
use crate::sat::{Answer, Solution, Solver};

const VARIABLES: i32 = 30;

/// Mostly short ones, with now and then a unit, a repeated literal or a tautology.
fn random_clause(random: &mut Rng) -> Vec<i32> {
    let length = [1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5, 8][random.usize(..18)];
    (0..length).map(|_| random.i32(1..=VARIABLES) * if random.bool() { 1 } else { -1 }).collect()
}

fn meets(solution: &Solution, clauses: &[Vec<i32>]) -> bool {
    clauses.iter().all(|clause| clause.iter().any(|&literal| solution.holds(literal)))
}

/// Adds batches until no solution is left, and has `look` see each solution on the way.
fn until_refuted(
    seed: u64,
    mut look: impl FnMut(&Presolver, &Solution, &[Vec<i32>]),
) -> (Presolver, Vec<Vec<i32>>) {
    let (mut random, deadline) = (Rng::with_seed(seed), Deadline::default());
    let (mut presolver, mut plain) = (Presolver::new(true).unwrap(), Solver::new());
    (0..VARIABLES).for_each(|_| _ = presolver.fresh());
    let mut clauses = Vec::new();
    loop {
        for _ in 0..random.usize(1..40) {
            let clause = random_clause(&mut random);
            presolver.add(clause.iter().copied());
            plain.add(clause.iter().copied());
            clauses.push(clause);
        }
        presolver.hand_over([0, 2, 1000, 1000][random.usize(..4)], deadline).unwrap();
        match (presolver.solve(None, deadline).unwrap(), plain.solve(deadline).unwrap()) {
            (Answer::Satisfiable(solution), Some(_)) => look(&presolver, &solution, &clauses),
            (Answer::Unsatisfiable, None) => return (presolver, clauses),
            answers => panic!("seed {seed}: {answers:?}"),
        }
    }
}

#[test]
fn a_solution_meets_every_given_clause() {
    let mut with_eliminations = 0;
    for seed in 0..500 {
        until_refuted(seed, |presolver, solution, clauses| {
            assert!(meets(solution, clauses), "seed {seed}");
            with_eliminations += usize::from(!presolver.set_aside.is_empty());
        });
    }
    assert!(with_eliminations > 300, "{with_eliminations}");
}

#[test]
fn preferred_variables_only_ever_turn_false() {
    let (preferred, mut turned) = (Vec::from_iter(1..=VARIABLES / 2), 0);
    for seed in 0..300 {
        until_refuted(seed, |presolver, solution, clauses| {
            let other = presolver.with_more_false(solution, &preferred, Deadline::default());
            let other = other.unwrap().expect("the clauses are few");
            assert!(meets(&other, clauses), "seed {seed}");
            assert!(preferred.iter().all(|&one| solution.holds(one) || !other.holds(one)));
            turned += preferred.iter().filter(|&&v| solution.holds(v) && !other.holds(v)).count();
        });
    }
    assert!(turned > 20, "{turned}");
}

#[test]
fn a_proof_has_given_clauses_and_their_resolvents() {
    let mut resolvents = 0;
    for seed in 0..300 {
        let (presolver, given) = until_refuted(seed, |_, _, _| {});
        let (proof, mut seen) = (presolver.into_proof(Deadline::default()).unwrap(), Vec::new());
        let starts = proof.justify(|clause, because| {
            let lacks = |literal: &&i32| !clause.contains(literal);
            match because {
                Because::Given(number) => assert_eq!(given[number].iter().find(lacks), None),
                Because::Resolvent(parents) => {
                    let lacking = |parent: usize| {
                        let parent: &Vec<i32> = &seen[parent];
                        parent.iter().filter(lacks).copied().collect::<Vec<_>>()
                    };
                    let [left, right] = parents.map(lacking);
                    assert!(left.len() == 1 && right == [-left[0]], "seed {seed}");
                    resolvents += 1;
                }
            }
            seen.push(clause.to_vec());
            Ok(seen.len() - 1)
        });
        let mut solver = Solver::new();
        starts.unwrap().into_iter().for_each(|(_, clause)| solver.add(seen[clause].clone()));
        assert!(solver.solve(Deadline::default()).unwrap().is_none(), "seed {seed}");
    }
    assert!(resolvents > 300, "{resolvents}");
}
