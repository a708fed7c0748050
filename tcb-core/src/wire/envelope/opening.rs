//! Checks, decrypts and opens a file in bounded steps.

use chacha20::ChaCha20;
use chacha20::cipher::StreamCipher;
use hmac::{Hmac, Mac};
use sha2::Sha256;

use super::crypto::{begin_mac, cipher_key_for, end_mac, new_cipher};
use super::keys::{Keys, Listing};
use crate::terms::format::header;
use crate::terms::{Error, ErrorKind, Options, Result};
use crate::wire::header::is_signed;
use crate::wire::{File, Header};

/// The bytes that are hashed or decrypted between two looks at the budget.
const PIECE: usize = 1024;
const BYTES_A_UNIT: usize = 4;

const INTERNAL: Error = Error::of(ErrorKind::Internal);

enum Stage {
    BeginningMac([u8; 32]),
    Authenticating(Hmac<Sha256>),
    CheckingKey,
    Decrypting(ChaCha20),
    OpeningFile,
    OpeningBuffer,
    Failed(Error),
}

/// Opens a file with keys, over frames: call [`step`](Self::step) until it is done, then [`finish`](Self::finish).
///
/// The file's own bytes are never written, and nothing is decrypted until the MAC and the key have been checked.
pub struct Opening<'f> {
    file: &'f [u8],
    buffer: &'f mut [u8],
    cipher_key: Option<[u8; 32]>,
    options: Options,
    stage: Stage,
    /// How far into the file the stage has come.
    at: usize,
}

impl<'f> Opening<'f> {
    /// `name` is the file's without its extension, as the signed list has it. An encrypted file is decrypted into
    /// `buffer`, which needs `file.len()` bytes; for another it may be empty. An error is kept for the first step.
    #[inline]
    pub fn new(
        name: impl AsRef<[u8]>,
        file: &'f [u8],
        keys: &Keys<'_>,
        buffer: &'f mut [u8],
        options: &Options,
    ) -> Self {
        let stage = first_stage(name.as_ref(), file, keys, options).unwrap_or_else(Stage::Failed);
        let options = Options { skip_mac: true, ..*options };
        Self { file, buffer, cipher_key: keys.cipher.copied(), options, stage, at: header::MAC.end }
    }

    /// Does about `budget` units of work, where a unit is four bytes, and returns whether only
    /// [`finish`](Self::finish) is left. A step always makes progress.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        for _ in 0..=budget / (PIECE / BYTES_A_UNIT) {
            if let Err(error) = self.advance() {
                self.stage = Stage::Failed(error);
                return Err(error);
            }
            if matches!(self.stage, Stage::OpeningFile | Stage::OpeningBuffer) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Does the rest of the work, and opens the plain file. It can be called once.
    pub fn finish(&mut self) -> Result<File<'f>> {
        while !self.step(usize::MAX)? {}
        let plain = match self.stage {
            Stage::OpeningBuffer => {
                core::mem::take(&mut self.buffer).get(..self.file.len()).ok_or(INTERNAL)?
            }
            _ => self.file,
        };
        self.stage = Stage::Failed(Error::of(ErrorKind::Misuse));
        self.open(plain)
    }

    /// Not inlined, so that its frame is not on the stack under the ciphers.
    #[inline(never)]
    fn open(&self, plain: &'f [u8]) -> Result<File<'f>> {
        File::open_with(plain, &self.options)
    }

    fn advance(&mut self) -> Result<()> {
        let rest = self.file.get(self.at..).unwrap_or_default();
        let piece = rest.get(..PIECE).unwrap_or(rest);
        match &mut self.stage {
            &mut Stage::BeginningMac(key) => return self.begin_authenticating(&key),
            Stage::Authenticating(mac) if piece.is_empty() => {
                end_mac(mac, self.file)?;
                self.stage = Stage::CheckingKey;
            }
            Stage::Authenticating(mac) => mac.update(piece),
            Stage::CheckingKey => return self.begin_decrypting(),
            Stage::Decrypting(_) if piece.is_empty() => self.stage = Stage::OpeningBuffer,
            Stage::Decrypting(cipher) => {
                let plain = self.buffer.get_mut(self.at..).and_then(|rest| rest.get_mut(..piece.len()));
                let plain = plain.ok_or(INTERNAL)?;
                plain.copy_from_slice(piece);
                cipher.try_apply_keystream(plain).map_err(|_| INTERNAL)?;
            }
            Stage::OpeningFile | Stage::OpeningBuffer => return Ok(()),
            Stage::Failed(error) => return Err(*error),
        }
        self.at += piece.len();
        Ok(())
    }

    #[inline(never)]
    fn begin_authenticating(&mut self, mac_key: &[u8; 32]) -> Result<()> {
        begin_mac(self.file, mac_key).map(|mac| self.stage = Stage::Authenticating(mac))
    }

    #[inline(never)]
    fn begin_decrypting(&mut self) -> Result<()> {
        let Some(key) = cipher_key_for(self.file, self.cipher_key.as_ref())? else {
            self.stage = Stage::OpeningFile;
            return Ok(());
        };
        if self.buffer.len() < self.file.len() {
            return Err(Error::sized(ErrorKind::BufferTooSmall, self.buffer.len(), self.file.len()));
        }
        let (fixed, plain) = (Header::identify(self.file)?, self.buffer.first_chunk_mut().ok_or(INTERNAL)?);
        *plain = *fixed;
        plain[header::FLAGS..].fill(0);
        self.stage = Stage::Decrypting(new_cipher(key, &fixed[header::NONCE])?);
        self.at = header::KEY_CHECK.start;
        Ok(())
    }
}

#[inline(never)]
fn first_stage(name: &[u8], file: &[u8], keys: &Keys<'_>, options: &Options) -> Result<Stage> {
    let Some(mac_key) = keys.mac else {
        let is_refused = Header::read(file)?.signed && !options.skip_mac;
        return if is_refused { Err(Error::of(ErrorKind::Unchecked)) } else { Ok(Stage::CheckingKey) };
    };
    if !is_signed(Header::identify(file)?) {
        return Err(Error::of(ErrorKind::Unsigned));
    }
    match keys.listing {
        Listing::Required => return Err(Error::of(ErrorKind::MissingList)),
        Listing::Given(list) => list.check(name, file)?,
        Listing::Waived => {}
    }
    Ok(Stage::BeginningMac(*mac_key))
}
