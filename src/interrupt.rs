//! What Ctrl+C does, and with it `SIGTERM` and `SIGHUP`: it ends docsbuild at once, unless changes
//! to files must first be taken back.

use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, OnceLock};

use anyhow::{Result, ensure};

/// What shells report for a program that Ctrl+C ended.
pub const EXIT_STATUS: u8 = 130;

static IS_REQUESTED: AtomicBool = AtomicBool::new(false);
static IS_POSTPONED: AtomicBool = AtomicBool::new(false);
static HANDLER: OnceLock<fn()> = OnceLock::new();

/// While it lives, Ctrl+C only makes [`check`] fail.
pub struct Postponement(());

impl Postponement {
    pub fn begin() -> Self {
        listen();
        IS_POSTPONED.store(true, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Postponement {
    fn drop(&mut self) {
        IS_POSTPONED.store(false, Ordering::SeqCst);
    }
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::SeqCst)
}

pub fn check() -> Result<()> {
    ensure!(!is_requested(), "interrupted");
    Ok(())
}

/// `handler` must end by calling [`exit_unless_postponed`]. Only the first one given counts.
pub fn set_handler(handler: fn()) {
    HANDLER.get_or_init(|| handler);
    listen();
}

pub fn exit_unless_postponed() {
    if !IS_POSTPONED.load(Ordering::SeqCst) {
        process::exit(EXIT_STATUS.into());
    }
}

fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        // It fails only if the calling program has a handler of its own.
        let _ = ctrlc::set_handler(|| {
            IS_REQUESTED.store(true, Ordering::SeqCst);
            match HANDLER.get() {
                Some(handler) => handler(),
                None => exit_unless_postponed(),
            }
        });
    });
}
