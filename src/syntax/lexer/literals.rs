//! Reads a string or a character literal to its end.

use super::quotes::{Embedding, Escape, Literal};
use super::{Interpolation, Lexer, run_length};
use crate::syntax::{Cause, Language, SyntaxError, first_word, is_one_of, last_word, line_end};

/// The longest tag that C++ allows in `R"tag(text)tag"`.
const MAX_RAW_TAG_BYTES: usize = 16;
/// These words may validly touch a closing quote, as a suffix or an operator.
const WORDS_AFTER_A_STRING: &str = "u8 to in is as or and xor else when where instanceof switch OR AND";
/// In JavaScript, these words may touch an opening quote, as in `return'a'`.
const KEYWORDS_BEFORE_A_STRING: &str = "return case from import in";

impl Lexer<'_> {
    /// Handles a quote character in code, which usually opens a literal.
    pub(super) fn read_quote(&mut self) -> Result<(), SyntaxError> {
        let quote = self.rest()[0];
        let word_before = last_word(&self.text[..self.at]);
        if self.language == Language::C && quote == b'"' && is_one_of(word_before, "R LR uR UR u8R") {
            return self.raw_cpp_string();
        }
        if quote == b'\'' && self.is_lone_apostrophe(word_before) {
            self.at += 1;
            return Ok(());
        }
        let literal = Literal::at(self.language, self.text, self.at);
        self.code.is_doubtful |= literal.is_unknown;
        self.at += literal.quote_count;
        match self.read_literal(literal) {
            // The quote may be in the text between JSX tags, where it needs no partner. JavaScript's own parser finds
            // the strings that really are unclosed.
            Err(_) if self.is_javascript() && !literal.spans_lines => self.at = literal.start + 1,
            result => result?,
        }
        Ok(())
    }

    /// Whether this `'` is something other than the start of a literal.
    fn is_lone_apostrophe(&self, word_before: &[u8]) -> bool {
        match self.language {
            // In Rust it may start a lifetime or a label.
            Language::Rust => {
                let name = first_word(&self.rest()[1..]);
                !name.is_empty() && self.rest().get(1 + name.len()) != Some(&b'\'')
            }
            // In C and C++ it may separate digits, as in `1'000'000`.
            Language::C => word_before.first().is_some_and(u8::is_ascii_digit) || self.continues_a_number(word_before),
            // In JSX it may be part of the text, as in `<p>Don't</p>`.
            _ => self.is_javascript() && !word_before.is_empty() && !is_one_of(word_before, KEYWORDS_BEFORE_A_STRING),
        }
    }

    /// Whether `group` is a later group of digits in a number such as `0xffff'ffff'ffff`. The sign of that is an
    /// apostrophe before it that is not blanked out, and so belonged to no literal.
    fn continues_a_number(&self, group: &[u8]) -> bool {
        !group.is_empty() && self.code.bytes[..self.at - group.len()].ends_with(b"'")
    }

    fn raw_cpp_string(&mut self) -> Result<(), SyntaxError> {
        let after_quote = &self.rest()[1..];
        let Some(tag_length) = after_quote.iter().take(MAX_RAW_TAG_BYTES + 1).position(|&byte| byte == b'(') else {
            return Err(SyntaxError::new(Cause::Unknown, self.at, "this raw string has no `(`"));
        };
        let content_start = self.at + "\"(".len() + tag_length;
        let closing = [b")", &after_quote[..tag_length], b"\""].concat();
        self.skip_literal_until(content_start, &closing)
    }

    /// Continues reading inside `literal`, up to its end or to the next code that is embedded in it.
    pub(super) fn read_literal(&mut self, literal: Literal) -> Result<(), SyntaxError> {
        loop {
            let is_special = |&byte: &u8| byte == literal.quote || matches!(byte, b'\\' | b'\n' | b'{' | b'(' | b'`');
            self.at += self.rest().iter().position(is_special).ok_or_else(|| literal.never_closed())?;
            let opens_code = match self.rest()[0] {
                b'\n' if !literal.spans_lines => return Err(literal.never_closed()),
                b'\\' if literal.escape == Escape::Backslash => self.step_over_escape(literal),
                b'{' => self.step_over_brace(literal),
                b'(' if literal.embedding == Embedding::Shell => {
                    let before = &self.text[..self.at];
                    self.at += 1;
                    before.ends_with(b"$") && !before.ends_with(br"\$")
                }
                b'`' if literal.embedding == Embedding::Shell => {
                    self.at += 1;
                    self.at += length_of_backquoted(self.rest()).ok_or_else(|| literal.never_closed())?;
                    false
                }
                byte if byte == literal.quote => {
                    if self.step_over_quotes(literal) {
                        self.skip_literal(literal.start, self.at);
                        return self.check_what_follows(literal);
                    }
                    false
                }
                _ => {
                    self.at += 1;
                    false
                }
            };
            if opens_code {
                self.interpolations.push(Interpolation { literal, open_brackets: 0, open_cases: Vec::new() });
                return Ok(());
            }
        }
    }

    /// Steps over a backslash and what it escapes. Returns whether they open embedded code, as Swift's `\(` does.
    fn step_over_escape(&mut self, literal: Literal) -> bool {
        self.at += 1;
        if run_length(self.rest(), b'#') < literal.hashes {
            return false;
        }
        self.at += literal.hashes;
        let escaped = self.rest();
        self.at += if escaped.starts_with(b"\r\n") { 2 } else { escaped.len().min(1) };
        literal.embedding == Embedding::BackslashParenthesis && escaped.starts_with(b"(")
    }

    /// Steps over a `{`. Returns whether it opens embedded code.
    fn step_over_brace(&mut self, literal: Literal) -> bool {
        let before = &self.text[..self.at];
        self.at += 1;
        match literal.embedding {
            Embedding::Shell if before.ends_with(b"$") && !before.ends_with(br"\$") => {
                self.at += length_of_expansion(self.rest()).unwrap_or(0);
                false
            }
            Embedding::None | Embedding::BackslashParenthesis | Embedding::Shell => false,
            Embedding::HashBrace => before.ends_with(b"#") && !before.ends_with(br"\#"),
            Embedding::BraceDollar => self.rest().starts_with(b"$"),
            Embedding::DollarBrace(_) if self.language == Language::Hcl && before.ends_with(b"$$") => false,
            // HCL also has directives, such as `%{ if a }`.
            Embedding::DollarBrace(_) if self.language == Language::Hcl && before.ends_with(b"%") => {
                !before.ends_with(b"%%")
            }
            Embedding::DollarBrace(dollars_needed) => {
                let dollars = before.iter().rev().take_while(|&&byte| byte == b'$').count();
                let backslashes = before.iter().rev().skip(dollars).take_while(|&&byte| byte == b'\\').count();
                let is_first_dollar_escaped = literal.escape == Escape::Backslash && backslashes % 2 == 1;
                dollars >= dollars_needed + usize::from(is_first_dollar_escaped)
            }
            Embedding::Braces(braces_needed) => {
                let braces = 1 + run_length(self.rest(), b'{');
                self.at += braces - 1;
                // In a string with one quote at each end, `{{` stands for one brace.
                if literal.quote_count == 1 { braces % 2 == 1 } else { braces >= braces_needed }
            }
        }
    }

    /// Steps over a quote or a run of them. Returns whether they close `literal`.
    fn step_over_quotes(&mut self, literal: Literal) -> bool {
        if literal.escape == Escape::DoubledQuote && self.rest().starts_with(b"\"\"") {
            self.at += 2;
            return false;
        }
        // A raw multi-line string may end in quotes of its own, as in `"""say "a""""`. The last ones close it.
        let takes_whole_run = literal.quote_count > 1 && (literal.escape == Escape::None || literal.hashes > 0);
        let max_quotes = if takes_whole_run { usize::MAX } else { literal.quote_count };
        let quotes = self.rest().iter().take(max_quotes).take_while(|&&byte| byte == literal.quote).count();
        self.at += quotes;
        let closes = quotes >= literal.quote_count && run_length(self.rest(), b'#') >= literal.hashes;
        if closes {
            self.at += literal.hashes;
        }
        closes
    }

    /// Fails if a word directly follows the closing quote, in the languages that forbid that. The string then ended too
    /// early, as `'don't'` does. Go is the only one of them in which backquotes make an ordinary string.
    fn check_what_follows(&self, literal: Literal) -> Result<(), SyntaxError> {
        use Language::{CSharp, Dart, Go, Java, Kotlin, Php, Rust, Swift};
        let word = first_word(self.rest());
        if !matches!(self.language, Go | Rust | Java | Kotlin | Swift | CSharp | Php | Dart)
            || !word.first().is_some_and(u8::is_ascii_alphabetic)
            || is_one_of(word, WORDS_AFTER_A_STRING)
            || (literal.quote == b'`' && self.language != Go)
        {
            return Ok(());
        }
        // Without another quote on the line, the word could be a new kind of suffix.
        let rest_of_line = &self.text[self.at..line_end(self.text, self.at)];
        let cause = if rest_of_line.contains(&literal.quote) { Cause::Damage } else { Cause::Unknown };
        Err(SyntaxError::new(cause, literal.start, "this string has a quote too many or too few"))
    }
}

/// Returns the length of the rest of a shell's backquoted command, given the text after its first backquote. Quotes
/// inside it do not end the outer string.
fn length_of_backquoted(rest: &[u8]) -> Option<usize> {
    let mut at = 0;
    while *rest.get(at)? != b'`' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// Returns the length of the rest of a shell's `${...}`, given the text after `${`, if it closes on the same line,
/// within `MAX_BYTES`. Quotes inside it do not end the outer string, as in `"${1:-"it's done"}"`.
fn length_of_expansion(rest: &[u8]) -> Option<usize> {
    const MAX_BYTES: usize = 500;
    let mut depth = 1;
    for (at, &byte) in rest.iter().enumerate().take(MAX_BYTES) {
        match byte {
            b'\n' => return None,
            b'{' if rest[..at].ends_with(b"$") => depth += 1,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
