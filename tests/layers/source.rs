//! The names that one Rust file mentions. It reads tokens, so that code inside macros counts and comments do not.

use std::collections::BTreeMap;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// `a::b` as its names.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct Source {
    /// Every path in a `use`, and every other one that has a `::`.
    pub paths: Vec<Path>,
    /// What each name that a `use` brings in stands for.
    pub aliases: BTreeMap<String, Path>,
    /// The names of what is `#[doc(hidden)]`.
    pub hidden: Vec<String>,
}

impl Source {
    pub fn parse(text: &str) -> Self {
        let mut source = Self::default();
        source.scan(text.parse().expect("Rust's tokens"));
        source
    }

    fn scan(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let (mut rest, mut is_hidden) = (&tokens[..], false);
        while let [token, after @ ..] = rest {
            rest = match (token.to_string().as_str(), token, after) {
                // A path from `$crate` is followed where the macro is used.
                ("$", _, [_, after @ ..]) => take_path(after).1,
                ("use", _, [TokenTree::Ident(_) | TokenTree::Group(_), ..]) => {
                    let end = after.iter().position(|token| is(token, ";")).expect("the end of a `use`");
                    self.import(&[], &after[..end], is_hidden);
                    is_hidden = false;
                    &after[end..]
                }
                ("const" | "enum" | "fn" | "mod" | "struct" | "trait" | "type", _, [name, ..])
                    if is_hidden && !is(name, "fn") =>
                {
                    self.hidden.push(name.to_string());
                    is_hidden = false;
                    after
                }
                (text, TokenTree::Group(group), _) => {
                    is_hidden |= text.replace(' ', "") == "[doc(hidden)]";
                    self.scan(group.stream());
                    after
                }
                (_, TokenTree::Ident(_), _) => {
                    let (path, after) = take_path(rest);
                    self.paths.extend((path.len() > 1).then_some(path));
                    after
                }
                _ => after,
            };
        }
    }

    fn import(&mut self, prefix: &[String], tree: &[TokenTree], is_hidden: bool) {
        let (names, rest) = take_path(tree);
        let mut path = [prefix, &names].concat();
        path.pop_if(|name| name == "self");
        let name = match rest {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
                let branches = Vec::from_iter(group.stream());
                for branch in branches.split(|token| is(token, ",")).filter(|branch| !branch.is_empty()) {
                    self.import(&path, branch, is_hidden);
                }
                return;
            }
            [_glob] => return self.paths.push(path),
            [_as, name] => name.to_string(),
            _ => path.last().expect("a name to import").clone(),
        };
        self.hidden.extend(is_hidden.then(|| name.clone()));
        self.paths.push(path.clone());
        if path[0] != name {
            self.aliases.insert(name, path);
        }
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    token.to_string() == text
}

/// Splits off names that are joined by `::`.
fn take_path(mut tokens: &[TokenTree]) -> (Path, &[TokenTree]) {
    let mut path = Path::new();
    loop {
        if let [TokenTree::Ident(name), after @ ..] = tokens {
            path.push(name.to_string());
            tokens = after;
        }
        match tokens {
            [first, second, after @ ..] if is(first, ":") && is(second, ":") => tokens = after,
            _ => return (path, tokens),
        }
    }
}
