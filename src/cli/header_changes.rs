//! `check --since --api`: what the changes of the headers mean for the docs.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::since::MergeBase;
use super::{Docs, report};
use crate::api_changes::{self, StaleMention};
use crate::diagnostic::{self, Code, Diagnostic};
use crate::pipeline::{Changes, Pipeline};

#[derive(Default)]
pub struct HeaderChanges {
    /// The places that name a symbol which has been renamed or removed.
    pub stale_mentions: Vec<StaleMention>,
    findings: Vec<Diagnostic>,
    /// The changes in Markdown. It is empty if there are none.
    pub summary: String,
}

impl HeaderChanges {
    pub fn since(base: &MergeBase, docs: &Docs, pipeline: &mut Pipeline) -> Result<Self> {
        let site = pipeline.update(&Changes::default())?;
        let Some(after) = pipeline.public_symbols(&site.config)? else {
            report::note("--api found no headers to read; name them under `[api]` in docsbuild.toml");
            return Ok(Self::default());
        };
        let before = base.public_symbols(docs, pipeline)?;
        let changes = api_changes::between(&before, &after);
        let read_files: Vec<PathBuf> = pipeline.dependencies().map(Path::to_owned).collect();
        let mut stale_mentions = api_changes::stale_mentions(&site, &changes, &after, &read_files);

        let mut findings = api_changes::undocumented(&changes, &site);
        findings.extend(stale_mentions.iter().map(|mention| mention.finding(&base.name)));
        let findings = diagnostic::apply_levels_and_sort(findings, &site.config.levels);
        // `--fix` must leave a mention that a comment or a setting allows.
        stale_mentions.retain(|mention| findings.iter().any(|finding| is_about(finding, mention)));

        let mut summary = api_changes::as_markdown(&changes);
        if !summary.is_empty() {
            summary.insert_str(0, "\n## Changes of the API\n\n");
        }
        Ok(Self { stale_mentions, findings, summary })
    }

    pub fn has_mentions_to_rename(&self) -> bool {
        self.stale_mentions.iter().any(|mention| mention.new_name.is_some())
    }

    /// Its findings take the place of those that say less about the same name.
    pub fn add_findings_to(&self, findings: &mut Vec<Diagnostic>) {
        findings.retain(|other| !self.findings.iter().any(|own| replaces(own, other)));
        findings.extend_from_slice(&self.findings);
    }
}

fn is_about(finding: &Diagnostic, mention: &StaleMention) -> bool {
    finding.span.range == mention.span.range && finding.span.source.path == mention.span.source.path
}

fn replaces(own: &Diagnostic, other: &Diagnostic) -> bool {
    matches!(other.code, Code::UnresolvedReference | Code::Doxygen)
        && own.span.source.path == other.span.source.path
        && own.span.line() == other.span.line()
        && other.message.contains(own.span.text())
}
