//! A formula as the constructions want it: dense variables, and no literal twice in a clause.

use std::fmt::{self, Display};
use std::ops::{Not, Range};

use rustc_hash::FxHashMap;

use crate::assignment::MAX_UNUSED;
use crate::{Assignment, Formula};

/// A variable that occurs, by its rank among those that do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Var(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Literal(u32);

impl Var {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn positive(self) -> Literal {
        Literal(2 * self.0)
    }

    pub fn literals(self) -> [Literal; 2] {
        [self.positive(), !self.positive()]
    }

    pub fn true_literal(self, values: &[bool]) -> Literal {
        Literal(2 * self.0 + u32::from(!values[self.index()]))
    }
}

impl Literal {
    /// Its place in the order `x₁, ¬x₁, x₂, ¬x₂, …`.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn var(self) -> Var {
        Var(self.0 / 2)
    }

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub fn holds(self, values: &[bool]) -> bool {
        values[self.var().index()] == self.is_positive()
    }

    /// As a solver takes it.
    pub fn dense(self) -> i32 {
        let variable = self.var().0 as i32 + 1;
        if self.is_positive() { variable } else { -variable }
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Clauses count from 0 here, and from 1 in names. A *place* is a literal's index among those of
/// all clauses.
#[derive(Clone, Debug)]
pub(crate) struct Cnf {
    /// Each variable's number, rising. The user's own come first, then the fresh ones.
    numbers: Vec<u32>,
    own: usize,
    declared: u32,
    literals: Vec<Literal>,
    /// Each clause's first place, and the end.
    starts: Vec<u32>,
}

impl Cnf {
    pub fn new(formula: &Formula) -> Cnf {
        // A table by variable would take gigabytes for the one literal 2³¹−1.
        let mut ranks = FxHashMap::default();
        for literal in formula.clauses().flatten() {
            ranks.insert(literal.unsigned_abs(), 0);
        }
        let mut numbers: Vec<u32> = ranks.keys().copied().collect();
        numbers.sort_unstable();
        for (rank, &number) in (0..).zip(&numbers) {
            ranks.insert(number, rank);
        }
        let rank = |literal: i32| ranks[&literal.unsigned_abs()];
        let (own, declared) = (numbers.len(), formula.variable_count());
        let mut cnf = Cnf { numbers, own, declared, literals: Vec::new(), starts: vec![0] };
        let mut last_seen_in = vec![u32::MAX; 2 * own];
        for (j, clause) in (0..).zip(formula.clauses()) {
            let dense = clause.iter().map(|&l| Literal(2 * rank(l) + u32::from(l < 0)));
            cnf.push(dense.filter(|l| std::mem::replace(&mut last_seen_in[l.index()], j) != j));
        }
        cnf
    }

    /// The start of a rewriting: the same variables, and no clauses yet.
    pub fn without_clauses(&self) -> Cnf {
        Cnf { numbers: self.numbers.clone(), literals: Vec::new(), starts: vec![0], ..*self }
    }

    pub fn push(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.literals.extend(clause);
        self.starts.push(self.literals.len() as u32);
    }

    /// A new variable. It must first occur as the last literal of a clause, positive, and may be
    /// needed nowhere else: [`values`](Cnf::values) makes it true only to satisfy that clause.
    pub fn fresh(&mut self) -> Literal {
        self.numbers.push(self.numbers.last().map_or(1, |largest| largest + 1));
        Var(self.numbers.len() as u32 - 1).positive()
    }

    pub fn variable_count(&self) -> usize {
        self.numbers.len()
    }

    pub fn clause_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn place_count(&self) -> usize {
        self.literals.len()
    }

    pub fn variables(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.numbers.len() as u32).map(Var)
    }

    pub fn literals(&self) -> impl Iterator<Item = Literal> + use<> {
        self.variables().flat_map(Var::literals)
    }

    pub fn places(&self, clause: usize) -> Range<usize> {
        self.starts[clause] as usize..self.starts[clause + 1] as usize
    }

    pub fn clause(&self, clause: usize) -> &[Literal] {
        &self.literals[self.places(clause)]
    }

    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        (0..self.clause_count()).map(|clause| self.clause(clause))
    }

    pub fn number(&self, x: Var) -> u32 {
        self.numbers[x.index()]
    }

    /// A literal inside a name: `3` or `not3`.
    pub fn label(&self, literal: Literal) -> impl Display + use<> {
        Label(literal.is_positive(), self.number(literal.var()))
    }

    /// The user's assignment, extended to the fresh variables; `None` if it does not satisfy.
    pub fn values(&self, assignment: &Assignment) -> Option<Vec<bool>> {
        let mut values = vec![false; self.variable_count()];
        for (value, &number) in values.iter_mut().zip(&self.numbers[..self.own]) {
            *value = assignment.holds(number as i32);
        }
        for clause in self.clauses() {
            if !clause.iter().any(|literal| literal.holds(&values)) {
                let fresh =
                    clause.last().filter(|y| y.is_positive() && y.var().index() >= self.own);
                values[fresh?.var().index()] = true;
            }
        }
        Some(values)
    }

    /// These values, cut down to the user's own variables.
    pub fn assignment(&self, values: &[bool]) -> Assignment {
        let own = self.numbers[..self.own].iter().zip(values);
        let occurring = own.map(|(&x, &value)| if value { x as i32 } else { -(x as i32) });
        let listed = if self.declared - self.own as u32 <= MAX_UNUSED { self.declared } else { 0 };
        Assignment::new(occurring.chain((1..=listed as i32).map(|x| -x)))
    }

    /// Where in a clause its first true literal is. `values` must satisfy the clause.
    pub fn first_true(&self, clause: usize, values: &[bool]) -> usize {
        let found = self.clause(clause).iter().position(|literal| literal.holds(values));
        found.expect("`values` gives only satisfying assignments")
    }

    /// For each literal, where it occurs.
    pub fn occurrences(&self) -> Occurrences {
        let mut starts = vec![0; 2 * self.variable_count() + 1];
        self.literals.iter().for_each(|literal| starts[literal.index()] += 1);
        (1..starts.len()).for_each(|literal| starts[literal] += starts[literal - 1]);
        let mut list = vec![(0, 0); self.place_count()];
        for clause in (0..self.clause_count()).rev() {
            for place in self.places(clause) {
                let start = &mut starts[self.literals[place].index()];
                *start -= 1;
                list[*start as usize] = (clause as u32, place as u32);
            }
        }
        Occurrences { starts, list }
    }
}

pub(crate) struct Occurrences {
    starts: Vec<u32>,
    list: Vec<(u32, u32)>,
}

impl Occurrences {
    fn of(&self, literal: Literal) -> &[(u32, u32)] {
        &self.list[self.starts[literal.index()] as usize..self.starts[literal.index() + 1] as usize]
    }

    pub fn count(&self, literal: Literal) -> usize {
        self.of(literal).len()
    }

    /// The clauses that hold a literal, rising.
    pub fn clauses(&self, literal: Literal) -> impl Iterator<Item = usize> {
        self.of(literal).iter().map(|&(clause, _)| clause as usize)
    }

    /// A literal's places, rising.
    pub fn places(&self, literal: Literal) -> impl Iterator<Item = usize> {
        self.of(literal).iter().map(|&(_, place)| place as usize)
    }
}

struct Label(bool, u32);

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.0 { "" } else { "not" }, self.1)
    }
}
