//! Errors as sentences, written without `core::fmt`.

use core::fmt;

use super::error::{Error, ErrorKind};
use super::format::{ColumnType, Encoding};
use super::impossible::Impossible;
use super::key_value::{KeyValue, Shown};
use super::value::{Uuid, float_from_order};
use crate::kernels::as_text;

/// An error's sentence, in a string that needs no heap.
pub type Message = heapless::String<MESSAGE_CAPACITY>;

/// No message is longer than this.
pub const MESSAGE_CAPACITY: usize = 255;

/// Names are cut to this many bytes, so that the cause always fits behind them.
const NAME_CAPACITY: usize = 40;

impl Error {
    /// The sentence that `Display` prints, without linking `core::fmt`.
    pub fn message(&self) -> Message {
        self.message_naming("", "")
    }

    /// The sentence, after the names of the table and the field. One that is empty or not UTF-8 is left out.
    pub fn message_naming(&self, table: impl AsRef<[u8]>, field: impl AsRef<[u8]>) -> Message {
        let mut out = Writer(Message::new());
        out.place(
            self,
            as_text(table.as_ref()).unwrap_or_default(),
            as_text(field.as_ref()).unwrap_or_default(),
        );
        // A caller that cannot read a file passes none of its bytes.
        if self.kind == ErrorKind::Truncated && self.found == 0 {
            out.text("the file is missing or empty");
            return out.0;
        }
        out.sentence(self);
        if self.kind.is_damage() {
            out.text("; the file is damaged, so export it again");
        }
        if self.kind == ErrorKind::DanglingReference
            && self.key.parts().all(|(_, bytes)| bytes.iter().all(|&byte| byte == 0))
        {
            out.text("; if that means no row, set `none = true`");
        }
        out.0
    }
}

impl core::error::Error for Error {}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message())
    }
}

impl fmt::Display for ColumnType {
    /// Prints `i32`, `string[]?` for an array that may be absent, or `f32?[]` for one with holes.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Writer(Message::new());
        out.column_type(*self);
        formatter.pad(&out.0)
    }
}

struct Writer(Message);

impl Writer {
    #[inline(never)]
    fn text(&mut self, text: &str) {
        // The capacity holds the longest message, as a test shows.
        let _ = self.0.push_str(text);
    }

    #[inline(never)]
    fn ascii(&mut self, byte: u8) {
        self.text(char::from(byte & 0x7F).encode_utf8(&mut [0; 4]));
    }

    fn name(&mut self, name: &str) {
        self.text((0..=NAME_CAPACITY).rev().find_map(|end| name.get(..end)).certain());
    }

    fn number(&mut self, number: i64) {
        if number < 0 {
            self.ascii(b'-');
        }
        // Subtracting powers of ten spares 32-bit targets the routine for 64-bit division.
        let mut rest = number.unsigned_abs();
        for place in (0..19).rev() {
            let power = 10u64.wrapping_pow(place);
            let mut digit = b'0';
            while rest >= power && digit < b'9' {
                rest -= power;
                digit += 1;
            }
            if number.unsigned_abs() >= power || place == 0 {
                self.ascii(digit);
            }
        }
    }

    fn column_type(&mut self, of: ColumnType) {
        self.text(of.element.name());
        if of.element_nullable {
            self.ascii(b'?');
        }
        if of.array {
            self.text("[]");
        }
        if of.nullable {
            self.ascii(b'?');
        }
    }

    /// `Item.price (tag 3, byte 70): `, or as much of it as is known.
    fn place(&mut self, error: &Error, table: &str, field: &str) {
        self.name(table);
        if !table.is_empty() && !field.is_empty() {
            self.ascii(b'.');
        }
        self.name(field);
        let named = !self.0.is_empty();
        let mut separator = if named { " (" } else { "" };
        for (label, figure) in [("tag ", error.tag as usize), ("byte ", error.offset)] {
            if figure != 0 {
                self.text(separator);
                self.text(label);
                self.number(figure as i64);
                separator = ", ";
            }
        }
        if named && (error.tag != 0 || error.offset != 0) {
            self.ascii(b')');
        }
        if !self.0.is_empty() {
            self.text(": ");
        }
    }

    fn sentence(&mut self, error: &Error) {
        let mut line = 1;
        let mut bytes = ErrorKind::SENTENCES.bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\n' => line += 1,
                _ if line != error.kind as u8 => {}
                b'{' => self.figure(error, bytes.next().certain()),
                b'}' => {}
                _ => self.ascii(byte),
            }
        }
    }

    fn figure(&mut self, error: &Error, letter: u8) {
        let figure = if matches!(letter, b'e' | b'E' | b'q') { error.expected } else { error.found };
        match (letter, ColumnType::from_wire(figure as u8), Encoding::from_wire(figure as u8)) {
            (b'F' | b'E', Some(of), _) => self.column_type(of),
            (b'N', _, Some(encoding)) => self.text(encoding.name()),
            (b'r' | b'q', ..) => self.number(i64::from(figure as u32) + 1),
            (b'K', ..) => self.key(&error.key),
            _ => self.number(figure),
        }
    }

    fn key(&mut self, key: &KeyValue) {
        let mut separator = "";
        for (shown, bytes) in key.parts() {
            self.text(core::mem::replace(&mut separator, ", "));
            match (bytes.try_into().map(i64::from_le_bytes), bytes.try_into().map(Uuid)) {
                (Ok(number), _) if shown == Shown::Integer as u8 => self.number(number),
                (Ok(order), _) if shown == Shown::Float as u8 => self.float(float_from_order(order)),
                (_, Ok(uuid)) if shown == Shown::Uuid as u8 => {
                    uuid.spelling().for_each(|byte| self.ascii(byte))
                }
                _ if shown == Shown::Text as u8 => self.quoted(bytes, ""),
                _ if shown == Shown::CutText as u8 => self.quoted(bytes, "..."),
                _ => self.text("..."),
            }
        }
    }

    /// Control characters are left out, as a message often ends up in a terminal.
    fn quoted(&mut self, bytes: &[u8], ending: &str) {
        self.ascii(b'"');
        let whole_characters = (0..=bytes.len()).rev().find_map(|end| as_text(bytes.get(..end)?));
        for character in whole_characters.into_iter().flat_map(str::chars) {
            self.text(if character.is_control() { '?' } else { character }.encode_utf8(&mut [0; 4]));
        }
        self.text(ending);
        self.ascii(b'"');
    }

    /// Six places are enough to find the cell, and need no formatting code.
    fn float(&mut self, value: f64) {
        const LARGEST_PLAIN: f64 = 1e12;
        let (mut size, mut exponent) = (value.abs(), 0);
        if value < 0.0 {
            self.ascii(b'-');
        }
        if size.is_infinite() {
            return self.text("inf");
        }
        while size >= LARGEST_PLAIN {
            (size, exponent) = (size / 10.0, exponent + 1);
        }
        let millionths = (size * 1e6 + 0.5) as i64;
        self.number(millionths / 1_000_000);
        let mut fraction = millionths % 1_000_000;
        if fraction != 0 {
            self.ascii(b'.');
        }
        while fraction != 0 {
            self.number(fraction / 100_000);
            fraction = fraction % 100_000 * 10;
        }
        if exponent != 0 {
            self.ascii(b'e');
            self.number(exponent);
        }
    }
}
