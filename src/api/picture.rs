//! The pictures in a comment: images, and diagrams, which are shown as their source.

use super::Writer;
use super::xml::Element;
use crate::document::{Block, FigureKind, Image, Inline, ReferenceKind, css_length, is_url};
use crate::source::path;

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
        self.figure(FigureKind::Listing, "", caption, source_block(&diagram.text()))
    }

    /// `\dotfile` and its kin. Dia's files are not text, so only their name is shown.
    pub(super) fn diagram_file(&mut self, diagram: &Element) -> Block {
        let body = match diagram.attribute("source") {
            "" => Block::Paragraph(vec![Inline::Code(path::file_name(diagram.attribute("name")).to_owned())]),
            source => source_block(source),
        };
        let caption = self.line(diagram);
        self.figure(FigureKind::Listing, "", caption, body)
    }
}

fn source_block(source: &str) -> Block {
    Block::code(source.trim_start_matches('\n').trim_end(), "text")
}
