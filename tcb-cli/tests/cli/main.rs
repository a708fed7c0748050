//! The `tcb` command, run as users run it.

mod budget;
mod corpus;
mod diff;
mod drafts;
mod folders;
mod generate;
mod integrity;
mod limits;
mod outputs;
mod pack;
mod reading;
mod record_mutations;
mod records;
mod report;
mod sheet_cases;
mod sheet_layouts;
mod sheet_limits;
mod sheet_text;
mod sheets;
mod support;
mod tags;
mod turns;
mod values;
mod workbook_cells;
mod workbooks;
