//! `mv`: moves a file or a folder, and keeps every path to it and from it leading where it did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use percent_encoding::percent_decode_str;

use super::entry::{self, PageToList};
use super::plan::Plan;
use super::splice::Splice;
use super::written_paths::{self, Base, Form, WrittenPath};
use super::{Load, ensure_usable, redirects, written};
use crate::config::{Config, Format, SectionLabels};
use crate::diagnostic::{Code, Diagnostic};
use crate::document::{Page, ReferenceKind, TargetKind, references};
use crate::pipeline::Changes;
use crate::site::placement::Placements;
use crate::site::{Address, EntryTarget, Site};
use crate::source::path::{self, shown};
use crate::source::{PageName, Span};

struct Move<'a> {
    config: &'a Config,
    old: &'a Path,
    new: &'a Path,
}

pub fn relocate(load: Load, old: &Path, new: &Path, is_dry_run: bool) -> Result<Plan> {
    let (sites, paths) = editions(load)?;
    let site = &sites[0];
    let shift = Move { config: &site.config, old, new };
    shift.ensure_possible(site)?;

    let mut plan = Plan::default();
    plan.rename(old, new);
    let mut splices = BTreeMap::new();
    for (site, paths) in sites.iter().zip(&paths) {
        for splice in shift.rewrites(site, paths)?.into_iter().chain(shift.section_labels(site)) {
            let held = splices.entry((splice.span.file(), splice.span.range.start)).or_insert(splice.clone());
            ensure!(
                held.text == splice.text,
                "{}",
                cannot_rewrite(&splice.span, "pages in different folders include it")
            );
        }
    }
    for splice in splices.into_values().filter(|splice| splice.text != splice.span.text()) {
        let what = format!("change `{}` to `{}`", splice.span.text(), splice.text);
        plan.splice(splice, &what);
    }
    shift.relist(&mut plan, site);
    plan.notes.extend(unread_files(&sites));
    let pages = site.page_ids().filter(|page| !site.is_fragment(*page)).map(|page| &site[page]);
    let renamed: Vec<_> = pages
        .filter(|page| shift.takes(page))
        .map(|page| (Address::new(&page.name, ""), Address::new(&shift.name(page), "")))
        .collect();
    redirects::record(&mut plan, &site.config, &renamed)?;
    if !is_dry_run {
        plan.apply(&site.config.docs, || ensure_no_worse(&sites, &editions(load)?.0))?;
    }
    Ok(plan)
}

/// Every variant in every format, since `only` keeps links from some. The plain site comes first.
pub fn editions(load: Load) -> Result<(Vec<Site>, Vec<Vec<WrittenPath>>)> {
    let mut pipeline = load()?;
    let config = pipeline.config()?;
    let (mut sites, mut paths) = (Vec::new(), Vec::new());
    for variant in [None].into_iter().chain(config.settings.variants.keys().map(|name| Some(name.as_str()))) {
        for format in Format::value_variants() {
            pipeline.select(variant, *format);
            let site = pipeline.update(&Changes::default())?;
            // Surveyed now, while the files are as they were read.
            site.check();
            paths.push(written_paths::all(&site, &pipeline.dependencies().collect())?);
            sites.push(site);
        }
    }
    Ok((sites, paths))
}

/// A note for each place that could not be read, and so may hold a path that is not rewritten.
fn unread_files(sites: &[Site]) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    for site in sites {
        for finding in site.page_ids().flat_map(|page| &site[page].findings) {
            if matches!(finding.code, Code::UnreadablePage | Code::LimitExceeded | Code::InternalError) {
                let message = path::printable(&finding.message);
                notes.insert(format!("{}: {message}; paths in what was not read stay as they are", finding.span));
            }
        }
    }
    notes
}

/// Findings name files and pages, so they are compared by their number under each code.
pub fn ensure_no_worse(before: &[Site], after: &[Site]) -> Result<()> {
    for (before, after) in before.iter().zip(after).map(|(a, b)| (&a.check().findings, &b.check().findings)) {
        let count = |findings: &[Diagnostic], code: Code| findings.iter().filter(|it| it.code == code).count();
        let codes: BTreeSet<Code> = after.iter().map(|finding| finding.code).collect();
        if let Some(code) = codes.into_iter().find(|code| count(after, *code) > count(before, *code)) {
            let is_known = |it: &Diagnostic| {
                before.iter().any(|old| old.message == it.message && old.span.line() == it.span.line())
            };
            let of_code = || after.iter().filter(|finding| finding.code == code);
            let first = of_code().find(|it| !is_known(it)).or(of_code().next());
            let first = first.map(|finding| format!("{}: {}", finding.span, finding.message)).unwrap_or_default();
            bail!(
                "the move would add a finding, {}\n{first}\nhelp: change that place first, or move by hand",
                code.name()
            );
        }
    }
    Ok(())
}

fn cannot_rewrite(span: &Span, reason: &str) -> String {
    format!(
        "cannot rewrite the path at {span}: {reason}\nhelp: link to a label there, or write the path from the docs folder with a leading `/`"
    )
}

impl Move<'_> {
    fn ensure_possible(&self, site: &Site) -> Result<()> {
        let Self { config, old, new } = *self;
        ensure!(old.symlink_metadata().is_ok(), "no file or folder is named `{}`", shown(old));
        // Where case is ignored, a name that differs only in case seems taken, by the file itself.
        let is_recased = old != new && !new.is_symlink() && dunce::canonicalize(new).is_ok_and(|real| real == old);
        if !is_recased {
            ensure_usable(config, new)?;
        }
        ensure!(!new.starts_with(old), "cannot move `{}` into itself", shown(old));
        let fixed = [Some(&site[site.root].source), config.toc.as_ref(), config.file.as_ref()];
        if let Some(file) = fixed.into_iter().flatten().find(|file| file.path.starts_with(old)) {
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

    fn moved(&self, file: &Path) -> PathBuf {
        file.strip_prefix(self.old).map_or(file.to_owned(), |rest| path::normalize(&self.new.join(rest)))
    }

    fn takes(&self, page: &Page) -> bool {
        page.source.path.starts_with(self.old)
    }

    /// From the docs folder, after the move.
    fn file(&self, page: &Page) -> String {
        path::between(&self.config.docs, &self.moved(&page.source.path))
    }

    fn name(&self, page: &Page) -> PageName {
        self.config.page_name(&self.file(page))
    }

    /// Also those that change nothing, which another includer's may contradict.
    fn rewrites(&self, site: &Site, paths: &[WrittenPath]) -> Result<Vec<Splice>> {
        let mut splices = Vec::new();
        for written_path in paths {
            let (page, way) = (&site[written_path.page].source, self.new_way(written_path));
            if way.is_none() && !site[written_path.page].document.includes.contains(&written_path.span.source.path) {
                continue;
            }
            let span = written::find(&written_path.span, &written_path.written, &page.first_line());
            match way {
                Some(text) => {
                    let span =
                        span.with_context(|| cannot_rewrite(&written_path.span, "it is not written out there"))?;
                    let is_bare_yaml = self.config.toc.as_ref().is_some_and(|toc| toc.path == span.source.path)
                        && !span.source.text[..span.range.start].ends_with(['"', '\'', '/']);
                    splices
                        .push(Splice { text: if is_bare_yaml { entry::yaml_text(&text, None) } else { text }, span });
                }
                None => splices.extend(span.map(|span| Splice { text: span.text().to_owned(), span })),
            }
        }
        Ok(splices)
    }

    /// `None` if the path holds as it is written.
    fn new_way(&self, written_path: &WrittenPath) -> Option<String> {
        let base = match &written_path.base {
            Base::Beside(file) => Base::Beside(self.moved(file)),
            top => top.clone(),
        };
        let (target, model) = (self.moved(&written_path.target), written_path.written.as_str());
        let way = self.way(&base, &target, written_path.form);
        if way == self.way(&written_path.base, &written_path.target, written_path.form)
            && self.holds(written_path, &base)
        {
            return None;
        }
        let way = if model.starts_with('/') { format!("/{way}") } else { written::dotted_like(model, way) };
        let is_folder = written_path.form != Form::Folder || target.file_stem() == written_path.target.file_stem();
        let way = if model.ends_with('/') && is_folder && !way.ends_with('/') { way + "/" } else { way };
        Some(if written_path.is_url_encoded { written::encoded(&way) } else { way })
    }

    /// A path that climbs out of a folder and back in breaks when the folder is renamed.
    fn holds(&self, written_path: &WrittenPath, base: &Base) -> bool {
        let written = percent_decode_str(&written_path.written).decode_utf8_lossy();
        let before = written_path.base.follow(&written);
        before == base.follow(&written) && !before.starts_with(self.old) || self.moved(&before) == base.follow(&written)
    }

    fn way(&self, base: &Base, target: &Path, form: Form) -> String {
        let way = path::between(base.folder(), target);
        let name = self.config.split_suffix(&way).map_or(&*way, |(stem, _)| stem);
        let way = match form {
            Form::Folder if matches!(path::file_name(name), "index" | "README") => path::folder(name).to_owned(),
            Form::Name | Form::Folder => name.to_owned(),
            Form::Html => format!("{name}.html"),
            Form::File => way,
        };
        if way.is_empty() { ".".to_owned() } else { way }
    }

    /// Labels of the form `page:Title` hold the page's name.
    fn section_labels(&self, site: &Site) -> Vec<Splice> {
        if self.config.settings.syntax.section_labels != SectionLabels::PageAndTitle {
            return Vec::new();
        }
        let all = site.page_ids().flat_map(|page| references(&site[page].document.blocks));
        let labels = all.filter(|it| matches!(it.kind, ReferenceKind::Target(TargetKind::Label) | ReferenceKind::Any));
        let splices = labels.filter_map(|label| {
            let (name, _) = label.name.split_once(':')?;
            let page = Some(&site[site.page_named(name)?]).filter(|page| self.takes(page))?;
            let at = label.span.range.start + label.span.text().rfind(&format!("{name}:"))?;
            Some(Splice { span: label.span.source.span(at..at + name.len()), text: self.name(page).to_string() })
        });
        splices.collect()
    }

    /// Gives an entry to each page that only a glob listed and that no glob will match. Notes the
    /// settings that stop or start applying to a page.
    fn relist(&self, plan: &mut Plan, site: &Site) {
        let (mut globs, mut by_name) = (Vec::new(), BTreeSet::new());
        for owner in site.navigation.reading_order() {
            for listing in site.toctrees(owner) {
                let patterns = listing.toctree.entries.iter().filter(|entry| entry.is_glob);
                let patterns =
                    patterns.map(|entry| self.config.docs.join(path::join(site[owner].name.folder(), &entry.target)));
                globs.extend(
                    patterns.map(|glob| self.config.page_name(&path::between(&self.config.docs, &self.moved(&glob)))),
                );
                let named = listing.items.iter().filter(|item| !listing.entry(item).is_glob);
                by_name.extend(
                    named.filter_map(|item| if let EntryTarget::Page(page) = item.target { Some(page) } else { None }),
                );
            }
        }
        let (globs, placements) =
            (path::globs(globs.iter().map(|glob| &**glob)).unwrap_or_default(), Placements::of(site));
        for id in site.page_ids().filter(|page| self.takes(&site[*page])) {
            let (page, name, file) = (&site[id], self.name(&site[id]), self.file(&site[id]));
            plan.notes.extend(self.settings_affected(page, &file));
            if site.navigation.node_of(id).is_some() && !by_name.contains(&id) && !globs.is_match(&*name) {
                let placement = placements.nearest(&name);
                entry::add(plan, site, placement, &[PageToList { name, file, title: page.title().to_owned() }]);
            }
        }
    }

    fn settings_affected(&self, page: &Page, new_file: &str) -> Vec<String> {
        let (settings, old_file) = (&self.config.settings, path::between(&self.config.docs, &page.source.path));
        let variants = settings.variants.iter().filter_map(|(name, variant)| {
            let excluded = path::globs(&variant.exclude).ok()?;
            let is_out = path::is_covered(new_file, &excluded);
            let verb = if is_out { "leaves out" } else { "has" };
            (path::is_covered(&old_file, &excluded) != is_out)
                .then(|| format!("after the move, variant `{name}` {verb} {new_file}; see its `exclude`"))
        });
        let man_pages = settings.man.iter().filter(|man| self.config.page_name(&man.page) == page.name);
        variants
            .chain(man_pages.map(|man| {
                format!("the settings make a man page of `{}`; change it to `{}`", man.page, self.name(page))
            }))
            .collect()
    }
}
