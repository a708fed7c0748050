//! A last row that adds up the others.

use super::body::Body;
use super::findings::Findings;
use super::headings::Headings;
use crate::cells::{Figure, Look};
use crate::schema::sheet::RowUse;
use crate::sheet::grid::{Entry, Row};
use crate::sheet::{Options, Sheet};

const LABELS: &[&str] = &[
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "ergebnis",
    "totale",
    "totaal",
    "suma",
    "итог",
    "итого",
    "всего",
    "合计",
    "总计",
    "汇总",
    "合計",
    "總計",
    "総計",
    "集計",
    "합계",
    "총계",
    "요약",
];

/// Leaves such a row out of the data, and asks about it unless the user has said to.
pub(super) fn set_aside(
    sheet: &Sheet,
    headings: &Headings<'_>,
    body: &mut Body<'_>,
    findings: &mut Findings,
) {
    if sheet.keys.is_some() || sheet.settings.totals == Some(RowUse::Data) || body.data.len() < 2 {
        return;
    }
    let Some(last) = body.rows(sheet).last().filter(|last| is_totals(last, sheet, headings, body)) else {
        return;
    };
    body.data.pop();
    if sheet.settings.totals.is_none() {
        let cause = format!(
            "it looks like a row of totals: delete it, or {}",
            Options::cure("totals", "skip or data")
        );
        findings.ambiguity(format_args!(", row {}", last.number), cause);
    }
}

fn is_totals(last: &Row<'_>, sheet: &Sheet, headings: &Headings<'_>, body: &Body<'_>) -> bool {
    let mut texts = last.filled().filter(|cell| !sheet.is_number(cell.entry));
    let is_label =
        |text: &str| LABELS.contains(&text.trim().trim_end_matches([':', '：']).to_lowercase().as_str());
    let is_labelled = match texts.next() {
        Some(cell) if is_label(&cell.entry.label()) => true,
        None if body.data.len() > 2
            && !headings.has_continuation_rows()
            && last.filled().all(|cell| headings.index_of(cell.column) != Some(0)) =>
        {
            false
        }
        _ => return false,
    };
    // A file that does not tell its formats does not tell its Excel tables either, whose totals may be counts.
    if is_labelled
        && last.cells().any(|cell| matches!(cell.entry, Entry::Figure(Figure { look: Look::Unknown, .. })))
    {
        return true;
    }
    let mut sums: Vec<_> =
        last.filled().filter_map(|cell| Some((cell.column, sheet.number(cell.entry)?, 0.0))).collect();
    for cell in body.rows(sheet).take(body.data.len() - 1).flat_map(|row| row.cells()) {
        if let Ok(index) = sums.binary_search_by_key(&cell.column, |&(column, ..)| column) {
            sums[index].2 += sheet.number(cell.entry).unwrap_or(0.0);
        }
    }
    sums.into_iter().any(|(_, total, sum)| total != 0.0 && (total - sum).abs() <= total.abs() * 1e-6)
}
