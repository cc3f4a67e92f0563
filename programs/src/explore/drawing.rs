//! The event structure as a picture.

use std::fmt::Write;

use super::configuration::Configuration;
use super::local_first::unfold;
use super::structure::Structure;
use crate::findings::Failures;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State, Status};
use crate::{Bound, Limits, Program};

/// The Hasse diagram of an event structure: arrows for causality, dashed lines for conflict.
/// What follows by transitivity or inheritance is left out.
#[derive(Debug, Clone)]
pub struct Drawing {
    /// The root, then the events.
    nodes: Vec<Node>,
    conflicts: Vec<(usize, usize)>,
    complete: bool,
}

#[derive(Debug, Clone, Default)]
struct Node {
    /// Made of identifiers, numbers and brackets, so that no format needs it escaped.
    lines: Vec<String>,
    failed: bool,
    causes: Vec<usize>,
    depth: usize,
}

const ROW: f64 = 100.0;
const HEIGHT: f64 = 40.0;
const MAX_EVENTS: u64 = 300;

/// Draws a program's event structure, or its first 300 events.
pub fn draw(program: &Program, limits: &Limits) -> Result<Drawing, Bound> {
    let budget = Budget::new(&limits.clone().visits(MAX_EVENTS).until_failure(false));
    let machine = &mut Machine::new(program, &budget, Mode::Parallel);
    let initial = State::initial(machine)?;
    let (mut structure, mut configuration) = Structure::root(machine, &initial);
    let mut failures = Failures::default();
    let end = unfold(machine, &mut structure, &mut configuration, &mut failures);
    failures.close(end);
    Drawing::of(machine, &structure, &mut configuration, failures.bound.is_none())
}

impl Drawing {
    fn of(
        machine: &Machine,
        structure: &Structure,
        past: &mut Configuration,
        complete: bool,
    ) -> Result<Self, Bound> {
        let mut nodes = vec![Node { lines: vec!["⊥".to_owned()], ..Node::default() }];
        let mut conflicts = Vec::new();
        for (id, event) in structure.events.iter().enumerate() {
            past.truncate(structure, 0);
            let mut causes = Vec::new();
            for &cause in event.causes.iter().rev() {
                if !past.contains(cause) && past.include(structure, cause) {
                    causes.push(cause + 1);
                }
            }
            let length = past.len();
            for (other, rival) in structure.events[..id].iter().enumerate() {
                let both = rival.causes.iter().all(|&cause| past.include(structure, cause))
                    && past.enables(structure, id)
                    && past.enables(structure, other);
                if both && past.include(structure, other) && !past.enables(structure, id) {
                    conflicts.push((other + 1, id + 1));
                }
                past.truncate(structure, length);
                machine.budget.work(past.take_work())?;
            }
            if causes.is_empty() {
                causes.push(0);
            }
            let (step, mut action) = (&event.step, machine.describe(&event.step));
            if let Some((end, _)) = action.char_indices().nth(48) {
                action.replace_range(end.., "…");
            }
            let (thread, line) = (machine.name(step.task), machine.program.line(step.pc));
            nodes.push(Node {
                lines: vec![format!("{thread}, line {line}"), action],
                failed: step
                    .locals
                    .iter()
                    .any(|&l| matches!(machine.local(l).status, Status::Failed(_))),
                depth: 1 + causes.iter().map(|&cause| nodes[cause].depth).max().unwrap_or(0),
                causes,
            });
        }
        Ok(Self { nodes, conflicts, complete })
    }

    /// Whether it shows every event.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// For Graphviz, which lays out large structures better than [`Drawing::svg`] does.
    pub fn dot(&self) -> String {
        let mut out =
            "digraph events {\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n"
                .to_owned();
        for (id, node) in self.nodes.iter().enumerate() {
            let (label, fill) = (node.lines.join("\\n"), node.fill());
            _ = writeln!(out, "  e{id} [label=\"{label}\", fillcolor=\"{fill}\"]");
            node.causes.iter().for_each(|cause| _ = writeln!(out, "  e{cause} -> e{id}"));
        }
        for (a, b) in &self.conflicts {
            let style = "dir=none, style=dashed, color=\"#c0392b\", constraint=false";
            _ = writeln!(out, "  e{a} -> e{b} [{style}]");
        }
        out + "}\n"
    }

    /// With one row for each causal depth.
    pub fn svg(&self) -> String {
        let xs = self.columns();
        let y = |node: usize| 30.0 + ROW * self.nodes[node].depth as f64;
        let all = || self.nodes.iter().enumerate();
        let width = all().map(|(id, node)| xs[id] + node.width() / 2.0).fold(0.0, f64::max) + 20.0;
        let height = all().map(|(id, _)| y(id)).fold(0.0, f64::max) + 70.0;
        let mut out = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" font-family="sans-serif" font-size="12" text-anchor="middle">
<marker id="tip" markerWidth="8" markerHeight="8" refX="8" refY="4" orient="auto"><path d="M0 0L8 4L0 8z" fill="#444"/></marker>
<rect width="100%" height="100%" fill="white"/>
"##
        );
        let mut curve = |(x1, y1): (f64, f64),
                         (x2, y2): (f64, f64),
                         (dx, dy): (f64, f64),
                         style: &str| {
            let (xm, ym) = ((x1 + x2) / 2.0 + dx, (y1 + y2) / 2.0 + dy);
            _ = writeln!(
                out,
                r#"<path d="M{x1:.0} {y1:.0}Q{xm:.0} {ym:.0} {x2:.0} {y2:.0}" fill="none" {style}/>"#
            );
        };
        let (top, bottom) = (|n| (xs[n], y(n) - HEIGHT / 2.0), |n| (xs[n], y(n) + HEIGHT / 2.0));
        // A line that skips a row bends, so that it does not hide behind the boxes there.
        let bend = |a, b| if y(b) - y(a) > ROW { (140.0, 0.0) } else { (0.0, 0.0) };
        for (id, node) in all() {
            for &cause in &node.causes {
                curve(
                    bottom(cause),
                    top(id),
                    bend(cause, id),
                    r##"stroke="#444" marker-end="url(#tip)""##,
                );
            }
        }
        for &(a, b) in &self.conflicts {
            let (a, b) = if y(a) <= y(b) { (a, b) } else { (b, a) };
            let style = r##"stroke="#c0392b" stroke-dasharray="5 4""##;
            if y(a) == y(b) {
                curve(bottom(a), bottom(b), (0.0, 45.0), style);
            } else {
                curve(bottom(a), top(b), bend(a, b), style);
            }
        }
        for (id, node) in all() {
            let (x, w, fill, top) = (xs[id], node.width(), node.fill(), top(id).1);
            let left = x - w / 2.0;
            _ = writeln!(
                out,
                r##"<rect x="{left:.0}" y="{top:.0}" width="{w:.0}" height="{HEIGHT}" rx="6" fill="{fill}" stroke="#444"/>"##
            );
            for (row, line) in node.lines.iter().enumerate() {
                let y = y(id) + 12.0 + 15.0 * (row as f64 - node.lines.len() as f64 / 2.0);
                _ = writeln!(out, r#"<text x="{x:.0}" y="{y:.0}">{line}</text>"#);
            }
        }
        out + "</svg>\n"
    }

    /// Each node lies under the middle of its causes, or as little to the right as there is room.
    fn columns(&self) -> Vec<f64> {
        let mut xs = vec![0.0; self.nodes.len()];
        let mut order: Vec<usize> = (1..self.nodes.len()).collect();
        order.sort_by_key(|&id| self.nodes[id].depth);
        for row in order.chunk_by_mut(|&a, &b| self.nodes[a].depth == self.nodes[b].depth) {
            for &id in &*row {
                let causes = &self.nodes[id].causes;
                xs[id] = causes.iter().map(|&cause| xs[cause]).sum::<f64>() / causes.len() as f64;
            }
            row.sort_by(|&a, &b| xs[a].total_cmp(&xs[b]));
            let mut free = 20.0;
            for &id in &*row {
                let half = self.nodes[id].width() / 2.0;
                xs[id] = xs[id].max(free + half);
                free = xs[id] + half + 24.0;
            }
        }
        let first = (1..xs.len()).filter(|&id| self.nodes[id].depth == 1).map(|id| xs[id]);
        xs[0] = (first.clone().sum::<f64>() / first.count() as f64).max(40.0);
        xs
    }
}

impl Node {
    fn width(&self) -> f64 {
        24.0 + 7.0 * self.lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) as f64
    }

    fn fill(&self) -> &'static str {
        if self.failed { "#f8c9c4" } else { "#eef3fa" }
    }
}
