//! The API reference: from Doxygen's XML to ordinary documents.
//!
//! An [`extract::Job`] runs Doxygen and reads its XML into an [`Api`], which knows where each symbol is
//! documented. [`Api::pages`] writes the reference under Doxygen's own page names, and
//! [`Api::embed`] writes a part of it into a page that uses one of Breathe's directives.

mod compound;
mod embed;
pub mod extract;
mod inline;
mod lists;
mod member;
mod model;
mod pages;
mod picture;
mod signature;
mod text;
mod xml;

pub use embed::{Embedding, is_directive};
pub use lists::OWNING_LISTS;
pub use model::Api;
pub use pages::{Layout, ReferencePages};

use crate::document::{Anchor, Block, Heading, Inline, PanelKind, ReferenceKind, Target, TargetKind};
use crate::source::{Span, path};

/// Turns elements of the XML into the blocks of one page.
struct Writer<'a> {
    api: &'a Api,
    /// Of the reference's pages, if the site has them.
    folder: Option<&'a str>,
    span: Span,
    /// Gives out an id like the one asked for that the page does not have yet.
    claim: &'a mut dyn FnMut(&str) -> Anchor,
    /// The compound whose page this is; `None` within a page of the user's.
    page: Option<&'a str>,
}

impl Writer<'_> {
    /// Just `content`, if what `id` names is not shown anywhere.
    fn link(&self, id: &str, content: Vec<Inline>) -> Vec<Inline> {
        let (kind, name) = match (self.api.place(id), self.folder) {
            (Some(place), Some(folder)) => {
                let page = format!("/{folder}/{}", place.page);
                (ReferenceKind::Address, format!("{}#{}", path::to_url(&page), path::to_url(&place.anchor)))
            }
            (Some(place), None) if !place.name.is_empty() => {
                (ReferenceKind::Target(TargetKind::Symbol), place.name.clone())
            }
            _ => return content,
        };
        vec![Inline::link(self.reference(kind, name), content)]
    }

    /// Doxygen reports the faults of comments, at better places than these references have.
    fn reference(&self, kind: ReferenceKind, name: String) -> crate::document::Reference {
        crate::document::Reference::new(kind, name, self.span.clone()).optional()
    }

    /// The anchor that Doxygen's HTML gives `id`; in the user's page, the one that Breathe does.
    fn old_anchor(&mut self, id: &str) -> Anchor {
        (self.claim)(self.page.map_or(id, |page| model::doxygen_anchor(page, id)))
    }

    fn mark(&mut self, id: &str) -> Inline {
        let anchor = self.old_anchor(id);
        Inline::Target(Box::new(Target::new(TargetKind::Local, id, anchor, self.span.clone())))
    }

    /// In the user's page it opens no section.
    fn heading(&mut self, level: usize, content: Vec<Inline>, anchor: &str) -> Block {
        if self.page.is_none() {
            return Block::panel(PanelKind::Rubric, content, Vec::new());
        }
        Block::Heading(Box::new(Heading { level, content, anchor: (self.claim)(anchor), aliases: Vec::new() }))
    }
}
