"""xilab's command line as data frames and plots, for the notebooks and the paper."""

import functools
import hashlib
import io
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
import yaml
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

ROOT = Path(__file__).resolve().parent.parent
SMALL = os.environ.get("XILAB_SMALL") == "1"
UNKNOWN = 3
"""The exit status after a timeout, which is a result like any other."""

COLOURS = [*mpl.color_sequences["tab10"], "#393b79", "#637939", "#7b4173", "#e7ba52"]


@functools.cache
def binary() -> Path:
    if "XILAB" in os.environ:
        return ROOT / os.environ["XILAB"]
    build = ["cargo", "build", "--release", "--quiet", "--message-format=json"]
    built = subprocess.run(build, cwd=ROOT, check=True, capture_output=True).stdout.splitlines()
    return next(Path(path) for line in built if (path := json.loads(line).get("executable")))


def xilab(*arguments: str | int | Path, stdin: str = "") -> str:
    """A command's standard output. A failed claim or bad input raises."""
    command = [str(word) for word in (binary(), *arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT)
    if done.returncode not in (0, UNKNOWN):
        raise RuntimeError(f"{command} exited with {done.returncode}:\n{done.stderr}{done.stdout}")
    return done.stdout


def json_lines(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.splitlines()]


def csv_frame(text: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(text))


@functools.cache
def run_grid(name: str) -> Path:
    """Runs what is missing of a shipped grid for this binary, and gives the results' folder."""
    build = hashlib.sha256(binary().read_bytes()).hexdigest()[:12]
    out = ROOT / "target" / "experiments" / build / (f"{name}-small" if SMALL else name)
    grid = ROOT / "experiments" / "grids" / f"{name}.yaml"
    if SMALL:
        out.mkdir(parents=True, exist_ok=True)
        small = shrunk(yaml.safe_load(grid.read_bytes()))
        grid = out / "grid.yaml"
        grid.write_text(json.dumps(small))
    xilab("run", grid, "--out", out)
    return out


def shrunk(grid: dict[str, Any]) -> dict[str, Any]:
    for entry in grid.get("formulas", []) + grid.get("traces", []):
        entry["samples"] = min(entry.get("samples", 1), 2)
        for size in ("variables", "holes", "operations"):
            if isinstance(entry.get(size), list):
                entry[size] = entry[size][:2]
    return grid


def jobs(grid: str) -> pd.DataFrame:
    """A row for each job of a shipped grid."""
    return csv_frame(xilab("report", run_grid(grid), "--format", "csv"))


def report(grid: str) -> dict[str, Any]:
    return json_lines(xilab("report", run_grid(grid), "--format", "json"))[0]


def summary(grid: str) -> pd.DataFrame:
    """A row for each input, reduction, model and engine. A median that is a timeout is NaN."""
    rows = [row.pop("input") | row for row in report(grid)["summary"]]
    medians = ["median_seconds", "median_cadical_seconds", "median_ratio"]
    return pd.DataFrame(rows).astype(dict.fromkeys(medians, float))


def plot_medians(
    axes: Axes, rows: pd.DataFrame, x: str, by: str, y: str = "median_seconds"
) -> None:
    """A curve for each value of `by`, and a cross on top wherever one of its jobs hit a limit."""
    curves = rows.groupby(by, sort=False)
    for index, (label, curve) in enumerate(curves):
        colour = COLOURS[index % len(COLOURS)]
        axes.plot(curve[x], curve[y], marker="o", markersize=3, color=colour, label=str(label))
        stopped = curve[curve["timeouts"] + curve["out_of_memory"] > 0]
        heights = [0.975 - 0.1 * index / len(curves)] * len(stopped)
        axes.plot(stopped[x], heights, "x", color=colour, transform=axes.get_xaxis_transform())
    axes.set(xlabel=x, yscale="log", ymargin=0.15)
    axes.set_ylabel("CPU seconds" if y == "median_seconds" else "time over CaDiCaL's")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)


def plot_cadical(axes: Axes, rows: pd.DataFrame, x: str) -> None:
    """CaDiCaL on the formulas themselves: the limit for any engine that must solve them."""
    once = rows.drop_duplicates(x)
    axes.plot(once[x], once["median_cadical_seconds"], "k--", linewidth=1, label="CaDiCaL")


class Picture(Figure):
    """A figure that a notebook shows, without pyplot's global state."""

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png")
        return png.getvalue()


def side_by_side(
    count: int, height: float = 3.2, same_scale: bool = True
) -> tuple[Figure, list[Axes]]:
    figure = Picture(figsize=(8.5, height), layout="constrained")
    return figure, list(figure.subplots(1, count, sharey=same_scale, squeeze=False)[0])


def legend_outside(figure: Figure, axes: Axes) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)


def reductions_figure(rows: pd.DataFrame) -> Figure:
    figure, (time, ratio) = side_by_side(2, same_scale=False)
    plot_medians(time, rows, "variables", "reduction")
    plot_cadical(time, rows, "variables")
    plot_medians(ratio, rows, "variables", "reduction", y="median_ratio")
    legend_outside(figure, time)
    return figure


def models_figure(rows: pd.DataFrame) -> Figure:
    reductions = rows.groupby("reduction", sort=False)
    figure, panels = side_by_side(len(reductions), height=3.8)
    for axes, (reduction, own) in zip(panels, reductions, strict=True):
        plot_medians(axes, own, "variables", "model")
        axes.set_title(str(reduction))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    return figure


def phase_figure(rows: pd.DataFrame) -> Figure:
    figure, (share, time) = side_by_side(2, height=2.8, same_scale=False)
    for variables, own in rows.groupby("variables"):
        label = f"{variables} variables"
        share.plot(
            own["ratio"], own["executable"] / own["decided"], "o-", markersize=3, label=label
        )
        time.plot(own["ratio"], own["median_cadical_seconds"], "--", linewidth=1)
    plot_medians(time, rows, "ratio", "variables")
    share.set_ylabel("share of executable tests")
    share.grid(alpha=0.25)
    share.legend(frameon=False)
    for axes in (share, time):
        axes.axvline(4.26, color="grey", linewidth=0.8)
        axes.set_xlabel("clauses per variable")
    return figure


def cells_figure(rows: pd.DataFrame) -> Figure:
    """Each reduction's curves come in the grid's order: the P cell first."""
    reductions = rows.groupby("reduction", sort=False)
    figure, panels = side_by_side(len(reductions), height=2.9)
    for axes, (reduction, own) in zip(panels, reductions, strict=True):
        plot_medians(axes, own, "holes", "model")
        axes.set(title=str(reduction), xticks=own["holes"].unique())
        axes.legend(frameon=False, loc="upper left")
        axes.label_outer()
    return figure
