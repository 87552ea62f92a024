//! Renames a heading, a label or a page, rewrites every link to it, and records the redirect, as `mv` does.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::cursor::{Cursor, Subject};
use super::draft::Draft;
use super::places;
use super::project::Project;
use super::protocol::range_of;
use crate::document::{Heading, Page, Reference, ReferenceKind, Target, TargetKind, normalize_name};
use crate::edit::{self, Plan};
use crate::pipeline::Changes;
use crate::site::{Address, PageId, Site};
use crate::source::{Span, path};

enum Renamed<'a> {
    Heading(PageId, &'a Heading),
    Label(PageId, &'a Target),
    Page(PageId),
}

/// What a rename at the cursor is about, and the text there that stands for it.
fn renamed_at<'a>(cursor: &'a Cursor) -> Result<(Renamed<'a>, Span)> {
    let site = cursor.site;
    if let Some((span, page)) = cursor.entry() {
        return Ok((Renamed::Page(page), span.clone()));
    }
    if let Some(link) = cursor.reference()
        && let Some(Subject::Place { page, anchor }) = Subject::of_link(site, cursor.page, link)
        && !site[page].document.is_api_reference
    {
        return Ok((target_of_link(site, link, page, &anchor)?, link.span.clone()));
    }
    if let Some(label) = cursor.target()
        && label.kind == TargetKind::Label
    {
        return Ok((Renamed::Label(cursor.page, label), label.span.clone()));
    }
    match cursor.heading() {
        Some(heading) => Ok((Renamed::Heading(cursor.page, heading), heading.span.clone())),
        None => bail!("put the cursor on a heading, a label, or a link or an entry that names a page"),
    }
}

/// `link` leads to `anchor` in `page`.
fn target_of_link<'a>(site: &'a Site, link: &Reference, page: PageId, anchor: &str) -> Result<Renamed<'a>> {
    let is_label_here = |target: &&Target| target.kind == TargetKind::Label && target.anchor == anchor;
    let label = site[page].outline.targets.iter().find(is_label_here);
    Ok(match (label, places::heading_with(&site[page], anchor)) {
        // If the two have the same anchor, a role means the label, and an address the heading.
        (Some(label), Some(_)) if link.kind != ReferenceKind::Address => Renamed::Label(page, label),
        (_, Some(heading)) => Renamed::Heading(page, heading),
        (Some(label), None) => Renamed::Label(page, label),
        (None, None) if anchor.is_empty() => Renamed::Page(page),
        (None, None) => bail!("a symbol or a term is renamed where it is declared"),
    })
}

pub fn prepare(cursor: &Cursor) -> Result<Value> {
    let (renamed, span) = renamed_at(cursor)?;
    let name = match renamed {
        Renamed::Heading(_, heading) => edit::title_of(&heading.span).text().to_owned(),
        Renamed::Label(_, label) => label.name.clone(),
        Renamed::Page(page) => path::between(&cursor.site.config.docs, &cursor.site[page].source.path),
    };
    // Editors refuse a range of several lines.
    let (_, line) = cursor.source.line_at(cursor.offset);
    let on_line = cursor.source.span(span.range.start.max(line.start)..span.range.end.min(line.end));
    Ok(json!({"range": range_of(&on_line), "placeholder": name}))
}

pub fn perform(cursor: &Cursor, new_name: &str) -> Result<Value> {
    let site = cursor.site;
    let new_name = new_name.trim();
    ensure!(!new_name.is_empty() && !new_name.contains(['\n', '\r']), "the new name must be one line of text");
    let mut draft = Draft::of(cursor.project);
    let (renamed, _) = renamed_at(cursor)?;
    match renamed {
        Renamed::Heading(page, heading) => {
            change_anchors(&mut draft, &site[page], &edit::plan_to_retitle(&heading.span, new_name))?;
        }
        Renamed::Label(page, label) => {
            let normalized = normalize_name(new_name);
            let is_taken = site.targets().any(|(_, other)| other.kind == TargetKind::Label && other.name == normalized);
            ensure!(!is_taken, "the label `{new_name}` exists already");
            change_anchors(&mut draft, &site[page], &edit::plan_to_relabel(site, label, new_name)?)?;
        }
        Renamed::Page(page) => {
            let old = site[page].source.path.clone();
            let mut new = path::normalize(&site.config.docs.join(new_name.trim_start_matches('/')));
            if site.config.split_suffix(new_name).is_none() {
                new.add_extension(old.extension().unwrap_or_default());
            }
            draft.apply(&edit::move_file(&|| Ok(draft.pipeline()), &old, &new, true)?)?;
            draft.moved = Some((old, new));
        }
    }
    Ok(draft.into_workspace_edit())
}

/// Applies `plan`, reads the page again, and makes links and readers follow the anchors that have changed.
fn change_anchors(draft: &mut Draft, before: &Page, plan: &Plan) -> Result<()> {
    draft.apply(plan)?;
    let site = draft.pipeline().update(&Changes::default())?;
    let after = &site[site.page_named(&before.name).context("the page is gone")?];
    let old_elements = anchors_by_element(before);
    let new_elements = anchors_by_element(after);
    ensure!(old_elements.len() == new_elements.len(), "with that name it would no longer be read as it is now");
    let mut moves = Vec::new();
    for (old, new) in old_elements.iter().zip(&new_elements) {
        for lost in old.iter().filter(|anchor| !new.contains(anchor)) {
            moves.push((Address::new(&before.name, lost), Address::new(&before.name, new[0])));
        }
    }
    draft.apply(&edit::plan_to_follow(&|| Ok(draft.pipeline()), &moves)?)
}

/// The anchors of each heading with its own first, and then the anchor of each label.
fn anchors_by_element(page: &Page) -> Vec<Vec<&str>> {
    let mut elements = Vec::new();
    for heading in places::headings(page) {
        let mut anchors = vec![heading.anchor.as_str()];
        anchors.extend(heading.aliases.iter().map(String::as_str));
        elements.push(anchors);
    }
    for label in page.outline.targets.iter().filter(|target| target.kind == TargetKind::Label) {
        elements.push(vec![label.anchor.as_str()]);
    }
    elements
}

/// For files that the editor is about to move itself.
pub fn follow_files(project: &Project, renames: &[(PathBuf, PathBuf)]) -> Result<Value> {
    let [(old, new)] = renames else {
        bail!("links follow only one file or folder at a time; move them one by one, or use `docsbuild mv`");
    };
    let mut draft = Draft::of(project);
    draft.apply(&edit::move_file(&|| Ok(draft.pipeline()), old, new, true)?)?;
    Ok(draft.into_workspace_edit())
}
