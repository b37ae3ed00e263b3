//! Blanks out the comments, literals and directives of source code, so that only its structure is left.
//!
//! Strings within strings are tracked in a `Vec` and not by recursion, so no depth can overflow the call stack.

mod css;
mod directives;
mod literals;
mod php;
mod quotes;
mod regexes;
mod scripts;

use std::ops::Range;

use memchr::memmem;

use super::{Cause, Language, SyntaxError, line_end, starts_line};
use directives::Conditional;
use quotes::Literal;

/// Source code with its comments, literals and directives blanked out.
pub struct Code {
    /// The code, at the same offsets as in the text. A comment becomes spaces, and a literal becomes spaces between two
    /// `"`. Line feeds inside them become spaces too.
    pub bytes: Vec<u8>,
    /// The outermost `#if` blocks, in order.
    pub conditional: Vec<Range<usize>>,
    /// Whether something may have been misread, such as an unknown kind of literal or brackets in a macro.
    pub is_doubtful: bool,
}

/// Code inside a string, as in `"${name}"`.
struct Interpolation {
    /// The string to go on reading when the code ends.
    literal: Literal,
    /// How many brackets the embedded code has opened and not yet closed.
    open_brackets: usize,
    /// For each shell `case` that is open in the code, how many brackets were open at its start.
    open_cases: Vec<usize>,
}

struct Lexer<'a> {
    language: Language,
    text: &'a [u8],
    /// The next byte to read.
    at: usize,
    code: Code,
    /// The pieces of code inside strings that are open here, outermost first.
    interpolations: Vec<Interpolation>,
    /// The `#if` blocks that are open here, outermost first.
    conditionals: Vec<Conditional>,
    /// The text of the heredocs that the current line opens. It has been blanked already, and the lexer skips it on
    /// reaching it.
    heredoc_text: Option<Range<usize>>,
    /// The number of opening brackets so far, minus the number of closing ones.
    balance: isize,
    /// How many `#if` blocks had brackets that do not pair up within them.
    uneven_conditionals: usize,
}

pub fn code_of(language: Language, text: &str) -> Result<Code, SyntaxError> {
    let mut lexer = Lexer {
        language,
        text: text.as_bytes(),
        at: 0,
        code: Code { bytes: text.into(), conditional: Vec::new(), is_doubtful: false },
        interpolations: Vec::new(),
        conditionals: Vec::new(),
        heredoc_text: None,
        balance: 0,
        uneven_conditionals: 0,
    };
    match lexer.run() {
        Ok(()) => Ok(lexer.code),
        Err(error) if lexer.code.is_doubtful => Err(SyntaxError { cause: Cause::Unknown, ..error }),
        Err(error) => Err(error),
    }
}

/// Says for each byte whether it can begin or end a comment, a literal or a bracket in any of the languages.
static IS_SPECIAL: [bool; 256] = {
    let special_bytes = b"/#\"'`<?\\(){}[]:$%=";
    let mut table = [false; 256];
    let mut index = 0;
    while index < special_bytes.len() {
        table[special_bytes[index] as usize] = true;
        index += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    fn run(&mut self) -> Result<(), SyntaxError> {
        use Language::{C, CSharp, Css, Hcl, Php, Python, Ruby, Scss, Shell, Swift};
        if self.language == Php {
            self.skip_html();
        } else if self.text.starts_with(b"#!") && !self.text.starts_with(b"#![") {
            self.skip_line();
        }
        // In Ruby, everything after `__END__` is data, not code.
        if let Some(end) = (self.language == Ruby).then(|| memmem::find(self.rest(), b"\n__END__")).flatten() {
            self.code.bytes[self.at + end..].fill(b' ');
            self.text = &self.text[..self.at + end];
        }
        while let Some(distance) = self.rest().iter().position(|&byte| IS_SPECIAL[usize::from(byte)]) {
            if self.language == Shell {
                self.track_cases(distance);
            }
            self.at += distance;
            if let Some(heredoc) = self.heredoc_text.take_if(|heredoc| heredoc.start <= self.at) {
                self.at = self.at.max(heredoc.end);
                continue;
            }
            match self.rest() {
                [b'"' | b'\'' | b'`', ..] => self.read_quote()?,
                [b'(', ..] if matches!(self.language, Css | Scss) && self.is_bare_url() => self.skip_bare_url(),
                [b'(' | b'{' | b'[', ..] => self.open_bracket(),
                [b')' | b'}' | b']', ..] => self.close_bracket()?,
                _ if matches!(self.language, Ruby | Shell | Hcl) => self.script_punctuation()?,
                [b'#', ..] if self.language == Python => self.skip_line(),
                _ if self.language == Python => self.at += 1,
                [b'/', b'*', ..] => self.block_comment()?,
                [b'/', b'/', ..] | [b'#', ..] if self.language == Php => self.php_comment(),
                // CSS has no `//` comments, but most build tools accept one on a line of its own.
                [b'/', b'/', ..] if self.language != Css || starts_line(self.text, self.at) => self.skip_line(),
                [b'/', ..] => self.slash(),
                [b'#', b'#' | b'/', ..] if self.language == Swift => self.extended_regex()?,
                [b'#', ..] if matches!(self.language, C | CSharp | Swift) && starts_line(self.text, self.at) => {
                    self.directive();
                }
                [b'?', b'>', ..] if self.language == Php && self.interpolations.is_empty() => {
                    let closing_tag = self.at;
                    self.skip_html();
                    // PHP's closing tag ends a statement, as a semicolon does.
                    self.code.bytes[closing_tag] = b';';
                }
                [b'<', b'<', b'<', ..] if self.language == Php => self.heredoc()?,
                [b':', b':', ..] => self.at += 2,
                [b':', ..] if self.language == CSharp => self.skip_format_specifier(),
                [b'\\', _, ..] => self.backslash()?,
                _ => self.at += 1,
            }
        }
        match self.interpolations.first() {
            Some(outermost) => Err(outermost.literal.never_closed()),
            None => Ok(()),
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn is_javascript(&self) -> bool {
        matches!(self.language, Language::JavaScript | Language::TypeScript | Language::Tsx)
    }

    /// Blanks everything up to `end`, and goes on from there.
    fn skip_to(&mut self, end: usize) {
        self.code.bytes[self.at..end].fill(b' ');
        self.at = end;
    }

    fn skip_line(&mut self) {
        self.skip_to(line_end(self.text, self.at));
    }

    /// Blanks the literal that lies from `start` to `end`, and goes on from there.
    fn skip_literal(&mut self, start: usize, end: usize) {
        // A literal inside another is blanked later, together with the outer one.
        if self.interpolations.is_empty() {
            self.code.bytes[start..end].fill(b' ');
            self.code.bytes[start] = b'"';
            self.code.bytes[end - 1] = b'"';
        }
        self.at = end;
    }

    fn open_bracket(&mut self) {
        match self.interpolations.last_mut() {
            Some(interpolation) => interpolation.open_brackets += 1,
            None => self.balance += 1,
        }
        self.at += 1;
    }

    fn close_bracket(&mut self) -> Result<(), SyntaxError> {
        self.at += 1;
        // The `)` after a pattern of a `case` closes nothing.
        if self.interpolations.last().is_some_and(|inner| inner.open_cases.last() == Some(&inner.open_brackets)) {
            return Ok(());
        }
        if let Some(finished) = self.interpolations.pop_if(|interpolation| interpolation.open_brackets == 0) {
            return self.read_literal(finished.literal);
        }
        match self.interpolations.last_mut() {
            Some(interpolation) => interpolation.open_brackets -= 1,
            None => self.balance -= 1,
        }
        Ok(())
    }

    fn block_comment(&mut self) -> Result<(), SyntaxError> {
        let nests = matches!(self.language, Language::Rust | Language::Kotlin | Language::Swift | Language::Dart);
        let mut depth = 1;
        let mut at = self.at + 2;
        while depth > 0 {
            let Some(distance) = memchr::memchr2(b'*', b'/', &self.text[at..]) else {
                return Err(SyntaxError::damage(self.at, "this comment is never closed"));
            };
            at += distance;
            match &self.text[at..] {
                [b'*', b'/', ..] => {
                    depth -= 1;
                    at += "*/".len();
                }
                [b'/', b'*', ..] if nests => {
                    depth += 1;
                    at += "/*".len();
                }
                _ => at += 1,
            }
        }
        self.skip_to(at);
        Ok(())
    }

    /// Handles a backslash outside any string.
    fn backslash(&mut self) -> Result<(), SyntaxError> {
        use Language::{CSharp, Css, Dart, Go, Java, Kotlin, Rust, Scss};
        let escaped = self.rest()[1];
        if matches!(self.language, Go | Rust | Java | Kotlin | CSharp | Dart) && b"n\"'$".contains(&escaped) {
            return Err(SyntaxError::damage(self.at, "this escape is outside any string"));
        }
        if matches!(self.language, Css | Scss) || self.is_javascript() {
            // The escaped character is part of a name or a regular expression, so a bracket there must not count.
            self.code.bytes[self.at + 1] = b'_';
            self.at += 1;
        }
        self.at += 1;
        Ok(())
    }

    /// Skips a literal without escapes that starts here and ends with `closing`. Its content starts at `content_start`.
    fn skip_literal_until(&mut self, content_start: usize, closing: &[u8]) -> Result<(), SyntaxError> {
        let length = memmem::find(&self.text[content_start..], closing)
            .ok_or_else(|| SyntaxError::damage(self.at, "this string is never closed"))?;
        self.skip_literal(self.at, content_start + length + closing.len());
        Ok(())
    }

    /// Steps over a colon, or over a whole format such as the `:hh'h'mm` of C#'s `$"{time:hh'h'mm}"`, which is not
    /// code.
    fn skip_format_specifier(&mut self) {
        let is_specifier = self.interpolations.last().is_some_and(|interpolation| interpolation.open_brackets == 0);
        let length = if is_specifier { memchr::memchr(b'}', self.rest()).unwrap_or(self.rest().len()) } else { 1 };
        self.at += length;
    }
}

/// Returns how many copies of `byte` stand at the start of `bytes`.
fn run_length(bytes: &[u8], byte: u8) -> usize {
    bytes.iter().take_while(|&&other| other == byte).count()
}
