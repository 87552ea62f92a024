//! Decides when the steps and Doxygen run, and keeps their last results.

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
    /// Is told how far the programs have come. While it is `None`, no program may run.
    pub report: Option<Report>,
    pub skips_api: bool,
    pub skips_steps: bool,
    /// If it is set, no step runs, and Doxygen runs only on a copy of the headers.
    pub isolated_runs: Option<IsolatedRuns>,
    /// If it is set, the programs run in the background.
    pub wake: Option<Wake>,
    pub plan: Arc<Plan>,
    step_worker: Worker<Results>,
    step_results: Results,
    /// One for each Doxygen project that the pages or the settings ask for.
    doxygen: Vec<DoxygenWork>,
    /// Caches [`Self::folders`].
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

    fn is_outdated_by(&self, path: &Path) -> bool {
        self.inputs().iter().any(|files| files.is_touched_by(path))
    }
}

impl Programs {
    /// Whether the steps and Graphviz may run, rather than just Doxygen or nothing.
    pub fn may_run_any_program(&self) -> bool {
        self.report.is_some() && !self.skips_steps && self.isolated_runs.is_none()
    }

    pub fn set_plan(&mut self, plan: Plan) {
        let old_settings = self.plan.steps.iter().map(|step| &step.settings);
        let new_settings = plan.steps.iter().map(|step| &step.settings);
        if !old_settings.eq(new_settings) {
            self.step_worker.cancel();
            self.step_results = Results::default();
        }
        self.plan = Arc::new(plan);
        self.folders.take();
    }

    /// Makes the programs due whose files have changed.
    pub fn note_changes(&mut self, changes: &Changes) {
        if changes.paths().any(|path| self.are_steps_outdated_by(path)) {
            self.step_worker.recheck_inputs();
            self.folders.take();
        }
        for work in &mut self.doxygen {
            if changes.paths().any(|path| work.is_outdated_by(path)) {
                work.worker.recheck_inputs();
                self.folders.take();
            }
        }
    }

    fn are_steps_outdated_by(&self, path: &Path) -> bool {
        // While the steps run, and after one has failed, a changed output is probably their own writing.
        // Running them again for that would never end.
        let have_steps_succeeded = !self.step_worker.is_running() && self.step_results.findings.is_empty();
        if have_steps_succeeded && self.plan.outputs.is_touched_by(path) {
            return true;
        }
        !self.plan.outputs.contains(path) && self.plan.steps.iter().any(|step| step.inputs.is_touched_by(path))
    }

    /// Runs the steps if they are due. If they have just finished, returns the paths that they may have written.
    pub fn advance_steps(&mut self) -> Result<Option<Changes>> {
        let Some(report) = self.report else { return Ok(None) };
        if !self.may_run_any_program() || self.plan.steps.is_empty() {
            return Ok(None);
        }
        let plan = self.plan.clone();
        let run = move |control: &Control| plan.run(control);
        self.step_results = match self.step_worker.advance(report, self.wake.as_ref(), run) {
            Ok(None) => return Ok(None),
            Ok(Some(results)) => results,
            Err(error) if self.wake.is_none() => return Err(error),
            Err(error) => Results {
                findings: vec![could_not_run(&error, &self.plan.steps[0].span)],
                unwritten_outputs: self.plan.outputs.clone(),
            },
        };
        // A step may have written headers.
        for work in &mut self.doxygen {
            work.worker.recheck_inputs();
        }
        self.folders.take();
        let mut written = Changes::default();
        written.extend(self.plan.outputs.bases().map(Path::to_owned));
        Ok(Some(written))
    }

    /// Makes the next update read the headers anew.
    pub fn forget_doxygen(&mut self) {
        self.doxygen.clear();
    }

    /// Runs Doxygen for those of `jobs` that are due, and drops the results of all other jobs.
    pub fn advance_doxygen(&mut self, jobs: impl Iterator<Item = Arc<Job>>, config: &Arc<Config>) -> Result<()> {
        self.set_jobs(jobs);
        let Some(report) = self.report else { return Ok(()) };
        if self.skips_api || self.step_worker.is_running() {
            return Ok(());
        }
        for work in &mut self.doxygen {
            let job = work.job.clone();
            let config = config.clone();
            let isolated_runs = self.isolated_runs.clone();
            let run = move |control: &Control| match &isolated_runs {
                Some(runs) => job.run_isolated(&config, runs, control),
                None => job.run(control),
            };
            match work.worker.advance(report, self.wake.as_ref(), run) {
                Ok(None) => {}
                Ok(Some(extraction)) => {
                    work.extraction = extraction;
                    self.folders.take();
                }
                Err(error) if self.wake.is_none() => return Err(error),
                Err(error) => {
                    let findings = vec![could_not_run(&error, &work.job.span)];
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
            let Some(index) = earlier.iter().position(|work| work.job.is_same_project(&job)) else {
                self.doxygen.push(DoxygenWork { job, worker: Worker::default(), extraction: Extraction::default() });
                self.folders.take();
                continue;
            };
            let mut work = earlier.remove(index);
            if !work.job.has_same_settings(&job) {
                work.worker.cancel();
                self.folders.take();
            }
            self.doxygen.push(DoxygenWork { job, ..work });
        }
        for mut unwanted in earlier {
            unwanted.worker.cancel();
            self.folders.take();
        }
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.doxygen.iter().map(|work| &*work.job)
    }

    pub fn extractions(&self) -> impl Iterator<Item = &Extraction> {
        self.doxygen.iter().map(|work| &work.extraction)
    }

    /// `None` if Doxygen has not run for `job` yet, or has failed.
    pub fn api(&self, job: &Job) -> Option<&Arc<Api>> {
        let work = self.doxygen.iter().find(|work| work.job.is_same_project(job))?;
        work.extraction.api.as_ref()
    }

    /// What steps would write but have not. Whatever an earlier run left there does not count.
    pub fn unwritten_outputs(&self) -> &FileSet {
        if self.may_run_any_program() { &self.step_results.unwritten_outputs } else { &self.plan.outputs }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.step_results.findings.iter().chain(self.extractions().flat_map(|extraction| &extraction.findings))
    }

    /// A note for the user that says which programs were not run, on purpose.
    pub fn note_on_skipped(&self, has_graphviz_diagrams: bool) -> Option<String> {
        if self.may_run_any_program() {
            if self.skips_api && !self.doxygen.is_empty() {
                return Some("the API reference is left out (--no-api)".to_owned());
            }
            return None;
        }
        let mut skipped: Vec<String> = self.plan.steps.iter().map(|step| step.title()).collect();
        if self.extractions().any(|extraction| extraction.api.is_none() && extraction.findings.is_empty()) {
            skipped.push("Doxygen".to_owned());
        }
        if has_graphviz_diagrams {
            skipped.push("Graphviz".to_owned());
        }
        if skipped.is_empty() {
            return None;
        }
        Some(format!("skipped what comes from {}; `docsbuild check --full` runs that too", skipped.join(", ")))
    }

    /// The files whose change may call for another run.
    pub fn file_sets(&self) -> impl Iterator<Item = &FileSet> {
        let of_steps = self.plan.steps.iter().flat_map(|step| [&step.inputs, &step.outputs]);
        let doxygen = if self.skips_api { &[] } else { &self.doxygen[..] };
        of_steps.chain(doxygen.iter().flat_map(DoxygenWork::inputs))
    }

    /// The folders that hold [`Self::file_sets`].
    pub fn folders(&self) -> &[PathBuf] {
        self.folders.get_or_init(|| self.file_sets().flat_map(FileSet::folders).collect())
    }
}

/// In the background such an error becomes a finding, so that the preview still shows the other pages.
fn could_not_run(error: &anyhow::Error, span: &Span) -> Diagnostic {
    Diagnostic::new(Code::StepFailed, span.clone(), "a program could not be run", format!("{error:#}"))
}
