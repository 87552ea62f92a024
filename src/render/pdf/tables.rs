//! Tables. As in a browser, a column gets room for its longest word, and then a share of the rest.

use std::slice;

use unicode_width::UnicodeWidthStr;

use super::Writer;
use crate::document::{Alignment, Block, Inline, Node, Table, plain_text, walk};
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
/// What each level of nesting takes from the line, in characters.
const INDENT: usize = 3;
const NARROWEST_TABLE: usize = 10;
const NARROWEST_CELL: usize = 3;

/// The range of a column's useful widths, in characters.
#[derive(Clone, Copy)]
struct WidthRange {
    /// That of its longest word.
    least: f32,
    /// That at which no line would wrap.
    most: f32,
}

impl Writer<'_> {
    pub(super) fn table(&mut self, table: &Table) -> String {
        let header_rows = if table.header_rows < table.rows.len() { table.header_rows } else { 0 };
        let cells = grid::place(table);
        if cells.is_empty() {
            return String::new();
        }
        let line_width = self.line_width;
        let table_width = line_width.saturating_sub(INDENT * self.depth).max(NARROWEST_TABLE);
        let (widths, scale) = self.widths(table, &cells, table_width as f32);
        let mut marks = String::new();
        let mut head = String::new();
        let mut body = String::new();
        for Placed { cell, x, y, columns, rows } in cells {
            let cell_width: f32 = widths[x..x + columns].iter().sum();
            self.line_width = ((cell_width - PADDING).round() as usize).max(NARROWEST_CELL);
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

    /// The columns' widths in characters, and the scale of the text at which they add up to `table_width`.
    fn widths(&self, table: &Table, cells: &[Placed], table_width: f32) -> (Vec<f32>, f32) {
        let ranges = self.width_ranges(cells);
        let comfortable: f32 = ranges.iter().map(|range| range.most.min(COMFORTABLE_COLUMNS).max(range.least)).sum();
        let scale = (table_width / comfortable).clamp(SMALLEST_SCALE, 1.0);
        let available = table_width / scale;

        let mut widths: Vec<f32> = ranges.iter().map(|range| range.least).collect();
        let spare = available - widths.iter().sum::<f32>();
        if spare > 0.0 {
            // Every column gets the same share of what it wants beyond its least width.
            let wanted = wanted_widths(table, &ranges, available);
            let extras: Vec<f32> =
                wanted.iter().zip(&widths).map(|(wanted, least)| (wanted - least).max(0.0)).collect();
            let share = (spare / extras.iter().sum::<f32>().max(1.0)).min(1.0);
            for (width, extra) in widths.iter_mut().zip(extras) {
                *width += extra * share;
            }
        }
        (scaled_to(available, &widths), scale)
    }

    /// Whether its words would have to break on an upright page, even at the smallest size.
    pub(super) fn is_too_wide(&self, table: &Table) -> bool {
        let ranges = self.width_ranges(&grid::place(table));
        let least: f32 = ranges.iter().map(|range| range.least).sum();
        ranges.len() >= FEWEST_TURNED_COLUMNS && least * SMALLEST_SCALE > PAGE_COLUMNS as f32
    }

    /// One for each column.
    fn width_ranges(&self, cells: &[Placed]) -> Vec<WidthRange> {
        let column_count = cells.iter().map(|cell| cell.x + cell.columns).max().unwrap_or(0);
        let mut ranges = vec![WidthRange { least: PADDING + 1.0, most: PADDING + 1.0 }; column_count];
        for placed in cells {
            let paragraphs = self.paragraphs_as_text(&placed.cell.body);
            let words = paragraphs.iter().flat_map(|text| text.split_whitespace());
            let longest_word = words.map(UnicodeWidthStr::width).max().unwrap_or(0).min(LONGEST_WORD);
            let longest_line = paragraphs.iter().map(|text| text.trim().width()).max().unwrap_or(0);
            for range in &mut ranges[placed.x..placed.x + placed.columns] {
                range.least = range.least.max(PADDING + (longest_word / placed.columns) as f32);
                range.most = range.most.max(PADDING + (longest_line / placed.columns) as f32).max(range.least);
            }
        }
        ranges
    }

    /// An image, and a link that shows its target's title, each count as a further paragraph.
    fn paragraphs_as_text(&self, body: &[Block]) -> Vec<String> {
        let mut paragraphs: Vec<String> = body.iter().map(|block| print::words(slice::from_ref(block))).collect();
        walk(body, &mut |node| match node {
            Node::Inline(Inline::Image(_)) => paragraphs.push("m".repeat(IMAGE_COLUMNS)),
            Node::Inline(Inline::Link(link)) if link.content.is_empty() => {
                let (_, title) = print::follow(self.site, self.page, link);
                paragraphs.push(plain_text(&title));
            }
            _ => {}
        });
        paragraphs
    }
}

/// Those that the author gave, or else those at which no line would wrap.
fn wanted_widths(table: &Table, ranges: &[WidthRange], available: f32) -> Vec<f32> {
    let given: Vec<f32> = table.widths.iter().map(|width| *width as f32).collect();
    if given.len() == ranges.len() && given.iter().any(|width| *width > 0.0) {
        return scaled_to(available, &given);
    }
    ranges.iter().map(|range| range.most.min(available)).collect()
}

fn scaled_to(total: f32, widths: &[f32]) -> Vec<f32> {
    let present_total: f32 = widths.iter().sum();
    widths.iter().map(|width| width * total / present_total).collect()
}
