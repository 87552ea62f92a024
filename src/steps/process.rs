//! Runs one program, and ends it with all its children if it must not go on.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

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
        // Held to the end, so that nothing more is started.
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

fn end(leaders: &[u32]) {
    if leaders.iter().filter(|leader| signal(**leader, false)).count() > 0 {
        sleep(GRACE);
    }
    for leader in leaders {
        signal(*leader, true);
    }
}

/// Says whether there was anything to signal.
#[cfg(unix)]
fn signal(leader: u32, is_forced: bool) -> bool {
    use rustix::process::{Pid, Signal, kill_process_group};
    let signal = if is_forced { Signal::KILL } else { Signal::TERM };
    i32::try_from(leader).ok().and_then(Pid::from_raw).is_some_and(|group| kill_process_group(group, signal).is_ok())
}

/// Windows has no gentle way to end a console program.
#[cfg(not(unix))]
fn signal(leader: u32, is_forced: bool) -> bool {
    is_forced && Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output().is_ok()
}
