//! The `tcb` command, run as users run it.

mod corpus;
mod diff;
mod drafts;
mod pack;
mod reading;
mod report;
mod sheets;
mod support;
mod values;
mod workbooks;
