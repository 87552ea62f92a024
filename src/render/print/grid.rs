//! Finds the row and the column of each cell of a table.

use crate::document::{Cell, Table};

/// A cell with its position, and spans that stay within the table and clear of other cells.
pub struct Placed<'t> {
    pub cell: &'t Cell,
    pub x: usize,
    pub y: usize,
    pub columns: usize,
    pub rows: usize,
}

/// In reading order. No cell reaches from the header into the body.
pub fn place(table: &Table) -> Vec<Placed<'_>> {
    // By column, the first row that no cell from above reaches into.
    let mut free_from: Vec<usize> = Vec::new();
    let mut placed = Vec::new();
    for (y, row) in table.rows.iter().enumerate() {
        let end = if y < table.header_rows { table.header_rows.min(table.rows.len()) } else { table.rows.len() };
        let mut x = 0;
        for cell in row {
            let is_free = |column: &usize| free_from.get(*column).is_none_or(|from| *from <= y);
            x = (x..).find(is_free).unwrap_or(x);
            let columns = (x..x + cell.columns.max(1)).take_while(is_free).count();
            let rows = cell.rows.clamp(1, end - y);
            free_from.resize(free_from.len().max(x + columns), 0);
            free_from[x..x + columns].fill(y + rows);
            placed.push(Placed { cell, x, y, columns, rows });
            x += columns;
        }
    }
    placed
}
