//! Classifies a file by its path, as a test, a manual or a program for example. That sets how strictly its values are
//! judged.

use std::cell::OnceCell;

use memchr::memmem;

use super::purpose::Purpose;
use crate::secrets::bytes::{last_bytes, line_before, listed, words};

/// Each of these lists holds the words of a path, extensions included, that mark one kind of file.
const TESTS: &str = "test tests testing testdata testutil testutils testsuite spec specs fixture fixtures mock mocks \
    conftest phpunit molecule e2e bench benches";
const MANUALS: &str = "example examples sample samples doc docs md mdx rst pod adoc";
/// Tools such as VCR keep recordings of a test's HTTP traffic in these folders.
const RECORDINGS: &str = "cassette cassettes vcr";
/// These mark a manual too, except in the name of a program such as `update_readme.py`.
const MANUAL_NAMES: &str = "readme changelog";
const DOCUMENTS: &str = "md mdx mdc markdown txt rst adoc org wiki log out xml";
const API_DESCRIPTIONS: &str = "openapi swagger asyncapi apib raml";
const TRANSLATION: &str = "locale locales lang i18n l10n translation translations po pot xlf xliff arb resx";
const PROGRAM: &str = "c cc cjs clj cpp cs cts cxx dart erl ex exs go groovy h hpp hs java js jsx kt kts lua m map mjs mm \
    mts php pl pm py pyi pyx rb rs scala swift ts tsx vue zig";
/// How far back the opening of a docstring or of Perl's documentation is sought.
const LONGEST_MANUAL: usize = 32 * 1024;

/// A kind of documentation inside a source file.
pub(super) enum Manual {
    /// A documentation comment or a docstring.
    Comment,
    /// One of the strings that document an Ansible module.
    Examples,
}

/// The file that a text comes from. Its path is examined only when a value needs it, which in most files is never.
pub struct Place<'p> {
    path: &'p str,
    is_test: OnceCell<bool>,
    is_illustrative: OnceCell<bool>,
    is_program: OnceCell<bool>,
    purpose: OnceCell<Option<Purpose>>,
}

impl<'p> Place<'p> {
    pub fn new(path: &'p str) -> Self {
        Self {
            path,
            is_test: OnceCell::new(),
            is_illustrative: OnceCell::new(),
            is_program: OnceCell::new(),
            purpose: OnceCell::new(),
        }
    }

    /// Returns a place that counts as a test, for the part of a source file that starts at
    /// [`Self::start_of_inline_tests`].
    pub fn of_inline_tests(path: &'p str) -> Self {
        Self { is_test: OnceCell::from(true), ..Self::new(path) }
    }

    /// Returns where the `#[cfg(test)]` module of a Rust file starts. By convention it runs to the end of the file.
    pub fn start_of_inline_tests(&self, text: &[u8]) -> Option<usize> {
        const ATTRIBUTE: &str = "\n#[cfg(test)]";
        let opens_module = |&at: &usize| {
            let next_line = text[at + ATTRIBUTE.len()..].trim_ascii_start().split(|&byte| byte == b'\n').next();
            next_line.is_some_and(|line| line.starts_with(b"mod ") && line.trim_ascii_end().ends_with(b"{"))
        };
        self.path.ends_with(".rs").then(|| memmem::find_iter(text, ATTRIBUTE).find(opens_module))?
    }

    pub fn path(&self) -> &'p str {
        self.path
    }

    pub fn file_name(&self) -> &'p str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether the path has a word of `list`. The domain in a Java package such as `com/example` is not counted.
    pub(super) fn has_word_of(&self, list: &str) -> bool {
        let mut previous: &[u8] = &[];
        words(self.path.as_bytes()).any(|word| {
            let is_domain = matches!((previous, word), (b"com" | b"org", b"example") | (b"java" | b"kotlin", b"dev"));
            previous = word;
            !is_domain && listed(list, word)
        })
    }

    pub(super) fn purpose(&self) -> Option<Purpose> {
        *self.purpose.get_or_init(|| Purpose::of_file(self))
    }

    pub fn is_ci_configuration(&self) -> bool {
        [".github/workflows/", ".gitlab-ci", ".circleci/"].iter().any(|start| self.path.starts_with(start))
    }

    /// Whether this is a test, an example, a manual or a translation, where readable passwords are made up.
    pub fn is_illustrative(&self) -> bool {
        let is_manual = || self.has_word_of(MANUALS) || self.has_word_of(MANUAL_NAMES) && !self.is_program();
        // A workflow named `docs.yml` publishes the manual, and a recording holds what a real server sent.
        let has_real_values = || self.is_ci_configuration() || self.is_recording();
        *self
            .is_illustrative
            .get_or_init(|| (self.is_test() || is_manual() || self.is_translation()) && !has_real_values())
    }

    fn is_recording(&self) -> bool {
        self.has_word_of(RECORDINGS) && !self.is_program()
    }

    pub fn is_test(&self) -> bool {
        // A workflow named `test.yml` runs the tests, and is given real tokens to do so.
        let has_test_name = || self.has_word_of(TESTS) && !self.is_ci_configuration() && !self.is_scratch();
        *self.is_test.get_or_init(|| self.path.ends_with(".t") || has_test_name())
    }

    pub fn is_translation(&self) -> bool {
        let is_java_bundle = self.file_name().starts_with("messages") && self.path.ends_with(".properties");
        is_java_bundle || self.has_word_of(TRANSLATION)
    }

    /// Whether this is a lone `test.py` or `test1.yaml` in the root, in which someone is trying something out.
    fn is_scratch(&self) -> bool {
        let stem = self.path.split_once('.').map_or(self.path, |(stem, _)| stem);
        stem.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "test"
    }

    /// Whether this is the code of a test suite.
    pub fn is_test_program(&self) -> bool {
        let is_script = self.path.ends_with(".sh") || self.path.ends_with(".bats");
        self.is_test() && (self.is_program() || is_script)
    }

    pub fn is_api_description(&self) -> bool {
        self.has_word_of(API_DESCRIPTIONS)
    }

    pub fn is_program(&self) -> bool {
        *self
            .is_program
            .get_or_init(|| self.path.rsplit_once('.').is_some_and(|(_, end)| listed(PROGRAM, end.as_bytes())))
    }

    /// Whether a package manager wrote this file: a lockfile, which is full of checksums, or a project's copy of Yarn.
    pub fn is_from_package_manager(&self) -> bool {
        [".lock", "-lock.json", "-lock.yaml", ".sum"].iter().any(|end| self.path.ends_with(end))
            || [".yarn/releases/", ".yarn/plugins/"].iter().any(|folder| self.path.contains(folder))
    }

    /// Returns the kind of documentation that `at` is in, if it is in a doc comment, a docstring or the like.
    pub(super) fn manual_at(&self, text: &[u8], at: usize) -> Option<Manual> {
        let line = line_before(text, at).trim_ascii_start();
        let is_comment = ["* ", "/// ", "//! "].iter().any(|mark| line.starts_with(mark.as_bytes()));
        if is_comment && self.is_program() {
            return Some(Manual::Comment);
        }
        match self.path.rsplit_once('.')?.1 {
            "py" => docstring(text, at),
            "pl" | "pm" | "pod" => is_in_pod(text, at).then_some(Manual::Comment),
            _ => None,
        }
    }

    /// Whether `at` is in a comment of a program, in the syntax of C or of the shell.
    pub(super) fn is_in_comment(&self, text: &[u8], at: usize) -> bool {
        const LONGEST_COMMENT: usize = 4 << 10;
        let before = last_bytes(&text[..at], LONGEST_COMMENT);
        let line = line_before(text, at).trim_ascii_start();
        let is_in_block = || {
            let block = memmem::rfind(before, b"/*").map(|start| before.split_at(start));
            // A `/*` that does not start its line may be part of a glob.
            block.is_some_and(|(above, block)| {
                line_before(above, above.len()).trim_ascii().is_empty() && memmem::find(block, b"*/").is_none()
            })
        };
        self.is_program() && (line.starts_with(b"//") || line.starts_with(b"#") || is_in_block())
    }

    /// Whether this configures a documentation site, whose generator sends the settings to every browser.
    pub fn is_site_theme(&self) -> bool {
        ["docusaurus.config.", ".vitepress/", ".vuepress/"].iter().any(|name| self.path.contains(name))
    }

    pub fn is_csv(&self) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, extension)| listed("csv tsv tab psv", extension.as_bytes()))
    }

    /// Whether tables with bars may occur here: in documents, saved output, office files, and text that is no file.
    pub fn may_draw_tables(&self) -> bool {
        let name = self.file_name();
        match name.rsplit_once('.') {
            Some((_, extension)) => listed(DOCUMENTS, extension.as_bytes()),
            // A name with no extension counts if it is in capitals, as `NOTES` is. Others may be compiled programs.
            None => !name.contains(|letter: char| letter.is_ascii_lowercase()),
        }
    }

    pub fn is_pgpass(&self) -> bool {
        self.path.ends_with("pgpass") || self.path.ends_with("pgpass.conf")
    }
}

/// Returns the documentation, if any, that the last triple quote before `at` opens.
fn docstring(text: &[u8], at: usize) -> Option<Manual> {
    let from = at.saturating_sub(LONGEST_MANUAL);
    let quotes = ["\"\"\"", "'''"].map(|quote| {
        // Searching forwards is the faster way to find nothing.
        memmem::find(&text[from..at], quote.as_bytes()).and_then(|_| memmem::rfind(&text[from..at], quote.as_bytes()))
    });
    let quote = quotes.into_iter().flatten().max()?;
    let before = &text[from..from + quote];
    let before = before.strip_suffix(b"r").unwrap_or(before).trim_ascii_end();
    let follows_header = before.ends_with(b":") && line_before(text, from + quote).trim_ascii().len() <= 1;
    let is_ansible = ["EXAMPLES =", "DOCUMENTATION =", "RETURN ="].iter().any(|name| before.ends_with(name.as_bytes()));
    if is_ansible { Some(Manual::Examples) } else { follows_header.then_some(Manual::Comment) }
}

/// Whether the last `=command` line before `at` opens Perl's documentation.
fn is_in_pod(text: &[u8], at: usize) -> bool {
    let before = &text[at.saturating_sub(LONGEST_MANUAL)..at];
    let commands = memmem::find_iter(before, b"\n=").map(|start| &before[start + 2..]);
    let last = commands.filter(|command| command.first().is_some_and(u8::is_ascii_lowercase)).last();
    last.is_some_and(|command| !command.starts_with(b"cut"))
}
