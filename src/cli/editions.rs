//! Gathers the findings of several variants, naming those at fault.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic};

/// A finding's file, offset, code and message.
type Identity = (String, usize, Code, String);

#[derive(Default)]
pub struct Findings {
    editions: usize,
    /// By place, each with the variants that have it; `None` is the site without a variant.
    found: BTreeMap<Identity, (Diagnostic, Vec<Option<String>>)>,
}

impl Findings {
    pub fn add(&mut self, variant: Option<&str>, findings: &[Diagnostic]) {
        self.editions += 1;
        for finding in findings {
            let key = (finding.span.file(), finding.span.range.start, finding.code, finding.message.clone());
            self.found.entry(key).or_insert_with(|| (finding.clone(), Vec::new())).1.push(variant.map(String::from));
        }
    }

    /// A finding that all have is the tree's, and names none.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let named = |(mut finding, variants): (Diagnostic, Vec<Option<String>>)| {
            if variants.len() < self.editions {
                let names: Vec<_> = variants
                    .iter()
                    .map(|name| {
                        name.as_ref().map_or("without a variant".to_owned(), |name| format!("in variant `{name}`"))
                    })
                    .collect();
                finding.message += &format!(" ({})", names.join(", "));
            }
            finding
        };
        self.found.into_values().map(named).collect()
    }
}
