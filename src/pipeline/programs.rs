//! When the steps and Doxygen run, and what they last came to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Changes;
use super::worker::{Wake, Worker};
use crate::api::{Api, Extraction, Job};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::steps::{FileSet, Plan, Report, Results};

#[derive(Default)]
pub struct Programs {
    /// `None` if no program may run.
    pub report: Option<Report>,
    pub skips_api: bool,
    /// Set once they are to run in the background.
    pub wake: Option<Wake>,
    pub plan: Arc<Plan>,
    /// What the pages and the settings ask of Doxygen.
    pub job: Option<Arc<Job>>,
    steps: Worker<Results>,
    results: Results,
    doxygen: Worker<Extraction>,
    extraction: Extraction,
    folders: OnceLock<Vec<PathBuf>>,
}

impl Programs {
    pub fn set_plan(&mut self, plan: Plan) {
        if !plan.steps.iter().map(|step| &step.settings).eq(self.plan.steps.iter().map(|step| &step.settings)) {
            self.steps.abandon();
            self.results = Results::default();
        }
        (self.plan, self.folders) = (Arc::new(plan), OnceLock::new());
    }

    pub fn notice(&mut self, changes: &Changes) {
        // A step that saw its own writing as a change would never stop, least of all one that fails.
        let heeds_outputs = !self.steps.is_running() && self.results.findings.is_empty();
        let outdates_steps = |path: &Path| {
            let is_input = || self.plan.steps.iter().any(|step| step.inputs.is_touched_by(path));
            (heeds_outputs && self.plan.outputs.is_touched_by(path))
                || (!self.plan.outputs.contains(path) && is_input())
        };
        if changes.paths().any(outdates_steps) {
            self.steps.outdate();
            self.folders.take();
        }
        if self.job.as_ref().is_some_and(|job| changes.paths().any(|path| job.inputs.is_touched_by(path))) {
            self.doxygen.outdate();
            self.folders.take();
        }
    }

    /// Returns what the steps may have written, if they have just finished.
    pub fn advance_steps(&mut self) -> Result<Option<Changes>> {
        let (Some(report), Some(first)) = (self.report, self.plan.steps.first()) else { return Ok(None) };
        let plan = self.plan.clone();
        self.results = match self.steps.advance(report, self.wake.as_ref(), move |control| plan.run(control)) {
            Ok(None) => return Ok(None),
            Ok(Some(results)) => results,
            Err(error) => Results { findings: self.survive(error, &first.span)?, unmade: self.plan.outputs.clone() },
        };
        self.doxygen.outdate();
        self.folders.take();
        let mut written = Changes::default();
        written.extend(self.plan.outputs.bases().map(Path::to_owned));
        Ok(Some(written))
    }

    pub fn advance_doxygen(&mut self, job: Option<Arc<Job>>) -> Result<()> {
        if !job
            .as_ref()
            .zip(self.job.as_ref())
            .map_or(job.is_none() && self.job.is_none(), |(new, old)| new.is_like(old))
        {
            self.doxygen.abandon();
            self.folders.take();
        }
        self.job = job.clone();
        let may_run = !self.skips_api && !self.steps.is_running();
        let (Some(report), Some(job), true) = (self.report, job, may_run) else { return Ok(()) };
        let span = job.span.clone();
        match self.doxygen.advance(report, self.wake.as_ref(), move |control| job.run(control)) {
            Ok(None) => {}
            Ok(Some(extraction)) => self.extraction = extraction,
            Err(error) => self.extraction = Extraction { api: None, findings: self.survive(error, &span)? },
        }
        Ok(())
    }

    /// In the background, a program that cannot be run must not keep the prose from being shown.
    fn survive(&self, error: anyhow::Error, span: &Span) -> Result<Vec<Diagnostic>> {
        if self.wake.is_none() {
            return Err(error);
        }
        Ok(vec![Diagnostic::new(Code::StepFailed, span.clone(), "a program could not be run", format!("{error:#}"))])
    }

    pub fn api(&self) -> Option<&Arc<Api>> {
        self.job.as_ref().and(self.extraction.api.as_ref())
    }

    /// What steps would write but have not. Whatever an earlier run left there does not count.
    pub fn unmade(&self) -> &FileSet {
        if self.report.is_some() { &self.results.unmade } else { &self.plan.outputs }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.results.findings.iter().chain(self.job.iter().flat_map(|_| &self.extraction.findings))
    }

    /// Says what was left out on purpose.
    pub fn note(&self) -> Option<String> {
        let steps = self.plan.steps.iter().map(|step| step.title());
        let skipped: Vec<String> = steps.chain(self.job.iter().map(|_| "Doxygen".to_owned())).collect();
        match self.report {
            None if skipped.is_empty() => None,
            None => {
                Some(format!("skipped what comes from {}; `docsbuild check --full` runs that too", skipped.join(", ")))
            }
            Some(_) => {
                (self.skips_api && self.job.is_some()).then(|| "the API reference is left out (--no-api)".into())
            }
        }
    }

    /// The files whose change may call for another run.
    pub fn file_sets(&self) -> impl Iterator<Item = &FileSet> {
        let steps = self.plan.steps.iter().flat_map(|step| [&step.inputs, &step.outputs]);
        steps.chain(self.job.iter().filter(|_| !self.skips_api).map(|job| &job.inputs))
    }

    pub fn folders(&self) -> &[PathBuf] {
        self.folders.get_or_init(|| self.file_sets().flat_map(FileSet::folders).collect())
    }
}
