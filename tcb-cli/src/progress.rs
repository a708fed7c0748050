//! Progress of long runs, shown only on a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Shared so that messages can be printed above whichever bar is showing.
static DISPLAY: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Yields `items` while a bar shows `verb` and the name of the one in hand. The bar goes when they end.
pub fn over<T>(verb: &'static str, items: Vec<T>, name: impl Fn(&T) -> String) -> impl Iterator<Item = T> {
    let style = ProgressStyle::with_template("{spinner} {prefix} {pos}/{len} {elapsed} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(items.len() as u64).with_style(style).with_prefix(verb);
    let bar = DISPLAY.add(bar.with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    items.into_iter().inspect(move |item| {
        bar.set_message(crate::text::for_terminal(&name(item)).into_owned());
        bar.inc(1);
    })
}

/// Runs `print` with any bar out of its way.
pub(crate) fn suspend(print: impl FnOnce()) {
    DISPLAY.suspend(print);
}
