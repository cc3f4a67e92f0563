//! Scopes, and the slots of local variables.

use rustc_hash::FxHashMap;

use super::{Compiled, Compiler, MAX_CELLS, refuse};
use crate::language::Variable;
use crate::language::code::{Place, Space};
use crate::language::syntax::{Declaration, Initial, Name};

const MAX_SLOTS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Constant,
    Shared,
    Lock,
    Local,
    /// The variable of a `for`, a `parallel for` or a family of threads.
    Counter,
    /// A local of an iteration of `parallel for`.
    Private,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub place: Place,
    pub role: Role,
}

/// The locals of the thread or procedure that is being compiled.
#[derive(Default)]
pub struct Frame<'s> {
    pub size: usize,
    /// Locals of one name share their slots, so that an outcome has one value for each name.
    slots: FxHashMap<(&'s str, bool), Place>,
    pub in_scope: Vec<&'s str>,
    pub outcome: Vec<Variable>,
}

pub fn place(space: Space, base: usize, length: Option<usize>) -> Place {
    Place { space, base, length: length.unwrap_or(1), indexed: length.is_some() }
}

impl<'s> Compiler<'s> {
    pub fn bind(&mut self, name: Name<'s>, binding: Binding) -> Compiled {
        match self.names.insert(name.text, binding) {
            Some(_) => refuse(name, "is already declared"),
            None => Ok(()),
        }
    }

    pub fn look_up(&self, name: Name) -> Compiled<Binding> {
        match self.names.get(name.text) {
            Some(&binding) => Ok(binding),
            None => refuse(name, "is not declared"),
        }
    }

    /// The length of a declared array, or `None` for a plain variable.
    pub fn length(&self, declaration: &Declaration) -> Compiled<Option<usize>> {
        let listed = match &declaration.initial {
            Some(Initial::List(values)) => Some(values.len() as i64),
            _ => None,
        };
        let stated = declaration.length.as_ref().map(|length| self.constant(length));
        let Some(length) = stated.transpose()?.or(listed) else { return Ok(None) };
        if let Some(listed) = listed.filter(|&listed| listed != length) {
            return refuse(declaration.name, &format!("has {length} elements but {listed} values"));
        }
        match usize::try_from(length) {
            Ok(length @ 1..=MAX_CELLS) => Ok(Some(length)),
            _ => refuse(declaration.name, &format!("must have 1 to {MAX_CELLS} elements")),
        }
    }

    pub fn allocate(&mut self, name: Name, length: Option<usize>) -> Compiled<Place> {
        let place = place(Space::Local, self.frame.size, length);
        self.frame.size += place.length;
        if self.frame.size > MAX_SLOTS {
            return refuse(name, &format!("passes the limit of {MAX_SLOTS} local values"));
        }
        Ok(place)
    }

    pub fn declare_local(
        &mut self,
        name: Name<'s>,
        length: Option<usize>,
        role: Role,
    ) -> Compiled<Place> {
        let key = (name.text, role == Role::Local);
        let place = match self.frame.slots.get(&key) {
            Some(&old) if old == place(Space::Local, old.base, length) => old,
            Some(_) if role == Role::Local => {
                return refuse(name, "was declared with another length before");
            }
            _ => {
                let place = self.allocate(name, length)?;
                self.frame.slots.insert(key, place);
                if role == Role::Local {
                    let name = name.text.to_owned();
                    self.frame.outcome.push(Variable { name, place, lock: false });
                }
                place
            }
        };
        self.bind(name, Binding { place, role })?;
        self.frame.in_scope.push(name.text);
        Ok(place)
    }

    /// Forgets all but the first `kept` locals in scope.
    pub fn leave_scope(&mut self, kept: usize) {
        for name in self.frame.in_scope.drain(kept..) {
            self.names.remove(name);
        }
    }
}
