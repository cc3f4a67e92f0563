//! Tests as text.

mod xi_read;
mod xi_write;

pub use xi_read::parse_xi;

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

/// Numbered lines, whichever of LF, CRLF and CR ends them, without a byte-order mark.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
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
