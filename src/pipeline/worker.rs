//! Runs work that takes long: at once for a build, and in another thread while the user edits.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use anyhow::{Result, anyhow};

use crate::STACK_BYTES;
use crate::steps::{Control, Report};

/// Is called when work in the background has ended, to ask for another update.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Knows whether one piece of work, whose result is a `T`, has to run again, and whether it is running.
pub struct Worker<T> {
    is_due: bool,
    background_run: Option<BackgroundRun<T>>,
}

struct BackgroundRun<T> {
    control: Arc<Control>,
    result: Receiver<Result<Option<T>>>,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { is_due: true, background_run: None }
    }
}

impl<T: Send + 'static> Worker<T> {
    pub fn is_running(&self) -> bool {
        self.background_run.is_some()
    }

    /// Makes the work due. A run in the background stops only if its inputs really have changed.
    pub fn recheck_inputs(&mut self) {
        self.is_due = true;
        if let Some(run) = &self.background_run {
            run.control.recheck_inputs();
        }
    }

    /// Makes the work due and stops a run in the background, because what is to be run has changed.
    pub fn cancel(&mut self) {
        self.is_due = true;
        if let Some(run) = &self.background_run {
            run.control.stop();
        }
    }

    /// Starts `work` if it is due, and returns a result that has not been returned before.
    ///
    /// With `wake`, the work runs in the background and this never waits. `work` returns `None` if it was
    /// stopped before it had a result.
    pub fn advance(
        &mut self,
        report: Report,
        wake: Option<&Wake>,
        work: impl FnOnce(&Control) -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let mut last_result = Ok(None);
        if let Some(run) = &self.background_run {
            last_result = match run.result.try_recv() {
                Ok(result) => result,
                Err(TryRecvError::Empty) => return Ok(None),
                // The thread has panicked.
                Err(TryRecvError::Disconnected) => Err(anyhow!("this is a fault in docsbuild; please report it")),
            };
            self.background_run = None;
        }
        if !self.is_due {
            return last_result;
        }

        let control = Arc::new(Control::new(report));
        let Some(wake) = wake.cloned() else {
            let result = work(&control)?;
            self.is_due = false;
            return Ok(result);
        };
        let (sender, receiver) = mpsc::channel();
        self.background_run = Some(BackgroundRun { control: control.clone(), result: receiver });
        self.is_due = false;
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            // Nobody listens if the pipeline has been dropped meanwhile.
            let _ = sender.send(work(&control));
            wake();
        })?;
        last_result
    }
}
