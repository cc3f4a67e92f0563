//! `xilab reduce`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xilab_reductions::{Formula, Reduction, Size};

use crate::status::Status;
use crate::{args, io};

/// Turn a CNF formula into a test that is executable exactly if the formula is satisfiable
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  xilab reduce examples/talk.cnf
  xilab reduce formula.cnf.xz --via reader --shuffle 7 -o hard.xi
  xilab reduce formula.cnf | xilab check - --model SC

`xilab reductions` lists the reductions and the models that each is right for.")]
pub struct Args {
    /// A DIMACS CNF file, plain or .gz, .xz or .bz2; `-` is standard input
    formula: PathBuf,
    /// The reduction
    #[arg(long, default_value = "xi", value_name = "NAME", value_parser = args::reduction)]
    via: &'static Reduction,
    /// Permute and rename processes, variables and values, and leave out the header
    #[arg(long, value_name = "SEED")]
    shuffle: Option<u64>,
    /// Where the test goes
    #[arg(long, short, default_value = "-", value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let (name, formula) = io::read_formula(&args.formula)?;
    let reduced = args.via.reduce(&formula, &name).with_context(|| io::label(&args.formula))?;
    let mut test = reduced.into_test();
    if let Some(seed) = args.shuffle {
        test = test.shuffled(seed).0;
    }
    io::write_to(&args.output, |out| {
        if args.shuffle.is_none() {
            header(out, &args, &formula, Size::of(&test))?;
        }
        write!(out, "{test}")?;
        Ok(Status::Done)
    })
}

fn header(out: &mut dyn Write, args: &Args, formula: &Formula, size: Size) -> Result<()> {
    // A line break in the file's name must not end the comment.
    let source = io::label(&args.formula).replace(|c: char| c.is_control(), " ");
    let (variables, clauses) = (formula.variable_count(), formula.clause_count());
    let ranges: Vec<String> = args.via.ranges().iter().map(ToString::to_string).collect();
    writeln!(out, "# source: {source} (p cnf {variables} {clauses}), via {}", args.via)?;
    writeln!(out, "# range: {}", ranges.join(" and "))?;
    Ok(writeln!(out, "# size: {size}")?)
}
