//! `xilab report`.

use std::path::PathBuf;

use anyhow::Result;
use xilab_experiments::Report;

use crate::io;
use crate::status::Status;

/// Show the results of an experiment grid
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `xilab run --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The form of the report [default: by the output's extension, or text]
    #[arg(long, short, ignore_case = true)]
    format: Option<Format>,
    /// Where to write; `-` is standard output
    #[arg(long, short, default_value = "-", value_name = "FILE")]
    output: PathBuf,
    /// Include jobs that are not in the grid that was last run there
    #[arg(long)]
    all: bool,
}

const EXAMPLES: &str = "\
Examples:
  xilab report results
  xilab report results --format csv > jobs.csv
  xilab report results -o report.html

Exit status: 1 if the results hold a mismatch.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables for a terminal
    Text,
    /// A row for each job
    Csv,
    /// Medians by input, and each job's record
    Json,
    /// One page with tables and plots
    Html,
}

pub fn run(args: Args) -> Result<Status> {
    let report = if args.all { Report::load_all } else { Report::load }(&args.folder)?;
    report.warnings().iter().for_each(io::warn);
    if let missing @ 1.. = report.missing() {
        io::warn(format_args!("jobs of the grid without a result yet: {missing}"));
    }
    io::ensure_not_among(&args.output, report.files())?;
    let by_extension = || clap::ValueEnum::from_str(args.output.extension()?.to_str()?, true).ok();
    let write = match args.format.or_else(by_extension).unwrap_or(Format::Text) {
        Format::Text => Report::write_text,
        Format::Csv => Report::write_csv,
        Format::Json => Report::write_json,
        Format::Html => Report::write_html,
    };
    io::write_to(&args.output, |out| Ok(write(&report, out)?))?;
    Ok(if report.mismatches() > 0 { Status::Failed } else { Status::Done })
}
