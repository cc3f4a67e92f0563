//! `xilab check`.

use std::path::PathBuf;

use anyhow::Result;
use xilab_models::{Model, Verdict, decide};

use crate::status::Status;
use crate::{args, io};

/// Decide whether tests can run under memory models
#[derive(clap::Args)]
pub struct Args {
    /// Files of tests; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    models: args::Models,
    #[command(flatten)]
    deciding: args::Deciding,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Status> {
    let models = args.models.chosen()?.unwrap_or_else(|| Model::all().to_vec());
    let mut status = Status::Done;
    let mut rows = Vec::new();
    io::to_stdout(|out| {
        for file in &args.files {
            for test in io::read_tests(file)? {
                for model in &models {
                    let decision = decide(&test, model, &args.deciding.options());
                    if let Verdict::Unknown(reason) = &decision.verdict {
                        io::warn(reason);
                        status = Status::Unknown;
                    }
                    let verdict = decision.verdict.name();
                    if args.json {
                        io::json_line(
                            out,
                            &serde_json::json!({"test": test.name(), "model": model.name(), "verdict": verdict}),
                        )?;
                    } else {
                        rows.push([test.name(), model.name(), verdict].map(String::from).to_vec());
                    }
                }
            }
        }
        if !args.json {
            writeln!(out, "{}", io::table(&["test", "model", "verdict"], rows))?;
        }
        Ok(status)
    })
}
