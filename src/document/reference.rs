//! The two ends of a link: a [`Reference`] names what it leads to, and a [`Target`] gives a name to a place.

use std::sync::Arc;

use super::Inline;
use crate::source::Span;
use crate::symbol::{Domain, Name, Query, Symbol, Wanted};

/// An id within a page.
pub type Anchor = String;

/// As [`Reference::other_project`], this means the inventories of all other projects.
pub const ANY_PROJECT: &str = "*";

#[derive(Clone, Debug, Hash)]
pub struct Reference {
    pub kind: ReferenceKind,
    pub name: String,
    pub span: Span,
    /// In an included file: follow a path from that file first, and only then from the page.
    pub from_included_file: bool,
    /// If it leads nowhere it is just text, and no fault.
    pub is_optional: bool,
    /// The symbol that it means, or may mean.
    pub query: Option<Arc<Query>>,
    /// The name of the inventory that alone can have it, or [`ANY_PROJECT`].
    pub other_project: Option<Arc<str>>,
}

impl Reference {
    pub fn new(kind: ReferenceKind, name: impl Into<String>, span: Span) -> Self {
        Self {
            kind,
            name: name.into(),
            span,
            from_included_file: false,
            is_optional: false,
            query: None,
            other_project: None,
        }
    }

    pub fn to_symbol(written: &str, query: Query, span: Span) -> Self {
        Self { query: Some(Arc::new(query)), ..Self::new(ReferenceKind::Target(TargetKind::Symbol), written, span) }
    }

    /// For a name in a declaration or an expression. It is optional, because the name may be another library's.
    pub fn to_name_in_code(domain: Domain, name: &Name, scope: &Arc<Name>, span: &Span) -> Self {
        let query = Query {
            domain: Some(domain),
            wanted: Wanted::NameInDeclaration,
            name: name.clone(),
            scope: scope.clone(),
            overload: None,
        };
        Self::to_symbol(&name.written(domain), query, span.clone()).optional()
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

/// What the name of a [`Reference`] is.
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
    /// A symbol, shown by its declaration and by those of its members down to `depth`.
    Declarations {
        depth: u8,
        skips_root: bool,
    },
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
    /// A label that a heading gets from its title. A label of the same name that the author wrote comes first.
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
    /// The name of a Doxygen project, a space, and an id in it. The id alone serves as a label.
    DoxygenId,
    /// An additional id, which nothing refers to by name.
    Anchor,
}

#[derive(Clone, Debug, Hash)]
pub struct Target {
    pub kind: TargetKind,
    pub name: String,
    /// Empty if it only redirects.
    pub anchor: Anchor,
    /// Where a name such as `.. _home: https://…` leads instead of here.
    pub redirect: Option<Reference>,
    pub symbol: Option<Arc<Symbol>>,
    /// Whether the symbol comes from a header, and so may be shown many times.
    pub is_from_doxygen: bool,
    pub span: Span,
}

impl Target {
    pub fn new(kind: TargetKind, name: impl Into<String>, anchor: Anchor, span: Span) -> Self {
        Self { kind, name: name.into(), anchor, redirect: None, symbol: None, is_from_doxygen: false, span }
    }

    /// The id in the name of a [`TargetKind::DoxygenId`], without the project before it.
    pub fn doxygen_id(&self) -> &str {
        self.name.rsplit(' ').next().unwrap_or_default()
    }
}

/// The targets at the start of a symbol's entry, one for each anchor. Links to the symbol lead to the first.
pub fn symbol_targets(symbol: Symbol, anchors: Vec<Anchor>, span: &Span) -> Vec<Inline> {
    let mut anchors = anchors.into_iter();
    let first_anchor = anchors.next().unwrap_or_default();
    let mut target = Target::new(TargetKind::Symbol, symbol.full_name(), first_anchor, span.clone());
    target.symbol = Some(Arc::new(symbol));

    let mut targets = Vec::with_capacity(1 + anchors.len());
    targets.push(Inline::Target(Box::new(target)));
    targets.extend(anchors.map(|anchor| Inline::anchor(anchor, span)));
    targets
}

/// The form in which labels and terms are compared: in lower case, with single spaces.
pub fn normalize_name(name: &str) -> String {
    let mut normalized = String::with_capacity(name.len());
    for word in name.split_whitespace() {
        if !normalized.is_empty() {
            normalized.push(' ');
        }
        normalized.push_str(word);
    }
    if !normalized.is_ascii() {
        return normalized.to_lowercase();
    }
    normalized.make_ascii_lowercase();
    normalized
}

/// Whether `address` has a scheme or a host, and so does not lead to a page or a file of the site.
pub fn is_url(address: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    address.starts_with("//") || address.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}
