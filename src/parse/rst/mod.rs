//! reStructuredText.
//!
//! A [`Reader`] goes down the lines of one level of indentation, and each construct takes its
//! lines, dedents them and hands them back to the parser. Sections and paragraphs are here, lists
//! in [`list`], tables in [`table`], whatever starts with `..` in [`explicit`], text in [`inline`].

mod explicit;
mod inline;
mod list;
mod substitution;
mod table;

use std::mem;

pub(super) use explicit::target_notes;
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
use crate::document::{Block, Inline, Reference};
use crate::source::Excerpt;

const TAB_WIDTH: usize = 8;
/// A shorter line of punctuation is text, unless it covers a title.
const MIN_RULE_LENGTH: usize = 4;

/// What reST counts through a page.
#[derive(Default)]
pub struct RstState {
    /// Each adornment, and whether it has an overline, in order of first use.
    title_styles: Vec<(char, bool)>,
    /// Of the Markdown heading that embedded reST stands under.
    base_level: usize,
    anonymous: Series,
    auto_footnotes: Series,
    symbol_footnotes: Series,
    last_footnote_number: usize,
    /// Each named URL, for `target-notes`.
    named_urls: Vec<Reference>,
}

/// Uses and definitions that are matched by their order.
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
    let setting = |text: &str| Excerpt::detached(text, parser.source.first_line()).dedented();
    let (prolog, epilog) = (setting(&settings.rst_prolog), setting(&settings.rst_epilog));
    let mut blocks = parser.blocks(&prolog);
    let (fields, rest) = Options::from_fields(&text.part(after_comments(text)));
    parser.document.fields.extend(fields.iter().map(|(name, value)| (name.to_owned(), value.to_string())));
    blocks.extend(parser.blocks(if fields.iter().next().is_some() { &rest } else { text }));
    blocks.extend(parser.blocks(&epilog));
    blocks
}

/// Licence headers are comments, and may stand before the metadata.
fn after_comments(text: &str) -> &str {
    let is_comment = |line: &str| {
        line.trim() == ".."
            || line.strip_prefix(".. ").is_some_and(|rest| !rest.contains("::") && !rest.starts_with(['_', '[', '|']))
    };
    let mut in_comment = false;
    let skipped = text.split_inclusive('\n').take_while(|line| {
        in_comment = is_comment(line) || (in_comment && line.starts_with(char::is_whitespace));
        in_comment || line.trim().is_empty()
    });
    &text[skipped.map(str::len).sum::<usize>()..]
}

/// The body of an `eval-rst` fence, whose sections lie under the Markdown heading before it.
pub(super) fn embedded(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let outer = (
        mem::take(&mut parser.rst.title_styles),
        mem::replace(&mut parser.rst.base_level, parser.state.last_heading_level),
    );
    let scope = FileScope { syntax: Syntax::Rst, heading_offset: 0, ..parser.scope.clone() };
    let blocks = parser.with_scope(scope, |parser| parser.blocks(&text.dedented()));
    parser.state.last_heading_level = parser.rst.base_level;
    (parser.rst.title_styles, parser.rst.base_level) = outer;
    blocks
}

pub(super) fn blocks(parser: &mut Parser, text: &Excerpt) -> Vec<Block> {
    let expanded = text.contains('\t').then(|| text.without_tabs(TAB_WIDTH));
    let text = expanded.as_ref().unwrap_or(text);
    let mut reader =
        Reader { parser, text, lines: text.lines().map(str::trim_end).collect(), at: 0, blocks: Vec::new() };
    while reader.skip_blank_lines() {
        let (classes, first) = (mem::take(&mut reader.parser.state.next_classes), reader.blocks.len());
        reader.block();
        reader.give_classes(classes, first);
    }
    reader.blocks
}

struct Reader<'r, 'p> {
    parser: &'r mut Parser<'p>,
    text: &'r Excerpt,
    /// Borrowed from `text`, without trailing spaces.
    lines: Vec<&'r str>,
    at: usize,
    blocks: Vec<Block>,
}

impl<'r> Reader<'r, '_> {
    /// The line `ahead` of the current one; empty past the end.
    fn line(&self, ahead: usize) -> &'r str {
        self.lines.get(self.at + ahead).copied().unwrap_or_default()
    }

    /// Says whether any line is left.
    fn skip_blank_lines(&mut self) -> bool {
        self.at += self.lines.iter().skip(self.at).take_while(|line| line.is_empty()).count();
        self.at < self.lines.len()
    }

    fn take_while(&mut self, belongs: impl Fn(&str) -> bool) -> Vec<&'r str> {
        let taken: Vec<_> = self.lines.iter().copied().skip(self.at).take_while(|line| belongs(line)).collect();
        self.at += taken.len();
        taken
    }

    /// The indented lines that follow, dedented.
    fn indented(&mut self) -> Excerpt {
        let lines = self.take_while(|line| line.is_empty() || line.starts_with(' '));
        self.text.join(lines).dedented()
    }

    /// `first`, which ends the current line, and the indented lines under it. They lose at most
    /// `depth` columns, where the marker before `first` tells how far the body is indented.
    fn hanging(&mut self, first: &'r str, depth: Option<usize>) -> Excerpt {
        self.at += 1;
        let rest = self.take_while(|line| line.is_empty() || line.starts_with(' '));
        let shared =
            rest.iter().filter(|line| !line.is_empty()).map(|line| indent(line)).chain(depth).min().unwrap_or(0);
        self.text.join([first].into_iter().chain(rest.into_iter().map(|line| &line[shared.min(line.len())..])))
    }

    /// Each construct says whether the current line starts one, and if so has taken its lines.
    fn block(&mut self) {
        let constructs = [
            Self::quote,
            Self::explicit,
            Self::list,
            Self::table,
            Self::doctest,
            Self::line_block,
            Self::title,
            Self::rule,
            Self::definitions,
        ];
        if !constructs.into_iter().any(|read| read(self)) {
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

    fn quote(&mut self) -> bool {
        if !self.line(0).starts_with(' ') {
            return false;
        }
        let body = self.indented();
        let body = self.parser.blocks(&body);
        self.blocks.push(Block::Quote(body));
        true
    }

    fn doctest(&mut self) -> bool {
        if !self.line(0).starts_with(">>> ") {
            return false;
        }
        let lines = self.take_while(|line| !line.is_empty());
        self.blocks.push(Block::code(lines.join("\n"), "pycon"));
        true
    }

    fn line_block(&mut self) -> bool {
        let mut content = Vec::new();
        while let Some(line) = self.line(0).strip_prefix('|').filter(|rest| rest.is_empty() || rest.starts_with(' ')) {
            self.at += 1;
            let continued = self.take_while(|line| line.starts_with(' '));
            content.extend((!content.is_empty()).then_some(Inline::Break));
            content.push(Inline::text("\u{a0}".repeat(indent(line).saturating_sub(1))));
            content.extend(inlines(
                self.parser,
                &self.text.join([line].into_iter().chain(continued).map(str::trim_start)),
            ));
        }
        let is_found = !content.is_empty();
        self.blocks.extend(is_found.then_some(Block::Paragraph(content)));
        is_found
    }

    fn title(&mut self) -> bool {
        let has_overline = adornment(self.line(0)).is_some()
            && !self.line(1).is_empty()
            && adornment(self.line(2)) == adornment(self.line(0));
        let (title, underline) =
            (self.line(usize::from(has_overline)).trim(), self.line(usize::from(has_overline) + 1));
        let Some(mark) = adornment(underline).filter(|_| underline.len() >= title.width().min(MIN_RULE_LENGTH)) else {
            return false;
        };
        self.at += 2 + usize::from(has_overline);
        let styles = &mut self.parser.rst.title_styles;
        let depth = styles.iter().position(|style| *style == (mark, has_overline)).unwrap_or_else(|| {
            styles.push((mark, has_overline));
            styles.len() - 1
        });
        let content = inlines(self.parser, &self.text.part(title));
        self.blocks.extend(self.parser.heading(
            self.parser.rst.base_level + depth + 1,
            content,
            &[],
            self.text.span_of(title),
        ));
        true
    }

    fn rule(&mut self) -> bool {
        let is_rule =
            self.line(0).len() >= MIN_RULE_LENGTH && adornment(self.line(0)).is_some() && self.line(1).is_empty();
        self.at += usize::from(is_rule);
        self.blocks.extend(is_rule.then_some(Block::Rule));
        is_rule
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
        let before_marker = text.strip_suffix("::").filter(|before| !before.ends_with('\\'));
        let shown = match before_marker {
            Some(before) if before.is_empty() || before.ends_with(char::is_whitespace) => before.trim_end(),
            Some(before) => &text[..=before.len()],
            None => &text,
        };
        if !shown.is_empty() {
            self.blocks.push(Block::Paragraph(inlines(self.parser, &text.part(shown))));
        }
        if before_marker.is_some() && self.skip_blank_lines() {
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
                return self.report_syntax(
                    first,
                    "a literal block should follow `::`",
                    "indent the block, or end the paragraph with one colon",
                );
            }
        };
        self.blocks.push(directive::fenced_code(self.parser, text, None));
    }

    fn report_syntax(&mut self, at: &str, message: &str, help: &str) {
        self.parser.report(Code::InvalidSyntax, self.text.span_of(at), message, help);
    }
}

/// The punctuation mark that `line` is a row of.
fn adornment(line: &str) -> Option<char> {
    line.chars().next().filter(|&mark| mark.is_ascii_punctuation() && line.chars().all(|c| c == mark))
}
