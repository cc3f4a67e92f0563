//! The curves of the plots, and their division into panels.

use itertools::Itertools;

use super::plot::{COLOURS, Curve, Panel};
use super::summary::{Point, Series, groups};
use crate::record::Record;

/// A panel with more curves is split by the first part of their names that differs.
const COMFORTABLE: usize = 8;
/// A cactus curve is drawn through at most about so many of its jobs.
const CACTUS_POINTS: usize = 200;

/// A curve with the parts of its name, from the most general on.
type NamedCurve = (Vec<String>, Curve);

fn name(input: &[&String], series: Series) -> Vec<String> {
    let series = [series.reduction.unwrap_or_default(), series.engine, series.model];
    input.iter().map(|part| part.as_str()).chain(series).map(String::from).collect()
}

/// A curve through the medians; a point without one is drawn as stopped.
fn through(
    points: &[&Point],
    x: impl Fn(&Point) -> Option<f64>,
    y: impl Fn(&Point) -> Option<f64>,
) -> Curve {
    let placed = points.iter().filter_map(|point| Some((x(point)?, point)));
    let mut curve = Curve::default();
    for (x, point) in placed.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
        let summary = &point.summary;
        curve.points.push((x, y(point)));
        if summary.timeouts + summary.out_of_memory > 0 {
            curve.stopped.push(x);
        }
    }
    curve
}

/// For each kind of input, `y` against the size of the test.
pub(super) fn by_size(points: &[&Point], y: impl Fn(&Point) -> Option<f64>) -> Vec<Panel> {
    let curves = groups(points.iter().copied(), |point| {
        name(&[&point.label.kind, &point.label.variant], point.series)
    });
    let curve = |(name, points): (_, Vec<_>)| {
        (name, through(&points, |point| point.summary.operations, &y))
    };
    by_kind(curves.into_iter().map(curve))
}

/// The time against the clauses per variable, where a grid has three ratios or more.
pub(super) fn by_ratio(points: &[&Point]) -> Vec<Panel> {
    let with_ratio = points.iter().copied().filter(|point| point.input.ratio().is_some());
    let curves =
        groups(with_ratio, |point| name(&[&point.label.kind, &point.label.size], point.series));
    by_kind(curves.into_iter().filter(|(_, points)| points.len() >= 3).map(|(name, points)| {
        (name, through(&points, |point| point.input.ratio(), |point| point.summary.median_seconds))
    }))
}

/// For each series, the time of its n-th quickest job against n. Traces stand apart from formulas.
pub(super) fn cactus(records: &[Record]) -> Vec<Panel> {
    let curve = |(series, records): (Series, Vec<&Record>)| {
        let times = records.iter().filter_map(|record| record.decide_seconds);
        let times = times.sorted_by(f64::total_cmp).collect_vec();
        let step = times.len().div_ceil(CACTUS_POINTS).max(1);
        let ranks = (1..times.len() + 1).rev().step_by(step).rev();
        let curve = Curve {
            label: format!(" ({}/{})", times.len(), records.len()),
            points: ranks.map(|rank| (rank as f64, Some(times[rank - 1]))).collect(),
            stopped: Vec::new(),
        };
        let kind = if series.reduction.is_some() { "formulas" } else { "traces" };
        (name(&[&kind.to_owned()], series), curve)
    };
    by_kind(groups(records, |record| Series::of(record)).into_iter().map(curve))
}

fn by_kind(curves: impl Iterator<Item = NamedCurve>) -> Vec<Panel> {
    let drawn = curves.filter(|(_, curve)| {
        !curve.stopped.is_empty() || curve.points.iter().any(|point| point.1.is_some())
    });
    groups(drawn, |(name, _)| name[0].clone()).into_iter().flat_map(|kind| panels(kind.1)).collect()
}

/// What all curves of a panel share is its title, and the rest labels them.
fn panels(curves: Vec<NamedCurve>) -> Vec<Panel> {
    let parts = 0..curves[0].0.len();
    let differs = |&part: &usize| !curves.iter().map(|(name, _)| &name[part]).all_equal();
    let (varying, shared): (Vec<_>, Vec<_>) = parts.partition(differs);
    if curves.len() > COMFORTABLE && varying.len() > 1 {
        let split = groups(curves, |(name, _)| name[varying[0]].clone());
        return split.into_iter().flat_map(|(_, curves)| panels(curves)).collect();
    }
    let joined = |name: &[String], parts: &[usize]| {
        parts.iter().map(|&part| &name[part]).filter(|part| !part.is_empty()).join(", ")
    };
    let title = joined(&curves[0].0, &shared);
    let labelled = curves.into_iter().map(|(name, curve)| {
        let own = if varying.is_empty() { &shared[shared.len() - 1..] } else { &varying };
        Curve { label: joined(&name, own) + &curve.label, ..curve }
    });
    let chunks = labelled.chunks(COLOURS.len());
    chunks
        .into_iter()
        .map(|curves| Panel { title: title.clone(), curves: curves.collect() })
        .collect()
}
