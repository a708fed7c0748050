//! Changes after which a column still loads, and gives wrong values.

use super::columns::{Side, name_of};
use crate::schema::{Field, FieldsByName, Labels, Reference, Scalar, fold_name};

/// Such a change.
pub(super) struct Misreading {
    /// Its name in a few words.
    pub change: &'static str,
    /// What goes wrong, and the cure.
    pub cause: String,
}

fn misreading(change: &'static str, cause: String) -> Option<Misreading> {
    Some(Misreading { change, cause })
}

/// Two generations of one table.
pub(super) struct Pair<'a> {
    old: Side<'a>,
    new: Side<'a>,
    old_names: FieldsByName<'a>,
    new_names: FieldsByName<'a>,
}

impl<'a> Pair<'a> {
    pub fn new(old: Side<'a>, new: Side<'a>) -> Self {
        Self { old, new, old_names: FieldsByName::of(old.1), new_names: FieldsByName::of(new.1) }
    }

    /// The other tag that the old name of `tag` has now.
    pub fn went_to(&self, tag: u32) -> Option<u32> {
        Some(self.new_names.get(name_of(self.old, tag)?)?.tag).filter(|&other| other != tag)
    }

    /// The other tag that the new name of `tag` had before.
    pub fn came_from(&self, tag: u32) -> Option<u32> {
        Some(self.old_names.get(name_of(self.new, tag)?)?.tag).filter(|&other| other != tag)
    }

    /// Whether the two generations mean different fields by `tag`.
    pub fn other_field(&self, tag: u32) -> Option<Misreading> {
        let (old, new) = (self.old.1, self.new.1);
        if old.field_by_tag(tag).is_none() && new.field_by_tag(tag).is_some() && old.retired.contains(&tag) {
            let cause =
                "the tag was retired, and earlier games and data mean another column by it: take a new tag";
            return misreading("retired tag reused", cause.into());
        }
        // A field may take over the name of a retired one: both generations have it under its own tag.
        let takes_over = |from: u32, to: u32| new.retired.contains(&from) && old.field_by_tag(to).is_some();
        let cure = "keep each field's tag";
        if let Some(to) = self.went_to(tag).filter(|&to| !takes_over(tag, to)) {
            return misreading(
                "renumbered",
                format!("{} moved from this tag to {to}: {cure}", name_of(self.old, tag)?),
            );
        }
        let from = self.came_from(tag).filter(|&from| !takes_over(from, tag))?;
        let (was, is) = (name_of(self.old, tag)?, name_of(self.new, tag)?);
        misreading("renumbered", format!("the tag held {was}, and {is} had tag {from}: {cure}"))
    }

    /// Whether the same stored numbers stand for other things.
    pub fn other_meaning(&self, tag: u32) -> Option<Misreading> {
        let (before, after) = (self.old.1.field_by_tag(tag)?, self.new.1.field_by_tag(tag)?);
        self.other_type(&before.field_type.scalar, &after.field_type.scalar)
            .or_else(|| self.other_target(before, after))
    }

    fn other_type(&self, was: &Scalar, is: &Scalar) -> Option<Misreading> {
        let retyped = || {
            let cause =
                format!("the stored numbers meant {} and now mean {}: take a new tag", was.name(), is.name());
            misreading("other meaning", cause)
        };
        if has_meaning(was) && has_meaning(is) && std::mem::discriminant(was) != std::mem::discriminant(is) {
            return retyped();
        }
        let (before, after) = (self.old.0.schema.labels(was)?, self.new.0.schema.labels(is)?);
        // Under another name it is the same enum only if every label has stayed.
        let keeps_labels = before.keys().all(|label| after.contains_key(label));
        if was != is && !keeps_labels { retyped() } else { renumbered_label(before, after) }
    }

    fn other_target(&self, before: &Field, after: &Field) -> Option<Misreading> {
        let (was, is) = (before.references.as_ref()?, after.references.as_ref()?);
        // The key may have been renamed.
        let key =
            |side: Side<'_>, to: &Reference| Some(side.0.schema.table(&to.table)?.field(&to.field)?.tag);
        let is_same_key = match (key(self.old, was), key(self.new, is)) {
            (Some(was), Some(is)) => was == is,
            _ => was.field == is.field,
        };
        if is_same_key && fold_name(&was.table) == fold_name(&is.table) {
            return None;
        }
        let [was, is] = [was, is].map(|to| format!("{}.{}", to.table, to.field));
        misreading("other reference", format!("it referred to {was} and now refers to {is}: take a new tag"))
    }
}

/// A plain number says nothing of what it stands for, so a schema may come to say so without a change of the data.
fn has_meaning(scalar: &Scalar) -> bool {
    matches!(scalar, Scalar::Date | Scalar::Duration | Scalar::Enum(_) | Scalar::Bitset(_))
}

fn renumbered_label(before: &Labels, after: &Labels) -> Option<Misreading> {
    let (label, was, is) = before
        .iter()
        .find_map(|(label, was)| Some((label, was, after.get(label).filter(|&is| is != was)?)))?;
    misreading("labels renumbered", format!("{label} was {was} and is {is}: keep each label's number"))
}
