//! The outside programs that run before the pages are read.
