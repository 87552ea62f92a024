//! Tests through the real binary, a module for each feature.

mod api;
mod author;
mod external;
mod release;
mod reports;
mod steps;
mod support;
