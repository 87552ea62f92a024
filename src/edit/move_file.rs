//! `mv`: moves a file or a folder, and keeps every path to it and from it leading where it did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use percent_encoding::percent_decode_str;

use super::editions::{EditionSite, Editions};
use super::entry::{self, PageToList};
use super::plan::Plan;
use super::splice::Splice;
use super::written_paths::{Base, WrittenPath};
use super::{Load, ensure_usable, link_text, path_style, redirects};
use crate::config::{Config, SectionLabels};
use crate::diagnostic::Code;
use crate::document::{Page, Reference, ReferenceKind, TargetKind, references};
use crate::site::placement::Placements;
use crate::site::{Address, PageId, PathForm, Site};
use crate::source::path::{self, shown};
use crate::source::{PageName, Span};

pub fn move_file(load: Load, old: &Path, new: &Path, is_dry_run: bool) -> Result<Plan> {
    let editions = Editions::read(load)?;
    let site = editions.main_site();
    let file_move = FileMove { config: &site.config, old, new };
    file_move.ensure_possible(site)?;

    let mut plan = Plan::default();
    plan.rename(old, new);
    for splice in file_move.rewrite_in_all_editions(&editions)? {
        plan.replace(splice);
    }
    let moved_pages: Vec<PageId> = site.page_ids().filter(|page| file_move.moves(&site[*page])).collect();
    file_move.list_pages_that_leave_their_glob(&mut plan, site, &moved_pages);
    let mut new_addresses = Vec::new();
    for id in moved_pages {
        let page = &site[id];
        plan.notes.extend(file_move.notes_on_settings(page));
        if !site.is_fragment(id) {
            new_addresses.push((Address::of_page(&page.name), Address::of_page(&file_move.new_name(page))));
        }
    }
    plan.notes.extend(notes_on_unread_files(&editions));
    redirects::record(&mut plan, &site.config, &new_addresses)?;
    if !is_dry_run {
        plan.apply(&site.config.docs, || editions.ensure_no_new_findings(load))?;
    }
    Ok(plan)
}

/// A note for each place that could not be read, and so may hold a path that is not rewritten.
fn notes_on_unread_files(editions: &Editions) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    for site in editions.sites() {
        for finding in site.page_ids().flat_map(|page| &site[page].findings) {
            if matches!(finding.code, Code::UnreadablePage | Code::LimitExceeded | Code::InternalError) {
                let message = path::printable(&finding.message);
                notes.insert(format!("{}: {message}; paths in what was not read stay as they are", finding.span));
            }
        }
    }
    notes
}

fn cannot_rewrite(span: &Span, reason: &str) -> anyhow::Error {
    let help = "link to a label there, or write the path from the docs folder with a leading `/`";
    anyhow::anyhow!("cannot rewrite the path at {span}: {reason}\nhelp: {help}")
}

/// The move of the file or folder `old` to `new`.
struct FileMove<'a> {
    config: &'a Config,
    old: &'a Path,
    new: &'a Path,
}

impl FileMove<'_> {
    fn ensure_possible(&self, site: &Site) -> Result<()> {
        let Self { config, old, new } = *self;
        ensure!(old.symlink_metadata().is_ok(), "no file or folder is named `{}`", shown(old));
        // Where case is ignored, a name that differs only in case seems to be taken, by the file itself.
        let changes_only_case =
            old != new && !new.is_symlink() && dunce::canonicalize(new).is_ok_and(|real| real == old);
        if !changes_only_case {
            ensure_usable(config, new)?;
        }
        ensure!(!new.starts_with(old), "cannot move `{}` into itself", shown(old));
        let starting_files = [Some(&site[site.root].source), config.toc.as_ref(), config.file.as_ref()];
        if let Some(file) = starting_files.into_iter().flatten().find(|file| file.path.starts_with(old)) {
            bail!(
                "the site starts from `{}`\nhelp: move it by hand, and set `root-page` or `toc` to match",
                shown(&file.path)
            );
        }
        let syntax = |file: &Path| config.split_suffix(&file.to_string_lossy()).map(|(_, syntax)| syntax);
        ensure!(
            old.is_dir() || syntax(old) == syntax(new),
            "`{}` would not be read as `{}` is\nhelp: keep the suffix, or end a new folder's name in `/`",
            shown(new),
            shown(old)
        );
        Ok(())
    }

    fn moves(&self, page: &Page) -> bool {
        page.source.path.starts_with(self.old)
    }

    fn after_move(&self, file: &Path) -> PathBuf {
        match file.strip_prefix(self.old) {
            Ok(rest) => path::normalize(&self.new.join(rest)),
            Err(_) => file.to_owned(),
        }
    }

    /// From the docs folder.
    fn new_file(&self, page: &Page) -> String {
        path::between(&self.config.docs, &self.after_move(&page.source.path))
    }

    fn new_name(&self, page: &Page) -> PageName {
        self.config.page_name(&self.new_file(page))
    }

    /// Fails if one place would need two different texts.
    fn rewrite_in_all_editions(&self, editions: &Editions) -> Result<Vec<Splice>> {
        let mut by_place: BTreeMap<(String, usize), Splice> = BTreeMap::new();
        for EditionSite { site, paths } in &editions.all {
            let mut splices = self.rewrite_paths(site, paths)?;
            splices.extend(self.rewrite_section_labels(site));
            for splice in splices {
                let first = by_place.entry((splice.span.file(), splice.span.range.start)).or_insert(splice.clone());
                if first.text != splice.text {
                    return Err(cannot_rewrite(&splice.span, "pages in different folders include it"));
                }
            }
        }
        Ok(by_place.into_values().filter(|splice| splice.text != splice.span.text()).collect())
    }

    /// A path in an included file gets a splice even if it stays as it is, so that it is noticed if
    /// another page that includes the file needs it changed.
    fn rewrite_paths(&self, site: &Site, paths: &[WrittenPath]) -> Result<Vec<Splice>> {
        let mut splices = Vec::new();
        for path in paths {
            let page = &site[path.page];
            let find_span = || link_text::find_path(&path.span, &path.written, &page.source);
            if let Some(text) = self.rewrite(path) {
                let span = find_span().ok_or_else(|| cannot_rewrite(&path.span, "it is not written out there"))?;
                let before = &span.source.text[..span.range.start];
                let is_whole_yaml_value = site.is_in_external_toc(&span) && !before.ends_with(['"', '\'', '/']);
                splices.push(Splice { text: if is_whole_yaml_value { entry::yaml_text(&text) } else { text }, span });
            } else if page.document.includes.contains(&path.span.source.path)
                && let Some(span) = find_span()
            {
                splices.push(Splice { text: span.text().to_owned(), span });
            }
        }
        Ok(splices)
    }

    /// The new text of `path`, or `None` if it stays right as it is written.
    fn rewrite(&self, path: &WrittenPath) -> Option<String> {
        let WrittenPath { written, base, target, .. } = path;
        let new_base = match base {
            Base::FolderOf(file) => Base::FolderOf(self.after_move(file)),
            Base::Fixed(_) => base.clone(),
        };
        let new_target = self.after_move(&target.file);
        let shortest = self.shortest_path(&new_base, &new_target, target.form);
        if shortest == self.shortest_path(base, &target.file, target.form) && self.stays_right(path, &new_base) {
            return None;
        }

        let mut text = if written.starts_with('/') {
            format!("/{shortest}")
        } else {
            path_style::with_dot_like(written, shortest)
        };
        let is_no_longer_index = target.form == PathForm::Folder && new_target.file_stem() != target.file.file_stem();
        if written.ends_with('/') && !text.ends_with('/') && !is_no_longer_index {
            text.push('/');
        }
        Some(if path.is_url_encoded { path_style::url_encoded(&text) } else { text })
    }

    /// The path as it is written need not be the shortest. One that climbs out of a folder and back
    /// into it breaks when the folder is renamed.
    fn stays_right(&self, path: &WrittenPath, new_base: &Base) -> bool {
        let written = percent_decode_str(&path.written).decode_utf8_lossy();
        self.after_move(&path.base.follow(&written)) == new_base.follow(&written)
    }

    fn shortest_path(&self, base: &Base, target: &Path, form: PathForm) -> String {
        let file = path::between(base.folder(), target);
        let name = self.config.split_suffix(&file).map_or(&*file, |(name, _)| name);
        let path = match form {
            PathForm::Folder if matches!(path::file_name(name), "index" | "README") => path::folder(name).to_owned(),
            PathForm::Name | PathForm::Folder => name.to_owned(),
            PathForm::Html => format!("{name}.html"),
            PathForm::File => file,
        };
        if path.is_empty() { ".".to_owned() } else { path }
    }

    /// Labels of the form `page:Title` hold the page's name.
    fn rewrite_section_labels(&self, site: &Site) -> Vec<Splice> {
        if self.config.settings.syntax.section_labels != SectionLabels::PageAndTitle {
            return Vec::new();
        }
        let links = site.page_ids().flat_map(|page| references(&site[page].document.blocks));
        links.filter_map(|link| self.rewrite_section_label(site, link)).collect()
    }

    fn rewrite_section_label(&self, site: &Site, link: &Reference) -> Option<Splice> {
        if !matches!(link.kind, ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Any) {
            return None;
        }
        let (name, _) = link.name.split_once(':')?;
        let page = &site[site.page_named(name)?];
        if !self.moves(page) {
            return None;
        }
        let start = link.span.range.start + link.span.text().rfind(&format!("{name}:"))?;
        Some(Splice { span: link.span.source.span(start..start + name.len()), text: self.new_name(page).to_string() })
    }

    /// Gives an entry to each of `moved_pages` that only a glob listed, and that no glob will match.
    fn list_pages_that_leave_their_glob(&self, plan: &mut Plan, site: &Site, moved_pages: &[PageId]) {
        let mut new_patterns = Vec::new();
        let mut listed_by_name = BTreeSet::new();
        for owner in site.navigation.reading_order() {
            for resolved in site.toctrees(owner) {
                for glob in resolved.toctree.entries.iter().filter(|entry| entry.is_glob) {
                    new_patterns.push(self.pattern_after_move(&path::join(site[owner].name.folder(), &glob.target)));
                }
                for item in resolved.items.iter().filter(|item| !resolved.entry(item).is_glob) {
                    listed_by_name.extend(item.target.page());
                }
            }
        }
        let new_globs = path::globs(new_patterns.iter().map(|pattern| &**pattern)).unwrap_or_default();
        let placements = Placements::of(site);
        for id in moved_pages {
            let page = &site[*id];
            let name = self.new_name(page);
            let was_listed_by_glob = site.navigation.node_of(*id).is_some() && !listed_by_name.contains(id);
            if was_listed_by_glob && !new_globs.is_match(&*name) {
                let placement = placements.for_page(&name);
                let moved = PageToList { name, file: self.new_file(page), title: page.title().to_owned() };
                entry::add(plan, site, placement, &[moved]);
            }
        }
    }

    /// Both are from the docs folder.
    fn pattern_after_move(&self, pattern: &str) -> PageName {
        let docs = &self.config.docs;
        self.config.page_name(&path::between(docs, &self.after_move(&docs.join(pattern))))
    }

    /// A note for each setting that stops or starts applying to `page`.
    fn notes_on_settings(&self, page: &Page) -> Vec<String> {
        let settings = &self.config.settings;
        let old_file = path::between(&self.config.docs, &page.source.path);
        let new_file = self.new_file(page);
        let mut notes = Vec::new();
        for (name, variant) in &settings.variants {
            let Ok(excluded) = path::globs(&variant.exclude) else { continue };
            let will_be_excluded = path::is_covered(&new_file, &excluded);
            if will_be_excluded != path::is_covered(&old_file, &excluded) {
                let verb = if will_be_excluded { "leaves out" } else { "has" };
                notes.push(format!("after the move, variant `{name}` {verb} {new_file}; see its `exclude`"));
            }
        }
        for man in settings.man.iter().filter(|man| self.config.page_name(&man.page) == page.name) {
            let new_name = self.new_name(page);
            notes.push(format!("the settings make a man page of `{}`; change it to `{new_name}`", man.page));
        }
        notes
    }
}
