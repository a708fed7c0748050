//! OpenDocument spreadsheets. calamine would leave out their merges and the text that each cell shows, and would
//! expand repeated and empty cells before any limit applied.

use anyhow::{Context, Result, bail};
use jiff::civil::{DateTime, date};
use jiff::{SignedDuration, Span, SpanRelativeTo};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::archive::{Archive, Xml, attribute};
use super::workbook::{self, Area, UNCALCULATED, Worksheets};
use crate::cells::{Figure, Look, Sense, saved_bool};
use crate::limits::Limits;
use crate::sheet::grid::{Builder, Cell, Entry};
use crate::sheet::{Allowance, Reading};

pub fn read(bytes: &[u8], reading: &Reading<'_>, allowance: &mut Allowance) -> Result<Worksheets> {
    let mut archive = Archive::open(bytes, &reading.limits)?;
    let mut content =
        Content { xml: archive.xml("content.xml")?, buffer: Vec::new(), limits: reading.limits };
    let mut sheets = Vec::new();
    loop {
        match content.next().context(workbook::UNREADABLE)? {
            Event::Start(table) if table.name().as_ref() == "table:table" => {
                let Some(name) = attribute(&table, "table:name")?.filter(|name| workbook::is_table(name))
                else {
                    content.skip(&table)?;
                    continue;
                };
                let grid = workbook::grid(allowance, |builder| content.rows(builder));
                let sheet = reading.sheet(&name, grid.with_context(|| format!("sheet {name}"))?);
                sheets.push((name, sheet));
            }
            Event::End(end) if end.name().as_ref() == "office:body" => return Ok(sheets),
            _ => {}
        }
    }
}

struct Content<'a> {
    xml: Xml<'a>,
    buffer: Vec<u8>,
    limits: Limits,
}

/// What a cell holds besides the text that it shows.
enum Value {
    Text,
    Figure(f64, Sense),
    /// Text that spells a bool, or a date that a [`Figure`] cannot hold.
    Spelled(String),
    Error(String),
    Uncalculated,
}

/// Equal cells side by side.
struct Run {
    columns: std::ops::Range<usize>,
    value: Value,
    shown: String,
}

impl Content<'_> {
    fn next(&mut self) -> Result<Event<'static>> {
        self.buffer.clear();
        match self.xml.read_event_into(&mut self.buffer)? {
            Event::Eof => bail!("its content ends too soon"),
            event => Ok(event.into_owned()),
        }
    }

    fn skip(&mut self, element: &BytesStart<'_>) -> Result<()> {
        Ok(self.xml.read_to_end_into(element.name(), &mut self.buffer).map(drop)?)
    }

    /// Reads up to the end of a table, and returns its merged cells.
    fn rows(&mut self, builder: &mut Builder<'_>) -> Result<Vec<Area>> {
        let (mut number, mut merged) = (1usize, Vec::new());
        loop {
            match self.next()? {
                Event::Start(row) if row.name().as_ref() == "table:table-row" => {
                    let rows = number..number.saturating_add(count(&row, "table:number-rows-repeated")?);
                    let runs = self.cells(number, &mut merged)?;
                    let width = runs.iter().map(|run| run.columns.len() as u64).sum::<u64>();
                    self.limits.cells().check(width.saturating_mul(rows.len() as u64))?;
                    number = rows.end;
                    for row in rows.take_while(|_| width > 0) {
                        for run in &runs {
                            run.columns
                                .clone()
                                .try_for_each(|column| builder.push(row, Cell::new(column, run.entry())))?;
                        }
                    }
                }
                Event::Start(shapes) if shapes.name().as_ref() == "table:shapes" => self.skip(&shapes)?,
                Event::End(end) if end.name().as_ref() == "table:table" => return Ok(merged),
                _ => {}
            }
        }
    }

    /// Reads up to the end of a row, and returns its filled cells.
    fn cells(&mut self, row: usize, merged: &mut Vec<Area>) -> Result<Vec<Run>> {
        let (mut column, mut runs, mut text) = (0usize, Vec::new(), 0);
        loop {
            let cell = match self.next()? {
                Event::Start(cell) => cell,
                Event::End(_) => return Ok(runs),
                _ => continue,
            };
            let columns = column..column.saturating_add(count(&cell, "table:number-columns-repeated")?);
            let (down, across) =
                (count(&cell, "table:number-rows-spanned")?, count(&cell, "table:number-columns-spanned")?);
            if (down, across) != (1, 1) {
                merged.push(Area {
                    rows: row..=row.saturating_add(down - 1),
                    columns: column..=column.saturating_add(across - 1),
                });
            }
            column = columns.end;
            let shown = self.paragraphs()?;
            let value = value(&cell, &shown).with_context(|| format!("row {row}"))?;
            let shown = attribute(&cell, "office:string-value")?.or(shown).unwrap_or_default();
            if !(matches!(value, Value::Text) && shown.is_empty()) {
                text += shown.len() as u64;
                self.limits.text().check(text)?;
                self.limits.columns().check(column as u64)?;
                runs.push(Run { columns, value, shown });
            }
        }
    }

    /// Reads up to the end of a cell, and returns the text that it shows, without its comments and drawings.
    fn paragraphs(&mut self) -> Result<Option<String>> {
        let (mut text, mut paragraphs, mut depth) = (String::new(), 0, 0);
        loop {
            match self.next()? {
                Event::Start(element) if !element.name().as_ref().starts_with("text:") => {
                    self.skip(&element)?
                }
                Event::Start(element) => {
                    match element.name().as_ref() {
                        "text:line-break" => text.push('\n'),
                        "text:tab" => text.push('\t'),
                        "text:s" => {
                            let spaces = count(&element, "text:c")?;
                            self.limits.cell_text().check(spaces as u64)?;
                            text.push_str(&" ".repeat(spaces));
                        }
                        _ if depth == 0 && paragraphs > 0 => text.push('\n'),
                        _ => {}
                    }
                    (paragraphs, depth) = (paragraphs + usize::from(depth == 0), depth + 1);
                }
                Event::End(_) if depth == 0 => return Ok((paragraphs > 0).then_some(text)),
                Event::End(_) => depth -= 1,
                Event::Text(part) if depth > 0 => text.push_str(&part.xml10_content()),
                Event::CData(part) => text.push_str(&part.xml10_content()),
                Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                    Some(character) => text.push(character),
                    None => text
                        .push_str(resolve_xml_entity(entity.as_ref()).context("it has an unknown entity")?),
                },
                _ => {}
            }
            self.limits.cell_text().check(text.len() as u64)?;
        }
    }
}

/// An attribute that counts something, and is 1 unless it is given.
fn count(element: &BytesStart<'_>, name: &str) -> Result<usize> {
    let count = attribute(element, name)?.map_or(Ok(1), |count| count.parse::<u32>());
    Ok(count.with_context(|| format!("{name} is not a number"))?.max(1) as usize)
}

fn value(cell: &BytesStart<'_>, shown: &Option<String>) -> Result<Value> {
    let days = |duration: SignedDuration| duration.as_secs_f64() / 86_400.0;
    let value_type = attribute(cell, "office:value-type")?;
    if [&value_type, &attribute(cell, "calcext:value-type")?]
        .iter()
        .any(|name| name.as_deref() == Some("error"))
    {
        return Ok(Value::Error(workbook::error_cause(shown.as_deref().unwrap_or_default())));
    }
    let stored = match value_type.as_deref() {
        Some("float" | "percentage" | "currency") => attribute(cell, "office:value")?,
        Some(kind @ ("date" | "time" | "boolean")) => attribute(cell, &format!("office:{kind}-value"))?,
        _ => attribute(cell, "office:string-value")?,
    };
    Ok(match (value_type.as_deref(), stored) {
        (_, None) if shown.is_none() && attribute(cell, "table:formula")?.is_some() => Value::Uncalculated,
        (Some("string") | None, _) | (_, None) => Value::Text,
        (Some("boolean"), Some(flag)) => Value::Spelled(flag.to_uppercase()),
        (Some("time"), Some(time)) => Value::Figure(
            days(time.parse::<Span>()?.to_duration(SpanRelativeTo::days_are_24_hours())?),
            Sense::Duration,
        ),
        // Excel's count of days is right only from March 1900.
        (Some("date"), Some(text)) => match text.parse::<DateTime>() {
            Ok(time) if time.date() >= date(1900, 3, 1) => {
                Value::Figure(days(time.duration_since(date(1899, 12, 30).into())), Sense::Since1900)
            }
            _ => Value::Spelled(text),
        },
        // LibreOffice saves the result of TRUE() as a number.
        (_, Some(_)) if shown.as_deref().and_then(saved_bool).is_some() => {
            Value::Spelled(shown.clone().unwrap_or_default())
        }
        (_, Some(number)) => Value::Figure(number.parse()?, Sense::Number),
    })
}

impl Run {
    fn entry(&self) -> Entry<'_> {
        // A program that writes a value need not write how it looks.
        let look = if self.shown.is_empty() { Look::General } else { Look::Text(&self.shown) };
        match &self.value {
            Value::Text => Entry::String(&self.shown),
            &Value::Figure(value, sense) => Entry::Figure(Figure { value, sense, look }),
            Value::Spelled(text) => Entry::Bare(text),
            Value::Error(cause) => Entry::Bad { text: "", cause },
            Value::Uncalculated => UNCALCULATED,
        }
    }
}
