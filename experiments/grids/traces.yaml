# The polynomial engine on recorded traces with repeated values.
name: polynomial engine on traces
timeout: 5
wall_timeout: 120
traces:
  # Result 2: linear.
  - {machine: TSO, operations: [1000, 10000, 100000, 1000000], values: 8, samples: 3, models: LOCAL}
  # Result 5: polynomial for a fixed number of processes.
  - machine: TSO
    operations: [100, 1000, 10000]
    processes: [2, 4]
    values: 8
    samples: 3
    models: [CC, SLOW]
engines: polynomial
