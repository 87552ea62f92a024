//! The names that a page may use before it defines them. A page that does so is read a second time.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::Directive;

#[derive(Default)]
pub struct Definitions {
    /// Markdown's link definitions, by normalized label.
    pub links: FxHashMap<String, LinkDefinition>,
    /// The labels of Markdown's footnotes, with their caret.
    pub footnotes: FxHashSet<String>,
    /// reST's substitutions, by their names as written.
    pub rst_substitutions: FxHashMap<String, Arc<Directive>>,
    /// The same in lower case, for a use that differs from its definition in case.
    pub lower_case_rst_substitutions: FxHashMap<String, Arc<Directive>>,
    pub undefined_when_used: FxHashSet<String>,
}

/// What `[label]: address "tooltip"` defines.
pub struct LinkDefinition {
    pub address: String,
    pub tooltip: String,
}

impl Definitions {
    pub fn has_use_before_definition(&self) -> bool {
        self.undefined_when_used.iter().any(|name| {
            self.links.contains_key(name)
                || self.footnotes.contains(name)
                || self.rst_substitutions.contains_key(name)
                || self.lower_case_rst_substitutions.contains_key(name)
        })
    }
}
