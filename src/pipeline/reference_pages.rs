//! The pages of each Doxygen project's reference, kept while Doxygen's output and their folder stay the same.

use std::sync::Arc;

use super::api_plan::{ApiPlan, PlannedJob};
use super::programs::Programs;
use crate::api::extract::{Answers, ApiAccess};
use crate::api::{Api, Layout, ReferencePages};
use crate::config::{Config, Edition};
use crate::diagnostic::{Code, Diagnostic};
use crate::parse::{Context, generate_document};
use crate::site::SiteInputs;
use crate::source::{Files, path};

#[derive(Default)]
pub struct ReferenceCache {
    references: Vec<CachedReference>,
}

struct CachedReference {
    api: Arc<Api>,
    layout: Option<Layout>,
    written: ReferencePages,
}

impl ReferenceCache {
    /// Writes the pages of each project in `plan` that are not cached, and drops those of other projects.
    pub fn update(&mut self, plan: &ApiPlan, programs: &Programs, config: &Config, edition: &Edition) {
        let mut earlier = std::mem::take(&mut self.references);
        for PlannedJob { job, layout } in &plan.jobs {
            let Some(api) = programs.api(job) else { continue };
            let is_still_valid = |cached: &CachedReference| Arc::ptr_eq(&cached.api, api) && cached.layout == *layout;
            if let Some(index) = earlier.iter().position(is_still_valid) {
                self.references.push(earlier.remove(index));
                continue;
            }
            // The reST in a comment cannot embed other parts of the reference, so it gets no answers.
            let no_answers = Answers::new();
            let context = Context {
                config,
                edition,
                files: &Files::new(&config.project_root),
                unwritten_outputs: programs.unwritten_outputs(),
                api: &ApiAccess::new(&no_answers),
            };
            let project = plan.project(plan.name_of(job), job, api);
            let written = ReferencePages::write(&project, layout.as_ref(), config, &|name, source, write| {
                generate_document(name, source, context, write)
            });
            self.references.push(CachedReference { api: api.clone(), layout: layout.clone(), written });
        }
    }

    pub fn add_to(&self, inputs: &mut SiteInputs) {
        for reference in &self.references {
            add_reference(&reference.written, inputs);
        }
    }
}

fn add_reference(reference: &ReferencePages, inputs: &mut SiteInputs) {
    let mut added = Vec::new();
    for page in &reference.pages {
        if let Ok(index) = inputs.pages.binary_search_by(|own| own.name.cmp(&page.name)) {
            // The project may write the reference's first page itself, but no other.
            if path::file_name(&page.name) != "index" {
                inputs.findings.push(Diagnostic::new(
                    Code::DuplicatePage,
                    inputs.pages[index].source.first_line(),
                    format!("the API reference would also write {}", page.name.html_path()),
                    "rename this page, or set another `folder` under `[api]`",
                ));
            }
        } else if inputs.edition.excludes(&page.name) {
            inputs.excluded_pages.extend([page.name.clone()]);
        } else {
            added.push(page.clone());
        }
    }
    if !added.is_empty() {
        inputs.pages.append(&mut added);
        inputs.pages.sort_by(|a, b| a.name.cmp(&b.name));
    }
    if !reference.images.is_empty() {
        Arc::make_mut(&mut inputs.static_files).extend(reference.images.clone());
    }
}
