//! A test under construction.

use std::fmt::{Arguments, Write};

use xilab_models::{Kind, Test, TestBuilder, Value, Variable};

/// A [`TestBuilder`] that formats its millions of names in one buffer.
pub(crate) struct Draft {
    builder: TestBuilder,
    name: String,
    xi: Option<Variable>,
}

impl Draft {
    pub fn new(builder: TestBuilder) -> Draft {
        Draft { builder, name: String::new(), xi: None }
    }

    fn named<T>(&mut self, name: Arguments, make: fn(&mut TestBuilder, &str) -> T) -> T {
        self.name.clear();
        self.name.write_fmt(name).expect("a string takes any text");
        make(&mut self.builder, &self.name)
    }

    pub fn process(&mut self, name: Arguments) -> &mut Draft {
        self.named(name, TestBuilder::process);
        self
    }

    pub fn variable(&mut self, name: Arguments) -> Variable {
        self.named(name, TestBuilder::variable)
    }

    pub fn value(&mut self, name: Arguments) -> Value {
        self.named(name, TestBuilder::value)
    }

    /// The values `prefix + suffix`, for each suffix.
    pub fn values(
        &mut self,
        prefix: &str,
        suffixes: impl Iterator<Item = impl std::fmt::Display>,
    ) -> Vec<Value> {
        suffixes.map(|suffix| self.value(format_args!("{prefix}{suffix}"))).collect()
    }

    pub fn read(&mut self, variable: Variable, value: Value) -> &mut Draft {
        self.builder.read(variable, value);
        self
    }

    pub fn write(&mut self, variable: Variable, value: Value) -> &mut Draft {
        self.builder.write(variable, value);
        self
    }

    /// `R v`, on the one variable ξ.
    pub fn r(&mut self, value: Value) -> &mut Draft {
        self.on_xi(Kind::Read, value)
    }

    /// `W v`, on the one variable ξ.
    pub fn w(&mut self, value: Value) -> &mut Draft {
        self.on_xi(Kind::Write, value)
    }

    fn on_xi(&mut self, kind: Kind, value: Value) -> &mut Draft {
        let xi = *self.xi.get_or_insert_with(|| self.builder.variable("ξ"));
        self.builder.push(kind, xi, value);
        self
    }

    pub fn finish(self) -> Test {
        self.builder.finish()
    }
}
