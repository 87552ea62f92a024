//! Finds every place in a site that names a file by its path: entries, links, images and includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use percent_encoding::percent_decode_str;

use crate::document::{Reference, ReferenceKind, TargetKind, Toctree, is_url, references};
use crate::parse::toc;
use crate::site::{GeneratedPage, LinkTarget, PageId, PathForm, PathStart, Site};
use crate::source::{Source, Span, path};

/// After one of these, the rest of the line is the path of a file that is included.
const INCLUDE_MARKERS: [&str; 2] = ["{include}", " include::"];
/// After one of these, the rest of the line is the path of a file that is read as data or code.
const OTHER_FILE_MARKERS: [&str; 3] = ["{literalinclude}", " literalinclude::", ":file:"];

pub struct WrittenPath {
    pub page: PageId,
    /// The whole link or entry.
    pub span: Span,
    /// The path without its fragment, and still encoded.
    pub written: String,
    pub is_url_encoded: bool,
    pub base: Base,
    pub target: PathTarget,
}

/// The file or folder that a path stands for, which need not exist.
#[derive(PartialEq)]
pub struct PathTarget {
    pub file: PathBuf,
    pub form: PathForm,
}

impl PathTarget {
    fn named_in_full(file: PathBuf) -> Self {
        Self { file, form: PathForm::File }
    }
}

/// What a path is followed from.
#[derive(Clone)]
pub enum Base {
    /// The folder of this file, which may move.
    FolderOf(PathBuf),
    /// The docs folder or the project's root, for a path that starts with a slash.
    Fixed(PathBuf),
}

impl Base {
    pub fn folder(&self) -> &Path {
        match self {
            Self::FolderOf(file) => file.parent().unwrap_or(file),
            Self::Fixed(folder) => folder,
        }
    }

    pub fn follow(&self, path: &str) -> PathBuf {
        path::normalize(&self.folder().join(path.replace('\\', "/").trim_start_matches('/')))
    }
}

/// `read_files` are the files that the pages have read.
pub fn find_all(site: &Site, read_files: &BTreeSet<&Path>) -> Result<Vec<WrittenPath>> {
    let mut found = Vec::new();
    // A fragment's paths count where it is included.
    for id in site.standalone_pages() {
        let page = &site[id];
        let finder = Finder { site, page: id };
        for reference in references(&page.document.blocks).into_iter().chain(page.outline.redirects()) {
            found.extend(finder.in_link(reference));
        }
        for toctree in page.outline.toctrees.iter().chain(&page.document.toctrees_of_other_editions) {
            found.extend(finder.in_entries(toctree));
        }
        let files = site.config.files();
        for included in page.document.includes.iter().filter_map(|file| files.read(file).ok()) {
            found.extend(finder.in_directives(&included, read_files));
        }
        found.extend(finder.in_directives(&page.source, read_files));
    }
    // It is read anew, since the site does not hand out the entries under a missing page.
    if let Some(source) = &site.config.toc {
        let finder = Finder { site, page: site.root };
        for (_, toctree) in &toc::parse(source, &site.config)?.toctrees {
            found.extend(finder.in_entries(toctree));
        }
    }
    Ok(found)
}

struct Finder<'s> {
    site: &'s Site,
    page: PageId,
}

impl Finder<'_> {
    fn in_entries(&self, toctree: &Toctree) -> Vec<WrittenPath> {
        let mut found = Vec::new();
        for entry in toctree.entries.iter().filter(|entry| entry.target != "self" && !is_url(&entry.target)) {
            // The entries of `_toc.yml` are given a leading slash when they are read.
            let written = if self.site.is_in_external_toc(&entry.span) { &entry.target[1..] } else { &entry.target };
            found.push(self.page_name(&entry.span, written, self.usual_base(&entry.target)));
        }
        found
    }

    fn in_link(&self, reference: &Reference) -> Option<WrittenPath> {
        let name = reference.name.as_str();
        if is_url(name) {
            return None;
        }
        let resolve_as = |kind| self.site.resolve(self.page, &Reference { kind, ..reference.clone() });
        let is_label = || resolve_as(ReferenceKind::Target(TargetKind::Label)).is_ok();
        let is_page_as = |kind| matches!(resolve_as(kind), Ok(LinkTarget::Page { .. }));
        let is_page_name = match reference.kind {
            ReferenceKind::Address if self.site.config.split_suffix(name).is_none() && is_label() => false,
            ReferenceKind::Address | ReferenceKind::File => return self.in_address(reference),
            ReferenceKind::Page => true,
            ReferenceKind::ListedName => is_page_as(ReferenceKind::ListedName),
            ReferenceKind::Any => !is_label() && is_page_as(ReferenceKind::Page),
            _ => false,
        };
        if is_page_name { Some(self.page_name(&reference.span, name, self.usual_base(name))) } else { None }
    }

    /// A name that leads to no page is kept too, so that it leads to the same missing page after a move.
    fn page_name(&self, span: &Span, written: &str, base: Base) -> WrittenPath {
        let place = base.follow(written);
        let target = self.page_at(&place).unwrap_or(PathTarget::named_in_full(place));
        self.written_path(span, written, base, target)
    }

    fn in_address(&self, reference: &Reference) -> Option<WrittenPath> {
        let span = &reference.span;
        let written = reference.name.split(['#', '?']).next().unwrap_or_default();
        if written.is_empty() {
            return None;
        }
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let is_link = reference.kind == ReferenceKind::Address;
        let starts = PathStart::candidates(&self.site[self.page], reference, &decoded);
        let bases: Vec<Base> = starts.iter().map(|start| self.base_for(*start, span)).collect();

        let (base, target) = match self.existing_target(reference, &decoded, &bases) {
            Some(found) => found,
            // A bare word that names nothing here may be a label of another project.
            None if is_link && !self.looks_like_path(written) => return None,
            None => (&bases[0], PathTarget::named_in_full(bases[0].follow(&decoded))),
        };
        let is_url_encoded = is_link || span.text().starts_with(['!', '[']) || written.contains('%');
        Some(WrittenPath { is_url_encoded, ..self.written_path(span, written, base.clone(), target) })
    }

    /// What `path` leads to from the first of `bases` from which it leads anywhere, and the base to rewrite it for.
    fn existing_target<'b>(
        &self,
        reference: &Reference,
        path: &str,
        bases: &'b [Base],
    ) -> Option<(&'b Base, PathTarget)> {
        let target_from = |base: &Base| {
            let place = base.follow(path);
            match self.page_at(&place) {
                // Only a link can name a page other than by its file.
                Some(page) if reference.kind == ReferenceKind::Address || page.form == PathForm::File => Some(page),
                _ if place.exists() => Some(PathTarget::named_in_full(place)),
                _ => None,
            }
        };
        let (first_base, target) = bases.iter().find_map(|base| Some((base, target_from(base)?)))?;
        // A path from the file that it stands in is right for every page that includes the file.
        let own_file = &reference.span.source.path;
        match bases.iter().find(|base| matches!(base, Base::FolderOf(file) if file == own_file)) {
            Some(own_base) if target_from(own_base).as_ref() == Some(&target) => Some((own_base, target)),
            _ => Some((first_base, target)),
        }
    }

    fn looks_like_path(&self, written: &str) -> bool {
        written.contains('/')
            || written.ends_with(".html")
            || self.site.config.split_suffix(written).is_some()
            || GeneratedPage::named(written).is_some()
    }

    /// The document keeps no trace of where it took a file in, so the text of `source` is searched.
    /// An example in a code block is told apart by naming no file that was read.
    fn in_directives(&self, source: &Arc<Source>, read_files: &BTreeSet<&Path>) -> Vec<WrittenPath> {
        let includes = &self.site[self.page].document.includes;
        let mut found = Vec::new();
        for marker in INCLUDE_MARKERS {
            for span in arguments_after(marker, source) {
                found.extend(self.in_directive(&span, |file| includes.iter().any(|included| included == file)));
            }
        }
        for marker in OTHER_FILE_MARKERS {
            for span in arguments_after(marker, source) {
                found.extend(self.in_directive(&span, |file| read_files.contains(file) && file.is_file()));
            }
        }
        found
    }

    fn in_directive(&self, argument: &Span, was_read: impl Fn(&Path) -> bool) -> Option<WrittenPath> {
        let written = argument.text();
        let own_base = Base::FolderOf(argument.source.path.clone());
        let mut base = self.usual_base(written);
        let leads_to_same_file = !written.starts_with('/') && own_base.follow(written) == base.follow(written);
        if leads_to_same_file || !was_read(&base.follow(written)) {
            base = own_base;
        }
        let file = base.follow(written);
        if !was_read(&file) {
            return None;
        }
        Some(self.written_path(argument, written, base, PathTarget::named_in_full(file)))
    }

    fn page_at(&self, place: &Path) -> Option<PathTarget> {
        let site = self.site;
        let path = path::join("", &path::between(&site.config.docs, place));
        // A page's own name may end in `.html`.
        let (page, form) = site.page_linked_as(&path).or_else(|| Some((site.page_named(&path)?, PathForm::Name)))?;
        Some(PathTarget { file: site[page].source.path.clone(), form })
    }

    /// The base of a path that is followed from the page, unless it starts with a slash.
    fn usual_base(&self, written: &str) -> Base {
        if written.starts_with('/') {
            Base::Fixed(self.site.config.docs.clone())
        } else {
            Base::FolderOf(self.site[self.page].source.path.clone())
        }
    }

    fn base_for(&self, start: PathStart, link: &Span) -> Base {
        match start {
            PathStart::Page => Base::FolderOf(self.site[self.page].source.path.clone()),
            PathStart::IncludedFile => Base::FolderOf(link.source.path.clone()),
            PathStart::Docs => Base::Fixed(self.site.config.docs.clone()),
            PathStart::ProjectRoot => Base::Fixed(self.site.config.project_root.clone()),
        }
    }

    fn written_path(&self, span: &Span, written: &str, base: Base, target: PathTarget) -> WrittenPath {
        let written = written.to_owned();
        WrittenPath { page: self.page, span: span.clone(), written, is_url_encoded: false, base, target }
    }
}

/// The rest of each line of `source` that has `marker`, without the spaces around it.
fn arguments_after(marker: &str, source: &Arc<Source>) -> Vec<Span> {
    let text = &source.text;
    let mut arguments = Vec::new();
    for (offset, _) in text.match_indices(marker) {
        let rest = text[offset + marker.len()..].trim_start_matches([' ', '\t']);
        let start = text.len() - rest.len();
        let argument = rest.lines().next().unwrap_or_default().trim_end();
        arguments.push(source.span(start..start + argument.len()));
    }
    arguments
}
