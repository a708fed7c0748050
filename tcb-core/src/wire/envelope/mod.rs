//! Encryption and signing. Give [`Keys`] to [`OpenOptions`](crate::OpenOptions) or to an [`Opening`].
//! [`unseal`] is for a single file that is decrypted in place, and knows nothing of the [`SignedList`].
//!
//! Nothing is written until the MAC and the key have both been checked.

mod crypto;
mod keys;
mod opening;
mod signed_list;
mod whole;

pub use keys::Keys;
pub use opening::Opening;
pub use signed_list::SignedList;
pub use whole::{authenticate, unseal, unseal_into};
