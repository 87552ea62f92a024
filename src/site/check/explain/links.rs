//! Words the finding about one link that leads nowhere.

use super::{Explainer, other_projects, symbols};
use crate::diagnostic::{Code, Diagnostic, Help};
use crate::document::{Reference, ReferenceKind, TargetKind};
use crate::site::resolve::LinkError;
use crate::site::resolve::other_projects::InventoryQuery;
use crate::site::{PageId, Site};
use crate::source::Fault;

/// A longer ending after a dot is taken for a part of a name, as in `package.module`.
const MAX_EXTENSION_LENGTH: usize = 4;

pub struct LinkExplainer<'s, 'e> {
    pub site: &'s Site,
    pub shared: &'e mut Explainer<'s>,
    pub from: PageId,
    pub reference: &'e Reference,
}

impl LinkExplainer<'_, '_> {
    pub fn explain(mut self, error: LinkError) -> Option<Diagnostic> {
        let Self { site, reference, .. } = self;
        let config = &site.config;
        if let Some(query) = InventoryQuery::naming_a_project(reference, config) {
            return other_projects::explain(config, reference, &query, &mut self.shared.suggestions);
        }
        let may_have_unknown_targets = !config.inventories().are_complete() || config.settings.external_references;
        match (reference.kind, error) {
            (ReferenceKind::ListedName, LinkError::Path(missing)) => self.line_of_plain_index(&missing),
            (ReferenceKind::ListedName, _) => None,
            (_, LinkError::Excluded(file)) => self.excluded_page(&file),
            (_, LinkError::Fault(fault)) => Some(self.unusable_file(fault)),
            (ReferenceKind::File, LinkError::Path(_)) => Some(self.unusable_file(Fault::Missing)),
            (ReferenceKind::Target(TargetKind::Symbol) | ReferenceKind::Declarations { .. }, _) => {
                symbols::explain(site, reference, &mut self.shared.suggestions)
            }
            (ReferenceKind::LocalName, LinkError::Name) if config.has_unknown_rst_names => {
                Some(self.name_that_conf_may_define())
            }
            (_, error) if may_have_unknown_targets && could_be_external(reference, &error) => self.perhaps_external(),
            (_, LinkError::Anchor(page, anchor)) => Some(self.missing_anchor(page, &anchor)),
            (_, LinkError::Path(missing)) => Some(self.missing_path(&missing)),
            (_, LinkError::Name) => Some(self.missing_name()),
        }
    }

    fn finding(&self, code: Code, message: String, help: impl Into<Help>) -> Diagnostic {
        Diagnostic::new(code, self.reference.span.clone(), message, help)
    }

    /// Most lines of an index are just words, so this needs a sign that a page was meant.
    fn line_of_plain_index(&mut self, missing: &str) -> Option<Diagnostic> {
        let Self { site, from, reference, .. } = *self;
        let name = &reference.name;
        if name.contains(' ') {
            return None;
        }
        let is_typo = self.shared.suggestions.page(missing).is_some_and(|near| site.is_unindexed(near));
        let looks_like_page = site.config.split_suffix(name).is_some()
            || self.shared.plain_index_lines.stands_among_pages(from, reference);
        let names_missing_page = looks_like_page && site.file(missing, "").is_err();
        if !is_typo && !names_missing_page {
            return None;
        }
        let suggestion = self.shared.suggestions.help_for_page(name, site[from].name.folder(), missing);
        let help = suggestion.unwrap_or("create the page, or remove the line".into());
        Some(self.finding(Code::MissingPage, format!("no page is named `{name}`"), help))
    }

    fn excluded_page(&self, file: &str) -> Option<Diagnostic> {
        // In a plain index a link is an entry, and an entry may name a page of other editions.
        if self.site.is_plain_index(self.from) && self.site.pages.is_excluded(file) {
            return None;
        }
        let message = format!("`{file}` is excluded from the site");
        Some(self.finding(Code::BrokenLink, message, "remove the link, or stop excluding the page"))
    }

    fn unusable_file(&self, fault: Fault) -> Diagnostic {
        Diagnostic::for_fault(fault, &self.reference.name, self.reference.span.clone())
    }

    fn name_that_conf_may_define(&self) -> Diagnostic {
        let message = format!("no target in this page is named `{}`", self.reference.name);
        let help = "if conf.py computes it, copy the text to `rst-prolog` or `rst-epilog` under `[syntax]`";
        self.finding(Code::UnresolvedReference, message, help)
    }

    /// This is only a warning, because the target may be in an inventory that is not at hand, or come from autodoc.
    fn perhaps_external(&mut self) -> Option<Diagnostic> {
        let inventories = self.site.config.inventories();
        let name = self.reference.name.trim_start_matches('#');
        let help = match self.shared.suggestions.help_for_target(self.reference, name) {
            Some(suggestion) => suggestion,
            None if inventories.are_complete() => {
                "if autodoc or another project supplies it, link to it by its URL".into()
            }
            // Only the list of projects, which a note asks for, can tell whether the name starts with one of them.
            None if inventories.lacks_list && name.contains(':') => return None,
            None => "if another project supplies it, run `docsbuild fetch`".into(),
        };
        Some(self.finding(Code::UnresolvedReference, format!("nothing in these docs is named `{name}`"), help))
    }

    fn missing_anchor(&mut self, page: PageId, anchor: &str) -> Diagnostic {
        let Explainer { moves, suggestions, .. } = &mut *self.shared;
        let help = moves
            .help(self.from, self.reference)
            .or_else(|| suggestions.help_for_anchor(page, anchor))
            .unwrap_or("link to one of its headings or labels".into());
        self.finding(Code::BrokenAnchor, format!("{} has no anchor `#{anchor}`", self.site.file_of(page)), help)
    }

    /// `missing` is the path from the docs folder.
    fn missing_path(&mut self, missing: &str) -> Diagnostic {
        let Self { site, from, reference, .. } = *self;
        let written = reference.name.split('#').next().unwrap_or_default();
        let Explainer { moves, suggestions, .. } = &mut *self.shared;
        let help = moves
            .help(from, reference)
            .or_else(|| suggestions.help_for_target(reference, written))
            .or_else(|| suggestions.help_for_page(written, site[from].name.folder(), missing))
            .unwrap_or("correct the link, or add what it names".into());
        self.finding(Code::BrokenLink, format!("no page or file is named `{written}`"), help)
    }

    fn missing_name(&mut self) -> Diagnostic {
        let Reference { kind, name, .. } = self.reference;
        let suggestion = self.shared.suggestions.help_for_target(self.reference, name);
        let help = suggestion.unwrap_or("correct the name, or define it".into());
        self.finding(Code::BrokenLink, format!("no {} is named `{name}`", noun(*kind)), help)
    }
}

/// Whether the reference has the form of a label or a symbol rather than of a path or a heading.
fn could_be_external(reference: &Reference, error: &LinkError) -> bool {
    let name = &reference.name;
    match (reference.kind, error) {
        (ReferenceKind::LocalName | ReferenceKind::Footnote, _) => false,
        (ReferenceKind::Page, _) => name.contains(':'),
        (_, LinkError::Anchor(..)) => {
            let is_unlike_heading = name.contains(|c: char| ".:/".contains(c) || c.is_uppercase());
            let has_no_text = reference.span.text().starts_with("[]");
            name.starts_with('#') && (is_unlike_heading || has_no_text)
        }
        (_, LinkError::Path(_)) => !name.contains(['/', '#']) && !has_file_extension(name),
        _ => true,
    }
}

/// Tells `setup.md` and `table.csv` from `package.module.Class`.
fn has_file_extension(name: &str) -> bool {
    let Some((_, ending)) = name.rsplit_once('.') else { return false };
    ending.len() <= MAX_EXTENSION_LENGTH && ending.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
}

fn noun(kind: ReferenceKind) -> &'static str {
    match kind {
        ReferenceKind::Target(TargetKind::Term) => "glossary term",
        ReferenceKind::Target(TargetKind::Option) => "option",
        ReferenceKind::Target(TargetKind::Equation) => "equation",
        ReferenceKind::LocalName => "target in this page",
        ReferenceKind::Footnote => "footnote",
        ReferenceKind::Any => "page or label",
        _ => "label",
    }
}
