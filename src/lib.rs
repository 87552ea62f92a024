//! Builds, checks and previews documentation.
//!
//! The interface is the command line, which [`run`] carries out. The modules are its stages, in
//! order: each may use those above it, and none a later one.

mod interrupt;

mod panics;

mod progress;

mod source;

mod diagnostic;

mod config;

mod symbol;

mod math;

mod highlight;

mod document;

mod steps;

mod api;

mod diagram;

mod parse;

mod site;

mod api_changes;

mod render;

mod output;

mod pipeline;

mod external;

mod edit;

mod ship;

mod versions;

mod preview;

mod lsp;

mod cli;

pub use cli::run;

/// Of every thread that walks a document: room for the deepest that the parser's limits allow.
const STACK_BYTES: usize = 32 << 20;
