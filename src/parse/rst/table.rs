//! Grid tables and simple tables, which are drawn, and so are read by screen column.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_width::UnicodeWidthChar;

use super::Reader;
use crate::diagnostic::Code;
use crate::document::{Block, Cell, Table};
use crate::parse::text::offset_in;

/// A line, with the offset at which each of its screen columns starts.
struct Line<'a> {
    text: &'a str,
    offsets: Vec<usize>,
}

impl<'a> Line<'a> {
    fn new(text: &'a str) -> Self {
        let mut offsets = Vec::with_capacity(text.len());
        for (offset, c) in text.char_indices() {
            offsets.extend(std::iter::repeat_n(offset, width(c)));
        }
        Self { text, offsets }
    }

    /// Past its end, a line holds spaces.
    fn byte_at(&self, column: usize) -> u8 {
        match self.offsets.get(column) {
            Some(&offset) => self.text.as_bytes()[offset],
            None => b' ',
        }
    }

    fn is_blank_in(&self, columns: Range<usize>) -> bool {
        self.slice(columns).trim().is_empty()
    }

    fn slice(&self, columns: Range<usize>) -> &'a str {
        let offset = |column| self.offsets.get(column).copied().unwrap_or(self.text.len());
        &self.text[offset(columns.start)..offset(columns.end)]
    }
}

/// A cell of a grid table, by the positions of its borders.
struct Frame {
    lines: Range<usize>,
    columns: Range<usize>,
}

impl<'r> Reader<'r, '_> {
    pub(super) fn try_table(&mut self) -> bool {
        let first_line = self.line(0);
        let first_index = self.line_index;
        let earlier_findings = self.parser.findings.len();
        let table = if is_top_of_grid(first_line) {
            let lines = self.take_while(|line| line.starts_with(['+', '|']));
            self.grid_table(&lines)
        } else if is_border(first_line, '=') && first_line.contains(' ') {
            self.simple_table()
        } else {
            return false;
        };
        if let Some(table) = table {
            self.blocks.push(Block::Table(Box::new(table)));
            return true;
        }
        // The cells were cut in the wrong places, so what was found in them would only mislead.
        let in_cells = self.parser.findings.split_off(earlier_findings);
        self.parser.findings.extend(in_cells.into_iter().filter(|finding| finding.code == Code::LimitExceeded));
        let help = "align every row with the top border, and close the table with another";
        self.report_syntax(first_line, "the borders of this table do not line up", help);
        self.blocks.push(Block::code(self.lines[first_index..self.line_index].join("\n"), "text"));
        true
    }

    fn cell<'t>(&mut self, lines: impl IntoIterator<Item = &'t str>) -> Cell {
        let text = self.text.join(lines.into_iter().map(str::trim_end)).dedented();
        Cell::new(self.parser.blocks(&text))
    }

    /// `None` if the borders do not line up.
    fn grid_table(&mut self, texts: &[&'r str]) -> Option<Table> {
        let lines: Vec<Line> = texts.iter().map(|text| Line::new(text)).collect();
        let frames = find_frames(&lines)?;
        // The table has a row for each line at which some cell starts, and a column likewise.
        let row_starts = sorted_and_distinct(frames.iter().map(|frame| frame.lines.start));
        let column_starts = sorted_and_distinct(frames.iter().map(|frame| frame.columns.start));
        let rows_before = |line: usize| row_starts.partition_point(|&start| start < line);
        let columns_before = |column: usize| column_starts.partition_point(|&start| start < column);

        let mut table = Table { rows: vec![Vec::new(); row_starts.len()], ..Table::default() };
        if let Some(header_end) = texts.iter().position(|text| text.starts_with("+=")) {
            table.header_rows = rows_before(header_end);
        }
        for frame in frames {
            let inner_lines = &lines[frame.lines.start + 1..frame.lines.end];
            let inner_columns = frame.columns.start + 1..frame.columns.end;
            let mut cell = self.cell(inner_lines.iter().map(|line| line.slice(inner_columns.clone())));
            let row = rows_before(frame.lines.start);
            cell.rows = rows_before(frame.lines.end) - row;
            cell.columns = columns_before(frame.columns.end) - columns_before(frame.columns.start);
            table.rows[row].push(cell);
        }
        Some(table)
    }

    /// The table ends at its third border, or at one that a blank line follows. `None` if it has no end, or if
    /// text lies between its columns.
    fn simple_table(&mut self) -> Option<Table> {
        let columns = column_ranges(self.line(0));
        self.line_index += 1;
        let mut table = Table::default();
        let mut lines_of_row: Vec<Line> = Vec::new();
        let mut is_aligned = true;
        while self.line_index < self.lines.len() {
            let text = self.line(0);
            // A short line is filled up with empty cells, so a wide border could make a huge table of a small page.
            let added_cells = columns.len().saturating_sub(text.len());
            if added_cells > 0 && !self.parser.try_grow_by(added_cells * size_of::<Cell>(), &self.text.span_of(text)) {
                return None;
            }
            self.line_index += 1;
            let line = Line::new(text);
            let is_rule = is_border(text, '=') || is_span_underline(text);
            // A line with nothing in its first column continues the row above.
            let ends_row = is_rule || !line.is_blank_in(columns[0].clone());
            if ends_row && !lines_of_row.is_empty() {
                let cell_ranges = if is_rule { column_ranges(text) } else { columns.clone() };
                is_aligned &= has_blank_gaps(&lines_of_row, &cell_ranges);
                table.rows.push(self.simple_row(&lines_of_row, &cell_ranges, &columns));
                lines_of_row.clear();
            }
            if is_border(text, '=') {
                if self.line(0).is_empty() || table.header_rows > 0 {
                    return if is_aligned { Some(table) } else { None };
                }
                table.header_rows = table.rows.len();
            } else if !is_rule && (!text.is_empty() || !lines_of_row.is_empty()) {
                lines_of_row.push(line);
            }
        }
        None
    }

    fn simple_row(&mut self, lines: &[Line<'r>], cell_ranges: &[Range<usize>], columns: &[Range<usize>]) -> Vec<Cell> {
        let columns_before = |screen_column: usize| columns.partition_point(|column| column.start < screen_column);
        let mut cells = Vec::with_capacity(cell_ranges.len());
        for (index, range) in cell_ranges.iter().enumerate() {
            let end = match cell_ranges.get(index + 1) {
                Some(next) => next.start,
                // The last cell takes whatever runs past the border.
                None => usize::MAX,
            };
            let mut cell = self.cell(lines.iter().map(|line| line.slice(range.start..end)));
            cell.columns = (columns_before(end) - columns_before(range.start)).max(1);
            cells.push(cell);
        }
        cells
    }
}

/// As docutils counts: only an accent takes no column.
fn width(c: char) -> usize {
    if canonical_combining_class(c) > 0 { 0 } else { c.width().unwrap_or(1).max(1) }
}

/// Two marks or more, and spaces between columns.
fn is_border(line: &str, mark: char) -> bool {
    line.starts_with(mark) && line.len() > 1 && line.chars().all(|c| c == mark || c == ' ')
}

/// The screen columns that each run of marks in a border covers.
fn column_ranges(border: &str) -> Vec<Range<usize>> {
    border.split_whitespace().map(|run| offset_in(border, run)..offset_in(border, run) + run.len()).collect()
}

fn is_top_of_grid(line: &str) -> bool {
    line.starts_with("+-") && line.ends_with("-+") && line.chars().all(|c| c == '+' || c == '-')
}

/// A line of hyphens, which shows which columns the cells above it span. A single hyphen is the text of a cell.
fn is_span_underline(line: &str) -> bool {
    is_border(line, '-') && line.split_whitespace().all(|run| run.len() > 1)
}

/// Whether no text lies between one cell and the next.
fn has_blank_gaps(lines: &[Line], cell_ranges: &[Range<usize>]) -> bool {
    let mut gaps = cell_ranges.windows(2).map(|pair| pair[0].end..pair[1].start);
    gaps.all(|gap| lines.iter().all(|line| line.is_blank_in(gap.clone())))
}

fn sorted_and_distinct(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    BTreeSet::from_iter(numbers).into_iter().collect()
}

/// Traces each cell from its top left corner, in reading order. `None` unless the cells fill the table.
fn find_frames(lines: &[Line]) -> Option<Vec<Frame>> {
    let table_width = lines[0].offsets.len();
    if lines.len() == 1 || lines.iter().any(|line| line.offsets.len() != table_width) {
        return None;
    }
    // For each screen column, the line down to which frames cover it.
    let mut covered_to = vec![0; table_width - 1];
    let mut frames = Vec::new();
    for top in 0..lines.len() - 1 {
        for left in 0..table_width - 1 {
            if covered_to[left] == top {
                let frame = trace_frame(lines, top, left)?;
                covered_to[frame.columns.clone()].fill(frame.lines.end);
                frames.push(frame);
            }
        }
    }
    Some(frames)
}

/// Follows the top border to the right corner, and then both sides down to the bottom border.
fn trace_frame(lines: &[Line], top: usize, left: usize) -> Option<Frame> {
    let is_horizontal = |line: usize, column: usize| b"+-=".contains(&lines[line].byte_at(column));
    let is_vertical = |line: usize, column: usize| b"+|".contains(&lines[line].byte_at(column));
    let is_corner = |line: usize, column: usize| lines[line].byte_at(column) == b'+';

    let mut top_border = (left + 1..).take_while(|&column| is_horizontal(top, column));
    let right = top_border.find(|&column| is_corner(top, column) && is_vertical(top + 1, column))?;
    for line in top + 1..lines.len() {
        if !is_vertical(line, left) || !is_vertical(line, right) {
            break;
        }
        if is_corner(line, left) && is_corner(line, right) && (left..right).all(|column| is_horizontal(line, column)) {
            return Some(Frame { lines: top..line, columns: left..right });
        }
    }
    None
}
