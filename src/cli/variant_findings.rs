//! Merges the findings of several variants, and says of each finding which variants have it.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic};

/// A finding's file, offset, code and message.
type Identity = (String, usize, Code, String);

#[derive(Default)]
pub struct VariantFindings {
    variant_count: usize,
    found: BTreeMap<Identity, Found>,
}

struct Found {
    finding: Diagnostic,
    /// A phrase for each variant that has it.
    variants: Vec<String>,
}

impl VariantFindings {
    /// `variant` is `None` for the site without a variant.
    pub fn add(&mut self, variant: Option<&str>, findings: &[Diagnostic]) {
        self.variant_count += 1;
        let phrase = match variant {
            Some(name) => format!("in variant `{name}`"),
            None => "without a variant".to_owned(),
        };
        for finding in findings {
            let identity = (finding.span.file(), finding.span.range.start, finding.code, finding.message.clone());
            let first_time = || Found { finding: finding.clone(), variants: Vec::new() };
            self.found.entry(identity).or_insert_with(first_time).variants.push(phrase.clone());
        }
    }

    /// A finding that every variant has names none of them.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for Found { mut finding, variants } in self.found.into_values() {
            if variants.len() < self.variant_count {
                finding.message += &format!(" ({})", variants.join(", "));
            }
            findings.push(finding);
        }
        findings
    }
}
