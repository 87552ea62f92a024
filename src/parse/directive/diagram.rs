//! Graphviz and Mermaid diagrams, written in the page or in a file.

use std::sync::Arc;

use super::{Directive, Parser, figure};
use crate::document::{Block, Diagram, DiagramLanguage, FigureKind, plain_text};
use crate::source::Excerpt;

const LAYOUT_ENGINES: [&str; 8] = ["dot", "neato", "fdp", "sfdp", "circo", "twopi", "osage", "patchwork"];

pub fn graphviz(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let Some(source) = source(parser, directive) else { return Vec::new() };
    let language = graphviz_with_layout(parser, directive);
    vec![diagram(parser, directive, language, source)]
}

/// `graph` and `digraph`, whose argument is the graph's name, and whose body stands between its braces.
pub fn named_graph(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut source = directive.body.empty_at(0);
    source.push_filler(&format!("{} {} {{\n", directive.name, directive.argument.replace('\n', " ")));
    source.push(&directive.body, 0..directive.body.len());
    source.push_filler("\n}");
    let language = graphviz_with_layout(parser, directive);
    vec![diagram(parser, directive, language, source)]
}

pub fn mermaid(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let Some(written) = source(parser, directive) else { return Vec::new() };
    // These options are Mermaid's front matter. `config` is JSON, which is YAML too.
    let mut front_matter = String::new();
    if let Some(title) = directive.options.text("title") {
        front_matter += &format!("title: {}\n", serde_json::Value::from(title));
    }
    if let Some(config) = directive.options.text("config") {
        front_matter += &format!("config: {}\n", config.replace('\n', " "));
    }
    let mut source = written.empty_at(0);
    if !front_matter.is_empty() {
        source.push_filler(&format!("---\n{front_matter}---\n"));
    }
    source.push(&written, 0..written.len());
    vec![diagram(parser, directive, DiagramLanguage::Mermaid, source)]
}

/// The directive's body, or the text of the file that its argument names.
fn source(parser: &mut Parser, directive: &Directive) -> Option<Excerpt> {
    let name = &directive.argument;
    if name.is_empty() {
        return Some(directive.body.clone());
    }
    if name.contains('\n') {
        let help = "add one, or Sphinx will take it for a file";
        directive.report_syntax(parser, "needs a blank line before its diagram", help);
        let mut whole = directive.clone();
        whole.move_argument_to_body(parser.scope.syntax);
        return Some(whole.body);
    }
    directive.report_body_beside_file(parser);
    parser.read_whole_file(name)
}

/// `graphviz_dot` is the older name of `layout`.
fn graphviz_with_layout(parser: &mut Parser, directive: &Directive) -> DiagramLanguage {
    let mut keys = ["layout", "graphviz_dot"].into_iter();
    DiagramLanguage::Graphviz(keys.find_map(|key| directive.options.choice(key, parser, &LAYOUT_ENGINES)))
}

fn diagram(parser: &mut Parser, directive: &Directive, language: DiagramLanguage, source: Excerpt) -> Block {
    let options = &directive.options;
    let caption = match options.get("caption") {
        Some(caption) => parser.inlines(caption),
        None => Vec::new(),
    };
    let alt = match options.text("alt") {
        Some(alt) => alt.replace('\n', " "),
        None => plain_text(&caption),
    };
    let diagram = Block::Diagram(Arc::new(Diagram { language, source, alt }));
    let classes = options.classes(&figure::alignment(parser, directive), &["class"]);
    if caption.is_empty() && classes.is_empty() {
        return diagram;
    }
    figure::captioned(parser, FigureKind::Image, classes, caption, vec![diagram], Vec::new())
}
