//! `check --since --api --fix`: writes a renamed symbol's new name wherever the docs have the old one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::plan::Plan;
use super::retitle::lengthen_underlines;
use super::splice::Splice;
use crate::api_changes::StaleMention;
use crate::source::Span;

pub fn rename_symbols(docs: &Path, mentions: &[StaleMention]) -> Result<Plan> {
    let mut plan = Plan::default();
    // For each changed line, by its file and number: a place in it, and how much longer it gets.
    let mut changed_lines: BTreeMap<(&Path, usize), (&Span, usize)> = BTreeMap::new();
    for mention in mentions {
        let Some(new_name) = &mention.new_name else { continue };
        let span = &mention.span;
        plan.replace(Splice { span: span.clone(), text: new_name.clone() });
        let (_, growth) = changed_lines.entry((&span.source.path, span.line())).or_insert((span, 0));
        *growth += new_name.len().saturating_sub(span.range.len());
    }
    for (span, growth) in changed_lines.into_values() {
        lengthen_underlines(&mut plan, span, growth);
    }
    if !plan.lines.is_empty() {
        plan.apply(docs, || Ok(()))?;
    }
    Ok(plan)
}
