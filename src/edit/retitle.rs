//! Plans that give a heading another title, or a label another name.

use std::ptr;

use anyhow::{Context, Result, ensure};
use unicode_width::UnicodeWidthStr;

use super::plan::Plan;
use super::splice::Splice;
use crate::document::{ReferenceKind, Target, TargetKind, normalize_name, references};
use crate::site::Site;
use crate::source::Span;

/// The title in a heading, without Markdown's marks around or under it.
pub fn title_of(heading: &Span) -> Span {
    let line = heading.text().lines().next().unwrap_or_default();
    let after_marks = if line.trim_start_matches('#').starts_with(' ') { line.trim_start_matches('#') } else { line };
    let title = after_marks.trim();
    let title = title.trim_end_matches('#').strip_suffix(' ').map_or(title, str::trim_end);
    let start = heading.range.start + line.len() - after_marks.trim_start().len();
    heading.source.span(start..start + title.len())
}

pub fn plan_to_retitle(heading: &Span, new_title: &str) -> Plan {
    let (mut plan, title) = (Plan::default(), title_of(heading));
    for splice in longer_title_rules(&title, new_title.width().saturating_sub(title.text().chars().count())) {
        plan.splice(splice, "lengthen the line of the title");
    }
    plan.splice(Splice { span: title, text: new_title.to_owned() }, "change the title");
    plan
}

/// Changes the label and each reference to it by its name.
pub fn plan_to_relabel(site: &Site, label: &Target, new_name: &str) -> Result<Plan> {
    ensure!(!new_name.contains(['`', '<', '>', '(', ')', '#']), "a label cannot hold any of `<>()#` or a backtick");
    let mut places = vec![&label.span];
    for page in site.page_ids() {
        for link in references(&site[page].document.blocks) {
            let name = link.name.trim_start_matches('#');
            let is_meant = match link.kind {
                ReferenceKind::LocalName => site[page].outline.targets.iter().any(|target| ptr::eq(target, label)),
                ReferenceKind::Target(TargetKind::Label)
                | ReferenceKind::Number
                | ReferenceKind::Any
                | ReferenceKind::Address => {
                    site.target(TargetKind::Label, name).is_some_and(|(_, target)| ptr::eq(target, label))
                }
                _ => false,
            };
            if is_meant && normalize_name(name) == label.name {
                places.push(&link.span);
            }
        }
    }
    let mut plan = Plan::default();
    for place in places {
        let at = place.text().to_ascii_lowercase().rfind(&label.name);
        let start = place.range.start + at.with_context(|| format!("the label is not written out at {place}"))?;
        let span = place.source.span(start..start + label.name.len());
        plan.splice(Splice { span, text: new_name.to_owned() }, "change the label");
    }
    Ok(plan)
}

/// In reST, the lines over and under a title must be as long as it is.
pub(super) fn longer_title_rules(mention: &Span, added: usize) -> Vec<Splice> {
    let source = &mention.source;
    let title = source.line_at(mention.range.start).1;
    let length = source.text[title.clone()].chars().count();
    let rule_at = |offset: usize| {
        let line = source.line_at(offset.min(source.text.len())).1;
        let text = source.text[line.clone()].trim_end();
        let sign = text.chars().next().filter(|sign| "=-~^\"*+#".contains(*sign))?;
        let is_rule = line != title && text.len() >= length && text.chars().all(|c| c == sign);
        let missing = (length + added).saturating_sub(text.len());
        if is_rule && missing > 0 {
            Some(Splice::insert(mention, line.start, sign.to_string().repeat(missing)))
        } else {
            None
        }
    };
    match rule_at(title.end + 1) {
        Some(below) => [below].into_iter().chain(rule_at(title.start.saturating_sub(1))).collect(),
        None => Vec::new(),
    }
}
