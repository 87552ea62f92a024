//! Folds the events within a line of Markdown into inlines.

use std::mem;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::{Reader, attributes, substitution};
use crate::config::Extension;
use crate::document::{Image, Inline, Link, Reference, ReferenceKind, Style, normalize_name, plain_text};
use crate::parse::text::{BareUrls, curl_quotes, push_linkified};
use crate::parse::{directive, raw_html, role, template};
use crate::source::Span;

/// Of a role or a footnote.
const MAX_NAME_LENGTH: usize = 64;
const LONG_ADDRESS: usize = 500;
const MAX_PAGE_NAME_LENGTH: usize = 255;
const REPLACEMENTS: [(&str, &str); 10] = [
    ("(c)", "©"),
    ("(C)", "©"),
    ("(r)", "®"),
    ("(R)", "®"),
    ("(tm)", "™"),
    ("(TM)", "™"),
    ("+-", "±"),
    ("...", "…"),
    (" --- ", " — "),
    (" -- ", " – "),
];

pub fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => {
            matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. })
        }
        Event::End(_) | Event::Rule | Event::Html(_) => false,
        _ => true,
    }
}

/// Inlines in the making. Text events break at every character that could have been markup, so
/// they are joined before anything looks at the words.
#[derive(Default)]
struct InlineBuffer {
    content: Vec<Inline>,
    words: String,
    words_range: Range<usize>,
    /// Where in `content` each `[` stands that a `]{…}` could still close.
    brackets: Vec<usize>,
}

impl Reader<'_, '_> {
    /// Reads up to the next block, or the end of the enclosing element.
    pub(super) fn inlines(&mut self) -> Vec<Inline> {
        let mut buffer = InlineBuffer::default();
        while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event)) {
            self.inline(event, range, &mut buffer);
        }
        self.finish(buffer)
    }

    pub(super) fn enclosed_inlines(&mut self) -> Vec<Inline> {
        let content = self.inlines();
        self.events.next();
        content
    }

    /// Like [`Self::inlines`], but a line of nothing but text or code may be the name of a page.
    pub(super) fn index_lines(&mut self) -> Vec<Inline> {
        let mut content = Vec::new();
        while let Some(start) = self.events.peek().filter(|(event, _)| is_inline(event)).map(|(_, range)| range.start) {
            let (mut buffer, mut end) = (InlineBuffer::default(), start);
            let is_break = |event: &Event| matches!(event, Event::SoftBreak | Event::HardBreak);
            while let Some((event, range)) = self.events.next_if(|(event, _)| is_inline(event) && !is_break(event)) {
                end = range.end;
                self.inline(event, range, &mut buffer);
            }
            let line = self.finish(buffer);
            match &line[..] {
                [Inline::Text(name) | Inline::Code(name)] if name.len() <= MAX_PAGE_NAME_LENGTH => {
                    content.push(Inline::link(
                        Reference::new(ReferenceKind::ListedName, name.trim(), self.text.span(start..end)),
                        line,
                    ));
                }
                _ => content.extend(line),
            }
            let line_end = self.events.next_if(|(event, _)| is_break(event));
            content.extend(
                line_end.map(|(event, _)| if event == Event::HardBreak { Inline::Break } else { Inline::text("\n") }),
            );
        }
        content
    }

    fn finish(&mut self, mut buffer: InlineBuffer) -> Vec<Inline> {
        self.flush(&mut buffer);
        buffer.content.shrink_to_fit();
        buffer.content
    }

    fn inline(&mut self, event: Event, range: Range<usize>, buffer: &mut InlineBuffer) {
        if range.end <= self.consumed {
            if matches!(event, Event::Start(_)) {
                self.skip_element();
            }
            return;
        }
        let inline = match event {
            Event::Text(piece) => return self.words(self.original_text(&piece, range.clone()), range, buffer),
            Event::SoftBreak => return self.words("\n", range, buffer),
            Event::Code(code) => {
                let code = self.parser.unescape_values(&code);
                match self.role_before(range.start).filter(|name| buffer.words.ends_with(&format!("{{{name}}}"))) {
                    Some(name) => {
                        let start = range.start - name.len() - 2;
                        buffer.words.truncate(buffer.words.len() - name.len() - 2);
                        self.flush(buffer);
                        let shown = role::run(self.parser, name, &code, self.text.span(start..range.end));
                        self.role_texts.push(plain_text(&shown));
                        return buffer.content.extend(shown);
                    }
                    None => {
                        self.check_rst_role(range.clone());
                        self.with_attributes(Inline::Code(code.into_owned()), range.end)
                    }
                }
            }
            Event::InlineHtml(markup) => {
                self.flush(buffer);
                self.is_in_link = markup.starts_with("<a ") || (self.is_in_link && !markup.starts_with("</a"));
                let written = self.text.slice(range.clone());
                // Across lines of a quote, the written text holds the quote's marks.
                let markup = if *written == *markup {
                    written
                } else {
                    crate::source::Excerpt::detached(&*markup, self.text.span(range))
                };
                let markup = self.parser.unescape_values_in_html(markup);
                Inline::Html(Box::new(raw_html::read(self.parser, &markup)))
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) => {
                Inline::math(self.parser.unescape_values(&tex), self.text.span(range))
            }
            Event::FootnoteReference(label) => self.footnote_mention(&label, self.text.span(range)),
            Event::TaskListMarker(is_checked) => Inline::Checkbox(is_checked),
            Event::Start(tag) => {
                self.flush(buffer);
                let element = self.nested(range.clone(), |reader| Some(reader.element(tag, range)));
                return buffer.content.extend(element);
            }
            _ => Inline::Break,
        };
        self.flush(buffer);
        buffer.content.push(inline);
    }

    fn element(&mut self, tag: Tag, range: Range<usize>) -> Inline {
        let is_link = matches!(tag, Tag::Link { .. } | Tag::Image { .. });
        let was_in_link = self.is_in_link;
        self.is_in_link |= is_link;
        let content = self.enclosed_inlines();
        self.is_in_link = was_in_link;
        let span = self.text.span(range.clone());
        // An address from a link definition is copied for every use.
        if let Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. } = &tag
            && dest_url.len() + title.len() > range.len() + LONG_ADDRESS
            && !self.parser.try_grow_by(dest_url.len() + title.len(), &span)
        {
            return Inline::classed("", content);
        }
        let inline = match tag {
            Tag::Link { link_type, dest_url, title, .. } => {
                let (address, tooltip) = (self.parser.unescape_values(&dest_url), self.parser.unescape_values(&title));
                self.link(link_type, &address, tooltip.into_owned(), content, span)
            }
            Tag::Image { dest_url, title, .. } => {
                let reference =
                    self.parser.reference(ReferenceKind::File, self.parser.unescape_values(&dest_url), span);
                Inline::Image(Box::new(Image {
                    tooltip: self.parser.unescape_values(&title).into_owned(),
                    ..Image::new(reference, plain_text(&content))
                }))
            }
            Tag::Emphasis => return Inline::Styled(Style::Emphasis, content),
            Tag::Strong => return Inline::Styled(Style::Strong, content),
            // One tilde means "about" or a home folder far more often than a strike.
            _ if !self.text[range.clone()].starts_with("~~") => {
                return Inline::classed("", [vec![Inline::text("~")], content, vec![Inline::text("~")]].concat());
            }
            _ => return Inline::Styled(Style::Strikethrough, content),
        };
        self.with_attributes(inline, range.end)
    }

    fn link(&mut self, kind: LinkType, address: &str, tooltip: String, mut content: Vec<Inline>, span: Span) -> Inline {
        let (scheme, rest) = address.split_once(':').unwrap_or_default();
        let pattern = self.parser.config.settings.url_schemes.get(scheme);
        if kind == LinkType::Autolink && (pattern.is_some() || matches!(scheme, "project" | "path" | "inv")) {
            content.clear();
        }
        let (kind, name) = match (scheme, pattern) {
            (_, Some(pattern)) => return role::patterned_link(pattern, rest, content, span),
            _ if kind == LinkType::Email => (ReferenceKind::Address, format!("mailto:{address}")),
            ("project", _) => (ReferenceKind::Address, rest.to_owned()),
            ("path", _) => (ReferenceKind::File, rest.to_owned()),
            _ => (ReferenceKind::Address, address.to_owned()),
        };
        Inline::Link(Box::new(Link { reference: self.parser.reference(kind, name, span), content, tooltip }))
    }

    fn footnote_mention(&mut self, label: &str, span: Span) -> Inline {
        let label = normalize_name(label);
        self.parser.ids.reserve("");
        self.parser.footnotes.mention(&label);
        Inline::link(Reference::new(ReferenceKind::Footnote, label, span), Vec::new())
    }

    /// The `^label` at `offset`. pulldown-cmark knows only the notes of the text that it is given.
    fn footnote_defined_elsewhere(&mut self, offset: usize) -> Option<String> {
        let text = self.text;
        let near = &text[offset..text.floor_char_boundary(offset + MAX_NAME_LENGTH)];
        let (written, _) = near.strip_prefix('[').filter(|open| open.starts_with('^'))?.split_once(']')?;
        if self.text[..offset].ends_with('\\') {
            return None;
        }
        let label = normalize_name(written);
        if self.parser.definitions.footnotes.contains(&label) {
            return Some(written.to_owned());
        }
        self.parser.definitions.undefined_when_used.insert(label);
        self.check_undefined_footnote(written, offset..offset + written.len() + 2);
        None
    }

    /// The name in a `{name}` that ends at `offset`. The source is asked, since events hide escapes.
    fn role_before<'t>(&self, offset: usize) -> Option<&'t str>
    where
        Self: 't,
    {
        let text: &'t str = self.text;
        let before = text[text.ceil_char_boundary(offset.saturating_sub(MAX_NAME_LENGTH))..offset].strip_suffix('}')?;
        let (outside, name) = before.rsplit_once('{')?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:+.".contains(c));
        (is_name && !outside.ends_with(['\\', '$'])).then_some(name)
    }

    /// Applies the `{…}` at `offset`, if there is one.
    fn with_attributes(&mut self, mut inline: Inline, offset: usize) -> Inline {
        let text = self.text;
        let Some((attributes, length)) =
            self.parser.has_extension(Extension::AttrsInline).then(|| attributes::leading(&text[offset..])).flatten()
        else {
            return inline;
        };
        self.consumed = offset + length;
        let known: &[&str] = match inline {
            Inline::Image(_) => &["w", "width", "h", "height", "a", "align"],
            // These choose colours, or how a link opens, and change nothing that is said.
            Inline::Code(_) => &["l", "lexer", "language"],
            Inline::Link(_) => &["target", "rel"],
            _ => &[],
        };
        attributes.check(self.parser, known, &text.span(offset..offset + length));
        let mut classes = self.parser.unescape_values(&attributes.classes.join(" ")).into_owned();
        if let Inline::Image(image) = &mut inline {
            image.width = attributes.get(&["w", "width"]).and_then(directive::css_length);
            image.height = attributes.get(&["h", "height"]).and_then(directive::css_length);
            image.classes = mem::take(&mut classes)
                + &attributes.get(&["a", "align"]).map(|side| format!(" align-{side}")).unwrap_or_default();
        }
        let target = attributes
            .id
            .map(|id| self.parser.label(&self.parser.unescape_values(id), text.span(offset..offset + length)));
        if classes.is_empty() && target.is_none() {
            return inline;
        }
        let inner = match inline {
            Inline::Styled(Style::Class(_), bracketed) => bracketed,
            other => vec![other],
        };
        Inline::classed(
            &classes,
            target.map(|target| Inline::Target(Box::new(target))).into_iter().chain(inner).collect(),
        )
    }

    fn words(&mut self, piece: &str, range: Range<usize>, buffer: &mut InlineBuffer) {
        let skipped = self.consumed.saturating_sub(range.start);
        let (piece, start) = (piece.get(skipped..).unwrap_or(piece), range.start + skipped);
        if let Some(label) = (piece == "[").then(|| self.footnote_defined_elsewhere(start)).flatten() {
            self.flush(buffer);
            self.consumed = start + label.len() + 2;
            return buffer.content.push(self.footnote_mention(&label[1..], self.text.span(start..self.consumed)));
        }
        if self.parser.has_extension(Extension::AttrsInline) && matches!(piece, "[" | "]") {
            self.flush(buffer);
            if piece == "[" {
                buffer.brackets.push(buffer.content.len());
                return buffer.content.push(Inline::text(piece));
            }
            if let Some(open) = buffer.brackets.pop().filter(|_| attributes::leading(&self.text[range.end..]).is_some())
            {
                // Only the innermost pair makes a span, so that spans cannot nest without limit.
                buffer.brackets.clear();
                let inner = buffer.content.split_off(open).split_off(1);
                return buffer.content.push(self.with_attributes(Inline::classed("", inner), range.end));
            }
        }
        if buffer.words.is_empty() {
            buffer.words_range.start = start;
        }
        buffer.words_range.end = range.end;
        buffer.words.push_str(piece);
    }

    fn flush(&mut self, buffer: &mut InlineBuffer) {
        // A copy is as long as its text, whereas the buffer has room to spare, and pages are kept.
        let (mut words, mut range) = (buffer.words.clone(), buffer.words_range.clone());
        buffer.words.clear();
        if self.parser.has_extension(Extension::Substitution) && words.contains("{{") {
            let (mut taken, mut searched) = (0, range.start);
            for (at, _) in words.match_indices("{{") {
                let written =
                    self.text.get(searched..range.end).and_then(|rest| rest.find("{{")).map(|found| searched + found);
                searched = written.map_or(range.end, |written| written + 2);
                let Some(((name, length), written)) =
                    substitution::leading(&words[at..]).zip(written).filter(|_| at >= taken)
                else {
                    continue;
                };
                if let Some(value) = substitution::inline(self.parser, name, self.text.span(written..written + length))
                {
                    self.push_words(words[taken..at].to_owned(), range.start..written, &mut buffer.content);
                    buffer.content.extend(value);
                    (taken, range.start) = (at + length, written);
                }
            }
            words.drain(..taken);
        }
        self.push_words(words, range, &mut buffer.content);
    }

    fn push_words(&mut self, words: String, range: Range<usize>, content: &mut Vec<Inline>) {
        if self.parser.template_stack.is_empty() {
            return self.push_text(words, range, content);
        }
        for (index, part) in words.split(template::CONTENT).enumerate() {
            if index > 0 {
                content.extend(template::read_content(self.parser));
            }
            self.push_text(self.parser.unescape_values(part).into_owned(), range.clone(), content);
        }
    }

    fn push_text(&self, mut words: String, range: Range<usize>, content: &mut Vec<Inline>) {
        if words.is_empty() {
            return;
        }
        if self.parser.has_extension(Extension::Replacements) && !words.contains("://") {
            words =
                REPLACEMENTS.iter().fold(
                    words,
                    |words, (plain, sign)| if words.contains(plain) { words.replace(plain, sign) } else { words },
                );
        }
        if self.parser.has_extension(Extension::Smartquotes) && words.contains(['\'', '"']) {
            words = curl_quotes(&words, content.is_empty());
        }
        if self.is_in_link {
            content.push(Inline::Text(words))
        } else {
            push_linkified(content, words, self.text, range, BareUrls::Web)
        }
    }
}
