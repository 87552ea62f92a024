//! Runs one program, and ends it with all its children if it must not go on.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

use crate::interrupt;

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// How long a program has to tidy up before it is killed.
const GRACE: Duration = Duration::from_millis(300);

/// The programs that are running. Each leads a process group, which Ctrl+C does not reach by itself.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Returns `None` if it was ended because `must_end` said so.
pub fn run(command: &mut Command, mut must_end: impl FnMut() -> bool) -> io::Result<Option<ExitStatus>> {
    let mut child = start(command)?;
    let status = loop {
        match child.try_wait() {
            Ok(None) if must_end() => {
                end(&[child.id()]);
                let _ = child.kill();
                break child.wait().map(|_| None);
            }
            Ok(None) => sleep(POLL_INTERVAL),
            ended => break ended,
        }
    };
    running().retain(|id| *id != child.id());
    status
}

fn start(command: &mut Command) -> io::Result<Child> {
    interrupt::set_handler(|| {
        // The lock is held until the process exits, so that nothing more is started.
        let running = running();
        end(&running);
        interrupt::exit_unless_postponed();
    });
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut running = running();
    let child = command.stdin(Stdio::null()).spawn()?;
    running.push(child.id());
    Ok(child)
}

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Asks the programs and their children to end, and then kills what is left of them.
fn end(leaders: &[u32]) {
    let mut was_any_asked = false;
    for leader in leaders {
        was_any_asked |= ask_to_end(*leader);
    }
    if was_any_asked {
        sleep(GRACE);
    }
    for leader in leaders {
        kill(*leader);
    }
}

/// Returns whether there was anything to ask.
#[cfg(unix)]
fn ask_to_end(leader: u32) -> bool {
    signal_group(leader, Signal::TERM)
}

#[cfg(unix)]
fn kill(leader: u32) {
    signal_group(leader, Signal::KILL);
}

#[cfg(unix)]
fn signal_group(leader: u32, signal: Signal) -> bool {
    let Some(group) = i32::try_from(leader).ok().and_then(Pid::from_raw) else { return false };
    kill_process_group(group, signal).is_ok()
}

/// Windows has no way to ask a console program to end.
#[cfg(not(unix))]
fn ask_to_end(_leader: u32) -> bool {
    false
}

#[cfg(not(unix))]
fn kill(leader: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
}
