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
        let (text, room) = (print::untabbed(&code.text), self.room.min(LONGEST_WORD));
        let (mut lines, mut written) = (vec![Vec::new()], 0);
        let coloured =
            highlight::tokens(&text, &code.language).into_iter().map(|(range, token)| (range, token.class()));
        for (range, class) in coloured.chain([(text.len()..text.len(), "")]) {
            for (stretch, class) in [(&text[written..range.start], ""), (&text[range.clone()], class)] {
                for (index, part) in stretch.split('\n').enumerate() {
                    lines.extend((index > 0).then(Vec::new));
                    if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                        let part = syntax::code(part, room);
                        line.push(if class.is_empty() { part } else { format!("token(\"{class}\", {part})") });
                    }
                }
            }
            written = range.end;
        }
        let mut rows = String::new();
        for (number, (line, plain)) in (1..).zip(lines.iter().zip(text.split('\n'))) {
            let indent = plain.len() - plain.trim_start_matches(' ').len();
            // A long word of many colours may break between them.
            let line = line.join(if plain.split(' ').any(|word| word.len() > room) { ";seam;" } else { ";" });
            let is_emphasized = code.emphasized.iter().any(|range| range.contains(&number));
            rows += &format!("({{{line}}}, {indent}, {is_emphasized}),\n");
        }
        let first = code.numbered_from.map_or("none".into(), |first| first.min(u32::MAX as usize).to_string());
        format!("listing({}, {first}, ({rows}))", aligned_columns(&text))
    }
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
    // A few stragglers may wrap.
    if widths.len() < FEWEST_ROWS { 0 } else { widths[widths.len() - 1 - widths.len() / 10] }
}
