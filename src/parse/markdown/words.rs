//! Handles what pulldown-cmark takes for plain text, in which MyST has more to find: substitutions, spans in
//! brackets, typographic signs and bare URLs.

use std::borrow::Cow;
use std::ops::Range;

use super::{Reader, attributes, substitution};
use crate::config::Extension;
use crate::document::{Inline, normalize_name};
use crate::parse::bare_urls::{BareUrls, push_linkified};
use crate::parse::template;
use crate::parse::text::{at_most, find_next, split_enclosed};

const MAX_FOOTNOTE_MENTION_LENGTH: usize = 64;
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

/// The inlines that have been read so far. Text events break at every character that could have been markup, so
/// they are joined before anything looks at the words.
#[derive(Default)]
pub struct InlineBuffer {
    pub content: Vec<Inline>,
    /// The text that follows `content`, and where it stands in the source.
    words: String,
    words_range: Range<usize>,
    /// Where in `content` each `[` stands that a `]{…}` could still close.
    open_brackets: Vec<usize>,
}

impl InlineBuffer {
    /// Removes `markup` from the end of the words, and says whether it was there.
    pub fn remove_from_end(&mut self, markup: &str) -> bool {
        let Some(before) = self.words.strip_suffix(markup) else { return false };
        self.words.truncate(before.len());
        true
    }
}

impl Reader<'_, '_> {
    pub(super) fn add_inline(&mut self, inline: Inline, buffer: &mut InlineBuffer) {
        self.flush_words(buffer);
        buffer.content.push(inline);
    }

    pub(super) fn add_text(&mut self, piece: &str, range: Range<usize>, buffer: &mut InlineBuffer) {
        let already_read = self.markup_end.saturating_sub(range.start);
        let piece = piece.get(already_read..).unwrap_or(piece);
        let start = range.start + already_read;
        let is_markup = match piece {
            "[" => self.try_footnote_mention(start, buffer) || self.try_open_span(buffer),
            "]" => self.try_close_span(range.end, buffer),
            _ => false,
        };
        if is_markup {
            return;
        }
        if buffer.words.is_empty() {
            buffer.words_range.start = start;
        }
        buffer.words_range.end = range.end;
        buffer.words.push_str(piece);
    }

    /// Reads a `[^label]` at `start` whose note is defined in another piece of the page. pulldown-cmark knows only
    /// the notes in the text that it is given.
    fn try_footnote_mention(&mut self, start: usize, buffer: &mut InlineBuffer) -> bool {
        let text = self.text;
        let nearby = at_most(&text[start..], MAX_FOOTNOTE_MENTION_LENGTH);
        let Some((written, _)) = split_enclosed(nearby, '[', ']') else { return false };
        let Some(label) = written.strip_prefix('^') else { return false };
        if text[..start].ends_with('\\') {
            return false;
        }
        let range = start..start + written.len() + "[]".len();
        let key = normalize_name(written);
        if !self.parser.definitions.footnotes.contains(&key) {
            self.parser.definitions.undefined_when_used.insert(key);
            self.check_undefined_footnote(label, range);
            return false;
        }
        self.flush_words(buffer);
        self.markup_end = range.end;
        buffer.content.push(self.footnote_mention(label, text.span(range)));
        true
    }

    /// Notes a `[` that may start `[text]{.class}`. It is shown as text unless such a span closes.
    fn try_open_span(&mut self, buffer: &mut InlineBuffer) -> bool {
        if !self.parser.has_extension(Extension::AttrsInline) {
            return false;
        }
        self.flush_words(buffer);
        buffer.open_brackets.push(buffer.content.len());
        buffer.content.push(Inline::text("["));
        true
    }

    /// Makes a span of the content since the last `[`, if an attribute list follows the `]` that ends at `end`.
    fn try_close_span(&mut self, end: usize, buffer: &mut InlineBuffer) -> bool {
        if !self.parser.has_extension(Extension::AttrsInline) {
            return false;
        }
        self.flush_words(buffer);
        let Some(bracket) = buffer.open_brackets.pop() else { return false };
        if attributes::leading(&self.text[end..]).is_none() {
            return false;
        }
        // Only the innermost pair makes a span, so that spans cannot nest without limit.
        buffer.open_brackets.clear();
        let inside = buffer.content.split_off(bracket + 1);
        buffer.content[bracket] = self.with_attributes(Inline::classed("", inside), end);
        true
    }

    /// An empty buffer, to be given back with [`Self::finish`].
    pub(super) fn new_buffer(&mut self) -> InlineBuffer {
        self.spare_buffers.pop().unwrap_or_default()
    }

    /// Returns the buffer's inlines in a list of their exact size, and keeps the buffer for its next use.
    pub(super) fn finish(&mut self, mut buffer: InlineBuffer) -> Vec<Inline> {
        self.flush_words(&mut buffer);
        let mut content = Vec::with_capacity(buffer.content.len());
        content.append(&mut buffer.content);
        buffer.open_brackets.clear();
        self.spare_buffers.push(buffer);
        content
    }

    /// Turns the buffer's words into inlines.
    pub(super) fn flush_words(&mut self, buffer: &mut InlineBuffer) {
        if buffer.words.is_empty() {
            return;
        }
        let range = buffer.words_range.clone();
        if self.parser.has_extension(Extension::Substitution) && buffer.words.contains("{{") {
            self.push_with_substitutions(&buffer.words, range, &mut buffer.content);
        } else {
            self.push_words(&buffer.words, range, &mut buffer.content);
        }
        buffer.words.clear();
    }

    fn push_with_substitutions(&mut self, words: &str, mut range: Range<usize>, content: &mut Vec<Inline>) {
        let mut pushed_length = 0;
        // The words have lost their escapes, so each `{{` is also searched for in the source, to learn its position.
        let mut unsearched = range.clone();
        for (offset, braces) in words.match_indices("{{") {
            let Some(in_source) = find_next(self.text, &mut unsearched, braces) else { break };
            if offset < pushed_length {
                continue;
            }
            let Some((name, length)) = substitution::leading(&words[offset..]) else { continue };
            let span = self.text.span(in_source.start..in_source.start + length);
            let Some(value) = substitution::inline(self.parser, name, span) else { continue };
            self.push_words(&words[pushed_length..offset], range.start..in_source.start, content);
            content.extend(value);
            pushed_length = offset + length;
            range.start = in_source.start;
        }
        self.push_words(&words[pushed_length..], range, content);
    }

    /// In a template's output, the words may hold the values and the content that the template has printed.
    fn push_words(&mut self, words: &str, range: Range<usize>, content: &mut Vec<Inline>) {
        if !self.parser.is_in_template() {
            self.push_text(words, range, content);
            return;
        }
        for (index, part) in words.split(template::CONTENT).enumerate() {
            if index > 0 {
                content.extend(template::read_content(self.parser));
            }
            self.push_text(&self.parser.unescape_values(part), range.clone(), content);
        }
    }

    fn push_text(&self, words: &str, range: Range<usize>, content: &mut Vec<Inline>) {
        if words.is_empty() {
            return;
        }
        let mut words = Cow::Borrowed(words);
        if self.parser.has_extension(Extension::Replacements) && !words.contains("://") {
            for (typed, sign) in REPLACEMENTS {
                if words.contains(typed) {
                    words = words.replace(typed, sign).into();
                }
            }
        }
        if self.parser.has_extension(Extension::Smartquotes) && words.contains(['\'', '"']) {
            let starts_line = content.is_empty();
            words = curl_quotes(&words, starts_line).into();
        }
        if self.is_in_link {
            content.push(Inline::Text(self.text.share(range.start, &words)));
        } else {
            push_linkified(content, &words, self.text, range, BareUrls::Web);
        }
    }
}

/// A quote opens after a space or a bracket, and closes anywhere else.
fn curl_quotes(text: &str, starts_line: bool) -> String {
    let mut curled = String::with_capacity(text.len());
    let mut opens = starts_line;
    for c in text.chars() {
        curled.push(match c {
            '"' if opens => '“',
            '"' => '”',
            '\'' if opens => '‘',
            '\'' => '’',
            _ => c,
        });
        opens = c.is_whitespace() || "([{".contains(c);
    }
    curled
}
