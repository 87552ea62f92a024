//! A version that is rendered into a temporary folder, and knows nothing of the others yet.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use tempfile::TempDir;

use super::record::{self, Record};
use super::symbols::{self, Symbols};
use super::{Request, html};
use crate::config::Format;
use crate::diagnostic::{self, Diagnostic};
use crate::output::{self, Destination};
use crate::pipeline::{Changes, Pipeline};
use crate::render::html::Website;
use crate::render::{Content, print};
use crate::ship;
use crate::site::{GeneratedPage, Site};

const CHANGES_TITLE: &str = "API changes";

pub struct Draft {
    pub record: Record,
    pub folder: TempDir,
    pub findings: Vec<Diagnostic>,
    pub notes: Vec<String>,
}

impl Draft {
    /// `site` is the last update of `pipeline`, and `date` that of the PDF.
    pub fn new(
        request: &Request,
        pipeline: &mut Pipeline,
        site: Site,
        record: Record,
        date: Timestamp,
    ) -> Result<Self> {
        let folder =
            tempfile::Builder::new().prefix("docsbuild-").tempdir().context("cannot make a temporary folder")?;
        let destination = Destination { folder: folder.path().to_owned(), overwrites_others: true };
        let website = Website::new(Arc::new(site))?;
        let site = &website.site;
        let mut draft = Self { record, folder, findings: Vec::new(), notes: website.notes().to_vec() };
        let mut paths = destination.paths_of(&website)?;
        // The sitemap at the top of the destination covers all versions.
        paths.remove("sitemap.xml");

        let symbols = draft.read_symbols(request, pipeline, site)?;
        let changes_name = free_name("api-changes", &paths);
        if symbols.is_some() {
            draft.record.changes_page = Some(format!("{changes_name}.html"));
        }
        let pdf = if request.config.settings.versions.pdf { draft.make_pdf(request, pipeline, date)? } else { None };
        draft.describe_pages(site, &paths);
        let record = &draft.record;
        paths.extend(record.changes_page.iter().chain(&record.pdf).cloned());
        if symbols.is_some() {
            paths.insert(symbols::PATH.to_owned());
        }

        let render = |path: &str| {
            let content = match (&symbols, &pdf) {
                (Some(symbols), _) if path == symbols::PATH => Content::Bytes(serde_json::to_vec(symbols)?),
                (_, Some(pdf)) if Some(path) == record.pdf.as_deref() => Content::Bytes(pdf.clone()),
                _ if Some(path) == record.changes_page.as_deref() => {
                    let content = format!("<h1>{CHANGES_TITLE}</h1>\n{}", html::EMPTY_CHANGES);
                    website.further_page(&changes_name, CHANGES_TITLE, content)?.into()
                }
                _ => website.get(path)?.with_context(|| format!("nothing renders {path}"))?,
            };
            match content {
                Content::Bytes(bytes) if path.ends_with(".html") => {
                    Ok(html::with_switcher(&String::from_utf8(bytes)?, path, request.url_of("")).into())
                }
                other => Ok(other),
            }
        };
        output::sync(&destination, &paths, render, || None)?;
        draft.findings.extend(site.all_findings().iter().cloned());
        draft.findings = diagnostic::apply_levels_and_sort(draft.findings, &site.config.levels);
        Ok(draft)
    }

    fn read_symbols(&mut self, request: &Request, pipeline: &Pipeline, site: &Site) -> Result<Option<Symbols>> {
        match Symbols::read(request, pipeline, site) {
            Ok(symbols) => {
                self.record.symbols = symbols.as_ref().map(Symbols::hash_of_headers);
                Ok(symbols)
            }
            Err(error) => {
                self.notes.push(format!("its symbols have no history, since its headers cannot be read: {error:#}"));
                self.record.inputs = None;
                Ok(None)
            }
        }
    }

    fn make_pdf(&mut self, request: &Request, pipeline: &mut Pipeline, date: Timestamp) -> Result<Option<Vec<u8>>> {
        pipeline.select(request.variant, Format::Pdf);
        let site = pipeline.update(&Changes::default())?;
        match ship::typst::compile(&site, date) {
            Ok((pdf, findings)) => {
                self.record.pdf = Some(format!("{}-{}.pdf", print::short_name(&site), self.record.name));
                self.findings.extend(findings);
                Ok(Some(pdf))
            }
            Err(error) => {
                // Nobody can mend the pages of a tag, so it is published without a PDF, unless Typst itself is missing.
                ensure!(self.record.origin == record::Origin::Tag && which::which("typst").is_ok(), error);
                self.notes.push(format!("it has no PDF: {error:#}"));
                Ok(None)
            }
        }
    }

    fn describe_pages(&mut self, site: &Site, paths: &BTreeSet<String>) {
        let pages = site.standalone_pages();
        let pages: BTreeSet<String> = pages.map(|page| site[page].name.html_path()).collect();
        let generated = GeneratedPage::ALL.map(|page| format!("{}.html", page.name()));
        let mut others: BTreeSet<String> = site.redirects().map(|(old, _)| old.html_path()).chain(generated).collect();
        others.insert("index.html".to_owned());
        others.retain(|path| paths.contains(path) && !pages.contains(path));
        others.extend(self.record.changes_page.clone());
        self.record.format = record::FORMAT;
        self.record.title = site.title().to_owned();
        self.record.pages = pages.into_iter().collect();
        self.record.other_pages = others.into_iter().collect();
    }
}

/// `wanted`, with underscores added while the project has a page of that name.
fn free_name(wanted: &str, paths: &BTreeSet<String>) -> String {
    let mut name = wanted.to_owned();
    while paths.contains(&format!("{name}.html")) {
        name.push('_');
    }
    name
}
