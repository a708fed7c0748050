//! Field types and their spelling: `i32`, `date?`, `Rarity[]`, `string?[]?`, `f32[3]`.

use std::fmt::{self, Display};

use tcb_write::{ColumnType, Element};

use super::Schema;

/// What one value means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An element of the format, with no further meaning.
    Plain(Element),
    /// Ticks of 100 ns since 0001-01-01, stored as i64.
    Date,
    /// Ticks of 100 ns, stored as i64.
    Duration,
    /// 64 flags stored as i64, with the name of their entry in [`Schema::bitsets`] if they have labels.
    Bitset(Option<String>),
    /// An entry of [`Schema::enums`], stored as varint.
    Enum(String),
}

/// How many values a row holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One.
    Single,
    /// Any number.
    Array,
    /// Exactly this many, at least 1. On the wire it is an array like any other.
    Fixed(u32),
}

/// The type of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldType {
    /// What each value means.
    pub scalar: Scalar,
    /// How many a row holds.
    pub shape: Shape,
    /// Rows may be absent.
    pub optional: bool,
    /// Elements of the arrays may be absent.
    pub holes: bool,
}

impl Scalar {
    /// The element that stores it.
    pub fn element(&self) -> Element {
        match self {
            Self::Plain(element) => *element,
            Self::Date | Self::Duration | Self::Bitset(_) => Element::I64,
            Self::Enum(_) => Element::Varint,
        }
    }

    /// Its word in the schema file.
    pub fn name(&self) -> &str {
        match self {
            Self::Plain(element) => element.name(),
            Self::Date => "date",
            Self::Duration => "duration",
            Self::Bitset(None) => "bitset",
            Self::Bitset(Some(name)) | Self::Enum(name) => name,
        }
    }

    pub(super) fn built_in() -> impl Iterator<Item = Self> {
        Element::ALL.iter().copied().map(Self::Plain).chain([Self::Date, Self::Duration, Self::Bitset(None)])
    }
}

impl FieldType {
    /// The type of the column that stores it.
    pub fn column_type(&self) -> ColumnType {
        ColumnType::scalar(self.scalar.element())
            .with_array(self.shape != Shape::Single)
            .with_nullable(self.optional)
            .with_element_nullable(self.holes)
    }

    /// The type that a file's descriptor gives. Versions 105 and 106 know fixed lengths.
    pub fn of_column(column: &tcb_core::Column<'_>) -> tcb_core::Result<Self> {
        let plain = Self::from(column.column_type()?);
        let fixed = column.fixed_length().filter(|length| (1..=u16::MAX.into()).contains(length));
        Ok(Self { shape: fixed.map_or(plain.shape, Shape::Fixed), ..plain })
    }

    /// Whether a column of type `found` loads into this field. Dates and durations take no widening.
    pub fn reads(&self, found: ColumnType) -> bool {
        let is_time = matches!(self.scalar, Scalar::Date | Scalar::Duration);
        found.reads_as(self.column_type()) && (!is_time || found.element == Element::I64)
    }

    /// Reads a spelling, with the enums and bitsets of `schema`.
    pub fn parse(text: &str, schema: &Schema) -> Result<Self, String> {
        fn strip_optional(text: &str) -> (&str, bool) {
            text.trim().strip_suffix('?').map_or((text.trim(), false), |rest| (rest.trim_end(), true))
        }
        let (rest, optional) = strip_optional(text);
        let ((name, holes), shape) = match rest.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            None => ((rest, false), Shape::Single),
            Some((element, "")) => (strip_optional(element), Shape::Array),
            Some((element, length)) => match length.trim().parse::<u16>() {
                Ok(length @ 1..) => (strip_optional(element), Shape::Fixed(length.into())),
                _ => return Err(format!("the length in `{text}` must be a number from 1 to 65535")),
            },
        };
        let known = Scalar::built_in()
            .chain(schema.enums.keys().cloned().map(Scalar::Enum))
            .chain(schema.bitsets.keys().cloned().map(Some).map(Scalar::Bitset));
        let known: Vec<_> = known.collect();
        let scalar = known.iter().find(|scalar| scalar.name() == name).cloned().ok_or_else(|| {
            let names: Vec<_> = known.iter().map(Scalar::name).collect();
            format!("`{text}` is not a type: use one of {}, then `?`, `[]` or `[N]`", names.join(", "))
        })?;
        Ok(Self { scalar, shape, optional, holes })
    }
}

impl From<ColumnType> for FieldType {
    fn from(column: ColumnType) -> Self {
        Self {
            scalar: Scalar::Plain(column.element),
            shape: if column.array { Shape::Array } else { Shape::Single },
            optional: column.nullable,
            holes: column.element_nullable,
        }
    }
}

impl Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |optional| if optional { "?" } else { "" };
        write!(f, "{}{}", self.scalar.name(), mark(self.holes))?;
        match self.shape {
            Shape::Single => {}
            Shape::Array => f.write_str("[]")?,
            Shape::Fixed(length) => write!(f, "[{length}]")?,
        }
        f.write_str(mark(self.optional))
    }
}
