//! Every kind of error is one that some input really produces.

use tcb_core::envelope::{Keys, Opening, SignedList, unseal};
use tcb_core::format::Encoding;
use tcb_core::{
    Arena, Error, ErrorKind, Field, FieldType, File, Key, Layout, LoadOptions, ReferenceCheck, Result,
    Schema, Strings, ValueType, load, measure,
};
use tcb_write::{Column, Level, Table, Values};

use crate::oracle::memory::Buffer;
use crate::samples;

fn read(bytes: &[u8]) -> Result<()> {
    for column in File::open(bytes)?.columns() {
        let plan = Buffer::new(0).growing(|scratch| column.measure(scratch))?;
        let (needs, of) = (plan.needs(Strings::Copied), ValueType::of(plan.column_type().element));
        plan.dictionary(Strings::Copied, &mut Buffer::new(needs.text), &mut Buffer::new(needs.scratch))?;
        let of = if of == ValueType::Str { ValueType::Code32 } else { of };
        plan.cursor().read_bytes(of, &mut Buffer::new(needs.values * of.size()))?;
    }
    Ok(())
}

fn from_files() -> Vec<Error> {
    let mut errors: Vec<_> =
        samples::set("refused").iter().filter_map(|(_, bytes)| read(bytes).err()).collect();
    for (_, bytes) in samples::set("sealed") {
        let wrong = Some(&[0; 32]);
        let keys = [Keys::default(), Keys::new(wrong, None), Keys::new(None, wrong)];
        errors.extend(keys.iter().filter_map(|keys| unseal(&mut bytes.clone(), keys).err()));
        errors.extend(File::open(&bytes).err());
        errors.extend(Opening::new("", &bytes, &keys[2], &mut [], &Default::default()).finish().err());
        errors.extend(SignedList::open(&bytes, &[0; 32]).err());
        let text = tcb_write::signed_list(&[("Item".into(), [1; 16])].into(), &[0; 32]).unwrap();
        let list = SignedList::open(text.as_bytes(), &[0; 32]).unwrap();
        errors.extend(["Item", "Drop"].iter().filter_map(|name| list.check(name, &bytes).err()));
    }
    errors
}

fn from_calls() -> Vec<Error> {
    let names = Values::strings((0..300).map(|length| "long".repeat(length)));
    let columns = vec![
        Column::new(1, names).pin(Level::Values, Encoding::DictSeg),
        Column::new(2, Values::I32(vec![0; 300])),
        Column::new(4, Values::I32(vec![256; 600])).with_lengths(vec![2; 300]),
        Column::new(3, Values::I32(vec![1; 300])).with_lengths(vec![1; 300]),
    ];
    let bytes = Table::new(300, columns).encode().unwrap();
    let (file, mut memory) = (File::open(&bytes).unwrap(), Buffer::new(1 << 20));
    let [text, code, integer] = [ValueType::Str, ValueType::Code8, ValueType::I32].map(FieldType::scalar);
    let field = |tag, of| Field::new(tag, "", of, 0);
    let mut refusal = |fields: &[Field], keys: &[Key]| {
        let (schema, arena) = (Schema::new("", fields, 0).with_keys(keys), &mut Arena::new(&mut memory));
        let table = load(&file, &schema, arena, &LoadOptions::new(Layout::Columns))?;
        ReferenceCheck::new(&table.field_at(1).unwrap(), &table.index(0).unwrap()).finish()
    };
    let mut list = [field(3, integer), field(4, integer)];
    Field::make_list(&mut list, 0, 0);
    let plan = file.column(2).unwrap().measure(&mut []).unwrap();
    let outcomes = [
        refusal(&[field(1, text)], &[Key::many(&[1])]),
        refusal(&[field(1, integer)], &[]),
        refusal(&[field(1, code)], &[]),
        refusal(&[field(9, text).required()], &[]),
        refusal(&[field(3, integer.array_of(2))], &[]),
        refusal(&[field(3, integer.array_of(1 << 20))], &[]),
        refusal(&[field(3, integer.array_of(1 << 28))], &[]),
        refusal(&[field(2, integer)], &[Key::unique(&[2])]),
        refusal(&[field(2, integer), field(3, integer.array_of(0))], &[Key::many(&[2])]),
        refusal(&[field(0, integer)], &[]),
        refusal(&[field(4, FieldType::scalar(ValueType::U8).array_of(0))], &[]),
        refusal(&[field(4, integer.array_of(0)).distinct()], &[]),
        refusal(&list, &[]),
        measure(&file, &Schema::new("", &list, 0), &mut [], &LoadOptions::linking(Layout::Columns, None))
            .map(drop),
        file.column(1).unwrap().measure(&mut []).map(drop),
        plan.decode::<i32>(&mut []).map(drop),
        plan.cursor().read_bytes(ValueType::I32, &mut Buffer::new(8)[1..5]).map(drop),
    ];
    outcomes.map(Result::unwrap_err).into()
}

#[test]
fn every_kind_but_the_internal_one_is_produced() {
    let mut produced: Vec<_> = from_files().iter().chain(&from_calls()).map(Error::kind).collect();
    produced.sort_by_key(|&kind| kind as u8);
    produced.dedup();
    assert_eq!(
        produced,
        ErrorKind::ALL.iter().copied().filter(|&kind| kind != ErrorKind::Internal).collect::<Vec<_>>()
    );
}
