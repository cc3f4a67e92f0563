//! YAML with places: every complaint about a grid points at its line.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::Path;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess};

use super::form::List;
use super::suggest::suggestion;
use crate::error::{Error, Result};

/// The most values and bytes of text in a document with its aliases spelled out.
const MAX_EXPANDED: usize = 1_000_000;

/// The reader's words for the usual slips, and ours.
const PLAIN_WORDS: &[(&str, &str)] = &[
    ("expected usize", "expected a whole number such as 20, or a list such as [20, 50]"),
    ("expected u64", "expected a whole number, without quotes or a unit"),
    ("expected f64", "expected a number such as 4.5, without quotes or a unit"),
    ("expected a sequence", "expected a list of words in brackets"),
    ("map, expected a string", "map, expected text; put braces in quotes, as in \"{test}\""),
    ("while scanning an alias", "in an alias; put a pattern that starts with * in quotes"),
    ("while scanning for the next token", "such as a tab, ` or @; indent with spaces"),
    (
        "not allowed in this context",
        "not allowed here; check the indentation and the space after :",
    ),
];

/// A YAML file. A place in it is written as `formulas[0].variables[2]`.
pub(super) struct Document<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let parsed = self.walk(None).and_then(|()| serde_yaml::from_str(self.text));
        parsed.map_err(|error| {
            let mut cause = error.to_string();
            if let Some(at) = error.location() {
                cause =
                    cause.replace(&format!(" at line {} column {}", at.line(), at.column()), "");
            }
            if let Some((place, names)) = cause.split_once("unknown field ") {
                let mut names = names.split('`').skip(1).step_by(2);
                let key = names.next().unwrap_or_default();
                cause = format!("{place}{}", suggestion("key", key, names));
            }
            let plain = PLAIN_WORDS.iter().fold(cause, |cause, (from, to)| cause.replace(from, to));
            self.at(error.location(), plain)
        })
    }

    /// A complaint about the value at this place, or at the nearest place around it that is there.
    pub fn error(&self, place: &str, cause: impl Display) -> Error {
        let ends = place.match_indices(['.', '[']).map(|(end, _)| end).chain([place.len()]);
        // A list's only entry may be written without the list.
        let forms = ends.rev().map(|end| &place[..end]);
        let mut forms = forms.flat_map(|form| [form.to_owned(), form.replacen("[0].", ".", 1)]);
        let found = forms.find_map(|form| self.walk(Some(&form)).err()?.location());
        self.at(found, cause)
    }

    /// The items of the list at this place, which must have some.
    pub fn items<'l, T>(&self, place: &str, list: &'l List<T>) -> Result<&'l [T]> {
        match &list.0[..] {
            [] => Err(self.error(place, "an empty list leaves no jobs; fill it or drop its key")),
            items => Ok(items),
        }
    }

    fn at(&self, location: Option<serde_yaml::Location>, cause: impl Display) -> Error {
        let place = location.map(|at| format!(":{}:{}", at.line(), at.column()));
        Error(format!("{}{}: {cause}", self.path.display(), place.unwrap_or_default()))
    }

    /// serde_yaml tells places only in errors, so a walk finds `target` by failing there.
    fn walk(&self, target: Option<&str>) -> serde_yaml::Result<()> {
        let walk =
            Walk { place: String::new(), target, left: &Cell::new(MAX_EXPANDED), keys: None };
        walk.deserialize(serde_yaml::Deserializer::from_str(self.text)).map(drop)
    }
}

/// Visits every value, and fails on a repeated key, on too many values and at the target.
struct Walk<'a> {
    place: String,
    target: Option<&'a str>,
    left: &'a Cell<usize>,
    /// While it visits a key: the keys before it.
    keys: Option<&'a RefCell<HashSet<String>>>,
}

impl<'a> Walk<'a> {
    fn below(&self, place: String) -> Walk<'a> {
        Walk { place, keys: None, ..*self }
    }

    fn enter<E: de::Error>(&self, size: usize) -> Result<(), E> {
        let left = self.left.get().checked_sub(size + 1);
        self.left.set(left.ok_or_else(|| E::custom("the aliases make this file too large"))?);
        if self.target == Some(&self.place) { Err(E::custom("found")) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_> {
    /// The text of a string.
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident($($scalar:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $scalar)?) -> Result<String, E> {
            self.enter(0).map(|()| String::new())
        }
    )*};
}

impl<'de> de::Visitor<'de> for Walk<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name, a 64-bit number, a list or a mapping")
    }

    visit_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_unit(),
        visit_none()
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        self.enter(text.len())?;
        if self.keys.is_some_and(|keys| !keys.borrow_mut().insert(text.to_owned())) {
            return Err(E::custom(format!("the key `{text}` is repeated; keep one of the two")));
        }
        Ok(text.to_owned())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<String, A::Error> {
        self.enter(0)?;
        let mut index = 0;
        while items.next_element_seed(self.below(format!("{}[{index}]", self.place)))?.is_some() {
            index += 1;
        }
        Ok(String::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<String, A::Error> {
        self.enter(0)?;
        let keys = RefCell::default();
        let key = || Walk { keys: Some(&keys), ..self.below(String::new()) };
        while let Some(key) = entries.next_key_seed(key())? {
            let dot = if self.place.is_empty() { "" } else { "." };
            entries.next_value_seed(self.below(format!("{}{dot}{key}", self.place)))?;
        }
        Ok(String::new())
    }
}
