//! Runs outside programs before the pages are read, in the right order and only if they are out of date.
//!
//! [`Plan::new`] checks the project's `[[step]]` tables, and [`Plan::run`] brings them up to date.
//! Each is run as a [`Task`], as Doxygen is.

mod file_set;
mod plan;
mod process;
mod task;

use std::process::Command;
use std::sync::{Condvar, LazyLock, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
pub use file_set::{ANY_DEPTH, FileSet};
pub use plan::{Plan, Step};
pub use process::run as run_program;
pub use task::{Control, Outcome, Progress, Report, Task};

use crate::diagnostic::{Code, Diagnostic};
use crate::source::path;

/// Differs in every process, so that a step without inputs runs once in each.
static THIS_PROCESS: LazyLock<String> = LazyLock::new(|| format!("{} {:?}", std::process::id(), SystemTime::now()));

/// What came of the steps.
#[derive(Default)]
pub struct Results {
    pub findings: Vec<Diagnostic>,
    /// The outputs of the steps that failed, or were not run because another had.
    pub unwritten_outputs: FileSet,
}

/// Set once by the thread of a step, and awaited by the steps that need it. `None` if the step was not started.
type SharedOutcome = OnceLock<Option<Result<Outcome>>>;

impl Plan {
    /// Runs each step as soon as those that it needs are done. Returns `None` if one was superseded.
    pub fn run(&self, control: &Control) -> Result<Option<Results>> {
        let job_limit = JobLimit { free: Mutex::new(rayon::current_num_threads()), freed: Condvar::new() };
        let outcomes: Vec<SharedOutcome> = self.steps.iter().map(|_| OnceLock::new()).collect();
        thread::scope(|scope| {
            for (step, outcome) in self.steps.iter().zip(&outcomes) {
                scope.spawn(|| {
                    outcome.get_or_init(|| {
                        let needed_stamps = wait_for_needed_steps(step, &outcomes)?;
                        Some(job_limit.run(|| self.run_step(step, &needed_stamps, control)))
                    });
                });
            }
        });
        let mut results = Results::default();
        for (step, outcome) in self.steps.iter().zip(outcomes) {
            match outcome.into_inner().flatten().transpose()? {
                Some(Outcome::Done(_)) => continue,
                Some(Outcome::Superseded) => return Ok(None),
                Some(Outcome::Failed { how, output }) => results.findings.push(Diagnostic::new(
                    Code::StepFailed,
                    step.span.clone(),
                    format!("{} {how}", step.title()),
                    format!("the command was `{}`; {output}", command_line(&step.settings.run)),
                )),
                None => {}
            }
            results.unwritten_outputs.add_all(&step.outputs);
        }
        Ok(Some(results))
    }

    fn run_step(&self, step: &Step, needed_stamps: &str, control: &Control) -> Result<Outcome> {
        let settings = &step.settings;
        let title = step.title();
        let (name, arguments) = settings.run.split_first().ok_or_else(|| anyhow!("{title} has nothing to run"))?;
        let Some(program) = step.program(&self.docs) else {
            let help = if name.contains(' ') {
                "no shell reads `run`: make the program and each argument an item of its own"
            } else {
                "install it, or make it executable; `docsbuild doctor` lists what this project needs"
            };
            return Err(step.fault(&format!("runs `{name}`, and no program has that name"), help));
        };
        let process_mark = if step.inputs.is_empty() { THIS_PROCESS.as_str() } else { "" };
        let file_name = path::to_file_name(&settings.name);
        let task = Task {
            title: &title,
            state: self.cache.join("steps").join(format!("step-{file_name}")),
            recipe: format!("{settings:?}{needed_stamps}{process_mark}"),
            inputs: &step.inputs,
            outputs: &step.outputs,
            timeout: settings.timeout.map(Duration::from_secs),
            control,
        };
        let claim = task.claim()?;
        if let Some(outcome) = claim.last_run() {
            return Ok(outcome);
        }
        claim.run(Command::new(program).args(arguments).current_dir(&self.docs), || ensure_outputs_exist(step))
    }
}

/// Returns their stamps, joined, or `None` if one of them has not succeeded.
fn wait_for_needed_steps(step: &Step, outcomes: &[SharedOutcome]) -> Option<String> {
    let mut stamps = String::new();
    for need in &step.needs {
        let Some(Ok(Outcome::Done(stamp))) = outcomes[*need].wait() else { return None };
        stamps += stamp;
    }
    Some(stamps)
}

fn ensure_outputs_exist(step: &Step) -> Result<(), String> {
    for (name, path) in step.settings.outputs.iter().zip(step.outputs.bases()) {
        if !path.exists() {
            return Err(format!("did not write `{name}`"));
        }
    }
    Ok(())
}

/// Keeps to the number of jobs that the user allows.
struct JobLimit {
    /// How many more jobs may start.
    free: Mutex<usize>,
    freed: Condvar,
}

impl JobLimit {
    /// Waits until another job may start, and then does `work`.
    fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let lock = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let mut free = self.freed.wait_while(lock(), |free| *free == 0).unwrap_or_else(PoisonError::into_inner);
        *free -= 1;
        drop(free);
        let result = work();
        *lock() += 1;
        self.freed.notify_one();
        result
    }
}

/// As one would type it into a POSIX shell.
fn command_line(words: &[String]) -> String {
    words.iter().map(|word| quoted_for_shell(word)).collect::<Vec<_>>().join(" ")
}

fn quoted_for_shell(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
