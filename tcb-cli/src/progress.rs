//! Work on many files, with its progress shown only on a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

/// Shared so that messages can be printed above whichever bar is showing.
static DISPLAY: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

fn bar(verb: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {pos}/{len} {elapsed} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length as u64).with_style(style).with_prefix(verb);
    let bar = DISPLAY.add(bar.with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}

/// Yields `items` while a bar shows `verb` and the name of the one in hand. The bar goes when they end.
pub fn over<T>(verb: &'static str, items: Vec<T>, name: impl Fn(&T) -> String) -> impl Iterator<Item = T> {
    let bar = bar(verb, items.len());
    items.into_iter().inspect(move |item| {
        bar.set_message(crate::text::for_terminal(&name(item)).into_owned());
        bar.inc(1);
    })
}

/// [`in_parallel`], while a bar shows `verb`.
pub fn on_all_cores<T: Send, R: Send>(
    verb: &'static str,
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let bar = bar(verb, items.len());
    in_parallel(items, |item| {
        let result = work(item);
        bar.inc(1);
        result
    })
}

/// The result of `work` for each item, in their order. `work` must not print, or messages would lose theirs.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    // Threads cost memory, which one item has no use for.
    if items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    // Tables differ greatly in size, so each is a job of its own.
    items.into_par_iter().with_max_len(1).map(&work).collect()
}

/// Runs `print` with any bar out of its way.
pub(crate) fn suspend(print: impl FnOnce()) {
    DISPLAY.suspend(print);
}
