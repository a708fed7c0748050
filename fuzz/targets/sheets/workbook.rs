//! Puts a worksheet's XML into a workbook, since the archive's checksums would stop every mutation.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn relationship(kind: &str, target: &str) -> String {
    format!(
        r#"<Relationships><Relationship Id="r" Type="{KINDS}/{kind}" Target="{target}"/></Relationships>"#
    )
}

pub fn around(worksheet: &[u8]) -> Vec<u8> {
    let sheets =
        format!(r#"<workbook xmlns:r="{KINDS}"><sheets><sheet name="Item" r:id="r"/></sheets></workbook>"#);
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="46"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;
    archive(&[
        ("_rels/.rels", relationship("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet.xml").as_bytes()),
        ("xl/workbook.xml", sheets.as_bytes()),
        ("xl/styles.xml", styles.as_bytes()),
        ("xl/sharedStrings.xml", b"<sst><si><t>name</t></si></sst>"),
        ("xl/worksheets/sheet.xml", worksheet),
    ])
}

pub fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in parts {
        archive
            .start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
