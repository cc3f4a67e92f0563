# Time against size for each model in the ranges of two reductions.
name: scaling by model
timeout: 5
wall_timeout: 120
formulas:
  - family: random
    variables: [10, 20, 40, 80]
    samples: 3
reductions: [xi, reader]
models: range
