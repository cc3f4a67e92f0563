//! The report as one page.

use std::io::{self, Write};

use html_escape::encode_text as escaped;
use itertools::Itertools;

use super::plot::{self, Axes, COLOURS, Panel};
use super::tables::{self, Table};
use super::{Report, curves, summary};

/// A longer table, and the panels past so many, start folded.
const OPEN_ROWS: usize = 40;
const OPEN_PANELS: usize = 8;
/// A browser needs no more than this, and the JSON has it all.
const MAX_ROWS: usize = 5000;
const MAX_PANELS: usize = 100;

const SECONDS: &str = "CPU seconds to decide";
const SIZE: &str = "operations in the test";
const RATIO: &str = "clauses per variable";
const MEDIANS: &str = "A point is the median over an input's samples. A cross in the top band marks \
    an input where some job ran out of time or memory; if half of them did, there is no point.";

pub(super) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let name = escaped(&report.name);
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
    writeln!(
        out,
        "<title>{name}: xilab report</title>\n<style>\n{}</style>",
        include_str!("page.css")
    )?;
    writeln!(out, "<h1>{name}</h1>\n<ul class=\"facts\">")?;
    report.facts().iter().try_for_each(|fact| writeln!(out, "<li>{}</li>", escaped(fact)))?;
    writeln!(out, "</ul>")?;
    let records = &report.records;
    tables::matrices(records).iter().chain(&report.troubles()).try_for_each(|t| table(t, out))?;

    let points = summary::points(records);
    let points = points.iter().collect_vec();
    let with_baseline =
        points.iter().copied().filter(|p| p.summary.with_baseline > 0).collect_vec();
    let axes = |x, y, logarithmic_x| Axes { x, y, logarithmic_x, counts: x != RATIO };
    let sections = [
        (
            "Time against clause ratio",
            MEDIANS,
            axes(RATIO, SECONDS, false),
            curves::by_ratio(&points),
        ),
        (
            "Time against size",
            MEDIANS,
            axes(SIZE, SECONDS, true),
            curves::by_size(&points, |point| point.summary.median_seconds),
        ),
        (
            "Cactus plots",
            "Each series' decided jobs, from the quickest to the slowest. The legend says how many of \
             its jobs that is; the others are not drawn.",
            axes("jobs decided", SECONDS, false),
            curves::cactus(records),
        ),
        (
            "Ratio to CaDiCaL",
            "The time to decide the test over CaDiCaL's time on the formula that it came from, as a \
             median with crosses as above. Formulas that CaDiCaL did not solve are left out.",
            axes(SIZE, "time over CaDiCaL's", true),
            curves::by_size(&with_baseline, |point| point.summary.median_ratio),
        ),
    ];
    for (title, note, axes, panels) in sections.iter().filter(|section| !section.3.is_empty()) {
        writeln!(out, "<h2>{title}</h2>\n<p>{note}</p>")?;
        let (open, folded) = panels.split_at(panels.len().min(OPEN_PANELS));
        figures(open, axes, out)?;
        if !folded.is_empty() {
            fold(folded.len(), MAX_PANELS, "more plots", out)?;
            figures(&folded[..folded.len().min(MAX_PANELS)], axes, out)?;
            writeln!(out, "</details>")?;
        }
    }
    table(&tables::by_series(records), out)?;
    table(&tables::by_input(records), out)?;
    writeln!(out, "</html>")
}

fn fold(count: usize, most: usize, what: &str, out: &mut dyn Write) -> io::Result<()> {
    let part = if count > most { format!("The first {most} of ") } else { String::new() };
    writeln!(out, "<details><summary>{part}{count} {what}</summary>")
}

fn figures(panels: &[Panel], axes: &Axes, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "<div class=\"panels\">")?;
    for panel in panels {
        let svg = plot::svg(panel, axes).map_err(|error| io::Error::other(error.to_string()))?;
        writeln!(out, "<figure><figcaption>{}</figcaption>\n{svg}<ul>", escaped(&panel.title))?;
        for (curve, colour) in panel.curves.iter().zip(COLOURS) {
            let label = escaped(&curve.label);
            writeln!(out, "<li><i style=\"background:#{colour:06x}\"></i>{label}</li>")?;
        }
        writeln!(out, "</ul></figure>")?;
    }
    writeln!(out, "</div>")
}

fn table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let Some(first) = table.rows.first() else { return Ok(()) };
    writeln!(out, "<h2>{}</h2>", escaped(&table.title))?;
    let folded = table.rows.len() > OPEN_ROWS;
    if folded {
        fold(table.rows.len(), MAX_ROWS, "rows", out)?;
    }
    write!(out, "<div class=\"table\"><table>\n<tr>")?;
    for (title, cell) in table.header.iter().zip(first) {
        let class = if cell.class.starts_with("number") { "number" } else { "" };
        write!(out, "<th class=\"{class}\">{}</th>", escaped(title))?;
    }
    for row in table.rows.iter().take(MAX_ROWS) {
        write!(out, "</tr>\n<tr>")?;
        for cell in row {
            write!(out, "<td class=\"{}\">{}</td>", cell.class, escaped(&cell.text))?;
        }
    }
    writeln!(out, "</tr>\n</table></div>{}", if folded { "</details>" } else { "" })?;
    if !table.note.is_empty() {
        writeln!(out, "<p>{}</p>", escaped(&table.note.join(" ")))?;
    }
    Ok(())
}
