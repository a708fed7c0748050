//! Which file of a crate imports from which.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use walkdir::WalkDir;

use crate::source::{Path, Source};

/// Each file, by its module's path from `crate` on.
pub struct Crate(BTreeMap<Path, Source>);

impl Crate {
    pub fn read(name: &str) -> Self {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name).join("src");
        let files = WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path());
        Self::of(files.filter(|file| file.extension().is_some_and(|end| end == "rs")).map(|file| {
            (file.strip_prefix(&folder).unwrap().display().to_string(), fs::read_to_string(file).unwrap())
        }))
    }

    /// From the files' names and texts.
    pub fn of(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let module = |file: &str| {
            let names = file.trim_end_matches(".rs").split(['/', '\\']);
            let names = names.filter(|name| !["lib", "mod"].contains(name));
            ["crate"].into_iter().chain(names).map(String::from).collect()
        };
        Self(
            files
                .into_iter()
                .map(|(file, text)| (module(file.as_ref()), Source::parse(text.as_ref())))
                .collect(),
        )
    }

    pub fn modules(&self) -> impl Iterator<Item = (&Path, &Source)> {
        self.0.iter()
    }

    /// The other files that define what this one names.
    pub fn imports(&self, module: &Path) -> BTreeSet<Path> {
        let defining = self.0[module].paths.iter().map(|path| self.resolve(module, path));
        defining.filter(|other| other != module).collect()
    }

    /// Follows a path, through any re-exports, as far as it names files.
    fn resolve(&self, from: &[String], path: &[String]) -> Path {
        let [name, rest @ ..] = path else { return from.to_vec() };
        let child = [from, &path[..1]].concat();
        match (name.as_str(), self.0[from].aliases.get(name)) {
            ("crate", _) => self.resolve(&from[..1], rest),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest),
            ("self", _) => self.resolve(from, rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(alias)) => self.resolve(from, &[alias, rest].concat()),
            (_, None) => from.to_vec(),
        }
    }

    /// Some files that import each other, as `a -> b -> a`.
    pub fn circle(&self) -> Option<String> {
        let mut left: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.imports(module))).collect();
        // A file that imports none of those that are left is in no circle.
        while let Some((&free, _)) =
            left.iter().find(|(_, used)| used.iter().all(|it| !left.contains_key(it)))
        {
            left.remove(free);
        }
        let mut walk = vec![*left.keys().next()?];
        loop {
            let next = left[walk.last()?].iter().find(|used| left.contains_key(used))?;
            let seen = walk.iter().position(|&module| module == next);
            walk.push(next);
            if let Some(start) = seen {
                return Some(Vec::from_iter(walk[start..].iter().map(|it| it.join("::"))).join(" -> "));
            }
        }
    }
}
