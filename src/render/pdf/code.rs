//! Highlighted listings.

use unicode_width::UnicodeWidthStr;

use super::Writer;
use super::syntax;
use crate::document::Code;
use crate::highlight;
use crate::render::print;

/// A longer word may break, so that it fits beside any indentation.
pub const LONGEST_WORD: usize = 64;
/// A wider table in a listing gets pages that are turned sideways, if it is long enough to be worth them.
/// This many columns fit at 6 pt, the smallest size that the template uses.
const MOST_UPRIGHT_COLUMNS: usize = 127;
const FEWEST_TURNED_LINES: usize = 8;

impl Writer<'_> {
    pub(super) fn listing(&self, code: &Code) -> String {
        let text = print::untabbed(&code.text);
        let line_width = self.line_width.min(LONGEST_WORD);
        let lines = coloured_lines(&text, &code.language, line_width);
        let mut rows = String::new();
        for (number, (line, plain)) in (1..).zip(lines.iter().zip(text.split('\n'))) {
            let indent = plain.len() - plain.trim_start_matches(' ').len();
            // A long word of many colours may break between them.
            let line = line.join(if plain.split(' ').any(|word| word.len() > line_width) { ";seam;" } else { ";" });
            let is_emphasized = code.emphasized.iter().any(|range| range.contains(&number));
            rows += &format!("({{{line}}}, {indent}, {is_emphasized}),\n");
        }
        let first = code.numbered_from.map_or("none".into(), |first| first.min(u32::MAX as usize).to_string());
        format!("listing({}, {first}, ({rows}))", aligned_columns(&text))
    }
}

/// For each line, an expression for each stretch of one colour.
fn coloured_lines(text: &str, language: &str, line_width: usize) -> Vec<Vec<String>> {
    let mut stretches = Vec::new();
    let mut end = 0;
    for (range, token) in highlight::tokens(text, language) {
        stretches.push((&text[end..range.start], None));
        end = range.end;
        stretches.push((&text[range], Some(token.class())));
    }
    stretches.push((&text[end..], None));

    let mut lines = Vec::new();
    let mut line = Vec::new();
    for (stretch, class) in stretches {
        for (index, part) in stretch.split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::take(&mut line));
            }
            if part.is_empty() {
                continue;
            }
            let part = syntax::code(part, line_width);
            line.push(match class {
                Some(class) => format!("token(\"{class}\", {part})"),
                None => part,
            });
        }
    }
    lines.push(line);
    lines
}

pub fn needs_landscape(code: &Code) -> bool {
    code.text.lines().count() >= FEWEST_TURNED_LINES
        && aligned_columns(&print::untabbed(&code.text)) > MOST_UPRIGHT_COLUMNS
}

/// The width of the tables and drawings in `text`, which are better made small than wrapped.
fn aligned_columns(text: &str) -> usize {
    const FEWEST_ROWS: usize = 3;
    let is_aligned = |line: &&str| {
        let line = line.trim();
        line.contains("   ") || line.contains("----") || (line.starts_with(['|', '│']) && line.ends_with(['|', '│']))
    };
    let mut widths: Vec<usize> = text.lines().filter(is_aligned).map(|line| line.trim_end().width()).collect();
    widths.sort_unstable();
    // The longest tenth of the lines may wrap.
    if widths.len() < FEWEST_ROWS { 0 } else { widths[widths.len() - 1 - widths.len() / 10] }
}
