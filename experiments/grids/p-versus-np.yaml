# The same tests under a model whose cell of the table is in P and under one whose cell is
# NP-complete, as the pigeonhole formula grows. Under the first the tests are executable although
# the formula is unsatisfiable: that model is outside the reduction's range.
name: P against NP-complete
timeout: 5
wall_timeout: 120
formulas:
  # One variable: LOCAL is in P (result 2), and SLOW is NP-complete (result 1).
  - {family: pigeonhole, holes: &holes [3, 4, 5, 6, 7, 8, 9], reductions: xi, models: [LOCAL, SLOW]}
  # Length 3: SLOW is in P (result 4), and CC is NP-complete (result 6).
  - {family: pigeonhole, holes: *holes, reductions: marker, models: [SLOW, CC]}
  # Four processes: CC is in P (result 5), and PRAM is NP-complete (result 8).
  - {family: pigeonhole, holes: *holes, reductions: reader, models: [CC, PRAM]}
