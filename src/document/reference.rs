//! The two ends of a link: what a page asks for, and what a page offers.

use crate::source::Span;

/// An id within a page.
pub type Anchor = String;

#[derive(Clone, Debug, Hash)]
pub struct Reference {
    pub kind: ReferenceKind,
    pub name: String,
    pub span: Span,
    /// In an included file: follow a path from that file first, and only then from the page.
    pub from_included_file: bool,
    /// If it leads nowhere it is just text, and no fault.
    pub is_optional: bool,
}

impl Reference {
    pub fn new(kind: ReferenceKind, name: impl Into<String>, span: Span) -> Self {
        Self { kind, name: name.into(), span, from_included_file: false, is_optional: false }
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum ReferenceKind {
    /// What a Markdown link or an `href` holds: a URL, a page, a file or a label.
    Address,
    /// An image or a download.
    File,
    Page,
    /// A line of a plain index, which is a link only if it names a page.
    ListedName,
    /// A target of one kind, anywhere in the site.
    Target(TargetKind),
    /// A label, shown by its number.
    Number,
    /// A target of any kind, or a page.
    Any,
    /// A reST hyperlink name, which reaches only within its page.
    LocalName,
    Footnote,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TargetKind {
    Label,
    /// A label that a heading has by its title alone; it yields to one that was written.
    SectionLabel,
    /// Like a label, but known only within its page.
    Local,
    Term,
    Option,
    Equation,
    /// A line of the general index, which nothing refers to by name.
    IndexEntry,
    /// A function, a type or another object that a directive describes.
    Symbol,
}

#[derive(Clone, Debug, Hash)]
pub struct Target {
    pub kind: TargetKind,
    pub name: String,
    /// Empty if it only redirects.
    pub anchor: Anchor,
    /// Where a name such as `.. _home: https://…` leads instead of here.
    pub redirect: Option<Reference>,
    /// For a symbol, Sphinx's name for what it is, such as `c:function`.
    pub object_type: String,
    pub span: Span,
}

impl Target {
    pub fn new(kind: TargetKind, name: impl Into<String>, anchor: Anchor, span: Span) -> Self {
        Self { kind, name: name.into(), anchor, redirect: None, object_type: String::new(), span }
    }
}

/// Labels and terms match whatever their case and spacing.
pub fn normalize_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether `address` has a scheme or a host, and so is not the site's to resolve.
pub fn is_url(address: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    address.starts_with("//") || address.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}
