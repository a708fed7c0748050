//! Counts each thread's allocations.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: both calls are passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs `work`, which must not allocate.
#[track_caller]
pub fn none<R>(work: impl FnOnce() -> R) -> R {
    let before = COUNT.get();
    let result = work();
    assert_eq!(COUNT.get(), before, "allocations");
    result
}

#[test]
#[should_panic = "allocations"]
fn an_allocation_is_noticed() {
    none(|| std::hint::black_box(vec![0u8; 1]));
}
