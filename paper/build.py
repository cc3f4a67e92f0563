"""Takes every table, figure and number of the paper from xilab, and typesets it.

From the project's root: python -m paper.build
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import matplotlib as mpl
import typst

from notebooks import workbench
from notebooks.workbench import json_lines, xilab

SOURCES = Path(__file__).resolve().parent
FIGURES = {
    "scaling-reductions": workbench.reductions_figure,
    "scaling-models": workbench.models_figure,
    "phase-transition": workbench.phase_figure,
    "p-versus-np": workbench.cells_figure,
}


def table() -> dict[str, Any]:
    derived = json_lines(xilab("table", "--format", "json"))[0]
    failed = [result["result"] for result in derived["results"] if result["outcome"] != "passed"]
    if failed:
        raise SystemExit(f"results {failed} did not pass their check; see `xilab table`")
    return derived


def totals(grid: str) -> dict[str, Any]:
    jobs = workbench.jobs(grid)
    compared = jobs[(jobs["verdict"] != "unknown") & (jobs["expected"] != "unknown")]
    outside = compared[~compared["claimed"]]
    return {
        "jobs": len(jobs),
        "formulas": jobs["seed"].nunique(),
        "samples": int(jobs["sample"].max()),
        "undecided": int((jobs["outcome"] != "decided").sum()),
        "timeout": float(jobs["timeout"].max()),
        "claimed": int(compared["claimed"].sum()),
        "mismatches": int(jobs["mismatch"].sum()),
        "outside": len(outside),
        "outside_differing": int((outside["verdict"] != outside["expected"]).sum()),
    }


def largest() -> list[dict[str, Any]]:
    """Each reduction on the largest formulas of its scaling grid."""
    rows = workbench.summary("scaling-reductions")
    rows = rows[rows["variables"] == rows["variables"].max()]
    records: list[dict[str, Any]] = json.loads(rows.to_json(orient="records"))
    return records


def facts() -> dict[str, Any]:
    record = workbench.report("scaling-reductions")["jobs"][0]
    example = xilab("reduce", "examples/talk.cnf").splitlines()
    return {
        "models": json_lines(xilab("models", "--format", "json")),
        "reductions": json_lines(xilab("reductions", "--format", "json")),
        "table": table(),
        "example": "\n".join(line for line in example if not line.startswith(("#", "test "))),
        "grids": {grid: totals(grid) for grid in ["correctness", *FIGURES]},
        "largest": largest(),
        "versions": record["versions"],
        "cpu": record["machine"]["cpu"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=SOURCES / "xilab.pdf", metavar="FILE.pdf")
    output = parser.parse_args().output
    mpl.rcParams.update({"font.family": "STIXGeneral", "mathtext.fontset": "stix", "font.size": 12})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for source in SOURCES.glob("*.typ"):
            shutil.copy(source, folder)
        (folder / "facts.json").write_text(json.dumps(facts()))
        for grid, figure in FIGURES.items():
            figure(workbench.summary(grid)).savefig(folder / f"{grid}.svg")
        pdf = typst.compile(str(folder / "paper.typ"), ignore_system_fonts=True)
    output.write_bytes(pdf)
    print(f"wrote {output}")


if __name__ == "__main__":
    main()
