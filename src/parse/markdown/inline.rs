//! Reads Markdown's inline markup: emphasis, code, roles, links, images and inline HTML.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::Reader;
use super::words::InlineBuffer;
use crate::document::{Image, Inline, Link, Reference, ReferenceKind, Style, normalize_name, plain_text};
use crate::parse::{raw_html, role};
use crate::source::{Excerpt, Span};

const MAX_ROLE_NAME_LENGTH: usize = 64;
/// A link whose address is this much longer than the link's own source counts towards the page's size.
const LONG_ADDRESS_BYTES: usize = 500;
const MAX_PAGE_NAME_LENGTH: usize = 255;

pub fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. })
        }
        Event::End(_) | Event::Rule | Event::Html(_) => false,
        _ => true,
    }
}

fn is_line_break(event: &Event) -> bool {
    matches!(event, Event::SoftBreak | Event::HardBreak)
}

impl Reader<'_, '_> {
    /// Reads up to the next block, or the end of the enclosing element.
    pub(super) fn inlines(&mut self) -> Vec<Inline> {
        let mut buffer = self.new_buffer();
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            self.inline(event, range, &mut buffer);
        }
        self.finish(buffer)
    }

    /// Reads the content of the element that has just started, and its end.
    pub(super) fn enclosed_inlines(&mut self) -> Vec<Inline> {
        let content = self.inlines();
        self.events.next();
        content
    }

    /// Like [`Self::inlines`], but a line of nothing but text or code may be the name of a page.
    pub(super) fn index_lines(&mut self) -> Vec<Inline> {
        let mut content = Vec::new();
        while let Some((event, range)) = self.events.peek()
            && is_inline(event)
        {
            let mut line_range = range.start..range.start;
            let mut buffer = self.new_buffer();
            while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event) && !is_line_break(event))
            {
                line_range.end = range.end;
                self.inline(event, range, &mut buffer);
            }
            let line = self.finish(buffer);
            match &line[..] {
                [Inline::Text(name) | Inline::Code(name)] if name.len() <= MAX_PAGE_NAME_LENGTH => {
                    let reference = Reference::new(ReferenceKind::ListedName, name.trim(), self.text.span(line_range));
                    content.push(Inline::link(reference, line));
                }
                _ => content.extend(line),
            }
            match self.events.next_if(|(event, _)| is_line_break(event)) {
                Some((Event::HardBreak, _)) => content.push(Inline::Break),
                Some(_) => content.push(Inline::text("\n")),
                None => {}
            }
        }
        content
    }

    fn inline(&mut self, event: Event, range: Range<usize>, buffer: &mut InlineBuffer) {
        if range.end <= self.markup_end {
            if matches!(event, Event::Start(_)) {
                self.skip_element();
            }
            return;
        }
        match event {
            Event::Text(piece) => self.add_text(self.original_text(&piece, range.clone()), range, buffer),
            Event::SoftBreak => self.add_text("\n", range, buffer),
            Event::Code(code) => self.code_or_role(&code, range, buffer),
            Event::InlineHtml(markup) => {
                self.flush_words(buffer);
                buffer.content.push(self.inline_html(&markup, range));
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                let formula = Inline::math(self.parser.unescape_values(&tex), self.text.span(range));
                self.add_inline(formula, buffer);
            }
            Event::FootnoteReference(label) => {
                let mention = self.footnote_mention(&label, self.text.span(range));
                self.add_inline(mention, buffer);
            }
            Event::TaskListMarker(is_checked) => self.add_inline(Inline::Checkbox(is_checked), buffer),
            Event::Start(tag) => {
                self.flush_words(buffer);
                self.nested(range.clone(), |reader| buffer.content.push(reader.element(tag, range)));
            }
            _ => self.add_inline(Inline::Break, buffer),
        }
    }

    /// To pulldown-cmark, a role is the text `{name}` and then a code span.
    fn code_or_role(&mut self, code: &str, range: Range<usize>, buffer: &mut InlineBuffer) {
        let code = self.parser.unescape_values(code);
        if let Some(name) = role_name_before(self.text, range.start)
            && buffer.remove_from_end(&format!("{{{name}}}"))
        {
            self.flush_words(buffer);
            let start = range.start - name.len() - "{}".len();
            let shown = role::run(self.parser, name, &code, self.text.span(start..range.end));
            self.role_texts.push(plain_text(&shown));
            buffer.content.extend(shown);
            return;
        }
        self.check_rst_role(range.clone());
        // As many backquotes and spaces stand before the code as after it.
        let code_start = range.start + range.len().saturating_sub(code.len()) / 2;
        let code = self.with_attributes(Inline::Code(self.text.share(code_start, &code)), range.end);
        self.add_inline(code, buffer);
    }

    fn inline_html(&mut self, markup: &str, range: Range<usize>) -> Inline {
        if markup.starts_with("<a ") {
            self.is_in_link = true;
        } else if markup.starts_with("</a") {
            self.is_in_link = false;
        }
        // The source differs if the tag spans lines of a quote, because it then holds the quote's marks.
        let markup = if &self.text[range.clone()] == markup {
            self.text.slice(range)
        } else {
            Excerpt::detached(markup, self.text.span(range))
        };
        let markup = self.parser.unescape_values_in_html(markup);
        Inline::Html(Box::new(raw_html::read(self.parser, &markup)))
    }

    /// Reads the inline element that `tag` has just started.
    fn element(&mut self, tag: Tag, range: Range<usize>) -> Inline {
        let was_in_link = self.is_in_link;
        self.is_in_link |= matches!(tag, Tag::Link { .. } | Tag::Image { .. });
        let content = self.enclosed_inlines();
        self.is_in_link = was_in_link;

        let span = self.text.span(range.clone());
        // An address from a link definition is copied for every use.
        if let Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. } = &tag
            && dest_url.len() + title.len() > range.len() + LONG_ADDRESS_BYTES
            && !self.parser.try_grow_by(dest_url.len() + title.len(), &span)
        {
            return Inline::classed("", content);
        }
        match tag {
            Tag::Link { link_type, dest_url, title, .. } => {
                let link = self.link(link_type, &dest_url, &title, content, span);
                self.with_attributes(link, range.end)
            }
            Tag::Image { dest_url, title, .. } => {
                let image = self.image(&dest_url, &title, &content, span);
                self.with_attributes(image, range.end)
            }
            Tag::Emphasis => Inline::styled(Style::Emphasis, content),
            Tag::Strong => Inline::styled(Style::Strong, content),
            _ if self.text[range].starts_with("~~") => Inline::styled(Style::Strikethrough, content),
            // One tilde means "about" or a home folder far more often than a strike.
            _ => Inline::classed("", [vec![Inline::text("~")], content, vec![Inline::text("~")]].concat()),
        }
    }

    fn link(&self, link_type: LinkType, address: &str, tooltip: &str, mut content: Vec<Inline>, span: Span) -> Inline {
        let address = self.parser.unescape_values(address);
        let (scheme, after_scheme) = address.split_once(':').unwrap_or_default();
        let pattern = self.parser.config.settings.url_schemes.get(scheme);
        // `<project:guide.md>` shows the title of what it leads to, and not its own text.
        if link_type == LinkType::Autolink && (pattern.is_some() || matches!(scheme, "project" | "path" | "inv")) {
            content.clear();
        }
        if let Some(pattern) = pattern {
            return role::patterned_link(pattern, after_scheme, content, span);
        }
        let reference = match scheme {
            _ if link_type == LinkType::Email => {
                self.parser.reference(ReferenceKind::Address, format!("mailto:{address}"), span)
            }
            "project" => self.parser.reference(ReferenceKind::Address, after_scheme, span),
            "path" => self.parser.reference(ReferenceKind::File, after_scheme, span),
            _ => self.parser.reference(ReferenceKind::Address, &*address, span),
        };
        let tooltip = self.parser.unescape_values(tooltip).into_owned();
        Inline::Link(Box::new(Link { reference, content, tooltip }))
    }

    fn image(&self, address: &str, tooltip: &str, description: &[Inline], span: Span) -> Inline {
        let reference = self.parser.reference(ReferenceKind::File, self.parser.unescape_values(address), span);
        let mut image = Image::new(reference, plain_text(description));
        image.tooltip = self.parser.unescape_values(tooltip).into_owned();
        Inline::Image(Box::new(image))
    }

    pub(super) fn footnote_mention(&mut self, label: &str, span: Span) -> Inline {
        let label = normalize_name(label);
        self.parser.ids.reserve_unnamed();
        self.parser.footnotes.mention(&label);
        Inline::link(Reference::new(ReferenceKind::Footnote, label, span), Vec::new())
    }
}

/// The name in a `{name}` that ends at `offset`. It is read from the source, because events do not show escapes.
fn role_name_before(text: &str, offset: usize) -> Option<&str> {
    let earliest_start = text.ceil_char_boundary(offset.saturating_sub(MAX_ROLE_NAME_LENGTH));
    let (before, name) = text[earliest_start..offset].strip_suffix('}')?.rsplit_once('{')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:+.".contains(c));
    if is_name && !before.ends_with(['\\', '$']) { Some(name) } else { None }
}
