//! The apostrophe that keeps a string in a CSV file from being taken for something else.

use std::borrow::Cow;

use super::is_error_value;
use crate::text::for_spreadsheet;

/// Text that already has a guard's look gets one too, so that taking one off always gives the text back.
fn needs_guard(text: &str) -> bool {
    let core = text.trim_start_matches('\'');
    for_spreadsheet(core) != core || is_error_value(core) || (core != text && core.trim().is_empty())
}

/// `text` with an apostrophe before it if a spreadsheet would run it as a formula or take it for an error, or
/// if it is blank and `blank_is_lost`.
pub fn guarded(text: &str, blank_is_lost: bool) -> Cow<'_, str> {
    if needs_guard(text) || (blank_is_lost && text.trim().is_empty()) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The text of which [`guarded`] makes `text` by adding an apostrophe, if there is one.
pub fn unguarded(text: &str) -> Option<&str> {
    text.strip_prefix('\'').filter(|_| needs_guard(text))
}
