//! The report as one page that needs no script and no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::sheet::{self, Sheet};
use super::treemap::{Tile, squarify};
use super::{Report, TableReport, share};
use crate::text::{Align, counted, for_terminal, grouped};

/// The treemap's usual size in pixels, which decides where a label has room. It scales with the window.
const MAP: (f64, f64) = (1200.0, 600.0);
/// The height of a table's name above its columns, as in the style sheet.
const CAPTION: f64 = 20.0;

/// The colours of the treemap: a class of the style sheet, and what it stands for.
const FAMILIES: [(&str, &str); 5] = [
    ("raw", "RAW"),
    ("counters", "VARINT, DELTA, RLE, WHOLE"),
    ("packed", "BITPACK"),
    ("dictionary", "dictionaries"),
    ("header", "header"),
];

fn family(encoding: &str) -> &'static str {
    match encoding {
        "RAW" => "raw",
        "BITPACK" => "packed",
        _ if encoding.starts_with("DICT") => "dictionary",
        _ => "counters",
    }
}

/// The whole page.
pub fn page(report: &Report) -> String {
    let title =
        format!("{} in {}", counted(report.bytes as usize, "byte"), counted(report.tables.len(), "table"));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "tcb report: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 id="top" { (title) }
                p { "Each tile is a column, its area its bytes. Point at one for its figures, or follow it to its table." }
                (treemap(report))
                ul.legend { @for (class, meaning) in FAMILIES { li { span class=(class) {} (meaning) } } }
                div.totals {
                    section { h2 { "By table" } (grid(&sheet::tables(report), true)) }
                    section { h2 { "By encoding" } (grid(&sheet::encodings(report), false)) }
                }
                p {
                    b { "RLE pays below" } " is the number of runs at which another encoding becomes as small. "
                    b { "Packed codes" } " are the bytes of one code a value, at just the bits that the distinct values need."
                }
                @for (index, table) in report.tables.iter().enumerate() { (details(index, table)) }
            }
        }
    };
    page.into_string() + "\n"
}

fn treemap(report: &Report) -> Markup {
    let sizes: Vec<_> = report.tables.iter().map(|table| table.bytes).collect();
    html! {
        div.map {
            @for (index, (table, tile)) in report.tables.iter().zip(squarify(&sizes, MAP.0, MAP.1)).enumerate() {
                @let captioned = tile.width > 60.0 && tile.height > 2.0 * CAPTION;
                a.table href={ "#table-" (index) } style=(placed(tile, MAP)) aria-label=(table.name) {
                    @if captioned { b { (for_terminal(&table.name)) " " small { (grouped(table.bytes)) } } }
                    div { (tiles(table, (tile.width, tile.height - if captioned { CAPTION } else { 0.0 }))) }
                }
            }
        }
    }
}

fn tiles(table: &TableReport, room: (f64, f64)) -> Markup {
    let columns = table
        .columns
        .iter()
        .map(|each| (each.bytes, &*each.name, family(each.value_encoding), &*each.encoding));
    let mut parts: Vec<_> =
        columns.chain([(table.header_bytes, "header", "header", "descriptors")]).collect();
    parts.retain(|part| part.0 > 0);
    parts.sort_by_key(|part| std::cmp::Reverse(part.0));
    let sizes: Vec<_> = parts.iter().map(|part| part.0).collect();
    html! {
        @for ((bytes, name, class, encoding), tile) in parts.into_iter().zip(squarify(&sizes, room.0, room.1)) {
            @let about = format!("{}.{name}: {} bytes, {} of the table, {encoding}", table.name, grouped(bytes), share(bytes, table.bytes));
            div class=(class) style=(placed(tile, room)) title=(for_terminal(&about)) {
                @if tile.width > 44.0 && tile.height > 20.0 { span { (for_terminal(name)) } }
                @if tile.width > 60.0 && tile.height > 38.0 { small { (grouped(bytes)) } }
            }
        }
    }
}

fn placed(tile: Tile, (width, height): (f64, f64)) -> String {
    let [left, top, width, height] =
        [tile.x / width, tile.y / height, tile.width / width, tile.height / height].map(|part| part * 100.0);
    format!("left:{left:.3}%;top:{top:.3}%;width:{width:.3}%;height:{height:.3}%")
}

fn details(index: usize, table: &TableReport) -> Markup {
    html! {
        section id={ "table-" (index) } {
            h2 { (for_terminal(&table.name)) " " a href="#top" { "top" } }
            p {
                (for_terminal(&table.path)) ": " (counted(table.rows, "row")) ", "
                (counted(table.bytes as usize, "byte")) ", " (table.header_bytes) " of them header"
            }
            (grid(&sheet::columns(table), false))
            details.candidates { summary { "What each candidate would take" } (grid(&sheet::candidates(table), false)) }
            @if let Some(words) = table.sorted_in_words() {
                h3 { (for_terminal(&words)) }
                (grid(&sheet::sorted(table), false))
            }
        }
    }
}

/// With `linked`, each row's first cell leads to the table of that number.
fn grid(sheet: &Sheet, linked: bool) -> Markup {
    let is_number = |column: usize| sheet.headings[column].1 == Align::Right;
    html! {
        div.scroll { table {
            thead { tr { @for (column, (heading, _)) in sheet.headings.iter().enumerate() { th.n[is_number(column)] { (heading) } } } }
            tbody {
                @for (index, row) in sheet.rows.iter().enumerate() {
                    tr { @for (column, cell) in row.iter().enumerate() {
                        td.n[is_number(column)] {
                            @if linked && column == 0 { a href={ "#table-" (index) } { (for_terminal(cell)) } }
                            @else { (for_terminal(cell)) }
                        }
                    } }
                }
            }
        } }
    }
}
