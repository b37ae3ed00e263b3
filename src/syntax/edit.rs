//! Checks an edit of a Python file without parsing the statements that it leaves alone.
//!
//! Parsing Python is the slowest part of a small commit's check. A statement parses in the same way wherever it stands,
//! so each one that the old version had too is replaced by `pass`, and the parser reads what is left.

use std::ops::Range;

use foldhash::HashSet;

use super::brackets::{Depth, indentation_of};
use super::{Language, Reading, declarations, first_word, lexer, parsers};

/// Whether it is certain that the edit from `old` to `new` adds no syntax error, and that `new` repeats no name. If
/// not, only [`super::read`] can tell.
pub fn is_harmless_edit(language: Language, old: &str, new: &str) -> bool {
    let is_readable = |text: &str| text.len() <= language.size_limit() && has_plain_layout(text);
    if language != Language::Python || !is_readable(old) || !is_readable(new) {
        return false;
    }
    let (Ok(old_code), Ok(new_code)) = (lexer::code_of(language, old), lexer::code_of(language, new)) else {
        return false;
    };
    if !declarations::repeats(language, &new_code, new).is_empty() {
        return false;
    }
    let old_statements: HashSet<&str> = statements(&old_code.bytes).into_iter().map(|span| &old[span]).collect();
    let mut shortened = String::new();
    let mut copied = 0;
    for span in statements(&new_code.bytes) {
        let is_in_replaced_statement = span.start < copied;
        if !is_in_replaced_statement && old_statements.contains(&new[span.clone()]) {
            shortened.push_str(&new[copied..span.start + indentation_of(&new_code.bytes[span.clone()])]);
            shortened.push_str("pass");
            copied = span.end;
        }
    }
    shortened.push_str(&new[copied..]);
    matches!(parsers::read(language, &shortened), Reading::Parses(_))
}

/// Whether `text` has no form feed and no CR by itself. Python reads those as layout, which [`statements`] does not.
fn has_plain_layout(text: &str) -> bool {
    const FORM_FEED: u8 = 0x0c;
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'\r', FORM_FEED, bytes).all(|at| bytes[at..].starts_with(b"\r\n"))
}

/// A statement whose last line has not been seen yet.
struct OpenStatement {
    /// Its place in the list of statements.
    index: usize,
    indentation: usize,
}

/// Returns the span of each statement in `code`, with its indentation, decorators and blocks. A statement comes before
/// those inside it. `code` is Python with its comments and strings blanked out.
fn statements(code: &[u8]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut open: Vec<OpenStatement> = Vec::new();
    let mut follows_decorator = false;
    for line in logical_lines(code) {
        let indentation = indentation_of(&code[line.clone()]);
        let content = &code[line.start + indentation..line.end];
        // A `case` cannot stand outside its `match`, so it is no statement by itself.
        let is_clause = matches!(first_word(content), b"elif" | b"else" | b"except" | b"finally" | b"case");
        let starts_statement = !is_clause && !follows_decorator;
        let ends_here = |statement: &mut OpenStatement| {
            statement.indentation > indentation || statement.indentation == indentation && starts_statement
        };
        while open.pop_if(ends_here).is_some() {}
        if starts_statement {
            open.push(OpenStatement { index: spans.len(), indentation });
            spans.push(line.clone());
        }
        for statement in &open {
            spans[statement.index].end = line.end;
        }
        follows_decorator = content.starts_with(b"@");
    }
    spans
}

/// Returns the lines of `code` that are not blank, without trailing space. An open bracket or a final backslash joins a
/// line to the next.
fn logical_lines(code: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut depth = Depth::default();
    let mut logical_start = 0;
    let mut physical_start = 0;
    for line_end in memchr::memchr_iter(b'\n', code).chain([code.len()]) {
        let line = code[physical_start..line_end].trim_ascii_end();
        depth.read(line);
        if depth.open == 0 && !line.ends_with(b"\\") {
            if !line.is_empty() {
                lines.push(logical_start..physical_start + line.len());
            }
            logical_start = line_end + 1;
        }
        physical_start = line_end + 1;
    }
    lines
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::syntax::read;

    const PROGRAM: &str = r#"import os

TEXT = """
not python (
x = 1
"""

@cached
@route("/a",
       b=1)
def first(a, b):  # it's (
    if a:
        return [
            1,
x
        ]
    elif b: pass
    else:
        total = a + \
    b
    return f"{a["k"]}"

class Shape:
    @property
    def size(self):
        try:
            x = 1
        except E:
            x = 1
        finally:
            close()

    def kind(self):
        match self:
            case 1:
                x = 1
            case _:
                pass
        case = 2
x = 1
"#;

    /// Returns [`PROGRAM`] with a few lines deleted, copied, indented or cut short.
    fn edited(rng: &mut Rng) -> String {
        let mut lines: Vec<String> = PROGRAM.lines().map(str::to_owned).collect();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..lines.len());
            let chosen = start..lines.len().min(start + rng.usize(1..4));
            let copy = lines[chosen.clone()].to_vec();
            let indent = " ".repeat(rng.usize(1..5));
            let (place, replacement) = match rng.u8(..5) {
                0 => (chosen, Vec::new()),
                1 => (chosen, copy.iter().map(|line| format!("{indent}{line}")).collect()),
                2 => (chosen, copy.iter().map(|line| line.replacen(&indent, "", 1)).collect()),
                3 => (chosen, copy.iter().map(|line| line[..rng.usize(..=line.len())].to_owned()).collect()),
                _ => {
                    let elsewhere = rng.usize(..lines.len());
                    (elsewhere..elsewhere, copy)
                }
            };
            lines.splice(place, replacement);
        }
        lines.join("\n")
    }

    #[test]
    fn an_edit_is_harmless_exactly_when_the_whole_file_parses() {
        let mut rng = Rng::with_seed(1);
        let mut harmless = 0;
        for _ in 0..3000 {
            let line_ending = if rng.bool() { "\n" } else { "\r\n" };
            let [old, new] = [PROGRAM, &edited(&mut rng)].map(|text| text.replace('\n', line_ending));
            let parses = read(Language::Python, &new) == Reading::Parses(Vec::new());
            assert_eq!(is_harmless_edit(Language::Python, &old, &new), parses, "{new}");
            harmless += usize::from(parses);
        }
        assert!((300..2700).contains(&harmless), "{harmless}");
    }

    #[test]
    fn a_statement_that_the_edit_leaves_alone_is_not_parsed() {
        let old = "class A:\n    def f(self):\n        print 'Python 2'\n";
        assert!(is_harmless_edit(Language::Python, old, &format!("{old}        return 1\n")));
        assert!(!is_harmless_edit(Language::Python, old, &format!("{old}        print 'again'\n")));
    }
}
