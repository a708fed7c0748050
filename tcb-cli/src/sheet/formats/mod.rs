//! From each kind of file to grids of cells. Nothing here knows of headings or types.

use std::borrow::Cow;

use super::Options;

mod archive;
pub(super) mod delimited;
mod fields;
pub(super) mod json;
mod json_forms;
pub(super) mod ods;
mod workbook;
pub(super) mod xls;
pub(super) mod xlsb;
pub(super) mod xlsx;

/// A text file's content.
struct Text<'a> {
    text: Cow<'a, str>,
    /// If some bytes are not of the encoding, what to say of the U+FFFD that stands for them.
    damage: Option<String>,
}

impl<'a> Text<'a> {
    fn decode(bytes: &'a [u8], settings: &Options) -> Self {
        let (text, encoding, damaged) =
            settings.encoding.map_or(encoding_rs::UTF_8, |given| given.0).decode(bytes);
        let damage = damaged.then(|| {
            let cure = Options::cure("encoding", "gbk, shift-jis, cp949, windows-1252 or another");
            format!(
                "is not {}: save the file as UTF-8 (in Excel, as \"CSV UTF-8\"), or {cure}",
                encoding.name()
            )
        });
        Self { text, damage }
    }
}
