//! Images, with and without captions.

use super::{Directive, Parser};
use crate::document::{Block, Figure, FigureKind, Image, Inline, ReferenceKind, css_length};

pub fn image(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::Paragraph(vec![picture(parser, directive, "")])]
}

pub fn figure(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let picture = Block::Plain(vec![picture(parser, directive, "")]);
    let rest = parser.blocks(&directive.body);
    let name = directive.options.get("figname");
    let label = name.map(|name| Block::Target(Box::new(parser.label(name, name.full_span()))));
    label.into_iter().chain([around(parser, directive, picture, rest)]).collect()
}

/// Its body is an image in Markdown or HTML, then the caption; its argument is a label.
pub fn markdown_figure(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let name = &directive.argument;
    let mut blocks: Vec<_> =
        (!name.is_empty()).then(|| Block::Target(Box::new(parser.label(name, name.full_span())))).into_iter().collect();
    let mut body = parser.blocks(&directive.body).into_iter();
    match body.next() {
        Some(picture) => blocks.push(around(parser, directive, picture, body.collect())),
        None => directive.report_syntax(
            parser,
            "has no image",
            "put an image in its body, then a blank line and the caption",
        ),
    }
    blocks
}

/// The first paragraph of `rest` is the caption.
fn around(parser: &mut Parser, directive: &Directive, picture: Block, mut rest: Vec<Block>) -> Block {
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
    let name: String = directive.argument.lines().map(str::trim).collect();
    let reference = parser.reference(ReferenceKind::File, name.replace("\\ ", " "), directive.argument.full_span());
    let scale = options.read_value("scale", parser, "a percentage, such as `50%`", |scale| {
        scale.trim_end_matches(['%', ' ']).parse::<u32>().ok()
    });
    let [width, height] = ["width", "height"].map(|key| {
        let length = options.read_value(key, parser, "a length, such as `300px` or `50%`", css_length)?;
        Some(scale.map_or_else(|| length.clone(), |percent| format!("calc({length} * {percent} / 100)")))
    });
    let own_class = if directive.name == "figure" { String::new() } else { alignment(parser, directive) };
    let image = Inline::Image(Box::new(Image {
        width,
        height,
        scale: scale.filter(|_| !options.has("width") && !options.has("height")),
        classes: options.classes(&own_class, &["class"]),
        ..Image::new(reference, options.text("alt").unwrap_or(default_alt).to_owned())
    }));
    let Some(target) = options.get("target") else { return image };
    let reference = match target.strip_suffix('_').filter(|name| !name.contains('/')) {
        Some(name) => parser.reference(ReferenceKind::LocalName, name.trim_matches('`'), target.full_span()),
        // Sphinx's name for the folder of copied images: the link is to the image itself.
        None if target.contains("_images/") && !target.contains("://") => {
            parser.reference(ReferenceKind::File, name, target.full_span())
        }
        None => parser.reference(ReferenceKind::Address, target.replace('\n', ""), target.full_span()),
    };
    Inline::link(reference, vec![image])
}

pub(super) fn alignment(parser: &mut Parser, directive: &Directive) -> String {
    let side =
        directive.options.choice("align", parser, &["left", "center", "right", "top", "middle", "bottom", "default"]);
    side.map(|side| format!("align-{side}")).unwrap_or_default()
}
