//! Packs the sheets of a Tabbit project, which bring their own schema.

use std::sync::OnceLock;

use super::{Job, Packed};
use crate::problems::{Problems, Usage};
use crate::progress;
use crate::schema::Schema;
use crate::sheet::Reading;
use crate::tabbit::{Part, Project};

/// What a job needs for marker sheets.
pub struct Marked<'a> {
    /// The choices of this build.
    pub options: &'a crate::tabbit::Options,
    /// Gets the schema that the sheets declare, which the packed tables borrow.
    pub schema: OnceLock<Schema>,
}

/// The tables of `parts`. If the job has a schema too, they must also fit that.
pub(super) fn pack<'a>(
    job: &Job<'a>,
    parts: &[Part],
    problems: &mut Problems,
) -> anyhow::Result<Vec<Packed<'a>>> {
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let Project { schema, mut tables } = match Project::read(parts, job.marked.options, &job.reading) {
        Err(error) if error.is::<Usage>() => return Err(error),
        outcome => match problems.keep(outcome) {
            Some(project) => project,
            None => return Ok(Vec::new()),
        },
    };
    let own = job.marked.schema.get_or_init(|| schema);
    let reading = Reading { schema: job.reading.schema.or(Some(own)), ..job.reading };
    tables.retain(|(_, typed)| job.reading.table.is_none_or(|wanted| typed.table.name == wanted));
    let outcomes = progress::on_all_cores("packing", tables, |(path, mut typed)| {
        let mut problems = Problems::default();
        if let Some(given) = job.reading.schema {
            typed.fit_to(given, &mut problems);
        }
        (Packed::of_typed(typed, &path, &reading, job.sort_by, &mut problems), problems)
    });
    let (tables, all): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
    all.into_iter().for_each(|own| problems.append(own));
    Ok(tables)
}
