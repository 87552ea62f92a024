//! `csv-table`.
//!
//! The data is split here and not by a CSV library, because docutils allows spaces before a quote and because each
//! cell must keep its position.

use std::mem;

use super::{Directive, Parser, table};
use crate::diagnostic::Code;
use crate::document::{Block, Cell};
use crate::parse::text::{split_before, split_enclosed};
use crate::source::{Excerpt, Span};

/// Both are ASCII characters.
#[derive(Clone, Copy)]
struct Dialect {
    delimiter: char,
    quote: char,
}

pub fn from_csv(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    options.report_unsupported("url", parser, "save the data in the project, and name it with `file`");
    options.report_unsupported("escape", parser, "write a quote within a quoted cell as two quotes");
    let Some(data) = directive.file_or_body(parser) else { return Vec::new() };
    let expected = "one ASCII character, `tab` or `space`";
    let dialect = Dialect {
        delimiter: options.read_value("delim", parser, expected, ascii_character).unwrap_or(','),
        quote: options.read_value("quote", parser, expected, ascii_character).unwrap_or('"'),
    };
    if !options.has("delim") {
        check_delimiter(parser, directive, &data);
    }
    let mut rows = Vec::new();
    if let Some(header) = options.get("header") {
        // The header may be written with commas although the data is not.
        let delimiter = if header.contains(dialect.delimiter) { dialect.delimiter } else { ',' };
        rows = read_rows(parser, header, Dialect { delimiter, ..dialect });
    }
    let header_rows = rows.len();
    rows.extend(read_rows(parser, &data, dialect));
    table(parser, directive, rows, header_rows)
}

/// As docutils takes it: the character itself, its name, or its code such as `U+003B`.
fn ascii_character(written: &str) -> Option<char> {
    let character = if let Some(digits) = written.strip_prefix("U+").or(written.strip_prefix("0x")) {
        char::from(u8::from_str_radix(digits, 16).ok()?)
    } else {
        match written {
            "tab" => '\t',
            "space" => ' ',
            _ => written.parse().ok()?,
        }
    };
    if character.is_ascii() { Some(character) } else { None }
}

/// Spreadsheets in many countries save their cells between semicolons.
fn check_delimiter(parser: &mut Parser, directive: &Directive, data: &str) {
    let mut lines = data.lines().filter(|line| !line.trim().is_empty());
    let Some(first) = lines.next() else { return };
    for (delimiter, name) in [(';', ";"), ('\t', "tab")] {
        let is_in_every_line = first.trim().contains(delimiter) && lines.clone().all(|line| line.contains(delimiter));
        if is_in_every_line && !first.contains(',') && !first.trim_end().ends_with(delimiter) {
            let message = format!("is cut at commas, but its cells seem to be separated by `{name}`");
            let help = format!("add `:delim: {name}`, or `:delim: ,` to keep it so");
            directive.report_syntax(parser, &message, &help);
            return;
        }
    }
}

fn read_rows(parser: &mut Parser, text: &Excerpt, dialect: Dialect) -> Vec<Vec<Cell>> {
    let records = split_records(text, dialect);
    if let Some(span) = records.unclosed_quote {
        let help = "close it, and write a quote within a quoted cell as two quotes";
        parser.report(Code::InvalidSyntax, span, "this quote is never closed", help);
    }
    let mut rows = Vec::new();
    for record in records.rows {
        rows.push(record.iter().map(|cell| Cell::new(parser.blocks(cell))).collect());
    }
    rows
}

#[derive(Default)]
struct Records {
    /// The text of each cell.
    rows: Vec<Vec<Excerpt>>,
    /// The first quote that nothing closes.
    unclosed_quote: Option<Span>,
}

fn split_records(text: &Excerpt, Dialect { delimiter, quote }: Dialect) -> Records {
    let mut records = Records::default();
    let mut row = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        rest = rest.trim_start_matches(' ');
        let mut cell = text.empty_at(text.range_of(rest).start);
        while let Some((piece, after)) = split_enclosed(rest, quote, quote) {
            let mut range = text.range_of(piece);
            // A doubled quote looks like the end of one quoted piece and the start of the next. One of the two is kept.
            if after.starts_with(quote) {
                range.end += 1;
            }
            cell.push(text, range);
            rest = after;
        }
        if rest.starts_with(quote) && records.unclosed_quote.is_none() {
            records.unclosed_quote = Some(text.span_of(&rest[..1]));
        }
        let (unquoted, after) = split_before(rest, |c| c == delimiter || c == '\n');
        cell.push(text, text.range_of(unquoted));
        row.push(cell.trimmed());
        if let Some(next_cell) = after.strip_prefix(delimiter) {
            rest = next_cell;
        } else {
            records.rows.push(mem::take(&mut row));
            rest = after.trim_start_matches(['\n', ' ']);
        }
    }
    if !row.is_empty() {
        records.rows.push(row);
    }
    records
}
