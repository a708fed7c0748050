//! Judges the reader on any input, against a plain decoder. The tests and the fuzzers share it.
//!
//! Each function without a result panics if the reader misbehaves.

pub mod choices;
pub mod columns;
pub mod contents;
pub mod envelope;
pub mod loading;
pub mod lookups;
pub mod memory;
pub mod plain;
pub mod plain_file;
pub mod schemas;
pub mod shapes;
pub mod tables;

use choices::Choices;
use tcb_core::{File, Kernels, Limits, Options};

/// A file that both readers have opened.
pub struct Opened<'f> {
    /// On the portable kernels and on the best.
    pub files: [File<'f>; 2],
    pub limits: Limits,
    pub rows: usize,
    /// By tag; `None` for one that must be refused.
    pub columns: Vec<(u32, Option<plain::Column>)>,
}

pub fn limits_for(rows: u32) -> Limits {
    let mut limits = Limits::DEFAULT;
    (limits.rows, limits.columns, limits.elements, limits.text_bytes) = (rows, 300, 3 * rows, 30 * rows);
    limits
}

/// Small, so that no input takes long, but at times past the reader's largest batch.
pub fn limits(choices: &mut Choices) -> Limits {
    let mut limits = limits_for(if choices.one_in(16) { 5000 } else { 300 });
    limits.key_bytes = if choices.one_in(16) { 5 } else { limits.key_bytes };
    limits
}

/// Checks that the reader opens exactly the files that the plain decoder does.
pub fn open(bytes: &[u8], limits: Limits) -> Option<Opened<'_>> {
    let [portable, best] = [Kernels::PORTABLE, Kernels::best()].map(|kernels| {
        let mut options = Options::default();
        (options.kernels, options.limits) = (kernels, limits);
        // The bytes of the MAC steer the choices.
        options.skip_mac = true;
        File::open_with(bytes, &options)
    });
    let Some(plain) = plain_file::File::read(bytes).filter(|plain| plain.may_open(&limits)) else {
        let error = best.expect_err("only the plain decoder refuses the file");
        assert!(!error.message().is_empty() && error.offset() <= bytes.len());
        return None;
    };
    let files = [portable.unwrap(), best.unwrap()];
    assert_eq!((files[0].rows(), files[0].columns().len()), (plain.rows, plain.columns.len()));
    let columns = plain.columns.iter().map(|column| (column.tag, plain::decode(&plain, column, &limits)));
    Some(Opened { files, limits, rows: plain.rows, columns: columns.collect() })
}

/// Everything that can be checked of a plain file. Returns whether it is sound.
pub fn check(bytes: &[u8], limits: Limits, choices: &mut Choices) -> bool {
    open(&memory::Buffer::of(bytes), limits).is_some_and(|opened| {
        columns::check(&opened, choices);
        loading::check(&opened, choices);
        opened.columns.iter().all(|(_, column)| column.is_some())
    })
}

/// The fuzzer of that name: any bytes through the envelope and into every layout.
pub fn bytes(input: &[u8]) {
    let choices = &mut Choices::from_header(input);
    let file = envelope::unsealed(input, choices);
    open(&file, limits(choices)).inspect(|opened| loading::check(opened, choices));
}

/// The fuzzer of that name: any bytes through the column API on each set of kernels.
pub fn differential(input: &[u8]) {
    let choices = &mut Choices::from_header(input);
    open(&memory::Buffer::of(input), limits(choices)).inspect(|opened| columns::check(opened, choices));
}

/// The fuzzer of that name: a table through the writer, and most often damaged in one field.
pub fn structured(input: &[u8]) {
    let choices = &mut Choices::from_script(input);
    let mut limits = limits(choices);
    let table = tables::any(limits.rows as usize, choices);
    let file = table.encode().unwrap();
    if choices.one_in(3) {
        (limits.elements, limits.text_bytes) = (Limits::CEILING, Limits::CEILING);
        tables::check_written(&table, &open(&file, limits).unwrap());
        check(&file, limits, choices);
    } else {
        check(&tables::damaged(&file, choices), limits, choices);
    }
}
