//! The `tcb` command, run as users run it.

mod budget;
mod corpus;
mod diff;
mod drafts;
mod generate;
mod integrity;
mod limits;
mod pack;
mod reading;
mod report;
mod sheets;
mod support;
mod values;
mod workbooks;
