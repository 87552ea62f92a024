//! Outside programs that run before the pages are read: their order and their freshness.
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
pub use file_set::FileSet;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
pub use plan::{Plan, Step};
pub use process::run as run_program;
pub use task::{Control, Outcome, Progress, Report, Task};

use crate::diagnostic::{Code, Diagnostic};

/// Differs in every process, so that a step without inputs runs once in each.
static THIS_PROCESS: LazyLock<String> = LazyLock::new(|| format!("{} {:?}", std::process::id(), SystemTime::now()));

/// What came of the steps.
#[derive(Default)]
pub struct Results {
    pub findings: Vec<Diagnostic>,
    /// The outputs of those that failed, or were not run because another had.
    pub unwritten_outputs: FileSet,
}

impl Plan {
    /// Runs each step as soon as those that it needs are done. Returns `None` if one was superseded.
    pub fn run(&self, control: &Control) -> Result<Option<Results>> {
        let slots = Slots { free: Mutex::new(rayon::current_num_threads()), freed: Condvar::new() };
        // `None` for a step that was not started.
        let outcomes: Vec<OnceLock<Option<Result<Outcome>>>> = self.steps.iter().map(|_| OnceLock::new()).collect();
        thread::scope(|scope| {
            for (step, outcome) in self.steps.iter().zip(&outcomes) {
                scope.spawn(|| {
                    let stamps = step.needs.iter().map(|need| match outcomes[*need].wait() {
                        Some(Ok(Outcome::Done(stamp))) => Some(stamp.as_str()),
                        _ => None,
                    });
                    let stamps: Option<String> = stamps.collect();
                    outcome.get_or_init(|| stamps.map(|stamps| slots.hold(|| self.run_step(step, &stamps, control))));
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
        let (settings, title) = (&step.settings, step.title());
        let (name, arguments) = settings.run.split_first().ok_or_else(|| anyhow!("{title} has nothing to run"))?;
        let program = step.program(&self.docs).ok_or_else(|| {
            let help = if name.contains(' ') {
                "no shell reads `run`: make the program and each argument an item of its own"
            } else {
                "install it, or make it executable; `docsbuild doctor` lists what this project needs"
            };
            step.fault(&format!("runs `{name}`, and no program has that name"), help)
        })?;
        let occasion = if step.inputs.is_empty() { THIS_PROCESS.as_str() } else { "" };
        let file_name = utf8_percent_encode(&settings.name, const { &NON_ALPHANUMERIC.remove(b'-').remove(b'_') });
        let task = Task {
            title: &title,
            state: self.cache.join("steps").join(format!("step-{file_name}")),
            recipe: format!("{settings:?}{needed_stamps}{occasion}"),
            inputs: &step.inputs,
            outputs: &step.outputs,
            timeout: settings.timeout.map(Duration::from_secs),
            control,
        };
        let claim = task.claim()?;
        let has_written = || {
            let mut outputs = settings.outputs.iter().zip(step.outputs.bases());
            outputs.find(|(_, base)| !base.exists()).map_or(Ok(()), |(name, _)| Err(format!("did not write `{name}`")))
        };
        let run = || claim.run(Command::new(program).args(arguments).current_dir(&self.docs), has_written);
        claim.last_run().map_or_else(run, Ok)
    }
}

/// Keeps to the number of jobs that the user allows.
struct Slots {
    free: Mutex<usize>,
    freed: Condvar,
}

impl Slots {
    fn hold<T>(&self, work: impl FnOnce() -> T) -> T {
        let lock = || self.free.lock().unwrap_or_else(PoisonError::into_inner);
        *self.freed.wait_while(lock(), |free| *free == 0).unwrap_or_else(PoisonError::into_inner) -= 1;
        let result = work();
        *lock() += 1;
        self.freed.notify_one();
        result
    }
}

/// As one would type it into a POSIX shell.
fn command_line(words: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,+@".contains(c));
    let quoted =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', "'\\''")) };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}
