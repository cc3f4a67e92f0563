//! The check of an LRAT proof, in which each new clause follows by unit propagation.

use rustc_hash::FxHashMap;

use super::atom::Literal;
use crate::rejection::{Rejection, require};

/// The clauses that are known to be true, by their numbers.
pub(super) struct Database<'a> {
    /// The first ones, which have reasons. One that is deleted is `None`.
    given: Vec<Option<&'a [Literal]>>,
    derived: FxHashMap<u64, Box<[Literal]>>,
    /// The number of the latest clause.
    latest: u64,
    /// Whether the proof has derived the empty clause.
    is_done: bool,
    variables: usize,
    /// By literal, counted from the least: whether it is false in the step at hand.
    is_false: Vec<bool>,
    /// The literals that are.
    trail: Vec<Literal>,
    /// The numbers on the line at hand.
    numbers: Vec<i64>,
}

impl<'a> Database<'a> {
    pub fn new(variables: usize) -> Database<'a> {
        let variables = variables.min(Literal::MAX as usize);
        Database {
            given: Vec::new(),
            derived: FxHashMap::default(),
            latest: 0,
            is_done: false,
            variables,
            is_false: vec![false; 2 * variables + 1],
            trail: Vec::new(),
            numbers: Vec::new(),
        }
    }

    /// Takes a clause as true, and gives it the next number. These come before all lines.
    pub fn add(&mut self, clause: &'a [Literal]) -> Result<(), Rejection> {
        clause.iter().try_for_each(|&literal| self.require_literal(literal.into()))?;
        self.latest += 1;
        self.given.push(Some(clause));
        Ok(())
    }

    /// Follows one line: `number literals 0 hints 0`, or `number d clauses 0`.
    pub fn follow(&mut self, line: &[u8]) -> Result<(), Rejection> {
        require!(!self.is_done, "it comes after the empty clause");
        let mut numbers = std::mem::take(&mut self.numbers);
        let deletes = read_numbers(line, &mut numbers)?;
        let [number, ref rest @ .., 0] = numbers[..] else {
            return Err(Rejection("it does not have a number first and 0 last".to_owned()));
        };
        if deletes {
            for &clause in rest {
                match self.given.get_mut((clause - 1) as usize) {
                    Some(given) => *given = None,
                    None => drop(self.derived.remove(&(clause as u64))),
                }
            }
        } else {
            let next = self.latest + 1;
            require!(number == next as i64, "its clause must have the number {next}");
            let Some(end) = rest.iter().position(|&number| number == 0) else {
                return Err(Rejection("it has no 0 between the clause and its hints".to_owned()));
            };
            rest[..end].iter().try_for_each(|&literal| self.require_literal(literal))?;
            let clause: Box<[Literal]> = rest[..end].iter().map(|&one| one as Literal).collect();
            self.propagate(&clause, &rest[end + 1..])?;
            (self.latest, self.is_done) = (next, clause.is_empty());
            self.derived.insert(next, clause);
        }
        self.numbers = numbers;
        Ok(())
    }

    pub fn finish(self) -> Result<(), Rejection> {
        require!(self.is_done, "the LRAT proof ends before the empty clause");
        Ok(())
    }

    /// Suppose that the clause is false. Then each hint must have one literal left, which is
    /// therefore true, until a hint has none.
    fn propagate(&mut self, clause: &[Literal], hints: &[i64]) -> Result<(), Rejection> {
        let Database { given, derived, is_false, trail, variables, .. } = self;
        let place = |literal: Literal| variables.wrapping_add_signed(literal as isize);
        trail.drain(..).for_each(|literal| is_false[place(literal)] = false);
        trail.extend(clause);
        clause.iter().for_each(|&literal| is_false[place(literal)] = true);
        for &hint in hints {
            let known = match given.get((hint - 1) as usize) {
                Some(&given) => given,
                None => derived.get(&(hint as u64)).map(|clause| &clause[..]),
            };
            let Some(known) = known else {
                return Err(Rejection(format!("there is no clause {hint}")));
            };
            let mut left = known.iter().filter(|&&literal| !is_false[place(literal)]);
            let Some(&unit) = left.next() else { return Ok(()) };
            require!(left.all(|&other| other == unit), "clause {hint} has several literals left");
            is_false[place(-unit)] = true;
            trail.push(-unit);
        }
        Err(Rejection("its hints lead to no conflict".to_owned()))
    }

    fn require_literal(&self, number: i64) -> Result<(), Rejection> {
        let is_atom = (1..=self.variables as u64).contains(&number.unsigned_abs());
        require!(is_atom, "{number} is no literal of an atom");
        Ok(())
    }
}

/// Reads a line into `numbers`, and tells whether its second word is `d`.
fn read_numbers(line: &[u8], numbers: &mut Vec<i64>) -> Result<bool, Rejection> {
    numbers.clear();
    let mut deletes = false;
    let words = line.split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    for (index, word) in words.enumerate() {
        if (index, word) == (1, b"d") {
            deletes = true;
            continue;
        }
        let (sign, digits) = word.strip_prefix(b"-").map_or((1, word), |digits| (-1, digits));
        require!(
            (1..=18).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
            "its word {} is no number of at most 18 digits",
            index + 1
        );
        numbers.push(sign * digits.iter().fold(0, |n, &digit| 10 * n + i64::from(digit - b'0')));
    }
    Ok(deletes)
}
