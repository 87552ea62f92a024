//! Resolves the references that name a page or a file by its path.
//!
//! This needs no labels and no navigation, so a plain index can use it before the site has either.

use super::{LinkError, LinkTarget, Resolved, decode, fragment_of};
use crate::config::Config;
use crate::document::{LocalTarget, Page, Reference, ReferenceKind, is_url, normalize_name};
use crate::site::files::SiteFiles;
use crate::site::pages::{Pages, TEXT_FRAGMENT};
use crate::site::pending::PendingContent;
use crate::site::{GeneratedPage, PageId};
use crate::source::{Fault, path};

/// The folder from which a link's path is followed.
#[derive(Clone, Copy)]
pub enum PathStart {
    /// The folder of the page that shows the link.
    Page,
    /// The folder of the included file that the link is written in.
    IncludedFile,
    Docs,
    /// GitHub follows a path that starts with a slash from here.
    ProjectRoot,
}

impl PathStart {
    /// The starts to try for `reference` in `page`, whose decoded path is `path`, with the likeliest first.
    pub fn candidates(page: &Page, reference: &Reference, path: &str) -> &'static [Self] {
        if path.starts_with('/') {
            &[Self::Docs, Self::ProjectRoot]
        } else if reference.span.source.path.as_os_str() == page.source.path.as_os_str() {
            &[Self::Page]
        } else if reference.from_included_file {
            &[Self::IncludedFile, Self::Page]
        } else {
            &[Self::Page, Self::IncludedFile]
        }
    }
}

#[derive(Clone, Copy)]
pub struct PathResolver<'s> {
    pub config: &'s Config,
    pub pages: &'s Pages,
    pub pending: &'s PendingContent,
    pub files: &'s SiteFiles,
}

impl PathResolver<'_> {
    /// For a link, which may lead to a page or to any other file.
    pub fn page_or_file(self, from: PageId, reference: &Reference) -> Resolved {
        self.try_each_start(from, reference, |path, suffix| self.page_or_file_at(path, suffix))
    }

    pub fn image_or_download(self, from: PageId, reference: &Reference) -> Resolved {
        self.try_each_start(from, reference, |path, suffix| self.files.resolve_image_or_file(path, suffix))
    }

    /// For a name as the role `doc` takes it.
    pub fn page_by_name(self, from: PageId, name: &str) -> Resolved {
        let path = path::join_page(self.pages[from].name.folder(), name);
        if let Some(page) = self.pages.at(&path) {
            Ok(self.link_to(page, ""))
        } else if let Some(generated) = GeneratedPage::named(&path) {
            Ok(LinkTarget::Generated(generated))
        } else if self.pages.is_excluded(&path) {
            Err(LinkError::Excluded(path))
        } else if self.pending.contains(&path) {
            Ok(LinkTarget::NoLink)
        } else {
            Err(LinkError::Path(path))
        }
    }

    /// For a line of a plain index, which may name a page or the folder of another index.
    pub fn page_or_index(self, from: PageId, name: &str) -> Resolved {
        match self.page_by_name(from, name) {
            Ok(page) => Ok(page),
            Err(error) => self.page_by_name(from, &format!("{name}/index")).or(Err(error)),
        }
    }

    /// The page that `reference` lists in the plain index `from`. `name` is its name without a fragment.
    pub fn page_listed_as(self, from: PageId, reference: &Reference, name: &str) -> Option<PageId> {
        if reference.other_project.is_some() {
            return None;
        }
        let target = match reference.kind {
            ReferenceKind::Page => self.page_by_name(from, name).ok()?,
            ReferenceKind::ListedName => self.page_or_index(from, name).ok()?,
            _ if name.is_empty() || name.starts_with('?') || is_url(name) => return None,
            _ => match self.generated_page_label(&decode(name)) {
                Some(target) => target,
                None => self.page_or_file(from, &Reference { name: name.to_owned(), ..reference.clone() }).ok()?,
            },
        };
        match target {
            LinkTarget::Page { page, .. } => Some(page),
            _ => None,
        }
    }

    /// As in Sphinx, `search` and `genindex` are labels. They lead to the user's page of that name, if there is one.
    pub fn generated_page_label(self, name: &str) -> Option<LinkTarget> {
        let generated = GeneratedPage::named(name)?;
        Some(match self.pages.named(name) {
            Some(page) => self.link_to(page, ""),
            None => LinkTarget::Generated(generated),
        })
    }

    /// `fragment` has been decoded.
    pub fn fragment_in(self, page: PageId, fragment: &str) -> Resolved {
        let outline = &self.pages[page].outline;
        let id = fragment.split(TEXT_FRAGMENT).next().unwrap_or_default();
        let is_top = id.is_empty() || id.eq_ignore_ascii_case("top");
        if is_top || outline.anchors.contains_key(id) {
            return Ok(self.link_to(page, fragment));
        }
        // GitHub ignores the case of a fragment.
        let lower_case = id.to_lowercase();
        if outline.anchors.contains_key(&lower_case) {
            return Ok(self.link_to(page, &lower_case));
        }
        // MyST takes a label as a fragment.
        match outline.local_names.get(&normalize_name(id)).and_then(LocalTarget::anchor) {
            Some(anchor) => Ok(self.link_to(page, anchor)),
            None => Err(LinkError::Anchor(page, id.to_owned())),
        }
    }

    /// A link with the title of the element at `anchor`, or else with that of the page.
    pub fn link_to(self, page: PageId, anchor: &str) -> LinkTarget {
        let title = match self.pages[page].outline.anchors.get(anchor) {
            Some(element) if !element.title.is_empty() => &element.title,
            _ => self.pages[page].title(),
        };
        LinkTarget::Page { page, anchor: anchor.to_owned(), title: title.to_owned() }
    }

    /// Calls `resolve_at` with a path from the docs folder and with the reference's `?query#fragment`.
    /// If no start leads anywhere, the error is that of the likeliest one.
    fn try_each_start(
        self,
        from: PageId,
        reference: &Reference,
        resolve_at: impl Fn(&str, &str) -> Resolved,
    ) -> Resolved {
        let end_of_path = reference.name.find(['#', '?']).unwrap_or(reference.name.len());
        let (written, suffix) = reference.name.split_at(end_of_path);
        let written = decode(written);
        let page = &self.pages[from];
        let resolve_from = |start: PathStart| resolve_at(&self.follow(start, page, reference, &written), suffix);

        let starts = PathStart::candidates(page, reference, &written);
        let likeliest = resolve_from(starts[0]);
        if matches!(likeliest, Err(LinkError::Path(_) | LinkError::Fault(Fault::Outside))) {
            for start in &starts[1..] {
                let other = resolve_from(*start);
                if matches!(other, Ok(_) | Err(LinkError::Anchor(..))) {
                    return other;
                }
            }
        }
        likeliest
    }

    /// The path from the docs folder that `written` leads to from `start`.
    fn follow(self, start: PathStart, page: &Page, reference: &Reference, written: &str) -> String {
        let docs = &self.config.docs;
        let path = match start {
            PathStart::Page | PathStart::Docs => path::join(page.name.folder(), written),
            PathStart::IncludedFile => {
                path::join(path::folder(&path::between(docs, &reference.span.source.path)), written)
            }
            PathStart::ProjectRoot => path::join(&path::between(docs, &self.config.project_root), &written[1..]),
        };
        // A path may leave the docs folder and come back, as `../docs/a.md` does.
        if path.starts_with("..") { path::between(docs, &path::normalize(&docs.join(path))) } else { path }
    }

    fn page_or_file_at(self, path: &str, suffix: &str) -> Resolved {
        if let Some((page, _)) = self.pages.linked_as(path) {
            return self.fragment_in(page, &fragment_of(suffix));
        }
        let stem = path.strip_suffix(".html").unwrap_or(path);
        if self.pages.is_excluded(stem) {
            return Err(LinkError::Excluded(stem.to_owned()));
        }
        if self.pending.contains(stem) {
            return Ok(LinkTarget::NoLink);
        }
        match self.files.resolve(path, suffix) {
            // A link to an excluded page must not publish its source.
            Ok(LinkTarget::File { .. })
                if self.config.split_suffix(path).is_some() && self.config.is_excluded(path) =>
            {
                Err(LinkError::Excluded(path.to_owned()))
            }
            // The path is a folder, which may hold HTML that another program has made.
            Ok(folder @ (LinkTarget::NoLink | LinkTarget::Url(_))) => {
                Ok(self.files.resolve(&path::join(path, "index.html"), suffix).unwrap_or(folder))
            }
            Err(LinkError::Path(_)) if let Some(generated) = GeneratedPage::named(stem) => {
                Ok(LinkTarget::Generated(generated))
            }
            resolved => resolved,
        }
    }
}
