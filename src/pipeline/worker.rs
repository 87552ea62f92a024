//! Work that takes long: done at once for a build, and in another thread while the user edits.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use anyhow::{Result, anyhow};

use crate::STACK_BYTES;
use crate::steps::{Control, Report};

/// Asks for another update.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The work gives `None` if it was superseded.
pub struct Worker<T> {
    is_due: bool,
    running: Option<Running<T>>,
}

struct Running<T> {
    control: Arc<Control>,
    result: Receiver<Result<Option<T>>>,
}

impl<T> Default for Worker<T> {
    fn default() -> Self {
        Self { is_due: true, running: None }
    }
}

impl<T: Send + 'static> Worker<T> {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Its inputs may have changed.
    pub fn outdate(&mut self) {
        self.is_due = true;
        self.running.iter().for_each(|running| running.control.recheck_inputs());
    }

    /// The work itself has changed.
    pub fn abandon(&mut self) {
        self.is_due = true;
        self.running.iter().for_each(|running| running.control.stop());
    }

    /// Starts `work` if it is due, and returns a result that has not been returned before.
    /// With `wake` it never waits.
    pub fn advance(
        &mut self,
        report: Report,
        wake: Option<&Wake>,
        work: impl FnOnce(&Control) -> Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let finished = match self.running.as_ref().map(|running| running.result.try_recv()) {
            Some(Err(TryRecvError::Empty)) => return Ok(None),
            Some(result) => result.unwrap_or_else(|_| Err(anyhow!("this is a fault in docsbuild; please report it"))),
            None => Ok(None),
        };
        self.running = None;
        if !self.is_due {
            return finished;
        }
        let control = Arc::new(Control::new(report));
        let Some(wake) = wake.cloned() else { return work(&control).inspect(|_| self.is_due = false) };
        let (sender, result) = mpsc::channel();
        self.running = Some(Running { control: control.clone(), result });
        self.is_due = false;
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _ = sender.send(work(&control));
            wake();
        })?;
        finished
    }
}
