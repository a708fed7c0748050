//! The zip archive that most workbooks are, and the XML in it.

use std::io::{BufRead, BufReader, Cursor, Read};

use anyhow::{Context, Result, ensure};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::workbook::UNREADABLE;
use crate::limits::Limits;

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub(super) type Xml<'a> = quick_xml::Reader<Box<dyn BufRead + 'a>>;

impl<'a> Archive<'a> {
    /// Unzips every part once and keeps nothing, so that no reader meets one that is past the limits.
    pub fn open(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?;
        let mut unzipped = 0u64;
        for index in 0..zip.len() {
            let part = zip.by_index(index).context(UNREADABLE)?;
            let (name, size) = (String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size());
            unzipped = unzipped.saturating_add(size);
            limits.bytes().check(unzipped).context("unzipped")?;
            let found = Measure::of(part.take(size.saturating_add(1))).context(UNREADABLE)?;
            ensure!(found.bytes == size, "{UNREADABLE}");
            if name.ends_with(".xml") {
                limits.cell_text().check(found.longest_text).context(name.clone())?;
            }
            // These two are held in memory whole, and a style takes the room of many cells.
            let cells_a_tag = match name.rsplit('/').next() {
                Some("sharedstrings.xml") => 1,
                Some("styles.xml") => 32,
                _ => 0,
            };
            limits.cells().check(found.tags * cells_a_tag).context(name)?;
        }
        Ok(Self(zip))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.file_names().flatten().map(String::from).collect()
    }

    pub fn xml(&mut self, name: &str) -> Result<Xml<'_>> {
        let part: Box<dyn BufRead> = Box::new(BufReader::new(self.0.by_name(name).context(UNREADABLE)?));
        let mut xml = Xml::from_reader(part);
        xml.config_mut().expand_empty_elements = true;
        Ok(xml)
    }

    /// The first element of a part that has this name, without its prefix.
    pub fn find(&mut self, part: &str, element: &str) -> Result<Option<BytesStart<'static>>> {
        let (mut xml, mut buffer) = (self.xml(part)?, Vec::new());
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer)? {
                Event::Start(start) if start.local_name().as_ref() == element => {
                    return Ok(Some(start.into_owned()));
                }
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }
}

pub(super) fn attribute(element: &BytesStart<'_>, name: &str) -> Result<Option<String>> {
    let Some(attribute) = element.try_get_attribute(name)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned()))
}

/// What a part would cost a reader of XML.
#[derive(Default)]
struct Measure {
    bytes: u64,
    tags: u64,
    /// The most bytes from one tag to the next, give or take a buffer's length.
    longest_text: u64,
}

impl Measure {
    fn of(part: impl Read) -> std::io::Result<Self> {
        let (mut part, mut measure, mut text) = (BufReader::new(part), Self::default(), 0);
        while let chunk @ [_, ..] = part.fill_buf()? {
            let (length, tags) = (chunk.len(), chunk.iter().filter(|&&byte| byte == b'<').count());
            text = if tags == 0 { text + length as u64 } else { 0 };
            measure.bytes += length as u64;
            measure.tags += tags as u64;
            measure.longest_text = measure.longest_text.max(text);
            part.consume(length);
        }
        Ok(measure)
    }
}
