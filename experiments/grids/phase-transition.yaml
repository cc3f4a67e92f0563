# Random 3-CNF turns from satisfiable to unsatisfiable near 4.26 clauses a variable, and is hardest
# there. The tests inherit both.
name: phase transition
timeout: 5
wall_timeout: 120
formulas:
  - family: random
    variables: [50, 150]
    ratio: [3, 3.5, 3.8, 4, 4.13, 4.26, 4.4, 4.6, 5, 5.5, 6]
    samples: 11
reductions: xi
models: SC
