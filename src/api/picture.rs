//! The pictures in a comment: images, and diagrams. Those of Graphviz and Mermaid are drawn.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::xml::Element;
use super::{Api, Writer};
use crate::document::{
    Block, Diagram, DiagramLanguage, FigureKind, Image, Inline, ReferenceKind, css_length, is_url, plain_text,
};
use crate::source::{Excerpt, path};

impl Api {
    /// The images that Doxygen has copied beside the XML, by their path in the site.
    pub(super) fn images(&self, reference_folder: Option<&str>) -> BTreeMap<String, PathBuf> {
        let mut images = BTreeMap::new();
        for entry in fs::read_dir(&self.xml_folder).into_iter().flatten().flatten() {
            if let Some(name) = entry.file_name().to_str()
                && self.has_image(name)
            {
                images.insert(path_in_site(reference_folder, name), entry.path());
            }
        }
        images
    }

    fn has_image(&self, name: &str) -> bool {
        is_image_name(name) && !name.contains(['/', '\\']) && self.xml_folder.join(name).is_file()
    }
}

pub fn is_image_name(name: &str) -> bool {
    mime_guess::from_path(name).first().is_some_and(|mime| mime.type_() == "image")
}

fn path_in_site(reference_folder: Option<&str>, image_name: &str) -> String {
    path::join(reference_folder.unwrap_or("_images"), image_name)
}

impl Writer<'_> {
    /// An image that stands by itself, with its caption.
    pub(super) fn image_block(&mut self, element: &Element) -> Option<Block> {
        let image = self.image(element)?;
        if !matches!(image, Inline::Image(_)) {
            return Some(Block::Paragraph(vec![image]));
        }
        let caption = self.trimmed_inlines(element);
        Some(self.figure(FigureKind::Image, "", caption, Block::Paragraph(vec![image])))
    }

    /// Gives the image's text if its file is missing. Doxygen repeats an image for each of its formats,
    /// and all but the one for HTML give `None`.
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
            path::to_url(&format!("/{}", path_in_site(self.folder, name))).into_owned()
        } else if is_url(name) {
            name.to_owned()
        } else {
            return Some(Inline::text(alt));
        };
        let width = css_length(image.attribute("width"));
        let height = css_length(image.attribute("height"));
        let plain = Image::new(self.reference(ReferenceKind::File, address), alt);
        Some(Inline::Image(Box::new(Image { width, height, ..plain })))
    }

    /// `\dot`, `\msc`, `\startuml` or `\mermaid`.
    pub(super) fn diagram(&mut self, diagram: &Element) -> Block {
        let caption = match diagram.attribute("caption") {
            "" => Vec::new(),
            caption => vec![Inline::text(caption)],
        };
        self.diagram_figure(diagram, &diagram.text(), caption)
    }

    /// `\dotfile` and the like. Dia's files are not text, so only their name is shown.
    pub(super) fn diagram_file(&mut self, diagram: &Element) -> Block {
        let caption = self.trimmed_inlines(diagram);
        match diagram.attribute("source") {
            "" => {
                let name = Inline::code(path::file_name(diagram.attribute("name")));
                self.figure(FigureKind::Listing, "", caption, Block::Paragraph(vec![name]))
            }
            source => self.diagram_figure(diagram, source, caption),
        }
    }

    /// A diagram in a language that docsbuild cannot draw is shown as its source.
    fn diagram_figure(&mut self, element: &Element, source: &str, caption: Vec<Inline>) -> Block {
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

/// Empties each `"\ref name"`, which only Doxygen's HTML turns into an address.
fn without_doxygen_links(source: &str) -> String {
    let mut pieces = source.split("\"\\ref ");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let closing_quote = piece.find('"').unwrap_or(0);
        kept += "\"";
        kept += &piece[closing_quote..];
    }
    kept
}
