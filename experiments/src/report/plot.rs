//! A panel of curves as SVG. No text of the user's goes into it: the page has the legend.

use std::error::Error;
use std::ops::Range;

use itertools::Itertools;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

/// Tableau's ten colours, and four darker ones for the fourteen models.
pub(super) const COLOURS: [u32; 14] = [
    0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd, 0x8c564b, 0xe377c2, 0x7f7f7f, 0xbcbd22,
    0x17becf, 0x393b79, 0x637939, 0x000000, 0x7b4173,
];
/// The band for stopped jobs is this part of the height above the highest value.
const BAND: f64 = 0.12;

pub(super) struct Panel {
    pub title: String,
    pub curves: Vec<Curve>,
}

#[derive(Default)]
pub(super) struct Curve {
    pub label: String,
    /// By rising x. The line breaks where there is no y.
    pub points: Vec<(f64, Option<f64>)>,
    /// Where jobs hit a limit.
    pub stopped: Vec<f64>,
}

/// The y axis is always logarithmic.
pub(super) struct Axes {
    pub x: &'static str,
    pub y: &'static str,
    pub logarithmic_x: bool,
    /// Whether x is a whole number.
    pub counts: bool,
}

fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.filter(|&value| value > 0.0).minmax().into_option().unwrap_or((1.0, 1.0))
}

fn tick(value: f64) -> String {
    let text = super::tables::rounded(value);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

pub(super) fn svg(panel: &Panel, axes: &Axes) -> Result<String, Box<dyn Error>> {
    let (low, high) =
        extent(panel.curves.iter().flat_map(|curve| &curve.points).map(|point| point.0));
    if axes.logarithmic_x && high > 10.0 * low {
        draw(panel, axes, (low / 1.2..high * 1.2).log_scale())
    } else {
        let margin = ((high - low) / 20.0).max(high / 50.0);
        let margin = if high > low { margin } else { high };
        draw(panel, axes, (low - margin).max(0.0)..high + margin)
    }
}

fn draw<X>(panel: &Panel, axes: &Axes, x: X) -> Result<String, Box<dyn Error>>
where
    X: AsRangedCoord<Value = f64>,
    X::CoordDescType: ValueFormatter<f64>,
{
    let (low, high) =
        extent(panel.curves.iter().flat_map(|curve| &curve.points).filter_map(|p| p.1));
    // Whole decades, so that the axis always has labels.
    let y: Range<f64> =
        10f64.powf((low / 1.1).log10().floor())..10f64.powf((high * 1.1).log10().ceil());
    let any_stopped = panel.curves.iter().any(|curve| !curve.stopped.is_empty());
    let above = |part: f64| y.end * (y.end / y.start).powf(BAND * part);
    let top = if any_stopped { above(1.0) } else { y.end };

    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (520, 330)).into_drawing_area();
    let mut chart = ChartBuilder::on(&area)
        .margin(12)
        .x_label_area_size(40)
        .y_label_area_size(66)
        .build_cartesian_2d(x, (y.start * 0.999..top * 1.001).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style(("sans-serif", 15))
        .x_labels(8)
        .y_labels((y.end / y.start).log10().round() as usize + 2)
        .x_label_formatter(&|&x| {
            if axes.counts && x.fract() != 0.0 { String::new() } else { tick(x) }
        })
        .y_label_formatter(&|&value| if value > y.end * 1.01 { String::new() } else { tick(value) })
        .x_desc(axes.x)
        .y_desc(axes.y)
        .draw()?;
    if any_stopped {
        let x = chart.x_range();
        let band = Rectangle::new([(x.start, y.end), (x.end, top)], RED.mix(0.07).filled());
        chart.draw_series([band])?;
        chart.draw_series([Text::new(
            " limit reached",
            (x.start, above(0.7)),
            ("sans-serif", 14),
        )])?;
    }
    for (index, (curve, rgb)) in panel.curves.iter().zip(COLOURS).enumerate() {
        let [_, red, green, blue] = rgb.to_be_bytes();
        let colour = RGBColor(red, green, blue);
        for stretch in curve.points.split(|point| point.1.is_none()) {
            let points = stretch.iter().filter_map(|&(x, value)| Some((x, value?.max(y.start))));
            let dots = if stretch.len() > 40 { 0 } else { 3 };
            chart.draw_series(
                LineSeries::new(points, colour.filled().stroke_width(2)).point_size(dots),
            )?;
        }
        // Each curve has a height of its own in the band, so that no cross hides another.
        let height = above((index + 1) as f64 / (panel.curves.len() + 1) as f64);
        let cross = |&x: &f64| Cross::new((x, height), 4, colour.stroke_width(2));
        chart.draw_series(curve.stopped.iter().map(cross))?;
    }
    area.present()?;
    drop((chart, area));
    Ok(text)
}
