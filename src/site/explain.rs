//! Words the findings about pages and links, each with its likeliest cure.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::explain_moves::MoveExplainer;
use super::explain_other_projects::OtherProjectExplainer;
use super::other_projects::Request;
use super::placement::{Placement, Placements};
use super::resolve::LinkError;
use super::{IndexKind, PageId, Site, explain_symbols};
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::document::{Reference, ReferenceKind, TargetKind, ToctreeEntry, references};
use crate::source::{Fault, path};

/// Each suggestion compares a name with all others; a site full of faults gets only so many.
const MAX_COMPARISONS: usize = 2_000_000;

pub struct Explainer<'s> {
    site: &'s Site,
    comparisons: usize,
    other_projects: OtherProjectExplainer,
    moves: MoveExplainer<'s>,
    placements: OnceCell<Placements<'s>>,
    symbol_names: OnceCell<Rc<BTreeSet<String>>>,
    /// The line and column of each name that a plain index lists.
    listed_lines: FxHashMap<PageId, FxHashSet<(usize, usize)>>,
}

impl<'s> Explainer<'s> {
    pub fn new(site: &'s Site) -> Self {
        Self {
            site,
            comparisons: 0,
            other_projects: OtherProjectExplainer::default(),
            moves: MoveExplainer::default(),
            placements: OnceCell::new(),
            symbol_names: OnceCell::new(),
            listed_lines: FxHashMap::default(),
        }
    }

    /// Reachability, not mere mention: two pages that list only each other are both reported.
    pub fn unindexed(&self, page: PageId) -> Diagnostic {
        let site = self.site;
        let name = &site[page].name;
        let Placement { owner, listing, entry } = self.placements.get_or_init(|| Placements::of(site)).nearest(name);
        let from_owner = path::relative(site[owner].name.folder(), name);
        let place =
            listing.map_or_else(|| site[owner].source.first_line().file(), |listing| listing.toctree.span.to_string());
        let (index, help) = match (site.index_kind, &site.config.toc) {
            (IndexKind::ExternalToc, Some(toc)) if let (None, Some(entry)) = (listing, entry) => {
                (site.in_docs(&toc.path), format!("add `- file: {name}` under the entry at {}", entry.span))
            }
            (IndexKind::ExternalToc, Some(toc)) => {
                let place = listing.map_or_else(|| toc.first_line(), |listing| listing.toctree.span.clone());
                (site.in_docs(&toc.path), format!("add `- file: {name}` to the entries at {place}"))
            }
            (IndexKind::Plain, _) => (site.file_of(site.root), format!("add `- {from_owner}` to the list in {place}")),
            _ if listing.is_none() => {
                (site.file_of(site.root), format!("add a toctree with `{from_owner}` to {place}"))
            }
            _ => (site.file_of(site.root), format!("add `{from_owner}` to the toctree at {place}")),
        };
        Diagnostic::new(
            Code::UnindexedPage,
            site[page].source.first_line(),
            format!("{} is not listed in {index}", site.file_of(page)),
            help,
        )
    }

    pub fn missing_entry(&mut self, owner: PageId, entry: &ToctreeEntry) -> Diagnostic {
        let is_external = self.site.config.toc.as_ref().is_some_and(|toc| toc.path == entry.span.source.path);
        let written = if is_external { entry.target.trim_start_matches('/') } else { &entry.target };
        let wanted = path::join(self.site[owner].name.folder(), &entry.target);
        let (message, help) = if entry.is_glob {
            (format!("no page matches `{written}`"), "correct the pattern, or remove it".to_owned())
        } else if entry.target.contains(['*', '?']) {
            (format!("no page is named `{written}`"), "add `:glob:` to the toctree to list pages by pattern".to_owned())
        } else {
            let folder = if is_external { "" } else { self.site[owner].name.folder() };
            (
                format!("no page is named `{written}`"),
                self.page_help(folder, &wanted, "create the page, or remove the entry"),
            )
        };
        Diagnostic::new(Code::MissingPage, entry.span.clone(), message, help)
    }

    pub fn miss(&mut self, from: PageId, reference: &Reference, miss: LinkError) -> Option<Diagnostic> {
        let (site, name, span) = (self.site, &reference.name, reference.span.clone());
        if let Some(request) = Request::of_explicit(reference).or_else(|| Request::of_prefixed(reference, site)) {
            return self.other_projects.miss(site, reference, &request);
        }
        let folder = site[from].name.folder();
        let inventories = site.config.inventories();
        let (code, message, help) = match (reference.kind, miss) {
            (ReferenceKind::ListedName, LinkError::Path(wanted)) => {
                // Most lines of an index are just words.
                let is_typo =
                    !name.contains(' ') && self.near_page(&wanted).is_some_and(|near| site.is_unindexed(near));
                let is_name = site.config.split_suffix(name).is_some() || self.stands_among_pages(from, reference);
                let is_file_name = !name.contains(' ') && is_name && site.file(&wanted, "").is_err();
                let help = (is_typo || is_file_name)
                    .then(|| self.page_help(folder, &wanted, "create the page, or remove the line"))?;
                (Code::MissingPage, format!("no page is named `{name}`"), help)
            }
            (ReferenceKind::ListedName, _) => return None,
            // In a plain index a link is an entry, and may name a page of other editions.
            (_, LinkError::Excluded(file)) if site.is_plain_index(from) && site.is_excluded_page(&file) => return None,
            (_, LinkError::Fault(fault)) => return Some(Diagnostic::for_fault(fault, name, span)),
            (ReferenceKind::File, LinkError::Path(_)) => {
                return Some(Diagnostic::for_fault(Fault::Missing, name, span));
            }
            (_, LinkError::Excluded(file)) => (
                Code::BrokenLink,
                format!("`{file}` is excluded from the site"),
                "remove the link, or stop excluding the page".into(),
            ),
            (ReferenceKind::Target(TargetKind::Symbol) | ReferenceKind::Declarations { .. }, _) => {
                let query = reference.query.as_ref()?;
                return explain_symbols::unresolved(site, reference, query, |name| {
                    self.near_symbol(name).or_else(|| self.near_name_in_other_project(reference))
                });
            }
            (ReferenceKind::LocalName, LinkError::Name) if site.config.has_unknown_rst_names => {
                let help = "if conf.py computes it, copy the text to `rst-prolog` or `rst-epilog` under `[syntax]`";
                (Code::UnresolvedReference, format!("no target in this page is named `{name}`"), help.into())
            }
            (_, ref miss) if !inventories.are_complete() && could_be_external(reference, miss) => {
                let help = self.label_help(reference);
                // Only the list of projects, which a note asks for, can tell whether this starts with one.
                if inventories.lacks_list && name.contains(':') && help.is_none() {
                    return None;
                }
                let help = help.unwrap_or("if another project supplies it, run `docsbuild fetch`".into());
                (
                    Code::UnresolvedReference,
                    format!("nothing in these docs is named `{}`", name.trim_start_matches('#')),
                    help,
                )
            }
            (_, ref miss) if site.config.settings.external_references && could_be_external(reference, miss) => {
                let help = self
                    .label_help(reference)
                    .unwrap_or("if autodoc or another project supplies it, link to it by its URL".into());
                (
                    Code::UnresolvedReference,
                    format!("nothing in these docs is named `{}`", name.trim_start_matches('#')),
                    help,
                )
            }
            (_, LinkError::Anchor(page, fragment)) => {
                let anchors = &site[page].outline.anchors;
                let near = self.suggest(&fragment, anchors.keys().map(String::as_str), anchors.len());
                let help = match (self.moves.help(site, from, reference), near) {
                    (Some(moved), _) => moved,
                    (None, Some(near)) => format!("did you mean `#{near}`?"),
                    (None, None) => "link to one of its headings or labels".into(),
                };
                (Code::BrokenAnchor, format!("{} has no anchor `#{fragment}`", site.file_of(page)), help)
            }
            (_, LinkError::Path(wanted)) => {
                let help = self
                    .moves
                    .help(site, from, reference)
                    .or_else(|| self.label_help(reference))
                    .unwrap_or_else(|| self.page_help(folder, &wanted, "correct the link, or add what it names"));
                (
                    Code::BrokenLink,
                    format!("no page or file is named `{}`", name.split('#').next().unwrap_or_default()),
                    help,
                )
            }
            (kind, LinkError::Name) => {
                let help = self.label_help(reference).unwrap_or("correct the name, or define it".into());
                (Code::BrokenLink, format!("no {} is named `{name}`", noun(kind)), help)
            }
        };
        Some(Diagnostic::new(code, span, message, help))
    }

    /// Whether a line of a plain index has the form of a name, and a page's name above or below it.
    fn stands_among_pages(&mut self, from: PageId, line: &Reference) -> bool {
        let (site, name) = (self.site, &line.name);
        let place = |reference: &Reference| (reference.span.line(), reference.span.column());
        let listed = self.listed_lines.entry(from).or_insert_with(|| {
            let names =
                references(&site[from].document.blocks).into_iter().filter(|it| it.kind == ReferenceKind::ListedName);
            names.filter(|it| site.resolve(from, it).is_ok()).map(place).collect()
        });
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) && !name.ends_with('.');
        let (number, column) = place(line);
        is_plain
            && (name.contains('/') || name.starts_with(char::is_lowercase))
            && [number - 1, number + 1].iter().any(|next| listed.contains(&(*next, column)))
    }

    /// `wanted` is from the docs folder, and the suggestion from `folder`.
    fn page_help(&mut self, folder: &str, wanted: &str, otherwise: &str) -> String {
        let site = self.site;
        if [wanted.to_owned(), format!("{wanted}.md"), format!("{wanted}.rst")]
            .iter()
            .any(|file| site.config.is_excluded(file))
        {
            return "that path is excluded from the site by the settings".to_owned();
        }
        let Some(near) = self.near_page(wanted) else { return otherwise.to_owned() };
        let name =
            if site.config.split_suffix(wanted).is_some() { site.file_of(near) } else { site[near].name.to_string() };
        format!(
            "did you mean `{}`?{}",
            path::relative(folder, &name),
            if site.is_unindexed(near) { " It is not listed anywhere" } else { "" }
        )
    }

    /// A folder's index, a page with nearly that name, or the one with that file name elsewhere.
    fn near_page(&mut self, wanted: &str) -> Option<PageId> {
        let site = self.site;
        let wanted = site.config.split_suffix(wanted).map_or(wanted, |(stem, _)| stem);
        let (folder, file) = (path::folder(wanted), path::file_name(wanted));
        let names = || site.pages.iter().map(|page| &*page.name);
        let siblings = names().filter(|name| path::folder(name) == folder).map(path::file_name);
        site.page_named(&format!("{wanted}/index")).or_else(|| {
            let sibling = self.suggest(file, siblings, site.pages.len()).map(|near| path::join(folder, near));
            let namesakes = || names().filter(|name| path::file_name(name) == file);
            let moved = || {
                (self.comparisons < MAX_COMPARISONS && namesakes().count() == 1).then(|| namesakes().next()).flatten()
            };
            site.page_named(sibling.as_deref().or_else(moved)?)
        })
    }

    fn near_symbol(&mut self, name: &str) -> Option<String> {
        let names = self.symbol_names.get_or_init(|| Rc::new(explain_symbols::known_names(self.site))).clone();
        self.suggest(name, names.iter().map(String::as_str), names.len()).map(String::from)
    }

    fn label_help(&mut self, reference: &Reference) -> Option<String> {
        let kind = match reference.kind {
            ReferenceKind::Target(kind) => kind,
            _ => TargetKind::Label,
        };
        let names =
            self.site.targets().filter(|(_, target)| target.kind == kind).map(|(_, target)| target.name.as_str());
        let near = self.suggest(reference.name.trim_start_matches('#'), names, self.site.targets.len());
        let near = near.map(String::from).or_else(|| self.near_name_in_other_project(reference))?;
        Some(format!("did you mean `{near}`?"))
    }

    /// A path that is mistyped is likelier one of these docs.
    fn near_name_in_other_project(&mut self, reference: &Reference) -> Option<String> {
        if !matches!(reference.kind, ReferenceKind::Target(_) | ReferenceKind::Any) {
            return None;
        }
        self.other_projects.near_name(self.site, &Request::new(reference, &reference.name)).map(String::from)
    }

    fn suggest<'n>(&mut self, name: &str, candidates: impl Iterator<Item = &'n str>, cost: usize) -> Option<&'n str> {
        self.comparisons += cost;
        (self.comparisons < MAX_COMPARISONS).then(|| nearest(name, candidates)).flatten()
    }
}

/// Whether the reference has the form of a label or a symbol rather than of a path or a heading.
fn could_be_external(reference: &Reference, miss: &LinkError) -> bool {
    let name = &reference.name;
    match (reference.kind, miss) {
        (ReferenceKind::LocalName | ReferenceKind::Footnote, _) => false,
        (ReferenceKind::Page, _) => name.contains(':'),
        (_, LinkError::Anchor(..)) => {
            name.starts_with('#')
                && (name.contains(|c: char| ".:/".contains(c) || c.is_uppercase())
                    || reference.span.text().starts_with("[]"))
        }
        (_, LinkError::Path(_)) => !name.contains(['/', '#']) && !has_file_extension(name),
        _ => true,
    }
}

/// Tells `setup.md` and `table.csv` from `package.module.Class`.
fn has_file_extension(name: &str) -> bool {
    let is_extension = |extension: &str| {
        extension.len() <= 4 && extension.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
    };
    name.rsplit_once('.').is_some_and(|(_, extension)| is_extension(extension))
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
