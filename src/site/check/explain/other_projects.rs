//! Words the finding about a reference that another project does not have.

use super::suggestions::Suggestions;
use crate::config::Config;
use crate::config::inventories::Inventory;
use crate::diagnostic::{Code, Diagnostic, Help, nearest};
use crate::document::{ANY_PROJECT, Reference, ReferenceKind, TargetKind};
use crate::site::resolve::other_projects::InventoryQuery;

/// `query` names a project. Returns `None` while an inventory that it needs is not at hand, which a note says.
pub fn explain(
    config: &Config,
    reference: &Reference,
    query: &InventoryQuery,
    suggestions: &mut Suggestions,
) -> Option<Diagnostic> {
    let project = query.project.as_deref()?;
    let name = query.names.first()?;
    let inventories = config.inventories();
    let searched: Vec<&Inventory> = inventories.all.iter().filter(|inventory| query.covers(inventory)).collect();
    let may_be_in_missing_list = inventories.lacks_list && inventories.named(project).is_none();
    if may_be_in_missing_list || searched.iter().any(|inventory| inventory.objects.is_none()) {
        return None;
    }

    let noun = noun(reference.kind);
    let message = match searched[..] {
        [] => return Some(unknown_project(config, reference, project, name)),
        [only] if project != ANY_PROJECT => format!("the project `{}` has no {noun} `{name}`", only.name),
        _ => format!("no other project has a {noun} `{name}`"),
    };
    let help = match suggestions.in_inventories(query) {
        Some(near) => Help::did_you_mean(name, near),
        None if searched.iter().any(|inventory| inventory.is_downloaded) => {
            "correct the name; if it is new there, run `docsbuild fetch`".into()
        }
        None => "correct the name, or bring the inventory up to date".into(),
    };
    Some(Diagnostic::new(Code::BrokenLink, reference.span.clone(), message, help))
}

fn unknown_project(config: &Config, reference: &Reference, project: &str, name: &str) -> Diagnostic {
    let (message, table) = if project == ANY_PROJECT {
        (format!("the settings name no other project that could have `{name}`"), "NAME")
    } else {
        (format!("no project is named `{project}`"), project)
    };
    let help = match nearest(project, config.inventories().all.iter().map(|inventory| inventory.name.as_str())) {
        Some(near) => Help::did_you_mean(project, near),
        None => format!("add `[inventories.{table}]` with the `url` of that project's docs to docsbuild.toml").into(),
    };
    Diagnostic::new(Code::UnresolvedReference, reference.span.clone(), message, help)
}

fn noun(kind: ReferenceKind) -> &'static str {
    match kind {
        ReferenceKind::Page => "page",
        ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Number => "label",
        ReferenceKind::Target(TargetKind::Symbol) => "symbol",
        ReferenceKind::Target(TargetKind::Term) => "glossary term",
        _ => "target",
    }
}
