//! Refutations as versioned JSON, one object a line.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Refutation;
use crate::rejection::{Rejection, require};
use xilab_core::{Model, Test};

pub(crate) const FORMAT: &str = "xilab-refutation";
pub(crate) const VERSION: u32 = 1;

/// The refutations behind one "not executable", tied to their tests by a hash.
///
/// Mostly there is one test. A litmus condition may stand for several, its **outcomes**, and is
/// refuted only if each is. `docs/certificates.md` has the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedRefutation {
    format: String,
    version: u32,
    test: String,
    sha256: String,
    model: String,
    outcomes: Vec<Refutation>,
}

impl SavedRefutation {
    /// The stored form of a refutation for each of the `tests` that go by this name.
    pub fn new(name: &str, tests: &[Test], model: &Model, outcomes: &[Refutation]) -> Self {
        SavedRefutation {
            format: FORMAT.to_owned(),
            version: VERSION,
            test: name.to_owned(),
            sha256: SavedRefutation::digest_of(tests),
            model: model.name().to_owned(),
            outcomes: outcomes.to_vec(),
        }
    }

    /// The hash by which a refutation names these tests.
    pub fn digest_of(tests: &[Test]) -> String {
        match tests {
            [test] => test.digest(),
            _ => format!("{:x}", Sha256::digest(String::from_iter(tests.iter().map(Test::digest)))),
        }
    }

    /// Writes it as one line.
    pub fn write(&self, out: impl io::Write) -> io::Result<()> {
        // It comes in millions of tiny pieces, and a buffer of a known type takes those quickest.
        let mut out = io::BufWriter::new(out);
        serde_json::to_writer(&mut out, self)?;
        writeln!(out)?;
        out.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    }

    /// The name of its tests.
    pub fn test(&self) -> &str {
        &self.test
    }

    /// The name of its model.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The hash of its tests.
    pub fn digest(&self) -> &str {
        &self.sha256
    }

    /// The refutation of each test.
    pub fn outcomes(&self) -> &[Refutation] {
        &self.outcomes
    }

    /// Accepts it only if it shows that none of `tests` is executable under `model`. The hash
    /// serves to find the tests, and proves nothing, so it is not compared.
    pub fn certify(&self, tests: &[Test], model: &Model) -> Result<(), Rejection> {
        let (claimed, asked) = (&self.model, model.name());
        require!(
            claimed.eq_ignore_ascii_case(asked),
            "this is a refutation under {claimed}, not {asked}"
        );
        let (found, needed) = (self.outcomes.len(), tests.len());
        require!(found == needed, "it refutes {found} outcomes, and there are {needed}");
        for (number, (refutation, test)) in (1..).zip(self.outcomes.iter().zip(tests)) {
            let place =
                |cause: Rejection| if needed > 1 { cause.at("outcome", number) } else { cause };
            refutation.check(test, model).map_err(place)?;
        }
        Ok(())
    }
}
