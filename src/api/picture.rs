//! The pictures in a comment: images, and diagrams. Those of Graphviz and Mermaid are drawn.

use std::sync::Arc;

use super::Writer;
use super::xml::Element;
use crate::document::{
    Block, Diagram, DiagramLanguage, FigureKind, Image, Inline, ReferenceKind, css_length, is_url, plain_text,
};
use crate::source::{Excerpt, path};

impl Writer<'_> {
    /// Doxygen repeats an image for each of its formats, and copies those that it finds beside the XML.
    pub(super) fn image(&mut self, image: &Element) -> Option<Inline> {
        if image.attribute("type") != "html" {
            return None;
        }
        let alt = match image.attribute("alt") {
            "" => image.text(),
            alt => alt.to_owned(),
        };
        // With `CREATE_SUBDIRS`, the name starts with the way up from the page.
        let name = image.attribute("name").trim_start_matches("../");
        let address = if self.api.has_image(name) {
            path::to_url(&format!("/{}", super::pages::image_path(self.folder, name))).into_owned()
        } else if is_url(name) {
            name.to_owned()
        } else {
            return Some(Inline::Text(alt));
        };
        let (width, height) = (css_length(image.attribute("width")), css_length(image.attribute("height")));
        let plain = Image::new(self.reference(ReferenceKind::File, address), alt);
        Some(Inline::Image(Box::new(Image { width, height, ..plain })))
    }

    /// `\dot`, `\msc`, `\startuml` or `\mermaid`.
    pub(super) fn diagram(&mut self, diagram: &Element) -> Block {
        let caption = match diagram.attribute("caption") {
            "" => Vec::new(),
            caption => vec![Inline::text(caption)],
        };
        self.drawn(diagram, &diagram.text(), caption)
    }

    /// `\dotfile` and its kin. Dia's files are not text, so only their name is shown.
    pub(super) fn diagram_file(&mut self, diagram: &Element) -> Block {
        let caption = self.line(diagram);
        match diagram.attribute("source") {
            "" => {
                let name = Inline::Code(path::file_name(diagram.attribute("name")).to_owned());
                self.figure(FigureKind::Listing, "", caption, Block::Paragraph(vec![name]))
            }
            source => self.drawn(diagram, source, caption),
        }
    }

    fn drawn(&mut self, element: &Element, source: &str, caption: Vec<Inline>) -> Block {
        let source = source.trim_start_matches('\n').trim_end();
        let language = match element.name.trim_end_matches("file") {
            "dot" => DiagramLanguage::Graphviz(None),
            "mermaid" => DiagramLanguage::Mermaid,
            _ => return self.figure(FigureKind::Listing, "", caption, Block::code(source, "text")),
        };
        let source = Excerpt::detached(without_doxygen_links(source), self.span.clone());
        let diagram = Diagram { language, source, alt: plain_text(&caption) };
        self.figure(FigureKind::Image, "", caption, Block::Diagram(Arc::new(diagram)))
    }
}

/// Only Doxygen's HTML turns `URL="\ref name"` into an address.
fn without_doxygen_links(source: &str) -> String {
    let mut pieces = source.split("\"\\ref ");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        kept += "\"";
        kept += &piece[piece.find('"').unwrap_or(0)..];
    }
    kept
}
