//! Tables. As in a browser, a column gets room for its longest word, and then a share of the rest.

use std::slice;

use unicode_width::UnicodeWidthStr;

use super::Writer;
use crate::document::{Alignment, Block, Inline, Node, Table, walk};
use crate::render::print;
use crate::render::print::grid::{self, Placed};

/// How many characters of code fit across the page, at a table's full size.
pub const PAGE_COLUMNS: usize = 92;
pub const TURNED_PAGE_COLUMNS: usize = 139;
/// What the insets of a cell take, in characters.
const PADDING: f32 = 2.5;
/// A crowded table is set smaller, down to this share of the full size.
const SMALLEST_SCALE: f32 = 0.72;
/// A table of fewer columns stays upright, and its long words break.
const FEWEST_TURNED_COLUMNS: usize = 7;
/// Longer words break rather than shrink the table.
const LONGEST_WORD: usize = 36;
/// Prose in a narrower column is hard to read.
const COMFORTABLE_COLUMNS: f32 = 28.0;
/// What an image counts as, in characters.
const IMAGE_COLUMNS: usize = 20;

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table) -> String {
        let header_rows = if table.header_rows < table.rows.len() { table.header_rows } else { 0 };
        let cells = grid::place(table);
        if cells.is_empty() {
            return String::new();
        }
        let line_width = self.line_width;
        let (widths, scale) = self.widths(table, &cells, line_width.saturating_sub(3 * self.depth).max(10) as f32);
        let (mut marks, mut head, mut body) = (String::new(), String::new(), String::new());
        for Placed { cell, x, y, columns, rows } in cells {
            self.line_width = ((widths[x..x + columns].iter().sum::<f32>() - PADDING).round() as usize).max(3);
            let side = match table.alignments.get(x).copied().flatten() {
                Some(Alignment::Center) => "center",
                Some(Alignment::Right) => "right",
                Some(Alignment::Left) | None => "left",
            };
            let is_header = y < table.header_rows || x < table.header_columns;
            // Only a row that is sure to fit on a page may be kept in one piece.
            let is_long = print::words(&cell.body).len() > 8 * self.line_width
                || cell.body.len() > 3
                || rows > 8
                || cell.body.iter().any(|block| !matches!(block, Block::Plain(_) | Block::Paragraph(_)));
            let is_in_head = y < header_rows;
            // The header of a table in another's header leaves its labels to the outer one.
            let collects_marks = is_in_head && self.table_header_marks.is_none();
            if collects_marks {
                self.table_header_marks = Some(String::new());
            }
            let content = self.blocks(&cell.body);
            if collects_marks {
                marks += &self.table_header_marks.take().unwrap_or_default();
            }
            let call = format!("cell({x}, {y}, {columns}, {rows}, {side}, {is_header}, {is_long}, {content}),\n");
            if is_in_head {
                head += &call;
            } else {
                body += &call;
            }
        }
        self.line_width = line_width;
        let shares: String = widths.iter().map(|width| format!("{width:.1}fr,")).collect();
        format!("{marks}tabular(({shares}), {scale:.2}, ({head}), ({body}))")
    }

    /// In characters, with the scale of the text at which they add up to `line_width`.
    fn widths(&self, table: &Table, cells: &[Placed], line_width: f32) -> (Vec<f32>, f32) {
        let (least, most) = self.limits_of_widths(cells);
        let count = least.len();
        let comfortable: f32 =
            least.iter().zip(&most).map(|(least, most)| least.max(most.min(COMFORTABLE_COLUMNS))).sum();
        let scale = (line_width / comfortable).clamp(SMALLEST_SCALE, 1.0);
        let (line_width, needed) = (line_width / scale, least.iter().sum::<f32>());
        if needed >= line_width {
            return (least.iter().map(|width| width * line_width / needed).collect(), scale);
        }
        let given: f32 = table.widths.iter().map(|width| *width as f32).sum();
        let has_given_widths = table.widths.len() == count && given > 0.0;
        let wanted = |column: usize| {
            if has_given_widths {
                table.widths[column] as f32 * line_width / given
            } else {
                most[column].min(line_width)
            }
        };
        // Every column gets the same share of what it wants beyond its least width.
        let extras: Vec<f32> = (0..count).map(|column| (wanted(column) - least[column]).max(0.0)).collect();
        let share = ((line_width - needed) / extras.iter().sum::<f32>().max(1.0)).min(1.0);
        let widths: Vec<f32> = least.iter().zip(extras).map(|(least, extra)| least + extra * share).collect();
        let total: f32 = widths.iter().sum();
        (widths.iter().map(|width| width * line_width / total).collect(), scale)
    }

    /// Whether its words would have to break on an upright page, even at the smallest size.
    pub(super) fn is_too_wide(&self, table: &Table) -> bool {
        let (least, _) = self.limits_of_widths(&grid::place(table));
        least.len() >= FEWEST_TURNED_COLUMNS && least.iter().sum::<f32>() * SMALLEST_SCALE > PAGE_COLUMNS as f32
    }

    /// For each column, the width of its longest word, and that at which no line would wrap.
    fn limits_of_widths(&self, cells: &[Placed]) -> (Vec<f32>, Vec<f32>) {
        let count = cells.iter().map(|cell| cell.x + cell.columns).max().unwrap_or(0);
        let (mut least, mut most) = (vec![PADDING + 1.0; count], vec![PADDING + 1.0; count]);
        for placed in cells {
            let (word, line) = self.measure(&placed.cell.body);
            for column in placed.x..placed.x + placed.columns {
                least[column] = least[column].max(PADDING + (word / placed.columns) as f32);
                most[column] = most[column].max(PADDING + (line / placed.columns) as f32).max(least[column]);
            }
        }
        (least, most)
    }

    /// The longest word and the longest paragraph.
    fn measure(&self, body: &[Block]) -> (usize, usize) {
        let mut paragraphs: Vec<String> = body.iter().map(|block| print::words(slice::from_ref(block))).collect();
        walk(body, &mut |node| match node {
            Node::Inline(Inline::Image(_)) => paragraphs.push("m".repeat(IMAGE_COLUMNS)),
            Node::Inline(Inline::Link(link)) if link.content.is_empty() => {
                paragraphs.push(crate::document::plain_text(&print::follow(self.site, self.page, link).1));
            }
            _ => {}
        });
        let word = paragraphs.iter().flat_map(|text| text.split_whitespace()).map(UnicodeWidthStr::width).max();
        (word.unwrap_or(0).min(LONGEST_WORD), paragraphs.iter().map(|text| text.trim().width()).max().unwrap_or(0))
    }
}
