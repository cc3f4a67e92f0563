//! CNF formulas and their range reductions to tests.
