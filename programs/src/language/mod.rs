//! The `.par` language: from text to a [`Program`].

pub mod code;
mod compile;
mod grammar;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use code::{Cell, Instruction, Pc, Place};
pub use source::ParseError;
use source::{Mistake, Source};

const MAX_BYTES: usize = 1 << 20;

/// How many threads and iterations of `parallel for` a program may have.
pub const MAX_TASKS: usize = 1024;

/// A small concurrent program, ready for every analysis of this crate.
///
/// ```
/// use xilab_programs::Program;
///
/// let error = Program::parse("typo", "shared x;\nthread T { y = 1; }").unwrap_err();
/// assert!(error.to_string().starts_with("2:12: `y` is not declared"));
/// ```
#[derive(Debug, Clone, Default)]
pub struct Program {
    pub(crate) name: String,
    pub(crate) source: Source,
    pub(crate) code: Vec<Instruction>,
    pub(crate) constants: Vec<i64>,
    /// The initial value of every cell.
    pub(crate) memory: Vec<i64>,
    /// Shared variables and locks, in the order of their cells.
    pub(crate) shared: Vec<Variable>,
    pub(crate) procedures: Vec<Procedure>,
    pub(crate) threads: Vec<Thread>,
    pub(crate) blocks: Vec<DeterministicBlock>,
    /// The `spec` block, a program with procedures and no threads.
    pub(crate) specification: Option<Box<Program>>,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    /// Indexed if and only if the variable is an array.
    pub place: Place,
    pub lock: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Procedure {
    pub name: String,
    pub entry: Pc,
    /// Code that calls this procedure and ends.
    pub stub: Pc,
    pub parameters: usize,
    /// The size of its frame, parameters included.
    pub slots: usize,
    pub result: ResultType,
    /// Its namesake in the `spec`, if it is an operation of the object.
    pub specified_by: Option<usize>,
}

/// How a procedure's results are written. Each kind includes those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResultType {
    #[default]
    Nothing,
    Truth,
    Integer,
}

#[derive(Debug, Clone)]
pub struct Thread {
    pub name: String,
    pub entry: Pc,
    pub slots: usize,
    /// Its number within its family, which slot 0 holds.
    pub member: Option<i64>,
    /// The locals that are part of an outcome.
    pub locals: std::sync::Arc<[Variable]>,
}

#[derive(Debug, Clone)]
pub struct DeterministicBlock {
    pub at: usize,
    pub pre: Condition,
    pub post: Condition,
}

/// A relation between two runs, as a procedure that takes each variable from both in turn.
#[derive(Debug, Clone)]
pub struct Condition {
    pub procedure: usize,
    pub variables: Vec<Variable>,
}

impl Variable {
    pub fn element_name(&self, address: usize) -> String {
        match self.place.indexed {
            true => format!("{}[{}]", self.name, address - self.place.base),
            false => self.name.clone(),
        }
    }
}

impl Condition {
    /// The values of its variables in one run, as text.
    pub fn show(&self, values: &[i64]) -> String {
        let names =
            self.variables.iter().flat_map(|v| v.place.addresses().map(|a| v.element_name(a)));
        names.zip(values).map(|(name, value)| format!("{name}={value}")).join(" ")
    }
}

impl Program {
    /// Reads a program. The tests made from its runs are named after `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_BYTES {
            let mistake = Mistake::new(0, "the program is larger than the limit of 1 MiB");
            return Err(Source::new("").explain(mistake));
        }
        let source = Source::new(text);
        let compiled = grammar::parse(&source.text).and_then(|items| compile::compile(&items));
        let mut program = compiled.map_err(|mistake| source.explain(mistake))?;
        program.name = name.to_owned();
        if let Some(specification) = &mut program.specification {
            specification.source = source.clone();
        }
        program.source = source;
        Ok(program)
    }

    pub(crate) fn line(&self, pc: Pc) -> usize {
        self.source.line(self.code[pc].at)
    }

    pub(crate) fn variable(&self, cell: Cell) -> &Variable {
        &self.shared[self.shared.partition_point(|v| v.place.base <= cell) - 1]
    }

    pub(crate) fn cell_name(&self, cell: Cell) -> String {
        self.variable(cell).element_name(cell)
    }
}
