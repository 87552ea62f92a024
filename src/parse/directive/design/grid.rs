//! Grids, their items, and carousels.

use super::{Directive, Parser, card, flag_classes};
use crate::document::{Block, PanelKind};

const MAX_COLUMNS: u8 = 12;
const EXPECTED_COLUMNS: &str = "a number from 1 to 12, or four for screens of growing width";

pub fn grid(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let flags = flag_classes(directive, &["reverse", "outline"]);
    let classes = directive.options.classes(&flags, &["class-container", "class-row"]);
    let kind = grid_kind(parser, directive);
    vec![directive.panel(kind, &classes, Vec::new(), parser.blocks(&directive.body))]
}

pub fn carousel(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let kind = grid_kind(parser, directive);
    vec![directive.panel(kind, "carousel", Vec::new(), parser.blocks(&directive.body))]
}

pub fn item(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let body = parser.blocks(&directive.body);
    let outline = flag_classes(directive, &["outline"]);
    let alignment = directive.options.prefixed("children-", "child-align");
    vec![directive.panel(item_kind(parser, directive), &format!("{outline} {alignment}"), Vec::new(), body)]
}

pub fn item_card(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    vec![Block::panel(item_kind(parser, directive), Vec::new(), card::card(parser, directive))]
}

fn grid_kind(parser: &mut Parser, directive: &Directive) -> PanelKind {
    let columns = numbers_per_screen(&directive.argument);
    if columns.is_none() && !directive.argument.is_empty() && !directive.argument.contains("auto") {
        let help = format!("write {EXPECTED_COLUMNS}");
        directive.report_syntax(parser, "cannot have these columns, so they are ignored", &help);
    }
    PanelKind::Grid { columns }
}

fn item_kind(parser: &mut Parser, directive: &Directive) -> PanelKind {
    let twelfths = match directive.options.text("columns") {
        Some(columns) if columns.contains("auto") => None,
        _ => directive.options.read_value("columns", parser, EXPECTED_COLUMNS, numbers_per_screen),
    };
    PanelKind::GridItem { twelfths }
}

/// Reads one number for every screen, or one for each of four.
fn numbers_per_screen(text: &str) -> Option<[u8; 4]> {
    let mut numbers = Vec::new();
    for word in text.split_whitespace() {
        let Ok(number @ 1..=MAX_COLUMNS) = word.parse() else { return None };
        numbers.push(number);
    }
    if let [same] = numbers[..] { Some([same; 4]) } else { numbers.try_into().ok() }
}
