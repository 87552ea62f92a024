//! `check --since --api`: what the changes of the headers mean for the docs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::since::Base;
use super::{Docs, report};
use crate::api_changes::{self, StaleMention};
use crate::diagnostic::{Code, Diagnostic};
use crate::pipeline::{Changes, Pipeline};

#[derive(Default)]
pub struct Drift {
    pub stale: Vec<StaleMention>,
    findings: Vec<Diagnostic>,
    /// The changes, in Markdown. Empty if there are none.
    pub summary: String,
}

impl Drift {
    pub fn find(base: &Base, docs: &Docs, pipeline: &mut Pipeline) -> Result<Self> {
        let site = pipeline.update(&Changes::default())?;
        let Some(after) = pipeline.public_symbols(&site.config)? else {
            report::notes([&"--api found no headers to read; name them under `[api]` in docsbuild.toml".to_owned()]);
            return Ok(Self::default());
        };
        let before = base.public_symbols(docs, pipeline)?;
        let changes = api_changes::between(&before, &after);
        let read_files: Vec<PathBuf> = pipeline.dependencies().map(Path::to_owned).collect();
        let stale = api_changes::stale_mentions(&site, &changes, &after, &read_files);
        let mut findings = api_changes::undocumented(&changes, &site);
        findings.extend(stale.iter().map(|mention| mention.finding(&base.name)));
        let findings = crate::diagnostic::apply_levels_and_sort(findings, &site.config.levels);
        // A mention that a comment or a setting allows is not to be mended either.
        let is_reported = |mention: &StaleMention| findings.iter().any(|it| is_at(it, mention));
        let stale = stale.into_iter().filter(is_reported).collect();
        let mut summary = api_changes::as_markdown(&changes);
        if !summary.is_empty() {
            summary.insert_str(0, "\n## Changes of the API\n\n");
        }
        Ok(Self { stale, findings, summary })
    }

    /// Its findings take the place of those that say less about the same thing.
    pub fn add_to(&self, findings: &mut Vec<Diagnostic>) {
        let is_same_line =
            |a: &Diagnostic, b: &Diagnostic| a.span.source.path == b.span.source.path && a.span.line() == b.span.line();
        findings.retain(|other| {
            !matches!(other.code, Code::UnresolvedReference | Code::Doxygen)
                || !self.findings.iter().any(|own| is_same_line(own, other) && other.message.contains(own.span.text()))
        });
        findings.extend(self.findings.iter().cloned());
    }
}

fn is_at(finding: &Diagnostic, mention: &StaleMention) -> bool {
    finding.span.range == mention.span.range && finding.span.source.path == mention.span.source.path
}
