//! Shuffled tests that come from formulas.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use xilab_reductions::Reduction;

use crate::measure::{Bench, Measured, heading, quickest, row, time, xilab};

/// Seconds for a checker that may not finish.
const LIMIT: u32 = 60;

/// How often the models take turns on a test. The worst of many ratios shows any disturbed run.
const TURNS: usize = 5;

pub fn reduce(bench: &Bench, formula: &Path, reduction: &Reduction, file: &str) -> Result<PathBuf> {
    bench.make(file, xilab("reduce --shuffle 1 --via").arg(reduction.name()).arg(formula))
}

fn strongest(reduction: &Reduction) -> &'static str {
    reduction.models()[0].name()
}

fn satisfiable(cadical: &Measured) -> bool {
    cadical.verdicts == [Some(true)]
}

fn random(bench: &Bench, variables: usize, seed: u64) -> Result<PathBuf> {
    let words = format!("generate random --variables {variables} --seed {seed}");
    bench.make(&format!("random-{variables}-{seed}.cnf"), &mut xilab(&words))
}

/// SATLIB's first formulas of a set, or the first random ones of that size and answer.
pub fn set(
    bench: &Bench,
    name: &str,
    variables: usize,
    wanted: bool,
    count: usize,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for number in 1.. {
        let file = match &bench.satlib {
            Some(folder) => folder
                .join(name)
                .join(format!("{}-0{number}.cnf", name.split('-').next().context("name")?)),
            None => random(bench, variables, number)?,
        };
        files.extend((satisfiable(&bench.cadical(&file)?) == wanted).then_some(file));
        if files.len() == count {
            break;
        }
    }
    Ok(files)
}

pub fn near_the_limit(bench: &Bench) -> Result<()> {
    let names = Reduction::all().iter().map(Reduction::name);
    let columns: Vec<&str> =
        ["formula", "CaDiCaL"].into_iter().chain(names).chain(["peak MiB"]).collect();
    heading("Near the limit: times CaDiCaL's time on the formula", &columns);
    let mut formulas = vec![bench.make("hole9.cnf", &mut xilab("generate pigeonhole --holes 9"))?];
    for seed in 1.. {
        let formula = random(bench, 250, seed)?;
        formulas.extend((bench.cadical(&formula)?.seconds >= 1.0).then_some(formula));
        if formulas.len() == 5 || seed == 100 {
            break;
        }
    }
    for formula in formulas {
        let cadical = bench.cadical(&formula)?;
        let answer = if satisfiable(&cadical) { "SAT" } else { "UNSAT" };
        let name = formula.file_stem().context("name")?.display();
        let (mut cells, mut peak) =
            (vec![format!("{name} ({answer})"), time(cadical.seconds)], 0f64);
        for reduction in Reduction::all() {
            let test = reduce(bench, &formula, reduction, "test.xi")?;
            let ours = bench
                .check(&test, strongest(reduction), "--jobs 1")?
                .expect(satisfiable(&cadical))?;
            cells.push(format!("{:.1}", ours.seconds / cadical.seconds));
            peak = peak.max(ours.mebibytes);
        }
        row(cells.into_iter().chain([format!("{peak:.0}")]));
    }
    Ok(())
}

pub fn every_model(bench: &Bench) -> Result<()> {
    let columns =
        ["reduction", "strongest model", "its mean time", "worst ratio", "under", "peak MiB"];
    heading("Every model of the range, on 8 formulas of 50 variables", &columns);
    let mut formulas: Vec<_> =
        set(bench, "uf50-218", 50, true, 4)?.into_iter().map(|file| (file, true)).collect();
    formulas.extend(set(bench, "uuf50-218", 50, false, 4)?.into_iter().map(|file| (file, false)));
    for reduction in Reduction::all().iter().filter(|reduction| reduction.models().len() > 1) {
        let (mut total, mut worst, mut peak) = (0.0, (0.0, ""), 0f64);
        for (formula, expected) in &formulas {
            let test = reduce(bench, formula, reduction, "test.xi")?;
            let mut best = vec![f64::INFINITY; reduction.models().len()];
            for _ in 0..TURNS {
                for (model, best) in reduction.models().iter().zip(&mut best) {
                    let ours = bench.check(&test, model.name(), "--jobs 1")?.expect(*expected)?;
                    peak = peak.max(ours.mebibytes);
                    *best = best.min(ours.seconds);
                }
            }
            total += best[0];
            for (model, seconds) in reduction.models().iter().zip(&best).skip(1) {
                if seconds / best[0] > worst.0 {
                    worst = (seconds / best[0], model.name());
                }
            }
        }
        let (mean, ratio) = (time(total / formulas.len() as f64), format!("{:.1}", worst.0));
        row([
            reduction.name(),
            strongest(reduction),
            &mean,
            &ratio,
            worst.1,
            &format!("{peak:.0}"),
        ]
        .map(String::from));
    }
    Ok(())
}

pub fn large_and_easy(bench: &Bench) -> Result<()> {
    let columns = ["reduction", "3,000 clauses", "30,000", "ratio"];
    heading("Large and easy: random 3-CNF with 3 clauses a variable", &columns);
    let of_size = |variables: usize| {
        let words = format!("generate random --variables {variables} --ratio 3 --seed 1");
        let formula = bench.make(&format!("easy-{variables}.cnf"), &mut xilab(&words))?;
        let expected = satisfiable(&bench.cadical(&formula)?);
        anyhow::Ok((formula, expected))
    };
    let (small, large) = (of_size(1000)?, of_size(10_000)?);
    for reduction in Reduction::all() {
        let decide = |(formula, expected): &(PathBuf, bool)| {
            let test = reduce(bench, formula, reduction, "test.xi")?;
            let ours =
                bench.check(&test, strongest(reduction), &format!("--jobs 1 --timeout {LIMIT}"))?;
            ours.unless_wrong(*expected)
        };
        let cell = |ours: &Measured| match ours.is_known() {
            true => ours.cell(ours.seconds),
            false => format!("no answer in {LIMIT} s"),
        };
        let (small, large) = (decide(&small)?, decide(&large)?);
        let ratio = large.is_known().then(|| format!("{:.0}", large.seconds / small.seconds));
        row([reduction.name().to_owned(), cell(&small), cell(&large), ratio.unwrap_or_default()]);
    }
    Ok(())
}

pub fn peers(bench: &Bench) -> Result<()> {
    heading(
        "Peers under SC, on a formula of 20 variables",
        &["reduction", "lazy", "uniform", "z3"],
    );
    let formula = &set(bench, "uf20-91", 20, true, 1)?[0];
    for reduction in Reduction::all().iter().filter(|reduction| strongest(reduction) == "SC") {
        let test = reduce(bench, formula, reduction, "test.json")?;
        let ours = quickest(3, || bench.check(&test, "SC", "--jobs 1")?.expect(true))?;
        let cell = |peer: Measured| {
            let (ratio, memory) = (peer.seconds / ours.seconds, peer.mebibytes);
            match peer.is_known() {
                true => format!("{}, {ratio:.0} times, {memory:.0} MiB", time(peer.seconds)),
                false if peer.seconds < f64::from(LIMIT) => "past its size limit".to_owned(),
                false => format!("no answer in {LIMIT} s, over {ratio:.0} times"),
            }
        };
        let uniform = bench.check(&test, "SC", &format!("--engine uniform --timeout {LIMIT}"))?;
        let z3 = bench.python.as_ref().map(|python| {
            let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/clocks.py");
            bench
                .measure(Command::new(python).arg(script).arg(&test).arg(LIMIT.to_string()))?
                .unless_wrong(true)
        });
        row([
            reduction.name().to_owned(),
            ours.cell(ours.seconds),
            cell(uniform.unless_wrong(true)?),
            z3.transpose()?.map_or(String::new(), cell),
        ]);
    }
    Ok(())
}
