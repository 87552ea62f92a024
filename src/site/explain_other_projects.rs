//! Words the finding about a reference that another project does not have.

use super::Site;
use super::other_projects::Request;
use crate::config::inventories::Inventory;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::document::{ANY_PROJECT, Reference, ReferenceKind, TargetKind};

/// Each suggestion compares a name with all others; a site full of faults gets only so many.
const MAX_COMPARISONS: usize = 20_000_000;

#[derive(Default)]
pub struct OtherProjectExplainer {
    comparisons: usize,
}

impl OtherProjectExplainer {
    /// `request` names a project. `None` while an inventory that it needs is not at hand, which a note says.
    pub fn miss(&mut self, site: &Site, reference: &Reference, request: &Request) -> Option<Diagnostic> {
        let inventories = site.config.inventories();
        let asked: Vec<&Inventory> = inventories.all.iter().filter(|inventory| request.covers(inventory)).collect();
        let (project, name) = (request.project.as_deref()?, request.names.first()?);
        let may_be_unlisted = inventories.lacks_list && inventories.named(project).is_none();
        if may_be_unlisted || asked.iter().any(|inventory| inventory.objects.is_none()) {
            return None;
        }
        let span = reference.span.clone();
        if asked.is_empty() {
            let near = nearest(project, inventories.all.iter().map(|inventory| inventory.name.as_str()));
            let table = if project == ANY_PROJECT { "NAME" } else { project };
            let help = match near {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("add `[inventories.{table}]` with the `url` of that project's docs to docsbuild.toml"),
            };
            let message = if project == ANY_PROJECT {
                format!("the settings name no other project that could have `{name}`")
            } else {
                format!("no project is named `{project}`")
            };
            return Some(Diagnostic::new(Code::UnresolvedReference, span, message, help));
        }
        let noun = match reference.kind {
            ReferenceKind::Page => "page",
            ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Number => "label",
            ReferenceKind::Target(TargetKind::Symbol) => "symbol",
            ReferenceKind::Target(TargetKind::Term) => "glossary term",
            _ => "target",
        };
        let message = match asked[..] {
            [only] if project != ANY_PROJECT => format!("the project `{}` has no {noun} `{name}`", only.name),
            _ => format!("no other project has a {noun} `{name}`"),
        };
        let help = match self.near_name(site, request) {
            Some(near) => format!("did you mean `{near}`?"),
            None if asked.iter().any(|inventory| inventory.is_downloaded) => {
                "correct the name; if it is new there, run `docsbuild fetch`".to_owned()
            }
            None => "correct the name, or bring the inventory up to date".to_owned(),
        };
        Some(Diagnostic::new(Code::BrokenLink, span, message, help))
    }

    /// What another project has that is named nearly as `request` asks, or a page of that name in another folder.
    pub fn near_name<'s>(&mut self, site: &'s Site, request: &Request) -> Option<&'s str> {
        let name = request.names.first()?;
        let asked = site.config.inventories().all.iter().filter(|inventory| request.covers(inventory));
        let lists: Vec<_> = asked.filter_map(|inventory| inventory.objects.as_ref()).collect();
        self.comparisons += lists.iter().map(|objects| objects.entries.len()).sum::<usize>();
        if self.comparisons > MAX_COMPARISONS {
            return None;
        }
        let objects = lists.into_iter().flat_map(|objects| &objects.entries);
        let names: Vec<&str> = objects.filter(|it| request.rank(it, site).is_some()).map(|it| &*it.name).collect();
        let file_name = format!("/{}", name.rsplit('/').next()?);
        nearest(name, names.iter().copied()).or_else(|| names.into_iter().find(|other| other.ends_with(&file_name)))
    }
}
