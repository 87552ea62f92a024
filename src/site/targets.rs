//! The labels, terms, options and equations of the whole site, by name.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::PageId;
use super::pages::Pages;
use super::roles::PageRoles;
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Target, TargetKind, normalize_name};

/// Where a target is defined.
#[derive(Clone, Copy)]
pub struct TargetId {
    pub page: PageId,
    /// An index into the targets of the page's outline.
    pub index: usize,
}

impl TargetId {
    pub fn get(self, pages: &Pages) -> &Target {
        &pages[self.page].outline.targets[self.index]
    }
}

pub struct Targets {
    pages: Arc<Pages>,
    by_name: FxHashMap<(TargetKind, String), TargetId>,
    /// The options by their names without the program's. It holds `None` where several share a name.
    options: FxHashMap<String, Option<TargetId>>,
}

impl Targets {
    /// Also returns a finding for each label that is defined twice.
    pub fn new(pages: &Arc<Pages>, roles: &PageRoles) -> (Self, Vec<Diagnostic>) {
        let count = pages.iter().map(|page| page.outline.targets.len()).sum();
        let by_name = FxHashMap::with_capacity_and_hasher(count, FxBuildHasher);
        let mut targets = Self { pages: pages.clone(), by_name, options: FxHashMap::default() };
        let mut findings = Vec::new();
        for page in pages.ids().filter(|page| !roles.is_fragment(*page)) {
            for (index, target) in pages[page].outline.targets.iter().enumerate() {
                let id = TargetId { page, index };
                match target.kind {
                    TargetKind::Local | TargetKind::Symbol => {}
                    TargetKind::DoxygenId => targets.add_doxygen_id(target, id),
                    _ => targets.add(target, id, &mut findings),
                }
            }
        }
        (targets, findings)
    }

    fn add(&mut self, target: &Target, id: TargetId, findings: &mut Vec<Diagnostic>) {
        let name = if target.kind == TargetKind::Term { normalize_name(&target.name) } else { target.name.clone() };
        // As in Sphinx, the last of several definitions holds.
        if let Some(earlier) = self.by_name.insert((target.kind, name), id) {
            let earlier = earlier.get(&self.pages);
            if target.kind == TargetKind::Label && !is_same_definition(earlier, target) {
                findings.push(duplicate_label(earlier, target));
            }
        } else if target.kind == TargetKind::Option {
            let short_name = without_program(&target.name);
            let is_shared = self.options.contains_key(short_name);
            self.options.insert(short_name.to_owned(), if is_shared { None } else { Some(id) });
        }
    }

    /// Doxygen's own links name an id with its project, and labels name it alone. An entry in one of
    /// the user's pages wins over the entry in the API reference.
    fn add_doxygen_id(&mut self, target: &Target, id: TargetId) {
        for name in [target.name.clone(), target.doxygen_id().to_lowercase()] {
            let known = self.by_name.entry((TargetKind::DoxygenId, name)).or_insert(id);
            if !self.pages[id.page].document.is_api_reference {
                *known = id;
            }
        }
    }

    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    /// An option may also be named without its program, if that leaves no doubt.
    pub fn find(&self, kind: TargetKind, name: &str) -> Option<(PageId, &Target)> {
        let id = match kind {
            TargetKind::Label => self.find_label(name)?,
            TargetKind::Term => *self.by_name.get(&(kind, normalize_name(name)))?,
            TargetKind::Option => match self.by_name.get(&(kind, name.to_owned())) {
                Some(id) => *id,
                None => (*self.options.get(without_program(name))?)?,
            },
            _ => *self.by_name.get(&(kind, name.to_owned()))?,
        };
        Some((id.page, id.get(&self.pages)))
    }

    fn find_label(&self, name: &str) -> Option<TargetId> {
        let mut key = (TargetKind::Label, normalize_name(name));
        for kind in [TargetKind::Label, TargetKind::SectionLabel, TargetKind::DoxygenId] {
            key.0 = kind;
            if let Some(id) = self.by_name.get(&key) {
                return Some(*id);
            }
        }
        None
    }
}

/// A file that two pages include defines its targets twice, through no fault of its own.
pub fn is_same_definition(first: &Target, second: &Target) -> bool {
    first.span.range == second.span.range && first.span.source.path == second.span.source.path
}

fn without_program(option: &str) -> &str {
    option.rsplit(' ').next().unwrap_or(option)
}

fn duplicate_label(first: &Target, second: &Target) -> Diagnostic {
    let message = format!("the label `{}` is defined twice", second.name);
    let help = format!("rename one of them, or references to the one at {} will lead here", first.span);
    Diagnostic::new(Code::DuplicateLabel, second.span.clone(), message, help)
}
