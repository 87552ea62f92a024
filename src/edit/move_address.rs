//! `mv a.md#x b.md#y`, and `--fix` for lost addresses: makes links and readers follow what has been moved by hand.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::editions::{EditionSite, Editions};
use super::plan::Plan;
use super::splice::Splice;
use super::written_paths::WrittenPath;
use super::{Load, link_text, path_style, redirects};
use crate::diagnostic::nearest;
use crate::document::{Reference, ReferenceKind, TargetKind, references};
use crate::site::lost_addresses::{LostAddress, letters};
use crate::site::{Address, PageId, Site};
use crate::source::Span;
use crate::source::path::{self, shown};

/// From each old address to the new one.
type Moves = BTreeMap<Address, Address>;

/// `old` and `new` are each a page's file and an anchor. The anchor of `new` may be empty.
pub fn move_anchor(load: Load, old: (&Path, &str), new: (&Path, &str), is_dry_run: bool) -> Result<Plan> {
    let editions = Editions::read(load)?;
    let site = editions.main_site();
    let old = address_of(site, old)?;
    let new = address_of(site, new)?;
    ensure!(old != new, "both name `{old}`");
    ensure_exists(&editions, &new)?;

    let mut moves = Moves::from([(old.clone(), new.clone())]);
    for alias in other_anchors_of_element(site, &old) {
        moves.insert(alias, new.clone());
    }
    let mut plan = rewrite_links(&editions, &moves);
    match site.page_named(&old.page) {
        Some(page) if site[page].outline.anchors.contains_key(&old.anchor) => {
            plan.notes.push(format!("`{old}` is still there; the redirect takes effect once it is gone"));
        }
        None if site.redirect(&old.page).is_none() => {
            plan.notes.push(format!("no page is named `{}` any more", old.page));
        }
        _ => {}
    }
    redirects::record(&mut plan, &site.config, &[(old, new)])?;
    if !is_dry_run {
        plan.apply(&site.config.docs, || editions.ensure_no_new_findings(load))?;
    }
    Ok(plan)
}

/// Adds a redirect for each of `lost` whose new address is known, and makes the links follow.
pub fn redirect_lost(load: Load, lost: &[LostAddress]) -> Result<Plan> {
    let mut moves = Moves::new();
    let mut new_redirects = Vec::new();
    for address in lost {
        let Some(new) = &address.new else { continue };
        moves.extend(address.old.iter().chain(&address.aliases).map(|old| (old.clone(), new.clone())));
        new_redirects.extend(address.old.iter().map(|old| (old.clone(), new.clone())));
    }
    if moves.is_empty() {
        return Ok(Plan::default());
    }
    let editions = Editions::read(load)?;
    let config = &editions.main_site().config;
    let mut plan = rewrite_links(&editions, &moves);
    redirects::record(&mut plan, config, &new_redirects)?;
    // The docs need only be readable. They may have more findings, since a page that is listed again brings its own.
    plan.apply(&config.docs, || Editions::read(load).map(drop))?;
    Ok(plan)
}

/// The changes that make links and readers follow `moves`, which are pairs of an old address and a new one.
pub fn plan_to_follow(load: Load, moves: &[(Address, Address)]) -> Result<Plan> {
    let editions = Editions::read(load)?;
    let mut plan = rewrite_links(&editions, &moves.iter().cloned().collect());
    redirects::record(&mut plan, &editions.main_site().config, moves)?;
    Ok(plan)
}

fn address_of(site: &Site, (file, anchor): (&Path, &str)) -> Result<Address> {
    let docs = &site.config.docs;
    ensure!(file.starts_with(docs), "`{}` is outside the docs folder `{}`", shown(file), shown(docs));
    Ok(Address::new(&site.config.page_name(&path::between(docs, file)), anchor))
}

/// If `address` still leads to a heading or a figure, the addresses of that element and of its labels.
fn other_anchors_of_element(site: &Site, address: &Address) -> Vec<Address> {
    let Some(page) = site.page_named(&address.page) else { return Vec::new() };
    let anchors = &site[page].outline.anchors;
    match anchors.get(&address.anchor) {
        Some(element) if !element.own_anchor.is_empty() => {
            let of_same_element = anchors.iter().filter(|(_, other)| other.own_anchor == element.own_anchor);
            of_same_element.map(|(anchor, _)| Address::new(&address.page, anchor)).collect()
        }
        _ => Vec::new(),
    }
}

/// It is enough that one edition has the address.
fn ensure_exists(editions: &Editions, new: &Address) -> Result<()> {
    let with_page: Vec<(&Site, PageId)> =
        editions.sites().filter_map(|site| Some((site, site.page_named(&new.page)?))).collect();
    let (site, page) = *with_page.first().with_context(|| format!("no page is named `{}`", new.page))?;
    // Doxygen has not run, so the anchor may be that of a symbol which it would give.
    let may_be_pending = site[page].document.is_incomplete;
    if may_be_pending || with_page.iter().any(|(site, page)| site.has_anchor(*page, &new.anchor)) {
        return Ok(());
    }
    let help = match nearest(&new.anchor, site[page].outline.anchors.keys().map(String::as_str)) {
        Some(near) => format!("did you mean `#{near}`?"),
        None => "first move or rename the heading by hand; `mv` then makes the links follow".to_owned(),
    };
    bail!("{} has no anchor `#{}`\nhelp: {help}", shown(&site[page].source.path), new.anchor)
}

fn rewrite_links(editions: &Editions, moves: &Moves) -> Plan {
    // A link comes up in every edition, and in every page that includes it, but is rewritten once.
    let mut by_place: BTreeMap<(String, usize), (&Span, Option<Splice>)> = BTreeMap::new();
    for EditionSite { site, paths } in &editions.all {
        for Rewrite { page, link, old_text, new_text } in (Rewriter { site, moves }).rewrite_all(paths) {
            let span = link_text::find_path(link, &old_text, &site[page].source);
            let place = span.as_ref().unwrap_or(link);
            let key = (place.file(), place.range.start);
            by_place.entry(key).or_insert((link, span.map(|span| Splice { span, text: new_text })));
        }
    }
    let mut plan = Plan::default();
    for (link, splice) in by_place.into_values() {
        match splice {
            Some(splice) => plan.replace(splice),
            None => plan.notes.push(format!("{link}: the address is not written out there; change it by hand")),
        }
    }
    plan
}

/// In `link`, which `page` shows, `old_text` has to become `new_text`.
struct Rewrite<'s> {
    page: PageId,
    link: &'s Span,
    old_text: String,
    new_text: String,
}

#[derive(Clone, Copy)]
struct Rewriter<'s> {
    site: &'s Site,
    moves: &'s Moves,
}

impl<'s> Rewriter<'s> {
    fn rewrite_all(self, paths: &'s [WrittenPath]) -> Vec<Rewrite<'s>> {
        let mut rewrites = Vec::new();
        for id in self.site.standalone_pages() {
            let page = &self.site[id];
            for link in references(&page.document.blocks).into_iter().chain(page.outline.redirects()) {
                rewrites.extend(self.link_with_anchor(id, link).or_else(|| self.link_by_title(id, link)));
            }
        }
        rewrites.extend(paths.iter().filter_map(|path| self.path_to_page(path)));
        rewrites
    }

    fn link_with_anchor(self, from: PageId, link: &'s Reference) -> Option<Rewrite<'s>> {
        if link.kind != ReferenceKind::Address {
            return None;
        }
        let (old_path, _) = link.name.split_once('#')?;
        let old = self.site.address_in(from, link)?;
        if old.anchor.is_empty() {
            return None;
        }
        let new = self.moves.get(&old)?;
        let page = self.site.page_named(&new.page)?;

        let has_anchor = !new.anchor.is_empty();
        let mut new_text = if new.page == old.page && (has_anchor || !old_path.is_empty()) {
            old_path.to_owned()
        } else if page == from && has_anchor {
            String::new()
        } else {
            self.path_from_file_of(link, old_path, page)
        };
        if has_anchor {
            new_text = format!("{new_text}#{}", path_style::url_encoded(&new.anchor));
        }
        Some(Rewrite { page: from, link: &link.span, old_text: link.name.clone(), new_text })
    }

    /// A path from the file that the link stands in is right for every page that includes the file.
    fn path_from_file_of(self, link: &Reference, old_path: &str, page: PageId) -> String {
        let file = path::between(&self.site.config.docs, &link.span.source.path);
        let model = match old_path {
            "" if file.ends_with(".md") => "page.md",
            "" => "page.html",
            _ => old_path,
        };
        path_style::url_encoded(&self.path_like(model, path::folder(&file), page))
    }

    /// For reST's `` `Title`_ ``, and for the labels that headings have by their titles.
    fn link_by_title(self, from: PageId, link: &'s Reference) -> Option<Rewrite<'s>> {
        let site = self.site;
        let is_local = link.kind == ReferenceKind::LocalName;
        let is_label = link.kind == ReferenceKind::Target(TargetKind::Label);
        if !(is_local || is_label) || site.resolve(from, link).is_ok() {
            return None;
        }
        let (written_page, old_title) = match link.name.split_once(':') {
            Some((page, title)) if is_label => (Some(page), title),
            _ => (None, link.name.as_str()),
        };
        let old_page = if is_local { Some(&*site[from].name) } else { written_page };
        let is_meant = |old: &Address| {
            letters(&old.anchor) == letters(old_title) && old_page.is_none_or(|page| page == &*old.page)
        };
        let (_, new) = self.moves.iter().find(|(old, _)| is_meant(old))?;
        let new_title = &site[site.page_named(&new.page)?].outline.anchors.get(&new.anchor)?.title;
        let new_name = if written_page.is_some() { format!("{}:{new_title}", new.page) } else { new_title.clone() };
        if site.resolve(from, &Reference { name: new_name.clone(), ..link.clone() }).is_err() {
            return None;
        }
        // Only backticks can hold a name of several words.
        let (old_text, new_text) = if is_local && !link.span.text().contains('`') {
            (format!("{}_", link.name), format!("`{new_name}`_"))
        } else {
            (link.name.clone(), new_name)
        };
        Some(Rewrite { page: from, link: &link.span, old_text, new_text })
    }

    /// For an entry or a link that names a page which is gone.
    fn path_to_page(self, path: &'s WrittenPath) -> Option<Rewrite<'s>> {
        let config = &self.site.config;
        let old = Address::at_path(&path::between(&config.docs, &path.target.file), "", config);
        let page = self.site.page_named(&self.moves.get(&old)?.page)?;
        let mut new_text = self.path_like(&path.written, &path::between(&config.docs, path.base.folder()), page);
        if path.is_url_encoded {
            new_text = path_style::url_encoded(&new_text);
        }
        Some(Rewrite { page: path.page, link: &path.span, old_text: path.written.clone(), new_text })
    }

    /// The path from `folder` to `page`, with the kind of suffix that `model` has.
    fn path_like(self, model: &str, folder: &str, page: PageId) -> String {
        let site = self.site;
        let target = if site.config.split_suffix(model).is_some() {
            site.file_of(page)
        } else if model.ends_with(".html") {
            site[page].name.html_path()
        } else {
            site[page].name.to_string()
        };
        path_style::path_like(model, folder, &target)
    }
}
