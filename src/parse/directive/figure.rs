//! Images, with and without captions.

use super::{Directive, Parser};
use crate::document::{Block, Figure, FigureKind, Image, Inline, Reference, ReferenceKind, css_length};
use crate::source::Excerpt;

pub fn image(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::Paragraph(vec![picture(parser, directive, "")])]
}

pub fn figure(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let picture = Block::Plain(vec![picture(parser, directive, "")]);
    let rest = parser.blocks(&directive.body);
    let mut blocks = Vec::new();
    if let Some(name) = directive.options.get("figname") {
        blocks.push(Block::target(parser.label(name, name.full_span())));
    }
    blocks.push(with_caption(parser, directive, picture, rest));
    blocks
}

/// Its body is an image in Markdown or HTML, then the caption; its argument is a label.
pub fn markdown_figure(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut blocks = Vec::new();
    let name = &directive.argument;
    if !name.is_empty() {
        blocks.push(Block::target(parser.label(name, name.full_span())));
    }
    let mut body = parser.blocks(&directive.body);
    if body.is_empty() {
        let help = "put an image in its body, then a blank line and the caption";
        directive.report_syntax(parser, "has no image", help);
    } else {
        let picture = body.remove(0);
        blocks.push(with_caption(parser, directive, picture, body));
    }
    blocks
}

/// The first paragraph of `rest` is the caption.
fn with_caption(parser: &mut Parser, directive: &Directive, picture: Block, mut rest: Vec<Block>) -> Block {
    let mut caption = Vec::new();
    if let Some(Block::Paragraph(first)) = rest.first_mut() {
        caption = std::mem::take(first);
        rest.remove(0);
    }
    let classes = directive.options.classes(&alignment(parser, directive), &["figclass"]);
    captioned(parser, FigureKind::Image, classes, caption, vec![picture], rest)
}

pub(super) fn captioned(
    parser: &mut Parser,
    kind: FigureKind,
    classes: String,
    caption: Vec<Inline>,
    body: Vec<Block>,
    legend: Vec<Block>,
) -> Block {
    let prefix = match kind {
        FigureKind::Image => "figure-",
        FigureKind::Table => "table-",
        FigureKind::Listing => "listing-",
    };
    Block::Figure(Box::new(Figure { kind, anchor: parser.ids.numbered(prefix, 1), classes, caption, body, legend }))
}

/// The image that an `image` or `figure` directive names, inside its link if it has a target.
pub(in crate::parse) fn picture(parser: &mut Parser, directive: &Directive, default_alt: &str) -> Inline {
    let options = &directive.options;
    // A long name may be broken over lines.
    let file: String = directive.argument.lines().map(str::trim).collect();
    let reference = parser.reference(ReferenceKind::File, file.replace("\\ ", " "), directive.argument.full_span());
    let mut image = Image::new(reference, options.text("alt").unwrap_or(default_alt).to_owned());

    let read_percentage = |scale: &str| scale.trim_end_matches(['%', ' ']).parse().ok();
    let scale = options.read_value("scale", parser, "a percentage, such as `50%`", read_percentage);
    image.width = scaled_length(parser, directive, "width", scale);
    image.height = scaled_length(parser, directive, "height", scale);
    if !options.has("width") && !options.has("height") {
        image.scale = scale;
    }
    // A figure is aligned as a whole, with its caption.
    let alignment = if directive.name == "figure" { String::new() } else { alignment(parser, directive) };
    image.classes = options.classes(&alignment, &["class"]);

    let image = Inline::Image(Box::new(image));
    match options.get("target") {
        Some(target) => Inline::link(target_reference(parser, target, file), vec![image]),
        None => image,
    }
}

fn scaled_length(parser: &mut Parser, directive: &Directive, key: &str, scale: Option<u32>) -> Option<String> {
    let length = directive.options.read_value(key, parser, "a length, such as `300px` or `50%`", css_length)?;
    match scale {
        Some(percent) => Some(format!("calc({length} * {percent} / 100)")),
        None => Some(length),
    }
}

/// Where the option `target` of the image `file` leads.
fn target_reference(parser: &Parser, target: &Excerpt, file: String) -> Reference {
    let span = target.full_span();
    if let Some(name) = target.strip_suffix('_')
        && !name.contains('/')
    {
        return parser.reference(ReferenceKind::LocalName, name.trim_matches('`'), span);
    }
    // Sphinx copies images into this folder, so the link is meant to lead to the image itself.
    if target.contains("_images/") && !target.contains("://") {
        return parser.reference(ReferenceKind::File, file, span);
    }
    parser.reference(ReferenceKind::Address, target.replace('\n', ""), span)
}

/// The class for the option `align`, which is empty without that option.
pub(super) fn alignment(parser: &mut Parser, directive: &Directive) -> String {
    const SIDES: [&str; 7] = ["left", "center", "right", "top", "middle", "bottom", "default"];
    match directive.options.choice("align", parser, &SIDES) {
        Some(side) => format!("align-{side}"),
        None => String::new(),
    }
}
