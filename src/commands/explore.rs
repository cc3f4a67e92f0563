//! `xilab explore`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xilab_programs::{
    Drawing, Exploration, Method, Schedule, draw, explore, explore_into_tests, replay,
};

use crate::io;
use crate::programs::{self, Input, ROWS, count};
use crate::status::Status;

/// Run a concurrent program in all the ways that matter
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which runs to make
    #[arg(
        long,
        value_enum,
        default_value = "unfolding",
        ignore_case = true,
        value_name = "METHOD"
    )]
    by: By,
    /// Stop at the first failure
    #[arg(long)]
    first: bool,
    /// Write the runs as tests, in the format of the file's extension; `-` is standard output
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Draw the event structure: as SVG if FILE ends in .svg, else as DOT
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    /// Run one printed schedule, and show its steps
    #[arg(long, value_name = "SCHEDULE", conflicts_with_all = ["by", "first", "tests", "draw"])]
    replay: Option<Schedule>,
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  xilab explore examples/lost-update.par
  xilab explore examples/lost-update.par --replay main,main/1,main/2,main/1,main/2,main,main
  xilab explore examples/four-threads.par --by lfs --draw events.svg
  xilab explore examples/peterson.par --tests - | xilab check - --model SC

A spin loop has runs of every length; write `while (c) {}` as `assume(!c);`.
Exit status: 0 no run fails, 1 some run fails, 2 bad usage or input, 3 a bound was hit.";

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// Every interleaving
    All,
    /// One run for each class of equivalent interleavings
    Unfolding,
    /// Few runs that reach every local state, but not every outcome
    Lfs,
}

pub fn run(args: Args) -> Result<Status> {
    let (input, program) = (&args.input, args.input.program()?);
    if let Some(schedule) = &args.replay {
        let run = replay(&program, schedule)?;
        input.report(&[], &run, |out| input.show_run(out, &run))?;
        return Ok(programs::status(run.verdict));
    }
    let method = match args.by {
        By::All => Method::All,
        By::Unfolding => Method::Unfolding,
        By::Lfs => Method::Lfs,
    };
    io::ensure_apart(args.draw.as_deref(), args.tests.as_deref())?;
    if let Some(file) = &args.draw {
        match draw(&program, &input.limits()) {
            Ok(drawing) => write_drawing(file, &drawing)?,
            Err(bound) => io::warn(format_args!("nothing was drawn, because {bound}")),
        }
    }
    let search = if args.tests.is_some() { explore_into_tests } else { explore };
    let found = search(&program, method, &input.limits().until_failure(args.first));
    programs::write_tests(&args.tests, &found.tests)?;
    input.report(&[&args.tests, &args.draw], &found, |out| show(out, input, &found))?;
    Ok(programs::status(found.verdict))
}

fn write_drawing(file: &Path, drawing: &Drawing) -> Result<()> {
    if !drawing.is_complete() {
        io::warn("the event structure is too large, so the drawing shows only its first events");
    }
    let svg = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    let picture = if svg { drawing.svg() } else { drawing.dot() };
    io::write_to(file, |out| Ok(out.write_all(picture.as_bytes())?))
}

fn show(out: &mut dyn Write, input: &Input, found: &Exploration) -> Result<()> {
    if !found.outcomes.is_empty() {
        let shown = found.outcomes.iter().take(ROWS);
        let rows = shown.map(|outcome| vec![outcome.count.to_string(), outcome.values.to_string()]);
        writeln!(out, "{}", io::table(&["runs", "outcome"], rows))?;
        programs::show_rest(out, found.outcomes.len())?;
        writeln!(out)?;
    }
    input.show_failures(out, &found.failures)?;
    let figures = [
        count(found.executions, "execution"),
        count(found.events, "event"),
        count(found.local_states, "local state"),
        count(found.outcomes.len(), "outcome"),
    ];
    writeln!(out, "{}: {}", found.method, figures.join(", "))?;
    let holds = match found.method {
        Method::Lfs => "no run fails or deadlocks; other runs may have other outcomes",
        _ if found.outcomes.is_empty() => "no run fails, but `assume` discards every run",
        _ => "no run fails or deadlocks",
    };
    let fails = count(found.failures.len(), "failure");
    programs::show_verdict(out, found.verdict, found.reason, holds, &fails)
}
