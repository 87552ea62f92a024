//! The symbols that the project's headers offer.

use anyhow::Result;

use super::Pipeline;
use crate::api::PublicSymbol;
use crate::api::extract::{Extraction, Job};
use crate::config::Config;
use crate::diagnostic::human;
use crate::steps::Control;

impl Pipeline {
    /// As of the last update, which must have run Doxygen. `None` if there are no headers to read.
    pub fn public_symbols(&self, config: &Config) -> Result<Option<Vec<PublicSymbol>>> {
        if self.programs.jobs().next().is_none() {
            // Docs that are written by hand may have a Doxyfile beside them.
            return self.public_symbols_in(config);
        }
        symbols_of(self.programs.extractions(), config)
    }

    /// Those in the tree of `config`, which may be another revision's, by this pipeline's settings for Doxygen.
    pub fn public_symbols_in(&self, config: &Config) -> Result<Option<Vec<PublicSymbol>>> {
        let (Some(report), Some(inventory)) = (self.programs.report, &self.inventory) else { return Ok(None) };
        let mut jobs: Vec<&Job> = self.programs.jobs().collect();
        if jobs.is_empty() {
            jobs.extend(inventory.projects.jobs().next().map(|job| &**job));
        }
        let mut extractions = Vec::new();
        for job in jobs {
            extractions.extend(job.run_isolated(
                config,
                &self.programs.isolated.clone().unwrap_or_default(),
                &Control::new(report),
            )?);
        }
        symbols_of(extractions.iter(), config)
    }
}

/// A failed run must not pass for headers that declare nothing.
fn symbols_of<'a>(
    extractions: impl Iterator<Item = &'a Extraction>,
    config: &Config,
) -> Result<Option<Vec<PublicSymbol>>> {
    let mut symbols = None;
    for extraction in extractions {
        match (&extraction.api, extraction.findings.last()) {
            (Some(api), _) => symbols.get_or_insert_with(Vec::new).extend(api.public_symbols(config)),
            (None, Some(failure)) => return Err(human::fatal(&failure.span, &failure.message, &failure.help)),
            (None, None) => {}
        }
    }
    Ok(symbols)
}
