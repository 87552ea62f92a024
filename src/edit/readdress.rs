//! `mv a.md#x b.md#y`, and `--fix` for lost addresses: makes links and readers follow what has been moved by hand.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::plan::Plan;
use super::relocate::{editions, ensure_no_worse};
use super::splice::Splice;
use super::written_paths::WrittenPath;
use super::{Load, redirects, written};
use crate::diagnostic::nearest;
use crate::document::{Reference, ReferenceKind, TargetKind, references};
use crate::site::lost_addresses::{LostAddress, letters};
use crate::site::{Address, PageId, Site};
use crate::source::path::{self, shown};

/// From each old address to the new one.
type Moves = BTreeMap<Address, Address>;

/// Each end is a page's file and an anchor. That of `new` may be empty.
pub fn move_anchor(load: Load, old: (&Path, &str), new: (&Path, &str), is_dry_run: bool) -> Result<Plan> {
    let (sites, paths) = editions(load)?;
    let site = &sites[0];
    let (old, new) = (address_of(site, old)?, address_of(site, new)?);
    ensure!(old != new, "both name `{old}`");
    ensure_exists(&sites, &new)?;

    let mut moves = Moves::from([(old.clone(), new.clone())]);
    let mut notes = Vec::new();
    match site.page_named(&old.page) {
        Some(page) if let Some(place) = site[page].outline.anchors.get(&old.anchor) => {
            notes.push(format!("`{old}` is still there; the redirect takes effect once it is gone"));
            let anchors = site[page].outline.anchors.iter();
            let same_place =
                anchors.filter(|(_, other)| !place.own_anchor.is_empty() && other.own_anchor == place.own_anchor);
            moves.extend(same_place.map(|(alias, _)| (Address::new(&old.page, alias), new.clone())));
        }
        None if site.redirect(&old.page).is_none() => notes.push(format!("no page is named `{}` any more", old.page)),
        _ => {}
    }
    let mut plan = rewrite_links(&sites, &paths, &moves);
    plan.notes.extend(notes);
    redirects::record(&mut plan, &site.config, &[(old, new)])?;
    if !is_dry_run {
        plan.apply(&site.config.docs, || ensure_no_worse(&sites, &editions(load)?.0))?;
    }
    Ok(plan)
}

/// Follows those of `lost` whose new place is plain.
pub fn redirect_lost(load: Load, lost: &[LostAddress]) -> Result<Plan> {
    let (mut moves, mut redirected) = (Moves::new(), Vec::new());
    for address in lost {
        let Some(new) = &address.new else { continue };
        moves.extend(address.old.iter().chain(&address.aliases).map(|old| (old.clone(), new.clone())));
        redirected.extend(address.old.iter().map(|old| (old.clone(), new.clone())));
    }
    if moves.is_empty() {
        return Ok(Plan::default());
    }
    let (sites, paths) = editions(load)?;
    let mut plan = rewrite_links(&sites, &paths, &moves);
    redirects::record(&mut plan, &sites[0].config, &redirected)?;
    // More findings are no reason to go back: a page that is listed again brings its own.
    plan.apply(&sites[0].config.docs, || editions(load).map(drop))?;
    Ok(plan)
}

/// For anchors that have changed: from each old address to the new one.
pub fn plan_to_follow(load: Load, moves: &[(Address, Address)]) -> Result<Plan> {
    let (sites, paths) = editions(load)?;
    let mut plan = rewrite_links(&sites, &paths, &moves.iter().cloned().collect());
    redirects::record(&mut plan, &sites[0].config, moves)?;
    Ok(plan)
}

fn address_of(site: &Site, (file, anchor): (&Path, &str)) -> Result<Address> {
    let docs = &site.config.docs;
    ensure!(file.starts_with(docs), "`{}` is outside the docs folder `{}`", shown(file), shown(docs));
    Ok(Address::new(&site.config.page_name(&path::between(docs, file)), anchor))
}

fn ensure_exists(sites: &[Site], new: &Address) -> Result<()> {
    let pages: Vec<_> = sites.iter().filter_map(|site| Some((site, site.page_named(&new.page)?))).collect();
    let (site, page) = *pages.first().with_context(|| format!("no page is named `{}`", new.page))?;
    // The entry of a symbol that Doxygen gives is not read here.
    if site[page].document.is_incomplete || pages.iter().any(|(site, page)| site.has_anchor(*page, &new.anchor)) {
        return Ok(());
    }
    let help = match nearest(&new.anchor, site[page].outline.anchors.keys().map(String::as_str)) {
        Some(near) => format!("did you mean `#{near}`?"),
        None => "first move or rename the heading by hand; `mv` then makes the links follow".to_owned(),
    };
    bail!("{} has no anchor `#{}`\nhelp: {help}", shown(&site[page].source.path), new.anchor)
}

fn rewrite_links(sites: &[Site], paths: &[Vec<WrittenPath>], moves: &Moves) -> Plan {
    // By the link, which every edition and every page that includes it has again.
    let mut rewrites = BTreeMap::new();
    for (site, paths) in sites.iter().zip(paths) {
        let rewriter = Rewriter { site, moves };
        let mut found = Vec::new();
        for page in site.page_ids().filter(|page| !site.is_fragment(*page)) {
            let named_addresses = site[page].outline.redirects();
            for link in references(&site[page].document.blocks).into_iter().chain(named_addresses) {
                let change = rewriter.by_anchor(page, link).or_else(|| rewriter.by_title(page, link));
                found.extend(change.map(|change| (page, &link.span, change)));
            }
        }
        found.extend(paths.iter().filter_map(|it| Some((it.page, &it.span, rewriter.by_path(it)?))));
        for (page, link, (old_text, text)) in found {
            let place = written::find(link, &old_text, &site[page].source.first_line());
            let start = place.as_ref().unwrap_or(link);
            let key = (start.file(), start.range.start);
            rewrites.entry(key).or_insert((link.clone(), place.map(|span| Splice { span, text })));
        }
    }
    let mut plan = Plan::default();
    for (link, splice) in rewrites.into_values() {
        match splice {
            Some(splice) => {
                let what = format!("change `{}` to `{}`", splice.span.text(), splice.text);
                plan.splice(splice, &what);
            }
            None => plan.notes.push(format!("{link}: the address is not written out there; change it by hand")),
        }
    }
    plan
}

/// Each method gives the text to replace, and what takes its place.
struct Rewriter<'a> {
    site: &'a Site,
    moves: &'a Moves,
}

impl Rewriter<'_> {
    fn by_anchor(&self, from: PageId, link: &Reference) -> Option<(String, String)> {
        let (model, _) = link.name.split_once('#').filter(|_| link.kind == ReferenceKind::Address)?;
        let old = self.site.address_in(from, link).filter(|old| !old.anchor.is_empty())?;
        let new = self.moves.get(&old)?;
        let page = self.site.page_named(&new.page)?;
        let way = if new.page == old.page && !(model.is_empty() && new.anchor.is_empty()) {
            model.to_owned()
        } else if page == from && !new.anchor.is_empty() {
            String::new()
        } else {
            // A path from the file that it stands in holds for every page that includes the file.
            let file = path::between(&self.site.config.docs, &link.span.source.path);
            let like_own_file = if file.ends_with(".md") { "a.md" } else { "a.html" };
            written::encoded(&self.way_like(
                if model.is_empty() { like_own_file } else { model },
                path::folder(&file),
                page,
            ))
        };
        let text = if new.anchor.is_empty() { way } else { format!("{way}#{}", written::encoded(&new.anchor)) };
        Some((link.name.clone(), text))
    }

    /// reST's `` `Title`_ ``, and the labels that headings have by their titles.
    fn by_title(&self, from: PageId, link: &Reference) -> Option<(String, String)> {
        let site = self.site;
        let is_local = link.kind == ReferenceKind::LocalName;
        if !is_local && link.kind != ReferenceKind::Target(TargetKind::Label) || site.resolve(from, link).is_ok() {
            return None;
        }
        let (page_name, title) = match link.name.split_once(':') {
            Some((page, title)) if !is_local => (Some(page), title),
            _ => (None, link.name.as_str()),
        };
        let wanted_page = if is_local { Some(&*site[from].name) } else { page_name };
        let is_meant =
            |old: &Address| letters(&old.anchor) == letters(title) && wanted_page.is_none_or(|it| it == &*old.page);
        let (_, new) = self.moves.iter().find(|(old, _)| is_meant(old))?;
        let page = site.page_named(&new.page)?;
        let new_title = &site[page].outline.anchors.get(&new.anchor)?.title;
        let name = if page_name.is_some() { format!("{}:{new_title}", new.page) } else { new_title.clone() };
        site.resolve(from, &Reference { name: name.clone(), ..link.clone() }).ok()?;
        // Only backticks can hold a name of several words.
        let is_bare = is_local && !link.span.text().contains('`');
        Some(if is_bare { (format!("{}_", link.name), format!("`{name}`_")) } else { (link.name.clone(), name) })
    }

    /// An entry or a link that names a page which is gone.
    fn by_path(&self, written_path: &WrittenPath) -> Option<(String, String)> {
        let config = &self.site.config;
        let file = path::between(&config.docs, &written_path.target);
        let old = Address::new(&config.page_name(file.strip_suffix(".html").unwrap_or(&file)), "");
        let page = self.site.page_named(&self.moves.get(&old)?.page)?;
        let way = self.way_like(&written_path.written, &path::between(&config.docs, written_path.base.folder()), page);
        Some((written_path.written.clone(), if written_path.is_url_encoded { written::encoded(&way) } else { way }))
    }

    /// The way from `folder` to `page`, with a suffix if `model` has one.
    fn way_like(&self, model: &str, folder: &str, page: PageId) -> String {
        let (config, page) = (&self.site.config, &self.site[page]);
        let name = if config.split_suffix(model).is_some() {
            path::between(&config.docs, &page.source.path)
        } else if model.ends_with(".html") {
            page.name.html_path()
        } else {
            page.name.to_string()
        };
        written::way_like(model, folder, &name)
    }
}
