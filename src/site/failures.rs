//! Turns a panic while checking or rendering one page into a finding about that page.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::diagnostic::Diagnostic;
use crate::document::Page;
use crate::panics;

/// Whichever thread works on a page may add to these.
#[derive(Default)]
pub struct Failures(Mutex<Vec<Diagnostic>>);

impl Failures {
    /// If `work` panics, records a finding and returns `None`.
    pub fn catch<T>(&self, activity: &str, page: &Page, work: impl FnOnce() -> T) -> Option<T> {
        match panics::catch_on_page(activity, &page.name, work) {
            Ok(result) => Some(result),
            Err(panic) => {
                self.lock().push(Diagnostic::for_panic(activity, &panic, page.source.first_line()));
                None
            }
        }
    }

    pub fn so_far(&self) -> Vec<Diagnostic> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
