//! Works out what kind of literal a quote opens, in each language.

use super::run_length;
use crate::syntax::{Language, SyntaxError, is_one_of, last_word};

/// How a string or a character literal is written.
#[derive(Clone, Copy)]
pub struct Literal {
    /// The offset of its first quote.
    pub start: usize,
    /// The quote character that opens and closes it.
    pub quote: u8,
    /// How many quotes open and close it.
    pub quote_count: usize,
    /// How many `#` follow its closing quotes, as in Rust's `r#"text"#`.
    pub hashes: usize,
    /// Whether it may hold a line break.
    pub spans_lines: bool,
    pub escape: Escape,
    pub embedding: Embedding,
    /// Whether the language has no such literal today, in which case the other fields are a guess.
    pub is_unknown: bool,
}

/// How a quote is escaped inside the literal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    /// Nothing can be escaped, as in a raw string.
    None,
    /// A backslash comes before the quote, followed by as many `#` as the literal has.
    Backslash,
    /// The quote is written twice, as in C#'s verbatim strings.
    DoubledQuote,
}

/// How code is put inside the literal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Embedding {
    None,
    /// `${code}`, with at least this many `$`.
    DollarBrace(usize),
    /// `#{code}`.
    HashBrace,
    /// `$(code)`, a command in backquotes, or `${name}`.
    Shell,
    /// `{$code}`.
    BraceDollar,
    /// `\(code)`.
    BackslashParenthesis,
    /// `{code}`, with this many braces.
    Braces(usize),
}

impl Literal {
    /// Returns the literal that the quote at `start` opens.
    pub fn at(language: Language, text: &[u8], start: usize) -> Self {
        let (before, quote) = (&text[..start], text[start]);
        let is_tripled = text[start..].starts_with(&[quote; 3]);
        let plain = Self {
            start,
            quote,
            quote_count: 1,
            hashes: 0,
            spans_lines: false,
            escape: Escape::Backslash,
            embedding: Embedding::None,
            is_unknown: false,
        };
        let multi_line = Self { spans_lines: true, ..plain };
        let plain_or_tripled = if is_tripled { Self { quote_count: 3, ..multi_line } } else { plain };
        let count_before = |byte: u8| before.iter().rev().take_while(|&&other| other == byte).count();

        // Each arm gives the literal and the length of its prefix, such as the `r#` of `r#"text"#`.
        let (literal, prefix_length) = match (language, quote) {
            (Language::Python, b'"' | b'\'') => (
                plain_or_tripled,
                length_if_one_of(&last_word(before).to_ascii_lowercase(), "r b u f t rb br rf fr rt tr"),
            ),
            (Language::JavaScript | Language::TypeScript | Language::Tsx, b'`') => {
                (multi_line.embedding(Embedding::DollarBrace(1)), last_word(before).len())
            }
            (Language::Go, b'`') => (multi_line.raw(), 0),
            (Language::Rust, b'"') => {
                let hashes = count_before(b'#');
                let word = last_word(&before[..start - hashes]);
                if is_one_of(word, "r br cr") {
                    (Self { hashes, ..multi_line.raw() }, word.len() + hashes)
                } else {
                    (multi_line, length_if_one_of(last_word(before), "b c"))
                }
            }
            (Language::Rust, b'\'') => (plain, length_if_one_of(last_word(before), "b")),
            (Language::Java, b'"') | (Language::Groovy, b'\'') => (plain_or_tripled, 0),
            (Language::Groovy, b'"') => (plain_or_tripled.embedding(Embedding::DollarBrace(1)), 0),
            (Language::Kotlin, b'"') => {
                let dollars = count_before(b'$');
                let literal = if is_tripled { plain_or_tripled.raw() } else { plain };
                (literal.embedding(Embedding::DollarBrace(dollars.max(1))), dollars)
            }
            (Language::Kotlin | Language::Swift, b'`') => (plain.raw(), 0),
            (Language::Swift, b'"') => {
                let hashes = count_before(b'#');
                // The string `#"""#` holds one quote, so after a `#` three quotes open a block only before white space.
                let is_block = is_tripled && (hashes == 0 || text.get(start + 3).is_some_and(u8::is_ascii_whitespace));
                let literal = if is_block { plain_or_tripled } else { plain };
                (Self { hashes, ..literal.embedding(Embedding::BackslashParenthesis) }, hashes)
            }
            (Language::CSharp, b'"') => c_sharp(plain, text),
            (Language::Php, b'\'') => (multi_line, length_if_one_of(last_word(before), "b")),
            (Language::Php, _) => {
                (multi_line.embedding(Embedding::BraceDollar), length_if_one_of(last_word(before), "b"))
            }
            (Language::C, b'"' | b'\'') if before.ends_with(b"@") => (plain, 1),
            (Language::C, b'"' | b'\'') => (plain, length_if_one_of(last_word(before), "L u U u8")),
            (Language::Dart, b'"' | b'\'') if last_word(before) == b"r" => (plain_or_tripled.raw(), 1),
            (Language::Dart, b'"' | b'\'') => (plain_or_tripled.embedding(Embedding::DollarBrace(1)), 0),
            (Language::Ruby, b'\'') => return multi_line,
            (Language::Ruby, _) => return multi_line.embedding(Embedding::HashBrace),
            (Language::Shell, b'\'') if !before.ends_with(b"$") => return multi_line.raw(),
            (Language::Shell, b'"') => return multi_line.embedding(Embedding::Shell),
            (Language::Shell, _) => return multi_line,
            (Language::Hcl, b'"') => (plain.embedding(Embedding::DollarBrace(1)), 0),
            (Language::Scss, b'"' | b'\'') => (plain.embedding(Embedding::HashBrace), count_before(b'~')),
            (Language::Swift, b'\'') | (_, b'`') => (Self { is_unknown: true, ..plain }, 0),
            _ => (plain, 0),
        };
        let has_unknown_prefix = before[..start - prefix_length]
            .last()
            .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"#$@%~".contains(byte));
        let has_unknown_quotes = is_tripled && literal.quote_count == 1 && literal.hashes == 0 && prefix_length == 0;
        Self {
            is_unknown: literal.is_unknown || (has_unknown_prefix && quote != b'`') || has_unknown_quotes,
            ..literal
        }
    }

    fn raw(self) -> Self {
        Self { escape: Escape::None, ..self }
    }

    fn embedding(self, embedding: Embedding) -> Self {
        Self { embedding, ..self }
    }

    pub fn never_closed(self) -> SyntaxError {
        let message =
            if self.spans_lines { "this string is never closed" } else { "this string is not closed on its line" };
        SyntaxError::damage(self.start, message)
    }
}

fn length_if_one_of(word: &[u8], prefixes: &str) -> usize {
    if is_one_of(word, prefixes) { word.len() } else { 0 }
}

/// Returns the C# literal that opens at `plain.start`, and the length of its prefix. It may be verbatim, interpolated
/// or raw.
fn c_sharp(plain: Literal, text: &[u8]) -> (Literal, usize) {
    let prefix_length = text[..plain.start].iter().rev().take_while(|byte| b"$@".contains(byte)).count();
    let prefix = &text[plain.start - prefix_length..plain.start];
    let dollars = prefix.iter().filter(|&&byte| byte == b'$').count();
    let literal = if prefix.contains(&b'@') {
        Literal { spans_lines: true, escape: Escape::DoubledQuote, ..plain }
    } else {
        match run_length(&text[plain.start..], b'"') {
            quote_count @ 3.. => Literal { quote_count, spans_lines: true, ..plain.raw() },
            _ => plain,
        }
    };
    let embedding = if dollars > 0 { Embedding::Braces(dollars) } else { Embedding::None };
    (literal.embedding(embedding), prefix_length)
}
