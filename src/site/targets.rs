//! The labels, terms and options of the whole site, by name.

use rustc_hash::FxHashMap;

use super::{PageId, Site};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Target, TargetKind, normalize_name};
use crate::symbol::Query;

/// Each target is a page and an index into its outline's targets.
#[derive(Default)]
pub struct Targets {
    by_name: FxHashMap<(TargetKind, String), (PageId, usize)>,
    /// By their names without the program's; `None` where several share one.
    options: FxHashMap<String, Option<(PageId, usize)>>,
}

impl Targets {
    pub fn len(&self) -> usize {
        self.by_name.len()
    }

    pub fn new(site: &Site, findings: &mut Vec<Diagnostic>) -> Self {
        let mut targets = Self::default();
        for page in site.page_ids().filter(|page| !site[*page].outline.targets.is_empty() && !site.is_fragment(*page)) {
            for (index, target) in site[page].outline.targets.iter().enumerate() {
                let name = match target.kind {
                    TargetKind::Local | TargetKind::Symbol => continue,
                    TargetKind::DoxygenId => {
                        targets.add_doxygen_id(site, target, (page, index));
                        continue;
                    }
                    TargetKind::Term => normalize_name(&target.name),
                    _ => target.name.clone(),
                };
                // As in Sphinx, the last of several definitions holds.
                if let Some((other_page, other)) = targets.by_name.insert((target.kind, name), (page, index)) {
                    findings.extend(duplicate(&site[other_page].outline.targets[other], target));
                    continue;
                }
                if target.kind == TargetKind::Option {
                    let entry = targets.options.entry(without_program(&target.name).to_owned());
                    entry.and_modify(|shared| *shared = None).or_insert(Some((page, index)));
                }
            }
        }
        targets
    }

    /// Under its project's name for Doxygen's own links, and alone for labels. An entry in a page of the
    /// user's wins over that in the reference.
    fn add_doxygen_id(&mut self, site: &Site, target: &Target, place: (PageId, usize)) {
        for name in [target.name.clone(), target.doxygen_id().to_lowercase()] {
            let known = self.by_name.entry((TargetKind::DoxygenId, name)).or_insert(place);
            if !site[place.0].document.is_api_reference {
                *known = place;
            }
        }
    }
}

impl Site {
    /// A symbol or an option may also be named without its scope, if that leaves no doubt.
    pub fn target(&self, kind: TargetKind, name: &str) -> Option<(PageId, &Target)> {
        let named = |kind, name: String| self.targets.by_name.get(&(kind, name)).copied();
        let (page, index) = match kind {
            TargetKind::Label => {
                let kinds = [kind, TargetKind::SectionLabel, TargetKind::DoxygenId];
                kinds.into_iter().find_map(|kind| named(kind, normalize_name(name)))
            }
            TargetKind::Term => named(kind, normalize_name(name)),
            TargetKind::Symbol => return self.symbol(&Query::anywhere(name)),
            TargetKind::Option => {
                named(kind, name.to_owned()).or_else(|| *self.targets.options.get(without_program(name))?)
            }
            _ => named(kind, name.to_owned()),
        }?;
        Some((page, &self[page].outline.targets[index]))
    }

    /// In the order of the pages' names, then of the text.
    pub fn targets(&self) -> impl Iterator<Item = (PageId, &Target)> {
        let pages = self.page_ids().filter(|page| !self.is_fragment(*page));
        pages.flat_map(|page| self[page].outline.targets.iter().map(move |target| (page, target)))
    }
}

fn without_program(option: &str) -> &str {
    option.rsplit(' ').next().unwrap_or(option)
}

/// A file that two pages include defines its labels twice, but is no fault of its own.
fn duplicate(first: &Target, again: &Target) -> Option<Diagnostic> {
    let is_same_place = first.span.source.path == again.span.source.path && first.span.range == again.span.range;
    (again.kind == TargetKind::Label && !is_same_place).then(|| {
        let help = format!("rename one of them, or references to the one at {} will lead here", first.span);
        Diagnostic::new(
            Code::DuplicateLabel,
            again.span.clone(),
            format!("the label `{}` is defined twice", again.name),
            help,
        )
    })
}
