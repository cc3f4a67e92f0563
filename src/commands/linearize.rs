//! `xilab linearize`.

use std::io::Write;

use anyhow::{Context, Result};
use xilab_programs::{
    Linearisations, Linearizability, Schedule, Trace, Verdict, linearize, linearize_history,
    linearize_run,
};

use crate::io;
use crate::programs::{self, Input, ROWS, count};
use crate::status::Status;

/// Check a concurrent object against its sequential specification
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Explore only runs with at most N preempting context switches
    #[arg(long, value_name = "N", group = "what")]
    switches: Option<usize>,
    /// List the linearisations of this history instead
    #[arg(long, value_name = "HISTORY", group = "what")]
    history: Option<String>,
    /// Run one printed schedule: its steps, history, cycles and reordering
    #[arg(long, value_name = "SCHEDULE", group = "what")]
    replay: Option<Schedule>,
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  xilab linearize examples/cell.par
  xilab linearize examples/cell-racy.par --switches 1
  xilab linearize examples/cell.par --history 'a:insert(1); b:delete(); b:=true; a:=true'

Exit status: 0 linearizable, 1 a counterexample or a failing run, 2 bad usage or input,
3 a bound was hit.";

pub fn run(args: Args) -> Result<Status> {
    let (input, program) = (&args.input, args.input.program()?);
    let file = || io::label(&input.file);
    let verdict = if let Some(history) = &args.history {
        let found = linearize_history(&program, history, &input.limits()).with_context(file)?;
        input.report(&[], &found, |out| show_history(out, &found))?;
        found.verdict
    } else if let Some(schedule) = &args.replay {
        let trace = linearize_run(&program, schedule, &input.limits()).with_context(file)?;
        input.report(&[], &trace, |out| show_trace(out, input, &trace))?;
        trace.verdict
    } else {
        let found = linearize(&program, args.switches, &input.limits()).with_context(file)?;
        input.report(&[], &found, |out| show(out, input, &found))?;
        found.verdict
    };
    Ok(programs::status(verdict))
}

fn show(out: &mut dyn Write, input: &Input, found: &Linearizability) -> Result<()> {
    let rows = found.bounds.iter().map(|row| {
        let figures = [row.cycle_count, row.por, row.maximum];
        let figures = figures.map(|figure| figure.map_or("unknown".to_owned(), |n| n.to_string()));
        [row.threads.join(", ")].into_iter().chain(figures).collect()
    });
    writeln!(out, "Preempting context switches:")?;
    writeln!(out, "{}\n", io::table(&["threads", "CycleCount", "POR", "maximum"], rows))?;
    input.show_failures(out, &found.failures)?;
    let mut fails = count(found.failures.len(), "failure");
    if let Some(trace) = &found.counterexample {
        show_trace(out, input, trace)?;
        fails = "not linearizable".to_owned();
    }
    let holds =
        format!("linearizable for these threads and arguments ({})", count(found.states, "state"));
    programs::show_verdict(out, found.verdict, found.reason, &holds, &fails)
}

fn show_history(out: &mut dyn Write, found: &Linearisations) -> Result<()> {
    writeln!(out, "history: {}", found.history)?;
    for order in &found.linearisations {
        writeln!(out, "  linearisation: {order}")?;
    }
    match (found.verdict, found.reason) {
        (Verdict::Fails, _) => writeln!(out, "  it has no linearisation")?,
        (Verdict::Unknown, Some(bound)) => writeln!(out, "  unknown: {bound}")?,
        (_, Some(bound)) => writeln!(out, "  {bound}")?,
        (_, None) => {}
    }
    Ok(())
}

fn show_trace(out: &mut dyn Write, input: &Input, trace: &Trace) -> Result<()> {
    input.show_run(out, &trace.run)?;
    show_history(out, &trace.history)?;
    writeln!(out, "{}, as dependent steps:", count(trace.cycles.len(), "cycle"))?;
    for cycle in trace.cycles.iter().take(ROWS) {
        let step = |number: usize| format!("{}:{number}", trace.run.steps[number - 1].thread);
        let pairs: Vec<_> =
            cycle.iter().map(|&[a, b]| format!("{} < {}", step(a), step(b))).collect();
        writeln!(out, "  {}", pairs.join(", "))?;
    }
    programs::show_rest(out, trace.cycles.len())?;
    writeln!(out, "this run has {}:", count(trace.switches, "preemption"))?;
    writeln!(out, "  --replay '{}'", trace.schedule)?;
    if trace.reordered_switches < trace.switches {
        writeln!(out, "reordered, with the same history, it has {}:", trace.reordered_switches)?;
        writeln!(out, "  --replay '{}'", trace.reordered)?;
    }
    Ok(())
}
