//! Runs a program unless its last run still holds.
//!
//! A stamp records the fingerprints of a successful run. It is removed before the next one starts
//! and is only ever compared, so a failed or killed run, or a damaged stamp, means a rerun.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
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
    /// At the start, and then now and again.
    Running(Duration),
    Finished(Duration),
    Superseded,
}

/// Is told a task's title, and how far it has come.
pub type Report = fn(&str, Progress);

/// The caller's hold on tasks that run in another thread.
pub struct Control {
    report: Report,
    pokes: AtomicUsize,
    is_stopped: AtomicBool,
}

impl Control {
    pub fn new(report: Report) -> Self {
        Self { report, pokes: 0.into(), is_stopped: false.into() }
    }

    /// Makes each running task look at its inputs again, and stop if they have changed.
    pub fn recheck_inputs(&self) {
        self.pokes.fetch_add(1, Ordering::Relaxed);
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

pub struct Task<'a> {
    pub title: &'a str,
    /// With the endings `.lock`, `.stamp` and `.log`, the files that hold its state.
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
    pokes: usize,
    inputs: u128,
    _lock: File,
}

impl<'a> Task<'a> {
    pub fn claim(self) -> Result<Claim<'a>> {
        let file = self.file("lock");
        let lock = self.lock(&file).with_context(|| format!("cannot write {}", shown(&file)))?;
        let pokes = self.control.pokes.load(Ordering::Relaxed);
        Ok(Claim { pokes, inputs: self.inputs.fingerprint(), task: self, _lock: lock })
    }

    /// Holds all that the last run has printed.
    pub fn log_file(&self) -> PathBuf {
        self.file("log")
    }

    fn lock(&self, file: &Path) -> io::Result<File> {
        file.parent().map(build_folder::create).transpose()?;
        let lock = File::options().create(true).append(true).read(true).open(file)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            self.report(Progress::Waiting);
            lock.lock()?;
        }
        Ok(lock)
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
        (recorded == self.stamp()).then_some(Outcome::Done(recorded))
    }

    /// `finish` is called if the program succeeds, and may still say how the run has failed.
    pub fn run(&self, command: &mut Command, finish: impl FnOnce() -> Result<(), String>) -> Result<Outcome> {
        let (task, log, start) = (&self.task, self.task.log_file(), Instant::now());
        let is_stopped = || task.control.is_stopped.load(Ordering::Relaxed);
        if is_stopped() {
            return Ok(Outcome::Superseded);
        }
        // The log goes too: the program of a build that was killed may still be writing to it.
        for file in [&task.file("stamp"), &log] {
            let _ = fs::remove_file(file).or_else(|_| fs::remove_dir_all(file));
        }
        let output = File::create(&log).with_context(|| format!("cannot write {}", shown(&log)))?;
        command.stdout(output.try_clone()?).stderr(output);

        let (mut pokes, mut next_reminder) = (self.pokes, Duration::ZERO);
        let is_late = || task.timeout.filter(|timeout| start.elapsed() > *timeout);
        let status = process::run(command, || {
            if start.elapsed() >= next_reminder {
                task.report(Progress::Running(next_reminder));
                next_reminder += REMINDER_INTERVAL;
            }
            let seen = std::mem::replace(&mut pokes, task.control.pokes.load(Ordering::Relaxed));
            is_late().is_some() || is_stopped() || (seen != pokes && task.inputs.fingerprint() != self.inputs)
        });
        let result = match (status, is_late()) {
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

    fn stamp(&self) -> String {
        format!("{:x} {:x} {:x}\n", xxh3_128(self.task.recipe.as_bytes()), self.inputs, self.task.outputs.fingerprint())
    }
}

fn last_lines(log: &Path) -> String {
    let bytes = fs::read(log).unwrap_or_default();
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string().replace('\t', "    ");
    let lines: Vec<&str> = text.trim_end().lines().collect();
    match lines.len().saturating_sub(SHOWN_LINES) {
        _ if lines.is_empty() => "it printed nothing".to_owned(),
        0 => format!("it printed:\n{}", lines.join("\n")),
        cut => format!("its output, which is in {}, ended with:\n{}", shown(log), lines[cut..].join("\n")),
    }
}
