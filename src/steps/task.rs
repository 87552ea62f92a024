//! Runs a program unless the result of its last run is still up to date.
//!
//! A stamp records the fingerprints of a successful run. It is removed before the next one starts
//! and is only ever compared, so a failed or killed run, or a damaged stamp, means a rerun.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::{FileSet, process};
use crate::source::build_folder;
use crate::source::path::shown;

/// How many of a failed program's last lines are shown.
const SHOWN_LINES: usize = 50;
const REMINDER_INTERVAL: Duration = Duration::from_secs(10);

pub enum Progress {
    /// Another build is running it.
    Waiting,
    /// Reported at the start, and then at intervals, with the time so far.
    Running(Duration),
    Finished(Duration),
    Superseded,
}

/// A function that is given a task's title and its progress.
pub type Report = fn(&str, Progress);

/// Lets the caller stop tasks that run in another thread, and hear of their progress.
pub struct Control {
    report: Report,
    /// Counts the calls of [`Self::recheck_inputs`].
    rechecks: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Control {
    pub fn new(report: Report) -> Self {
        Self { report, rechecks: 0.into(), is_stopped: false.into() }
    }

    /// Makes each running task look at its inputs again, and stop if they have changed.
    pub fn recheck_inputs(&self) {
        self.rechecks.fetch_add(1, Ordering::Relaxed);
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

pub struct Task<'a> {
    pub title: &'a str,
    /// Its state is kept in the files that have this path and the endings `.lock`, `.stamp` and `.log`.
    pub state: PathBuf,
    /// All that its result depends on, other than `inputs`.
    pub recipe: String,
    pub inputs: &'a FileSet,
    pub outputs: &'a FileSet,
    pub timeout: Option<Duration>,
    pub control: &'a Control,
}

pub enum Outcome {
    /// Holds the stamp.
    Done(String),
    /// Says how, as in "ended with exit status 1", and holds the end of the output.
    Failed {
        how: String,
        output: String,
    },
    Superseded,
}

/// A task that no other build can run until this is dropped.
pub struct Claim<'a> {
    task: Task<'a>,
    rechecks_at_start: usize,
    /// The fingerprint of the inputs when the task was claimed.
    inputs: u128,
    _lock: File,
}

impl<'a> Task<'a> {
    pub fn claim(self) -> Result<Claim<'a>> {
        let file = self.file("lock");
        let lock = self.lock(&file).with_context(|| format!("cannot write {}", shown(&file)))?;
        let rechecks_at_start = self.control.rechecks.load(Ordering::Relaxed);
        Ok(Claim { rechecks_at_start, inputs: self.inputs.fingerprint(), task: self, _lock: lock })
    }

    /// Holds all that the last run has printed.
    pub fn log_file(&self) -> PathBuf {
        self.file("log")
    }

    fn lock(&self, file: &Path) -> io::Result<File> {
        if let Some(folder) = file.parent() {
            build_folder::create(folder)?;
        }
        let lock = File::options().create(true).append(true).read(true).open(file)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            self.report(Progress::Waiting);
            lock.lock()?;
        }
        Ok(lock)
    }

    /// The timeout, if more time than that has passed since `start`.
    fn exceeded_timeout(&self, start: Instant) -> Option<Duration> {
        let timeout = self.timeout?;
        if start.elapsed() > timeout { Some(timeout) } else { None }
    }

    fn file(&self, ending: &str) -> PathBuf {
        self.state.with_added_extension(ending)
    }

    fn report(&self, progress: Progress) {
        (self.control.report)(self.title, progress);
    }
}

impl Claim<'_> {
    /// The last run, if the recipe, the inputs and the outputs are as it left them.
    pub fn last_run(&self) -> Option<Outcome> {
        let recorded = fs::read_to_string(self.task.file("stamp")).ok()?;
        if recorded == self.stamp() { Some(Outcome::Done(recorded)) } else { None }
    }

    /// `finish` is called if the program succeeds, and may still say how the run has failed.
    pub fn run(&self, command: &mut Command, finish: impl FnOnce() -> Result<(), String>) -> Result<Outcome> {
        let task = &self.task;
        let log = task.log_file();
        let start = Instant::now();
        if task.control.is_stopped() {
            return Ok(Outcome::Superseded);
        }
        // The log goes too: the program of a build that was killed may still be writing to it.
        for file in [&task.file("stamp"), &log] {
            let _ = fs::remove_file(file).or_else(|_| fs::remove_dir_all(file));
        }
        let output = File::create(&log).with_context(|| format!("cannot write {}", shown(&log)))?;
        command.stdout(output.try_clone()?).stderr(output);

        let status = self.run_until_ended(command, start);
        let result = match (status, task.exceeded_timeout(start)) {
            (Ok(Some(status)), _) if status.success() => finish(),
            (Ok(Some(status)), _) => Err(format!("ended with {}", status.to_string().replace(':', ""))),
            (Ok(None), Some(timeout)) => Err(format!("was stopped at its timeout of {} s", timeout.as_secs())),
            (Ok(None), None) => {
                task.report(Progress::Superseded);
                return Ok(Outcome::Superseded);
            }
            (Err(error), _) => Err(format!("could not be started: {error}")),
        };
        if let Err(how) = result {
            return Ok(Outcome::Failed { how, output: last_lines(&log) });
        }
        let stamp = self.stamp();
        fs::write(task.file("stamp"), &stamp)
            .with_context(|| format!("cannot write {}", shown(&task.file("stamp"))))?;
        task.report(Progress::Finished(start.elapsed()));
        Ok(Outcome::Done(stamp))
    }

    /// Returns `None` if the program was stopped: at its timeout, by the caller, or since its inputs have changed.
    fn run_until_ended(&self, command: &mut Command, start: Instant) -> io::Result<Option<ExitStatus>> {
        let task = &self.task;
        let mut rechecks_done = self.rechecks_at_start;
        let mut next_reminder = Duration::ZERO;
        process::run(command, || {
            if start.elapsed() >= next_reminder {
                task.report(Progress::Running(next_reminder));
                next_reminder += REMINDER_INTERVAL;
            }
            if task.exceeded_timeout(start).is_some() || task.control.is_stopped() {
                return true;
            }
            let rechecks_asked = task.control.rechecks.load(Ordering::Relaxed);
            if rechecks_asked == rechecks_done {
                return false;
            }
            rechecks_done = rechecks_asked;
            task.inputs.fingerprint() != self.inputs
        })
    }

    fn stamp(&self) -> String {
        format!("{:x} {:x} {:x}\n", xxh3_128(self.task.recipe.as_bytes()), self.inputs, self.task.outputs.fingerprint())
    }
}

fn last_lines(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string().replace('\t', "    ");
    let lines: Vec<&str> = text.trim_end().lines().collect();
    if lines.is_empty() {
        "it printed nothing".to_owned()
    } else if lines.len() <= SHOWN_LINES {
        format!("it printed:\n{}", lines.join("\n"))
    } else {
        let last = &lines[lines.len() - SHOWN_LINES..];
        format!("its output, which is in {}, ended with:\n{}", shown(log), last.join("\n"))
    }
}
