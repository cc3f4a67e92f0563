//! Seeded families of formulas.

use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::Formula;

/// The most variables, and the most occurrences of literals, in a generated formula.
const MAX_SIZE: usize = 100_000_000;
/// So many holes take 99 million literals.
const MAX_HOLES: usize = 462;

/// A family of formulas, with its parameters.
///
/// ```
/// use xilab_reductions::Family;
///
/// let formula = Family::Pigeonhole { holes: 3 }.generate(0)?;
/// assert_eq!((formula.variable_count(), formula.clause_count()), (12, 22));
/// # Ok::<(), xilab_reductions::InvalidFamily>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Uniform random k-CNF: independent clauses of different variables with random signs.
    Random {
        /// The literals in a clause.
        width: usize,
        /// The variables to draw from.
        variables: usize,
        /// The number of clauses.
        clauses: usize,
    },
    /// Like `Random`, but only clauses that a hidden assignment satisfies.
    Planted {
        /// The literals in a clause.
        width: usize,
        /// The variables to draw from.
        variables: usize,
        /// The number of clauses.
        clauses: usize,
    },
    /// One pigeon more than there are holes, no two in one hole: unsatisfiable, and exponentially
    /// hard for resolution. The seed changes nothing.
    Pigeonhole {
        /// The number of holes.
        holes: usize,
    },
    /// Two chains of XOR gates add up the same variables, the second in a random order.
    Parity {
        /// The variables that are added up. Each gate has one more.
        variables: usize,
        /// Whether both sums must be odd, or one odd and one even.
        satisfiable: bool,
    },
}

/// Why a family has no formula with these parameters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidFamily(String);

impl Family {
    /// The clauses per variable at which about half of all large random 3-CNF formulas are
    /// satisfiable.
    pub const THRESHOLD: f64 = 4.26;

    /// The number of clauses nearest to `ratio` per variable.
    pub fn clauses_at(ratio: f64, variables: usize) -> usize {
        (ratio * variables as f64).round() as usize
    }

    /// Fails if the parameters give no formula, or one of more than 100 million literals.
    pub fn validate(&self) -> Result<(), InvalidFamily> {
        let within = |what: &str, count: usize, range: RangeInclusive<usize>| {
            let (least, most) = (range.start(), range.end());
            let complaint = || format!("{what} must be from {least} to {most}, not {count}");
            range.contains(&count).then_some(()).ok_or_else(|| InvalidFamily(complaint()))
        };
        match *self {
            Family::Random { width, variables, clauses }
            | Family::Planted { width, variables, clauses } => {
                within("the number of variables", variables, 1..=MAX_SIZE)?;
                within("a clause has different variables, so its width", width, 1..=variables)?;
                within("the number of clauses", clauses, 0..=MAX_SIZE / width)
            }
            Family::Pigeonhole { holes } => within("the number of holes", holes, 1..=MAX_HOLES),
            Family::Parity { variables, .. } => {
                within("the number of variables", variables, 1..=MAX_SIZE / 24)
            }
        }
    }

    /// The formula for this seed.
    pub fn generate(&self, seed: u64) -> Result<Formula, InvalidFamily> {
        self.validate()?;
        let rng = &mut Rng::with_seed(seed);
        Ok(match *self {
            Family::Random { width, variables, clauses } => {
                random(width, variables, clauses, rng, |_| true)
            }
            Family::Planted { width, variables, clauses } => {
                let hidden: Vec<bool> = (0..=variables).map(|_| rng.bool()).collect();
                let holds = |literal: i32| hidden[literal.unsigned_abs() as usize] == (literal > 0);
                random(width, variables, clauses, rng, holds)
            }
            Family::Pigeonhole { holes } => pigeonhole(holes as i32),
            Family::Parity { variables, satisfiable } => parity(variables as i32, satisfiable, rng),
        })
    }
}

/// Moves `count` random items to the front. Drawing `u32` gives the same on every platform.
fn draw<'a>(items: &'a mut [i32], count: usize, rng: &mut Rng) -> &'a mut [i32] {
    for place in 0..count {
        items.swap(place, rng.u32(place as u32..items.len() as u32) as usize);
    }
    &mut items[..count]
}

/// Signs are drawn again until the clause has a literal that is `wanted`.
fn random(
    width: usize,
    variables: usize,
    clauses: usize,
    rng: &mut Rng,
    wanted: impl Fn(i32) -> bool,
) -> Formula {
    let mut formula = Formula::default();
    formula.declare(variables as u32);
    let mut pool: Vec<i32> = (1..=variables as i32).collect();
    for _ in 0..clauses {
        let clause = draw(&mut pool, width, rng);
        loop {
            clause.iter_mut().for_each(|literal| *literal *= if rng.bool() { 1 } else { -1 });
            if clause.iter().any(|&literal| wanted(literal)) {
                break;
            }
        }
        formula.push(clause.iter().copied());
    }
    formula
}

fn pigeonhole(holes: i32) -> Formula {
    let sits = |pigeon: i32, hole: i32| pigeon * holes + hole + 1;
    let mut formula = Formula::default();
    for hole in 0..holes {
        for first in 0..=holes {
            for second in first + 1..=holes {
                formula.push([-sits(first, hole), -sits(second, hole)]);
            }
        }
    }
    for pigeon in 0..=holes {
        formula.push((0..holes).map(|hole| sits(pigeon, hole)));
    }
    formula
}

fn parity(variables: i32, satisfiable: bool, rng: &mut Rng) -> Formula {
    let mut formula = Formula::default();
    let mut order: Vec<i32> = (1..=variables).collect();
    let mut gate = variables;
    for odd in [true, satisfiable] {
        let mut sum = order[0];
        for &x in &order[1..] {
            gate += 1;
            for clause in [[-sum, -x, -gate], [sum, x, -gate], [sum, -x, gate], [-sum, x, gate]] {
                formula.push(clause);
            }
            sum = gate;
        }
        formula.push([if odd { sum } else { -sum }]);
        draw(&mut order, variables as usize, rng);
    }
    formula
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn satisfiable(family: Family, seed: u64) -> bool {
        family.generate(seed).unwrap().solve(Default::default()).unwrap().is_some()
    }

    #[test]
    fn families_have_their_known_answers() {
        for seed in 0..30 {
            let (width, variables, clauses) = (3, 12, 200);
            assert!(satisfiable(Family::Planted { width, variables, clauses }, seed));
            assert!(!satisfiable(Family::Random { width, variables, clauses }, seed));
            for wanted in [true, false] {
                let family =
                    Family::Parity { variables: 1 + seed as usize % 10, satisfiable: wanted };
                assert_eq!(satisfiable(family, seed), wanted);
            }
        }
    }

    #[test]
    fn a_pigeonhole_formula_needs_every_clause_to_be_unsatisfiable() {
        let formula = Family::Pigeonhole { holes: 4 }.generate(0).unwrap();
        for left_out in 0..=formula.clause_count() {
            let kept = formula.clauses().enumerate().filter(|(index, _)| *index != left_out);
            let solution = Formula::new(kept.map(|(_, clause)| clause)).solve(Default::default());
            assert_eq!(solution.unwrap().is_some(), left_out < formula.clause_count());
        }
    }

    #[test]
    fn random_clauses_have_different_variables_and_even_signs() {
        let formula =
            Family::Random { width: 3, variables: 5, clauses: 10_000 }.generate(7).unwrap();
        for clause in formula.clauses() {
            assert_eq!(clause.iter().map(|literal| literal.abs()).collect::<HashSet<_>>().len(), 3);
        }
        for literal in (-5..=5).filter(|&literal| literal != 0) {
            let count = formula.clauses().filter(|clause| clause.contains(&literal)).count();
            assert!((2800..3200).contains(&count), "{literal} occurs {count} times");
        }
    }
}
