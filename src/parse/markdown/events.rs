//! Runs pulldown-cmark on a piece of a page.
//!
//! The body of each directive is parsed on its own, but link definitions hold for the whole page. So they are
//! handed to pulldown-cmark and taken from it here.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options};

use crate::config::Extension;
use crate::document::normalize_name;
use crate::parse::Parser;
use crate::parse::definitions::LinkDefinition;

const USUAL_BYTES_PER_EVENT: usize = 24;

pub struct Parsed<'t> {
    pub events: Vec<(Event<'t>, Range<usize>)>,
    /// The label and the place of each `[text][label]` and `[label][]` that nothing defines.
    pub undefined_links: Vec<(String, Range<usize>)>,
}

pub fn parse<'t>(parser: &mut Parser, text: &'t str) -> Parsed<'t> {
    let options = options(parser);
    let may_grow = parser.may_grow();
    let definitions = &mut parser.definitions;
    let mut undefined_links = Vec::new();
    let find_elsewhere_in_page = |link: BrokenLink| {
        let label = normalize_name(&link.reference);
        match definitions.links.get(&label) {
            Some(found) if may_grow => return Some((found.address.clone().into(), found.tooltip.clone().into())),
            None if matches!(link.link_type, LinkType::Reference | LinkType::Collapsed) => {
                undefined_links.push((link.reference.to_string(), link.span));
            }
            _ => {}
        }
        definitions.undefined_when_used.insert(label);
        None
    };
    let reading = pulldown_cmark::Parser::new_with_broken_link_callback(text, options, Some(find_elsewhere_in_page))
        .into_offset_iter();

    let mut defined_here = Vec::new();
    for (label, link) in reading.reference_definitions().iter() {
        let tooltip = link.title.as_deref().unwrap_or_default().to_owned();
        defined_here.push((normalize_name(label), LinkDefinition { address: link.dest.to_string(), tooltip }));
    }
    let mut events = Vec::with_capacity(text.len() / USUAL_BYTES_PER_EVENT);
    events.extend(reading);
    for (label, definition) in defined_here {
        definitions.links.entry(label).or_insert(definition);
    }
    Parsed { events, undefined_links }
}

fn options(parser: &Parser) -> Options {
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    options.set(Options::ENABLE_MATH, parser.has_extension(Extension::Dollarmath));
    options.set(Options::ENABLE_DEFINITION_LIST, parser.has_extension(Extension::Deflist));
    options
}
