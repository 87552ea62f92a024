//! Publishes many versions of the docs side by side.
//!
//! Each version is rendered by itself into a [`Draft`]. [`Publication::finish`] then adds what depends on the
//! others, and changes the destination only once all of that has succeeded.

mod assemble;
mod draft;
mod folders;
mod history;
mod html;
mod number;
mod publication;
mod record;
mod refs;
mod revision;
mod symbols;
mod today;
mod top;

use anyhow::{Result, bail};
pub use draft::Draft;
pub use publication::{Event, Progress, Publication};
pub use record::Origin;
use record::Record;

use crate::config::{Config, Format, Overrides};
use crate::output::Destination;
use crate::pipeline::{Changes, Pipeline};
use crate::render::print;
use crate::source::path;
use crate::steps::Report;

/// The folder with a copy of the newest release.
const STABLE: &str = "stable";

/// What the command line asks to publish.
pub struct Request<'a> {
    /// The settings of the work tree.
    pub config: &'a Config,
    pub overrides: &'a Overrides,
    pub variant: Option<&'a str>,
    pub skips_api: bool,
}

impl Request<'_> {
    /// The URL of a folder, with a slash at its end. An empty `folder` stands for the top. `None` without `html.base-url`.
    fn url_of(&self, folder: &str) -> Option<String> {
        let top = self.config.settings.html.base_url.as_ref()?.trim_end_matches('/');
        Some(if folder.is_empty() { format!("{top}/") } else { format!("{top}/{}/", path::to_url(folder)) })
    }

    /// Builds the work tree as the version `name`.
    pub fn draft(&self, name: &str, destination: &Destination, report: Report) -> Result<Draft> {
        if let Some(fault) = refs::fault_in_folder_name(name) {
            bail!("{fault}\nhelp: {}", refs::FOLDER_HELP);
        }
        let mut html = self.config.settings.html.clone();
        html.base_url = self.url_of(name);
        let mut pipeline =
            Pipeline::new(self.config.docs.clone(), Overrides { html: Some(html), ..self.overrides.clone() });
        pipeline.allow_programs(report, self.skips_api);
        pipeline.select(self.variant, Format::Html);
        let site = pipeline.update(&Changes::default())?;
        destination.ensure_apart_from(&site)?;
        let record = Record { name: name.to_owned(), origin: Origin::WorkTree, ..Record::default() };
        let notes: Vec<String> = site.notes().cloned().collect();
        let date = print::date(&site)?;
        let mut draft = Draft::new(self, &mut pipeline, site, record, date)?;
        draft.notes.extend(notes);
        Ok(draft)
    }
}
