//! Cards, which may have images, a header and a footer around their body.

use super::{Directive, Parser, image, typed_reference};
use crate::document::{Block, Panel, PanelKind};
use crate::source::Excerpt;

const MIN_RULE_LENGTH: usize = 3;

/// The text of each part of a card.
struct Parts {
    header: Option<Excerpt>,
    body: Excerpt,
    footer: Option<Excerpt>,
}

pub fn card(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let parts = split_parts(directive);
    let mut blocks = Vec::new();
    blocks.extend(picture(parser, directive, "img-background"));
    blocks.extend(picture(parser, directive, "img-top"));
    if let Some(header) = &parts.header {
        blocks.push(Block::group(options.classes("card-header", &["class-header"]), parser.blocks(header)));
    }

    let title = parser.inlines(&directive.argument);
    let mut body = parser.blocks(&parts.body);
    // A header or a footer may also be a directive of its own, anywhere in the body.
    blocks.extend(take_panels(&mut body, "card-header"));
    let footers = take_panels(&mut body, "card-footer");
    let classes = options.classes("card-body", &["class-body"]);
    blocks.push(Block::Panel(Box::new(Panel { kind: PanelKind::Group, classes, title, body })));
    blocks.extend(footers);

    if let Some(footer) = &parts.footer {
        blocks.push(Block::group(options.classes("card-footer", &["class-footer"]), parser.blocks(footer)));
    }
    blocks.extend(picture(parser, directive, "img-bottom"));

    let link_type = options.choice("link-type", parser, &["url", "doc", "ref", "any"]).unwrap_or("url");
    let link = options.get("link").map(|target| typed_reference(parser, target, link_type));
    let classes = options.classes(&options.prefixed("sd-text-", "text-align"), &["class-card"]);
    vec![directive.panel(PanelKind::Card { link }, &classes, Vec::new(), blocks)]
}

/// A line of `^^^` ends the header, and one of `+++` starts the footer. Without them, options may give the two.
fn split_parts(directive: &Directive) -> Parts {
    let text = &directive.body;
    let mut header = directive.options.get("header").cloned();
    let mut footer = directive.options.get("footer").cloned();
    let mut body = 0..text.len();
    if let Some(rule) = text.lines().find(|line| is_rule(line, '^')) {
        let rule = text.range_of(rule);
        header = Some(text.slice(0..rule.start));
        body.start = rule.end;
    }
    if let Some(rule) = text[body.clone()].lines().rfind(|line| is_rule(line, '+')) {
        let rule = text.range_of(rule);
        footer = Some(text.slice(rule.end..text.len()));
        body.end = rule.start;
    }
    Parts { header, body: text.slice(body), footer }
}

fn is_rule(line: &str, mark: char) -> bool {
    let line = line.trim_end();
    line.len() >= MIN_RULE_LENGTH && line.chars().all(|c| c == mark)
}

/// The image that the option `key` names.
fn picture(parser: &Parser, directive: &Directive, key: &str) -> Option<Block> {
    let file = directive.options.get(key)?;
    Some(Block::Plain(vec![image(parser, file, directive.options.text("img-alt"), &format!("card-{key}"))]))
}

/// Takes the panels whose first class is `class` out of `blocks`.
fn take_panels(blocks: &mut Vec<Block>, class: &str) -> Vec<Block> {
    let is_wanted =
        |block: &mut Block| matches!(block, Block::Panel(panel) if panel.classes.split(' ').next() == Some(class));
    blocks.extract_if(.., is_wanted).collect()
}
