//! Finds the names and keys that source code declares twice in one scope, as it may after a merge or a repeated edit.
//!
//! A scope is a run of lines with the same indentation inside the same brackets. Two declarations are the same if they
//! are spelled the same up to the end of the name or, where a language has overloads, of the signature.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::brackets::{Depth, indentation_of};
use super::lexer::Code;
use super::{Language, MAX_REPEATS, Repeat, first_word, is_one_of, last_word};

/// These words may stand before the keyword of a declaration.
const MODIFIERS: &str = "export default async pub unsafe public private protected internal fileprivate static final \
                         override open abstract sealed data suspend inline lateinit readonly virtual";
const ACCESS_MODIFIERS: &str = "public private protected internal";
/// A name may be declared again under an attribute or a decorator that contains one of these.
const ATTRIBUTES_THAT_ALLOW_REPEATS: &[&str] = &["cfg", "overload", "register", "dispatch", "available"];
const MAX_SIGNATURE_BYTES: usize = 2000;

#[derive(Default)]
struct Scope<'a> {
    indentation: usize,
    /// How many brackets are open around the scope's lines.
    open_brackets: usize,
    /// The line above the scope's first line, such as the one that opens a class.
    heading: &'a [u8],
    /// Whether a name may be declared twice here, as in a Rust macro.
    allows_repeats: bool,
    /// Where the attributes or decorators of the next declaration start.
    attributes_start: Option<usize>,
    /// Where each declaration so far starts, by its spelling.
    declared: HashMap<Vec<u8>, usize>,
}

/// Returns the repeated declarations and keys in `text`. `code` is the same text without its comments and literals.
pub fn repeats(language: Language, code: &Code, text: &str) -> Vec<Repeat> {
    let mut repeats = Vec::new();
    let mut scopes: Vec<Scope<'_>> = Vec::new();
    let mut depth = Depth::default();
    let mut previous_line: &[u8] = b"";
    let mut next_line_start = 0;
    for whole_line in code.bytes.lines_with_terminator() {
        let open_brackets = depth.open;
        let indentation = indentation_of(whole_line);
        let start = next_line_start + indentation;
        next_line_start += whole_line.len();
        let line = whole_line[indentation..].trim_ascii_end();
        if line.is_empty() {
            continue;
        }
        while scopes.pop_if(|scope| scope.indentation > indentation).is_some() {}
        if scopes.last().is_none_or(|scope| (scope.indentation, scope.open_brackets) != (indentation, open_brackets)) {
            let allows_repeats =
                scopes.last().is_some_and(|outer| outer.allows_repeats || allows_repeats(language, previous_line));
            scopes.push(Scope {
                indentation,
                open_brackets,
                heading: previous_line,
                allows_repeats,
                ..Scope::default()
            });
        }
        let follows_comma_or_bracket = previous_line.last().is_some_and(|last| b",{[(".contains(last));
        let key = (open_brackets > 0 && follows_comma_or_bracket).then(|| key_length(language, line)).flatten();
        match (scopes.last_mut(), key) {
            (Some(scope), Some(length)) => repeats.extend(scope.record_key(language, text, start..start + length)),
            (Some(scope), None) if !scope.allows_repeats && !continues_on_next_line(previous_line) => {
                repeats.extend(scope.record_declaration(language, code, text, start..start + line.len()));
            }
            _ => {}
        }
        if repeats.len() == MAX_REPEATS {
            break;
        }
        depth.read(line);
        while scopes.pop_if(|scope| scope.open_brackets > depth.fewest_in_line).is_some() {}
        previous_line = line;
    }
    repeats
}

/// Returns the length of the key that `line` starts with, if it is an entry of an object, a dictionary or the like.
fn key_length(language: Language, line: &[u8]) -> Option<usize> {
    use Language::{JavaScript, Php, Python, Ruby, Tsx, TypeScript};
    let is_string = line.starts_with(b"\"");
    // The 2 counts the quotes around the string.
    let length = if is_string { 2 + line[1..].find_byte(b'"')? } else { first_word(line).len() };
    let is_entry = match (language, line[length..].trim_ascii_start()) {
        (Php | Ruby, [b'=', b'>', ..]) | (Python, [b':', ..]) => is_string,
        (JavaScript | TypeScript | Tsx | Ruby, [b':', b' ', ..]) => length > 0,
        _ => false,
    };
    is_entry.then_some(length)
}

impl Scope<'_> {
    /// Records the key at `place` in `text`. Returns a repeat if the scope already has that key.
    fn record_key(&mut self, language: Language, text: &str, place: Range<usize>) -> Option<Repeat> {
        let written = text.get(place.clone())?;
        // In Ruby, a string and a symbol are two keys.
        let name = if written.starts_with(['"', '\'']) && language != Language::Ruby {
            written.get(1..written.len() - 1)?
        } else {
            written
        };
        let first = *self.declared.entry(format!("{name}:").into_bytes()).or_insert(place.start);
        (first != place.start).then(|| Repeat { name: name.to_owned(), offset: place.start, first })
    }

    /// Records what `line` declares. Returns a repeat if the scope already has that declaration.
    fn record_declaration(
        &mut self,
        language: Language,
        code: &Code,
        text: &str,
        line: Range<usize>,
    ) -> Option<Repeat> {
        let start = line.start;
        let Some(Declaration { name, end }) = self.declaration(language, &code.bytes, line.clone()) else {
            if language == Language::Ruby {
                self.forget_replaceable_methods(&text.as_bytes()[line.clone()]);
            }
            let is_attribute = code.bytes[start] == b'@' || code.bytes[line].starts_with(b"#[");
            self.attributes_start = is_attribute.then(|| self.attributes_start.unwrap_or(start));
            return None;
        };
        let spelling = &text.as_bytes()[self.attributes_start.take().unwrap_or(start)..end];
        let attributes = &spelling[..spelling.len() - (end - start)];
        let later_blocks = &code.conditional[code.conditional.partition_point(|block| block.end <= start)..];
        let is_conditional = later_blocks.first().is_some_and(|block| block.contains(&start))
            || ATTRIBUTES_THAT_ALLOW_REPEATS.iter().any(|condition| attributes.contains_str(condition));
        let name = &text.as_bytes()[name];
        if is_conditional || name.is_empty() || name == b"_" {
            return None;
        }
        let key = spelling.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let first = self.declared.entry(key).or_insert(start);
        let class_method = name.strip_prefix(b"self.").filter(|_| language == Language::Ruby);
        // The earlier definition has done its work, so this one replaces it on purpose.
        if class_method.is_some_and(|method| class_body_calls(&code.bytes[*first..start], self.indentation, method)) {
            *first = start;
        }
        (*first != start).then(|| Repeat { name: name.to_str_lossy().into_owned(), offset: start, first: *first })
    }

    /// Forgets the methods that a Ruby `statement` gives another name or removes, as it does before redefining one.
    fn forget_replaceable_methods(&mut self, statement: &[u8]) {
        if is_one_of(first_word(statement), "alias alias_method undef undef_method remove_method") {
            for name in statement.split(|byte| b" ,:;()'\"".contains(byte)).skip(1) {
                self.declared.remove(&[b"def", name].concat());
            }
        }
    }

    /// Returns what `line` declares, if it is a kind of declaration that must not be repeated in `language`.
    fn declaration(&self, language: Language, code: &[u8], line: Range<usize>) -> Option<Declaration> {
        use Language::{CSharp, Dart, Go, Java, JavaScript, Kotlin, Php, Python, Ruby, Rust, Swift, Tsx, TypeScript};
        let whole_line = &code[line.clone()];
        let from_keyword = without_modifiers(whole_line);
        let keyword = first_word(from_keyword);
        let from_name = from_keyword[keyword.len()..].trim_ascii_start();
        let name_start = line.end - from_name.len();
        let name = name_start..name_start + first_word(from_name).len();
        let after_name = code[name.end..line.end].trim_ascii_start();
        let keyword_is = |keywords: &str| is_one_of(keyword, keywords);
        let is_top_level = self.indentation == 0 && self.open_brackets == 0;

        let by_name = Declaration { end: name.end, name: name.clone() };
        let by_line =
            Declaration { name: name.start..line.end - usize::from(whole_line.ends_with(b";")), end: line.end };
        let by_signature = |endings: &[u8]| Declaration::by_signature(code, line.start, endings);
        // This leaves out words that only begin a name, such as `List` in Kotlin's `val List<T>.last` and `name` in
        // JavaScript's `name$`.
        let is_variable =
            after_name.first().is_none_or(|byte| b":={;".contains(byte)) || after_name.starts_with(b"by ");
        match language {
            Python if keyword_is("def class") => Some(by_name),
            JavaScript | TypeScript | Tsx if keyword_is("const let") && is_variable => Some(by_name),
            JavaScript | TypeScript | Tsx if keyword_is("class") && is_top_level && !after_name.starts_with(b"$") => {
                Some(by_name)
            }
            // Only a function with a body counts, because the overloads that repeat its name have none.
            JavaScript | TypeScript | Tsx
                if keyword_is("function") && after_name.starts_with(b"(") && opens_body(whole_line) =>
            {
                Some(by_name)
            }
            Go if self.heading == b"import (" && whole_line.ends_with(b"\"") && !whole_line.starts_with(b"_") => {
                Some(Declaration { name: line.clone(), end: line.end })
            }
            Go if keyword_is("func") && is_top_level && from_name.starts_with(b"(") => by_signature(b"{"),
            Go if keyword_is("func type var const") && is_top_level && first_word(from_name) != b"init" => {
                Some(by_name)
            }
            // The first word of a raw identifier such as `r#use` is only `r`, so those are left out.
            Rust if keyword_is("fn struct enum trait mod") && !after_name.starts_with(b"#") => Some(by_name),
            Rust if keyword_is("use")
                && whole_line.ends_with(b";")
                && !whole_line.contains(&b'*')
                && !whole_line.contains_str(" _") =>
            {
                Some(by_line)
            }
            Php if keyword_is("function class interface trait enum") && is_top_level => Some(by_name),
            Php if keyword_is("function") && from_keyword.len() < whole_line.len() => Some(by_name),
            Php if keyword_is("use") && is_top_level && whole_line.ends_with(b";") => Some(by_line),
            Kotlin if keyword_is("fun") => by_signature(b"{="),
            Kotlin if keyword_is("val var class object interface") && is_variable => Some(by_name),
            Swift if keyword_is("func init") => by_signature(b"{"),
            Swift if keyword_is("let var struct enum protocol") && is_variable => Some(by_name),
            Java | CSharp if is_one_of(first_word(whole_line), ACCESS_MODIFIERS) => by_signature(b"{=;")
                .filter(|_| !whole_line.contains_str("partial ") && !whole_line.contains_str("operator")),
            Ruby if keyword_is("def") => {
                let length = from_name.iter().take_while(|byte| !b" (;".contains(byte)).count();
                Some(Declaration { name: name_start..name_start + length, end: name_start + length })
            }
            Dart if keyword_is("class enum mixin") && is_top_level && first_word(from_name) != b"class" => {
                Some(by_name)
            }
            _ => None,
        }
    }
}

struct Declaration {
    name: Range<usize>,
    /// The end of the text that distinguishes this declaration from others: its name or its signature.
    end: usize,
}

impl Declaration {
    /// Returns the declaration from `start` up to one of `endings` outside brackets.
    fn by_signature(code: &[u8], start: usize, endings: &[u8]) -> Option<Self> {
        let mut open_brackets: usize = 0;
        let mut name = None;
        let name_before = |offset: usize| {
            let before = code[..offset].trim_ascii_end();
            before.len() - last_word(before).len()..before.len()
        };
        for (offset, byte) in code.iter().enumerate().skip(start).take(MAX_SIGNATURE_BYTES) {
            match byte {
                _ if open_brackets == 0 && endings.contains(byte) => {
                    return Some(Self { name: name.unwrap_or_else(|| name_before(offset)), end: offset });
                }
                b'(' | b'[' | b'{' => {
                    // The name is the word before the first bracket, or before the second in Go's
                    // `func (r *Receiver) Name(`.
                    let word = name_before(offset);
                    if name.is_none() && open_brackets == 0 && &code[word.clone()] != b"func" {
                        name = Some(word);
                    }
                    open_brackets += 1;
                }
                b')' | b']' | b'}' => open_brackets = open_brackets.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }
}

/// Whether a Ruby class calls `method` while it is being defined, that is, outside its methods. `code` starts at a
/// `def`, and the class's own statements have this `indentation`.
fn class_body_calls(code: &[u8], indentation: usize, method: &[u8]) -> bool {
    const MAX_SEARCHED_BYTES: usize = 16 << 10;
    let mut is_in_method = true;
    code[..code.len().min(MAX_SEARCHED_BYTES)].lines().skip(1).any(|line| {
        let statement = line.trim_ascii_start();
        if indentation_of(line) == indentation && !statement.is_empty() {
            is_in_method = first_word(without_modifiers(statement)) == b"def";
        }
        !is_in_method && first_word(statement) == method
    })
}

/// Returns `line` from its first word that is neither a modifier nor a bare attribute such as `@State`.
fn without_modifiers(mut line: &[u8]) -> &[u8] {
    loop {
        let at_sign = usize::from(line.starts_with(b"@"));
        let word = first_word(&line[at_sign..]);
        let rest = &line[at_sign + word.len()..];
        let rest = rest.strip_prefix(b"(crate)").unwrap_or(rest);
        if !rest.starts_with(b" ") || (at_sign == 0 && !is_one_of(word, MODIFIERS)) {
            return line;
        }
        line = rest.trim_ascii_start();
    }
}

/// Whether the block below `heading` may declare a name twice. The body of a Rust macro may, and in Python and Ruby so
/// may any block but a class or a module.
fn allows_repeats(language: Language, heading: &[u8]) -> bool {
    match language {
        Language::Rust => heading.contains(&b'!'),
        Language::Python | Language::Ruby => !is_one_of(first_word(heading), "class module"),
        _ => false,
    }
}

/// Whether the statement on `line` continues on the next line. After Swift's `guard a,`, a `let` declares nothing in
/// the scope.
fn continues_on_next_line(line: &[u8]) -> bool {
    line.ends_with(b",") || is_one_of(last_word(line), "guard if while")
}

/// Whether `line` ends a parameter list and then opens a function's body. The `{` of `f(): {` opens a type instead.
fn opens_body(line: &[u8]) -> bool {
    let Some(before) = line.strip_suffix(b"{") else { return false };
    before.contains(&b')') && before.trim_ascii_end().last().is_some_and(|byte| !b":<|&,(".contains(byte))
}
