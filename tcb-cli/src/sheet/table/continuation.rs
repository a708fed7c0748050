//! Rows that add entries to the lists of the row above, under headings such as `moves[].level`.

use super::body::Body;
use super::findings::Findings;
use super::outline::{Extent, Part};
use super::plan::Plan;
use crate::sheet::grid::{Cell, Origin, Row};

/// Tells the rows that start a row of the table from those that go on with one.
pub(super) struct Continuation<'a> {
    plan: &'a Plan<'a>,
    /// Any heading has `[]`.
    has_lists: bool,
    /// The heading whose cell starts a row: the id's, or else the leftmost.
    lead: Option<usize>,
    /// The numbers of the rows that are left out and may have started a row, ascending.
    skipped_starts: Vec<usize>,
}

impl<'a> Continuation<'a> {
    /// `key` is the name of the table's id, if it has one.
    pub fn new(plan: &'a Plan<'a>, body: &Body<'_>, key: Option<&str>) -> Self {
        let extents = || plan.targets.iter().map(|target| target.map(|target| target.extent));
        let has_lists = extents().any(|extent| extent == Some(Extent::EntryPerRow));
        let is_key = |part: Part| Some(plan.outline.name(part)) == key;
        let of_key = plan.targets.iter().position(|target| target.is_some_and(|target| is_key(target.part)));
        let lead = of_key.or(extents().position(|extent| extent == Some(Extent::Whole)));
        let mut this = Self { plan, has_lists, lead, skipped_starts: Vec::new() };
        if has_lists {
            let is_mark = |cell: Cell<'_>| cell.entry.label().trim().chars().all(|c| matches!(c, '#' | '/'));
            let skipped = plan.sheet.grid.rows().filter(|row| body.data.binary_search(&row.number).is_err());
            let starts = skipped.filter(|row| this.once_a_row(row).any(|(_, cell)| !is_mark(cell)));
            this.skipped_starts = starts.map(|row| row.number).collect();
        }
        this
    }

    /// Whether the row goes on with the row of data `above` it. One that is unclear is reported.
    pub fn continues(&self, row: &Row<'_>, above: Option<usize>, findings: &mut Findings) -> bool {
        if !self.has_lists || self.once_a_row(row).any(|(heading, _)| Some(heading) == self.lead) {
            return false;
        }
        let place = |heading: usize| &self.plan.headings.read[heading].place;
        let filled = self.once_a_row(row).next().map(|(heading, _)| heading);
        let cause = match (filled, above, self.lead) {
            (None, Some(above), _) => match self.skipped_after(above).filter(|&skipped| skipped < row.number)
            {
                None => return true,
                Some(skipped) => format!(
                    "it may go on with row {above}, or with row {skipped}, which is skipped: skip it too, or move \
                     row {skipped}"
                ),
            },
            (_, _, None) => {
                "with `[]` in headings, a column such as an id must tell where a row starts: add one".into()
            }
            (None, None, Some(lead)) => {
                format!("there is no row above to go on with: fill in {}", place(lead))
            }
            (Some(other), _, Some(lead)) => format!(
                "it is neither a new row nor more of the one above: fill in {}, or clear {}",
                place(lead),
                place(other)
            ),
        };
        findings.problem(format_args!(", row {}", row.number), cause);
        filled.is_none()
    }

    fn skipped_after(&self, row: usize) -> Option<usize> {
        self.skipped_starts.get(self.skipped_starts.partition_point(|&skipped| skipped < row)).copied()
    }

    /// The row's cells under headings without `[]`. An id may be merged down over the rows of its lists.
    fn once_a_row<'r>(&self, row: &Row<'r>) -> impl Iterator<Item = (usize, Cell<'r>)> {
        let Plan { headings, targets, .. } = self.plan;
        let own_cells = row.filled().filter(|cell| cell.origin != Origin::Above);
        own_cells.filter_map(|cell| Some((headings.index_of(cell.column)?, cell))).filter(|&(heading, _)| {
            targets[heading].is_some_and(|target| target.extent != Extent::EntryPerRow)
        })
    }
}
