//! Every table loads in every layout, in exactly the memory that was measured.

use tcb_core::{ErrorKind, FieldType, FieldView, File, Layout, LoadOptions, Loader, Schema, ValueType, load};

use crate::support::allocations::none;
use crate::support::loaded::{LAYOUTS, Memory, digest, fields_of, measured};
use crate::support::sets::{self, Sample};
use crate::support::{decoded, on_every_kernel_set};

/// Codes for strings, and inline arrays wherever all present rows have one length.
fn other_types(file: &File, tag: u32, mut of: FieldType) -> FieldType {
    let plan = decoded::measure(&file.column(tag).unwrap(), decoded::Way::Whole).unwrap();
    let (mut lengths, mut present) = (vec![0; file.rows()], vec![true; file.rows()]);
    plan.cursor().read_lengths(&mut lengths).unwrap();
    plan.cursor().read_presence(&mut present).unwrap();
    let longest = lengths.iter().copied().max().unwrap_or(0);
    if lengths.iter().zip(present).all(|(&length, present)| length == longest || length == 0 && !present) {
        of.length = longest;
    }
    if of.value == ValueType::Str { of.with_value(ValueType::Code32) } else { of }
}

fn unpacks_as_it_reads(field: &FieldView) {
    let (of, mut memory) = (field.field_type(), Memory::new(300 * 16));
    for row in (0..field.rows()).step_by(257) {
        let out = memory.bytes(300 * of.value.size());
        let count = field.unpack_bytes(row, out).unwrap();
        assert_eq!(count, if of.array { field.len(row) } else { field.rows() - row }.min(300));
        for (at, value) in out.chunks(of.value.size()).take(count).enumerate() {
            let one = if of.array { field.value_bytes(row, at) } else { field.value_bytes(row + at, 0) };
            assert!(one.is_none_or(|one| one.starts_with(value)));
        }
    }
}

fn options_for<'a>(layout: Layout, borrow: bool) -> LoadOptions<'a, 'a> {
    if borrow { LoadOptions::new(layout).borrowing() } else { LoadOptions::new(layout) }
}

fn check(samples: Vec<Sample>) {
    for (Sample { name, bytes, digests }, layout) in
        samples.iter().flat_map(|sample| LAYOUTS.map(|layout| (sample, layout)))
    {
        let [portable, best] = on_every_kernel_set(bytes);
        for (file, unusual) in [(best, false), (portable, true)] {
            let (fields, row_size) =
                fields_of(&file, |tag, of| if unusual { other_types(&file, tag, of) } else { of });
            let schema = Schema::new(name, &fields, row_size);
            let options = &options_for(layout, unusual);
            let found = measured(&file, &schema, options).unwrap();
            assert_eq!(measured(if unusual { &best } else { &portable }, &schema, options), Ok(found));

            let mut memory = Memory::new(found.peak());
            let error =
                load(&file, &schema, &mut memory.arena(found.peak() - 1), &options_for(layout, unusual))
                    .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::ArenaTooSmall, "{name} {layout:?}");
            assert_eq!(error.expected(), found.peak() as i64, "{name} {layout:?}");

            let options =
                if unusual { options_for(layout, true).reusing(&found) } else { LoadOptions::new(layout) };
            let mut loader = none(|| Loader::new(&file, &schema, memory.arena(found.peak()), &options));
            while unusual && !none(|| loader.step(0)).unwrap() {}
            let table = none(|| loader.finish()).unwrap_or_else(|error| panic!("{name} {layout:?}: {error}"));
            assert_eq!((loader.take_arena().used(), table.layout()), (found.resident(), layout), "{name}");
            for field in table.fields() {
                assert_eq!(
                    digest(&table, &field),
                    digests[&field.tag()],
                    "{name}, {layout:?}, tag {}",
                    field.tag()
                );
                unpacks_as_it_reads(&field);
            }
            assert_eq!(table.fields().count(), digests.len());
        }
    }
}

#[test]
fn conformance() {
    check(sets::conformance());
}

#[test]
fn tabbit() {
    check(sets::outside("tabbit"));
}

#[test]
fn dex() {
    check(sets::outside("dex"));
}

#[test]
fn craft() {
    check(sets::outside("craft"));
}

#[test]
fn shapes() {
    check(sets::outside("shapes"));
}

#[test]
fn compact_tables_fit_their_budgets() {
    let resident = |sample: &Sample| {
        let file = File::open(&sample.bytes).unwrap();
        let (fields, _) = fields_of(&file, |_, of| of);
        measured(&file, &Schema::new("", &fields, 0), &LoadOptions::new(Layout::Compact)).unwrap().resident()
    };
    for (set, table, budget) in [
        ("dex", "", 3_500_000),
        ("craft", "", 750_000),
        ("shapes", "", 2_300_000),
        ("shapes", "level_curve", 550_000),
    ] {
        let total: usize =
            sets::outside(set).iter().filter(|sample| sample.name.starts_with(table)).map(resident).sum();
        println!("{set} {table}: {total}");
        assert!(total <= budget, "{set} {table}: {total}");
    }
}
