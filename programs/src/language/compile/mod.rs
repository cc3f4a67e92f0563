//! From syntax to code: the declarations at the top of a file.

mod expressions;
mod names;
mod statements;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Instruction, Op, Pc, Space};
use super::source::Mistake;
use super::syntax::{self, Declaration, Initial, Item, Name};
use super::{MAX_TASKS, Procedure, Program, ResultType, Thread, Variable};
use crate::failure::Fault;
use names::{Binding, Frame, Role};
use statements::Context;

const MAX_CELLS: usize = 1 << 16;

type Compiled<T = ()> = Result<T, Mistake>;

fn refuse<T>(name: Name, problem: &str) -> Compiled<T> {
    Err(Mistake::new(name.at, format!("`{}` {problem}", name.text)))
}

#[derive(Default)]
struct Compiler<'s> {
    program: Program,
    /// What is in scope.
    names: FxHashMap<&'s str, Binding>,
    procedures: FxHashMap<&'s str, usize>,
    /// Calls whose result is used, to be checked once every procedure is compiled.
    results_used: Vec<(Name<'s>, usize)>,
    called: FxHashSet<&'s str>,
    frame: Frame<'s>,
    context: Context,
    /// The offset of the current statement, and whether its first instruction is yet to come.
    at: usize,
    starts: bool,
}

pub fn compile(items: &[Item]) -> Compiled<Program> {
    let mut compiler = Compiler::default();
    compiler.items(items)?;
    if compiler.program.threads.is_empty() {
        return Err(Mistake::new(0, "the program has no `thread`"));
    }
    for item in items {
        if let Item::Specification(at, items) = item {
            compiler.specification(*at, items)?;
        }
    }
    Ok(compiler.program)
}

impl<'s> Compiler<'s> {
    fn items(&mut self, items: &[Item<'s>]) -> Compiled {
        for item in items {
            match item {
                Item::Constants(all) => self.globals(all, Role::Constant)?,
                Item::Shared(all) => self.globals(all, Role::Shared)?,
                Item::Locks(all) => self.globals(all, Role::Lock)?,
                Item::Procedure(procedure) => {
                    let name = procedure.name;
                    let id = self.declare_procedure(name.text, procedure.parameters.len());
                    if self.procedures.insert(name.text, id).is_some() {
                        return refuse(name, "is already a procedure");
                    }
                }
                Item::Thread(_) | Item::Specification(..) => {}
            }
        }
        let mut thread_names = FxHashSet::default();
        for item in items {
            match item {
                Item::Procedure(procedure) => self.procedure(procedure)?,
                Item::Thread(thread) => self.thread(thread, &mut thread_names)?,
                _ => {}
            }
        }
        for &(name, id) in &self.results_used {
            if self.program.procedures[id].result == ResultType::Nothing {
                return refuse(name, "returns no result");
            }
        }
        Ok(())
    }

    fn globals(&mut self, declarations: &[Declaration<'s>], role: Role) -> Compiled {
        for declaration in declarations {
            let name = declaration.name;
            self.at = name.at;
            let length = self.length(declaration)?;
            let count = length.unwrap_or(1);
            if self.program.memory.len() + self.program.constants.len() + count > MAX_CELLS {
                return refuse(name, &format!("passes the limit of {MAX_CELLS} values"));
            }
            let values = match (&declaration.initial, role) {
                (None, Role::Constant) => return refuse(name, "needs a value"),
                (Some(_), Role::Lock) => return refuse(name, "is a lock and takes no value"),
                (None, _) => vec![0; count],
                (Some(Initial::Each(value)), _) => vec![self.constant(value)?; count],
                (Some(Initial::List(all)), _) => {
                    (all.iter().map(|value| self.constant(value))).collect::<Compiled<_>>()?
                }
            };
            let (space, store) = match role {
                Role::Constant => (Space::Constant, &mut self.program.constants),
                _ => (Space::Shared, &mut self.program.memory),
            };
            let place = names::place(space, store.len(), length);
            store.extend(values);
            self.bind(name, Binding { place, role })?;
            if space == Space::Shared {
                let (name, lock) = (name.text.to_owned(), role == Role::Lock);
                self.program.shared.push(Variable { name, place, lock });
            }
        }
        Ok(())
    }

    fn declare_procedure(&mut self, name: &str, parameters: usize) -> usize {
        let id = self.program.procedures.len();
        let stub = self.emit(Op::Call(id));
        self.emit(Op::End);
        self.program.procedures.push(Procedure {
            name: name.to_owned(),
            stub,
            parameters,
            ..Procedure::default()
        });
        id
    }

    fn procedure(&mut self, procedure: &syntax::Procedure<'s>) -> Compiled {
        let id = self.procedures[procedure.name.text];
        self.program.procedures[id].entry = self.here();
        self.begin_frame(Some(id));
        for &parameter in &procedure.parameters {
            self.declare_local(parameter, None, Role::Local)?;
        }
        self.block(&procedure.body)?;
        self.begin_statement(procedure.name.at);
        if self.program.procedures[id].result == ResultType::Nothing {
            self.emit(Op::Push(0));
            self.emit(Op::Return);
        } else {
            self.emit(Op::Fail(Fault::NoResult));
        }
        self.leave_scope(0);
        self.program.procedures[id].slots = self.frame.size;
        Ok(())
    }

    fn thread(&mut self, thread: &syntax::Thread<'s>, taken: &mut FxHashSet<String>) -> Compiled {
        let entry = self.here();
        self.at = thread.name.at;
        self.begin_frame(None);
        let mut members = vec![None];
        if let Some((name, range)) = &thread.family {
            let numbers = self.constant(&range.0)?..self.constant(&range.1)?;
            if numbers.start < 0 {
                return refuse(*name, "must not be negative, as it names a thread");
            }
            members = numbers.take(MAX_TASKS + 1).map(Some).collect();
            self.declare_local(*name, None, Role::Counter)?;
        }
        self.block(&thread.body)?;
        self.begin_statement(thread.name.at);
        self.emit(Op::End);
        self.leave_scope(0);
        let locals: std::sync::Arc<[Variable]> = std::mem::take(&mut self.frame.outcome).into();
        for member in members {
            let number = member.map(|n| n.to_string()).unwrap_or_default();
            let name = format!("{}{number}", thread.name.text);
            if !taken.insert(name.clone()) {
                return Err(Mistake::new(self.at, format!("`{name}` is already a thread")));
            }
            if taken.len() > MAX_TASKS {
                return refuse(thread.name, &format!("passes the limit of {MAX_TASKS} threads"));
            }
            let (slots, locals) = (self.frame.size, locals.clone());
            self.program.threads.push(Thread { name, entry, slots, member, locals });
        }
        Ok(())
    }

    /// Compiles the `spec` block, which sees the program's constants and nothing else of it.
    fn specification(&mut self, at: usize, items: &[Item<'s>]) -> Compiled {
        if self.program.specification.is_some() {
            return Err(Mistake::new(at, "a program has at most one `spec`"));
        }
        let mut inner = Compiler { names: self.names.clone(), ..Compiler::default() };
        inner.names.retain(|_, b| b.role == Role::Constant);
        inner.program.constants = self.program.constants.clone();
        inner.items(items)?;
        for item in items {
            match item {
                Item::Thread(thread) => return refuse(thread.name, "is a thread inside `spec`"),
                Item::Specification(at, _) => {
                    return Err(Mistake::new(*at, "`spec` inside `spec`"));
                }
                Item::Procedure(syntax::Procedure { name, .. }) => {
                    let Some(&id) = self.procedures.get(name.text) else {
                        // A misspelt name would leave an operation unchecked.
                        if inner.called.contains(name.text) {
                            continue;
                        }
                        return refuse(
                            *name,
                            "is no procedure of the program, and no helper that the `spec` calls",
                        );
                    };
                    let real = &mut self.program.procedures[id];
                    let ideal = &inner.program.procedures[inner.procedures[name.text]];
                    let shape = |p: &Procedure| (p.parameters, p.result == ResultType::Nothing);
                    if shape(real) != shape(ideal) {
                        return refuse(*name, "differs from the program's in parameters or result");
                    }
                    real.specified_by = Some(inner.procedures[name.text]);
                }
                _ => {}
            }
        }
        self.program.specification = Some(Box::new(inner.program));
        Ok(())
    }

    fn begin_frame(&mut self, procedure: Option<usize>) {
        self.frame = Frame::default();
        self.context = Context::of(procedure);
    }

    fn begin_statement(&mut self, at: usize) {
        (self.at, self.starts) = (at, true);
    }

    fn here(&self) -> Pc {
        self.program.code.len()
    }

    fn emit(&mut self, op: Op) -> Pc {
        let (at, starts) = (self.at, std::mem::take(&mut self.starts));
        self.program.code.push(Instruction { op, at, starts });
        self.here() - 1
    }

    /// Points the given jumps at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let here = self.here();
        for jump in jumps {
            if let Op::Jump(target) | Op::JumpUnless(target) = &mut self.program.code[jump].op {
                *target = here;
            }
        }
    }

    fn mistake<T>(&self, message: &str) -> Compiled<T> {
        Err(Mistake::new(self.at, message))
    }
}
