//! The manual is true: its guides can be followed, and its lists agree with the program.

mod lists;
#[cfg(unix)]
mod walkthroughs;

use std::fs;
use std::path::Path;

/// The text of a page of the manual, such as `tutorial.md`.
fn page(name: &str) -> String {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// The pieces of `text` that stand between backquotes.
fn code_spans(text: &str) -> Vec<&str> {
    text.split('`').skip(1).step_by(2).collect()
}
