//! Tables with a caption, and tables that are written as lists.

mod csv;

pub use csv::from_csv;

use super::{Directive, Parser, figure};
use crate::diagnostic::counted;
use crate::document::{Block, Cell, FigureKind, Table};

pub fn captioned(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut body = parser.blocks(&directive.body);
    if let Some(Block::Table(table)) = body.first_mut() {
        table.widths = widths(parser, directive, &table.rows);
    }
    with_caption(parser, directive, body)
}

pub fn from_list(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = parser.blocks(&directive.body);
    let Some(rows) = rows_of_lists(&body) else {
        let help = "start each row with `* -` and each further cell with `  -`";
        directive.report_syntax(parser, "must hold a list of rows, each a list of cells", help);
        return with_caption(parser, directive, body);
    };
    if let Some(uneven) = rows.iter().position(|row| row.len() != rows[0].len()) {
        let cells = counted(rows[uneven].len(), "cell");
        let message = format!("has {cells} in row {}, and {} in the first", uneven + 1, rows[0].len());
        let help = "give every row the same number of cells; an empty one is `-` alone";
        directive.report_syntax(parser, &message, help);
    }
    table(parser, directive, rows, 0)
}

/// `None` unless `body` holds only lists of lists. There may be several, because a comment between rows ends a list.
fn rows_of_lists(body: &[Block]) -> Option<Vec<Vec<Cell>>> {
    let mut rows = Vec::new();
    for block in body {
        let Block::List(list) = block else { return None };
        for item in &list.items {
            let [Block::List(cells)] = &item[..] else { return None };
            rows.push(cells.items.iter().cloned().map(Cell::new).collect());
        }
    }
    Some(rows)
}

/// The first `own_header_rows` are headers whatever the option `header-rows` says.
fn table(parser: &mut Parser, directive: &Directive, rows: Vec<Vec<Cell>>, own_header_rows: usize) -> Vec<Block> {
    if rows.is_empty() {
        directive.report_syntax(parser, "has no rows", "put them inside it; in reST, indent them");
    }
    let mut count = |key| usize::from(directive.options.number::<u16>(key, parser).unwrap_or(0));
    let header_rows = own_header_rows + count("header-rows");
    let header_columns = count("stub-columns");
    let widths = widths(parser, directive, &rows);
    let table = Table { rows, header_rows, header_columns, widths, ..Table::default() };
    with_caption(parser, directive, vec![Block::Table(Box::new(table))])
}

fn widths(parser: &mut Parser, directive: &Directive, rows: &[Vec<Cell>]) -> Vec<u32> {
    let columns = rows.iter().map(|row| row.iter().map(|cell| cell.columns).sum()).max().unwrap_or(0);
    let expected = format!("`auto`, or a whole number for each of the table's {}", counted(columns, "column"));
    directive.options.read_value("widths", parser, &expected, |list| read_widths(list, columns)).unwrap_or_default()
}

fn read_widths(list: &str, columns: usize) -> Option<Vec<u32>> {
    if matches!(list, "auto" | "grid") {
        return Some(Vec::new());
    }
    let mut widths = Vec::new();
    for word in list.split([',', ' ', '\n']).filter(|word| !word.is_empty()) {
        widths.push(u32::from(word.parse::<u16>().ok()?));
    }
    if widths.len() == columns && !widths.contains(&0) { Some(widths) } else { None }
}

fn with_caption(parser: &mut Parser, directive: &Directive, body: Vec<Block>) -> Vec<Block> {
    let caption = parser.inlines(&directive.argument);
    let classes = directive.options.classes(&figure::alignment(parser, directive), &["class"]);
    vec![figure::captioned(parser, FigureKind::Table, classes, caption, body, Vec::new())]
}
