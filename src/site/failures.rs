//! Turns a panic while checking or rendering one page into a finding about that page.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use super::{PageId, Site};
use crate::diagnostic::{self, Diagnostic};
use crate::panics;

/// Added to by whichever thread works on a page.
#[derive(Default)]
pub struct Failures(Mutex<Vec<Diagnostic>>);

impl Site {
    /// `None`, and a finding, if `work` panics. `activity` is a word such as `rendering`.
    pub fn try_on_page<T>(&self, activity: &str, page: PageId, work: impl FnOnce() -> T) -> Option<T> {
        let page = &self[page];
        match panics::catch_on_page(activity, &page.name, work) {
            Ok(result) => Some(result),
            Err(panic) => {
                let finding = Diagnostic::for_panic(activity, &panic, page.source.first_line());
                self.failures.0.lock().unwrap_or_else(PoisonError::into_inner).push(finding);
                None
            }
        }
    }

    /// What [`Self::try_on_page`] has caught so far.
    pub fn failures(&self) -> Vec<Diagnostic> {
        self.failures.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The survey's findings, and the failures so far. Ask after rendering.
    pub fn all_findings(&self) -> Cow<'_, [Diagnostic]> {
        let surveyed = &self.check().findings;
        let mut findings = self.failures();
        if findings.is_empty() {
            return Cow::Borrowed(surveyed);
        }
        findings.extend_from_slice(surveyed);
        Cow::Owned(diagnostic::apply_levels_and_sort(findings, &self.config.levels))
    }
}
