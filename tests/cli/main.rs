//! Tests through the real binary, a module for each feature.

mod api;
mod author;
mod browser;
mod check;
mod chromium;
mod doxygen;
mod encodings;
mod external;
mod external_toc;
mod listings;
mod markdown;
mod math;
mod output;
mod panics;
mod preview;
mod release;
mod reports;
mod rst;
mod settings;
mod site_files;
mod snapshots;
mod steps;
mod sturdiness;
mod support;
mod theme;
mod variants;
