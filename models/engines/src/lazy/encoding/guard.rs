//! Literals, and the short conjunctions of them under which an edge exists.

use std::num::NonZeroU32;
use std::ops::Not;

use crate::lazy::ids::{Atom, Id};

/// An atom or its negation. The two are neighbours in the order of literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(NonZeroU32);

impl Literal {
    fn new(atom: Atom, is_positive: bool) -> Literal {
        let code = u32::try_from(2 * (atom.index() + 1) + usize::from(!is_positive));
        Literal(code.ok().and_then(NonZeroU32::new).expect("the size limits keep atoms below 2^31"))
    }

    pub fn atom(self) -> Atom {
        Atom::new(self.0.get() as usize / 2 - 1)
    }

    /// Its place in a table of all literals.
    pub fn index(self) -> usize {
        self.0.get() as usize
    }

    pub fn is_positive(self) -> bool {
        self.0.get().is_multiple_of(2)
    }
}

impl From<Atom> for Literal {
    fn from(atom: Atom) -> Literal {
        Literal::new(atom, true)
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal::new(self.atom(), !self.is_positive())
    }
}

/// A conjunction of a few literals, sorted. It needs no allocation, as there are millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guard([Option<Literal>; Guard::WIDTH]);

impl Guard {
    pub const WIDTH: usize = 3;

    /// The guard of an edge that every execution has. It is the least of all guards.
    pub const ALWAYS: Guard = Guard([None; Guard::WIDTH]);

    /// The conjunction of sorted literals, unless they are too many.
    pub fn of(literals: &[Literal]) -> Option<Guard> {
        let fits = literals.len() <= Guard::WIDTH;
        fits.then(|| Guard(std::array::from_fn(|index| literals.get(index).copied())))
    }

    pub fn literals(self) -> impl Iterator<Item = Literal> + Clone {
        self.0.into_iter().map_while(|literal| literal)
    }

    /// The guards that have some of its literals, but neither all nor none.
    pub fn parts(self) -> impl Iterator<Item = Guard> {
        let [a, b, c] = self.0;
        let parts = [
            [a, None, None],
            [b, None, None],
            [c, None, None],
            [a, b, None],
            [a, c, None],
            [b, c, None],
        ];
        let count = if c.is_some() { 6 } else { 2 * usize::from(b.is_some()) };
        parts.into_iter().take(count).map(Guard)
    }

    /// Its literal, if it has exactly one.
    pub fn single(self) -> Option<Literal> {
        self.0[0].filter(|_| self.0[1].is_none())
    }
}

impl From<Literal> for Guard {
    fn from(literal: Literal) -> Guard {
        Guard([Some(literal), None, None])
    }
}
