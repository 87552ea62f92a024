//! Tables with a caption, or written as lists or CSV.

use super::{Directive, Parser, figure};
use crate::diagnostic::counted;
use crate::document::{Block, Cell, FigureKind, Table};
use crate::source::Excerpt;

pub fn captioned(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut body = parser.blocks(&directive.body);
    if let Some(Block::Table(table)) = body.first_mut() {
        table.widths = widths(directive);
    }
    with_caption(parser, directive, body)
}

pub fn from_list(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = parser.blocks(&directive.body);
    let cells = |row: &Vec<Block>| match &row[..] {
        [Block::List(cells)] => Some(cells.items.iter().cloned().map(Cell::new).collect()),
        _ => None,
    };
    // A comment or a label between rows splits the list.
    let rows = body.iter().map(|block| match block {
        Block::List(list) => list.items.iter().map(cells).collect::<Option<Vec<_>>>(),
        _ => None,
    });
    match rows.collect::<Option<Vec<_>>>() {
        Some(rows) => {
            let rows: Vec<Vec<Cell>> = rows.concat();
            if let Some(odd) = rows.iter().position(|row| row.len() != rows[0].len()) {
                let message = format!(
                    "has {} in row {}, and {} in the first",
                    counted(rows[odd].len(), "cell"),
                    odd + 1,
                    rows[0].len()
                );
                directive.complain(
                    parser,
                    &message,
                    "give every row the same number of cells; an empty one is `-` alone",
                );
            }
            table(parser, directive, rows, 0)
        }
        None => {
            directive.complain(
                parser,
                "must hold a list of rows, each a list of cells",
                "start each row with `* -` and each further cell with `  -`",
            );
            with_caption(parser, directive, body)
        }
    }
}

pub fn from_csv(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let data = match options.get("file") {
        Some(name) => match parser.read_file(name, &name.full_span()) {
            Some((source, _)) if parser.charge(source.text.len(), &name.full_span()) => Excerpt::whole(&source),
            _ => return Vec::new(),
        },
        None => directive.body.clone(),
    };
    let delimiter = match options.text("delim") {
        Some("tab") => b'\t',
        Some("space") => b' ',
        Some(code)
            if let Some(Ok(byte @ ..128)) = code.strip_prefix("U+").map(|digits| u8::from_str_radix(digits, 16)) =>
        {
            byte
        }
        other => other.and_then(|delimiter| delimiter.bytes().next()).filter(u8::is_ascii).unwrap_or(b','),
    };
    let quote = options.text("quote").and_then(|quote| quote.bytes().next()).filter(u8::is_ascii).unwrap_or(b'"');
    let mut read = |text: &Excerpt, delimiter| -> Vec<Vec<Cell>> {
        let cells = |row: Vec<Excerpt>| row.iter().map(|cell| Cell::new(parser.blocks(cell))).collect();
        records(text, delimiter, quote).into_iter().map(cells).collect()
    };
    let header = options
        .get("header")
        .map(|header| read(header, if header.contains(delimiter as char) { delimiter } else { b',' }));
    let (mut rows, header_rows) = header.map_or((Vec::new(), 0), |rows| (rows.clone(), rows.len()));
    rows.extend(read(&data, delimiter));
    table(parser, directive, rows, header_rows)
}

/// Read here rather than by a CSV library, since docutils allows spaces before a quote and each
/// cell must keep its position.
fn records(text: &Excerpt, delimiter: u8, quote: u8) -> Vec<Vec<Excerpt>> {
    let (delimiter, quote) = (delimiter as char, quote as char);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        rest = rest.trim_start_matches(' ');
        let mut cell = text.empty_at(text.range_of(rest).start);
        // A doubled quote reads as two quoted pieces with a quote between them.
        while let Some((piece, after)) = rest.strip_prefix(quote).and_then(|open| open.split_once(quote)) {
            let range = text.range_of(piece);
            cell.push(text, range.start..range.end + usize::from(after.starts_with(quote)));
            rest = after;
        }
        let (bare, after) = rest.split_at(rest.find([delimiter, '\n']).unwrap_or(rest.len()));
        cell.push(text, text.range_of(bare));
        row.push(cell.trimmed());
        rest = after.strip_prefix(delimiter).unwrap_or_else(|| {
            rows.push(std::mem::take(&mut row));
            after.trim_start_matches(['\n', ' '])
        });
    }
    rows.extend((!row.is_empty()).then_some(row));
    rows
}

fn table(parser: &mut Parser, directive: &Directive, rows: Vec<Vec<Cell>>, own_header_rows: usize) -> Vec<Block> {
    let mut count = |key| directive.options.number::<u16>(key, parser).map_or(0, usize::from);
    let table = Table {
        rows,
        header_rows: own_header_rows + count("header-rows"),
        header_columns: count("stub-columns"),
        widths: widths(directive),
        ..Table::default()
    };
    with_caption(parser, directive, vec![Block::Table(Box::new(table))])
}

fn widths(directive: &Directive) -> Vec<u32> {
    let listed = directive.options.text("widths").unwrap_or_default().split([',', ' ']);
    listed.filter_map(|width| width.parse::<u16>().ok()).filter(|&width| width > 0).map(u32::from).collect()
}

fn with_caption(parser: &mut Parser, directive: &Directive, body: Vec<Block>) -> Vec<Block> {
    let caption = parser.inlines(&directive.argument);
    let classes = directive.options.classes(&figure::alignment(directive), &["class"]);
    vec![figure::captioned(parser, FigureKind::Table, classes, caption, body, Vec::new())]
}
