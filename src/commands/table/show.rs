//! The table and its evidence, in each format.

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use tabled::builder::Builder;
use tabled::settings::Style;
use xilab_experiments::table::{Cell, Outcome, Restriction, Table, TableResult};
use xilab_models::Model;

use crate::io;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Csv,
    Latex,
    Json,
}

const COLUMNS: [&str; 5] = ["model", "General", "Process", "Length", "Variables"];
const EVIDENCE: [&str; 7] = ["result", "claim", "by", "check", "instances", "verdicts", "uniform"];

const MARKS: &str = "NPC₁ is proved at this cell by result 1; NPC (by 1) follows from result 1.";
const ADDED: &str = "† Blank in the talk's table, and filled by this project's results 8 to 12.";
const COUNTS: &str = "\
Instances are formulas (unsatisfiable ones), or for an algorithm tests (those not executable).
Each verdict is one test under one model; uniform counts those that the uniform engine gave as well.
These checks could have refuted a result, but they are no proof: docs/reductions.md has the proofs.";

pub fn write(out: &mut dyn Write, table: &Table, format: Format) -> Result<()> {
    match format {
        Format::Text => prose(out, table, io::table, "\n", ""),
        Format::Markdown => prose(out, table, markdown, "\n\n", "```\n"),
        Format::Latex => latex(out, table),
        Format::Csv => csv(out, table),
        Format::Json => {
            let cells: Vec<Cell> = table.cells().collect();
            let results: Vec<_> = table.results().iter().map(result_json).collect();
            Ok(io::json_line(out, &json!({"version": 1, "cells": cells, "results": results}))?)
        }
    }
}

fn rows(table: &Table, show: fn(Cell) -> String) -> Vec<Vec<String>> {
    let row = |model: &'static Model| {
        let cells = Restriction::ALL.iter().map(|&column| table.cell(model, column).map(show));
        [model.to_string()].into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
    };
    Model::all().iter().map(row).collect()
}

fn mark(cell: Cell) -> String {
    let Cell { class, result, .. } = cell;
    let subscript = |digit: u8| char::from_u32('₀' as u32 + u32::from(digit - b'0'));
    let number = if cell.proved_here {
        result.to_string().bytes().filter_map(subscript).collect()
    } else {
        format!(" (by {result})")
    };
    format!("{class}{number}{}", if cell.published { "" } else { " †" })
}

fn outcome(result: &TableResult) -> &'static str {
    match result.outcome {
        Outcome::Passed => "passed",
        Outcome::Unknown(_) => "unknown",
        _ => "failed",
    }
}

fn evidence(result: &TableResult) -> Vec<String> {
    let evidence = result.evidence;
    vec![
        result.number.to_string(),
        result.statement.clone(),
        result.by.clone(),
        outcome(result).to_owned(),
        format!("{} ({})", evidence.instances, evidence.negative),
        evidence.verdicts.to_string(),
        evidence.uniform.to_string(),
    ]
}

/// For each result that did not pass: why, and its smallest failing instance between two fences.
fn complaints(table: &Table, fence: &str) -> Vec<String> {
    let complaint = |result: &TableResult| {
        let TableResult { number, by, .. } = result;
        match &result.outcome {
            Outcome::Unknown(reason) => {
                Some(format!("Result {number} ({by}) is unknown: {reason}\n"))
            }
            Outcome::Failed { cause, smallest } => Some(format!(
                "Result {number} ({by}) FAILED: {cause}. The smallest instance:\n{fence}{smallest}{fence}"
            )),
            _ => None,
        }
    };
    table.results().iter().filter_map(complaint).collect()
}

fn markdown(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let mut builder = Builder::from_iter(rows);
    builder.insert_record(0, header.iter().copied());
    builder.build().with(Style::markdown()).to_string()
}

fn prose(
    out: &mut dyn Write,
    table: &Table,
    grid: fn(&[&str], Vec<Vec<String>>) -> String,
    line_break: &str,
    fence: &str,
) -> Result<()> {
    write!(out, "{}\n\n{MARKS}", grid(&COLUMNS, rows(table, mark)))?;
    if table.cells().any(|cell| !cell.published) {
        write!(out, "{line_break}{ADDED}")?;
    }
    let evidence = grid(&EVIDENCE, table.results().iter().map(evidence).collect());
    writeln!(out, "\n\n{evidence}\n\n{COUNTS}")?;
    Ok(complaints(table, fence).iter().try_for_each(|complaint| write!(out, "\n{complaint}"))?)
}

/// A `tabular` that needs no package. The evidence is in comments.
fn latex(out: &mut dyn Write, table: &Table) -> Result<()> {
    let mark = |cell: Cell| {
        let Cell { class, result, .. } = cell;
        let number =
            if cell.proved_here { format!("$_{{{result}}}$") } else { format!(" (by {result})") };
        format!("{class}{number}{}", if cell.published { "" } else { r"\,\dag" })
    };
    writeln!(out, "\\begin{{tabular}}{{lllll}}\n\\hline\n{} \\\\\n\\hline", COLUMNS.join(" & "))?;
    for row in rows(table, mark) {
        writeln!(out, "{} \\\\", row.join(" & "))?;
    }
    writeln!(out, "\\hline")?;
    if table.cells().any(|cell| !cell.published) {
        writeln!(
            out,
            "\\multicolumn{{5}}{{l}}{{\\footnotesize{}}}",
            ADDED.replace('†', r"\dag{}")
        )?;
    }
    writeln!(out, "\\end{{tabular}}")?;
    let evidence = io::table(&EVIDENCE, table.results().iter().map(evidence));
    let notes = format!("{evidence}\n{COUNTS}\n{}", complaints(table, "").concat());
    Ok(notes.lines().try_for_each(|line| writeln!(out, "% {line}"))?)
}

/// No field needs quotes: all are built-in names and numbers.
fn csv(out: &mut dyn Write, table: &Table) -> Result<()> {
    writeln!(out, "model,restriction,class,result,published,proved_here")?;
    for Cell { model, restriction, class, result, published, proved_here, .. } in table.cells() {
        let [published, proved_here] =
            [published, proved_here].map(|is| if is { "yes" } else { "no" });
        writeln!(out, "{model},{restriction},{class},{result},{published},{proved_here}")?;
    }
    complaints(table, "").iter().for_each(|complaint| io::warn(complaint.trim_end()));
    Ok(())
}

fn result_json(result: &TableResult) -> serde_json::Value {
    let mut object = json!({
        "result": result.number,
        "class": result.class,
        "claim": result.statement,
        "by": result.by,
        "published": result.is_published(),
        "outcome": outcome(result),
        "evidence": result.evidence,
    });
    match &result.outcome {
        Outcome::Unknown(reason) => object["reason"] = json!(reason),
        Outcome::Failed { cause, smallest } => {
            (object["reason"], object["smallest"]) = (json!(cause), json!(smallest));
        }
        _ => {}
    }
    object
}
