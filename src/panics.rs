//! Catches a panic, so that a fault of docsbuild's on one page does not cost the whole site.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The error holds the panic's message and its place in docsbuild's code, which are then not printed.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(set_hook);
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        format!("{message}{}", LAST_PLACE.take())
    })
}

/// Like [`catch`], for one `activity` on one page, such as `reading`.
pub fn catch_on_page<T>(activity: &str, page: &str, work: impl FnOnce() -> T) -> Result<T, String> {
    catch(|| {
        // No known input causes a panic, so the tests ask for one.
        if cfg!(debug_assertions)
            && let Ok(wanted) = std::env::var("DOCSBUILD_TEST_PANIC")
        {
            assert!(wanted != format!("{activity} {page}"), "a test asked for this");
        }
        work()
    })
}

fn set_hook() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_CATCHING.get() {
            print(panic);
        } else if let Some(place) = panic.location() {
            LAST_PLACE.set(format!(", at {place}"));
        }
    }));
}
