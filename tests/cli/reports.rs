//! The formats of findings, and the command line itself.
