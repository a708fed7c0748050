//! The spelling of Tabbit's types and options: `foreign Item[]?`, `map<int, float>`, `int (min=1, max=9)`.

use crate::schema::Side;
use crate::text::excerpt;

/// Options with their values, which are empty for a bare word.
pub(super) type Settings = Vec<(String, String)>;

/// A type without its suffixes.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Base {
    /// A built-in type, an enum or a struct.
    Named(String),
    /// The key of a table. The field only changes what Tabbit's own accessor returns.
    Foreign {
        table: String,
        field: Option<String>,
    },
    Set(Box<Type>),
    Map(Box<[Type; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Type {
    pub base: Base,
    pub is_array: bool,
    pub optional: bool,
    /// Elements may be absent.
    pub holes: bool,
    pub options: Settings,
}

impl Type {
    pub fn named(name: &str) -> Self {
        let base = Base::Named(name.into());
        Self { base, is_array: false, optional: false, holes: false, options: Vec::new() }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        fn strip<'a>(text: &'a str, suffix: &str) -> (&'a str, bool) {
            text.strip_suffix(suffix).map_or((text, false), |rest| (rest.trim_end(), true))
        }
        let (head, options) = split_options(text)?;
        let (head, optional) = strip(head, "?");
        let (head, is_array) = strip(head, "[]");
        let (head, holes) = if is_array { strip(head, "?") } else { (head, false) };
        let parsed = Self { base: Base::parse(head)?, is_array, optional, holes, options };
        match parsed.is_container() && (is_array || optional) {
            true => Err("a set or a map takes no `?` or `[]`: it can be empty".into()),
            false => Ok(parsed),
        }
    }

    pub fn is_container(&self) -> bool {
        matches!(self.base, Base::Set(_) | Base::Map(_))
    }

    /// An array of this type, unless it holds several values already.
    pub fn listed(&self) -> Self {
        if self.is_array || self.is_container() {
            return self.clone();
        }
        Self { is_array: true, optional: false, holes: self.optional, ..self.clone() }
    }

    /// The type of one element of an array or a set, and otherwise this one.
    pub fn element(&self) -> Self {
        match &self.base {
            Base::Set(element) => (**element).clone(),
            _ if self.is_array => {
                Self { is_array: false, optional: self.holes, holes: false, ..self.clone() }
            }
            _ => self.clone(),
        }
    }
}

impl Base {
    fn parse(text: &str) -> Result<Self, String> {
        let arguments =
            |generic| text.strip_prefix(generic)?.trim_start().strip_prefix('<')?.strip_suffix('>');
        let single = |text: &str| match text.contains(['<', '[']) {
            true => Err("a set or a map cannot hold another, or an array".to_owned()),
            false => Type::parse(text),
        };
        if let Some(element) = arguments("set") {
            return Ok(Self::Set(single(element)?.into()));
        }
        if let Some(both) = arguments("map") {
            let (key, value) = both.split_once(',').ok_or("a map has two types, as in `map<int, float>`")?;
            return Ok(Self::Map([single(key)?, single(value)?].into()));
        }
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["foreign", target] => {
                let (table, field) =
                    target.split_once('.').map_or((target, None), |(a, b)| (a, Some(b.into())));
                Ok(Self::Foreign { table: table.into(), field })
            }
            [name] => Ok(Self::Named(name.into())),
            _ => Err(format!("{} is not a type: write one such as `int` or `foreign Item`", excerpt(text))),
        }
    }
}

/// What stands before the first `(`, and the options from there on.
pub(super) fn split_options(text: &str) -> Result<(&str, Settings), String> {
    let Some((head, rest)) = text.split_once('(') else { return Ok((text.trim(), Vec::new())) };
    let inside = rest.trim_end().strip_suffix(')').filter(|inside| inside.matches('"').count() % 2 == 0);
    let inside =
        inside.ok_or("the options are not closed: end them with `)`, and each quote with another")?;
    let mut is_quoted = false;
    let options = inside.split(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    let option = |text: &str| {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let unquoted = value.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        (name.trim().to_owned(), unquoted.unwrap_or(value.trim()).to_owned())
    };
    Ok((head.trim(), options.filter(|text| !text.trim().is_empty()).map(option).collect()))
}

/// The only side that a `:target` cell or a `side` option names. There is none for both.
pub(super) fn side(text: &str) -> Result<Option<Side>, String> {
    match text.to_lowercase().replace([',', ' '], "").as_str() {
        "c" => Ok(Some(Side::Client)),
        "s" => Ok(Some(Side::Server)),
        "" | "cs" | "sc" => Ok(None),
        _ => Err(format!("{} is not a side: write c, s or cs", excerpt(text))),
    }
}

pub(super) fn unknown_option(name: &str, known: &str) -> String {
    format!("{} is not an option here: use {known}", excerpt(name))
}
