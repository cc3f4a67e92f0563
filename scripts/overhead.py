"""Measures what `xilab run` and `xilab report` cost for each job, on grids of tiny jobs.

Usage: overhead.py PATH_TO_XILAB

Ten grids of 1,000 jobs run beside one of 10,000, so that both meet the same machine.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

JOBS = 10_000
SIZES = (1_000, JOBS)
JOBS_PER_FORMULA = 10
GRID = """
formulas: {{family: random, variables: 3, ratio: 1, samples: {samples}}}
reductions: xi
models: [SC, TSO, PSO, PC-G, PC-D, Causal, PRAM-M, CC, PRAM, SLOW]
"""


def cpu_seconds(command: list[str]) -> float:
    """Of the command and all its descendants."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return usage.ru_utime + usage.ru_stime


def main(xilab: str) -> None:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        for size in SIZES:
            Path(folder, f"{size}.yaml").write_text(GRID.format(samples=size // JOBS_PER_FORMULA))

        def measure(step: str, size: int) -> str:
            seconds = 0.0
            for copy in range(JOBS // size):
                out = f"{folder}/{size}-{copy}"
                run = ["run", f"{folder}/{size}.yaml", "--out", out, "--jobs", "1"]
                report = ["report", out, "--format", step]
                seconds += cpu_seconds([xilab, *(run if step.startswith("run") else report)])
            return f"{1000 * seconds / JOBS:.3f}"

        print("| CPU ms a job |", " | ".join(f"{size:,} jobs" for size in SIZES), "|")
        print("|---|---|---|")
        for step in ("run", "run again", "text", "csv", "html"):
            cells = pool.map(measure, [step] * len(SIZES), SIZES)
            print(f"| {step} |", " | ".join(cells), "|")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
