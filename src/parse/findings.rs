//! Records what is wrong with a page.

use std::mem;

use super::Parser;
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::source::Span;

/// Working out a finding's column takes as long as its line, so their number needs a bound.
const MAX_FINDINGS: usize = 5_000;

impl Parser<'_> {
    pub(super) fn report(&mut self, code: Code, span: Span, message: impl Into<String>, help: impl Into<String>) {
        let level = self.config.settings.check.get(&code).copied().unwrap_or(code.default_level());
        if level == Level::Allow {
            return;
        }
        if level == Level::Error || self.findings.len() < MAX_FINDINGS {
            self.findings.push(Diagnostic::new(code, span, message, help));
        } else if self.findings.len() == MAX_FINDINGS {
            let message = format!("this page has more than {MAX_FINDINGS} warnings, and the rest are not listed");
            self.findings.push(Diagnostic::new(code, span, message, "mend those before this one, and check again"));
        }
    }

    /// For content that is read but not shown. A limit that it passes still cuts the page short.
    pub(super) fn without_findings<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.without_findings_of(|code| code != Code::LimitExceeded, read)
    }

    /// Runs `read`, and drops those of its findings for whose code `is_dropped` holds.
    pub(super) fn without_findings_of<T>(
        &mut self,
        is_dropped: fn(Code) -> bool,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = mem::take(&mut self.findings);
        let result = read(self);
        let inner = mem::replace(&mut self.findings, outer);
        self.findings.extend(inner.into_iter().filter(|finding| !is_dropped(finding.code)));
        result
    }
}
