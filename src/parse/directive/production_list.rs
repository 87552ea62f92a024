//! `productionlist`: the rules of a grammar, in which a name in backquotes links to its rule.

use unicode_width::UnicodeWidthStr;

use super::{Directive, Parser};
use crate::diagnostic::Code;
use crate::document::{Block, Inline, Reference, ReferenceKind, Style, Target, TargetKind, normalize_name};
use crate::parse::text::{split_around, trimmed_lines};
use crate::source::Span;

/// Longer names do not push the other rules' definitions further right.
const MAX_NAME_COLUMNS: usize = 40;

/// One line of the directive.
struct Rule<'t> {
    /// Empty if the line continues the rule above.
    name: &'t str,
    definition: &'t str,
    span: Span,
}

pub fn production_list(parser: &mut Parser, directive: &Directive) -> Vec<Block> {
    let (group, rules) = read_rules(parser, directive);
    let width = rules.iter().map(|rule| rule.name.width()).max().unwrap_or(0).min(MAX_NAME_COLUMNS);
    let mut content = Vec::new();
    for Rule { name, definition, span } in rules {
        if !name.is_empty() {
            let anchor = parser.ids.for_object(&id_prefix(group), name);
            let target = Target::new(TargetKind::Local, rule_name(group, name), anchor, span.clone());
            content.push(Inline::target(target));
            content.push(Inline::styled(Style::Strong, vec![Inline::text(name)]));
        }
        let padding = " ".repeat(width.saturating_sub(name.width()));
        content.push(Inline::text(format!("{padding} {} ", if name.is_empty() { "   " } else { "::=" })));
        push_definition(&mut content, definition, group, &span);
        content.push(Inline::text("\n"));
    }
    content.pop();
    vec![Block::Preformatted(content)]
}

/// The name of the grammar, which is empty unless the first line gives one, and the rules.
fn read_rules<'t>(parser: &mut Parser, directive: &'t Directive) -> (&'t str, Vec<Rule<'t>>) {
    let mut group = "";
    let mut rules = Vec::new();
    for text in [&directive.argument, &directive.body] {
        for line in trimmed_lines(text) {
            let span = text.span_of(line);
            match line.split_once(':') {
                Some((name, definition)) => rules.push(Rule { name: name.trim(), definition: definition.trim(), span }),
                None if rules.is_empty() && group.is_empty() => group = line,
                None => {
                    let help = "write `name: definition`, or start with `:` to continue the rule above";
                    parser.report(Code::InvalidSyntax, span.clone(), "this line is no rule", help);
                    rules.push(Rule { name: "", definition: line, span });
                }
            }
        }
    }
    (group, rules)
}

fn id_prefix(group: &str) -> String {
    if group.is_empty() { "grammar-token-".to_owned() } else { format!("grammar-token-{group}-") }
}

fn rule_name(group: &str, name: &str) -> String {
    normalize_name(&format!("grammar rule {group}:{name}"))
}

/// `other:name` is a rule of another group, and `~other:name` shows only the name.
fn push_definition(content: &mut Vec<Inline>, mut definition: &str, own_group: &str, span: &Span) {
    while let Some((before, written, after)) = split_around(definition, '`', '`') {
        let (group, name) = written.trim_start_matches('~').split_once(':').unwrap_or((own_group, written));
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            // The first backquote is text, and the second may still open a name.
            let (text, rest) = definition.split_at(before.len() + "`".len());
            content.push(Inline::text(text));
            definition = rest;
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
