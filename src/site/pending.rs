//! What a step or Doxygen would provide, had it run. References to that are neither links nor faults.

use super::other_projects::Request;
use super::resolve::LinkError;
use super::{PageId, Site};
use crate::document::{Reference, ReferenceKind, TargetKind};
use crate::source::path;
use crate::steps::FileSet;

#[derive(Default)]
pub struct Pending {
    pub files: FileSet,
    /// Whether the API reference is among it.
    pub has_api: bool,
    pub note: Option<String>,
}

impl Site {
    /// `path` is from the docs folder, and names a file, or a page with or without its suffix.
    pub(super) fn is_pending(&self, path: &str) -> bool {
        let in_api =
            |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let is_output =
            |suffix| self.pending.files.contains(&path::normalize(&self.config.docs.join([path, suffix].concat())));
        (self.pending.has_api && self.api_folders.iter().any(|folder| in_api(folder)))
            || (!self.pending.files.is_empty() && ["", ".md", ".rst", "/index.md"].into_iter().any(is_output))
    }

    /// Whether a toctree's `pattern` could match a page that is pending.
    pub(super) fn may_match_pending(&self, pattern: &str) -> bool {
        let prefix = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
        let starts_alike = |base| path::between(&self.config.docs, base).starts_with(prefix);
        self.is_pending(&pattern.replace(['*', '?'], "x")) || self.pending.files.bases().any(starts_alike)
    }

    /// A folder's index lists the pages beside it.
    pub(super) fn may_be_listed_by_pending(&self, page: PageId) -> bool {
        let name = &*self[page].name;
        let indexes = name.match_indices('/').map(|(at, _)| format!("{}/index", &name[..at]));
        !self.pending.files.is_empty()
            && indexes.into_iter().any(|it| self.page_named(&it).is_none() && self.is_pending(&it))
    }

    /// Whether pending text could define the name or the anchor that a reference has missed.
    pub(super) fn may_be_defined_by_pending(&self, from: PageId, reference: &Reference, miss: &LinkError) -> bool {
        if Request::of_explicit(reference).or_else(|| Request::of_prefixed(reference, self)).is_some() {
            return false;
        }
        let is_bare = !reference.name.trim_start_matches('#').contains(['/', '.', '#']);
        match (reference.kind, miss) {
            (_, LinkError::Anchor(page, _)) if self[*page].document.is_incomplete => true,
            (ReferenceKind::LocalName | ReferenceKind::Footnote, _) => self[from].document.is_incomplete,
            (
                ReferenceKind::Any | ReferenceKind::Target(TargetKind::Symbol) | ReferenceKind::Declarations { .. },
                _,
            ) => self.pending.has_api || self.lacks_text(),
            (ReferenceKind::Target(TargetKind::Label), _)
                if self.pending.has_api && may_be_doxygen_id(&reference.name) =>
            {
                true
            }
            (ReferenceKind::Target(_) | ReferenceKind::Number, _) => self.lacks_text(),
            (ReferenceKind::Address, LinkError::Path(_) | LinkError::Anchor(..) | LinkError::Name) if is_bare => {
                let is_like_symbol = reference.name.contains(['_', ':']) || reference.span.text().starts_with("[]");
                (self.pending.has_api && is_like_symbol) || self.lacks_text()
            }
            _ => false,
        }
    }

    fn lacks_text(&self) -> bool {
        let is_text = |base: &std::path::Path| match base.extension() {
            Some(_) => self.config.split_suffix(&base.to_string_lossy()).is_some(),
            None => base.starts_with(&self.config.docs),
        };
        self.pending.files.bases().any(is_text)
    }
}

/// Such as `group__heating`, `structkettle` or `kettle_8h`.
fn may_be_doxygen_id(label: &str) -> bool {
    ["group__", "class", "struct", "union", "namespace"].iter().any(|start| label.starts_with(start))
        || label.contains("_8")
}
