//! What Tabbit keeps in its recipe, and a build here says on the command line.

use jiff::tz::Offset;

/// The choices of one build.
#[derive(Clone, Debug, clap::Args)]
#[group(id = "tabbit")]
#[command(next_help_heading = "Tabbit's marker sheets")]
pub struct Options {
    /// Leave out the rows with this tag, such as wip or stage=test; repeat for more
    #[arg(long = "exclude-tag", value_name = "TAG")]
    pub excluded_tags: Vec<String>,
    /// Take the columns with this :variant label, or one field's as TABLE.FIELD=LABEL; the first that fits counts
    #[arg(long = "variant", value_name = "LABEL")]
    pub variants: Vec<String>,
    /// Take a table such as Shop_NAME as a row set of Shop; repeat for more
    #[arg(long = "row-set", value_name = "NAME")]
    pub row_sets: Vec<String>,
    /// The character between the elements in a cell
    #[arg(long, value_name = "CHAR", default_value_t = ';')]
    pub array_delimiter: char,
    /// Drop the last elements in numbered columns while all their cells are -
    #[arg(long)]
    pub trim_arrays: bool,
    /// The time zone of dates that have no offset, such as +09:00
    #[arg(long, value_name = "OFFSET", default_value = "+00:00", allow_hyphen_values = true, value_parser = offset)]
    pub utc_offset: Offset,
}

impl Options {
    /// Whether a marker cell such as `wip, stage=test` drops its row.
    pub(super) fn excludes(&self, tags: &str) -> bool {
        tags.split(',').map(key_and_value).any(|(key, value)| {
            let mut excluded = self.excluded_tags.iter().map(|tag| key_and_value(tag));
            excluded.any(|(its_key, its_value)| its_key == key && (its_value.is_none() || its_value == value))
        })
    }
}

fn key_and_value(tag: &str) -> (String, Option<String>) {
    let mut parts = tag.splitn(2, '=').map(|part| part.trim().to_lowercase());
    (parts.next().unwrap_or_default(), parts.next())
}

fn offset(text: &str) -> Result<Offset, &'static str> {
    let parsed = jiff::fmt::strtime::parse("%:z", text).ok().and_then(|time| time.offset());
    parsed.ok_or("write it as +09:00 or -05:00")
}
