# Time against size for each model in the ranges of two reductions.
name: scaling by model
timeout: 10
formulas:
  - family: random
    variables: [10, 20, 40, 80]
    samples: 3
reductions: [xi, reader]
models: range
