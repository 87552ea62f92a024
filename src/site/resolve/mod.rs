//! Says where a reference leads. Checking and rendering both ask here, so they always agree.

pub(super) mod other_projects;
mod paths;

use std::borrow::Cow;
use std::path::PathBuf;

use other_projects::InventoryQuery;
pub use paths::{PathResolver, PathStart};
use percent_encoding::percent_decode_str;

use super::toctrees::IndexKind;
use super::{Address, GeneratedPage, PageId, Site};
use crate::document::{LocalTarget, Reference, ReferenceKind, TargetKind, is_url, normalize_name};
use crate::source::Fault;

/// The usual schemes that no slash follows.
const OPAQUE_SCHEMES: &str = "about blob callto data doi geo http https im irc javascript magnet mailto man matrix \
    ms-settings news sip skype sms tel urn vscode xmpp";
/// A reST name may stand for another name, and such names may form a circle.
const MAX_ALIAS_STEPS: usize = 16;

pub enum LinkTarget {
    Url(String),
    /// `anchor` is empty for the top of the page, and `title` is what a link without text shows.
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
    /// `path` is in the site, and `suffix` is the link's own `?query#fragment`.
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
    /// The page at this path is excluded from the site, or from this edition.
    Excluded(String),
    /// The page exists, but lacks this anchor.
    Anchor(PageId, String),
    /// No label, term or symbol has that name.
    Name,
    /// The file exists, but cannot be used.
    Fault(Fault),
}

pub type Resolved = Result<LinkTarget, LinkError>;

impl LinkTarget {
    /// What a link to it shows that has no text of its own.
    pub fn title<'a>(&'a self, reference: &'a Reference) -> &'a str {
        match self {
            Self::Page { title, .. } | Self::OtherProject { title, .. } => title,
            Self::Generated(page) => page.title(),
            Self::Url(_) | Self::File { .. } | Self::NoLink => {
                match reference.name.strip_prefix("inv:").and_then(|address| address.split_once('#')) {
                    Some((_, name)) => name.trim_start_matches(['*', '.']),
                    None => &reference.name,
                }
            }
        }
    }
}

/// Resolves the references of one page.
#[derive(Clone, Copy)]
pub struct Resolver<'s> {
    pub site: &'s Site,
    pub from: PageId,
}

impl<'s> Resolver<'s> {
    pub fn resolve(self, reference: &Reference) -> Resolved {
        let config = &self.site.config;
        let page_name = &self.site[self.from].name;
        if let Some(query) = InventoryQuery::explicit(reference) {
            return query.find(config, page_name).ok_or(LinkError::Name);
        }
        match self.in_this_project(reference) {
            Err(error @ (LinkError::Name | LinkError::Path(_) | LinkError::Anchor(..))) => {
                other_projects::find_as_fallback(config, page_name, reference).ok_or(error)
            }
            resolved => resolved,
        }
    }

    /// The page and the anchor that `link` names by their path, whether or not they exist.
    pub fn written_address(self, link: &Reference) -> Option<Address> {
        if is_url(&link.name) {
            return None;
        }
        let (path, fragment) = link.name.split_once('#').unwrap_or((&link.name, ""));
        let anchor = decode(fragment);
        match self.resolve(&Reference { name: path.to_owned(), ..link.clone() }) {
            Ok(LinkTarget::Page { page, .. }) => Some(Address::new(&self.site[page].name, &anchor)),
            Err(LinkError::Path(missing)) => Some(Address::at_path(&missing, &anchor, &self.site.config)),
            _ => None,
        }
    }

    fn paths(self) -> PathResolver<'s> {
        let Site { config, pages, pending, files, .. } = self.site;
        PathResolver { config, pages, pending, files }
    }

    fn in_this_project(self, reference: &Reference) -> Resolved {
        let Self { site, from } = self;
        let name = reference.name.as_str();
        let found_by_name = match reference.kind {
            ReferenceKind::Address if is_label_with_colon(name) => self.label(name),
            ReferenceKind::Address | ReferenceKind::File if is_url(name) => Some(LinkTarget::Url(name.to_owned())),
            ReferenceKind::Address => return self.address(reference),
            ReferenceKind::File => return self.paths().image_or_download(from, reference),
            ReferenceKind::Page => return self.paths().page_by_name(from, name),
            ReferenceKind::ListedName if site.is_plain_index(from) => return self.paths().page_or_index(from, name),
            ReferenceKind::ListedName => Some(LinkTarget::NoLink),
            ReferenceKind::LocalName => return self.local_name(name),
            ReferenceKind::Footnote => self.footnote(name),
            ReferenceKind::Number => self.label_with_number(name),
            ReferenceKind::Any => self.anything(reference),
            ReferenceKind::Declarations { depth, skips_root } => {
                site.symbols.link_with_declarations(reference, depth, skips_root)
            }
            ReferenceKind::Target(TargetKind::Label) => self.label(name),
            ReferenceKind::Target(TargetKind::Symbol) => site.symbols.link(reference),
            ReferenceKind::Target(TargetKind::DoxygenId) => {
                self.target(TargetKind::DoxygenId, name).or_else(|| site.symbols.link(reference))
            }
            ReferenceKind::Target(kind) => self.target(kind, name),
        };
        found_by_name.ok_or(LinkError::Name)
    }

    /// For what a Markdown link or an `href` holds, unless that is a URL.
    fn address(self, reference: &Reference) -> Resolved {
        let name = reference.name.as_str();
        if name.is_empty() || name.starts_with(['#', '?']) {
            return self.fragment_alone(&fragment_of(name));
        }
        let may_be_label = self.site.config.split_suffix(name).is_none() && !name.contains('#');
        if may_be_label && let Some(labelled) = self.label(&decode(name)) {
            return Ok(labelled);
        }
        match self.paths().page_or_file(self.from, reference) {
            Ok(target) => Ok(target),
            Err(error) => self.described_object(&decode(name)).ok_or(error),
        }
    }

    /// `#name` is a place in this page, or else, as in MyST, whatever has that name in the site.
    fn fragment_alone(self, name: &str) -> Resolved {
        let error = match self.paths().fragment_in(self.from, name) {
            Ok(target) => return Ok(target),
            Err(error) => error,
        };
        if let Some(target) = self.label(name).or_else(|| self.described_object(name)) {
            return Ok(target);
        }
        let may_be_page = self.site.config.settings.syntax.myst && self.site.toctrees.kind != IndexKind::Plain;
        if may_be_page && let Ok(page) = self.paths().page_by_name(self.from, name) {
            return Ok(page);
        }
        Err(error)
    }

    /// For the role `any`.
    fn anything(self, reference: &Reference) -> Option<LinkTarget> {
        let name = &reference.name;
        self.label(name)
            .or_else(|| self.paths().page_by_name(self.from, name).ok())
            .or_else(|| self.site.symbols.link(reference))
            .or_else(|| self.described_object(name))
    }

    fn label(self, name: &str) -> Option<LinkTarget> {
        if let Some(target) = self.target(TargetKind::Label, name) {
            return Some(target);
        }
        // A fragment's labels are not the site's, but its own links may use them.
        if self.site.is_fragment(self.from)
            && let Ok(target) = self.local_name(name)
        {
            return Some(target);
        }
        self.paths().generated_page_label(name)
    }

    /// The link's title is the number, or the element's own title if it has no number.
    fn label_with_number(self, name: &str) -> Option<LinkTarget> {
        let mut target = self.label(name)?;
        if let LinkTarget::Page { page, anchor, title } = &mut target
            && let Some(number) = self.site.numbers.of_element(*page, anchor)
        {
            *title = number.label();
        }
        Some(target)
    }

    fn described_object(self, name: &str) -> Option<LinkTarget> {
        let kinds = [TargetKind::Symbol, TargetKind::Option, TargetKind::Term, TargetKind::Equation];
        kinds.into_iter().find_map(|kind| self.target(kind, name))
    }

    fn target(self, kind: TargetKind, name: &str) -> Option<LinkTarget> {
        let (page, target) = self.site.target(kind, name)?;
        Some(match kind {
            TargetKind::Label | TargetKind::Equation => self.paths().link_to(page, &target.anchor),
            _ => LinkTarget::Page { page, anchor: target.anchor.clone(), title: name.to_owned() },
        })
    }

    /// A footnote is in the same page. A citation may be in any page, and has the label `[name]`.
    fn footnote(self, name: &str) -> Option<LinkTarget> {
        let Self { site, from } = self;
        let page = if site[from].outline.footnotes.contains_key(name) {
            from
        } else {
            site.target(TargetKind::Label, &format!("[{name}]"))?.0
        };
        let (anchor, mark) = site[page].outline.footnotes.get(name)?;
        Some(LinkTarget::Page { page, anchor: anchor.clone(), title: mark.clone() })
    }

    /// For a reST hyperlink name, which stands for a place in the page, an address or another name.
    fn local_name(self, name: &str) -> Resolved {
        let local_names = &self.site[self.from].outline.local_names;
        let mut name = normalize_name(name);
        for _ in 0..MAX_ALIAS_STEPS {
            match local_names.get(&name).ok_or(LinkError::Name)? {
                LocalTarget::Anchor(anchor) => return Ok(self.paths().link_to(self.from, anchor)),
                LocalTarget::Redirect(alias) if alias.kind == ReferenceKind::LocalName => {
                    name = normalize_name(&alias.name);
                }
                LocalTarget::Redirect(address) => return self.address_of_local_name(address),
            }
        }
        Err(LinkError::Name)
    }

    fn address_of_local_name(self, address: &Reference) -> Resolved {
        if is_url(&address.name) {
            return Ok(LinkTarget::Url(address.name.clone()));
        }
        match self.paths().page_or_file(self.from, address) {
            Ok(target) => Ok(target),
            Err(error) => self.paths().fragment_in(self.from, address.name.trim_start_matches('#')).or(Err(error)),
        }
    }
}

/// Tells the label `howto:upgrade` from the URL `mailto:me`.
fn is_label_with_colon(address: &str) -> bool {
    let (scheme, rest) = address.split_once(':').unwrap_or_default();
    is_url(address)
        && !address.starts_with("//")
        && !rest.starts_with('/')
        && !OPAQUE_SCHEMES.split(' ').any(|known| known.eq_ignore_ascii_case(scheme))
}

/// What follows the `#` of an address, decoded.
fn fragment_of(address: &str) -> Cow<'_, str> {
    let (_, fragment) = address.split_once('#').unwrap_or_default();
    decode(fragment)
}

fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}
