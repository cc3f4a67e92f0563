//! The complexity table, experiment grids and their reports.
