//! Tabs, as sphinx-design, sphinx-tabs and sphinx-inline-tabs write them.

use super::{Directive, Parser};
use crate::document::{Block, Inline, PanelKind, plain_text};

pub fn tab_set(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    gather(directive, parser.blocks(&directive.body))
}

pub fn tab(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let options = &directive.options;
    let title = parser.inlines(&directive.argument);
    let sync = match options.text("sync") {
        Some(key) => Some(key.to_owned()),
        None if directive.name == "tab-item" => None,
        // In the other extensions, tabs with the same title are selected together.
        None => Some(plain_text(&title)),
    };
    let kind = PanelKind::Tab { sync, is_selected: options.has("selected") };
    let classes = options.classes("", &["class-content"]);
    vec![directive.panel(kind, &classes, title, parser.blocks(&directive.body))]
}

/// A tab for each listing, named by its language.
pub fn code_tabs(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut blocks = Vec::new();
    for block in parser.blocks(&directive.body) {
        let Block::Code(code) = &block else {
            blocks.push(block);
            continue;
        };
        let sync = if directive.options.has("no-sync") { None } else { Some(code.language.clone()) };
        let title = vec![Inline::text(code.language.to_uppercase())];
        blocks.push(Block::panel(PanelKind::Tab { sync, is_selected: false }, title, vec![block]));
    }
    gather(directive, blocks)
}

/// Makes one set of the tabs in `body`. Any other block, such as a tab's label, goes into the tab that follows it,
/// or after the set if no tab does.
fn gather(directive: &Directive, body: Vec<Block>) -> Vec<Block> {
    let mut tabs = Vec::new();
    let mut others = Vec::new();
    for block in body {
        match block {
            Block::Panel(mut tab) if matches!(tab.kind, PanelKind::Tab { .. }) => {
                if let PanelKind::Tab { sync: Some(key), .. } = &mut tab.kind
                    && let Some(group) = directive.options.text("sync-group")
                {
                    *key = format!("{group}/{key}");
                }
                tab.body.splice(0..0, others.drain(..));
                tabs.push(Block::Panel(tab));
            }
            other => others.push(other),
        }
    }
    let mut blocks = vec![directive.panel(PanelKind::Tabs, "", Vec::new(), tabs)];
    blocks.extend(others);
    blocks
}
