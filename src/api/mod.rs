//! The API reference: from Doxygen's XML to ordinary documents.
//!
//! An [`extract::Job`] runs Doxygen and reads its XML into an [`Api`], which knows where each symbol is
//! documented. [`ReferencePages::write`] writes the reference under Doxygen's own page names, and
//! [`Api::embed`] writes a part of it into a page that uses one of Breathe's directives. Both use a [`Writer`],
//! whose methods are spread over this module's files by what they write.

mod anchors;
mod comment;
mod compound;
mod declaration;
mod embed;
mod embedded_rst;
pub mod extract;
mod header;
mod header_text;
mod inherited;
mod inline;
mod lists;
mod member;
mod model;
mod overview;
mod pages;
mod picture;
mod places;
mod public;
mod signature;
mod spacing;
mod writer;
mod xml;

pub use embed::{EmbedOptions, Embedding};
pub use embedded_rst::EmbeddedRst;
pub use lists::NAVIGATION_LISTS;
pub use model::Api;
pub use pages::{Layout, ReferencePages};
pub use public::PublicSymbol;
pub use writer::PageHost;
use writer::Writer;
