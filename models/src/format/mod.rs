//! Tests as text.

mod axe_read;
mod axe_write;
mod json;
mod latex;
mod litmus;
mod query;
mod xi_read;
mod xi_write;

use std::fmt::{self, Display, Formatter};
use std::path::Path;
use std::str::FromStr;

use rayon::prelude::*;

pub use query::Query;
pub use xi_read::parse_xi;

use self::litmus::Dialect;
use crate::Test;

/// A way of writing tests down. `docs/formats.md` describes each.
///
/// ```
/// use xilab_models::Format;
///
/// let queries = Format::Axe.read("0: M[0] := 1 \n 1: M[0] == 1", "trace")?;
/// let test = &queries[0].tests()?[0];
/// let text = Format::Xi.show(test, "")?.to_string();
/// assert_eq!(text, "test trace\nP0: (w,v0,1)\nP1: (r,v0,1)\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The talk's notation.
    #[default]
    Xi,
    /// One JSON object a test.
    Json,
    /// herd's litmus files: read in X86, X86_64 or LISA syntax, and written in LISA.
    Litmus,
    /// The same, written in X86 syntax.
    LitmusX86,
    /// The traces of the axe checker.
    Axe,
    /// A fragment for papers, which is only written.
    Latex,
}

impl Format {
    /// All formats.
    pub const ALL: &[Format] =
        &[Format::Xi, Format::Json, Format::Litmus, Format::LitmusX86, Format::Axe, Format::Latex];

    /// The name that `--format` takes.
    pub fn name(self) -> &'static str {
        match self {
            Format::LitmusX86 => "litmus-x86",
            Format::Latex => "latex",
            _ => self.extension(),
        }
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Format::Xi => "xi",
            Format::Json => "json",
            Format::Litmus | Format::LitmusX86 => "litmus",
            Format::Axe => "axe",
            Format::Latex => "tex",
        }
    }

    /// The format that a file's extension names, in any case.
    pub fn of_path(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_ascii_lowercase();
        let named = Format::ALL.iter().copied().find(|format| extension == format.extension());
        named.or((extension == "jsonl").then_some(Format::Json))
    }

    /// Reads a text. A test that does not name itself is called `default_name`.
    pub fn read(self, text: &str, default_name: &str) -> Result<Vec<Query>, ParseError> {
        let queries = |tests: Vec<Test>| tests.into_iter().map(Query::from).collect();
        match self {
            Format::Xi => parse_xi(text, default_name).map(queries),
            Format::Json => json::read(text, default_name).map(queries),
            Format::Litmus | Format::LitmusX86 => litmus::read(text, default_name),
            Format::Axe => axe_read::read(text, default_name),
            Format::Latex => Err(ParseError::new(1, "LaTeX is only written, not read")),
        }
    }

    /// A test in this format, with `comment` as its header unless that is empty. All checks come
    /// first, so that showing the result fails only where the output does.
    pub fn show<'a>(
        self,
        test: &'a Test,
        comment: &'a str,
    ) -> Result<impl Display + 'a, Unwritable> {
        let refused = match self {
            Format::Litmus => litmus::check(test, Dialect::Lisa),
            Format::LitmusX86 => litmus::check(test, Dialect::X86),
            Format::Axe => axe_write::check(test),
            _ => Ok(()),
        };
        refused.map_err(|cause| Unwritable { format: self, cause })?;
        Ok(Shown { format: self, test, comment })
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Format, String> {
        let found = Format::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| format!("the formats are {}", itertools::join(Format::ALL, ", ")))
    }
}

struct Shown<'a> {
    format: Format,
    test: &'a Test,
    comment: &'a str,
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Shown { format, test, comment } = *self;
        let mut header =
            |mark| lines(comment).try_for_each(|(_, line)| writeln!(f, "{mark} {line}"));
        match format {
            Format::Xi => header('#').and_then(|()| test.fmt(f)),
            Format::Json => json::write(test, comment, f),
            Format::Litmus => litmus::write(test, Dialect::Lisa, comment, f),
            Format::LitmusX86 => litmus::write(test, Dialect::X86, comment, f),
            Format::Axe => header('#').and_then(|()| axe_write::write(test, f)),
            Format::Latex => header('%').and_then(|()| latex::write(test, f)),
        }
    }
}

/// Why a format cannot hold a test.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot be written as {format}: {cause}")]
pub struct Unwritable {
    format: Format,
    cause: String,
}

/// Why a text is not a test.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl ParseError {
    pub(crate) fn new(line: usize, cause: impl Into<String>) -> ParseError {
        ParseError { line, cause: cause.into() }
    }

    /// `rest` is the text from the fault to the end of its line.
    pub(crate) fn expected(line: usize, what: &str, rest: &str) -> ParseError {
        let found: String = rest.trim().chars().take(20).collect();
        let cause = match found.as_str() {
            "" => format!("expected {what}, but the line ends"),
            _ => format!("expected {what}, found `{}`", printable(&found)),
        };
        ParseError { line, cause }
    }
}

/// Text for one line: control characters are written as escapes.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let hidden = c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        if hidden { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// Reads the tests of one file, on several threads if they are many. The first error counts.
fn read_each<B: Sync, T: Send>(
    blocks: &[B],
    read: impl Fn((usize, &B)) -> Result<T, ParseError> + Send + Sync,
) -> Result<Vec<T>, ParseError> {
    if blocks.len() < 256 {
        return blocks.iter().enumerate().map(read).collect();
    }
    blocks.par_iter().enumerate().map(read).collect::<Vec<_>>().into_iter().collect()
}

/// Fails before a test grows past its limit.
fn check_size(test: &Test, line: usize) -> Result<(), ParseError> {
    let limit = Test::MAX_OPERATIONS;
    if test.operations().len().max(test.process_count()) >= limit {
        return Err(ParseError::new(line, format!("a test has at most {limit} operations")));
    }
    Ok(())
}

/// Numbered lines, whichever of LF, CRLF and CR ends them, without a byte-order mark.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        let end = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let (line, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        (end.is_some() || !line.is_empty()).then_some(line)
    });
    // Files joined by `cat` have marks on later lines too.
    (1..).zip(lines.map(|line| line.trim_start_matches('\u{feff}')))
}

/// How many bytes at the start of `text` are letters, digits, `_` or primes.
fn word_length(text: &str) -> usize {
    let in_word = |c: char| c == '\'' || unicode_ident::is_xid_continue(c) && c != '·';
    text.find(|c| !in_word(c)).unwrap_or(text.len())
}

fn is_identifier(text: &str) -> bool {
    word_length(text) == text.len()
        && text.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
}

fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}
