//! One side of a comparison, from a schema, a baseline, or tables.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::integrity::{self, Fault};
use crate::meanings::Meanings;
use crate::problems::Problems;
use crate::schema::{Field, FieldType, Scalar, Schema, Table};
use crate::table_file::{TableReader, array_lengths};
use crate::{baseline, files, progress};

/// A generation of a game: what its code expects, and what its data holds.
#[derive(Debug, Default)]
pub struct Generation {
    pub(super) schema: Schema,
    pub(super) source: Source,
    /// The lengths that really occur in each array column, by table and tag. Only files tell.
    lengths: HashMap<(String, u32), BTreeSet<usize>>,
    /// It knows for itself what its tags stand for, rather than from `--schema` or not at all.
    pub(super) has_own_names: bool,
    /// The files of its tables, without those in folders below.
    files: Vec<PathBuf>,
    /// The table that each file holds, or holds a row set of, where that is known.
    tables_by_file: HashMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Schema,
    /// Knows nothing of absence.
    Baseline,
    Folder,
    File,
}

impl Generation {
    /// Reads `path`. Tables mean what their folder says they were packed as, or else what its baseline or `names` says.
    pub fn load(path: &Path, reader: &TableReader, names: Option<&Schema>) -> Result<Self> {
        if path.is_dir() || files::is_table(path) {
            Self::from_tables(path, reader, names)
        } else if baseline::is_baseline(path) {
            Ok(Self {
                schema: from_baseline(path)?,
                source: Source::Baseline,
                has_own_names: true,
                ..Self::default()
            })
        } else {
            Ok(Self::of_schema(Schema::load(path)?))
        }
    }

    /// A game with this schema.
    pub fn of_schema(schema: Schema) -> Self {
        Self { schema, has_own_names: true, ..Self::default() }
    }

    fn from_tables(path: &Path, reader: &TableReader, names: Option<&Schema>) -> Result<Self> {
        let beside = path.join(baseline::FILE_NAME);
        let baseline = beside.is_file().then(|| from_baseline(&beside)).transpose()?;
        let names = baseline.as_ref().or(names).cloned().unwrap_or_default();
        let source = if path.is_dir() { Source::Folder } else { Source::File };
        let schema = Schema { tables: Default::default(), ..names.clone() };
        let mut generation = Self { schema, source, has_own_names: true, ..Self::default() };
        let (mut problems, mut packed_as) = (Problems::default(), HashMap::new());
        let paths = files::find(path, files::TABLE_EXTENSIONS)?;
        for file in progress::over("reading", paths, |file| file.display().to_string()) {
            // Folders below may each hold a table of one name, as with a folder a language.
            let below = file.strip_prefix(path).ok().and_then(Path::parent).into_iter().flatten();
            let prefix: String = below.map(|folder| format!("{}/", folder.display())).collect();
            if problems.keep(generation.add_file(&file, &prefix, reader, &names)).is_none() {
                continue;
            }
            let folder = crate::output::folder_of(&file);
            if !packed_as.contains_key(folder) {
                let schema = Meanings::of_folder(folder, &reader.keys)?.schema();
                generation.schema.enums.extend(schema.enums);
                generation.schema.bitsets.extend(schema.bitsets);
                packed_as.insert(folder.to_owned(), schema.tables);
            }
            match packed_as[folder].exact(&files::stem(&file)).zip(generation.schema.tables.last_mut()) {
                Some((packed, table)) => take_meanings(table, packed),
                None => generation.has_own_names &= baseline.is_some(),
            }
        }
        Ok(problems.or(generation)?)
    }

    fn add_file(&mut self, path: &Path, prefix: &str, reader: &TableReader, names: &Schema) -> Result<()> {
        let file = reader.read(path)?;
        let (known, name) = (names.rows(&file.name).map(|rows| rows.table), format!("{prefix}{}", file.name));
        self.tables_by_file.extend(known.map(|table| (name.clone(), format!("{prefix}{}", table.name))));
        let is_new = self.schema.tables.exact(&name).is_none();
        ensure!(is_new, "{}: another file holds the table {name} too", path.display());
        let retired = known.map(|known| known.retired.clone()).unwrap_or_default();
        let mut table = Table { name, retired, ..Table::default() };
        for plan in file.verify()? {
            let tag = plan.column().tag();
            let stored = FieldType::of_column(plan.column())?;
            table.fields.push(match known.and_then(|known| known.field_by_tag(tag)) {
                Some(field) if field.field_type.column_type() == stored.column_type() => field.clone(),
                Some(field) => Field::new(tag, &field.name, stored),
                None => Field::new(tag, Field::name_for(tag), stored),
            });
            if plan.column_type().array {
                self.lengths.insert((table.name.clone(), tag), array_lengths(&plan).flatten().collect());
            }
        }
        self.schema.tables.push(table);
        self.files.extend(prefix.is_empty().then(|| path.into()));
        Ok(())
    }

    /// What `game` finds wrong with this side's files. A game that is only tables is taken to have the
    /// schema `names`.
    pub fn faults<'s>(
        &self,
        game: &'s Self,
        names: Option<&'s Schema>,
        reader: &TableReader,
    ) -> Result<Vec<Fault<'s>>> {
        let rules = if game.source == Source::Schema { Some(&game.schema) } else { names };
        let Some(rules) = rules else { return Ok(Vec::new()) };
        let mut set = Vec::new();
        for path in &self.files {
            if let Some(rows) = rules.rows(&files::stem(path)) {
                set.push(reader.read(path)?.load(rows.table, rules).of_set(&rows.suffix));
            }
        }
        let mut faults: Vec<_> = integrity::faults_of_set(set.iter()).into_iter().flatten().collect();
        // A game that is only tables expects their types, and not those of `names`.
        faults.retain(|fault| game.source == Source::Schema || fault.row().is_some());
        Ok(faults)
    }

    /// This side's table for a row set of the `other` side. A game takes the plain rows where it finds no set.
    pub(super) fn stand_in_for(&self, set: &str, other: &Self) -> Option<&Table> {
        let declared = self.schema.rows(set).map(|rows| rows.table);
        declared.or_else(|| self.schema.table(other.tables_by_file.get(set)?))
    }

    /// The table, if this side is a single file.
    pub(super) fn lone_table(&self) -> Option<&Table> {
        self.schema.tables.first().filter(|_| self.source == Source::File)
    }

    pub(super) fn has_twin_of(&self, other: &Self) -> bool {
        other.schema.tables.iter().any(|table| self.schema.table(&table.name).is_some())
    }

    pub(super) fn lengths(&self, table: &Table, tag: u32) -> Option<&BTreeSet<usize>> {
        self.lengths.get(&(table.name.clone(), tag))
    }
}

/// Makes the columns of a file mean what they were `packed` as, whatever another schema says of their tags.
fn take_meanings(table: &mut Table, packed: &Table) {
    table.retired.clone_from(&packed.retired);
    for field in &mut table.fields {
        let Some(own) = packed.field_by_tag(field.tag) else { continue };
        let (mut scalar, element) = (own.field_type.scalar.clone(), field.field_type.scalar.element());
        if let Scalar::Enum(of) = &mut scalar {
            of.stored = element;
        }
        // Otherwise something else has written the file since.
        if scalar.element() == element {
            if field.field_type.scalar.name() != scalar.name() {
                field.field_type.scalar = scalar;
            }
            (field.name, field.references) = (own.name.clone(), own.references.clone());
            field.required = own.required;
        }
    }
}

fn from_baseline(path: &Path) -> Result<Schema> {
    Ok(Schema { tables: baseline::load(path)?.into_iter().collect(), ..Schema::default() })
}
