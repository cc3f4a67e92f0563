#!/usr/bin/env python3
"""A reduction of your own: DIMACS on standard input, a .xi test on standard output.

    xilab verify --via-command python3 examples/reduction.py --claim 'SC<=PRAM'

Each literal has a process that writes 1 to the variable of every clause that holds it,
and then marks its own variable as chosen. Judge waits for every choice, which takes
the false literal's process to its end, then clears each clause and sees it set again.

Only program order between different variables makes that sound, so the claim
'SC<=SLOW' fails. Try it, or give no claim to see the range that xilab observes.
"""

import sys


def main() -> None:
    # xilab sends a header and then one clause a line, each ended by 0.
    _header, *lines = sys.stdin
    clauses = [[int(word) for word in line.split()[:-1]] for line in lines]
    holding: dict[int, list[int]] = {}
    for j, clause in enumerate(clauses, start=1):
        for literal in set(clause):
            holding.setdefault(literal, []).append(j)

    variables = sorted({abs(literal) for literal in holding})
    for x in variables:
        for name, literal in (("True", x), ("False", -x)):
            writes = "".join(f"(w,c{j},1)." for j in holding.get(literal, []))
            print(f"{name}_{x}: {writes}(w,chosen{x},1)")

    judge = [f"(r,chosen{x},1)" for x in variables]
    judge += [f"(w,c{j},2).(r,c{j},1)" for j in range(1, len(clauses) + 1)]
    print("Judge:", ".".join(judge))


if __name__ == "__main__":
    main()
