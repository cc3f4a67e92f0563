# Time against size for each reduction, under the strongest model of its range.
name: scaling by reduction
timeout: 5
wall_timeout: 120
formulas:
  - family: random
    variables: &sizes [10, 20, 40, 70, 100, 150]
    samples: 5
    reductions: [xi, marker, relay, observers, reader, guarded]
    models: SC
  - family: random
    variables: *sizes
    samples: 5
    reductions: echo
    models: Causal
