//! Plans that give a heading another title, or a label another name.

use std::ops::Range;
use std::ptr;

use anyhow::{Context, Result, ensure};
use unicode_width::UnicodeWidthStr;

use super::plan::Plan;
use super::splice::Splice;
use crate::document::{Reference, ReferenceKind, Target, TargetKind, normalize_name, references};
use crate::site::{PageId, Site};
use crate::source::Span;

/// The characters of which the lines over and under a reST title are usually made.
const UNDERLINE_CHARACTERS: &str = "=-~^\"*+#";

/// The title in a heading, without Markdown's marks around or under it.
pub fn title_of(heading: &Span) -> Span {
    let line = heading.text().lines().next().unwrap_or_default();
    // A `#` is a mark only if a space parts it from the title.
    let from_title = line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line).trim_start();
    let mut title = from_title.trim_end();
    if let Some(before_marks) = title.trim_end_matches('#').strip_suffix(' ') {
        title = before_marks.trim_end();
    }
    let start = heading.range.start + line.len() - from_title.len();
    heading.source.span(start..start + title.len())
}

pub fn plan_to_retitle(heading: &Span, new_title: &str) -> Plan {
    let title = title_of(heading);
    let mut plan = Plan::default();
    lengthen_underlines(&mut plan, &title, new_title.width().saturating_sub(title.text().chars().count()));
    plan.splice(Splice { span: title, text: new_title.to_owned() }, "change the title");
    plan
}

/// Changes the label and each reference to it by its name.
pub fn plan_to_relabel(site: &Site, label: &Target, new_name: &str) -> Result<Plan> {
    ensure!(!new_name.contains(['`', '<', '>', '(', ')', '#']), "a label cannot hold any of `<>()#` or a backtick");
    let mut places = vec![&label.span];
    for page in site.page_ids() {
        for link in references(&site[page].document.blocks) {
            if names_label(site, page, link, label) {
                places.push(&link.span);
            }
        }
    }
    let mut plan = Plan::default();
    for place in places {
        let offset = place.text().to_ascii_lowercase().rfind(&label.name);
        let start = place.range.start + offset.with_context(|| format!("the label is not written out at {place}"))?;
        let span = place.source.span(start..start + label.name.len());
        plan.splice(Splice { span, text: new_name.to_owned() }, "change the label");
    }
    Ok(plan)
}

/// Whether `link` in `page` leads to this very label, and does so by its name.
fn names_label(site: &Site, page: PageId, link: &Reference, label: &Target) -> bool {
    let name = link.name.trim_start_matches('#');
    if normalize_name(name) != label.name {
        return false;
    }
    match link.kind {
        ReferenceKind::LocalName => site[page].outline.targets.iter().any(|target| ptr::eq(target, label)),
        ReferenceKind::Target(TargetKind::Label)
        | ReferenceKind::Number
        | ReferenceKind::Any
        | ReferenceKind::Address => {
            site.target(TargetKind::Label, name).is_some_and(|(_, target)| ptr::eq(target, label))
        }
        _ => false,
    }
}

/// In reST, the lines over and under a title must be as long as it is. If `changed` is in a title
/// that grows by `growth` characters, this makes them grow with it.
pub(super) fn lengthen_underlines(plan: &mut Plan, changed: &Span, growth: usize) {
    let source = &changed.source;
    let (_, title) = source.line_at(changed.range.start);
    let old_length = source.text[title.clone()].chars().count();
    let lengthen = |line: Range<usize>| {
        let text = source.text[line.clone()].trim_end();
        let mark = text.chars().next()?;
        let is_underline = line != title
            && UNDERLINE_CHARACTERS.contains(mark)
            && text.chars().all(|c| c == mark)
            && text.len() >= old_length;
        let missing = (old_length + growth).saturating_sub(text.len());
        if !is_underline || missing == 0 {
            return None;
        }
        Some(Splice::insert(source, line.start, mark.to_string().repeat(missing)))
    };
    let (_, line_below) = source.line_at((title.end + 1).min(source.text.len()));
    let (_, line_above) = source.line_at(title.start.saturating_sub(1));
    let Some(underline) = lengthen(line_below) else { return };
    for splice in [Some(underline), lengthen(line_above)].into_iter().flatten() {
        plan.splice(splice, "lengthen the line of the title");
    }
}
