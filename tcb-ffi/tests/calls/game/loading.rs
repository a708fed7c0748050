//! Measures, loads, steps, checks references, cancels and rewinds in one arena, in any order. The Rust API says what must come out.

use std::ptr;

use tcb_core::{Arena, LoadOptions, Schema, load, measure};
use tcb_ffi::*;

use super::caller::{Caller, call, copy, status_of, zeroed};
use super::reading::{Loaded, check_reference};
use super::schema::Described;
use crate::oracle::Opened;
use crate::oracle::loading::LAYOUTS;
use crate::oracle::memory::Buffer;

#[derive(Clone, Copy, PartialEq)]
struct Request {
    schema: usize,
    layout: tcb_layout,
    strings: tcb_strings,
}

struct Game<'g> {
    file: tcb_file,
    opened: &'g Opened<'g>,
    schemas: &'g [Described],
    arena: tcb_arena,
    measured: Option<(Request, tcb_measurement)>,
    /// With its request, and its size if it must succeed.
    loader: Option<(tcb_loader, Request, Option<usize>)>,
    /// Whether nothing has used the arena since the loader did.
    loader_lives: bool,
    /// With how much of the arena is used up to the end of each.
    tables: Vec<(Loaded<'g>, usize)>,
}

pub fn play(file: tcb_file, opened: &Opened, caller: &mut Caller) {
    let schemas = &[(); 2].map(|()| Described::any(opened, &mut caller.choices));
    let size = if caller.choices.one_in(4) { caller.choices.size(1 << 14) } else { 1 << 15 };
    let (mut memory, skipped) = (Buffer::new(size), caller.choices.below(size.min(20)));
    let arena =
        tcb_arena { memory: memory[skipped..].as_mut_ptr().cast(), size: size - skipped, used: 0, turn: 0 };
    let mut game = Game {
        file,
        opened,
        schemas,
        arena,
        measured: None,
        loader: None,
        loader_lives: false,
        tables: Vec::new(),
    };
    for _ in 0..caller.choices.below(12) {
        let request =
            game.measured.as_ref().map(|(request, _)| *request).filter(|_| caller.choices.one_in(2));
        let [schema, layout, strings] = [2, 3, 2].map(|end| caller.choices.below(end));
        let request = request.unwrap_or(Request { schema, layout: layout as u32, strings: strings as u32 });
        match caller.choices.below(12) {
            0 | 1 => game.measure(request, caller),
            2 | 3 => game.load(request, caller),
            4 | 5 => game.begin(request, caller),
            6 | 7 => game.step(caller),
            8 | 9 => game.refer(caller),
            10 => game.rewind(caller),
            _ => game.misuse(request, caller),
        }
    }
    // Nothing that came later may have harmed a table.
    game.tables.iter_mut().for_each(|(table, _)| table.check(caller));
}

impl<'g> Game<'g> {
    fn options(&self, request: Request) -> tcb_load_options {
        let measured = self.measured.as_ref().filter(|(of, _)| *of == request);
        let measured = measured.map_or(ptr::null(), |(_, measured)| ptr::from_ref(measured));
        tcb_load_options { size: 0, layout: request.layout, strings: request.strings, measured }
    }

    /// The bytes before the free part reaches its alignment.
    fn padding(&self) -> usize {
        (self.arena.memory.addr() + self.arena.used).wrapping_neg() % TCB_ARENA_ALIGN
    }

    /// What the Rust API finds in as much memory: the resident bytes, and the peak if it only measures.
    fn twin(&self, request: Request, measuring: bool) -> tcb_core::Result<[usize; 2]> {
        let mut memory = Buffer::new((self.arena.size - self.arena.used).saturating_sub(self.padding()));
        let (draft, file) = (&self.schemas[request.schema].draft, &self.opened.files[1]);
        let keys = draft.keys();
        let schema = &Schema::new("", &draft.fields, draft.row_size).with_keys(&keys);
        let options = LoadOptions::new(LAYOUTS[request.layout as usize]);
        let options = &if request.strings == TCB_STRINGS_BORROWED { options.borrowing() } else { options };
        if measuring {
            return measure(file, schema, &mut memory, options).map(|found| [found.resident(), found.peak()]);
        }
        load(file, schema, &mut Arena::new(&mut memory), options).map(|table| [table.bytes().len(), 0])
    }

    fn measure(&mut self, request: Request, caller: &mut Caller) {
        let function = if request.layout == TCB_LAYOUT_COMPACT { tcb_measure_compact } else { tcb_measure };
        let (schema, options, mut found) =
            (&self.schemas[request.schema].for_c, self.options(request), zeroed());
        let status = call!(caller, function([self.file], schema, &options, [self.arena], [found], error));
        let twin = self.twin(request, true);
        assert_eq!((status, [found.resident, found.peak]), (status_of(twin), twin.unwrap_or_default()));
        (self.measured, self.loader_lives) = ((status == TCB_OK).then_some((request, found)), false);
    }

    fn load(&mut self, request: Request, caller: &mut Caller) {
        let function = if request.layout == TCB_LAYOUT_COMPACT { tcb_load_compact } else { tcb_load };
        let (schema, options, mut table) =
            (&self.schemas[request.schema].for_c, self.options(request), zeroed());
        let end = self.end_of(request);
        let status = call!(caller, function([self.file], schema, &options, [self.arena], [table], error));
        self.keep(status, table, request, end);
    }

    fn end_of(&self, request: Request) -> Option<usize> {
        self.twin(request, false).ok().map(|[size, _]| self.arena.used + self.padding() + size)
    }

    fn keep(&mut self, status: tcb_status, table: tcb_table, request: Request, end: Option<usize>) {
        assert_eq!((status == TCB_OK).then_some(self.arena.used), end, "status {status}");
        self.tables.extend(end.map(|end| (Loaded { table, schema: &self.schemas[request.schema] }, end)));
        self.loader_lives = false;
    }

    fn begin(&mut self, request: Request, caller: &mut Caller) {
        let (schema, options, mut loader) =
            (&self.schemas[request.schema].for_c, self.options(request), zeroed());
        let status =
            call!(caller, tcb_load_begin([self.file], schema, &options, [self.arena], [loader], error));
        assert_eq!(status, TCB_OK);
        (self.loader, self.loader_lives) = (Some((loader, request, self.end_of(request))), true);
        self.step(caller);
    }

    fn step(&mut self, caller: &mut Caller) {
        let Some((mut loader, request, end)) = self.loader.take() else { return };
        let function =
            if request.layout == TCB_LAYOUT_COMPACT { tcb_load_step_compact } else { tcb_load_step };
        let (mut stale, mut table, used) = (copy(&loader), zeroed(), self.arena.used);
        let mut status = TCB_PENDING;
        for _ in 0..=caller.choices.size(100) {
            let budget = caller.choices.budget();
            status = call!(caller, function([loader], [self.arena], budget, [table], error));
            if status != TCB_PENDING {
                break;
            }
        }
        assert!(status == TCB_OK || self.arena.used == used);
        assert_eq!(call!(caller, function([stale], [self.arena], 0, [table], error)), TCB_ERROR_MISUSE);
        if !self.loader_lives {
            // One that failed keeps saying why.
            assert!(status == TCB_ERROR_MISUSE || status > TCB_OK && end.is_none(), "{status}");
        } else if status != TCB_PENDING {
            self.keep(status, table, request, end);
        }
        self.loader = Some((loader, request, end));
    }

    fn refer(&mut self, caller: &mut Caller) {
        let [source, target] = [(); 2].map(|()| self.tables.get(caller.choices.below(self.tables.len())));
        if let Some(((source, _), (target, _))) = source.zip(target) {
            check_reference(source, target, caller);
        }
    }

    fn rewind(&mut self, caller: &mut Caller) {
        self.tables.truncate(caller.choices.below(self.tables.len() + 1));
        let mark = self.tables.last().map_or(0, |&(_, end)| end);
        if mark != self.arena.used {
            (self.arena.used, self.loader_lives) = (mark, false);
        }
    }

    /// One argument is wrong, which changes nothing.
    fn misuse(&mut self, request: Request, caller: &mut Caller) {
        let (mut schema, mut options) = (copy(&self.schemas[request.schema].for_c), self.options(request));
        let (mut arena, mut loader) = (copy(&self.arena), zeroed::<tcb_loader>());
        let file = self.opened.files[0].bytes();
        let list = tcb_list { first_field: schema.field_count, field_count: 1, offset: 0, record_size: 0 };
        let field = caller.choices.below(schema.field_count + 1);
        let default = tcb_default { field, integer: 0, real: 0.0, bytes: ptr::null(), size: 1 };
        match caller.choices.below(13) {
            0 => schema.size = 1,
            1 => (schema.fields, schema.field_count) = (ptr::null(), 1),
            2 => schema.key_count = usize::MAX / 2,
            3 => options.size = u32::MAX,
            4 => options.layout = 3,
            5 => options.strings = TCB_STRINGS_STREAMED,
            6 => options.measured = (&raw const loader).cast(),
            7 => arena.used = arena.size + 1,
            8 => (arena.memory, arena.size, arena.used) = (file.as_ptr().cast_mut().cast(), file.len(), 0),
            9 => (schema.lists, schema.list_count) = (&raw const list, 1),
            10 => (schema.defaults, schema.default_count) = (&raw const default, 1),
            11 => (schema.defaults, schema.default_count) = (ptr::null(), 1),
            _ => {
                (arena.memory, arena.size, arena.used) =
                    ((&raw mut loader).cast(), size_of::<tcb_loader>(), 0)
            }
        }
        let status = call!(caller, tcb_load_begin([self.file], &schema, &options, [arena], [loader], error));
        assert!(status >= TCB_ERROR_NULL_ARGUMENT && arena.turn == self.arena.turn, "{status}");
    }
}
