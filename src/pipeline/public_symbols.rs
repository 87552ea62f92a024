//! Gets from Doxygen the symbols that the project's headers offer.

use anyhow::Result;

use super::Pipeline;
use crate::api::PublicSymbol;
use crate::api::extract::{Extraction, Job};
use crate::config::Config;
use crate::diagnostic::human;
use crate::steps::Control;

impl Pipeline {
    /// The symbols as of the last update, which must have run Doxygen. `None` if there are no headers to read.
    pub fn public_symbols(&self, config: &Config) -> Result<Option<Vec<PublicSymbol>>> {
        if self.programs.jobs().next().is_none() {
            // No page needs Doxygen, but docs that are written by hand may still have a Doxyfile beside them.
            return self.public_symbols_in(config);
        }
        symbols_of(self.programs.extractions(), config)
    }

    /// The symbols in the tree of `config`, which may be another revision's, read with this pipeline's Doxyfiles.
    pub fn public_symbols_in(&self, config: &Config) -> Result<Option<Vec<PublicSymbol>>> {
        let Some(report) = self.programs.report else { return Ok(None) };
        let Some(project_files) = &self.project_files else { return Ok(None) };
        let mut jobs: Vec<&Job> = self.programs.jobs().collect();
        if jobs.is_empty()
            && let Some(likeliest) = project_files.doxygen_projects.jobs().next()
        {
            jobs.push(likeliest);
        }
        let mut extractions = Vec::new();
        for job in jobs {
            let earlier_runs = self.programs.isolated_runs.clone().unwrap_or_default();
            extractions.extend(job.run_isolated(config, &earlier_runs, &Control::new(report))?);
        }
        symbols_of(extractions.iter(), config)
    }
}

fn symbols_of<'a>(
    extractions: impl Iterator<Item = &'a Extraction>,
    config: &Config,
) -> Result<Option<Vec<PublicSymbol>>> {
    let mut symbols = None;
    for extraction in extractions {
        if let Some(api) = &extraction.api {
            symbols.get_or_insert_with(Vec::new).extend(api.public_symbols(config));
        } else if let Some(failure) = extraction.findings.last() {
            // A failed run must not be taken for headers that declare nothing.
            return Err(human::fatal(&failure.span, &failure.message, &failure.help));
        }
    }
    Ok(symbols)
}
