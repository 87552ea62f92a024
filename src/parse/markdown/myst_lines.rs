//! Makes a copy of the text in which MyST's block syntax is rewritten as CommonMark of the same length.
//!
//! pulldown-cmark then finds the structure, with exact positions, and the reader takes the words from the
//! original. A colon fence becomes a tilde fence, and a field becomes a list item. Any other line of MyST becomes
//! a heading, because a heading too is one line long and may interrupt a paragraph.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::config::Extension;
use crate::parse::Parser;
use crate::parse::text::{offset_in, split_field, strip_around};
use crate::source::Excerpt;

/// How far a displayed formula may run before it is taken for text.
const MAX_FORMULA_LINES: usize = 200;

const MIN_FENCE_LENGTH: usize = 3;
/// CommonMark's tab stops, and the indentation that makes a line code.
const TAB_WIDTH: usize = 4;
const HEADING_MARKER: char = '#';
const LIST_MARKER: char = '+';

/// The start and the end of the HTML blocks that run through blank lines, and in which a fence is only text.
const VERBATIM_HTML: [(&str, &str); 5] =
    [("<!--", "-->"), ("<pre>", "</pre>"), ("<pre ", "</pre>"), ("<script", "</script>"), ("<style", "</style>")];

/// What a rewritten line really is. The ranges are offsets in the text.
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
    /// The rewritten lines, by the offset at which each starts.
    pub myst_lines: BTreeMap<usize, MystLine>,
    original: &'a Excerpt,
}

/// A fence that has been opened and not yet closed.
struct Fence {
    marker: char,
    length: usize,
    position: Position,
}

/// Where the content of a line starts.
#[derive(Clone, Copy)]
struct Position {
    column: usize,
    /// How many quotes it lies in.
    quote_depth: usize,
}

impl Position {
    /// `content` is borrowed from `line`.
    fn of(content: &str, line: &str) -> Self {
        let mut position = Self { column: 0, quote_depth: 0 };
        for byte in line[..offset_in(line, content)].bytes() {
            position.column += if byte == b'\t' { TAB_WIDTH - position.column % TAB_WIDTH } else { 1 };
            if byte == b'>' {
                position.quote_depth += 1;
            }
        }
        position
    }
}

impl Fence {
    /// The fence that `content`, a part of `line`, opens.
    fn opened_by(content: &str, line: &str, parser: &Parser) -> Option<Self> {
        let marker @ ('`' | '~' | ':') = content.chars().next()? else { return None };
        let info = content.trim_start_matches(marker);
        let length = content.len() - info.len();
        let is_allowed = match marker {
            '`' => !info.contains('`'),
            ':' => info.trim_start().starts_with('{') || parser.has_extension(Extension::ColonFence),
            _ => true,
        };
        if !is_allowed || length < MIN_FENCE_LENGTH {
            return None;
        }
        Some(Self { marker, length, position: Position::of(content, line) })
    }

    /// Whether a line at `position` is still in the list item or the quote that holds the fence.
    fn reaches(&self, position: Position) -> bool {
        position.column + TAB_WIDTH > self.position.column && position.quote_depth >= self.position.quote_depth
    }

    fn is_closed_by(&self, content: &str, position: Position) -> bool {
        content.len() >= self.length
            && content.chars().all(|c| c == self.marker)
            && position.column < self.position.column + TAB_WIDTH
            && position.quote_depth == self.position.quote_depth
    }
}

impl<'a> CommonMarkCopy<'a> {
    pub fn new(original: &'a Excerpt, parser: &Parser) -> Self {
        let mut copy = Self { text: Cow::Borrowed(original), myst_lines: BTreeMap::new(), original };
        let mut open_fence: Option<Fence> = None;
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
            if let Some(fence) = open_fence.take() {
                let position = Position::of(unquoted, line);
                if fence.reaches(position) {
                    open_fence = copy.line_in_fence(fence, unquoted.trim_end(), position);
                    continue;
                }
            }
            let content = without_list_markers(unquoted).trim_end();
            if let Some(end_mark) = html_end.or_else(|| verbatim_html_end(content)) {
                html_end = if content.contains(end_mark) { None } else { Some(end_mark) };
                continue;
            }
            if let Some(fence) = Fence::opened_by(content, line, parser) {
                if fence.marker == ':' {
                    copy.overwrite(&content[..fence.length], '~');
                }
                open_fence = Some(fence);
            } else if let Some((math, end)) = copy.formula(content, parser) {
                formula_end = end;
                copy.overwrite(content, ' ');
                copy.rewrite_line(content, HEADING_MARKER, math);
            } else {
                copy.single_line(content, parser);
            }
        }
        copy
    }

    /// Returns the fence if it stays open.
    fn line_in_fence(&mut self, fence: Fence, content: &str, position: Position) -> Option<Fence> {
        if fence.is_closed_by(content, position) {
            if fence.marker == ':' {
                self.overwrite(content, '~');
            }
            return None;
        }
        // In the copy a colon fence is made of tildes, and a tilde fence inside it must not close it.
        if fence.marker == ':' && content.starts_with('~') {
            self.overwrite(&content[..1], 'x');
        }
        Some(fence)
    }

    /// Rewrites `content` if it is a label, a comment, an attribute list or a field.
    fn single_line(&mut self, content: &str, parser: &Parser) {
        let original = self.original;
        if let Some(label) = strip_around(content, "(", ")=")
            && !label.is_empty()
        {
            self.rewrite_line(content, HEADING_MARKER, MystLine::Label(original.range_of(label)));
        } else if parser.config.settings.syntax.myst && (content.starts_with('%') || is_block_break(content)) {
            self.rewrite_line(content, HEADING_MARKER, MystLine::Nothing);
        } else if let Some(list) = strip_around(content, "{", "}")
            && parser.has_extension(Extension::AttrsBlock)
            && super::attributes::parse(list).is_some()
        {
            self.rewrite_line(content, HEADING_MARKER, MystLine::Attributes(original.range_of(list)));
        } else if let Some((name, _)) = split_field(content)
            && parser.has_extension(Extension::Fieldlist)
        {
            // Nothing in the name may be taken for markup.
            self.overwrite(&content[..name.len() + "::".len()], 'x');
            self.rewrite_line(content, LIST_MARKER, MystLine::Field { name: original.range_of(name) });
        } else if let Some(after_colon) = content.strip_prefix(':')
            && !after_colon.starts_with([' ', '\t'])
            && parser.has_extension(Extension::Deflist)
        {
            // pulldown-cmark would take any line that starts with a colon for a definition.
            self.overwrite(&content[..1], ';');
        }
    }

    /// A displayed formula that starts at `content`, and the offset at which it ends.
    fn formula(&self, content: &str, parser: &Parser) -> Option<(MystLine, usize)> {
        let start = self.original.range_of(content).start;
        // Dollar signs are not a part of the TeX, but `\begin` and `\end` are.
        let (tex, after) = if content.starts_with("$$") && parser.has_extension(Extension::Dollarmath) {
            let tex_start = start + "$$".len();
            let (tex_end, after) = self.find_formula_end(tex_start, "$$")?;
            (tex_start..tex_end, after)
        } else if let Some(after_begin) = content.strip_prefix("\\begin{")
            && parser.has_extension(Extension::Amsmath)
        {
            let (environment, _) = after_begin.split_once('}')?;
            let closing = format!("\\end{{{environment}}}");
            let (closing_start, after) = self.find_formula_end(start, &closing)?;
            (start..closing_start + closing.len(), after)
        } else {
            return None;
        };
        let label = match after.trim() {
            "" => None,
            written => Some(self.original.range_of(strip_around(written, "(", ")")?)),
        };
        Some((MystLine::Math { tex, label }, self.original.range_of(after).end))
    }

    /// The offset of the first `closing` from `start` on, and the rest of its line.
    fn find_formula_end(&self, start: usize, closing: &str) -> Option<(usize, &'a str)> {
        let original: &'a Excerpt = self.original;
        let mut lines = original[start..].lines().take(MAX_FORMULA_LINES);
        let (before, after) = lines.find_map(|line| line.split_once(closing))?;
        Some((original.range_of(before).end, after))
    }

    /// Starts `content` with `marker` and a space. Only two characters are overwritten, so that a line that turns
    /// out to be plain text after all is still one stretch of text.
    fn rewrite_line(&mut self, content: &str, marker: char, line: MystLine) {
        let first_two_length = content.chars().take(2).map(char::len_utf8).sum();
        self.overwrite(&content[..first_two_length], ' ');
        self.overwrite(&content[..1], marker);
        self.myst_lines.insert(self.original.range_of(content).start, line);
    }

    /// Fills the place of `part`, which is borrowed from the original, with an ASCII character.
    fn overwrite(&mut self, part: &str, with: char) {
        self.text.to_mut().replace_range(self.original.range_of(part), &with.to_string().repeat(part.len()));
    }
}

/// What ends the block of verbatim HTML that `content` starts, if it starts one.
fn verbatim_html_end(content: &str) -> Option<&'static str> {
    if !content.starts_with('<') {
        return None;
    }
    let (_, end) = VERBATIM_HTML.iter().find(|(start, _)| content.starts_with(start))?;
    Some(end)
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

/// `+++`, alone or with a cell's JSON.
fn is_block_break(content: &str) -> bool {
    let rest = content.trim_start_matches('+').trim_start();
    content.starts_with("+++") && (rest.is_empty() || rest.starts_with('{'))
}
