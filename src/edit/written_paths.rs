//! Finds every place in a site that names a file by its path: entries, links, images and includes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use percent_encoding::percent_decode_str;

use crate::document::{Reference, ReferenceKind, TargetKind, Toctree, is_url, references};
use crate::parse::toc;
use crate::site::{GeneratedPage, LinkTarget, PageId, Site};
use crate::source::{Span, path};

/// What starts a line, or follows its fence, when the rest of the line is a file to be read.
const INCLUDES: [&str; 2] = ["{include}", " include::"];
const OTHER_READERS: [&str; 3] = ["{literalinclude}", " literalinclude::", ":file:"];

pub struct WrittenPath {
    pub page: PageId,
    /// The whole link or entry.
    pub span: Span,
    /// Without the fragment, and still encoded.
    pub written: String,
    pub is_url_encoded: bool,
    pub base: Base,
    /// The file or folder meant, which need not exist.
    pub target: PathBuf,
    pub form: Form,
}

/// What a path is followed from.
#[derive(Clone)]
pub enum Base {
    /// The folder of this file, which may move.
    Beside(PathBuf),
    Top(PathBuf),
}

/// How a path stands for its target.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    File,
    /// A page without its suffix.
    Name,
    Html,
    /// The folder of an index.
    Folder,
}

impl Base {
    pub fn folder(&self) -> &Path {
        match self {
            Self::Beside(file) => file.parent().unwrap_or(file),
            Self::Top(folder) => folder,
        }
    }

    pub fn follow(&self, way: &str) -> PathBuf {
        path::normalize(&self.folder().join(way.replace('\\', "/").trim_start_matches('/')))
    }
}

/// `read` are the files that the pages have read.
pub fn all(site: &Site, read: &BTreeSet<&Path>) -> Result<Vec<WrittenPath>> {
    let mut found = Vec::new();
    // A fragment's paths count where it is included.
    for page in site.page_ids().filter(|page| !site.is_fragment(*page)) {
        let (finder, document) = (Finder { site, page }, &site[page].document);
        let redirects = site[page].outline.redirects();
        found.extend(references(&document.blocks).into_iter().chain(redirects).filter_map(|it| finder.link(it)));
        let toctrees = site[page].outline.toctrees.iter().chain(&document.toctrees_of_other_editions);
        toctrees.for_each(|toctree| found.extend(finder.entries(toctree)));
        found.extend(finder.reads(read));
    }
    // Read anew, since the site has no place for the entries under a missing page.
    if let Some(source) = &site.config.toc {
        let finder = Finder { site, page: site.root };
        toc::parse(source, &site.config)?
            .toctrees
            .iter()
            .for_each(|(_, toctree)| found.extend(finder.entries(toctree)));
    }
    Ok(found)
}

struct Finder<'s> {
    site: &'s Site,
    page: PageId,
}

impl Finder<'_> {
    fn is_in_toc(&self, span: &Span) -> bool {
        self.site.config.toc.as_ref().is_some_and(|toc| toc.path == span.source.path)
    }

    fn own_base(&self, written: &str) -> Base {
        match written.starts_with('/') {
            true => Base::Top(self.site.config.docs.clone()),
            false => Base::Beside(self.site[self.page].source.path.clone()),
        }
    }

    fn written_path(&self, span: &Span, written: &str, base: Base, (target, form): (PathBuf, Form)) -> WrittenPath {
        WrittenPath {
            page: self.page,
            span: span.clone(),
            written: written.into(),
            is_url_encoded: false,
            base,
            target,
            form,
        }
    }

    fn entries(&self, toctree: &Toctree) -> impl Iterator<Item = WrittenPath> {
        let paths = toctree.entries.iter().filter(|entry| entry.target != "self" && !is_url(&entry.target));
        paths.map(|entry| {
            let written = if self.is_in_toc(&entry.span) { &entry.target[1..] } else { &entry.target };
            self.named(&entry.span, written, self.own_base(&entry.target))
        })
    }

    /// A page's name; one that names nothing still names the same nothing afterwards.
    fn named(&self, span: &Span, written: &str, base: Base) -> WrittenPath {
        let place = base.follow(written);
        self.written_path(span, written, base, self.page_at(&place).unwrap_or((place, Form::File)))
    }

    fn link(&self, reference: &Reference) -> Option<WrittenPath> {
        let (site, name) = (self.site, reference.name.as_str());
        let resolve = |kind| site.resolve(self.page, &Reference { kind, ..reference.clone() });
        let is_label = || resolve(ReferenceKind::Target(TargetKind::Label)).is_ok();
        let is_page = |kind| matches!(resolve(kind), Ok(LinkTarget::Page { .. }));
        let by_name = || Some(self.named(&reference.span, name, self.own_base(name)));
        match reference.kind {
            _ if is_url(name) => None,
            ReferenceKind::Page => by_name(),
            ReferenceKind::ListedName if is_page(reference.kind) => by_name(),
            ReferenceKind::Any if !is_label() && is_page(ReferenceKind::Page) => by_name(),
            ReferenceKind::Address if site.config.split_suffix(name).is_none() && is_label() => None,
            ReferenceKind::Address | ReferenceKind::File => self.address(reference),
            _ => None,
        }
    }

    /// Tries the bases that the site tries, in its order.
    fn address(&self, reference: &Reference) -> Option<WrittenPath> {
        let written = reference.name.split(['#', '?']).next().filter(|written| !written.is_empty())?;
        let (decoded, span) = (percent_decode_str(written).decode_utf8_lossy(), &reference.span);
        let is_link = reference.kind == ReferenceKind::Address;
        let mut bases = vec![self.own_base(written)];
        match written.starts_with('/') {
            true => bases.push(Base::Top(self.site.config.project_root.clone())),
            false => bases.insert(usize::from(!reference.from_included_file), Base::Beside(span.source.path.clone())),
        }
        let meant = |base: &Base| {
            let place = base.follow(&decoded);
            let page = self.page_at(&place).filter(|(_, form)| is_link || *form == Form::File);
            page.or_else(|| place.exists().then_some((place, Form::File)))
        };
        // A bare word that names nothing here may be a label of another project.
        let is_path = !is_link
            || written.contains('/')
            || written.ends_with(".html")
            || self.site.config.split_suffix(written).is_some();
        let missing =
            || (is_path || GeneratedPage::named(written).is_some()).then(|| (bases[0].follow(&decoded), Form::File));
        let target = bases.iter().find_map(meant).or_else(missing)?;
        // A path from the file that it stands in holds for every page that includes the file.
        let fitting = || bases.iter().filter(|base| meant(base).as_ref() == Some(&target));
        let is_own_file = |base: &&Base| matches!(base, Base::Beside(file) if *file == span.source.path);
        let base = fitting().find(is_own_file).or(fitting().next()).unwrap_or(&bases[0]).clone();
        let is_url_encoded = is_link || span.text().starts_with(['!', '[']) || written.contains('%');
        Some(WrittenPath { is_url_encoded, ..self.written_path(span, written, base, target) })
    }

    fn page_at(&self, place: &Path) -> Option<(PathBuf, Form)> {
        let (site, name) = (self.site, path::join("", &path::between(&self.site.config.docs, place)));
        let with_suffix = site.config.split_suffix(&name).map(|(stem, _)| (stem.to_owned(), Form::File));
        let as_html = name.strip_suffix(".html").map(|stem| (stem.to_owned(), Form::Html));
        let in_folder = ["index", "README"].map(|index| (path::join(&name, index), Form::Folder));
        let mut readings = with_suffix.into_iter().chain([(name.clone(), Form::Name)]).chain(as_html).chain(in_folder);
        readings.find_map(|(name, form)| Some((site[site.page_named(&name)?].source.path.clone(), form)))
    }

    /// The document keeps no trace of where it took a file in, so the text is searched. An example
    /// in a code block is told apart by naming no file that was read.
    fn reads(&self, read: &BTreeSet<&Path>) -> Vec<WrittenPath> {
        let (page, files) = (&self.site[self.page], self.site.config.files());
        let included = page.document.includes.iter().filter_map(|file| files.read(file).ok());
        let mut found = Vec::new();
        for source in included.chain([page.source.clone()]) {
            for (at, reader) in
                INCLUDES.iter().chain(&OTHER_READERS).flat_map(|reader| source.text.match_indices(reader))
            {
                let rest = source.text[at + reader.len()..].trim_start_matches([' ', '\t']);
                let (start, written) =
                    (source.text.len() - rest.len(), rest.lines().next().unwrap_or_default().trim_end());
                let bases = [self.own_base(written), Base::Beside(source.path.clone())];
                let is_read = |base: &Base| match base.follow(written) {
                    file if INCLUDES.contains(&reader) => page.document.includes.contains(&file),
                    file => read.contains(&*file) && file.is_file(),
                };
                if let Some(first) = bases.iter().find(|base| is_read(base)) {
                    let target = first.follow(written);
                    let is_same = !written.starts_with('/') && bases[1].follow(written) == target;
                    let base = if is_same { &bases[1] } else { first }.clone();
                    found.push(self.written_path(
                        &source.span(start..start + written.len()),
                        written,
                        base,
                        (target, Form::File),
                    ));
                }
            }
        }
        found
    }
}
