//! The directives of sphinx-design. The small ones are here: dropdowns, steps, buttons and `article-info`.

pub mod card;
pub mod grid;
pub mod tabs;

use super::{Directive, Parser};
use crate::document::{Block, Image, Inline, Link, List, Numbering, PanelKind, Reference, ReferenceKind, TargetKind};
use crate::parse::role::check_octicon;
use crate::source::Excerpt;

pub fn dropdown(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let mut title = Vec::new();
    if let Some(icon) = options.get("icon") {
        check_octicon(parser, icon, icon.full_span());
        title.push(Inline::Icon(icon.to_string()));
    }
    title.extend(parser.inlines(&directive.argument));
    let classes = options.classes(&options.prefixed("color-", "color"), &["class-container"]);
    let kind = PanelKind::Dropdown { is_open: options.has("open") };
    vec![directive.panel(kind, &classes, title, parser.blocks(&directive.body))]
}

pub fn steps(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let start = directive.options.number::<u32>("start", parser).unwrap_or(1).into();
    let blocks = parser.blocks(&directive.body);
    // Each block is an item, together with the labels before it.
    let items = blocks.split_inclusive(|block| !matches!(block, Block::Target(_))).map(<[Block]>::to_vec).collect();
    vec![Block::List(Box::new(List { numbering: Some(Numbering { start, style: '1' }), items }))]
}

pub fn step(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let title = parser.inlines(&directive.argument);
    vec![directive.panel(PanelKind::Group, "", title, parser.blocks(&directive.body))]
}

/// `button-link` and `button-ref`.
pub fn button(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let link_type = if directive.name == "button-link" {
        "url"
    } else {
        options.choice("ref-type", parser, &["any", "ref", "doc", "myst"]).unwrap_or("any")
    };
    let link = Link {
        reference: typed_reference(parser, &directive.argument, link_type),
        content: parser.inlines(&directive.body),
        tooltip: options.text("tooltip").unwrap_or_default().into(),
    };
    let color = options.text("color").unwrap_or("primary");
    let flags = flag_classes(directive, &["outline", "expand", "click-parent"]);
    let classes = options.classes(&format!("button color-{color} {flags}"), &["class"]);
    let button = Block::Paragraph(vec![Inline::classed(&classes, vec![Inline::Link(Box::new(link))])]);
    match options.text("align") {
        Some(side) => vec![Block::group(format!("sd-text-{side}"), vec![button])],
        None => vec![button],
    }
}

pub fn article_info(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let mut blocks = Vec::new();
    if let Some(file) = options.get("avatar") {
        let mut avatar = image(parser, file, options.text("avatar-alt").or(options.text("author")), "avatar");
        if let Some(address) = options.get("avatar-link") {
            avatar = Inline::link(typed_reference(parser, address, "url"), vec![avatar]);
        }
        blocks.push(Block::Plain(vec![avatar]));
    }
    for (key, icon) in [("author", None), ("date", Some("calendar")), ("read-time", Some("clock"))] {
        let Some(value) = options.get(key) else { continue };
        let mut line = parser.inlines(value);
        if let Some(icon) = icon {
            line.insert(0, Inline::Icon(icon.into()));
        }
        blocks.push(Block::Paragraph(line));
    }
    vec![Block::group(options.classes("article-info", &["class-container"]), blocks)]
}

/// The options among `keys` that are on, as classes.
fn flag_classes(directive: &Directive, keys: &[&str]) -> String {
    keys.iter().copied().filter(|key| directive.options.has(key)).collect::<Vec<_>>().join(" ")
}

fn image(parser: &Parser, file: &Excerpt, alt: Option<&str>, classes: &str) -> Inline {
    let reference = parser.reference(ReferenceKind::File, &**file, file.full_span());
    Inline::Image(Box::new(Image { classes: classes.into(), ..Image::new(reference, alt.unwrap_or_default().into()) }))
}

/// `link_type` is a value of the options `link-type` and `ref-type`.
fn typed_reference(parser: &Parser, target: &Excerpt, link_type: &str) -> Reference {
    let kind = match link_type {
        "url" | "myst" => ReferenceKind::Address,
        "doc" => ReferenceKind::Page,
        "ref" => ReferenceKind::Target(TargetKind::Label),
        _ => ReferenceKind::Any,
    };
    parser.reference(kind, target.replace('\n', ""), target.full_span())
}
