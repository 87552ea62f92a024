//! The pages of each Doxygen project's reference, kept while Doxygen's output and their place stay the same.

use std::sync::Arc;

use super::api_plan::{ApiPlan, PlannedJob};
use super::programs::Programs;
use crate::api::extract::{Answers, ApiAccess, ApiProject};
use crate::api::{Api, Layout, ReferencePages};
use crate::config::{Config, Edition};
use crate::diagnostic::{Code, Diagnostic};
use crate::parse::{Context, generate_document};
use crate::site::SiteInputs;
use crate::source::{Files, path};

#[derive(Default)]
pub struct CachedReferences(Vec<CachedReference>);

struct CachedReference {
    api: Arc<Api>,
    layout: Option<Layout>,
    pages: ReferencePages,
}

impl CachedReferences {
    pub fn update(&mut self, plan: &ApiPlan, programs: &Programs, config: &Config, edition: &Edition) {
        let mut earlier = std::mem::take(&mut self.0);
        for PlannedJob { job, layout } in &plan.jobs {
            let Some(api) = programs.api(job) else { continue };
            let kept = earlier.iter().position(|cached| Arc::ptr_eq(&cached.api, api) && cached.layout == *layout);
            self.0.push(match kept {
                Some(index) => earlier.remove(index),
                None => {
                    let folder = layout.as_ref().map(|layout| layout.folder.clone());
                    let project = ApiProject { name: plan.name_of(job).to_owned(), api: api.clone(), folder };
                    let (files, answers, unwritten_outputs) =
                        (Files::new(&config.project_root), Answers::new(), programs.unwritten_outputs());
                    let context =
                        Context { config, edition, files: &files, unwritten_outputs, api: &ApiAccess::new(&answers) };
                    let pages = api.pages(&project, layout.as_ref(), config, &|name, source, write| {
                        generate_document(name, source, context, write)
                    });
                    CachedReference { api: api.clone(), layout: layout.clone(), pages }
                }
            });
        }
    }

    pub fn add_to(&self, contents: &mut SiteInputs) {
        for reference in &self.0 {
            reference.add_to(contents);
        }
    }
}

impl CachedReference {
    /// The project may write the first page itself; any other of the same name is a fault.
    fn add_to(&self, contents: &mut SiteInputs) {
        let mut added = Vec::new();
        for page in &self.pages.pages {
            match contents.pages.binary_search_by(|own| own.name.cmp(&page.name)) {
                Ok(_) if path::file_name(&page.name) == "index" => {}
                Ok(own) => contents.findings.push(Diagnostic::new(
                    Code::DuplicatePage,
                    contents.pages[own].source.first_line(),
                    format!("the API reference would also write {}", page.name.html_path()),
                    "rename this page, or set another `folder` under `[api]`",
                )),
                Err(_) if contents.edition.excludes(&page.name) => contents.excluded_pages.extend([page.name.clone()]),
                Err(_) => added.push(page.clone()),
            }
        }
        if !added.is_empty() {
            contents.pages.append(&mut added);
            contents.pages.sort_by(|a, b| a.name.cmp(&b.name));
        }
        if !self.pages.images.is_empty() {
            Arc::make_mut(&mut contents.static_files).extend(self.pages.images.clone());
        }
    }
}
