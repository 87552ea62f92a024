//! Finds the URLs, the ids and the text in raw HTML, and leaves the rest as it was written.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::Parser;
use crate::document::{Html, HtmlPart, ReferenceKind, is_url};
use crate::source::Excerpt;

pub fn read(parser: &Parser, markup: &Excerpt) -> Html {
    let Found { urls, anchors, text, .. } = scan(markup);
    let mut parts = Vec::new();
    let mut copied_length = 0;
    for Url { kind, address, range } in urls {
        let address = address.trim();
        let is_checkable = !address.is_empty() && (!is_url(address) || address.starts_with("http"));
        if is_checkable
            && markup.is_char_boundary(range.end)
            && let Some(before) = markup.get(copied_length..range.start)
        {
            copied_length = range.end;
            parts.push(HtmlPart::Markup(before.to_owned()));
            parts.push(HtmlPart::Url(parser.reference(kind, address, markup.span(range))));
        }
    }
    parts.push(HtmlPart::Markup(markup[copied_length..].to_owned()));
    Html { parts, anchors, text }
}

struct Url {
    kind: ReferenceKind,
    address: String,
    range: Range<usize>,
}

/// What the tokenizer has come across so far.
#[derive(Default)]
struct Found {
    urls: Vec<Url>,
    anchors: Vec<String>,
    text: String,
    last_tag: Vec<u8>,
    last_attribute: Vec<u8>,
}

fn scan(markup: &Excerpt) -> Found {
    let mut found = Found::default();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        found.add(event, span.start..span.end, markup);
        None::<()>
    });
    // Without this, the content of `script` and `style` would be searched for tags.
    emitter.naively_switch_states(true);
    // The callback does the work, and gives the tokenizer nothing to return.
    for _ in Tokenizer::new_with_emitter(&**markup, emitter) {}
    found
}

impl Found {
    fn add(&mut self, event: CallbackEvent, range: Range<usize>, markup: &Excerpt) {
        match event {
            CallbackEvent::OpenStartTag { name } => name.clone_into(&mut self.last_tag),
            CallbackEvent::EndTag { .. } => {
                self.last_tag.clear();
                self.text.push(' ');
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut self.last_attribute),
            CallbackEvent::AttributeValue { value } => {
                self.add_attribute_value(String::from_utf8_lossy(value).into_owned(), range, markup);
            }
            CallbackEvent::String { value } if !matches!(&self.last_tag[..], b"script" | b"style") => {
                self.text += &String::from_utf8_lossy(value);
            }
            _ => {}
        }
    }

    fn add_attribute_value(&mut self, value: String, range: Range<usize>, markup: &Excerpt) {
        match (&self.last_tag[..], &self.last_attribute[..]) {
            (_, b"id") | (b"a", b"name") => self.anchors.push(value),
            (b"a" | b"area", b"href") | (b"iframe", b"src") => {
                self.urls.push(Url { kind: ReferenceKind::Address, address: value, range });
            }
            (_, b"src" | b"poster") | (b"link", b"href") | (b"object", b"data") => {
                self.urls.push(Url { kind: ReferenceKind::File, address: value, range });
            }
            (_, b"srcset") => self.add_source_set(markup.get(range).unwrap_or_default(), markup),
            _ => {}
        }
    }

    /// Adds the images in a list such as `small.png 1x, large.png 2x`.
    fn add_source_set(&mut self, list: &str, markup: &Excerpt) {
        // A data URL has commas of its own.
        if list.contains("data:") {
            return;
        }
        for candidate in list.split(',') {
            if let Some(name) = candidate.split_whitespace().next() {
                self.urls.push(Url {
                    kind: ReferenceKind::File,
                    address: name.to_owned(),
                    range: markup.range_of(name),
                });
            }
        }
    }
}
