//! Bounds the depth and the work of reading one page, whatever it holds.

use rustc_hash::FxHashSet;

use super::Parser;
use crate::diagnostic::Code;
use crate::source::{Excerpt, MAX_FILE_BYTES, Span};

/// How deep quotes, lists, emphasis, directives, includes and substitutions may nest, all counted together.
pub const MAX_DEPTH: usize = 100;
/// Nested markup is read again at each level; this bounds the total for one page.
const MAX_REREAD_BYTES: usize = 64 * MEBIBYTE;
/// What includes and substitutions may add to one page.
pub const MAX_EXPANDED_BYTES: usize = MAX_FILE_BYTES as usize;
/// Charged for each include or substitution, so that empty ones cannot multiply for free.
const EXPANSION_COST: usize = 128;
const MEBIBYTE: usize = 1 << 20;

/// How near the page is to each limit.
#[derive(Default)]
pub struct Usage {
    depth: usize,
    reread_bytes: usize,
    expanded_bytes: usize,
    /// The messages of the limits that the page has passed.
    reported: FxHashSet<String>,
}

impl Parser<'_> {
    /// Runs `read` on the nested markup `text`, unless that passes a limit.
    pub(super) fn nested<T: Default>(&mut self, text: &Excerpt, read: impl FnOnce(&mut Self) -> T) -> T {
        self.usage.reread_bytes += text.len();
        if self.usage.reread_bytes > MAX_REREAD_BYTES {
            let message =
                format!("the nested markup of this page adds up to more than {} MiB", MAX_REREAD_BYTES / MEBIBYTE);
            self.report_limit(text.span(0..0), message);
            return T::default();
        }
        if !self.try_nest_deeper(|| text.span(0..0)) {
            return T::default();
        }
        let result = read(self);
        self.leave_level();
        result
    }

    /// Goes one level deeper, unless that is too deep. [`Self::leave_level`] comes back.
    pub(super) fn try_nest_deeper(&mut self, span: impl FnOnce() -> Span) -> bool {
        if self.usage.depth >= MAX_DEPTH {
            self.report_limit(span(), format!("markup is nested more than {MAX_DEPTH} levels deep"));
            return false;
        }
        self.usage.depth += 1;
        true
    }

    pub(super) fn leave_level(&mut self) {
        self.usage.depth -= 1;
    }

    /// Runs `read` on an include or a substitution of `size` bytes, unless it leads back to itself.
    pub(super) fn read_expansion<T: Default>(
        &mut self,
        name: String,
        size: usize,
        span: &Span,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !self.try_grow_by(size, span) {
            return T::default();
        }
        if let Some(start) = self.include_stack.iter().position(|outer| *outer == name) {
            let message = format!("{name} includes itself: {} → {name}", self.include_stack[start..].join(" → "));
            self.report(Code::IncludeCycle, span.clone(), message, "remove one step of the cycle");
            return T::default();
        }
        self.include_stack.push(name);
        let result = read(self);
        self.include_stack.pop();
        result
    }

    /// Counts text that the page takes from elsewhere, and says whether it may.
    pub(super) fn try_grow_by(&mut self, size: usize, span: &Span) -> bool {
        self.usage.expanded_bytes += size + EXPANSION_COST;
        if self.may_grow() {
            return true;
        }
        let message =
            format!("includes and substitutions add more than {} MiB to this page", MAX_EXPANDED_BYTES / MEBIBYTE);
        self.report_limit(span.clone(), message);
        false
    }

    pub(super) fn may_grow(&self) -> bool {
        self.usage.expanded_bytes <= MAX_EXPANDED_BYTES
    }

    /// Each limit is reported where the page first passes it.
    pub(super) fn report_limit(&mut self, span: Span, message: String) {
        if self.usage.reported.insert(message.clone()) {
            let help = "flatten or split the page; what lies past the limit is left out";
            self.report(Code::LimitExceeded, span, message, help);
        }
    }
}
