//! What one piece of work costs, and the best time of several that take turns.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// The symbol that holds exactly the measured work, for callgrind and perf.
pub const MEASURED: &str = "tcb_bench_measured";

pub struct Cost {
    pub start: Instant,
    pub end: Instant,
    pub allocations: usize,
    /// Allocated by the work and not freed by it.
    pub heap_bytes: usize,
    /// The most that the work had allocated at once.
    pub peak_heap_bytes: usize,
    pub faulted: bool,
}

impl Cost {
    /// Infinite after a page fault, so that such a pass is never the best.
    pub fn seconds(&self) -> f64 {
        if self.faulted { f64::INFINITY } else { (self.end - self.start).as_secs_f64() }
    }
}

pub fn of(mut work: impl FnMut() -> Result<()>) -> Result<Cost> {
    let faults = page_faults();
    HEAP.set(Heap::UNUSED);
    let start = Instant::now();
    tcb_bench_measured(&mut work)?;
    let (end, heap) = (Instant::now(), HEAP.get());
    Ok(Cost {
        start,
        end,
        allocations: heap.allocations,
        heap_bytes: heap.bytes.max(0).cast_unsigned(),
        peak_heap_bytes: heap.peak_bytes.cast_unsigned(),
        faulted: page_faults() != faults,
    })
}

/// What the work makes is freed by the caller, so that is not timed.
pub fn with_result<T>(work: impl FnOnce() -> Result<T>) -> Result<(Cost, T)> {
    let (mut work, mut result) = (Some(work), None);
    let cost = of(|| {
        result = work.take().map(|work| work()).transpose()?;
        Ok(())
    })?;
    Ok((cost, result.context("the work did not run")?))
}

pub fn seconds(work: impl FnMut() -> Result<()>) -> Result<f64> {
    Ok(of(work)?.seconds())
}

#[inline(never)]
#[unsafe(no_mangle)]
fn tcb_bench_measured(work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    // Keeps the call from becoming a jump, which would hide the return from callgrind.
    std::hint::black_box(work())
}

/// The best seconds of each of `runners`, which `pass` runs by number, over about `budget` in all.
///
/// They take turns, so that drift in the machine's speed reaches all alike. A turn has two passes or more,
/// so that the best one does not depend on what the runner before left in the caches.
pub fn race(
    runners: usize,
    budget: Duration,
    mut pass: impl FnMut(usize) -> Result<f64>,
) -> Result<Vec<f64>> {
    const ROUNDS: u32 = 10;
    let turn = budget / ROUNDS / runners.max(1) as u32;
    let mut best = vec![f64::INFINITY; runners];
    for _ in 0..ROUNDS {
        for (runner, best) in best.iter_mut().enumerate() {
            let start = Instant::now();
            *best = best.min(pass(runner)?).min(pass(runner)?);
            while start.elapsed() < turn {
                *best = best.min(pass(runner)?);
            }
        }
    }
    ensure!(best.iter().all(|seconds| seconds.is_finite()), "every pass of a contender had a page fault");
    Ok(best)
}

/// Stops `malloc` from giving memory back, so that only a contender's first pass has page faults.
pub fn keep_freed_memory() {
    for (setting, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, -1)] {
        // SAFETY: `mallopt` takes any two integers.
        unsafe { libc::mallopt(setting, value) };
    }
}

fn page_faults() -> i64 {
    // SAFETY: `rusage` is plain integers, and `getrusage` writes only to it.
    unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_THREAD, &mut usage);
        usage.ru_minflt + usage.ru_majflt
    }
}

/// What a thread has allocated since its last measurement began.
#[derive(Clone, Copy)]
struct Heap {
    allocations: usize,
    bytes: isize,
    peak_bytes: isize,
}

impl Heap {
    const UNUSED: Self = Self { allocations: 0, bytes: 0, peak_bytes: 0 };
}

thread_local! {
    static HEAP: Cell<Heap> = const { Cell::new(Heap::UNUSED) };
}

fn count(allocations: usize, gained: usize, freed: usize) {
    let heap = HEAP.get();
    let bytes = heap.bytes + gained.cast_signed() - freed.cast_signed();
    HEAP.set(Heap {
        allocations: heap.allocations + allocations,
        bytes,
        peak_bytes: heap.peak_bytes.max(bytes),
    });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size(), 0);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size, layout.size());
        // SAFETY: as above.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        count(0, 0, layout.size());
        // SAFETY: as above.
        unsafe { System.dealloc(old, layout) }
    }
}
