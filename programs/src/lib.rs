//! Small concurrent programs and their analyses.
