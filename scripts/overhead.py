"""Measures what `xilab run` and `xilab report` cost for each job, on grids of tiny jobs.

Usage: overhead.py PATH_TO_XILAB
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (1_000, 10_000)
JOBS_PER_FORMULA = 10
GRID = """
formulas: {{family: random, variables: 3, ratio: 1, samples: {samples}}}
reductions: xi
models: [SC, TSO, PSO, PC-G, PC-D, Causal, PRAM-M, CC, PRAM, SLOW]
"""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def per_job(command: list[str], jobs: int) -> str:
    """The milliseconds of CPU time, all child processes included, and on the clock."""
    cpu, wall = cpu_seconds(), time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    cpu, wall = cpu_seconds() - cpu, time.monotonic() - wall
    return f"{1000 * cpu / jobs:.3f} ({1000 * wall / jobs:.3f})"


def main(xilab: str) -> None:
    print("| jobs | `run` | `run` again | text | CSV | HTML |")
    print("|---|---|---|---|---|---|")
    for jobs in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            grid, out = Path(folder, "grid.yaml"), f"{folder}/out"
            grid.write_text(GRID.format(samples=jobs // JOBS_PER_FORMULA))
            run = [xilab, "run", str(grid), "--out", out]
            reports = [[xilab, "report", out, "--format", f] for f in ("text", "csv", "html")]
            cells = [per_job(command, jobs) for command in (run, run, *reports)]
            print(f"| {jobs:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
