//! `xilab reduce` on a million random clauses, beside a tenth of that.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::{Context, Result};
use xilab_reductions::Reduction;

use crate::cost;

const CLAUSES: [usize; 2] = [100_000, 1_000_000];

pub fn run(folder: &Path) -> Result<()> {
    let (output, formula) =
        (folder.join("test.xi"), |clauses| folder.join(format!("{clauses}.cnf")));
    for clauses in CLAUSES {
        let flags = format!("--variables {} --clauses {clauses} --seed 1", clauses / 4);
        cost("generate", Path::new("random"), &flags, &formula(clauses))?;
    }
    println!("\n| reduction | operations | CPU seconds | ns per operation | bytes per operation |");
    println!("|---|---|---|---|---|");
    let plain = Reduction::all().iter().map(|reduction| reduction.name().to_owned());
    for via in plain.chain(["xi --shuffle 1".to_owned()]) {
        let mut columns = [const { Vec::new() }; 4];
        for clauses in CLAUSES {
            let cost = cost("reduce", &formula(clauses), &format!("--via {via}"), &output)?;
            let operations = operations(&output)? as f64;
            columns[0].push(format!("{:.2} M", operations / 1e6));
            columns[1].push(format!("{:.2}", cost.cpu_seconds));
            columns[2].push(format!("{:.0}", 1e9 * cost.cpu_seconds / operations));
            columns[3].push(format!("{:.0}", cost.peak_bytes / operations));
        }
        println!("| `{via}` | {} |", columns.map(|pair| pair.join(" → ")).join(" | "));
    }
    Ok(())
}

/// Counted in what was written, without holding it in memory.
fn operations(test: &Path) -> Result<usize> {
    let mut pieces = BufReader::new(File::open(test)?).split(b'(');
    let is_operation = |piece: &[u8]| piece.starts_with(b"r,") || piece.starts_with(b"w,");
    let count =
        pieces.try_fold(0, |count, piece| piece.map(|p| count + usize::from(is_operation(&p))));
    count.context("reading the test")
}
