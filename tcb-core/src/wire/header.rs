//! The fixed part at the start of every file.

use super::context::{Context, Outcome};
use crate::kernels::Kernels;
use crate::terms::format::{OLDEST_VERSION, VERSION, header};
use crate::terms::{ErrorKind, Result};

/// The fixed part of a file, which can be read without its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Header {
    /// The format version, 105 to 107.
    pub version: u32,
    /// The file must be unsealed before it can be opened.
    pub encrypted: bool,
    /// The file carries a MAC.
    pub signed: bool,
}

impl Header {
    /// Checks the signature, the version, the flags and the cipher.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let context = &mut Context::new(Kernels::PORTABLE);
        let fixed = check_header(bytes, context).map_err(|_| context.error)?;
        let signed = is_signed(fixed);
        Ok(Self {
            version: word::<{ header::VERSION.start }>(fixed),
            encrypted: fixed[header::FLAGS] != 0,
            signed,
        })
    }

    /// The checks that come before the MAC: length, signature and version.
    #[cfg(feature = "envelope")]
    pub(crate) fn identify(bytes: &[u8]) -> Result<&[u8; header::LEN]> {
        let context = &mut Context::new(Kernels::PORTABLE);
        identify(bytes, context).map_err(|_| context.error)
    }
}

#[inline(always)]
fn identify<'f>(bytes: &'f [u8], context: &mut Context) -> Outcome<&'f [u8; header::LEN]> {
    if bytes.iter().zip(&header::MAGIC).any(|(byte, magic)| byte != magic) {
        return Err(context.fail_at(ErrorKind::Signature, 0, 0));
    }
    let too_short =
        || context.fail_expecting(ErrorKind::Truncated, 0, bytes.len() as i32, header::LEN as u32);
    let fixed = bytes.first_chunk().ok_or_else(too_short)?;
    let version = word::<{ header::VERSION.start }>(fixed);
    if (OLDEST_VERSION..=VERSION).contains(&version) {
        return Ok(fixed);
    }
    let failed = context.fail_expecting(ErrorKind::Version, header::VERSION.start as u32, 0, VERSION);
    context.error.found = version.into();
    Err(failed)
}

pub fn check_header<'f>(bytes: &'f [u8], context: &mut Context) -> Outcome<&'f [u8; header::LEN]> {
    let fixed = identify(bytes, context)?;
    let (flags, cipher) = (fixed[header::FLAGS], fixed[header::CIPHER]);
    if flags & !header::FLAG_ENCRYPTED != 0 {
        return Err(context.fail_at(ErrorKind::Flags, header::FLAGS as u32, flags.into()));
    }
    if cipher != if flags != 0 { header::CIPHER_CHACHA20 } else { 0 } {
        return Err(context.fail_at(ErrorKind::Cipher, header::CIPHER as u32, cipher.into()));
    }
    Ok(fixed)
}

/// As one number, which takes less code than a loop over the bytes.
#[inline(always)]
pub fn is_signed(fixed: &[u8; header::LEN]) -> bool {
    fixed[header::MAC].try_into().is_ok_and(|mac| u128::from_le_bytes(mac) != 0)
}

/// The little-endian word that starts at byte `AT`.
pub fn word<const AT: usize>(fixed: &[u8; header::LEN]) -> u32 {
    u32::from_le_bytes([fixed[AT], fixed[AT + 1], fixed[AT + 2], fixed[AT + 3]])
}
