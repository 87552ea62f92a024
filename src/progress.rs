//! The bar that a long stage shows. It appears only on a terminal, and leaves nothing behind.

use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Fewer are done before anyone could read the bar.
const FEWEST_ITEMS: usize = 1_500;

static IS_WANTED: AtomicBool = AtomicBool::new(true);

pub fn hide() {
    IS_WANTED.store(false, Ordering::Relaxed);
}

pub fn bar(doing: &'static str, items: usize) -> ProgressBar {
    if items < FEWEST_ITEMS || !IS_WANTED.load(Ordering::Relaxed) {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg:>9} {bar:30} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(items as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
