//! `productionlist`: the rules of a grammar, in which a name in backquotes links to its rule.

use unicode_width::UnicodeWidthStr;

use super::{Directive, Parser};
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, ReferenceKind, Style, Target, TargetKind, normalize_name};
use crate::source::Span;

/// Longer names do not push the other rules' definitions further right.
const MAX_NAME_COLUMNS: usize = 40;

pub fn production_list(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let mut group = "";
    // Each is a name, which is empty if the line continues a rule, and the definition.
    let mut rules: Vec<(&str, &str, Span)> = Vec::new();
    for text in [&directive.argument, &directive.body] {
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match line.split_once(':') {
                Some((name, definition)) => rules.push((name.trim(), definition.trim(), text.span_of(line))),
                None if rules.is_empty() && group.is_empty() => group = line,
                None => {
                    let help = "write `name: definition`, or start with `:` to continue the rule above";
                    parser.report(Code::InvalidSyntax, text.span_of(line), "this line is no rule", help);
                    rules.push(("", line, text.span_of(line)));
                }
            }
        }
    }
    let width = rules.iter().map(|(name, ..)| name.width()).max().unwrap_or(0).min(MAX_NAME_COLUMNS);
    let mut content = Vec::new();
    for (name, definition, span) in rules {
        if !name.is_empty() {
            let anchor = parser.ids.for_object(&id_prefix(group), name);
            let target = Target::new(TargetKind::Local, rule_name(group, name), anchor, span.clone());
            content.extend([Inline::Target(Box::new(target)), Inline::Styled(Style::Strong, vec![Inline::text(name)])]);
        }
        let padding = " ".repeat(width.saturating_sub(name.width()));
        content.push(Inline::Text(format!("{padding} {} ", if name.is_empty() { "   " } else { "::=" })));
        push_definition(&mut content, definition, group, &span);
        content.push(Inline::text("\n"));
    }
    content.pop();
    vec![Block::Preformatted(content)]
}

fn id_prefix(group: &str) -> String {
    if group.is_empty() { "grammar-token-".to_owned() } else { format!("grammar-token-{group}-") }
}

fn rule_name(group: &str, name: &str) -> String {
    normalize_name(&format!("grammar rule {group}:{name}"))
}

/// `other:name` is a rule of another group, and `~other:name` shows only the name.
fn push_definition(content: &mut Vec<Inline>, mut definition: &str, own_group: &str, span: &Span) {
    while let Some((before, open)) = definition.split_once('`')
        && let Some((written, after)) = open.split_once('`')
    {
        let (group, name) = written.trim_start_matches('~').split_once(':').unwrap_or((own_group, written));
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            content.push(Inline::Text(format!("{before}`")));
            definition = open;
            continue;
        }
        let shown = if written.starts_with(['~', ':']) { name } else { written };
        // As in Sphinx, a name without a rule is just text: it is usually a token.
        let reference = Reference::new(ReferenceKind::LocalName, rule_name(group, name), span.clone()).optional();
        content.extend([Inline::text(before), Inline::link(reference, vec![Inline::text(shown)])]);
        definition = after;
    }
    content.push(Inline::text(definition));
}
