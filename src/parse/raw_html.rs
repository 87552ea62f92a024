//! Finds the URLs, the ids and the text in raw HTML, and leaves the rest as it was written.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::Parser;
use crate::document::{Html, HtmlPart, ReferenceKind, is_url};
use crate::source::Excerpt;

pub fn read(parser: &Parser, markup: &Excerpt) -> Html {
    let mut html = Html::default();
    let (mut tag, mut attribute) = (Vec::new(), Vec::new());
    let mut urls: Vec<(ReferenceKind, String, Range<usize>)> = Vec::new();
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => name.clone_into(&mut tag),
            CallbackEvent::EndTag { .. } => {
                tag.clear();
                html.text.push(' ');
            }
            CallbackEvent::AttributeName { name } => name.clone_into(&mut attribute),
            CallbackEvent::AttributeValue { value } => {
                let value = String::from_utf8_lossy(value).into_owned();
                let range = span.start..span.end;
                match (&tag[..], &attribute[..]) {
                    (_, b"id") | (b"a", b"name") => html.anchors.push(value),
                    (b"a" | b"area", b"href") | (b"iframe", b"src") => {
                        urls.push((ReferenceKind::Address, value, range))
                    }
                    (_, b"src" | b"poster") | (b"link", b"href") | (b"object", b"data") => {
                        urls.push((ReferenceKind::File, value, range))
                    }
                    (_, b"srcset") => {
                        let candidates =
                            markup.get(range).filter(|set| !set.contains("data:")).unwrap_or_default().split(',');
                        let names = candidates.filter_map(|candidate| candidate.split_whitespace().next());
                        urls.extend(names.map(|name| (ReferenceKind::File, name.to_owned(), markup.range_of(name))));
                    }
                    _ => {}
                }
            }
            CallbackEvent::String { value } if !matches!(&tag[..], b"script" | b"style") => {
                html.text += &String::from_utf8_lossy(value)
            }
            _ => {}
        }
        None::<()>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(&**markup, emitter).for_each(drop);

    let mut written = 0;
    for (kind, url, range) in urls {
        let url = url.trim();
        let is_checkable = !url.is_empty() && (!is_url(url) || url.starts_with("http"));
        if let Some(before) =
            markup.get(written..range.start).filter(|_| is_checkable && markup.is_char_boundary(range.end))
        {
            html.parts.push(HtmlPart::Markup(before.to_owned()));
            written = range.end;
            html.parts.push(HtmlPart::Url(parser.reference(kind, url, markup.span(range))));
        }
    }
    html.parts.push(HtmlPart::Markup(markup[written..].to_owned()));
    html
}
