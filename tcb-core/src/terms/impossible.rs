//! What cannot happen, in code that has no way to return an error.

/// For what has been checked before, such as a loaded table. Code that can fail returns an internal error instead.
pub trait Impossible<T> {
    /// The value, which must be there. If not, tests and fuzzers crash, and a game reads zeroes.
    fn certain(self) -> T;
}

impl<T: Default> Impossible<T> for Option<T> {
    #[inline(always)]
    fn certain(self) -> T {
        debug_assert!(self.is_some(), "an impossible state");
        self.unwrap_or_else(|| {
            core::hint::cold_path();
            T::default()
        })
    }
}
