//! Renames a heading, a label or a page, rewrites every link to it, and records the redirect, as `mv` does.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::draft::Draft;
use super::places::{self, Subject};
use super::project::Project;
use super::protocol::{Cursor, range_of};
use crate::document::{Heading, Page, ReferenceKind, Target, TargetKind, normalize_name};
use crate::edit::{self, Plan};
use crate::pipeline::Changes;
use crate::site::{Address, PageId};
use crate::source::{Span, path};

enum Renamed<'a> {
    Heading(PageId, &'a Heading),
    Label(PageId, &'a Target),
    Page(PageId),
}

/// Also returns the text at the cursor that stands for it.
fn renamed_at<'a>(cursor: &'a Cursor) -> Result<(Renamed<'a>, Span)> {
    let site = cursor.site;
    if let Some((span, page)) = cursor.entry() {
        return Ok((Renamed::Page(page), span.clone()));
    }
    if let Some(link) = cursor.reference()
        && let Some(Subject::Place { page, anchor }) = site.resolve(cursor.page, link).ok().and_then(Subject::of)
        && !site[page].document.is_api_reference
    {
        let is_label = |it: &&Target| it.kind == TargetKind::Label && it.anchor == anchor;
        let renamed =
            match (site[page].outline.targets.iter().find(is_label), places::heading_with(&site[page], &anchor)) {
                (Some(label), heading) if heading.is_none() || link.kind != ReferenceKind::Address => {
                    Renamed::Label(page, label)
                }
                (_, Some(heading)) => Renamed::Heading(page, heading),
                _ if anchor.is_empty() => Renamed::Page(page),
                _ => bail!("a symbol or a term is renamed where it is declared"),
            };
        return Ok((renamed, link.span.clone()));
    }
    match (cursor.target(), cursor.heading()) {
        (Some(label), _) if label.kind == TargetKind::Label => {
            Ok((Renamed::Label(cursor.page, label), label.span.clone()))
        }
        (_, Some(heading)) => Ok((Renamed::Heading(cursor.page, heading), heading.span.clone())),
        _ => bail!("put the cursor on a heading, a label, or a link or an entry that names a page"),
    }
}

pub fn prepare(cursor: &Cursor) -> Result<Value> {
    let (renamed, span) = renamed_at(cursor)?;
    let name = match renamed {
        Renamed::Heading(_, heading) => edit::title_of(&heading.span).text().to_owned(),
        Renamed::Label(_, label) => label.name.clone(),
        Renamed::Page(page) => path::between(&cursor.site.config.docs, &cursor.site[page].source.path),
    };
    // Editors refuse a range of several lines.
    let line = cursor.source.line_at(cursor.offset).1;
    let on_line = cursor.source.span(span.range.start.max(line.start)..span.range.end.min(line.end));
    Ok(json!({"range": range_of(&on_line), "placeholder": name}))
}

pub fn perform(cursor: &Cursor, new_name: &str) -> Result<Value> {
    let (site, new_name) = (cursor.site, new_name.trim());
    ensure!(!new_name.is_empty() && !new_name.contains(['\n', '\r']), "the new name must be one line of text");
    let mut draft = Draft::of(cursor.project);
    match renamed_at(cursor)?.0 {
        Renamed::Heading(page, heading) => {
            change_anchors(&mut draft, &site[page], &edit::plan_to_retitle(&heading.span, new_name))?;
        }
        Renamed::Label(page, label) => {
            let is_taken =
                site.targets().any(|(_, it)| it.kind == TargetKind::Label && it.name == normalize_name(new_name));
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
    let [old_places, new_places] = [before, after].map(anchors_in_order);
    ensure!(old_places.len() == new_places.len(), "with that name it would no longer be read as it is now");
    let mut moves = Vec::new();
    for (old, new) in old_places.iter().zip(&new_places) {
        let lost = old.iter().filter(|anchor| !new.contains(anchor));
        moves.extend(lost.map(|anchor| (Address::new(&before.name, anchor), Address::new(&before.name, new[0]))));
    }
    draft.apply(&edit::plan_to_follow(&|| Ok(draft.pipeline()), &moves)?)
}

/// Those of each heading, and then of each label.
fn anchors_in_order(page: &Page) -> Vec<Vec<&str>> {
    let headings = places::headings(page).into_iter();
    let of_headings = headings.map(|it| [&it.anchor].into_iter().chain(&it.aliases).map(String::as_str).collect());
    let labels = page.outline.targets.iter().filter(|target| target.kind == TargetKind::Label);
    of_headings.chain(labels.map(|label| vec![&*label.anchor])).collect()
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
