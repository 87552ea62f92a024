//! A finished drawing.

use roxmltree::{Document, Node, ParsingOptions};

/// How much of its labels describes a diagram that has no description of its own.
const MAX_DESCRIPTION_BYTES: usize = 500;

#[derive(Hash)]
pub struct Svg {
    /// The `svg` element alone, which can stand in HTML.
    pub markup: String,
    /// The words in it.
    pub labels: String,
    /// What the diagram says of itself, or else its first labels.
    pub description: String,
    pub has_links: bool,
}

impl Svg {
    pub(super) fn read(file: &str) -> Result<Self, roxmltree::Error> {
        let document = Document::parse_with_options(file, ParsingOptions { allow_dtd: true, ..Default::default() })?;
        let root = document.root_element();
        let labels = root.descendants().filter(|node| node.has_tag_name("text")).map(words);
        let labels = labels.filter(|label| !label.is_empty()).collect::<Vec<_>>().join(", ");
        // Mermaid writes its `accDescr` and `accTitle` as these elements.
        let own = ["desc", "title"].into_iter().find_map(|name| root.children().find(|node| node.has_tag_name(name)));
        let description = match own {
            Some(element) => words(element),
            None => format!("Diagram: {}", &labels[..labels.floor_char_boundary(MAX_DESCRIPTION_BYTES)]),
        };
        let is_link =
            |node: Node| node.has_tag_name("a") && node.attributes().any(|attribute| attribute.name() == "href");
        Ok(Self {
            markup: file[root.range()].to_owned(),
            labels,
            description,
            has_links: root.descendants().any(is_link),
        })
    }
}

fn words(element: Node) -> String {
    let pieces = element.descendants().filter(|node| node.is_text()).filter_map(|node| node.text());
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
