"""Decides a test under SC with z3, by the usual encoding: an integer clock per operation.

Usage: clocks.py TEST.json SECONDS. Prints the verdict and z3's solving time as `xilab check` does.
"""

import json
import os
import sys
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import NoReturn

import z3  # type: ignore[import-not-found, import-untyped, unused-ignore]


def encode(processes: list[list[list[str]]]) -> str:
    """Difference logic in SMT-LIB, which is far quicker to build than z3's Python terms."""
    operations = [operation for process in processes for operation in process]
    lines = [f"(declare-const t{i} Int)" for i in range(len(operations))]
    start = 0
    for process in processes:
        lines += [f"(assert (< t{i - 1} t{i}))" for i in range(start + 1, start + len(process))]
        start += len(process)
    writes = defaultdict(list)
    for i, (kind, variable, _) in enumerate(operations):
        if kind == "w":
            writes[variable].append(i)
    for r, (kind, variable, value) in enumerate(operations):
        if kind != "r":
            continue
        cases = []
        for w in writes[variable]:
            if operations[w][2] == value:
                others = (f"(or (< t{o} t{w}) (< t{r} t{o}))" for o in writes[variable] if o != w)
                cases.append(f"(and (< t{w} t{r}) {' '.join(others)})")
        if value == "0":
            cases.append(f"(and true {' '.join(f'(< t{r} t{o})' for o in writes[variable])})")
        lines.append(f"(assert (or false {' '.join(cases)}))")
    return "\n".join(lines)


def finish(answer: str, start: float) -> NoReturn:
    verdict = {"sat": "executable", "unsat": "not-executable"}.get(answer, "unknown")
    print(json.dumps({"verdict": verdict, "seconds": time.perf_counter() - start}), flush=True)
    os._exit(0)


def main() -> None:
    test = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    solver = z3.SolverFor("QF_IDL")
    solver.from_string(encode([process["operations"] for process in test["processes"]]))
    start = time.perf_counter()
    # On large tests z3 overruns its own timeout by many minutes.
    limit = threading.Timer(int(sys.argv[2]), finish, ["unknown", start])
    limit.daemon = True
    limit.start()
    finish(str(solver.check()), start)


if __name__ == "__main__":
    main()
