//! The trade of speed for code and stack, and the buffers that follow from it.

/// The small build has no bulk paths and no wide windows. It gives the same values and takes the same memory.
pub const SMALL: bool = cfg!(any(feature = "small", all(target_os = "none", target_pointer_width = "32")));

/// The most values that one step decodes: few enough to stay in L1 between its passes.
pub const CHUNK: usize = if SMALL { 256 } else { 2048 };

/// How many values pass through a buffer on the stack at a time. A slot can span nine bytes.
pub const WINDOW: usize = if SMALL { 10 } else { 256 };

/// Lends `work` a buffer on the stack of `wanted` values, or of fewer if that is many. Few values clear few bytes.
#[inline(always)]
pub fn with_window<R>(wanted: usize, work: impl FnOnce(&mut [u32]) -> R) -> R {
    #[cfg_attr(not(target_os = "none"), inline(never))]
    fn lend<R, const SIZE: usize>(wanted: usize, work: impl FnOnce(&mut [u32]) -> R) -> R {
        work(&mut [0; SIZE][..wanted.min(SIZE)])
    }
    if SMALL || wanted <= WINDOW {
        lend::<R, WINDOW>(wanted, work)
    } else {
        lend::<R, { 4 * WINDOW }>(wanted, work)
    }
}
