//! Disguises MyST's block syntax as CommonMark of the same length.
//!
//! pulldown-cmark then finds the structure, with exact positions, and the reader takes the words
//! from the original. A colon fence becomes a tilde fence, a field becomes a list item, and a
//! one-line construct becomes a heading, which may interrupt a paragraph just as they do.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::config::Extension;
use crate::parse::Parser;
use crate::parse::text::split_field;
use crate::source::Excerpt;

/// How far a displayed formula may run before it is taken for text.
const MAX_FORMULA_LINES: usize = 200;

/// The HTML blocks that run through blank lines, and in which a fence is only text.
const VERBATIM_HTML: [(&str, &str); 5] =
    [("<!--", "-->"), ("<pre>", "</pre>"), ("<pre ", "</pre>"), ("<script", "</script>"), ("<style", "</style>")];

/// What a disguised line really is. Ranges are in the excerpt.
pub enum MystLine {
    /// A `%` comment or a `+++` break.
    Nothing,
    Label(Range<usize>),
    Attributes(Range<usize>),
    Math {
        tex: Range<usize>,
        label: Option<Range<usize>>,
    },
    Field {
        name: Range<usize>,
    },
}

pub struct CommonMarkCopy<'a> {
    pub text: Cow<'a, str>,
    /// By the offset at which each starts.
    pub myst_lines: BTreeMap<usize, MystLine>,
    original: &'a Excerpt,
}

struct Fence {
    marker: char,
    length: usize,
    column: usize,
    quotes: usize,
}

impl<'a> CommonMarkCopy<'a> {
    pub fn new(original: &'a Excerpt, parser: &Parser) -> Self {
        let mut copy = Self { text: Cow::Borrowed(original), myst_lines: BTreeMap::new(), original };
        let mut open: Option<Fence> = None;
        let mut formula_end = 0;
        let mut html_end: Option<&str> = None;
        for line in original.lines() {
            let unquoted = line.trim_start_matches([' ', '\t', '>']);
            if unquoted.is_empty() {
                continue;
            }
            if original.range_of(line).start < formula_end {
                copy.overwrite(unquoted, ' ');
                continue;
            }
            let (column, quotes) = position(line, unquoted);
            // A fence also ends where the list item or the quote around it does.
            if let Some(fence) = open.take().filter(|fence| column + 4 > fence.column && quotes >= fence.quotes) {
                open = copy.inside_fence(fence, unquoted, column, quotes);
                continue;
            }
            let content = without_list_markers(unquoted).trim_end();
            let opened = || VERBATIM_HTML.iter().find(|(start, _)| content.starts_with(start)).map(|(_, end)| *end);
            if let Some(end) = html_end.or_else(|| content.starts_with('<').then(opened).flatten()) {
                html_end = Some(end).filter(|end| !content.contains(end));
                continue;
            }
            if let Some((marker, length)) = opening_fence(content, parser) {
                let (column, quotes) = position(line, content);
                open = Some(Fence { marker, length, column, quotes });
                if marker == ':' {
                    copy.overwrite(&content[..length], '~');
                }
            } else if let Some((math, end)) = copy.formula(content, parser) {
                formula_end = end;
                copy.overwrite(content, ' ');
                copy.rewrite_line(content, '#', math);
            } else {
                copy.single_line(content, parser);
            }
        }
        copy
    }

    /// Returns the fence if it stays open.
    fn inside_fence(&mut self, fence: Fence, content: &str, column: usize, quotes: usize) -> Option<Fence> {
        let content = content.trim_end();
        let closes = content.len() >= fence.length
            && content.chars().all(|c| c == fence.marker)
            && column < fence.column + 4
            && quotes == fence.quotes;
        if fence.marker == ':' && closes {
            self.overwrite(content, '~');
        } else if fence.marker == ':' && content.starts_with('~') {
            self.overwrite(&content[..1], 'x');
        }
        (!closes).then_some(fence)
    }

    fn single_line(&mut self, content: &str, parser: &Parser) {
        let range = |part: &str| self.original.range_of(part);
        let between =
            |open: &str, close: &str| content.strip_prefix(open)?.strip_suffix(close).filter(|inner| !inner.is_empty());
        if let Some(label) = between("(", ")=") {
            self.rewrite_line(content, '#', MystLine::Label(range(label)));
        } else if parser.config.settings.syntax.myst && (content.starts_with('%') || is_block_break(content)) {
            self.rewrite_line(content, '#', MystLine::Nothing);
        } else if let Some(list) = between("{", "}")
            .filter(|list| parser.has_extension(Extension::AttrsBlock) && super::attributes::parse(list).is_some())
        {
            self.rewrite_line(content, '#', MystLine::Attributes(range(list)));
        } else if let Some((name, _)) = split_field(content).filter(|_| parser.has_extension(Extension::Fieldlist)) {
            let field = MystLine::Field { name: range(name) };
            self.overwrite(&content[..name.len() + 2], 'x');
            self.rewrite_line(content, '+', field);
        } else if content.starts_with(':')
            && !content[1..].starts_with([' ', '\t'])
            && parser.has_extension(Extension::Deflist)
        {
            // pulldown-cmark would take any line that starts with a colon for a definition.
            self.overwrite(&content[..1], ';');
        }
    }

    /// A displayed formula that starts at `content`, and the offset at which it ends.
    fn formula(&self, content: &str, parser: &Parser) -> Option<(MystLine, usize)> {
        let (opening, closing) = if content.starts_with("$$") && parser.has_extension(Extension::Dollarmath) {
            (2, "$$".to_owned())
        } else {
            let (environment, _) = content
                .strip_prefix("\\begin{")
                .filter(|_| parser.has_extension(Extension::Amsmath))?
                .split_once('}')?;
            (0, format!("\\end{{{environment}}}"))
        };
        let start = self.original.range_of(content).start + opening;
        let mut lines = self.original[start..].lines().take(MAX_FORMULA_LINES);
        let (before, after) = lines.find_map(|line| line.split_once(&closing))?;
        let label = after.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let tex_end = self.original.range_of(before).end + if opening == 0 { closing.len() } else { 0 };
        let math = MystLine::Math { tex: start..tex_end, label: label.map(|label| self.original.range_of(label)) };
        (label.is_some() || after.trim().is_empty()).then(|| (math, self.original.range_of(after).end))
    }

    /// Only two characters are overwritten: where the line turns out to be plain text after all,
    /// it still is one stretch of text.
    fn rewrite_line(&mut self, content: &str, marker: char, line: MystLine) {
        let second_end = content.char_indices().nth(2).map_or(content.len(), |(at, _)| at);
        self.overwrite(&content[..second_end], ' ');
        self.overwrite(&content[..1], marker);
        self.myst_lines.insert(self.original.range_of(content).start, line);
    }

    fn overwrite(&mut self, part: &str, with: char) {
        self.text.to_mut().replace_range(self.original.range_of(part), &with.to_string().repeat(part.len()));
    }
}

/// The column at which `content` starts in `line`, and how many quotes it lies in.
fn position(line: &str, content: &str) -> (usize, usize) {
    let prefix = &line.as_bytes()[..content.as_ptr().addr() - line.as_ptr().addr()];
    let column =
        prefix.iter().fold(0, |column, &byte| if byte == b'\t' { column + 4 - column % 4 } else { column + 1 });
    (column, prefix.iter().filter(|&&byte| byte == b'>').count())
}

fn without_list_markers(mut text: &str) -> &str {
    loop {
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let markers: &[char] = if after_number.len() < text.len() { &['.', ')'] } else { &['-', '*', '+', ':'] };
        match after_number.strip_prefix(markers) {
            Some(rest) if rest.starts_with([' ', '\t']) => text = rest.trim_start_matches([' ', '\t', '>']),
            _ => return text,
        }
    }
}

fn opening_fence(content: &str, parser: &Parser) -> Option<(char, usize)> {
    let marker = content.chars().next().filter(|c| matches!(c, '`' | '~' | ':'))?;
    let info = content.trim_start_matches(marker);
    let is_allowed = match marker {
        '`' => !info.contains('`'),
        ':' => info.trim_start().starts_with('{') || parser.has_extension(Extension::ColonFence),
        _ => true,
    };
    Some((marker, content.len() - info.len())).filter(|(_, length)| is_allowed && *length >= 3)
}

/// `+++`, alone or with a cell's JSON.
fn is_block_break(content: &str) -> bool {
    let rest = content.trim_start_matches('+').trim_start();
    content.starts_with("+++") && (rest.is_empty() || rest.starts_with('{'))
}
