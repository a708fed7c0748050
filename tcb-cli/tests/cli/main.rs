//! The `tcb` command, run as users run it.

mod corpus;
mod drafts;
mod pack;
mod reading;
mod sheets;
mod support;
mod values;
mod workbooks;
