//! Says where a reference leads. Checking and rendering both ask here, so they always agree.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::other_projects::Request;
use super::{GeneratedPage, IndexKind, PageId, Site};
use crate::document::{LocalTarget, Reference, ReferenceKind, TargetKind, is_url, normalize_name};
use crate::source::{Fault, path};

/// Where files from outside the docs folder are copied to.
const OUTSIDE_FILES: &str = "_files";
/// Tried in turn for Sphinx's `image.*`.
const IMAGE_EXTENSIONS: [&str; 6] = ["svg", "png", "gif", "jpg", "jpeg", "webp"];
/// The usual schemes that no slash follows.
const OPAQUE_SCHEMES: &str = "about blob callto data doi geo http https im irc javascript magnet mailto man matrix ms-settings news sip skype sms tel urn vscode xmpp";
const MAX_ALIAS_STEPS: usize = 16;

pub enum LinkTarget {
    Url(String),
    /// `anchor` is empty for the top of the page; `title` is what a link without text shows.
    Page {
        page: PageId,
        anchor: String,
        title: String,
    },
    Generated(GeneratedPage),
    /// `project` is its name and version.
    OtherProject {
        url: String,
        title: String,
        project: String,
    },
    /// `path` is in the site; `suffix` is the link's own `?query#fragment`.
    File {
        path: String,
        source: PathBuf,
        suffix: String,
    },
    /// Nothing is wrong, but the site has nothing to link to.
    NoLink,
}

/// Why a reference leads nowhere.
pub enum LinkError {
    /// Nothing is at this path from the docs folder.
    Path(String),
    Excluded(String),
    Anchor(PageId, String),
    Name,
    Fault(Fault),
}

type Resolved = Result<LinkTarget, LinkError>;

impl LinkTarget {
    /// What a link to it shows that has no text of its own.
    pub fn title<'a>(&'a self, reference: &'a Reference) -> &'a str {
        match self {
            Self::Page { title, .. } | Self::OtherProject { title, .. } => title,
            Self::Generated(page) => page.title(),
            _ => match reference.name.strip_prefix("inv:").and_then(|address| address.split_once('#')) {
                Some((_, name)) => name.trim_start_matches(['*', '.']),
                None => &reference.name,
            },
        }
    }
}

impl Site {
    pub fn resolve(&self, from: PageId, reference: &Reference) -> Resolved {
        if let Some(request) = Request::of_explicit(reference) {
            return self.in_other_project(from, &request).ok_or(LinkError::Name);
        }
        match self.resolve_in_this_project(from, reference) {
            Err(miss @ (LinkError::Name | LinkError::Path(_) | LinkError::Anchor(..))) => {
                self.fall_back_on_other_projects(from, reference).ok_or(miss)
            }
            resolved => resolved,
        }
    }

    fn resolve_in_this_project(&self, from: PageId, reference: &Reference) -> Resolved {
        let name = reference.name.as_str();
        match reference.kind {
            ReferenceKind::Address if is_label_with_colon(name) => self.label(from, name).ok_or(LinkError::Name),
            ReferenceKind::Address | ReferenceKind::File if is_url(name) => Ok(LinkTarget::Url(name.to_owned())),
            ReferenceKind::Address => self.address(from, reference),
            ReferenceKind::File => self.along_paths(from, reference, |path, suffix| self.file_or_image(path, suffix)),
            ReferenceKind::Page => self.named_page(from, name),
            ReferenceKind::ListedName if self.is_plain_index(from) => self
                .named_page(from, name)
                .or_else(|miss| self.named_page(from, &format!("{name}/index")).or(Err(miss))),
            ReferenceKind::ListedName => Ok(LinkTarget::NoLink),
            ReferenceKind::Target(TargetKind::Label) => self.label(from, name).ok_or(LinkError::Name),
            ReferenceKind::Target(TargetKind::Symbol) => self.resolve_symbol(reference),
            ReferenceKind::Target(TargetKind::DoxygenId) => {
                self.named_target(TargetKind::DoxygenId, name).map_or_else(|| self.resolve_symbol(reference), Ok)
            }
            ReferenceKind::Declarations { depth, skips_root } => self.declarations(reference, depth, skips_root),
            ReferenceKind::Target(kind) => self.named_target(kind, name).ok_or(LinkError::Name),
            ReferenceKind::Number => self.numbered(from, name).ok_or(LinkError::Name),
            ReferenceKind::Any => self
                .label(from, name)
                .or_else(|| self.named_page(from, name).ok())
                .or_else(|| self.resolve_symbol(reference).ok())
                .or_else(|| self.object(name))
                .ok_or(LinkError::Name),
            ReferenceKind::LocalName => self.local_name(from, name),
            ReferenceKind::Footnote => {
                let citation = || self.target(TargetKind::Label, &format!("[{name}]")).map(|(page, _)| page);
                let page = Some(from)
                    .filter(|own| self[*own].outline.footnotes.contains_key(name))
                    .or_else(citation)
                    .ok_or(LinkError::Name)?;
                let (anchor, mark) = self[page].outline.footnotes.get(name).ok_or(LinkError::Name)?;
                Ok(LinkTarget::Page { page, anchor: anchor.clone(), title: mark.clone() })
            }
        }
    }

    fn address(&self, from: PageId, reference: &Reference) -> Resolved {
        let name = reference.name.as_str();
        if name.is_empty() || name.starts_with(['#', '?']) {
            let fragment = decode(name.split_once('#').map_or("", |(_, fragment)| fragment));
            return self.within(from, &fragment).or_else(|miss| {
                let page = || {
                    self.named_page(from, &fragment)
                        .ok()
                        .filter(|_| self.config.settings.syntax.myst && self.index_kind != IndexKind::Plain)
                };
                self.label(from, &fragment).or_else(|| self.object(&fragment)).or_else(page).ok_or(miss)
            });
        }
        let is_bare = self.config.split_suffix(name).is_none() && !name.contains('#');
        if let Some(labelled) = is_bare.then(|| self.label(from, &decode(name))).flatten() {
            return Ok(labelled);
        }
        let found = self.along_paths(from, reference, |path, suffix| self.page_or_file(path, suffix));
        found.or_else(|miss| self.object(&decode(name)).ok_or(miss))
    }

    /// Tries the reference's path from the page, from the included file that it stands in, and,
    /// if it starts with a slash, from the project root as GitHub does.
    fn along_paths(&self, from: PageId, reference: &Reference, find: impl Fn(&str, &str) -> Resolved) -> Resolved {
        let (written, suffix) =
            reference.name.split_at(reference.name.find(['#', '?']).unwrap_or(reference.name.len()));
        let written = decode(written);
        let mut paths = vec![path::join(self[from].name.folder(), &written)];
        let file = &reference.span.source.path;
        if let Some(from_top) = written.strip_prefix('/') {
            paths.push(path::join(&self.in_docs(&self.config.project_root), from_top));
        } else if file.as_os_str() != self[from].source.path.as_os_str() {
            let from_file = path::join(path::folder(&self.in_docs(file)), &written);
            paths.insert(usize::from(!reference.from_included_file), from_file);
        }
        let mut attempts = paths.iter().map(|path| find(&self.without_detour(path), suffix));
        let first = attempts.next().unwrap_or(Err(LinkError::Name));
        match first {
            Err(LinkError::Path(_) | LinkError::Fault(Fault::Outside)) => {
                attempts.find(|other| matches!(other, Ok(_) | Err(LinkError::Anchor(..)))).unwrap_or(first)
            }
            _ => first,
        }
    }

    /// `../docs/a.md` is `a.md`.
    fn without_detour(&self, path: &str) -> String {
        if path.starts_with("..") {
            self.in_docs(&path::normalize(&self.config.docs.join(path)))
        } else {
            path.to_owned()
        }
    }

    fn page_or_file(&self, path: &str, suffix: &str) -> Resolved {
        let stem = path.strip_suffix(".html").unwrap_or(path);
        let in_folder = |name| self.page_named(&path::join(path, name));
        if let Some(page) = self.page_at(stem).or_else(|| in_folder("index")).or_else(|| in_folder("README")) {
            return self.within(page, &decode(suffix.split_once('#').map_or("", |(_, fragment)| fragment)));
        }
        if self.is_excluded_page(stem) {
            return Err(LinkError::Excluded(stem.to_owned()));
        }
        if self.is_pending(stem) {
            return Ok(LinkTarget::NoLink);
        }
        match self.file(path, suffix) {
            Ok(LinkTarget::File { .. })
                if self.config.split_suffix(path).is_some() && self.config.is_excluded(path) =>
            {
                Err(LinkError::Excluded(path.to_owned()))
            }
            Ok(LinkTarget::NoLink | LinkTarget::Url(_))
                if let Ok(index) = self.file(&path::join(path, "index.html"), suffix) =>
            {
                Ok(index)
            }
            Err(LinkError::Path(_)) if let Some(generated) = GeneratedPage::named(stem) => {
                Ok(LinkTarget::Generated(generated))
            }
            found => found,
        }
    }

    fn within(&self, page: PageId, fragment: &str) -> Resolved {
        let anchors = &self[page].outline.anchors;
        // Browsers find these by themselves.
        let id = fragment.split(":~:").next().unwrap_or_default();
        if id.is_empty() || id.eq_ignore_ascii_case("top") || anchors.contains_key(id) {
            return Ok(self.place(page, fragment));
        }
        // GitHub ignores the case of a fragment, and MyST takes a label for one.
        let label = self[page].outline.local_names.get(&normalize_name(id)).and_then(LocalTarget::anchor);
        match anchors.get_key_value(&id.to_lowercase()).map(|(anchor, _)| anchor).or(label) {
            Some(anchor) => Ok(self.place(page, anchor)),
            None => Err(LinkError::Anchor(page, id.to_owned())),
        }
    }

    fn place(&self, page: PageId, anchor: &str) -> LinkTarget {
        let title =
            self[page].outline.anchors.get(anchor).map(|place| place.title.as_str()).filter(|title| !title.is_empty());
        LinkTarget::Page { page, anchor: anchor.to_owned(), title: title.unwrap_or(self[page].title()).to_owned() }
    }

    fn file_or_image(&self, path: &str, suffix: &str) -> Resolved {
        let candidates = path
            .strip_suffix(".*")
            .into_iter()
            .flat_map(|stem| IMAGE_EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        candidates
            .map(|candidate| self.file(&candidate, suffix))
            .find(Result::is_ok)
            .unwrap_or_else(|| self.file(path, suffix))
    }

    /// `path` is from the docs folder.
    pub fn file(&self, path: &str, suffix: &str) -> Resolved {
        let copied = |path, source| Ok(LinkTarget::File { path, source, suffix: suffix.to_owned() });
        if self.edition.excludes(path) && self.config.split_suffix(path).is_some() {
            return Err(LinkError::Excluded(path.to_owned()));
        }
        if self.is_pending(path) {
            return Ok(LinkTarget::NoLink);
        }
        if let Some(source) = self.static_files.get(path) {
            return copied(path.to_owned(), source.clone());
        }
        let file = path::normalize(&self.config.docs.join(path));
        let found = match self.files.find(&file) {
            Err(Fault::Missing) if !path.is_ascii() => {
                self.files.find(&self.config.docs.join(path.nfd().collect::<String>()))
            }
            found => found,
        };
        let in_project = || path::between(&self.config.project_root, &file);
        match found {
            Ok(found) if found.is_folder => {
                Ok(self.config.repository_url("tree", &in_project()).map_or(LinkTarget::NoLink, LinkTarget::Url))
            }
            Ok(found) if path.starts_with("../") => copied(format!("{OUTSIDE_FILES}/{}", in_project()), found.real),
            Ok(found) => copied(path.to_owned(), found.real),
            Err(Fault::Missing) => Err(LinkError::Path(path.to_owned())),
            Err(fault) => Err(LinkError::Fault(fault)),
        }
    }

    fn named_page(&self, from: PageId, name: &str) -> Resolved {
        let path = path::join_page(self[from].name.folder(), name);
        match (self.page_at(&path), GeneratedPage::named(&path)) {
            (Some(page), _) => Ok(self.place(page, "")),
            (None, Some(generated)) => Ok(LinkTarget::Generated(generated)),
            (None, None) if self.is_excluded_page(&path) => Err(LinkError::Excluded(path)),
            (None, None) if self.is_pending(&path) => Ok(LinkTarget::NoLink),
            (None, None) => Err(LinkError::Path(path)),
        }
    }

    fn label(&self, from: PageId, name: &str) -> Option<LinkTarget> {
        // A fragment's labels are not the site's, but its own links may use them.
        let own = || self.is_fragment(from).then(|| self.local_name(from, name).ok()).flatten();
        let generated = || {
            GeneratedPage::named(name).map(|generated| {
                self.page_named(name).map_or(LinkTarget::Generated(generated), |page| self.place(page, ""))
            })
        };
        self.named_target(TargetKind::Label, name).or_else(own).or_else(generated)
    }

    fn object(&self, name: &str) -> Option<LinkTarget> {
        [TargetKind::Symbol, TargetKind::Option, TargetKind::Term, TargetKind::Equation]
            .into_iter()
            .find_map(|kind| self.named_target(kind, name))
    }

    fn named_target(&self, kind: TargetKind, name: &str) -> Option<LinkTarget> {
        let (page, target) = self.target(kind, name)?;
        Some(match kind {
            TargetKind::Label | TargetKind::Equation => self.place(page, &target.anchor),
            _ => LinkTarget::Page { page, anchor: target.anchor.clone(), title: name.to_owned() },
        })
    }

    /// Shown by its title where it has no number.
    fn numbered(&self, from: PageId, name: &str) -> Option<LinkTarget> {
        let mut destination = self.label(from, name)?;
        if let LinkTarget::Page { page, anchor, title } = &mut destination
            && let Some(number) =
                self[*page].outline.anchors.get(anchor).and_then(|place| self.number(*page, &place.own_anchor))
        {
            *title = number.label();
        }
        Some(destination)
    }

    fn local_name<'s>(&'s self, from: PageId, mut name: &'s str) -> Resolved {
        for _ in 0..MAX_ALIAS_STEPS {
            match self[from].outline.local_names.get(&normalize_name(name)).ok_or(LinkError::Name)? {
                LocalTarget::Anchor(anchor) => return Ok(self.place(from, anchor)),
                LocalTarget::Redirect(alias) if alias.kind == ReferenceKind::LocalName => name = &alias.name,
                LocalTarget::Redirect(address) if is_url(&address.name) => {
                    return Ok(LinkTarget::Url(address.name.clone()));
                }
                LocalTarget::Redirect(address) => {
                    return self
                        .along_paths(from, address, |path, suffix| self.page_or_file(path, suffix))
                        .or_else(|miss| self.within(from, address.name.trim_start_matches('#')).or(Err(miss)));
                }
            }
        }
        Err(LinkError::Name)
    }
}

/// Tells `howto:upgrade` from `mailto:me`.
fn is_label_with_colon(address: &str) -> bool {
    let (scheme, rest) = address.split_once(':').unwrap_or_default();
    is_url(address)
        && !address.starts_with("//")
        && !rest.starts_with('/')
        && !OPAQUE_SCHEMES.split(' ').any(|known| known.eq_ignore_ascii_case(scheme))
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
