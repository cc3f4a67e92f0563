//! Histories: the calls and returns of a run, as in `α:insert(1); β:delete(); α:=true`.

use itertools::Itertools;

use crate::language::ResultType;
use crate::machine::{Effect, Machine, Step};
use crate::{Program, Unfit};

/// A procedure of the specification, with arguments.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Call {
    pub procedure: usize,
    pub arguments: Box<[i64]>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    Call(Call),
    Return(i64),
}

pub struct History {
    pub threads: Vec<String>,
    /// Each thread's marks alternate, beginning with a call.
    pub marks: Vec<(usize, Mark)>,
}

/// The calls and returns of a step.
pub fn marks<'a>(program: &'a Program, step: &'a Step) -> impl Iterator<Item = Mark> + 'a {
    step.effects.iter().filter_map(|effect| match effect {
        Effect::Call(procedure, arguments) => {
            let procedure = program.procedures[*procedure].specified_by?;
            Some(Mark::Call(Call { procedure, arguments: arguments.clone() }))
        }
        Effect::Return(result) => Some(Mark::Return(*result)),
        _ => None,
    })
}

impl Call {
    pub fn show(&self, specification: &Program) -> String {
        let name = &specification.procedures[self.procedure].name;
        format!("{name}({})", self.arguments.iter().format(","))
    }

    pub fn show_result(&self, specification: &Program, result: i64) -> String {
        match (specification.procedures[self.procedure].result, result) {
            (ResultType::Nothing, 0) => "ok".to_owned(),
            (ResultType::Truth, 0 | 1) => (result == 1).to_string(),
            _ => result.to_string(),
        }
    }

    /// Takes any unambiguous beginning of a name, and no brackets for no arguments.
    fn parse(specification: &Program, text: &str) -> Result<Self, &'static str> {
        let (name, arguments) = match text.split_once('(') {
            Some((name, rest)) => {
                (name.trim(), rest.strip_suffix(')').ok_or("expected `)` at its end")?)
            }
            None => (text, ""),
        };
        let names = || specification.procedures.iter().map(|procedure| &procedure.name);
        let abbreviated = || names().positions(|full| full.starts_with(name)).exactly_one().ok();
        let procedure = names().position(|full| full == name).or_else(abbreviated);
        let procedure = procedure.ok_or("it names no single procedure of the `spec`")?;
        let arguments = arguments.split(',').filter(|argument| !argument.trim().is_empty());
        let arguments: Box<[i64]> = arguments.map(value).try_collect()?;
        if arguments.len() != specification.procedures[procedure].parameters {
            return Err("the number of arguments is wrong");
        }
        Ok(Self { procedure, arguments })
    }
}

fn value(text: &str) -> Result<i64, &'static str> {
    match &text.trim().to_lowercase()[..] {
        "t" | "true" => Ok(1),
        "f" | "false" | "ok" => Ok(0),
        number => number.parse().map_err(|_| "expected an integer, `true`, `false` or `ok`"),
    }
}

impl History {
    pub fn of(machine: &Machine, run: &[Step]) -> Self {
        let of_step = |step| marks(machine.program, step).map(|mark| (step.task, mark));
        Self {
            threads: machine.program.threads.iter().map(|thread| thread.name.clone()).collect(),
            marks: run.iter().flat_map(of_step).collect(),
        }
    }

    pub fn parse(specification: &Program, text: &str) -> Result<Self, Unfit> {
        let (mut threads, mut marks) = (indexmap::IndexMap::new(), Vec::new());
        for entry in text.split([';', '\n']).map(str::trim).filter(|entry| !entry.is_empty()) {
            let unfit = |problem: &str| Unfit(format!("`{entry}` in the history: {problem}"));
            let expected = || unfit("expected THREAD:NAME(ARGUMENTS) or THREAD:=RESULT");
            let (name, rest) = entry.split_once(':').ok_or_else(expected)?;
            let thread = threads.entry(name.trim());
            let (number, busy) = (thread.index(), thread.or_insert(false));
            let mark = match (rest.trim().strip_prefix('='), *busy) {
                (Some(result), true) => value(result).map(Mark::Return),
                (Some(_), false) => Err("this thread has no open call"),
                (None, true) => Err("this thread's last call has not returned"),
                (None, false) => Call::parse(specification, rest.trim()).map(Mark::Call),
            };
            *busy = !*busy;
            marks.push((number, mark.map_err(unfit)?));
        }
        Ok(Self { threads: threads.into_keys().map(str::to_owned).collect(), marks })
    }

    pub fn show(&self, specification: &Program) -> String {
        let mut open = vec![None; self.threads.len()];
        let mut entries = self.marks.iter().map(|(thread, mark)| match mark {
            Mark::Call(call) => {
                open[*thread] = Some(call);
                format!("{}:{}", self.threads[*thread], call.show(specification))
            }
            Mark::Return(result) => {
                let call = open[*thread].expect("a return follows its call");
                format!("{}:={}", self.threads[*thread], call.show_result(specification, *result))
            }
        });
        entries.join("; ")
    }
}
