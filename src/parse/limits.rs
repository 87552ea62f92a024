//! Bounds the depth and the work of reading one page, whatever it holds.

use super::Parser;
use crate::diagnostic::Code;
use crate::source::{Excerpt, MAX_FILE_BYTES, Span};

/// Of quotes, lists, emphasis, directives, includes and substitutions together.
pub const MAX_DEPTH: usize = 100;
/// Nested markup is read again at each level; this bounds the total for one page.
const MAX_REREAD_BYTES: usize = 64 << 20;
/// What includes and substitutions may add to one page.
pub const MAX_EXPANDED_BYTES: usize = MAX_FILE_BYTES as usize;
/// Charged for each include or substitution, so that empty ones cannot multiply for free.
const EXPANSION_COST: usize = 128;

impl Parser<'_> {
    pub(super) fn nested<T: Default>(&mut self, text: &Excerpt, read: impl FnOnce(&mut Self) -> T) -> T {
        self.reread_bytes += text.len();
        if self.reread_bytes > MAX_REREAD_BYTES {
            self.report_limit(
                text.span(0..0),
                format!("the nested markup of this page adds up to more than {} MiB", MAX_REREAD_BYTES >> 20),
            );
            return T::default();
        }
        if !self.try_nest_deeper(|| text.span(0..0)) {
            return T::default();
        }
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Goes one level deeper, unless that is too deep.
    pub(super) fn try_nest_deeper(&mut self, span: impl FnOnce() -> Span) -> bool {
        if self.depth >= MAX_DEPTH {
            self.report_limit(span(), format!("markup is nested more than {MAX_DEPTH} levels deep"));
            return false;
        }
        self.depth += 1;
        true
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
        self.expanded_bytes += size + EXPANSION_COST;
        let is_allowed = self.expanded_bytes <= MAX_EXPANDED_BYTES;
        if !is_allowed {
            self.report_limit(
                span.clone(),
                format!("includes and substitutions add more than {} MiB to this page", MAX_EXPANDED_BYTES >> 20),
            );
        }
        is_allowed
    }
}
