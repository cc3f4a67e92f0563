//! Truth values for a formula's variables.

use std::fmt;

/// An assignment lists the variables that never occur only if they are at most this many.
pub(crate) const MAX_UNUSED: u32 = 1_000_000;

/// A truth value for each variable; one that is not listed is false.
///
/// `Display` writes `v` lines, as SAT solvers do.
///
/// ```
/// let assignment = xilab_reductions::Assignment::new([2, -1]);
/// assert!(assignment.holds(-1) && assignment.holds(2));
/// assert_eq!(assignment.to_string(), "v -1 2 0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// One for each listed variable, in rising order of the variables.
    literals: Vec<i32>,
}

impl Assignment {
    /// Makes these literals true. Of two opposite ones, the first counts.
    pub fn new(literals: impl IntoIterator<Item = i32>) -> Assignment {
        let mut literals: Vec<i32> = literals.into_iter().filter(|&literal| literal != 0).collect();
        literals.sort_by_key(|literal| literal.unsigned_abs());
        literals.dedup_by_key(|literal| literal.unsigned_abs());
        Assignment { literals }
    }

    /// The true literal of each listed variable, in rising order of the variables.
    pub fn literals(&self) -> &[i32] {
        &self.literals
    }

    /// Whether a literal is true.
    pub fn holds(&self, literal: i32) -> bool {
        let place =
            self.literals.binary_search_by_key(&literal.unsigned_abs(), |l| l.unsigned_abs());
        place.map_or(literal < 0, |place| self.literals[place] == literal)
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WIDTH: usize = 78;
        let mut column = 1;
        f.write_str("v")?;
        for literal in self.literals.iter().chain(&[0]) {
            let word = format!(" {literal}");
            if column + word.len() > WIDTH {
                f.write_str("\nv")?;
                column = 1;
            }
            f.write_str(&word)?;
            column += word.len();
        }
        Ok(())
    }
}
