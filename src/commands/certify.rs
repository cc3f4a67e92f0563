//! `xilab certify`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xilab_models::SavedWitness;

use crate::status::Status;
use crate::{args, io};

/// Check saved witnesses, without any solver
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  xilab check examples/sb.xi --model TSO --witness sb.json
  xilab certify examples/sb.xi sb.json")]
pub struct Args {
    /// The tests
    file: PathBuf,
    /// Their witnesses, as `check --witness` saved them
    witness: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let tests = io::read_tests(&args.file)?;
    let witnesses = SavedWitness::parse_all(&io::read_text(&args.witness)?)
        .map_err(|error| io::at_line(&args.witness, error.line, error.cause))?;
    ensure!(!witnesses.is_empty(), "{} holds no witness", io::label(&args.witness));
    io::to_stdout(|out| {
        let mut status = Status::Done;
        for saved in &witnesses {
            let model = args::model(saved.model())?;
            let test = tests.iter().find(|test| saved.is_of(test)).unwrap_or(&tests[0]);
            match saved.certify(test, model) {
                Ok(_) => writeln!(out, "{}: certified executable under {model}", test.name())?,
                Err(rejection) => {
                    writeln!(out, "{}: rejected under {model}: {rejection}", saved.test())?;
                    status = Status::Failed;
                }
            }
        }
        Ok(status)
    })
}
