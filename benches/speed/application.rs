//! Tests of application formulas, held against a budget.
//!
//! A test's **budget** is 3 times CaDiCaL's time on its formula, plus 20 times `check`'s time on a
//! trace of as many operations with unique values. The first term pays for the search, and the
//! second for the size of the test.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use itertools::Itertools;
use xilab_models::Model;
use xilab_reductions::{Dimacs, Reduction};

use crate::measure::{Bench, heading, quickest, row, xilab};

/// A decision ends as unknown at so many times its budget.
const PATIENCE: f64 = 10.0;

#[derive(clap::Args)]
pub struct Selection {
    /// Formula files for the part `application`; without them it is left out
    #[arg(long, num_args = 1..)]
    application: Vec<PathBuf>,
    /// The reductions for that part [default: all]
    #[arg(long, value_delimiter = ',')]
    via: Vec<String>,
    /// That part leaves out larger tests
    #[arg(long, default_value_t = usize::MAX, hide_default_value = true)]
    most_operations: usize,
    /// The limit on memory for its decisions, in MiB [default: that of `check`]
    #[arg(long)]
    memory: Option<u64>,
    /// Print each of its decisions to standard error
    #[arg(long)]
    each: bool,
}

struct Decision {
    reduction: &'static str,
    /// The formula and the model.
    what: String,
    /// Its time over its budget.
    share: f64,
    is_known: bool,
    /// Beyond what a process takes for a tiny test.
    bytes_per_operation: f64,
}

pub fn within_budget(bench: &Bench, selection: &Selection) -> Result<()> {
    let is_selected = |reduction: &&Reduction| {
        selection.via.is_empty() || selection.via.iter().any(|name| name == reduction.name())
    };
    let reductions = Reduction::all().iter().filter(is_selected).collect_vec();
    let mut decisions = Vec::new();
    for formula in &selection.application {
        decisions.extend(decide_formula(bench, formula, &reductions, selection)?);
    }

    let columns = ["reduction", "within budget", "unknown", "median", "worst", "at", "bytes"];
    heading("Application formulas: time over budget", &columns);
    for reduction in reductions {
        let own = decisions.iter().filter(|decision| decision.reduction == reduction.name());
        summarise(reduction.name(), own);
    }
    summarise("all", decisions.iter());
    Ok(())
}

fn decide_formula(
    bench: &Bench,
    path: &Path,
    reductions: &[&'static Reduction],
    selection: &Selection,
) -> Result<Vec<Decision>> {
    let name = path.file_name().context("name")?.to_string_lossy();
    let name = name.trim_end_matches(".xz").trim_end_matches(".cnf");
    let (sizes, cadical) = (sizes_by_child(path)?, bench.cadical(path)?);
    let idle = on_unique_values(bench, 8)?.mebibytes;
    let mut decisions = Vec::new();
    for reduction in reductions {
        let operations = sizes[reduction.name()];
        if operations > selection.most_operations {
            continue;
        }
        let budget = 3.0 * cadical.seconds + 20.0 * on_unique_values(bench, operations)?.processor;
        let mut reduce = xilab("reduce --shuffle 1 --via");
        let test = bench.make("test.xi", reduce.arg(reduction.name()).arg(path))?;
        for model in ends_of_range(reduction) {
            let memory = selection.memory.map_or(String::new(), |most| format!("--memory {most}"));
            let flags = format!("--jobs 1 --timeout {} {memory}", PATIENCE * budget);
            let ours = bench.check(&test, model.name(), &flags)?;
            let ours = ours.unless_wrong(cadical.verdicts == [Some(true)])?;
            let decision = Decision {
                reduction: reduction.name(),
                what: format!("{name}, {}", model.name()),
                share: if ours.is_known() { ours.processor / budget } else { PATIENCE },
                is_known: ours.is_known(),
                bytes_per_operation: (ours.mebibytes - idle) * f64::from(1 << 20)
                    / operations as f64,
            };
            if selection.each {
                let Decision { reduction, what, share, bytes_per_operation: bytes, .. } = &decision;
                eprintln!("{reduction}, {what}: {share:.2} of {budget:.2} s, {bytes:.0} bytes");
            }
            decisions.push(decision);
        }
        fs::remove_file(test)?;
    }
    Ok(decisions)
}

/// The operations of a formula's test, by reduction.
type Sizes = BTreeMap<String, usize>;

pub fn sizes(path: &Path) -> Result<Sizes> {
    let formula = Dimacs::open(path)?.formula;
    let size = |one: &Reduction| (one.name().to_owned(), one.size(&formula).operations);
    Ok(Reduction::all().iter().map(size).collect())
}

/// A child's peak memory starts at its parent's, so this process must not read a large formula.
fn sizes_by_child(path: &Path) -> Result<Sizes> {
    let output = Command::new(std::env::current_exe()?).arg("--sizes").arg(path).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| format!("{}", path.display()))
}

fn on_unique_values(bench: &Bench, operations: usize) -> Result<crate::measure::Measured> {
    let words = format!("generate trace --operations {operations} --seed 1");
    let trace = bench.make("trace.xi", &mut xilab(&words))?;
    quickest(2, || bench.check(&trace, "SC", "--jobs 1")?.expect(true))
}

/// The strongest model of a range, and each weakest one.
fn ends_of_range(reduction: &Reduction) -> Vec<&'static Model> {
    let models = reduction.models();
    let is_weakest =
        |model: &&Model| models.iter().all(|other| other == model || !model.implies(other));
    models.iter().copied().take(1).chain(models[1..].iter().copied().filter(is_weakest)).collect()
}

fn summarise<'a>(name: &str, decisions: impl Iterator<Item = &'a Decision>) {
    let sorted = decisions.sorted_by(|a, b| a.share.total_cmp(&b.share)).collect_vec();
    let Some(worst) = sorted.last() else { return };
    let within = sorted.iter().filter(|decision| decision.share <= 1.0).count();
    let bytes = sorted.iter().map(|decision| decision.bytes_per_operation).fold(0.0, f64::max);
    row([
        name.to_owned(),
        format!("{within} of {}", sorted.len()),
        sorted.iter().filter(|decision| !decision.is_known).count().to_string(),
        format!("{:.2}", sorted[sorted.len() / 2].share),
        format!("{}{:.1}", if worst.is_known { "" } else { "over " }, worst.share),
        worst.what.clone(),
        format!("{bytes:.0}"),
    ]);
}
