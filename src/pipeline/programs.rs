//! When the steps and Doxygen run, and what they last came to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Changes;
use super::worker::{Wake, Worker};
use crate::api::Api;
use crate::api::extract::{Extraction, IsolatedRuns, Job};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::steps::{Control, FileSet, Plan, Report, Results};

#[derive(Default)]
pub struct Programs {
    /// `None` if no program may run.
    pub report: Option<Report>,
    pub skips_api: bool,
    pub skips_steps: bool,
    /// If it is set, no step runs, and Doxygen only on a copy of the headers.
    pub isolated: Option<IsolatedRuns>,
    /// Set once they are to run in the background.
    pub wake: Option<Wake>,
    pub plan: Arc<Plan>,
    steps: Worker<Results>,
    results: Results,
    /// What the pages and the settings ask of Doxygen.
    doxygen: Vec<DoxygenWork>,
    folders: OnceLock<Vec<PathBuf>>,
}

struct DoxygenWork {
    job: Arc<Job>,
    worker: Worker<Extraction>,
    extraction: Extraction,
}

impl DoxygenWork {
    fn inputs(&self) -> [&FileSet; 2] {
        [&self.job.inputs, &self.extraction.further_inputs]
    }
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
        for work in &mut self.doxygen {
            if changes.paths().any(|path| work.inputs().iter().any(|files| files.is_touched_by(path))) {
                work.worker.outdate();
                self.folders.take();
            }
        }
    }

    /// Returns what the steps may have written, if they have just finished.
    pub fn advance_steps(&mut self) -> Result<Option<Changes>> {
        let (Some(report), Some(first)) = (self.report_of_others(), self.plan.steps.first()) else { return Ok(None) };
        let plan = self.plan.clone();
        self.results = match self.steps.advance(report, self.wake.as_ref(), move |control| plan.run(control)) {
            Ok(None) => return Ok(None),
            Ok(Some(results)) => results,
            Err(error) => Results {
                findings: findings_for_error(error, &first.span, self.wake.is_some())?,
                unwritten_outputs: self.plan.outputs.clone(),
            },
        };
        self.doxygen.iter_mut().for_each(|work| work.worker.outdate());
        self.folders.take();
        let mut written = Changes::default();
        written.extend(self.plan.outputs.bases().map(Path::to_owned));
        Ok(Some(written))
    }

    /// `None` if no program but Doxygen may run.
    pub fn report_of_others(&self) -> Option<Report> {
        if self.skips_steps || self.isolated.is_some() { None } else { self.report }
    }

    /// The next update reads the headers anew.
    pub fn forget_doxygen(&mut self) {
        self.doxygen.clear();
    }

    pub fn advance_doxygen(&mut self, jobs: impl Iterator<Item = Arc<Job>>, config: &Arc<Config>) -> Result<()> {
        self.set_jobs(jobs);
        let Some(report) = self.report else { return Ok(()) };
        if self.skips_api || self.steps.is_running() {
            return Ok(());
        }
        for work in &mut self.doxygen {
            let (job, config, isolated) = (work.job.clone(), config.clone(), self.isolated.clone());
            let run = move |control: &Control| match &isolated {
                Some(runs) => job.run_isolated(&config, runs, control),
                None => job.run(control),
            };
            match work.worker.advance(report, self.wake.as_ref(), run) {
                Ok(None) => {}
                Ok(Some(extraction)) => {
                    work.extraction = extraction;
                    self.folders.take();
                }
                Err(error) => {
                    let findings = findings_for_error(error, &work.job.span, self.wake.is_some())?;
                    work.extraction = Extraction { findings, ..Extraction::default() };
                }
            }
        }
        Ok(())
    }

    /// A project whose settings have changed keeps its old output until the new one is there.
    fn set_jobs(&mut self, jobs: impl Iterator<Item = Arc<Job>>) {
        let mut earlier = std::mem::take(&mut self.doxygen);
        for job in jobs {
            let Some(index) = earlier.iter().position(|work| work.job.xml_folder == job.xml_folder) else {
                self.doxygen.push(DoxygenWork { job, worker: Worker::default(), extraction: Extraction::default() });
                self.folders.take();
                continue;
            };
            let mut work = earlier.remove(index);
            if !work.job.is_like(&job) {
                work.worker.abandon();
                self.folders.take();
            }
            self.doxygen.push(DoxygenWork { job, ..work });
        }
        for mut unwanted in earlier {
            unwanted.worker.abandon();
            self.folders.take();
        }
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.doxygen.iter().map(|work| &*work.job)
    }

    pub fn extractions(&self) -> impl Iterator<Item = &Extraction> {
        self.doxygen.iter().map(|work| &work.extraction)
    }

    pub fn api(&self, job: &Job) -> Option<&Arc<Api>> {
        self.doxygen.iter().find(|work| work.job.xml_folder == job.xml_folder)?.extraction.api.as_ref()
    }

    /// What steps would write but have not. Whatever an earlier run left there does not count.
    pub fn unwritten_outputs(&self) -> &FileSet {
        if self.report_of_others().is_some() { &self.results.unwritten_outputs } else { &self.plan.outputs }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.results.findings.iter().chain(self.doxygen.iter().flat_map(|work| &work.extraction.findings))
    }

    /// Says what was left out on purpose.
    pub fn note(&self, has_graphviz: bool) -> Option<String> {
        let steps = self.plan.steps.iter().map(|step| step.title());
        let mut skipped: Vec<String> = steps.collect();
        if self.extractions().any(|extraction| extraction.api.is_none() && extraction.findings.is_empty()) {
            skipped.push("Doxygen".to_owned());
        }
        skipped.extend(has_graphviz.then(|| "Graphviz".to_owned()));
        match self.report_of_others() {
            None if skipped.is_empty() => None,
            None => {
                Some(format!("skipped what comes from {}; `docsbuild check --full` runs that too", skipped.join(", ")))
            }
            Some(_) => {
                (self.skips_api && !self.doxygen.is_empty()).then(|| "the API reference is left out (--no-api)".into())
            }
        }
    }

    /// The files whose change may call for another run.
    pub fn file_sets(&self) -> impl Iterator<Item = &FileSet> {
        let steps = self.plan.steps.iter().flat_map(|step| [&step.inputs, &step.outputs]);
        let doxygen = if self.skips_api { &[] } else { &self.doxygen[..] };
        steps.chain(doxygen.iter().flat_map(DoxygenWork::inputs))
    }

    pub fn folders(&self) -> &[PathBuf] {
        self.folders.get_or_init(|| self.file_sets().flat_map(FileSet::folders).collect())
    }
}

/// In the background, a program that cannot be run must not keep the prose from being shown.
fn findings_for_error(error: anyhow::Error, span: &Span, is_in_background: bool) -> Result<Vec<Diagnostic>> {
    if !is_in_background {
        return Err(error);
    }
    Ok(vec![Diagnostic::new(Code::StepFailed, span.clone(), "a program could not be run", format!("{error:#}"))])
}
