//! Matches a path against a table of the names that tools give to their leftovers.
//!
//! The tables are searched for every new file, so their patterns are simple enough to need no compiling. As in
//! `.gitignore`, a leading `/` means the root and a trailing `/` means a folder. Unlike there, a component has at most
//! one `*`, `a/b` matches at any depth, and letter case does not count. The exception is a component with a capital in
//! a pattern of several: a build writes `bin/Release/`, but people write `bin/release/`.

use std::sync::OnceLock;

use super::leftover::Leftover;

pub struct Table {
    /// Each row has a description such as "a tool's cache", and the patterns of such files with spaces between them.
    rows: &'static [(&'static str, &'static str)],
    parsed: OnceLock<Vec<Pattern>>,
}

impl Table {
    pub const fn new(rows: &'static [(&'static str, &'static str)]) -> Self {
        Self { rows, parsed: OnceLock::new() }
    }

    /// Describes the file at `path` by the first pattern that matches it, or a folder above it.
    pub fn find(&self, path: &str) -> Option<Leftover> {
        let patterns = self.parsed.get_or_init(|| {
            let parse_row = |&(what, row): &(&'static str, &'static str)| {
                row.split_whitespace().map(move |written| Pattern::parse(what, written))
            };
            self.rows.iter().flat_map(parse_row).collect()
        });
        let components: Vec<_> = path.split('/').collect();
        patterns.iter().find_map(|pattern| pattern.find(&components))
    }
}

struct Pattern {
    /// The description from the pattern's row.
    what: &'static str,
    /// The pattern as the table has it.
    written: &'static str,
    components: Vec<Component>,
}

/// The part of a pattern between two slashes.
enum Component {
    Exactly(&'static str),
    InAnyCase(&'static str),
    /// The texts before and after the `*`.
    Between {
        start: &'static str,
        end: &'static str,
    },
}

impl Component {
    fn matches(&self, name: &str) -> bool {
        match *self {
            Self::Exactly(expected) => expected == name,
            Self::InAnyCase(expected) => expected.eq_ignore_ascii_case(name),
            Self::Between { start, end } => {
                let name = name.as_bytes();
                name.len() >= start.len() + end.len()
                    && name[..start.len()].eq_ignore_ascii_case(start.as_bytes())
                    && name[name.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
            }
        }
    }
}

impl Pattern {
    fn parse(what: &'static str, written: &'static str) -> Self {
        let path = written.trim_matches('/');
        let component = |text: &'static str| match text.split_once('*') {
            Some((start, end)) => Component::Between { start, end },
            None if path.contains('/') && text.contains(char::is_uppercase) => Component::Exactly(text),
            None => Component::InAnyCase(text),
        };
        Self { what, written, components: path.split('/').map(component).collect() }
    }

    /// Matches the components of a file's `path`.
    fn find(&self, path: &[&str]) -> Option<Leftover> {
        let length = self.components.len();
        let names_folder = self.written.ends_with('/');
        let starts_at_root = self.written.starts_with('/');
        // Whether the pattern matches the components just before index `end`.
        let ends_at = |&end: &usize| {
            (end == length || (end > length && !starts_at_root))
                && self.components.iter().zip(&path[end - length..end]).all(|(part, name)| part.matches(name))
        };
        // A folder's pattern ends anywhere before the file's name. A file's pattern ends with that name.
        let end = if names_folder { (length..path.len()).find(ends_at)? } else { Some(path.len()).filter(ends_at)? };
        let leftover = Leftover::new(self.what).with_ignore_line(self.ignore_line());
        Some(if names_folder { leftover.with_folder(path[..end].join("/") + "/") } else { leftover })
    }

    /// The pattern as a line of `.gitignore`, where `#` starts a comment and `a/b` matches only at the top.
    fn ignore_line(&self) -> String {
        match self.written {
            comment if comment.starts_with('#') => format!("\\{comment}"),
            nested if self.components.len() > 1 && !nested.starts_with('/') => format!("**/{nested}"),
            plain => plain.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Table;
    use crate::config::Globs;

    static TABLE: Table = Table::new(&[("junk", "/tmp/ obj/Debug/ /scripts/temp_* #*# *.swp .idea/workspace.xml")]);

    #[test]
    fn each_match_comes_with_its_folder_and_a_line_that_ignores_it() {
        for (path, folder) in [
            ("tmp/a/b.md", Some("tmp/")),
            ("app/obj/Debug/net8/a.dll", Some("app/obj/Debug/")),
            ("scripts/temp_1.txt", None),
            ("src/#a.rs#", None),
            ("src/.a.rs.swp", None),
            ("web/.idea/workspace.xml", None),
        ] {
            let leftover = TABLE.find(path).unwrap_or_else(|| panic!("{path} passed"));
            assert_eq!(leftover.folder.as_deref(), folder);
            assert!(Globs::of_gitignore(&leftover.ignore_line.unwrap()).matches(path), "{path}");
        }
    }

    #[test]
    fn patterns_respect_their_leading_and_trailing_slashes() {
        for path in ["tmp", "src/tmp/mod.rs", "obj/Debug", "a/scripts/temp_1", "a.swp/b", "workspace.xml", "#"] {
            assert!(TABLE.find(path).is_none(), "{path}");
        }
    }
}
