//! The last guard before a terminal, whatever a command prints.

use std::io::{self, Write};

use crate::text::for_terminal;

/// Passes text on with everything that a terminal would act on escaped, but for tabs and line ends.
pub struct TerminalGuard<W> {
    terminal: W,
    /// The start of a character whose other bytes are still to come.
    pending: Vec<u8>,
}

impl<W: Write> TerminalGuard<W> {
    /// Guards `terminal`.
    pub fn new(terminal: W) -> Self {
        Self { terminal, pending: Vec::new() }
    }
}

impl<W: Write> Write for TerminalGuard<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend(bytes);
        let whole = match str::from_utf8(&self.pending) {
            Err(error) if error.error_len().is_none() => error.valid_up_to(),
            _ => self.pending.len(),
        };
        for piece in String::from_utf8_lossy(&self.pending[..whole]).split_inclusive(['\n', '\t']) {
            let text = piece.trim_end_matches(['\n', '\t']);
            write!(self.terminal, "{}{}", for_terminal(text), &piece[text.len()..])?;
        }
        self.pending.drain(..whole);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.terminal.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_split_of_the_text_lets_a_control_through() {
        let text = "검\t\x1b[2J\u{9b}\r\u{202e}\nend".as_bytes();
        for size in 1..=text.len() {
            let mut guard = TerminalGuard::new(Vec::new());
            text.chunks(size).for_each(|piece| guard.write_all(piece).unwrap());
            assert_eq!(String::from_utf8(guard.terminal).unwrap(), "검\t\\u{1b}[2J\\u{9b}\\r\\u{202e}\nend");
        }
    }
}
