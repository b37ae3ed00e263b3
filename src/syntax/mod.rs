//! Checks whether a text is well formed in its language. It reads no files, and positions are byte offsets.
//!
//! Data formats, Python, JavaScript and TypeScript have real parsers. For the other languages a lexer blanks out the
//! comments and literals. In what is left, the brackets have to pair up and no separator may be missing.

mod blocks;
mod brackets;
mod data;
mod declarations;
mod edit;
mod language;
mod lexer;
mod parsers;
mod separators;
#[cfg(test)]
mod tests;

pub use edit::is_harmless_edit;
pub use language::Language;

/// The result of checking a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reading {
    /// The text is well formed, though it may define some names twice.
    Parses(Vec<Repeat>),
    Fails(SyntaxError),
    /// The text was not checked, because it is too large, nests too deeply, or is not in the language that its file's
    /// name suggests.
    Unread,
    /// The parser did not finish, and is still running on a thread of its own.
    TimedOut,
}

/// The first place at which a text breaks the grammar of its language.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
    pub cause: Cause,
}

/// The likely reason for a syntax error. The variants are ordered from the mildest to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// Some programs accept the text, as they do JSON with comments.
    Dialect,
    /// The text may have a mistake, or syntax that is newer than the parser.
    Unknown,
    /// No version of the language, present or future, would accept the text.
    Damage,
}

/// A key or a declaration that its scope already has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repeat {
    pub name: String,
    /// The offset of the repetition.
    pub offset: usize,
    /// The offset of the name's first occurrence in the scope.
    pub first: usize,
}

/// More repeats than this are not listed.
const MAX_REPEATS: usize = 10_000;

impl SyntaxError {
    fn new(cause: Cause, offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into(), cause }
    }

    fn damage(offset: usize, message: impl Into<String>) -> Self {
        Self::new(Cause::Damage, offset, message)
    }
}

impl Repeat {
    /// Converts offsets within a part of a text, which begins at `start`, to offsets in the whole text.
    fn moved_by(self, start: usize) -> Self {
        Self { offset: start + self.offset, first: start + self.first, ..self }
    }
}

impl From<Result<Vec<Repeat>, SyntaxError>> for Reading {
    fn from(result: Result<Vec<Repeat>, SyntaxError>) -> Self {
        result.map_or_else(Self::Fails, Self::Parses)
    }
}

pub fn read(language: Language, text: &str) -> Reading {
    if text.len() > language.size_limit() || language.is_wrong_for(text) {
        return Reading::Unread;
    }
    match language {
        Language::Json => data::json::read(text).into(),
        Language::JsonWithComments => data::json::read_with_comments(text).into(),
        Language::JsonLines => data::json::read_lines(text).into(),
        Language::Yaml => data::yaml::read(text),
        Language::Toml => data::toml::read(text),
        Language::Markdown => data::yaml::read_front_matter(text),
        Language::CursorRule => data::yaml::read_loose_front_matter(text),
        Language::Xml => data::xml::read(text),
        _ if language.has_source_parser() => parsers::read(language, text),
        _ => read_with_lexer(language, text).into(),
    }
}

/// Returns `text` with spaces in place of its comments and the insides of its strings. Returns `None` for data formats
/// and markup, and if a comment or a string is never closed.
pub fn without_strings(language: Language, text: &str) -> Option<Vec<u8>> {
    if language.is_data() || language.is_markup() {
        return None;
    }
    lexer::code_of(language, text).ok().map(|code| code.bytes)
}

fn read_with_lexer(language: Language, text: &str) -> Result<Vec<Repeat>, SyntaxError> {
    let code = lexer::code_of(language, text)?;
    let paired = match language {
        Language::Ruby => brackets::check(&blocks::ruby_keywords_as_braces(&code.bytes), text),
        Language::Shell => brackets::check(&blocks::shell_keywords_as_braces(&code.bytes), text),
        _ => brackets::check(&code.bytes, text),
    };
    // In these languages a macro or the grammar itself may omit a separator, so separators are not checked.
    let has_regular_lists = !matches!(
        language,
        Language::C | Language::LikeC | Language::Groovy | Language::Shell | Language::Css | Language::Scss
    );
    let separated = || match separators::check(language, &code.bytes) {
        Err(error) if ends_branch(&code.bytes, text, error.offset) => Ok(()),
        result => result,
    };
    match paired.and_then(|()| if has_regular_lists { separated() } else { Ok(()) }) {
        Ok(()) => Ok(declarations::repeats(language, &code, text)),
        Err(error) if code.is_doubtful => Err(SyntaxError { cause: Cause::Unknown, ..error }),
        Err(error) => Err(error),
    }
}

/// Whether the code's byte at `offset` is the last before an `#else` or the like. No separator is needed there, since
/// the compiler reads only one of the branches.
fn ends_branch(code: &[u8], text: &str, offset: usize) -> bool {
    let next_code = code.len() - code[offset + 1..].trim_ascii_start().len();
    let mut skipped_lines = text.as_bytes()[offset..next_code].split(|&byte| byte == b'\n');
    skipped_lines.any(|line| line.trim_ascii_start().starts_with(b"#el"))
}

/// Whether `byte` can be part of a name. Every byte of a character beyond ASCII can.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Returns the name or number that `bytes` starts with.
fn first_word(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|&&byte| is_word_byte(byte)).count()]
}

/// Returns the name or number that `bytes` ends with.
fn last_word(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len() - bytes.iter().rev().take_while(|&&byte| is_word_byte(byte)).count()..]
}

/// Whether `word` is one of `words`, which are separated by spaces.
fn is_one_of(word: &[u8], words: &str) -> bool {
    let words = words.as_bytes();
    let Some(&first_letter) = word.first() else { return false };
    // This runs for every line of source, so it only looks where the first letter matches.
    memchr::memchr_iter(first_letter, words).any(|start| {
        let starts_word = start == 0 || words[start - 1] == b' ';
        starts_word && words[start..].split(|&byte| byte == b' ').next() == Some(word)
    })
}

/// Returns the offset of the line feed that ends the line of `offset`, or of the end of the text.
fn line_end(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |length| offset + length)
}

/// Whether only indentation comes before `offset` on its line.
fn starts_line(bytes: &[u8], offset: usize) -> bool {
    bytes[..offset].iter().rev().find(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n')
}
