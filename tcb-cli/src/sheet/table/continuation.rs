//! Rows that add entries to the lists of the row above, under headings such as `moves[].level`.

use super::findings::Findings;
use super::outline::{Extent, Part};
use super::plan::Plan;
use crate::sheet::grid::{Origin, Row};

/// Tells the rows that start a row of the table from those that go on with one.
pub(super) struct Continuation<'a> {
    plan: &'a Plan<'a>,
    /// The heading whose cell starts a row, the id's or else the leftmost.
    lead: Option<usize>,
    /// Any heading has `[]`.
    has_lists: bool,
}

impl<'a> Continuation<'a> {
    /// `key` is the name of the table's id, if it has one.
    pub fn new(plan: &'a Plan<'a>, key: Option<&str>) -> Self {
        let extents = || plan.targets.iter().map(|target| target.map(|target| target.extent));
        let has_lists = extents().any(|extent| extent == Some(Extent::EntryPerRow));
        let is_key = |part: Part| Some(plan.outline.name(part)) == key;
        let of_key = plan.targets.iter().position(|target| target.is_some_and(|target| is_key(target.part)));
        let lead = of_key.or(extents().position(|extent| extent == Some(Extent::Whole)));
        Self { plan, lead, has_lists }
    }

    /// Whether the row goes on with the one above. One that neither does so nor has an id is reported.
    pub fn continues(&self, row: &Row<'_>, is_first: bool, findings: &mut Findings) -> bool {
        if !self.has_lists {
            return false;
        }
        let Plan { headings, targets, .. } = self.plan;
        // An id may be merged down over the rows of its lists.
        let own_cells = row.filled().filter(|cell| cell.origin != Origin::Above);
        let once_a_row: Vec<_> = own_cells
            .filter_map(|cell| headings.index_of(cell.column))
            .filter(|&heading| targets[heading].is_some_and(|target| target.extent != Extent::EntryPerRow))
            .collect();
        let cause = match (self.lead, once_a_row.first()) {
            (Some(lead), _) if once_a_row.contains(&lead) => return false,
            (_, None) if !is_first => return true,
            (None, _) => {
                "with `[]` in headings, a column such as an id must tell where a row starts: add one".into()
            }
            (Some(lead), None) => {
                format!("there is no row above to go on with: fill in {}", headings.read[lead].place)
            }
            (Some(lead), Some(&other)) => format!(
                "it is neither a new row nor more of the one above: fill in {}, or clear {}",
                headings.read[lead].place, headings.read[other].place
            ),
        };
        findings.problem(format_args!(", row {}", row.number), cause);
        false
    }
}
