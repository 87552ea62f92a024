//! Grid tables and simple tables, which are drawn, and so are read by screen column.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_normalization::char::canonical_combining_class;
use unicode_width::UnicodeWidthChar;

use super::Reader;
use crate::diagnostic::Code;
use crate::document::{Block, Cell, Table};

/// A line, with the offset at which each of its screen columns starts.
struct Row<'a> {
    text: &'a str,
    offsets: Vec<usize>,
}

impl<'a> Row<'a> {
    fn new(text: &'a str) -> Self {
        let offsets = text.char_indices().flat_map(|(at, c)| std::iter::repeat_n(at, width(c)));
        Self { text, offsets: offsets.collect() }
    }

    fn byte(&self, column: usize) -> u8 {
        self.offsets.get(column).map_or(b' ', |&at| self.text.as_bytes()[at])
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
    pub(super) fn table(&mut self) -> bool {
        let (first, start, earlier_findings) = (self.line(0), self.at, self.parser.findings.len());
        let table =
            if first.starts_with("+-") && first.ends_with("-+") && first.bytes().all(|byte| b"+-".contains(&byte)) {
                let lines = self.take_while(|line| line.starts_with(['+', '|']));
                self.grid_table(&lines)
            } else if is_border(first, '=') && first.contains(' ') {
                self.simple_table()
            } else {
                return false;
            };
        let block = table.map(|table| Block::Table(Box::new(table))).unwrap_or_else(|| {
            // Its cells were cut in the wrong places.
            let in_cells = self.parser.findings.split_off(earlier_findings);
            self.parser.findings.extend(in_cells.into_iter().filter(|finding| finding.code == Code::LimitExceeded));
            self.report_syntax(
                first,
                "the borders of this table do not line up",
                "align every row with the top border, and close the table with another",
            );
            Block::code(self.lines[start..self.at].join("\n"), "text")
        });
        self.blocks.push(block);
        true
    }

    fn cell<'t>(&mut self, lines: impl IntoIterator<Item = &'t str>) -> Cell {
        let text = self.text.join(lines.into_iter().map(str::trim_end)).dedented();
        Cell::new(self.parser.blocks(&text))
    }

    fn grid_table(&mut self, lines: &[&'r str]) -> Option<Table> {
        let rows: Vec<Row> = lines.iter().map(|line| Row::new(line)).collect();
        let frames = frames(&rows)?;
        let tops = Vec::from_iter(frames.iter().map(|frame| frame.lines.start).collect::<BTreeSet<_>>());
        let lefts = Vec::from_iter(frames.iter().map(|frame| frame.columns.start).collect::<BTreeSet<_>>());
        let index = |edges: &[usize], at: usize| edges.partition_point(|&edge| edge < at);
        let header_end = lines.iter().position(|line| line.starts_with("+="));
        let mut table = Table {
            rows: vec![Vec::new(); tops.len()],
            header_rows: header_end.map_or(0, |line| index(&tops, line)),
            ..Table::default()
        };
        for Frame { lines, columns } in frames {
            let cell =
                self.cell(rows[lines.start + 1..lines.end].iter().map(|row| row.slice(columns.start + 1..columns.end)));
            let (top, left) = (index(&tops, lines.start), index(&lefts, columns.start));
            table.rows[top].push(Cell {
                rows: index(&tops, lines.end) - top,
                columns: index(&lefts, columns.end) - left,
                ..cell
            });
        }
        Some(table)
    }

    /// The table ends at its third border, or at one that a blank line follows.
    fn simple_table(&mut self) -> Option<Table> {
        let columns = runs(self.line(0));
        let mut table = Table::default();
        let mut pending: Vec<Row> = Vec::new();
        let mut is_aligned = true;
        self.at += 1;
        while self.at < self.lines.len() {
            // Short rows are filled up with cells, which a wide border would multiply.
            let filled = columns.len().saturating_sub(self.line(0).len());
            if filled > 0 && !self.parser.try_grow_by(filled * size_of::<Cell>(), &self.text.span_of(self.line(0))) {
                return None;
            }
            let (line, row) = (self.line(0), Row::new(self.line(0)));
            self.at += 1;
            let is_rule = is_border(line, '=') || (is_border(line, '-') && runs(line).iter().all(|run| run.len() > 1));
            // A line with nothing in its first column continues the row above.
            if (is_rule || !row.slice(columns[0].clone()).trim().is_empty()) && !pending.is_empty() {
                let spans = if is_rule { runs(line) } else { columns.clone() };
                is_aligned &= spans
                    .windows(2)
                    .all(|pair| pending.iter().all(|row| row.slice(pair[0].end..pair[1].start).trim().is_empty()));
                table.rows.push(self.simple_row(&std::mem::take(&mut pending), &spans, &columns));
            }
            if is_border(line, '=') && (self.line(0).is_empty() || table.header_rows > 0) {
                return is_aligned.then_some(table);
            } else if is_border(line, '=') {
                table.header_rows = table.rows.len();
            } else if !is_rule && (!line.is_empty() || !pending.is_empty()) {
                pending.push(row);
            }
        }
        None
    }

    /// The last column takes whatever runs past the border.
    fn simple_row(&mut self, lines: &[Row<'r>], spans: &[Range<usize>], columns: &[Range<usize>]) -> Vec<Cell> {
        let ends = spans.iter().skip(1).map(|next| next.start).chain([usize::MAX]);
        let index = |at: usize| columns.partition_point(|column| column.start < at);
        let cells = spans.iter().zip(ends).map(|(span, end)| Cell {
            columns: (index(end) - index(span.start)).max(1),
            ..self.cell(lines.iter().map(|line| line.slice(span.start..end)))
        });
        cells.collect()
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

/// The columns that a border marks.
fn runs(border: &str) -> Vec<Range<usize>> {
    let start = |run: &str| run.as_ptr().addr() - border.as_ptr().addr();
    border.split_whitespace().map(|run| start(run)..start(run) + run.len()).collect()
}

/// Traces each cell from its top left corner, in reading order. They must fill the table.
fn frames(rows: &[Row]) -> Option<Vec<Frame>> {
    let (last_line, last_column) = (rows.len() - 1, rows[0].offsets.len() - 1);
    if last_line == 0 || rows.iter().any(|row| row.offsets.len() != last_column + 1) {
        return None;
    }
    // How far down each screen column has been covered.
    let mut covered = vec![0; last_column];
    let mut frames = Vec::new();
    for top in 0..last_line {
        for left in 0..last_column {
            if covered[left] == top {
                let frame = trace(rows, top, left)?;
                covered[frame.columns.clone()].fill(frame.lines.end);
                frames.push(frame);
            }
        }
    }
    Some(frames)
}

fn trace(rows: &[Row], top: usize, left: usize) -> Option<Frame> {
    let is_horizontal = |line: usize, column: usize| b"+-=".contains(&rows[line].byte(column));
    let is_vertical = |line: usize, column: usize| b"+|".contains(&rows[line].byte(column));
    let is_corner = |line: usize, column: usize| rows[line].byte(column) == b'+';
    let right = (left + 1..)
        .take_while(|&column| is_horizontal(top, column))
        .find(|&column| is_corner(top, column) && is_vertical(top + 1, column))?;
    let mut sides = (top + 1..rows.len()).take_while(|&line| is_vertical(line, left) && is_vertical(line, right));
    let bottom = sides.find(|&line| {
        is_corner(line, left) && is_corner(line, right) && (left..right).all(|column| is_horizontal(line, column))
    })?;
    Some(Frame { lines: top..bottom, columns: left..right })
}
