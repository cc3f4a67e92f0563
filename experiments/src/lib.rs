//! The complexity table, experiment grids and their reports.

pub mod table;
