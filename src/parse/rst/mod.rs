//! Reads reStructuredText.
//!
//! A [`Reader`] goes down the lines of one level of indentation. Each construct takes its lines, dedents them and
//! hands them back to the parser. Sections and paragraphs are here, lists in [`list`], tables in [`table`],
//! whatever starts with `..` in [`explicit`], and the markup within a line in [`inline`].
//!
//! A method whose name starts with `try_` reads its construct if the current line starts one, and says whether it did.

mod explicit;
mod footnote;
mod inline;
mod list;
mod substitution;
mod table;

use std::mem;

pub(super) use footnote::target_notes;
pub(super) use inline::read as inlines;
pub use inline::unescape;
pub(super) use substitution::substitute;
use unicode_width::UnicodeWidthStr;

use super::directive::mistakes::{report_directive_as_text, rst_directive_in};
use super::directive::{self, Options};
use super::text::indent;
use super::{FileScope, Parser};
use crate::config::Syntax;
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, without_spare_capacity};
use crate::source::Excerpt;

const TAB_WIDTH: usize = 8;
const NO_BREAK_SPACE: &str = "\u{a0}";
/// A shorter line of punctuation is text, unless it covers a title.
const MIN_RULE_LENGTH: usize = 4;

/// What reST counts through a page.
#[derive(Default)]
pub struct RstState {
    /// In order of first use, which is the order of their levels.
    title_styles: Vec<TitleStyle>,
    /// The level of the Markdown heading that embedded reST stands under.
    base_level: usize,
    anonymous_links: Series,
    footnotes: footnote::Counters,
    /// Each named URL, for `target-notes`.
    named_urls: Vec<Reference>,
}

#[derive(Clone, Copy, PartialEq)]
struct TitleStyle {
    mark: char,
    has_overline: bool,
}

impl RstState {
    /// The level of a title in `style`. A style that is new to the page lies one level below all others.
    fn title_level(&mut self, style: TitleStyle) -> usize {
        if !self.title_styles.contains(&style) {
            self.title_styles.push(style);
        }
        let outer_styles = self.title_styles.iter().take_while(|known| **known != style).count();
        self.base_level + outer_styles + 1
    }
}

/// Makes up names for uses and definitions that have none, and are matched by their order.
#[derive(Default)]
struct Series {
    used: usize,
    defined: usize,
}

impl Series {
    fn next_use(&mut self, prefix: &str) -> String {
        self.used += 1;
        format!("{prefix} {}", self.used)
    }

    fn next_definition(&mut self, prefix: &str) -> String {
        self.defined += 1;
        format!("{prefix} {}", self.defined)
    }
}

/// A whole page, whose opening field list is its metadata.
pub(super) fn page(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let settings = &parser.config.settings.syntax;
    let prolog = Excerpt::detached(&settings.rst_prolog, parser.source.first_line()).dedented();
    let epilog = Excerpt::detached(&settings.rst_epilog, parser.source.first_line()).dedented();
    let mut blocks = parser.blocks(&prolog);
    let (fields, after_fields) = Options::from_fields(&text.part(after_comments(text)));
    parser.document.fields.extend(fields.iter().map(|(name, value)| (name.to_owned(), value.to_string())));
    blocks.extend(parser.blocks(if fields.is_empty() { text } else { &after_fields }));
    blocks.extend(parser.blocks(&epilog));
    blocks
}

/// Licence headers are comments, and may stand before the metadata.
fn after_comments(text: &str) -> &str {
    let mut rest = text;
    let mut is_in_comment = false;
    for line in text.split_inclusive('\n') {
        is_in_comment = starts_comment(line) || (is_in_comment && line.starts_with(char::is_whitespace));
        if !is_in_comment && !line.trim().is_empty() {
            break;
        }
        rest = &rest[line.len()..];
    }
    rest
}

fn starts_comment(line: &str) -> bool {
    match line.strip_prefix(".. ") {
        Some(rest) => !rest.contains("::") && !rest.starts_with(['_', '[', '|']),
        None => line.trim() == "..",
    }
}

/// The body of an `eval-rst` fence, whose sections lie under the Markdown heading before it.
pub(super) fn embedded(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let outer_styles = mem::take(&mut parser.rst.title_styles);
    let outer_base_level = mem::replace(&mut parser.rst.base_level, parser.state.last_heading_level);
    let scope = FileScope { syntax: Syntax::Rst, heading_offset: 0, ..parser.scope.clone() };
    let blocks = parser.with_scope(scope, |parser| parser.blocks(&text.dedented()));
    parser.state.last_heading_level = parser.rst.base_level;
    parser.rst.title_styles = outer_styles;
    parser.rst.base_level = outer_base_level;
    blocks
}

pub(super) fn blocks(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let text = if text.contains('\t') { &text.without_tabs(TAB_WIDTH) } else { text };
    let lines = text.lines().map(str::trim_end).collect();
    // Most list items and cells hold one block.
    let mut reader = Reader { parser, text, lines, line_index: 0, blocks: Vec::with_capacity(1) };
    while reader.skip_blank_lines() {
        let classes = mem::take(&mut reader.parser.state.next_classes);
        let first_new = reader.blocks.len();
        reader.block();
        reader.give_classes(classes, first_new);
    }
    without_spare_capacity(reader.blocks)
}

struct Reader<'r, 'p> {
    parser: &'r mut Parser<'p>,
    text: &'r Excerpt,
    /// Borrowed from `text`, without trailing spaces.
    lines: Vec<&'r str>,
    /// The index of the current line, which is the first that has not been read.
    line_index: usize,
    blocks: Vec<Block>,
}

impl<'r> Reader<'r, '_> {
    /// The line `ahead` of the current one; empty past the end.
    fn line(&self, ahead: usize) -> &'r str {
        self.lines.get(self.line_index + ahead).copied().unwrap_or_default()
    }

    /// Says whether any line is left.
    fn skip_blank_lines(&mut self) -> bool {
        self.line_index += self.lines.iter().skip(self.line_index).take_while(|line| line.is_empty()).count();
        self.line_index < self.lines.len()
    }

    fn take_while(&mut self, belongs: impl Fn(&str) -> bool) -> Vec<&'r str> {
        let taken: Vec<_> = self.lines.iter().copied().skip(self.line_index).take_while(|line| belongs(line)).collect();
        self.line_index += taken.len();
        taken
    }

    /// The indented lines that follow, dedented.
    fn indented(&mut self) -> Excerpt {
        let lines = self.take_while(is_blank_or_indented);
        self.text.join(lines).dedented()
    }

    /// Takes `first`, which is the end of the current line, and the indented lines under it, dedented.
    fn hanging_body(&mut self, first: &'r str) -> Excerpt {
        self.hanging_body_within(first, usize::MAX)
    }

    /// The same, but the lines lose no more than `max_dedent` columns.
    fn hanging_body_within(&mut self, first: &'r str, max_dedent: usize) -> Excerpt {
        self.line_index += 1;
        let rest = self.take_while(is_blank_or_indented);
        let shared_indent = rest.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).min().unwrap_or(0);
        let dedent = shared_indent.min(max_dedent);
        let dedented = rest.into_iter().map(|line| &line[dedent.min(line.len())..]);
        self.text.join([first].into_iter().chain(dedented))
    }

    /// Reads the block that the current line starts.
    fn block(&mut self) {
        let is_read = self.try_quote()
            || self.try_explicit_markup()
            || self.try_list()
            || self.try_field_list()
            || self.try_option_list()
            || self.try_table()
            || self.try_doctest()
            || self.try_line_block()
            || self.try_title()
            || self.try_rule()
            || self.try_definition_list();
        if !is_read {
            self.paragraph();
        }
    }

    /// Gives what `rst-class` has named to the blocks from `first` on.
    fn give_classes(&mut self, classes: String, first: usize) {
        if classes.is_empty() {
            return;
        }
        match self.blocks[first..].last() {
            None | Some(Block::Target(_)) => self.parser.state.next_classes = classes,
            // A heading opens a section only if nothing is around it.
            Some(Block::Heading(_)) => {}
            Some(_) => {
                let styled = self.blocks.split_off(first);
                self.blocks.push(Block::group(classes, styled));
            }
        }
    }

    fn try_quote(&mut self) -> bool {
        if !self.line(0).starts_with(' ') {
            return false;
        }
        let body = self.indented();
        let body = self.parser.blocks(&body);
        self.blocks.push(Block::Quote(body));
        true
    }

    fn try_doctest(&mut self) -> bool {
        if !self.line(0).starts_with(">>> ") {
            return false;
        }
        let lines = self.take_while(|line| !line.is_empty());
        self.blocks.push(Block::code(lines.join("\n"), "pycon"));
        true
    }

    fn try_line_block(&mut self) -> bool {
        let mut content = Vec::new();
        while let Some(line) = after_marker(self.line(0), "|") {
            self.line_index += 1;
            let continuation = self.take_while(|line| line.starts_with(' '));
            if !content.is_empty() {
                content.push(Inline::Break);
            }
            // The first space belongs to the bar. The others are the line's indentation, which is kept.
            content.push(Inline::text(NO_BREAK_SPACE.repeat(indent(line).saturating_sub(1))));
            let text = self.text.join([line].into_iter().chain(continuation).map(str::trim_start));
            content.extend(inlines(self.parser, &text));
        }
        if content.is_empty() {
            return false;
        }
        self.blocks.push(Block::Paragraph(content));
        true
    }

    fn try_title(&mut self) -> bool {
        let overline = adornment(self.line(0));
        let has_overline = overline.is_some() && !self.line(1).is_empty() && adornment(self.line(2)) == overline;
        let lines_before_title = if has_overline { 1 } else { 0 };
        let title = self.line(lines_before_title).trim();
        let underline = self.line(lines_before_title + 1);
        let Some(mark) = adornment(underline) else { return false };
        if underline.len() < title.width().min(MIN_RULE_LENGTH) {
            return false;
        }
        self.line_index += lines_before_title + 2;
        let level = self.parser.rst.title_level(TitleStyle { mark, has_overline });
        let content = inlines(self.parser, &self.text.part(title));
        self.blocks.extend(self.parser.heading(level, content, &[], self.text.span_of(title)));
        true
    }

    fn try_rule(&mut self) -> bool {
        let line = self.line(0);
        if line.len() < MIN_RULE_LENGTH || adornment(line).is_none() || !self.line(1).is_empty() {
            return false;
        }
        self.line_index += 1;
        self.blocks.push(Block::Rule);
        true
    }

    /// A closing `::` makes the block after it literal.
    fn paragraph(&mut self) {
        let lines = self.take_while(|line| !line.is_empty() && !line.starts_with(' '));
        for &line in &lines {
            if let Some(name) = rst_directive_in(line) {
                let help =
                    if line.starts_with(".. ") { "put a blank line before it" } else { "put a space after `..`" };
                report_directive_as_text(self.parser, name, self.text.span_of(line), help);
            }
        }
        let text = self.text.join(lines);
        let announces_literal = text.ends_with("::") && !text.ends_with("\\::");
        let shown = if announces_literal { without_literal_marker(&text) } else { &text };
        if !shown.is_empty() {
            self.blocks.push(Block::Paragraph(inlines(self.parser, &text.part(shown))));
        }
        if announces_literal && self.skip_blank_lines() {
            self.literal_block();
        }
    }

    fn literal_block(&mut self) {
        let first = self.line(0);
        let text = match first.chars().next() {
            Some(' ') => self.indented().trim_end().to_owned(),
            Some(quote) if quote.is_ascii_punctuation() && !first.starts_with(".. ") => {
                self.take_while(|line| line.starts_with(quote)).join("\n")
            }
            _ => {
                let help = "indent the block, or end the paragraph with one colon";
                self.report_syntax(first, "a literal block should follow `::`", help);
                return;
            }
        };
        self.blocks.push(directive::fenced_code(self.parser, text.into(), None));
    }

    fn report_syntax(&mut self, line: &str, message: &str, help: &str) {
        self.parser.report(Code::InvalidSyntax, self.text.span_of(line), message, help);
    }
}

/// The punctuation mark that `line` is a row of.
fn adornment(line: &str) -> Option<char> {
    let mark = line.chars().next()?;
    if mark.is_ascii_punctuation() && line.chars().all(|c| c == mark) { Some(mark) } else { None }
}

fn is_blank_or_indented(line: &str) -> bool {
    line.is_empty() || line.starts_with(' ')
}

/// The rest of `line`, if it starts with `marker` and then a space or nothing.
fn after_marker<'l>(line: &'l str, marker: &str) -> Option<&'l str> {
    let rest = line.strip_prefix(marker)?;
    if is_blank_or_indented(rest) { Some(rest) } else { None }
}

/// `Example::` keeps one of its colons, and `Example ::` keeps none.
fn without_literal_marker(paragraph: &str) -> &str {
    let before = &paragraph[..paragraph.len() - "::".len()];
    if before.is_empty() || before.ends_with(char::is_whitespace) {
        before.trim_end()
    } else {
        &paragraph[..before.len() + ":".len()]
    }
}
