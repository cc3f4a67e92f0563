//! Reading DIMACS CNF as people have it. `docs/dimacs.md` lists the forms.

mod screen;

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::Formula;

/// The largest formula that is read, after decompression.
const MAX_BYTES: u64 = 2 << 30;

/// A DIMACS file that was read.
///
/// ```
/// let read = xilab_reductions::Dimacs::parse("p cnf 2 3\n1 2 0\n-1 0\n", "talk.cnf")?;
/// assert_eq!(read.formula.clause_count(), 2);
/// assert_eq!(read.warnings, ["talk.cnf:1: the header says 3 clauses, but there are 2"]);
/// # Ok::<(), xilab_reductions::DimacsError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dimacs {
    /// The formula.
    pub formula: Formula,
    /// What was odd but readable, each as `file:line: cause`.
    pub warnings: Vec<String>,
}

/// Why a file is no CNF formula. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct DimacsError {
    /// The file, as the caller named it.
    pub file: String,
    /// The line, counted from 1, unless the file could not be read at all.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for DimacsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

fn unreadable(file: &str, cause: impl fmt::Display) -> DimacsError {
    DimacsError { file: file.to_owned(), line: None, cause: cause.to_string() }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The file's name without `.gz`, `.xz` or `.bz2`.
fn unpacked_name(path: &Path) -> &Path {
    let packed = ["gz", "xz", "bz2"].iter().any(|extension| has_extension(path, extension));
    Path::new(if packed { path.file_stem() } else { path.file_name() }.unwrap_or(OsStr::new("")))
}

impl Dimacs {
    /// Reads a file; one that ends in `.gz`, `.xz` or `.bz2` is decompressed.
    pub fn open(path: &Path) -> Result<Dimacs, DimacsError> {
        let name = path.display().to_string();
        let file = BufReader::new(File::open(path).map_err(|error| unreadable(&name, error))?);
        let input: Box<dyn Read> = if has_extension(path, "gz") {
            Box::new(flate2::bufread::MultiGzDecoder::new(file))
        } else if has_extension(path, "xz") {
            Box::new(lzma_rust2::XzReader::new(file, true))
        } else if has_extension(path, "bz2") {
            Box::new(bzip2::bufread::MultiBzDecoder::new(file))
        } else {
            Box::new(file)
        };
        // WCNF needs no header, and then its weights look like literals.
        if has_extension(unpacked_name(path), "wcnf") {
            return Err(DimacsError { file: name, line: Some(1), cause: screen::WCNF.to_owned() });
        }
        Dimacs::read(input, &name)
    }

    /// Reads uncompressed DIMACS to its end. Messages call it `file`.
    pub fn read(input: impl Read, file: &str) -> Result<Dimacs, DimacsError> {
        let mut bytes = Vec::new();
        let read = input.take(MAX_BYTES + 1).read_to_end(&mut bytes);
        if read.map_err(|error| unreadable(file, error))? as u64 > MAX_BYTES {
            return Err(unreadable(file, format!("a formula has at most {} GiB", MAX_BYTES >> 30)));
        }
        Dimacs::parse(&encoding_rs::UTF_8.decode(&bytes).0, file)
    }

    /// Reads DIMACS text. Messages call it `file`.
    pub fn parse(text: &str, file: &str) -> Result<Dimacs, DimacsError> {
        let at = |(line, cause)| DimacsError { file: file.to_owned(), line: Some(line), cause };
        let (formula, warnings) = screen::parse(text).map_err(at)?;
        let warnings = warnings.into_iter().map(|warning| at(warning).to_string()).collect();
        Ok(Dimacs { formula, warnings })
    }

    /// The name that a file gives its formula: `hole6` for `pigeons/hole6.cnf.gz`.
    pub fn name_of(path: &Path) -> String {
        unpacked_name(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
