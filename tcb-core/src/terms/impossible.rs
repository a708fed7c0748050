//! What cannot happen, in code that has no way to return an error.

/// For reads of a loaded table, which its loader has checked whole. Other code returns an internal error.
pub trait Impossible<T> {
    /// The value, which must be there. If not, tests and fuzzers crash, and a game reads zeroes.
    fn certain(self) -> T;
}

impl<T: Default> Impossible<T> for Option<T> {
    #[inline(always)]
    fn certain(self) -> T {
        debug_assert!(self.is_some(), "a loaded table lacks what its directory describes");
        self.unwrap_or_else(|| {
            core::hint::cold_path();
            T::default()
        })
    }
}
