//! What every part of the reference is written with: the page that it goes into, its ids and its links.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::anchors::{doxygen_anchor, take_unique};
use super::comment::rubric;
use super::extract::ApiProject;
use super::xml::Element;
use super::{Api, EmbedOptions, EmbeddedRst};
use crate::config::Settings;
use crate::document::{Anchor, Block, Heading, Inline, Reference, ReferenceKind, Target, TargetKind};
use crate::source::{Span, path};
use crate::symbol::{Domain, Name, Symbol};

/// What the writer needs from the parser of the page, which is a later stage.
pub trait PageHost {
    /// An id like `wanted` that the page does not have yet.
    fn anchor_like(&mut self, wanted: &str) -> Anchor;
    /// An id like `readable`, and those of Sphinx's that are free. The one for links comes first.
    fn symbol_anchors(&mut self, readable: &str, symbol: &Symbol) -> Vec<Anchor>;
    /// What the page's `namespace` directives have set.
    fn namespace(&mut self, domain: Domain) -> Arc<Name>;
    fn project_root(&self) -> &Path;
    fn rst_blocks(&mut self, embedded: &EmbeddedRst) -> Vec<Block>;
    fn rst_inlines(&mut self, embedded: &EmbeddedRst) -> Vec<Inline>;
}

/// Turns elements of the XML into the blocks of one page.
pub struct Writer<'a> {
    pub api: &'a Api,
    /// The name under which directives know the project.
    pub project: &'a str,
    /// The folder of the reference's pages, if the site has them.
    pub folder: Option<&'a str>,
    pub settings: &'a Settings,
    pub host: &'a mut dyn PageHost,
    /// The directive, or the start of the reference's page. Everything that is written has this position.
    pub span: Span,
    /// The name of the reference's page that is being written; `None` within a page of the user's.
    pub page: Option<&'a str>,
    /// The options of the directive. A page of the reference has none.
    pub options: EmbedOptions<'a>,
    /// Whether Breathe would leave out the namespaces of the members that are written now.
    pub breathe_omits_namespaces: bool,
    /// What the comment that is being written belongs to.
    pub documented: Documented,
    /// While it is set, nothing takes an id, because the text is written in full elsewhere.
    pub is_repeating: bool,
    /// Used only in a page of the reference. In a page of the user's, the host knows them.
    taken_anchors: FxHashSet<Anchor>,
}

/// A compound or a member, and where it is declared.
#[derive(Default)]
pub struct Documented {
    pub id: String,
    pub file: String,
    pub line: usize,
}

impl<'a> Writer<'a> {
    pub fn new(project: &'a ApiProject, settings: &'a Settings, host: &'a mut dyn PageHost, span: Span) -> Self {
        Self {
            api: &project.api,
            project: &project.name,
            folder: project.folder.as_deref(),
            settings,
            host,
            span,
            page: None,
            options: EmbedOptions::default(),
            breathe_omits_namespaces: false,
            documented: Documented::default(),
            is_repeating: false,
            taken_anchors: FxHashSet::default(),
        }
    }

    /// Whether it writes for a directive, into a page of the user's.
    pub fn is_embedding(&self) -> bool {
        self.page.is_none()
    }

    /// What a directive may show, but the Doxyfile hides, has no place in the reference's pages.
    pub fn shows(&self, element: &Element) -> bool {
        self.is_embedding() || self.api.place(element.id()).is_some_and(|place| !place.is_hidden)
    }

    /// Returns just `content` if what `id` names is not shown anywhere.
    pub fn link(&self, id: &str, content: Inline) -> Inline {
        match self.reference_to(id) {
            Some(reference) => Inline::link(reference, vec![content]),
            None => content,
        }
    }

    /// The reference's pages link among themselves. An embedded entry prefers another embedded one.
    pub fn reference_to(&self, id: &str) -> Option<Reference> {
        let place = self.api.place(id)?;
        if let Some(folder) = self.folder
            && !self.is_embedding()
            && !place.is_hidden
        {
            let page = format!("/{folder}/{}", place.page);
            let address = format!("{}#{}", path::to_url(&page), path::to_url(&place.anchor));
            return Some(self.reference(ReferenceKind::Address, address));
        }
        let by_id = self.reference(ReferenceKind::Target(TargetKind::DoxygenId), self.id_in_site(id));
        // Where no entry has the id, one that is written by hand may have the name.
        let by_name = Reference::to_name_in_code(Domain::Cpp, &place.symbol_name(), &Arc::default(), &self.span);
        Some(Reference { query: by_name.query, ..by_id })
    }

    /// It is no fault if the reference leads nowhere: Doxygen reports that itself, and at the comment's own line.
    pub fn reference(&self, kind: ReferenceKind, name: String) -> Reference {
        Reference::new(kind, name, self.span.clone()).optional()
    }

    /// An id like `wanted` that the page does not have yet.
    pub fn unique_anchor(&mut self, wanted: &str) -> Anchor {
        if self.is_repeating {
            wanted.to_owned()
        } else if self.is_embedding() {
            self.host.anchor_like(wanted)
        } else {
            take_unique(&mut self.taken_anchors, wanted)
        }
    }

    /// The anchor that Doxygen's HTML gives `id`; in the user's page, the one that Breathe does.
    pub fn old_anchor(&mut self, id: &str) -> Anchor {
        match self.page {
            Some(page) => self.unique_anchor(doxygen_anchor(page, id)),
            None => self.unique_anchor(&self.breathe_label(id)),
        }
    }

    fn breathe_label(&self, id: &str) -> String {
        if self.settings.api.project_in_ids { format!("{}{id}", self.project) } else { id.to_owned() }
    }

    /// Two projects may have the same id.
    fn id_in_site(&self, id: &str) -> String {
        format!("{} {}", self.project, self.breathe_label(id))
    }

    /// Makes `id` lead to `anchor`.
    pub fn id_target_at(&self, id: &str, anchor: Anchor) -> Inline {
        let kind = if self.options.has("no-link") { TargetKind::Anchor } else { TargetKind::DoxygenId };
        Inline::Target(Box::new(Target::new(kind, self.id_in_site(id), anchor, self.span.clone())))
    }

    /// Makes `id` lead to where the returned target is put.
    pub fn id_target(&mut self, id: &str) -> Inline {
        let anchor = self.old_anchor(id);
        self.id_target_at(id, anchor)
    }

    /// Keeps the address working that Doxygen or Breathe gave `id`, without making `id` itself lead here.
    pub fn old_address(&mut self, id: &str) -> Inline {
        Inline::anchor(self.old_anchor(id), &self.span)
    }

    /// In a page of the user's, the heading opens no section.
    pub fn heading(&mut self, level: usize, content: Vec<Inline>, anchor: &str) -> Block {
        if self.is_embedding() {
            return rubric(content);
        }
        let anchor = self.unique_anchor(anchor);
        Block::Heading(Box::new(Heading { level, content, anchor, aliases: Vec::new(), span: self.span.clone() }))
    }
}
