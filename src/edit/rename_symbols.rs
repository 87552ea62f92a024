//! `check --since --api --fix`: writes a renamed symbol's new name wherever the docs have the old one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::plan::Plan;
use super::retitle::longer_title_rules;
use super::splice::Splice;
use crate::api_changes::StaleMention;
use crate::source::Span;

pub fn rename_symbols(docs: &Path, mentions: &[StaleMention]) -> Result<Plan> {
    let mut plan = Plan::default();
    // By the start of each line, how much longer it gets.
    let mut growth: BTreeMap<(&Path, usize), (&Span, usize)> = BTreeMap::new();
    for StaleMention { span, new_name, .. } in mentions {
        let Some(new_name) = new_name else { continue };
        plan.splice(
            Splice { span: span.clone(), text: new_name.clone() },
            &format!("change `{}` to `{new_name}`", span.text()),
        );
        let line_start = span.source.line_at(span.range.start).1.start;
        growth.entry((&span.source.path, line_start)).or_insert((span, 0)).1 +=
            new_name.len().saturating_sub(span.range.len());
    }
    for (span, added) in growth.into_values() {
        for splice in longer_title_rules(span, added) {
            plan.splice(splice, "lengthen the line of the title");
        }
    }
    if !plan.lines.is_empty() {
        plan.apply(docs, || Ok(()))?;
    }
    Ok(plan)
}
