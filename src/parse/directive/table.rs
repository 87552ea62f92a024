//! Tables with a caption, or written as lists or CSV.

use super::{Directive, Parser, figure};
use crate::diagnostic::{Code, counted};
use crate::document::{Block, Cell, FigureKind, Table};
use crate::source::{Excerpt, Span};

pub fn captioned(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut body = parser.blocks(&directive.body);
    if let Some(Block::Table(table)) = body.first_mut() {
        table.widths = widths(parser, directive, &table.rows);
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
                directive.report_syntax(
                    parser,
                    &message,
                    "give every row the same number of cells; an empty one is `-` alone",
                );
            }
            table(parser, directive, rows, 0)
        }
        None => {
            directive.report_syntax(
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
    options.report_unsupported("url", parser, "save the data in the project, and name it with `file`");
    options.report_unsupported("escape", parser, "write a quote within a quoted cell as two quotes");
    directive.check_one_source(parser, options.has("file"));
    let data = match options.get("file") {
        Some(name) => match parser.read_file(name, &name.full_span()) {
            Some((source, _)) if parser.try_grow_by(source.text.len(), &name.full_span()) => Excerpt::whole(&source),
            _ => return Vec::new(),
        },
        None => directive.body.clone(),
    };
    let expected = "one ASCII character, `tab` or `space`";
    let delimiter = options.read_value("delim", parser, expected, ascii_character).unwrap_or(b',');
    let quote = options.read_value("quote", parser, expected, ascii_character).unwrap_or(b'"');
    if !options.has("delim") {
        check_delimiter(parser, directive, &data);
    }
    let mut read = |text: &Excerpt, delimiter| -> Vec<Vec<Cell>> {
        let (rows, open_quote) = records(text, delimiter, quote);
        if let Some(span) = open_quote {
            let help = "close it, and write a quote within a quoted cell as two quotes";
            parser.report(Code::InvalidSyntax, span, "this quote is never closed", help);
        }
        let cells = |row: Vec<Excerpt>| row.iter().map(|cell| Cell::new(parser.blocks(cell))).collect();
        rows.into_iter().map(cells).collect()
    };
    let header = options
        .get("header")
        .map(|header| read(header, if header.contains(delimiter as char) { delimiter } else { b',' }));
    let (mut rows, header_rows) = header.map_or((Vec::new(), 0), |rows| (rows.clone(), rows.len()));
    rows.extend(read(&data, delimiter));
    table(parser, directive, rows, header_rows)
}

/// As docutils takes it: the character itself, its name, or its code such as `U+003B`.
fn ascii_character(written: &str) -> Option<u8> {
    let code = ["U+", "0x"].into_iter().find_map(|prefix| written.strip_prefix(prefix));
    let byte = match (written, code) {
        ("tab", _) => b'\t',
        ("space", _) => b' ',
        (_, Some(digits)) => u8::from_str_radix(digits, 16).ok()?,
        _ if written.len() == 1 => written.as_bytes()[0],
        _ => return None,
    };
    byte.is_ascii().then_some(byte)
}

/// Spreadsheets in many countries save their cells between semicolons.
fn check_delimiter(parser: &mut Parser, directive: &Directive, data: &str) {
    let mut lines = data.lines().filter(|line| !line.trim().is_empty());
    let Some(first) = lines.next() else { return };
    for (delimiter, name) in [(';', ";"), ('\t', "tab")] {
        let is_in_every_line = first.trim().contains(delimiter) && lines.clone().all(|line| line.contains(delimiter));
        if is_in_every_line && !first.contains(',') && !first.trim_end().ends_with(delimiter) {
            let message = format!("is cut at commas, but its cells seem to be separated by `{name}`");
            return directive.report_syntax(
                parser,
                &message,
                &format!("add `:delim: {name}`, or `:delim: ,` to keep it so"),
            );
        }
    }
}

/// Also returns where a quote stands that nothing closes.
///
/// Read here rather than by a CSV library, since docutils allows spaces before a quote and each
/// cell must keep its position.
fn records(text: &Excerpt, delimiter: u8, quote: u8) -> (Vec<Vec<Excerpt>>, Option<Span>) {
    let (delimiter, quote) = (delimiter as char, quote as char);
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let mut rest = text.trim_start();
    let mut open_quote = None;
    while !rest.is_empty() {
        rest = rest.trim_start_matches(' ');
        let mut cell = text.empty_at(text.range_of(rest).start);
        // A doubled quote reads as two quoted pieces with a quote between them.
        while let Some((piece, after)) = rest.strip_prefix(quote).and_then(|open| open.split_once(quote)) {
            let range = text.range_of(piece);
            cell.push(text, range.start..range.end + usize::from(after.starts_with(quote)));
            rest = after;
        }
        if rest.starts_with(quote) && open_quote.is_none() {
            open_quote = Some(text.span_of(&rest[..1]));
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
    (rows, open_quote)
}

fn table(parser: &mut Parser, directive: &Directive, rows: Vec<Vec<Cell>>, own_header_rows: usize) -> Vec<Block> {
    if rows.is_empty() {
        directive.report_syntax(parser, "has no rows", "put them inside it; in reST, indent them");
    }
    let mut count = |key| directive.options.number::<u16>(key, parser).map_or(0, usize::from);
    let (header_rows, header_columns) = (own_header_rows + count("header-rows"), count("stub-columns"));
    let widths = widths(parser, directive, &rows);
    let table = Table { rows, header_rows, header_columns, widths, ..Table::default() };
    with_caption(parser, directive, vec![Block::Table(Box::new(table))])
}

fn widths(parser: &mut Parser, directive: &Directive, rows: &[Vec<Cell>]) -> Vec<u32> {
    let columns = rows.iter().map(|row| row.iter().map(|cell| cell.columns).sum()).max().unwrap_or(0);
    let read = |listed: &str| {
        if matches!(listed, "auto" | "grid") {
            return Some(Vec::new());
        }
        let numbers = listed.split([',', ' ', '\n']).filter(|width| !width.is_empty());
        let widths: Vec<u32> = numbers.map(|width| width.parse::<u16>().ok().map(u32::from)).collect::<Option<_>>()?;
        (widths.len() == columns && !widths.contains(&0)).then_some(widths)
    };
    let expected = format!("`auto`, or a whole number for each of the table's {}", counted(columns, "column"));
    directive.options.read_value("widths", parser, &expected, read).unwrap_or_default()
}

fn with_caption(parser: &mut Parser, directive: &Directive, body: Vec<Block>) -> Vec<Block> {
    let caption = parser.inlines(&directive.argument);
    let classes = directive.options.classes(&figure::alignment(parser, directive), &["class"]);
    vec![figure::captioned(parser, FigureKind::Table, classes, caption, body, Vec::new())]
}
