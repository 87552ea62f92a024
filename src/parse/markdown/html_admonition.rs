//! MyST's `html_admonition`: `<div class="admonition tip">` with Markdown in it, which GitHub also shows.

use std::ops::Range;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::document::Block;
use crate::parse::Parser;
use crate::parse::directive::{self, Directive, Options};
use crate::source::Excerpt;

/// A start tag or an end tag.
struct Tag {
    name: String,
    is_end: bool,
    class: String,
    /// The value of its `name` attribute.
    label: String,
    range: Range<usize>,
}

/// `None` unless the HTML block consists of admonitions.
pub fn read(parser: &mut Parser, markup: &Excerpt) -> Option<Vec<Block>> {
    if !markup.trim_start().starts_with("<div") || !markup.contains("admonition") {
        return None;
    }
    let tags = tags(markup);
    let mut admonitions = Vec::new();
    let mut rest = &tags[..];
    let mut end = 0;
    while let Some(opening) = rest.first() {
        let is_admonition = opening.name == "div" && opening.has_class("admonition");
        if !is_admonition || !markup[end..opening.range.start].trim().is_empty() {
            return None;
        }
        let (element, after) = split_element(rest)?;
        admonitions.push(as_directive(markup, element)?);
        end = element.last()?.range.end;
        rest = after;
    }
    if !markup[end..].trim().is_empty() {
        return None;
    }
    let mut blocks = Vec::new();
    for admonition in admonitions {
        blocks.extend(directive::run(parser, admonition));
    }
    Some(blocks)
}

impl Tag {
    fn has_class(&self, wanted: &str) -> bool {
        self.class.split_whitespace().any(|class| class == wanted)
    }
}

/// The `div` and `p` tags. Other tags are part of the Markdown.
fn tags(markup: &str) -> Vec<Tag> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tags = Vec::new();
    for token in Tokenizer::new_with_emitter(markup, DefaultEmitter::<usize>::new_with_span()).flatten() {
        match token {
            Token::StartTag(tag) => {
                let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| text(value));
                tags.push(Tag {
                    name: text(&tag.name),
                    is_end: false,
                    class: attribute("class").unwrap_or_default(),
                    label: attribute("name").unwrap_or_default(),
                    range: tag.span.start..tag.span.end,
                });
            }
            Token::EndTag(tag) => tags.push(Tag {
                name: text(&tag.name),
                is_end: true,
                class: String::new(),
                label: String::new(),
                range: tag.span.start..tag.span.end,
            }),
            _ => {}
        }
    }
    tags.retain(|tag| matches!(&*tag.name, "div" | "p") && markup.get(tag.range.clone()).is_some());
    tags
}

/// The tags from the first through its end tag, and those after that.
fn split_element(tags: &[Tag]) -> Option<(&[Tag], &[Tag])> {
    let mut open = 0;
    for (index, tag) in tags.iter().enumerate().filter(|(_, tag)| tag.name == tags[0].name) {
        open += if tag.is_end { -1 } else { 1 };
        if open <= 0 {
            return Some(tags.split_at(index + 1));
        }
    }
    None
}

/// The `admonition` directive that says the same as `element`.
fn as_directive(markup: &Excerpt, element: &[Tag]) -> Option<Directive> {
    let [opening, inner @ .., closing] = element else { return None };
    let span = markup.span(opening.range.clone());
    let mut title = Excerpt::detached("Note", span.clone());
    let mut inner = inner;
    let mut start = opening.range.end;
    if let Some(first) = inner.first()
        && (first.has_class("title") || first.has_class("admonition-title"))
        && markup[start..first.range.start].trim().is_empty()
    {
        let (heading, after) = split_element(inner)?;
        inner = after;
        let last = heading.last()?;
        title = markup.slice(first.range.end..last.range.start).trimmed();
        start = last.range.end;
    }
    // The tags of a paragraph become the blank lines of Markdown.
    let mut body = markup.empty_at(start);
    for tag in inner.iter().filter(|tag| tag.name == "p").chain([closing]) {
        body.push(markup, markup.range_of(markup[start..tag.range.start].trim()));
        body.push_filler("\n\n");
        start = tag.range.end;
    }
    let classes: Vec<&str> = opening.class.split_whitespace().filter(|class| *class != "admonition").collect();
    let fields = format!(":class: {}\n:name: {}", classes.join(" "), opening.label.replace('\n', " "));
    let (options, _) = Options::from_fields(&Excerpt::detached(fields, span.clone()));
    Some(Directive::new(Excerpt::detached("admonition", span), title, options, body))
}
